import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.api.description import load_description
from opcov.precision import formats
from opcov.precision.formats import FP16, FP32, FP64, named
from opcov.precision.study.causes import find_causes
from opcov.precision.study.exact import Operand, exactly
from opcov.precision.study.formula import formulas
from opcov.precision.study.plan import load_plan
from opcov.records.profiles import read_profile
from opcov.support.resources import OPERATORS

BF16 = named("bfloat16")


def solved(kind, dtype, output, *operands):
    stored = tuple(Operand(formats.round_to(values, dtype), None) for values in operands)
    return formulas()[kind].solve(stored, formats.round_to(output, dtype), {}.get)


@pytest.mark.parametrize(
    "path", sorted(OPERATORS.glob("*/study.yaml")), ids=lambda p: p.parent.name
)
def test_every_bundled_scenario_loads_and_has_its_principle(path):
    profile = read_profile(path.parent)
    plan, probes = load_plan(profile, load_description(profile), profile.soc)
    assert {probe.scenario for probe in probes} == set(plan.scenarios)
    assert all(scenario.principle for scenario in plan.scenarios.values())


@given(
    st.sampled_from([("product", np.multiply), ("power", np.power)]),
    st.sampled_from([FP32, FP16, BF16]),
    st.floats(0.2, 8),
    st.floats(0.25, 4),
)
def test_a_rounded_result_is_in_bound_and_a_wrong_one_is_not(formula, dtype, first, second):
    kind, function = formula
    operands = [formats.round_to([value], dtype).astype(FP64) for value in (first, second)]
    with exactly():
        right, wrong = (solved(kind, dtype, function(*operands) * k, *operands) for k in (1, 1.02))
        assert right.error <= right.bound * (1 + 1e-9) and wrong.error > wrong.bound


def test_powers_at_the_edge_of_the_domain_follow_c():
    nan, inf = math.nan, math.inf
    bases, exponents = [-2, -8, 0, 0, nan, 1, 10], [3, 0.5, 0, -1, 0, nan, 39]
    with exactly():
        seen = solved("power", FP32, [-8, nan, 1, inf, 1, 1, inf], bases, exponents)
        assert not seen.error.any()
        assert {"overflowed", "special_inputs"} <= {one.kind for one in find_causes(seen, {})}


def test_a_scale_that_is_taken_for_one_is_recognised():
    with exactly():
        seen = solved("elementwise", FP64, [1e8], [0], [1e8], [1.00000001])
        causes = find_causes(seen, formulas()["elementwise"].causes)
    assert "scale_ignored" in {cause.kind for cause in causes}
