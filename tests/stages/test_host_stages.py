"""The stages on `host`, in a copy of the sample."""

import shutil

import pytest
from tiny_project import commit, git

from opcov.support import resources


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    root = shutil.copytree(resources.SAMPLE, tmp_path_factory.mktemp("stages") / "ops")
    git(root, "init", "-q")
    commit(root, "Add the sample")
    return root


def test_host_leaves_the_checkout_as_it_was(checkout, opcov):
    opcov(checkout, "measure", "--repo", ".", "--op", "cumsum")
    assert git(checkout, "status", "--porcelain") == ""


def test_each_stage_takes_two_operators(checkout, opcov):
    for stage in ("build", "install", "run", "coverage"):
        data = opcov(checkout, stage, "--repo", ".", "--op", "add,cumsum", "--json").json
    assert [one["total"]["lines"]["hit"] > 0 for one in data["operators"]] == [True, True]


def test_the_unit_suite_is_not_answered_with_the_examples(checkout, opcov):
    words = ("measure", "--repo", ".", "--op", "add", "--suite", "unit")
    assert "no unit tests" in opcov(checkout, *words, expect=2).stderr


def test_a_test_may_include_the_header_of_error_codes(checkout, opcov, tmp_path):
    example = checkout / "math/cumsum/examples/test_aclnn_cumsum.cpp"
    header = (
        '#include "aclnn/opdev/op_errno.h"\nstatic_assert(ACLNN_ERR_PARAM_NULLPTR == 161001);\n'
    )
    (tmp_path / "t.cpp").write_text(header + example.read_text())
    words = ("measure", "--repo", ".", "--op", "cumsum", "--test", tmp_path / "t.cpp", "--json")
    assert opcov(checkout, *words).json["tests_passed"]


def test_a_semicolon_in_the_path_changes_nothing(checkout, opcov, tmp_path):
    odd = shutil.copytree(resources.SAMPLE, tmp_path / "a;b")
    words = ("measure", "--repo", ".", "--op", "add", "--json")
    assert opcov(odd, *words).json["total"] == opcov(checkout, *words).json["total"]


def test_extra_compiler_flags_make_no_baseline(checkout, opcov):
    words = ("measure", "--repo", ".", "--op", "add")
    opcov(checkout, *words)
    assert "Change since" in opcov(checkout, *words).text
    flags = {"OPCOV_EXTRA_CXXFLAGS": "-fno-exceptions"}
    assert "Change since" not in opcov(checkout, *words, env=flags).text


def test_an_error_in_a_shared_header_is_shown_once(tmp_path, opcov):
    tree = shutil.copytree(resources.SAMPLE, tmp_path / "tree")
    with (tree / "math/cumsum/op_host/arch35/cumsum_tiling.h").open("a") as header:
        header.write("inline int Broken() { return undeclared_name; }\n")
    said = opcov(tmp_path, "build", "--repo", "tree", "--op", "cumsum", expect=2).text
    assert said.count("was not declared") == 1
