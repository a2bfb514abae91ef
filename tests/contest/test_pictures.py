import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.contest.pictures import local_links, parser, take_along
from opcov.contest.report import Report
from opcov.contest.wording import code, ranges


@pytest.fixture
def folder(tmp_path):
    for name in ("assets/a.png", "assets/b c.png", "assets/图.png", "other/a.png", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    return tmp_path


@pytest.mark.parametrize(
    ("text", "picture"),
    [
        ("![x](assets/a.png)", "assets/a.png"),
        ('![x](./assets/a.png "title")', "assets/a.png"),
        (r"![x](assets\a.png)", "assets/a.png"),
        ("![x](<assets/b c.png>)", "assets/b c.png"),
        ("![x](assets/b%20c.png)", "assets/b c.png"),
        ("![x](assets/b c.png)", "assets/b c.png"),
        ("![图](assets/图.png)", "assets/图.png"),
        ('<img src="assets/a.png" width=300>', "assets/a.png"),
        ("text <IMG SRC='assets/b c.png'/>", "assets/b c.png"),
        ("![x][one]\n\n[one]: assets/a.png", "assets/a.png"),
        ("| a |\n|---|\n| ![x](other/../assets/a.png) |", "assets/a.png"),
        ("![x]({folder}/assets/a.png)", "assets/a.png"),
    ],
)
def test_every_way_to_link_a_picture_takes_it_along(folder, text, picture):
    taken = take_along(text.format(folder=folder), {}, [folder], "assets/Op")
    (link,) = local_links(taken.text)
    assert (taken.pictures, taken.dead_links) == ({link: picture.encode()}, [])
    assert link.startswith("assets/Op/") and link.isascii()
    archived = Report(taken.text, taken.pictures, (link,)).without_pictures()
    assert not local_links(archived) and f"report/{link}" in archived


def test_namesakes_stay_apart_and_code_stays_as_it_is(folder):
    quoted = "`![x](assets/a.png)`\n\n```\n![x](assets/a.png)\n![x](gone.png)\n```\n"
    taken = take_along(f"![](assets/a.png) ![](other/a.png)\n\n{quoted}", {}, [folder], "new")
    pictures = [taken.pictures[link] for link in local_links(taken.text)]
    assert (pictures, taken.dead_links) == ([b"assets/a.png", b"other/a.png"], [])
    assert taken.text.endswith(quoted)


def test_dead_links_are_named_and_only_pictures_are_copied(folder):
    dead = [r"D:\work\b.png", "assets/gone.png", "notes.txt", "no such.png"]
    text = " ".join(f"![x]({link})" for link in [*dead, "https://example.org/a.png", "#top"])
    taken = take_along(text, {}, [folder], "new")
    assert (taken.text, taken.pictures, sorted(taken.dead_links)) == (text, {}, sorted(dead))


@given(st.text("`|*<a> []", min_size=1).filter(str.strip))
def test_code_stays_one_span_in_one_cell(text):
    tokens = parser().parse(f"| a |\n|---|\n| {code(text, in_table=True)} |")
    (span,) = [token for token in tokens if token.type == "inline"][1].children
    assert (span.type, span.content) == ("code_inline", " ".join(text.split()))


def test_ranges():
    assert ranges([7, 1, 2, 3, 9]) == "1–3、7、9"
    assert ranges([7, 1, 2, 3, 9], most=2) == "1–3、7 等"
