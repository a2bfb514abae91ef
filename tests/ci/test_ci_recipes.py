"""A pull request on the sample, judged by the commands of docs/ci.md."""

import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml
from tiny_project import ROOT, commit, git

from opcov.checkout.changes import changes_since
from opcov.ci.changed_lines import changed_lines
from opcov.records.runs import newest_runs
from opcov.support import resources

HOST = "math/min_max/op_host"
SHAPE, HEADER = f"{HOST}/min_max_infershape.cpp", f"{HOST}/min_max_axes.h"
API, KERNEL = "math/min_max/op_api/min_max.cpp", "math/min_max/op_kernel/min_max.h"
PASSED_OVER = "math/min_max/tests/ut/op_host/test_min_max_shape.cpp"
UNCALLED = """
int Exported(int n) { return n + 1; }
static int Hidden(int n) {
  return n + 2;
}
"""
GITHUB, GITLAB = map(
    yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text())
)
# The steps that have names download things.
GITHUB_STEPS = [
    s["run"] for s in GITHUB["jobs"]["opcov"]["steps"] if "run" in s and "name" not in s
]


def edit(path, old, new):
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def shell(folder, script, **variables):
    """As both systems run a step, with this Python's opcov installed."""
    script = f'opcov() {{ "$PYTHON" -m opcov "$@"; }}\n{script}'
    env = {**os.environ, "PYTHON": sys.executable, **variables}
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def pull(tmp_path_factory, googletest):
    folder = tmp_path_factory.mktemp("ci")
    origin, clone = shutil.copytree(resources.SAMPLE, folder / "origin"), folder / "clone"
    git(origin, "init", "-q", "-b", "master")
    base = commit(origin, "Start")
    git(folder, "clone", "-q", origin, clone)
    edit(clone / HEADER, "return true;", "return true;  // found")
    edit(clone / API, "self == nullptr", "!self")
    edit(clone / SHAPE, "AppendDim(1);", "AppendDim(1);  // kept")
    edit(clone / SHAPE, "\n\nIMPL_OP", f"{UNCALLED}\nIMPL_OP")
    (clone / KERNEL).parent.mkdir(exist_ok=True)
    (clone / KERNEL).write_text("void Kernel() {}\n")
    (clone / PASSED_OVER).write_text("#include <gtest/gtest.h>\nTEST(New, Fails) { FAIL(); }\n")
    commit(clone, "Change MinMax")
    measured = shell(clone, GITHUB_STEPS[0], GITHUB_BASE_REF="master")
    runs = list(newest_runs(clone / "artifacts", pytest.fail))
    summary = (clone / "out/summary.md").read_text()
    return SimpleNamespace(clone=clone, base=base, measured=measured, summary=summary, runs=runs)


def test_github_fails_on_functions_that_nothing_calls(pull):
    assert pull.measured.returncode == 1, pull.measured.stderr
    assert {(run.operator, run.suite) for run in pull.runs} == {
        ("min_max", "system"),
        ("min_max", "unit"),
    }
    for text in (pull.measured.stdout, pull.summary):
        assert "is under 80%" in text
        assert "return n + 1;" in text
        assert "return n + 2;" in text
        assert "// found" not in text
        assert re.search(f"{KERNEL}.*kernel code", text)
    junit = ElementTree.parse(pull.clone / "out/junit.xml")
    assert any("KeepsReducedAxesOnRequest" in case.get("name") for case in junit.iter("testcase"))


def test_the_reports_name_a_test_that_cmake_passes_over(pull):
    junit = ElementTree.parse(pull.clone / "out/junit.xml")
    assert junit.find(f".//testcase[@name='{PASSED_OVER}']/skipped") is not None
    assert "do not select test_min_max_shape.cpp" in pull.summary.replace("\\", "")


def test_cobertura_holds_the_same_changed_lines(pull):
    changes = changes_since(pull.clone, "origin/master")
    hits = [
        line.get("hits") != "0"
        for file in ElementTree.parse(pull.clone / "out/cobertura.xml").iter("class")
        for line in file.iter("line")
        if int(line.get("number")) in changes.lines.get(file.get("filename"), ())
    ]
    names = [
        file.get("filename")
        for file in ElementTree.parse(pull.clone / "out/cobertura.xml").iter("class")
    ]
    assert set(names) <= set(git(pull.clone, "ls-files").splitlines())
    assert sum(hits) == 3
    assert f"3/{len(hits)} " in pull.summary


def test_either_suite_covers_a_line(pull):
    changes = changes_since(pull.clone, "origin/master")
    alone = {run.suite: changed_lines(changes, [run]).count.hit for run in pull.runs}
    assert alone == {"system": 1, "unit": 2}
    for runs in (pull.runs, pull.runs[::-1]):
        assert changed_lines(changes, runs).count.hit == 3


def test_gaps_are_what_no_suite_ran(pull, opcov):
    def missed(*words):
        data = opcov(pull.clone, "gaps", *words, "--json").json
        return {(gap["path"], gap["line"]) for gap in data["gaps"] if gap["kind"] == "line"}

    system, unit = (missed("--op", "min_max", "--suite", suite) for suite in ("system", "unit"))
    assert missed("--op", "min_max") == system & unit != unit
    assert missed("--op", "changed", "--since", "origin/master") == {(SHAPE, 22)}
    every = opcov(pull.clone, "gaps", "--op", "all", "--json")
    assert len(every.json["runs"]) == 2
    assert "for want of a finished run: add, blend, cumsum." in every.stderr


def test_a_host_source_that_no_run_measured_fails_the_gate(pull, opcov):
    clone = pull.clone
    other, commented = "math/add/op_api/add.cpp", "math/add/op_api/aclnn_add.cpp"
    edit(clone / other, "namespace l0op {", "namespace l0op {\nint added;")
    (clone / commented).write_text("/* a\n   remark */\n" + (clone / commented).read_text())
    words = ("--op", "min_max", "--since", "origin/master", "--fail-under", "changed_lines=1")
    data = opcov(clone, "coverage", *words, "--json", expect=1).json
    assert (list(data["unmeasured"]), len(data["missed_gates"])) == ([other], 1)
    edit(clone / SHAPE, "n + 1", "n + 3")
    stale = changed_lines(changes_since(clone, "origin/master"), pull.runs)
    git(clone, "checkout", "--", ".")
    assert stale.unmeasured[SHAPE] == "it changed after the run"


def test_github_posts_the_summaries_of_both_gates(pull, tmp_path):
    clone, summary = tmp_path / "clone", tmp_path / "summary"
    git(tmp_path, "clone", "-q", pull.clone.with_name("origin"), clone)
    script = "\n".join(GITHUB_STEPS)
    done = shell(clone, script, GITHUB_BASE_REF="master", GITHUB_STEP_SUMMARY=str(summary))
    assert done.returncode == 0, done.stderr
    assert re.findall("(?m)^## (.*)", summary.read_text()) == ["Coverage", "Search on host"]


def test_gitlab_searches_after_a_missed_gate_and_still_fails(tmp_path):
    script = ['opcov() { echo "$1"; [ "$1" = search ]; }', *GITLAB["opcov"]["script"]]
    done = shell(tmp_path, "\n".join(script))
    assert (done.returncode, done.stdout.split()) == (1, ["measure", "search"])


def test_gitlab_passes_when_there_is_nothing_to_measure(pull, tmp_path):
    job, clone = GITLAB["opcov"], tmp_path / "clone"
    git(tmp_path, "clone", "-q", pull.clone.with_name("origin"), clone)
    (clone / "README.md").write_text("New words\n")
    done = shell(clone, "\n".join(job["script"]), CI_MERGE_REQUEST_DIFF_BASE_SHA=pull.base)
    assert (done.returncode, "No operator" in done.stdout) == (0, True), done.stderr
    reports = job["artifacts"]["reports"]
    for path, tag in (
        *((path, "testsuites") for path in reports["junit"]),
        (reports["coverage_report"]["path"], "coverage"),
    ):
        assert [ElementTree.parse(file).getroot().tag for file in clone.glob(path)] == [tag]
