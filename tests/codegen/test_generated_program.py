import dataclasses
import json
import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest
import yaml

from opcov.cases import symptoms
from opcov.cases.loading import load_cases
from opcov.support import resources

SUMS = """
cases:
  - name: sweep
    expand: L1
    matrix:
      dtype: [float32, float16, bfloat16, float64, int8, uint8, int32, int64, complex64]
      shape: [[], [100], [5000], [3, 300, 7], [0, 3], [2, 2000]]
      dim: [0, -1]
      exclusive: [false, true]
      reverse: [false, true]
      values: [random, 0.1, ramp, special, mixed, alternating, normal, {repeat: [1e8, 1e-6]},
               {random: [-1e38, 1e38]}, {random: [-1e-38, 1e-38]}]
  - name: cast
    shape: [40]
    values: {random: [0, 100]}
    matrix: {dtype: [float64, bfloat16, int64, bool], result_dtype: [float16, uint8, complex128]}
  - {name: plain, shape: [20]}
  - {name: shared storage, shape: [4, 5], strides: [0, 1], offset: 3}
  - {name: gaps, shape: [9], out.strides: [2]}
  - {name: spare storage, shape: [6], self.storage: 11, out.storage: 7}
  - {name: short storage, shape: [8], self: {strides: [2], storage: 4}, status: refused}
  - {name: drift, shape: [10000], values: 0.1}
  - {name: huge, shape: [4000000, 5000], plan: true}
  - {name: null pointer, shape: [4], out: null, status: 161001}
  - {name: null executor, shape: [4], executor: null, status: refused}
"""
ADDS = """
defaults: {status: documented, shape: [4, 15]}
cases:
  - expand: L1
    matrix:
      self.dtype: &types [float32, float16, bfloat16, float64, int8, uint8, int64, bool, complex64]
      other.dtype: *types
      api: [Add, InplaceAdd]
      alpha: [1, 0, -3, 0.1]
      values: &values [{random: [-100, 100]}, special, mixed, {random: [-1e38, 1e38]}]
      other.shape: [[4, 15], [15], [], [4, 1]]
  - expand: L1
    matrix:
      {dtype: *types, api: [Adds, InplaceAdds], other: [300, 0.1], alpha: [1, 2], values: *values}
  - matrix: {dtype: [float16, int8], api: [AddV3, InplaceAddV3], self: [3, 0.1], alpha: [1, 2]}
"""
FAULTS = yaml.safe_load((resources.HOSTKIT / "kernels/faults.yaml").read_text())["operators"]
AWKWARD = ['say "hi" \\', "100%s %n", "two\nlines [FAIL] ??/", "[PASS] 中文 */ {{ 1 + 1 }}"]
SMALL = 100_000


@pytest.fixture(scope="module")
def runs(program, load, bundled):
    def small_cases(operator):
        suite = load_cases(bundled(operator).require("cases.yaml"), bundled(operator))
        cases = [c for c in suite.cases if all(t.count < SMALL for t in c.tensors.values())]
        return type(suite)(suite.description, tuple(cases))

    suites = {"cumsum": load(SUMS), "add": load(ADDS, "add")}
    suites |= {operator: small_cases(operator) for operator in FAULTS if operator not in suites}
    return {operator: program(operator, suite) for operator, suite in suites.items()}


@pytest.mark.parametrize("operator", FAULTS)
def test_a_correct_kernel_passes_and_every_wrong_one_fails(runs, operator):
    correct = runs[operator]()
    assert (correct.status, correct.failures) == (0, {})
    for fault in FAULTS[operator]:
        wrong = runs[operator](OPCOV_HOST_FAULT=fault["name"])
        assert wrong.status == 1 and wrong.failures, fault


@pytest.mark.parametrize("order", ["sequential", "sklansky", "blocked", "wide", "cube"])
def test_the_bound_admits_any_order_of_summation(runs, order):
    output = runs["cumsum"](OPCOV_HOST_SUM=order)
    assert (output.status, output.failures) == (0, {})


@pytest.mark.parametrize(
    ("fault", "symptom"),
    [
        ("zeros", "all zeros: "),
        ("unwritten", "never written: "),
        ("last-element", r"wrong values #\w{8}: 1 of 20 elements miss, first at position 19 "),
    ],
)
def test_symptoms_are_told_apart(runs, fault, symptom):
    assert re.match(symptom, runs["cumsum"](OPCOV_HOST_FAULT=fault).failures["plain"])


@pytest.mark.parametrize("operator", ["cumsum", "add"])
def test_the_bundled_suite_meets_the_tasks_tolerances(program, bundled, operator):
    suite = load_cases(bundled(operator).require("cases.yaml"), bundled(operator))
    cases = [
        dataclasses.replace(case, tolerance="fixed")
        for case in suite.cases
        if case.launches and all(tensor.count < 13 * SMALL for tensor in case.tensors.values())
    ]
    output = program(operator, dataclasses.replace(suite, cases=cases))()
    assert (output.failures, len(output.results)) == ({}, len(cases))


def test_a_write_between_the_elements_of_a_view_fails(runs, bad_device):
    failures = runs["cumsum"](LD_PRELOAD=bad_device, BAD_COPY=str(17 * 4)).failures
    assert failures["gaps"].startswith("wrote outside the output")


def test_planned_cases_are_counted_apart(runs):
    output = runs["cumsum"]()
    verdicts = {result.name: result.verdict for result in output.results}
    assert (verdicts["huge"], verdicts["null pointer"]) == ("PLAN", "PASS")
    passed = len(output.results) - 1
    assert output.text.endswith(f"Summary: {passed} passed, 0 failed, 1 planned only\n")


def doubles():
    """Ties, near-ties, subnormals and overflows of both 16-bit types."""
    draws = random.Random(1)
    edges = [1 + 2**-8 + 2**-30, 65519.99, 65520.0, 2.0**-25, 2**-25 + 2**-60, -0.0, 3.4e38, 1e300]
    return edges + [
        math.ldexp(draws.randrange(-4096, 4096) + draws.choice([0, 2**-30, -(2**-30)]), exponent)
        for exponent in [*range(-150, -130), *range(-40, 8), *range(110, 118)] * 12
    ]


@pytest.fixture(scope="module")
def stored(program, load, tmp_path_factory):
    """The output of a suite of odd cases, and a reader of the tensors that it dumped."""
    numbers = {"shape": [len(doubles())], "values": doubles()}
    cases = [
        {**numbers, "dtype": "float16"},
        {**numbers, "dtype": "bfloat16"},
        {"shape": [4], "dtype": "int64", "values": {"repeat": [2**63 - 1], "first": [-(2**63)]}},
        {"shape": [3], "dtype": "int8", "values": {"ramp": [126, 1]}},
        {"shape": [5000], "dtype": "int32", "values": {"random": [-2, 2]}},
        {"shape": [5000], "values": {"normal": [10, 2]}},
        {"name": "fixed", "shape": [10000], "values": 0.1, "tolerance": "contest"},
        {"name": "not refused", "shape": [1], "status": 161002},
        *({"name": text, "note": text, "shape": [1]} for text in AWKWARD),
    ]
    folder = tmp_path_factory.mktemp("dump")
    run = program("cumsum", load(json.dumps(cases)))
    output = run(OPCOV_DUMP=str(folder), OPCOV_HOST_SUM="sequential")
    return output, lambda name, dtype: np.fromfile(folder / f"{name}.bin", dtype)


def nearest_bfloat16(value):
    spacing = Fraction(2) ** (max(math.frexp(value)[1], -125) - 8)
    size = round(abs(Fraction(value)) / spacing) * spacing
    return math.copysign(math.inf if size >= 2**128 else size, value)


def test_16_bit_inputs_are_rounded_once_to_nearest_even(stored):
    _, read = stored
    with np.errstate(over="ignore"):
        halves = np.array(doubles()).astype(np.float16).view(np.uint16)
    assert read("1.input.self", np.uint16).tolist() == halves.tolist()
    singles = np.array([nearest_bfloat16(value) for value in doubles()], np.float32)
    assert read("2.input.self", np.uint16).tolist() == (singles.view(np.uint32) >> 16).tolist()
    assert read("2.input.self", np.uint16)[0] == 0x3F81


def test_patterns_and_wrap_around(stored):
    _, read = stored
    assert read("3.output", np.int64).tolist() == [-(2**63), -1, 2**63 - 2, -3]
    assert read("4.input.self", np.int8).tolist() == [126, 127, -128]
    assert set(read("5.input.self", np.int32)) == {-2, -1, 0, 1, 2}
    normal = read("6.input.self", np.float32)
    assert (normal.mean(), normal.std()) == pytest.approx((10, 2), abs=0.1)


def test_only_the_contests_tolerance_and_a_missing_refusal_fail(stored):
    output, _ = stored
    assert list(output.failures) == ["fixed", "not refused"]
    assert "7891 of 10000 elements miss" in output.failures["fixed"]
    assert output.failures["fixed"].startswith(symptoms.TOO_TIGHT)
    assert symptoms.observed_symptom(output.failures["fixed"]) is None
    assert re.search(r"error bound met \(it allows .*; atol 1e-05, rtol 1e-05 missed", output.text)
    assert output.failures["not refused"] == "status 0 while planning: expected 161002"


def test_names_come_out_as_text_and_never_as_verdicts(stored):
    output, _ = stored
    assert [result.name for result in output.results[-4:]] == [
        'say "hi" \\',
        "100%s %n",
        "two\\nlines (FAIL) ??/",
        "(PASS) 中文 */ {{ 1 + 1 }}",
    ]
    assert len(re.findall(r"\[(PASS|FAIL)\]", output.text)) == len(output.results) == 12


def test_the_program_fails_when_it_cannot_dump(runs, tmp_path):
    assert "OPCOV_DUMP" in runs["cumsum"](OPCOV_DUMP=str(tmp_path / "absent")).failures["plain"]
