"""Every kind of argument reaches the operator, from a generated test and from a snippet."""

import re

import pytest

from opcov.cases.builder import build_case
from opcov.codegen import snippets
from opcov.codegen.program import render_program
from opcov.records.runs import TestOutcome
from opcov.stages.run import _with_refusals

MIX = {
    "name": "mix",
    "group": "列表",
    "tensors": [{"shape": [2, 3]}, {"shape": [1, 3], "dtype": "int8", "format": "NCHW"}],
    "shape_arg": [4, -1],
    "alpha": {"value": 1.5, "dtype": "bfloat16"},
    "offset_arg": -3,
    "seed": 2**64 - 1,
    "keep_dim": True,
    "eps": "-inf",
    "result_dtype": "float8_e5m2",
    "values_out.dtype": "float32",
    "indices_out.dtype": "int64",
}
REFUSED = MIX | {"name": "no shape", "shape_arg": None, "tensors": [], "alpha": None}
UNMIX = {
    "name": "unmix",
    "shape": [4],
    "weights": [0.5],
    "mask": [True, False],
    "scales": [1, None],
    "mode": 'a"b??/\\',
    "out": [{"shape": [4]}, None],
}
HUGE = MIX | {"name": "huge", "bias": {"shape": [2**40], "dtype": "hifloat8"}, "plan": True}
TENSORS = "(type 0 format 2 size 6;type 2 format 0 size 3;)"
ATTRIBUTES = "35 -3 18446744073709551615 1 -inf"
RECEIVED = [
    f"{TENSORS} null (4.000000;-1.000000;) 1.500000 {ATTRIBUTES}",
    f"() null null null {ATTRIBUTES}",
    '(0.500000;) (1.000000;0.000000;) (1.000000;null;) a"b??/\\ (type 0 format 2 size 4;null;)',
    f"{TENSORS} type 34 format 2 size {2**40} (4.000000;-1.000000;) 1.500000 {ATTRIBUTES}",
]
MAIN = """
int main() {
  aclrtStream stream;
  if (aclInit(nullptr) || aclrtSetDevice(0) || aclrtCreateStream(&stream)) return 9;
  return found_by_opcov::RunAll(stream);
}
"""


@pytest.fixture(scope="module")
def cases(mixing):
    written = (MIX, REFUSED | {"status": 161001, "recorded": True}, UNMIX, HUGE)
    return [build_case(mixing, one) for one in written]


@pytest.fixture(scope="module")
def source(mixer, mixing, cases):
    return render_program(mixer, mixing, cases)


@pytest.fixture(scope="module")
def run(compiled, source):
    return compiled(source)


def received(output):
    return re.findall("^got (.*)", output.text, re.MULTILINE)


def test_without_a_reference_the_values_are_unverified(run):
    output = run()
    assert (output.status, received(output)) == (0, RECEIVED)
    assert [r.verdict for r in output.results] == ["UNVERIFIED", "PASS", "UNVERIFIED", "PLAN"]
    assert output.results[1].detail == "refused with status 161001, as recorded"
    assert output.text.endswith("1 passed, 0 failed, 1 planned only, 2 unverified\n")


def test_outputs_that_were_never_written_fail(run):
    output = run(LAZY="1")
    assert (output.status, list(output.failures)) == (1, ["mix", "unmix"])
    assert output.failures["mix"].startswith("never written")


def test_outputs_that_a_file_does_not_give_are_looked_for(compiled, mixer, mixing):
    """Without `keep_dim`, the operator wants nine elements: the inputs joined along axis 0."""
    guessed = MIX | {"guessed": True, "keep_dim": False, "shape_arg": [0]}
    cases = [build_case(mixing, guessed | more) for more in ({}, {"tensors": [{"shape": [2]}]})]
    output = compiled(render_program(mixer, mixing, cases))()
    found, lost = (result.detail for result in output.results)
    assert output.status == 0 and found.startswith("written")
    assert lost.startswith("no guess at the outputs was accepted: status 161002")
    accepted, refused = output.results
    for results, is_most in (((accepted, refused), False), ((refused,), True)):
        (explanation,) = _with_refusals(TestOutcome(cases=results)).explanations
        assert f"refused 1 of the {len(results)} cases" in explanation
        assert ("tests little" in explanation) == is_most


def test_the_cases_come_first_and_unused_helpers_are_left_out(source):
    before, _, _ = source.partition("suite.Case(")
    assert before.count("\n") < 40 and "// ---- 列表 ----" in before
    assert "FillUniform" in source
    assert not re.findall("FillNormal|SpecialValues|BroadcastTo|class Checker", source)


def test_pasted_cases_make_the_same_calls(compiled, mixing, cases):
    output = compiled(snippets.pasteable(mixing, cases) + MAIN)()
    assert (output.status, received(output)) == (0, RECEIVED)
    assert [r.verdict for r in output.results] == ["UNVERIFIED", "PASS", "UNVERIFIED", "PLAN"]


def test_a_reproducer_is_small_and_needs_no_data(compiled, mixing, cases):
    source = snippets.reproducer(mixing, cases[3], "Crashes.\n\nSeen on `host`. \\")
    output = compiled(source)()
    assert received(output) == RECEIVED[3:] and "returned 0" in output.text
    assert source.startswith("// Crashes.") and source.count("\n") < 60
