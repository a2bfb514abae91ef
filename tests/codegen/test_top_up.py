"""A hand-written test and added cases, as one program."""

import re

import pytest

from opcov.codegen import observed
from opcov.codegen.program import read_own_test, render_program
from opcov.records import runs
from opcov.records.settings import load_settings
from opcov.support import resources

HELPER = "#pragma once\n#define Count(x) x\nstruct Tensor {};\n"
MINE = """\
#include <cstdio>
#include <cstdlib>
#include <string>
#include "acl/acl.h"
#include "helper.h"
#include "helper.h"
#define max(a, b) a
#define HOT 1
#define private public
#pragma pack(1)
using namespace std;
int y1, stream, opcov_added;
struct Value { Value() { puts("[PASS] constructed once"); } } value;
void Reference(); void Require(int, const char*); template <typename T> void Created(T*);
int main(int argc, char** argv) {
  const string how = argc > 1 ? argv[1] : "";
  printf("Test case 1: mine\\n[PASS] status %d", aclInit(nullptr));
  aclFinalize();
  fflush(stdout);
  if (how == "it's exit") exit(3);
  if (how == "abort") abort();
  if (how == "fail")
    return puts("\\n[FAIL] a\\nb [FAIL]: 561103\\n[PASS]: 2, [FAIL]: 2\\n[FAIL]: 2") > 0;
}  // no newline"""
CASES = "- {name: added, shape: [8]}\n- {name: found, shape: [9], found_by: search}\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("top-up")
    (folder / "helper.h").write_text(HELPER)
    (folder / "mine.cpp").write_text(MINE)
    (folder / "cases.yaml").write_text(CASES)
    return folder


@pytest.fixture(scope="module")
def run(folder, compiled, load, bundled):
    suite, own = load(CASES, "celu_v3"), read_own_test(folder / "mine.cpp")
    source = render_program(bundled("celu_v3"), suite.description, suite.cases, own=own)
    assert MINE[MINE.index("#define max") :] in source
    return compiled(source)


@pytest.mark.parametrize(("how", "status"), [("", 0), ("it's exit", 3), ("abort", 134)])
def test_the_added_cases_run_however_the_test_ends(run, how, status):
    output = run(how)
    names = [result.name for result in output.results if result.verdict == "PASS"]
    assert (output.status, names) == (status, ["constructed once", "mine", "added", "found"])


def test_an_added_case_fails_the_program(run):
    output = run(OPCOV_HOST_FAULT="zeros")
    assert (output.status, list(output.failures)) == (1, ["added", "found"])


def test_a_run_tells_whose_each_case_is(opcov, folder, bundled):
    opcov(folder, "measure", "--op", "celu_v3", "--test", "mine.cpp", "--cases", "cases.yaml")
    (stored,) = (folder / "artifacts/runs").iterdir()
    run = runs.load_run(folder / "artifacts", stored.name)
    cases = observed.run_cases(run, observed.run_description(run, bundled("celu_v3")))
    assert observed.is_topped_up(run) and run.outcome.passed == 4
    assert [result.name for result in observed.own_results(run)] == ["constructed once", "mine"]
    assert [case.found_by for case in cases] == ["", "search"]


def test_generate_leaves_the_test_itself_alone(opcov, folder):
    words = ("generate", "--op", "celu_v3", "--test", "mine.cpp")
    opcov(folder, *words, "--cases", "builtin")
    written = (folder / "mine_topped_up.cpp").read_text()
    assert re.search(r"no newline\n.*opcov's bundled suite", written, re.DOTALL)
    opcov(folder, *words, "--cases", "builtin", "--output", "mine.cpp", "--force", expect=2)
    assert "--cases" in opcov(folder, *words, expect=2).stderr
    assert (folder / "mine.cpp").read_text() == MINE


@pytest.mark.parametrize(
    ("how", "summary"),
    [("", "4 passed, 0 failed"), ("fail", "4 passed, 2 failed"), ("abort", "4 passed, 1 failed")],
)
def test_the_closing_summary_counts_both_parts(run, how, summary):
    assert re.findall(r"Summary: (.*)", run(how).text)[-1] == summary


def test_a_top_up_shows_its_gain_and_later_runs_keep_it(opcov, tmp_path):
    example = resources.SAMPLE / "math/cumsum/examples/test_aclnn_cumsum.cpp"
    (tmp_path / "t.cpp").write_bytes(example.read_bytes())
    (tmp_path / "more.yaml").write_text("cases: [{shape: [64, 4096]}, {shape: [0]}]")
    (tmp_path / "opcov.yaml").write_bytes("repo: sample\r\ntest: t.cpp  # 我的".encode("utf-8-sig"))
    opcov(tmp_path, "measure")
    topped = opcov(tmp_path, "measure", "--test", "t.cpp", "--cases", "more.yaml", "--json")
    assert re.search(r"Change since .*\(test t.cpp\).* \+\d", topped.stderr)
    assert load_settings(tmp_path, {}).cases == (tmp_path / "more.yaml",)
    opcov(tmp_path, "run", "--test", "t.cpp")
    assert "t.cpp" in opcov(tmp_path, "coverage", expect=2).stderr
    opcov(tmp_path, "coverage", "--test", "t.cpp")
    assert f"--run {topped.json['run']}" in opcov(tmp_path, "report").stderr
