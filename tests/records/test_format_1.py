"""What opcov 0.1.0 (commit 540b1e5) stored, under /srv/team and with GCC 12, still opens."""

import shutil
import subprocess
import sys

import pytest
from tiny_project import ROOT

LINES = [9, 11, 19]


@pytest.fixture
def stored(project):
    archive = ROOT / "tests/fixtures/format_1.tar.gz"
    subprocess.run(["tar", "-xzf", archive, "-C", project.folder], check=True)
    project.repo = project.repo.rename(project.folder.parent / "ops")
    return project


def test_settings_runs_and_history_open(stored):
    runs = stored("history", "--json").json["runs"]
    assert [run["total"]["lines"] for run in runs] == [{"hit": n, "total": 20} for n in LINES]
    assert all(run["commit"] and run["tests_passed"] for run in runs)
    assert "aclnn_tiny.cpp" in stored("diff", runs[1]["run"], runs[2]["run"]).stdout
    sessions = [sys.executable, "-m", "nox", "--list"]
    assert b"coverage" in subprocess.check_output(sessions, cwd=stored.folder)


@pytest.mark.skipif(not shutil.which("gcov-12"), reason="its counters need GCC 12's gcov")
def test_a_run_scores_again_and_its_archive_verifies(stored):
    run = max((stored.artifacts / "runs").iterdir()).name
    data = stored("coverage", "--run", run, "--json").json
    assert (data["total"]["lines"]["hit"], data["tests"]["passed"]) == (19, 1)
    assert sorted(data["reports"]) == ["cobertura", "html", "json"]
    (archive,) = stored.artifacts.glob("submissions/*.zip")
    assert stored("verify", archive, "--json").json["total"] == data["total"]


def test_the_patch_is_undone(stored):
    lists = stored.repo / "math/tiny/CMakeLists.txt"
    shutil.copy(stored.folder / "patched-CMakeLists.txt", lists)
    (stored.repo / ".git/opcov").mkdir()
    shutil.copy(stored.folder / "patch-math-tiny-CMakeLists.txt.json", stored.repo / ".git/opcov")
    assert stored.changes() != []
    stored("patch", "--revert")
    assert stored.changes() == []


def test_cases_and_declarations_apply(stored, opcov):
    (stored.folder / "opcov.yaml").unlink()
    words = ["--cases", "cases.yaml", "--fault", "zeros", "--json"]
    tests = opcov(stored.folder, "measure", *words).json["tests"]
    assert (tests["passed"], tests["xfailed"], tests["failed"]) == (1, 1, 0)
