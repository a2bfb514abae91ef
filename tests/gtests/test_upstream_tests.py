"""`generate --format gtest` and `--format ttk`, on the sample."""

import csv
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_project import git, sample_checkout

from opcov.api.description import Parameter
from opcov.gtests.api_drafts import api_draft
from opcov.gtests.drafts import INDENT, WIDTH, Answer, call
from opcov.gtests.host_drafts import TilingDraft
from opcov.gtests.naming import name_of

API = "math/cumsum/op_api/aclnn_cumsum.cpp"
CASES = r"""cases:
  - {name: "DISABLED_ */ \" 求和 \\", shape: [4, 9], dtype: float16, dim: 1}
  - {name: bad axis, shape: [4], dim: 1, status: 161002}
  - {name: wrongly expected, shape: [4], dim: 0, status: 161002}
  - {name: seen, found_by: search, shape: [4], dim: 0, out: null, status: 161001, recorded: true}
  - {name: stand-in, shape: [4, 7], dtype: int32, dim: 0}
  - {name: crashing, shape: [4, 11], dtype: int32, dim: 0}
"""
ROWS = """testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,status
"a, ""b"" 行",blend,"((5,), (5,))","('float32',)","((5,),)","('float32',)",
refused,blend,"((5,), (6,))","('float32',)","((5,),)","('float32',)",refused by tiling
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory, googletest):
    return sample_checkout(tmp_path_factory.mktemp("gtests"))


@pytest.fixture(scope="module")
def written(root, opcov):
    tiling = root / "math/cumsum/op_host/arch35/cumsum_tiling.cpp"
    planted = """  if (problem.inner == 7) __builtin_printf("[opcov] stand-in tiler\\n");
  if (problem.inner == 11) __builtin_abort();
  problem.exclusive ="""
    tiling.write_text(tiling.read_text().replace("  problem.exclusive =", planted))
    git(root, "commit", "-qam", "Plant")
    (root / "cases.yaml").write_text(CASES)
    words = ["--op", "cumsum", "--cases", "cases.yaml", "--json"]
    return opcov(root, "generate", "--format", "gtest", *words)


def test_only_what_was_observed_is_marked_as_recorded(root, written):
    file = root / "math/cumsum/tests/ut/op_api/test_aclnn_cumsum_recorded.cpp"
    assert written.json["files"] == [str(file)]
    tests = dict(re.findall(r"(?s)TEST_F\(\w+, (\w+)\).*?EXPECT_EQ\S+ (.*?)\n", file.read_text()))
    (seen,) = (name for name in tests if name.startswith("aclnnCumsum_rejects_"))
    assert tests == {
        "aclnnCumsum_DISABLED": "ACLNN_SUCCESS);",
        "aclnnCumsum_bad_axis": "ACLNN_ERR_PARAM_INVALID);",
        seen: "ACLNN_ERR_PARAM_NULLPTR); // recorded",
    }


def test_a_null_tensor_has_its_type(root, written):
    assert "OUTPUT((aclTensor*)nullptr)" in Path(written.json["files"][0]).read_text()


def test_a_null_list_of_tensors_has_its_type():
    api = SimpleNamespace(parameters={"x": Parameter(kind="inout_list")})
    case = SimpleNamespace(name="a", api="aclnnEach", args={"x": None}, all_tensors={}, found_by="")
    draft = api_draft(SimpleNamespace(apis={"aclnnEach": api}), case)
    assert "INPUT((aclTensorList*)nullptr)" in "".join(draft.setup)


def test_no_expectation_comes_from_a_stand_in_a_crash_or_a_contradiction(written):
    reasons = dict(one.split(": ", 1) for one in written.json["left_out"])
    assert list(reasons) == ["wrongly expected", "stand-in", "crashing"]
    assert "does not expect" in reasons["wrongly expected"]
    assert "--opbase" in reasons["stand-in"]
    assert "crashes" in reasons["crashing"]


def test_the_tests_pass_and_notice_a_changed_status(root, opcov, written, edit):
    words = shlex.split(re.search(r"`opcov (measure [^`]*)`", written.text)[1])
    assert "10 passed" in opcov(root, *words).stdout
    present = "REQUIRE_PRESENT(self != nullptr"
    changed = f"if (!out) return ACLNN_ERR_INNER;\n  {present}"
    edit(API, None, (root / API).read_text().replace(present, changed))
    assert "9 passed, 1 failed" in opcov(root, *words, expect=1).stdout


def test_a_ttk_table_has_upstreams_columns_and_no_refusals(root, opcov):
    (root / "rows.csv").write_text(ROWS)
    words = ["generate", "--format", "ttk", "--op", "blend", "--cases", "rows.csv", "--json"]
    first, second = (opcov(root, *words).json["output"] for _ in range(2))
    assert first == str(root / "math/blend/tests/st/ttk_kernel_blend_search_st.csv") != second
    with Path(first).open(newline="", encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert list(row)[:4] == ["testcase_name", "network_name", "op_name", "input_dtypes"]
    assert (row["testcase_name"], row["input_ori_shapes"]) == ('a, "b" 行', "((5,), (5,))")
    git(root, "clean", "-qf", "math/blend")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gtest", "--op", "add"], "Run `opcov search --op add` first"),
        (["gtest", "--op", "add", "--output", "a.cpp"], "Give --output a folder"),
        (["gtest", "--op", "add,blend", "--output", "a"], "belongs to one operator"),
        (["ttk", "--op", "cumsum", "--cases", "builtin"], "no valid kernel row"),
        (["junit", "--op", "add"], "gtest"),
    ],
)
def test_what_cannot_be_written_is_refused(root, opcov, words, cause):
    assert cause in opcov(root, "generate", "--format", *words, expect=2).stderr


@given(st.text(), st.text(), st.booleans())
def test_any_text_gives_a_name_that_gtest_runs(origin, error, required):
    draft = TilingDraft(origin=origin, setup=[], required=required, accepted=None)
    name = name_of(draft, Answer(1, [], error), None, "")
    assert re.fullmatch(r"(?!DISABLED_)[A-Za-z]\w*", name, re.ASCII)


@given(st.lists(st.from_regex(r"[a-z]{1,60}", fullmatch=True), min_size=1))
def test_a_long_call_is_broken_only_between_its_arguments(arguments):
    lines = call("f(", arguments)
    assert " ".join(map(str.strip, lines)) == f"f({', '.join(arguments)});"
    assert max(len(INDENT + line) for line in lines) <= WIDTH
