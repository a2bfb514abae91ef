"""The sample's gtest tests, and gtest files that go wrong in every way."""

import re
import shutil
import sys
from xml.etree import ElementTree

import pytest
from tiny_project import commit, git

from opcov.history.series import baselines
from opcov.records.runs import load_run
from opcov.support import resources
from opcov.support.events import Collected

TILING = "math/cumsum/op_host/arch35/cumsum_tiling.cpp"
ODD_NAME = '测试 <a & "b"> ]]> x-y:z'
TROUBLE = r"""
#include <gtest/gtest.h>
#include <unistd.h>
#include "math/cumsum/op_host/arch35/cumsum_tiling.h"
#include "tiling_case_executor.h"

void Tile(ge::DataType type) {
  int64_t axis = 0;
  optiling::CumsumChip chip = {64, 262144, 256, 32};
  const sample::Node::TensorDescription x = {{{8}, {8}}, type, ge::FORMAT_ND};
  const sample::Node::Tensors inputs = {x, {{{1}, {1}}, ge::DT_INT64, ge::FORMAT_ND, true, &axis}};
  const sample::Node::OpAttr off("", {false});
  TilingInfo info;
  ExecuteTiling({"Cumsum", inputs, {x}, {off, off}, &chip}, info);
}
TEST(A, Passes) { Tile(ge::DT_FLOAT); }
TEST(A, Fails) { EXPECT_EQ(1, 2) << "\xb2\xe2\xca\xd4 \x1b"; }
TEST(A, Crashes) { Tile(ge::DT_INT32); *(volatile int*)0 = 1; }
TEST(A, Skips) { GTEST_SKIP() << "not today"; }
TEST(A, Hangs) { pause(); }
TEST(A, Exits) { exit(0); }
TEST(A, DISABLED_Off) {}
void StandIn() { puts("[opcov] stand-in tiler"); }
TEST(A, UsesTheStandIn) { StandIn(); EXPECT_EQ(std::string("1 4294967295 "), "2 "); }
TEST(A, IsRefused) { StandIn(); unsigned status = -1; EXPECT_EQ(status, 0u); EXPECT_EQ(1, 2); }
TEST(A, IsAccepted) { StandIn(); bool tiled = true; EXPECT_FALSE(tiled); }
TEST(A, FailsFirst) { EXPECT_EQ(1, 2); StandIn(); }
TEST(A, NeedsMore) { puts("[opcov] not modelled: Query"); FAIL(); }
struct B : testing::Test { static void SetUpTestSuite() { abort(); } };
TEST_F(B, NeverStarts) {}
struct C : testing::Test { void TestBody() override { abort(); } };
struct D : testing::Test { void TestBody() override { FAIL(); } };
const char* odd = "测试 <a & \"b\"> ]]> x-y:z\x1b";
auto* c = testing::RegisterTest("C", odd, 0, 0, "", 1, [] { return new C; });
auto* d = testing::RegisterTest("D", odd, 0, 0, "", 1, [] { return new D; });
struct E : testing::Test { static void TearDownTestSuite() { FAIL() << "left open"; } };
TEST_F(E, RunsAfterAllThat) {}
TEST(F, Raw) { FAIL() << "holds \xEF\xBF\xBF\xB2"; }
TEST(F, UsesTheStandIn) { StandIn(); EXPECT_LT(2, 1); }
"""
# Takes upstream's flags for unit tests, and compiles with host's driver.
BUILD_SH = """set -e
[ "$*" = "-u --cov --noexec --soc=ascend950 --ops=min_max --opapi --ophost" ]
echo "[PASS] check ascend950 group compile config success"
OPCOV_SOURCE_DIR=$PWD CXX={compiler} {python} -m opcov.targets.host.driver --unit=math/min_max \\
  --soc=ascend950 -j1 "--op_host=$PWD/math/min_max/tests/ut/op_host/test_min_max_infershape.cpp"
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, googletest):
    root = shutil.copytree(resources.SAMPLE, tmp_path_factory.mktemp("unit") / "ops 算子")
    git(root, "init", "-q")
    commit(root, "Start")
    return root


@pytest.fixture(scope="module")
def measure(checkout, opcov):
    def run(*words, expect=0):
        done = opcov(checkout, "measure", "--suite", "unit", "--json", *words, expect=expect)
        return done.text if expect == 2 else load_run(checkout / "artifacts", done.json["run"])

    return run


def test_the_samples_unit_tests_pass_and_leave_the_checkout_alone(measure, checkout):
    run = measure()
    assert (run.suite, run.soc, run.outcome.passed) == ("unit", "ascend950", 7)
    assert all(file.counts.lines.hit for file in run.files)
    assert git(checkout, "status", "--porcelain") == ""


def test_only_runs_some_and_is_no_baseline(measure, checkout):
    name = measure().case_results()[0].name
    run = measure("--only", name)
    assert [case.name for case in run.case_results()] == [name]
    assert run.id not in [other.id for other in baselines(checkout / "artifacts", Collected())]


def test_an_edit_of_one_file_compiles_only_that_file(measure, checkout):
    before = measure()
    source = checkout / TILING
    source.write_text(f"{source.read_text()}int Uncalled() {{ return 1; }}\n")
    after = measure()
    assert (after.folder / "build.log").read_text().count("Building CXX") == 1
    assert after.total.lines.total == before.total.lines.total + 1
    assert after.total.lines.hit == before.total.lines.hit


def test_a_test_finds_a_copy_of_its_data_by_the_path_from_build(measure, checkout, tmp_path):
    data = checkout / "math/cumsum/tests/ut/op_host/cases.csv"
    (tmp_path / "reads.cpp").write_text(f"""
        #include <gtest/gtest.h>
        #include <fstream>
        TEST(Data, IsSeven) {{
          int number = 0;
          std::ifstream("../../../../{data.relative_to(checkout)}") >> number;
          std::ofstream("../../../../{data.relative_to(checkout)}") << 7;
          EXPECT_EQ(number, 7);
        }}""")
    for number, status in (("7", 0), ("8", 1)):
        data.write_text(number)
        assert measure("--test", tmp_path / "reads.cpp", expect=status).outcome.failed == status
        assert data.read_text() == number
    data.unlink()


def test_a_crash_or_a_hang_costs_one_case_and_no_counters(measure, tmp_path):
    (tmp_path / "trouble.cpp").write_text(TROUBLE)
    words = ["--test", tmp_path / "trouble.cpp", "--timeout", "1", "--reports", tmp_path]
    run = measure(*words, expect=1)
    results = {result.name: result for result in run.case_results()}
    assert {name: (r.verdict, r.stopped) for name, r in results.items()} == {
        "A.Passes": ("PASS", False),
        "A.Fails": ("FAIL", False),
        "A.Crashes": ("FAIL", True),
        "A.Skips": ("SKIP", False),
        "A.Hangs": ("FAIL", True),
        "A.Exits": ("FAIL", True),
        "A.DISABLED_Off": ("SKIP", False),
        "A.UsesTheStandIn": ("SKIP", False),
        "A.IsRefused": ("FAIL", False),
        "A.IsAccepted": ("FAIL", False),
        "A.FailsFirst": ("FAIL", False),
        "A.NeedsMore": ("UNVERIFIED", False),
        "B.(set-up or tear-down)": ("FAIL", True),
        f"C.{ODD_NAME}": ("FAIL", True),
        f"D.{ODD_NAME}": ("FAIL", False),
        "E.RunsAfterAllThat": ("PASS", False),
        "E.(set-up or tear-down)": ("FAIL", False),
        "F.Raw": ("FAIL", False),
        "F.UsesTheStandIn": ("SKIP", False),
    }
    assert "left open" in results["E.(set-up or tear-down)"].detail
    assert "holds" in results["F.Raw"].detail
    assert (run.outcome.passed, run.outcome.failed, run.outcome.skipped) == (2, 12, 4)
    assert "测试" in results["A.Fails"].detail
    assert "within 1 s" in results["A.Hangs"].detail
    assert results["A.UsesTheStandIn"].detail.startswith("needs opbase")
    # Only the case that crashed tiles integers.
    assert next(f for f in run.files if "_int_" in f.path).counts.lines.hit
    assert not run.partial

    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    shown = {case.get("name"): [child.tag for child in case] for case in cases}
    assert (shown[f"C.{ODD_NAME}"], shown[f"D.{ODD_NAME}"]) == (["error"], ["failure"])
    assert (shown["A.Skips"], shown["A.Passes"]) == (["skipped"], [])
    assert measure().outcome.passed == 7


def test_a_gtest_file_that_does_not_compile_shows_the_error(measure, tmp_path):
    (tmp_path / "bad.cpp").write_text("#include <gtest/gtest.h>\n#include <no/such.h>\n")
    assert "lacks the header no/such.h" in measure("--test", tmp_path / "bad.cpp", expect=2)


def test_with_a_toolkit_build_sh_builds_and_opcov_runs(measure, checkout, opcov):
    from opcov.targets.host.target import host_compiler

    measure()
    (toolkit,) = checkout.glob("artifacts/work/cumsum-*/toolkit")
    script = BUILD_SH.format(python=sys.executable, compiler=host_compiler())
    (checkout / "build.sh").write_text(script)
    words = ["measure", "--op", "min_max", "--suite", "unit", "--json"]
    data = opcov(checkout, *words, env={"ASCEND_HOME_PATH": toolkit}).json
    assert (data["target"], data["tests"]["passed"]) == ("npu", 2)
    assert data["total"]["lines"]["hit"]


# As in ops-nn, no main program loads the operator's library, and ops-math is only stubbed.
MAIN = """#include <gtest/gtest.h>
int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  return RUN_ALL_TESTS();
}"""
SIBLING = {
    "build.sh": "",
    "cmake/func.cmake": "",
    "CMakeLists.txt": "set(PKG_NAME nn)",
    "tests/ut/op_api/ut_main.cpp": MAIN,
    "tests/ut/op_host/test_op_host_main.cpp": MAIN,
    "common/stub/op_api/stubs.cpp": """#include "aclnn_kernels/contiguous.h"
int l0op_calls = 0;
namespace l0op {
int Twice(int x) { return ++l0op_calls, 2 * x; }
const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor*) { return ++l0op_calls, x; }
}""",
    "norm/x/CMakeLists.txt": "add_all_modules_sources()",
    "norm/x/op_api/aclnn_x.cpp": """#include "aclnn_kernels/contiguous.h"
namespace l0op { int Twice(int); }
extern int l0op_calls;
int Plan(int x) {
  auto plan = CREATE_EXECUTOR();
  l0op::Contiguous(plan->AllocTensor(op::Shape{2}, op::DataType::DT_FLOAT), plan.get());
  const int doubled = l0op::Twice(x);
  return doubled + l0op_calls;
}""",
    "norm/x/op_host/x_tiling.cpp": "int Blocks(int rows) {\n  return rows / 8;\n}",
    "norm/x/tests/ut/op_api/test_aclnn_x.cpp": """#include <gtest/gtest.h>
int Plan(int);
TEST(Api, StubsOnlyWhatHostLacks) { EXPECT_EQ(Plan(4), 9); }""",
    "norm/x/tests/ut/op_host/arch22/test_x_tiling.cpp": """#include <gtest/gtest.h>
int Blocks(int);
TEST(Tiling, CallsAHiddenFunction) { EXPECT_EQ(Blocks(16), 2); }""",
}


def test_ops_nns_tests_hold_the_host_code_and_fall_back_on_its_stubs(tmp_path, opcov, googletest):
    for name, text in SIBLING.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    said = opcov(tmp_path, "measure", "--op", "x", "--suite", "unit").text
    assert "2 passed" in said
    assert "host lacks l0op::Twice. The checkout's own stubs stand in." in said
    assert re.search(r"x_tiling.cpp +2/2 ", said)
