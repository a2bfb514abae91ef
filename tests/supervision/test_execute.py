"""Drivers that behave as the build.sh of ops-math 9.0 and of ops-nn do."""

from pathlib import Path

import pytest

from opcov.supervision.execute import TestCall, execute
from opcov.support.errors import OpcovError
from opcov.support.process import Command
from opcov.targets.cann.target import NpuTarget

TARGET = NpuTarget(Path(), Path())
OPS_MATH = """set -e -o pipefail
{ echo "[PASS] check ascend950 group compile config success"
  echo "Start compile and run examples file: test_aclnn_x.cpp"
  g++ test_aclnn_x.cpp -o test_aclnn_x
  ./test_aclnn_x; } 2>&1 | sed 's/^/[2026-01-01 00:00:00] /'"""
OPS_NN = """echo "Start to run example,op_name:x example_name:x mode:eager."
g++ test_aclnn_x.cpp -o test_aclnn_x
./test_aclnn_x | tail -n 10"""


def run(folder, driver, body):
    (folder / "test_aclnn_x.cpp").write_text(f"#include <stdio.h>\nint main() {{ {body} }}")
    return execute(TestCall(Command(["bash", "-c", driver], folder), 60, None), TARGET, folder)


@pytest.mark.parametrize("driver", [OPS_MATH, OPS_NN])
def test_all_that_the_test_printed_counts_and_nothing_else(tmp_path, driver):
    body = 'for (int i = 0; i < 20; ++i) puts("[PASS] a"); printf("[FAIL] no newline");'
    outcome = run(tmp_path, driver, body)
    assert (outcome.passed, outcome.failed, len(outcome.examples)) == (20, 1, 1)
    log = (tmp_path / "run.log").read_text()
    assert log.index("Start ") < log.index("[PASS] a")


@pytest.mark.parametrize("driver", [OPS_MATH, OPS_NN])
def test_a_test_that_does_not_compile_shows_the_compilers_error(tmp_path, driver):
    with pytest.raises(OpcovError, match=r"(?s)did not compile.*error: .*misspelt"):
        run(tmp_path, driver, "misspelt();")


@pytest.mark.parametrize(
    ("ending", "ok", "unverified"),
    [
        ('puts("[FAIL] values"); return 1;', True, 1),
        ("return 1;", True, 1),
        ('puts("[FAIL] values"); puts("[FAIL] not refused"); return 1;', False, 1),
        ("__builtin_trap();", False, 0),
    ],
)
def test_unverified_cases_alone_leave_the_outcome_ok(tmp_path, ending, ok, unverified):
    launch = 'puts("[opcov] not modelled: Sort"); puts("[opcov] read the output of Sort");'
    outcome = run(tmp_path, OPS_MATH, launch + ending)
    assert (outcome.ok, outcome.unverified, outcome.passed) == (ok, unverified, 0)
    assert outcome.exit_status
    assert "no model of Sort" in outcome.explanations[-1]
