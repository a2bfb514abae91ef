"""Pull requests on the sample that must not pass, and one that needs another chip."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from tiny_project import git

from opcov.support import resources

CHANGED = ("measure", "--op", "changed", "--since", "HEAD")
MIN_MAX = "math/min_max"


def test_an_operator_whose_tests_are_deleted_counts_as_zero(checkout, opcov, tmp_path):
    shutil.rmtree(checkout / MIN_MAX / "examples")
    # With no run of that commit, git shows that there was a test.
    (missed,) = opcov(checkout, *CHANGED, "--fail-on-drop", "HEAD", "--json", expect=1).json[
        "missed_gates"
    ]
    assert "test_aclnn_min_max.cpp" in missed
    git(checkout, "checkout", "--", ".")
    lines = opcov(checkout, "measure", "--op", "min_max", "--json").json["total"]["lines"]
    shutil.rmtree(checkout / MIN_MAX / "examples")

    gates = ("--fail-under", "lines=1", "--fail-on-drop", "HEAD", "--reports", tmp_path)
    for command in ("measure", "coverage"):
        shown = opcov(checkout, command, *CHANGED[1:], *gates, expect=1).stdout
        assert f"Lines: 0/{lines['total']} 0.00% is under 1%" in shown
        assert f"Lines dropped from {lines['hit']}/{lines['total']}" in shown
        assert shown.splitlines()[-2:] == ["", "FAILED: 4 gates were missed."]
    summary = (tmp_path / "summary.md").read_text()
    assert "no example" in summary
    assert str(checkout.parent.name) not in summary + (tmp_path / "junit.xml").read_text()
    cobertura = ElementTree.parse(tmp_path / "cobertura.xml").getroot()
    assert (cobertura.get("lines-covered"), cobertura.get("lines-valid") != "0") == ("0", True)


def test_an_example_that_does_not_compile_is_a_failure_and_zero(checkout, opcov, tmp_path):
    (checkout / MIN_MAX / "examples/test_aclnn_min_max.cpp").write_text("#error broken\n")
    (row,) = opcov(checkout, *CHANGED, "--reports", tmp_path, "--json", expect=2).json["operators"]
    assert row["untested"]["lines"]["hit"] == 0 < row["untested"]["lines"]["total"]
    assert "Failures <b>1</b>" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize("text", [None, "# Nothing.\n"])
def test_an_operator_that_is_no_longer_built_fails(checkout, opcov, text):
    lists = checkout / MIN_MAX / "CMakeLists.txt"
    lists.unlink()
    if text:
        lists.write_text(text)
    assert "compile none of its sources" in opcov(checkout, *CHANGED, expect=2).stderr


def test_a_deleted_operator_passes(checkout, opcov):
    shutil.rmtree(checkout / MIN_MAX)
    assert opcov(checkout, *CHANGED).stdout.splitlines()[-1] == "PASSED"


def test_a_tiling_is_measured_on_the_chip_that_compiles_it(checkout, opcov):
    lists, host = checkout / MIN_MAX / "CMakeLists.txt", checkout / MIN_MAX / "op_host"
    both = "ascend950 ascend910b TILING_DIR arch35 arch22"
    lists.write_text(lists.read_text().replace("ascend950 TILING_DIR arch35", both))
    shutil.copytree(host / "arch35", host / "arch22")
    data = opcov(checkout, *CHANGED, "--json").json
    (host / "arch35/min_max_tiling_arch35.cpp").write_text("#error broken\n")
    assert data["unmeasured"] == {}
    assert data["changed_lines"]["hit"] > 0
    assert "#error broken" in json.dumps(opcov(checkout, *CHANGED, "--json", expect=2).json)


def test_a_line_that_only_another_chip_runs_is_covered(checkout, opcov):
    api = checkout / MIN_MAX / "op_api/aclnn_min_max.cpp"
    asks = """  if (op::GetCurrentPlatformInfo().GetCurNpuArch() == NpuArch::DAV_2201) {
    std::puts("an older chip");
  }
  uint32_t seen = 0;"""
    headers = '#include <cstdio>\n#include "opdev/platform.h"\n'
    api.write_text(headers + api.read_text().replace("  uint32_t seen = 0;", asks))
    data = opcov(checkout, *CHANGED, "--fail-under", "changed_lines=100", "--json").json
    assert [row["soc"] for row in data["operators"]] == ["ascend950", "ascend910_93"]
    assert data["affected"] == {MIN_MAX: "its op_api/aclnn_min_max.cpp changed"}


def test_an_operators_folder_outside_a_checkout_is_not_the_sample(opcov, tmp_path):
    folder = shutil.copytree(resources.SAMPLE / MIN_MAX, tmp_path / "mine")
    for place in (folder, folder / "op_host"):
        assert "lies in no checkout" in opcov(place, "measure", expect=2).stderr
