import dataclasses

from hypothesis import given
from hypothesis import strategies as st

from opcov.cases.api import load_description
from opcov.cases.builder import build_case
from opcov.cases.dtypes import DTYPES
from opcov.cases.model import Case
from opcov.records.profiles import read_profile
from opcov.search.cover import greedy_cover, union
from opcov.search.engine import Observed
from opcov.search.space import load_space
from opcov.search.wire import Wire
from opcov.support.resources import OPERATORS

ADD = read_profile(OPERATORS / "add")
DESCRIPTION = load_description(ADD)
WIRE = Wire(DESCRIPTION, load_space(ADD, DESCRIPTION))
GOALS = st.integers(0, 2**40)


@given(st.lists(GOALS, max_size=30), GOALS)
def test_a_cover_reaches_all_that_the_pool_does_with_no_needless_case(sets, wanted):
    pool = [Observed(Case("", "api", {}), 0, goals=goals) for goals in sets]
    chosen = greedy_cover(pool, wanted)
    assert union(chosen) & wanted == union(pool) & wanted
    for one in chosen:
        assert one.goals & wanted & ~union(other for other in chosen if other is not one)


@st.composite
def tensors(draw):
    shape = draw(st.lists(st.integers(0, 50), max_size=9))
    strides = st.lists(st.integers(0, 99), min_size=len(shape), max_size=len(shape))
    return {
        "shape": shape,
        "dtype": draw(st.sampled_from(list(DTYPES))),
        "strides": draw(st.none() | strides) or None,
        "offset": draw(st.integers(0, 9)),
        "format": draw(st.sampled_from(["ND", "NHWC"])),
    }


@given(
    st.none() | tensors(),
    tensors(),
    st.sampled_from([1, -3, 0.25, 2 + 1j, 2**63 + 1, None]),
    st.booleans(),
)
def test_a_call_survives_the_engines_format(first, second, alpha, null_executor):
    written = {"self": first, "other": second, "alpha": alpha, "out": second, "status": "refused"}
    case = build_case(DESCRIPTION, written | ({"executor": None} if null_executor else {}))
    settled = dataclasses.replace(WIRE.settle(case), name="")
    assert WIRE.decode(WIRE.encode(case)) == settled
