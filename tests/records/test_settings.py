import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.records.counts import Count
from opcov.records.settings import load_settings
from opcov.support import storage
from opcov.support.errors import OpcovError


def load(folder, text, **flags):
    (folder / "opcov.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
    return load_settings(folder, flags)


def test_a_file_as_windows_saves_it_reads_like_a_clean_one(tmp_path):
    clean = load(tmp_path, "team: '007'\nno_patch: true\ntarget: host\ntest: 测试.cpp\n")
    typed = "\ufeff\r\nTeam: 007\r\nNo-Patch: Yes\r\nTARGET: Host\r\ntest: 测试.cpp\r\nsoc:\r\n"
    assert load(tmp_path, typed) == clean
    assert (clean.team, clean.test) == ("007", tmp_path / "测试.cpp")


def test_a_flag_wins_even_over_the_other_kind_of_test(tmp_path):
    settings = load(tmp_path, "test: a.cpp\ntimeout: 5\n", cases="builtin", timeout="7")
    assert (settings.test, settings.cases, settings.timeout) == (None, ("builtin",), 7)


@pytest.mark.parametrize(
    ("text", "names"), [("cases: a.csv", ["a.csv"]), ("cases: [a.csv, b.csv]", ["a.csv", "b.csv"])]
)
def test_cases_are_one_file_or_a_list(tmp_path, text, names):
    assert load(tmp_path, text).cases == tuple(tmp_path / name for name in names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timout: 3", "Did you mean `timeout`"),
        ("timeout: -1", "timeout"),
        ("only: L0", "give --only"),
        ("op: a\nop: b", "given twice"),
        ("op: 'x; rm'", "op"),
        ("format: 2", "newer opcov"),
        ("team: [", "not valid YAML"),
        ("team：队", "key: value"),
        ("team: a".encode("utf-16-le"), "not text in UTF-8"),
        (b"team: \xff\xff", "not text in UTF-8"),
        ("a: " + "[" * 40 + "]" * 40, "limit"),
        (
            "a0: &a0 [x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(12)),
            "limit",
        ),
    ],
)
def test_bad_settings_name_the_cause(tmp_path, text, message):
    with pytest.raises(OpcovError, match=message):
        load(tmp_path, text)


def test_yaml_never_builds_objects():
    with pytest.raises(OpcovError):
        storage.parse_yaml("!!python/object/apply:os.getcwd []", "file")


@given(st.integers(1, 10**6), st.integers(0, 3), st.booleans())
def test_a_percentage_shows_0_or_100_only_when_true(total, distance, from_top):
    hit = max(total - distance, 0) if from_top else min(distance, total)
    text = Count(hit=hit, total=total).percent_text
    assert (text == "100.00%", text == "0.00%") == (hit == total, hit == 0)
