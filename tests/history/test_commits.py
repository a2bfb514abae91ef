"""A run belongs to any commit that holds exactly what it measured."""

import pytest
from tiny_project import API, PASSING, Project, commit, git

from opcov.history.commits import belongs_to, settled
from opcov.records.runs import load_run


@pytest.fixture(scope="module")
def team(tmp_path_factory, opcov):
    project = Project(tmp_path_factory.mktemp("commits"), opcov)
    project.configure("test: mine.cpp")
    git(project.folder, "init", "-q")
    project.first = commit(project.folder, "First")
    project.measure()
    project.write_test(PASSING + "Classify(2);")
    project.edited = load_run(project.artifacts, project.measure().json["run"])
    project.second = commit(project.folder, "Second")
    return project


def commits(team):
    return [(run["commit"], run["dirty"]) for run in team("history", "--json").json["runs"]]


def test_measure_then_commit(team):
    assert commits(team) == [(team.first, False), (team.second, False)]
    data = team("diff", "HEAD~1", "HEAD", "--json").json
    assert (data["lines_gained"], data["after"]["commit"]) == (2, team.second)
    steps = team("backfill", "HEAD", "--json").json["commits"]
    assert [step["state"] for step in steps] == ["skipped", "skipped"]
    assert not belongs_to(team.edited, team.first)


def test_a_commit_of_other_files_shares_the_run_and_a_further_edit_does_not(team):
    (team.folder / "notes.md").write_text("words")
    notes = commit(team.folder, "Notes")
    team.write_test(PASSING + "Classify(3);")
    further = commit(team.folder, "Further")
    assert belongs_to(team.edited, notes) and not belongs_to(team.edited, further)
    assert team("diff", team.second, notes, "--json").json["changes"] == []
    assert "opcov backfill" in team("diff", notes, further, expect=2).stderr


def test_pruning_keeps_the_commit(team):
    team.measure()
    git(team.folder, "commit", "--amend", "-qm", "Reworded")
    before = commits(team)
    assert before[-1] == (git(team.folder, "rev-parse", "HEAD"), False)
    team("prune", "--keep", "1")
    assert commits(team) == before


def test_an_operators_commit_must_hold_every_source_and_no_further_one(team):
    source, extra = team.repo / API, (team.repo / API).with_name("extra.cpp")
    source.write_text(source.read_text() + "// edited\n")
    run = load_run(team.artifacts, team.measure().json["run"])
    assert run.operator_revision.dirty
    git(team.repo, "commit", "-qm", "Edit, but not our patch", "--", API)
    edit = git(team.repo, "rev-parse", "HEAD")
    extra.write_text("int extra;\n")
    git(team.repo, "add", extra)
    git(team.repo, "commit", "-qm", "Add a source")
    assert settled(run).operator_revision.commit == edit
    assert not belongs_to(run, git(team.repo, "rev-parse", "HEAD"))
