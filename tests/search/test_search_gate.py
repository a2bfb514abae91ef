"""A pull request on the sample: its new fault is found and mended, and its lines get tests."""

import re
import shlex
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from tiny_project import commit, sample_checkout

API = "math/min_max/op_api/aclnn_min_max.cpp"
SHAPE = "math/min_max/op_host/min_max_infershape.cpp"
FAULT = "    *(volatile int*)nullptr = 0;\n"
CHANGE = f"""  if (rank == 5 && input[1] == 37) {{
    result = input;
    result.SetDimNum(0);
{FAULT}  }}
  for (int64_t axis"""
BRIEFLY = ["--seconds", "2", "--candidates", "40000", "--no-kernels"]
GATE = ["--op", "changed", "--since", "HEAD"]


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def commands_in(text):
    return [shlex.split(line) for line in re.findall(r"(?m)^ +opcov (.*)", text)]


@pytest.fixture(scope="module")
def pull(tmp_path_factory, opcov, googletest):
    """Each step in its turn, since each needs the tree that the one before it leaves."""
    root = sample_checkout(tmp_path_factory.mktemp("gate"))
    replace(root / API, "dims != nullptr && ", "")
    commit(root, "Forget a check")
    # The old fault moves to another line, and its parameter gets another name.
    for path in (API, API.replace(".cpp", ".h")):
        replace(root / path, "keepDim", "keep")
    replace(root / API, "static aclnnStatus", "\nstatic aclnnStatus")
    replace(root / SHAPE, "  for (int64_t axis", CHANGE)
    faulty = opcov(root, "search", *GATE, *BRIEFLY, "--reports", "out", "--json", expect=1)
    summary = (root / "out/summary.md").read_text()
    (shown,) = commands_in(summary)
    shown += ["--artifacts", root / "artifacts", "--no-kernels"]
    before = opcov(root / "out", *shown, expect=None)
    replace(root / SHAPE, FAULT, "")
    after = opcov(root / "out", *shown, expect=None)

    measure = ["measure", *GATE, "--suite", "unit", "--fail-under", "changed_lines=100"]
    missed = opcov(root, *measure, expect=None)
    search, generate = commands_in(missed.stdout)
    mended = opcov(root, *search, *BRIEFLY, expect=None)
    opcov(root, *generate)
    return SimpleNamespace(**locals(), met=opcov(root, *measure, expect=None))


def test_only_the_changes_own_finding_is_new(pull):
    assert {one["file"]: one["new"] for one in pull.faulty.json["findings"]} == {
        API: False,
        SHAPE: True,
    }
    assert "FAILED: 1 new finding since HEAD; the merge base has 1 more" in pull.faulty.stderr


def test_junit_fails_the_new_finding_and_skips_the_old_one(pull):
    cases = ElementTree.parse(pull.root / "out/junit.xml").iter("testcase")
    assert {one.get("name").partition(":")[0]: [part.tag for part in one] for one in cases} == {
        "search": [],
        "crash in InferMinMax at min_max_infershape.cpp": ["failure"],
        "crash in CheckAxes at aclnn_min_max.cpp": ["skipped"],
    }


def test_the_summarys_command_fails_until_the_fault_is_mended(pull):
    assert (pull.before.status, pull.after.status) == (1, 0), pull.before.text + pull.after.text
    assert "min_max_infershape.cpp" in pull.before.text


def test_an_old_finding_alone_passes_and_the_mended_one_is_gone(pull):
    assert pull.mended.status == 0, pull.mended.text
    assert re.search("Gone since the last search: .*min_max_infershape", pull.mended.stdout)
    assert "also at the merge base" in pull.mended.stdout


def test_two_commands_lead_from_a_missed_gate_to_a_passing_one(pull):
    assert (pull.missed.status, pull.met.status) == (1, 0), pull.met.text
    api, shape = sorted(pull.root.glob("math/min_max/tests/ut/*/*recorded*"))
    assert api.name == "test_aclnn_min_max_recorded.cpp"  # The new name changed the API's lines.
    assert shape.name == "test_min_max_recorded_infershape.cpp"
    assert "when `rank == 5 && input[1] == 37`" in shape.read_text()


def test_the_reports_of_measure_are_not_replaced(opcov, tmp_path):
    root = sample_checkout(tmp_path)
    for command in ("measure", "search"):
        opcov(root, command, *GATE, "--reports", "out")
    assert (root / "out/summary.md").read_text().startswith("## Coverage")
    assert "No operator is affected" in (root / "out/search/summary.md").read_text()
