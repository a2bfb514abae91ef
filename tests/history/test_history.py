import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_project import API, PASSING, Project, commit, git

from opcov.history.difference import follow_lines


@pytest.fixture(scope="module")
def story(tmp_path_factory, opcov):
    """Commits that raise coverage, break the test, and lower coverage."""
    project = Project(tmp_path_factory.mktemp("history"), opcov)
    project.configure("test: mine.cpp")
    git(project.folder, "init", "-q")
    project.commits = []
    steps = {
        "First": PASSING,
        "Raise <b>it</b> [red]": PASSING + "Classify(2); Tile(0, 1);",
        "Break": "broken(",
        "Lower": PASSING + "Tile(0, 1);",
    }
    for subject, body in steps.items():
        project.write_test(body)
        project.commits.append(commit(project.folder, subject))
    project.write_test(PASSING + "/* not committed */")
    project.backfill = project("backfill", "HEAD", "--json", expect=1).json["commits"]
    return project


def test_backfill_goes_past_a_broken_commit_and_touches_nothing(story):
    assert [c["state"] for c in story.backfill] == ["measured", "measured", "failed", "measured"]
    assert "not committed" in story.test.read_text()
    assert git(story.folder, "status", "--porcelain") == "M mine.cpp"
    again = story("backfill", "HEAD~2", "--json").json["commits"]
    assert [c["state"] for c in again] == ["skipped", "skipped"]


def test_history_shows_the_rise_and_the_fall(story):
    assert ".html or .htm" in story("history", "--output", "mine.cpp", expect=2).stderr
    result = story("history", "--json")
    assert "int main" in story.test.read_text()
    runs = [run for run in result.json["runs"] if not run["dirty"]]
    first, raised, _, lowered = story.commits
    assert [run["commit"] for run in runs] == [first, raised, lowered]
    hits = [run["total"]["lines"]["hit"] for run in runs]
    assert [hit - hits[0] for hit in hits] == [0, 3, 1]
    assert not any(run["operator_dirty"] for run in runs)
    assert "Raise <b>it</b> [red]" in result.stderr
    page = (story.artifacts / "history.html").read_text()
    assert "Raise &lt;b&gt;it" in page
    links = re.findall(r'(?:href|src)="([^"]+)"', page)
    assert len(links) >= 3
    assert all((story.artifacts / link).is_file() for link in links)


def test_diff_names_the_lines(story):
    data = story("diff", "HEAD~2", "HEAD", "--json").json
    lost = [(c["function"], c["text"]) for c in data["changes"] if c["line"] < 0]
    assert lost == [("Classify", "if (value == 2) {"), ("Classify", "return 20;")]
    assert (data["lines_gained"], data["branches_lost"]) == (0, 2)
    markdown = story("diff", story.commits[0][:8], story.backfill[1]["run"], "--markdown").stdout
    assert "| Split | 3 | line gained | return 0; |" in markdown
    assert "opcov backfill" in story("diff", "HEAD~1", "HEAD", expect=2).stderr
    assert "neither" in story("diff", "nonsense", "HEAD", expect=2).stderr


def test_gates(story):
    lowered = ("coverage", "--run", story.backfill[3]["run"])
    story(*lowered, "--fail-on-drop", "HEAD~3", "--fail-under", "lines=10")
    assert "Lines dropped" in story(*lowered, "--fail-on-drop", "HEAD~2", expect=1).stdout
    gates = ("--fail-under", "5", "--fail-under", "branches-taken=99%")
    (missed,) = story(*lowered, *gates, "--json", expect=1).json["missed_gates"]
    assert missed.startswith("Branches taken")
    story(*lowered, "--fail-on-drop", "HEAD~1", expect=2)


def test_another_soc_is_never_compared_silently(story):
    result = story("measure", "--soc", "ascend950", "--json")
    assert "Change since" not in result.stderr
    pair = (story.backfill[0]["run"], result.json["run"])
    assert "soc (ascend910_93 and ascend950)" in story("diff", *pair, expect=2).stderr
    story("diff", *pair, "--across-setups")
    gate = story("coverage", "--fail-on-drop", "HEAD", expect=2)
    assert "another soc" in gate.stderr
    history = story("history", "--json").json
    assert [(run["run"], run["dirty"]) for run in history["runs"]] == [(pair[1], True)]
    (story.artifacts / "runs" / pair[1] / "manifest.json").write_text("{")
    assert "Skipped a run" in story("history").stderr


def test_operator_commits_moved_code_and_pruning(project):
    source = project.repo / API
    head, classify = source.read_text().split('extern "C" int Classify')
    classify, tile = classify.split('extern "C" int Tile')
    source.write_text(f'\n\n{head}extern "C" int Tile{tile}extern "C" int Classify{classify}')
    commit(project.repo, "Move a function")
    project("backfill", "HEAD", "--of", "operator", "--test", "mine.cpp")
    assert project.changes() == []
    assert not (project.repo / "build").exists()
    assert project("diff", "HEAD~1", "HEAD", "--json").json["changes"] == []

    before = project("history", "--json").json["runs"]
    (pruned,) = project("prune", "--keep", "1", "--json").json["pruned"]
    kept = sorted(path.name for path in (project.artifacts / "runs" / pruned).iterdir())
    assert kept == ["manifest.json", "test_aclnn_tiny.cpp"]
    assert project("history", "--json").json["runs"] == before
    assert "was pruned" in project("diff", "HEAD~1", "HEAD", expect=2).stderr
    again = project("backfill", "HEAD", "--of", "operator", "--test", "mine.cpp", "--json").json
    assert [commit["state"] for commit in again["commits"]] == ["measured", "skipped"]
    project("diff", "HEAD~1", "HEAD")


@given(st.lists(st.sampled_from("abcde"), max_size=30), st.randoms())
def test_lines_that_merely_moved_are_all_followed(old, random):
    new = random.sample(old, len(old))
    origin = follow_lines(old, new)
    assert sorted(origin.values()) == list(range(1, len(old) + 1))
    assert all(new[now - 1] == old[was - 1] for now, was in origin.items())
