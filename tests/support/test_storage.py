import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.owned import Ledger
from opcov.support.templating import md
from opcov.support.text import short_name

CHINESE = st.characters(min_codepoint=0x4E00, max_codepoint=0x9FA5)


@given(st.text(CHINESE | st.sampled_from("ab ,:\n\x1b±é😀"), max_size=40))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert storage.decode(f"team: {text}".encode(), "x") == f"team: {text}"


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("text", ["team: 测试 一队", "名称,形状\r\n用例一,2", "team: 甲"])
def test_text_is_read_as_windows_saves_it(encoding, text):
    assert storage.decode(text.encode(encoding), "x") == text.replace("\r", "")


@pytest.mark.parametrize(
    "text",
    [
        f"a: &a {'x' * 100_000}\nb: [{', '.join(['*a'] * 50)}]",
        f"a: &a [{'1, ' * 9_000}]\nb: [{', '.join(['*a'] * 200)}]",
        "a: &a [*a]",
    ],
    ids=["long scalar", "long list", "cycle"],
)
def test_aliases_that_multiply_are_refused_before_they_expand(text):
    with pytest.raises(OpcovError, match="aliases"):
        storage.parse_yaml(text, "x")


def test_markdown_holds_no_control_character():
    assert md("a\x1b[31mb") == r"a\\x1b\[31mb"


def test_only_unchanged_files_of_ours_are_replaced(tmp_path):
    ledger, page = Ledger(tmp_path / "artifacts"), tmp_path / "page.md"
    ledger.write(page, "one")
    ledger.write(page, "two")
    page.write_text("edited")
    with pytest.raises(OpcovError, match="edited"):
        ledger.write(page, "three")
    assert not ledger.remove(page)
    assert ledger.write_keeping_edits(page, "three").read_text() == "edited"
    assert ledger.remove(page)
    assert not page.exists()


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("void ns::Tiler<float>::Split(long) const", "Split"),
        ("(anonymous namespace)::F(a<b<c> > const&)::{lambda(int)#1}::operator()(int)", "F"),
        ("a::operator<<(int)", "operator<<"),
        ("Name[abi:cxx11](void (*)(int)) [clone .cold]", "Name"),
        ("main", "main"),
    ],
)
def test_function_names_are_shortened(name, short):
    assert short_name(name) == short
