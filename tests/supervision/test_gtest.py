"""gtest programs in which little or nothing runs. One program plays every part."""

import shutil
import subprocess
from pathlib import Path

import pytest

from opcov.supervision.gtest import run_gtest
from opcov.support.errors import NothingToRunError
from opcov.support.process import Command
from opcov.targets.host import unit_tools

COMPILER = Path(shutil.which("g++"))
SOURCE = r"""
#include "gtest/gtest.h"
#include "src/gtest-all.cc"
std::string part;
struct World : testing::Environment {
  void SetUp() override {
    if (part == "skipped") GTEST_SKIP() << "no chip";
    if (part == "broken") FAIL() << "no chip";
  }
  void TearDown() override {
    if (part == "crash") abort();
    if (part == "untidy") FAIL() << "left open";
  }
};
struct Sum : testing::Test {
  void TestBody() override {
    if (part == "shy") GTEST_SKIP();
    puts("[ERROR] OP(host): [sum.cpp:9][Sum] eight rows are needed");
    FAIL() << "seven rows";
  }
};
int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  part = words[1];
  testing::AddGlobalTestEnvironment(new World);
  if (part != "empty") testing::RegisterTest("Sum", "Rows", 0, 0, "", 1, [] { return new Sum; });
  const int status = RUN_ALL_TESTS();
  return part == "leak" ? 23 : status;
}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, googletest):
    folder, sources = tmp_path_factory.mktemp("gtest"), unit_tools.find_googletest(None)
    flags = [f"-I{sources}/googletest", f"-I{sources}/googletest/include"]
    command = [COMPILER, "-x", "c++", "-", *flags, "-pthread", "-o", folder / "x_ut"]
    subprocess.run(command, input=SOURCE, text=True, check=True)
    return lambda *parts, only="": run_gtest(
        [Command([folder / "x_ut", part], folder) for part in parts], COMPILER, 60, folder, only
    )


@pytest.mark.parametrize(
    ("part", "verdicts", "words"),
    [
        ("skipped", "SKIP FAIL", ["never started", "skipped every case"]),
        ("broken", "SKIP FAIL", ["", "no chip"]),
        ("shy", "SKIP FAIL", ["", "disabled or skipped"]),
        ("untidy", "FAIL FAIL", ["seven rows", "left open"]),
        ("crash", "FAIL FAIL", ["seven rows", "SIGABRT"]),
        ("leak", "FAIL FAIL", ["seven rows", "status 23"]),
    ],
)
def test_trouble_around_the_cases_fails_and_loses_no_message(run, part, verdicts, words):
    outcome = run(part)
    assert not outcome.ok
    assert [case.verdict for case in outcome.cases] == verdicts.split()
    assert all(word in case.detail for word, case in zip(words, outcome.cases, strict=True))


@pytest.mark.parametrize("part", ["plain", "crash"])
def test_a_failed_case_has_the_operators_error(run, part):
    assert run(part).cases[0].errors == ("sum.cpp:9: eight rows are needed",)


def test_a_program_with_no_case_is_no_pass(run):
    with pytest.raises(NothingToRunError, match="no gtest case in x_ut"):
        run("empty")
    assert "x_ut has no case." in run("empty", "plain").explanations


@pytest.mark.parametrize("pattern", ["ow", "Sum.*", "R?ws"])
def test_only_matches_a_name_with_or_without_its_suite(run, pattern):
    assert [case.name for case in run("plain", "empty", only=pattern).cases] == ["Sum.Rows"]


@pytest.mark.parametrize("pattern", ["Columns", "ow*", "-Other", "x:Sum.Rows"])
def test_only_that_matches_nothing_is_an_error(run, pattern):
    with pytest.raises(NothingToRunError, match="matches"):
        run("plain", only=pattern)
