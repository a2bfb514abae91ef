"""A kernel's own gtests join the unit suite, and leave the host's figures alone."""

import shutil
from pathlib import Path

import pytest
from tiny_project import commit, git

from opcov.records.runs import load_run
from opcov.support import resources

TESTS = "math/blend/tests/ut/op_kernel"
FILES = {
    f"{TESTS}/CMakeLists.txt": 'AddOpTestCase(blend "ascend910B1" "-DWEIGHT=0.25f" "")',
    f"{TESTS}/test_blend.cpp": Path(__file__).with_name("blend_gtest.cpp").read_text(),
    f"{TESTS}/make.py": "import sys\n__import__(sys.argv[1])\nopen('made.bin', 'w')\n",
    "math/blend/tests/ut/op_host/test_blend_tiling.cpp": (
        "#include <gtest/gtest.h>\nTEST(Host, Passes) {}\n"
    ),
    "tests/ut/op_kernel/test_op_kernel_main.cpp": (
        "#include <gtest/gtest.h>\nint main(int argc, char** argv) {\n"
        "testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); }\n"
    ),
}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, googletest):
    root = shutil.copytree(resources.SAMPLE, tmp_path_factory.mktemp("gtests") / "ops 算子")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init", "-q")
    commit(root, "Start")
    return root


@pytest.fixture(scope="module")
def measure(checkout, opcov):
    def run(*words, expect):
        words = ("--op", "blend", "--suite", "unit", "--soc", "ascend910b", "--json", *words)
        done = opcov(checkout, "measure", *words, expect=expect)
        return load_run(checkout / "artifacts", done.json["run"])

    return run


def test_each_case_has_its_verdict_and_findings(measure, checkout):
    run = measure(expect=1)
    cases = {case.name: case for case in run.case_results()}
    assert {name: case.verdict for name, case in cases.items()} == {
        "Host.Passes": "PASS",
        "Kernel.IsRight": "PASS",
        "Kernel.OwnsItsWholeWorkspace": "PASS",
        "Kernel.IsWrong": "FAIL",
        "Kernel.Overruns": "FAIL",
        "Kernel.RunsItsScript": "PASS",
        "Kernel.NeedsAModule": "UNVERIFIED",
    }
    [finding] = cases["Kernel.Overruns"].findings
    assert (finding.kind, finding.file) == ("bounds", "math/blend/op_kernel/blend.cpp")
    assert "argument 3" in finding.message
    assert "no_such_module" in cases["Kernel.NeedsAModule"].detail
    assert 0 < run.kernel_total.lines.hit < run.kernel_total.lines.total
    assert not (checkout / TESTS / "made.bin").exists()


def test_gtests_that_do_not_build_cost_the_host_nothing(measure, checkout):
    whole = measure(expect=1)
    test = checkout / TESTS / "test_blend.cpp"
    test.write_text(test.read_text() + "int broken = nowhere;\n")
    run = measure(expect=0)
    assert [case.name for case in run.case_results()] == ["Host.Passes"]
    assert "nowhere" in " ".join(run.outcome.explanations)
    assert run.total == whole.total
