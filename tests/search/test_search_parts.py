import dataclasses

from hypothesis import given
from hypothesis import strategies as st

from opcov.api.description import Description, load_description
from opcov.api.dtypes import DTYPES
from opcov.cases.builder import build_case
from opcov.cases.model import Case, Scalar, Tensor, Text
from opcov.records.profiles import read_profile
from opcov.search.candidates import FOUND_BY, Candidate, Codec, Corpus
from opcov.search.cover import greedy_cover, price_of, union
from opcov.search.engine import Observed
from opcov.support.resources import OPERATORS

ADD = read_profile(OPERATORS / "add")
DESCRIPTION = load_description(ADD)
CODEC = Codec(DESCRIPTION)
GOALS = st.integers(0, 2**40)


@given(st.lists(GOALS, max_size=30), GOALS)
def test_a_cover_reaches_all_that_the_pool_does_with_no_needless_case(sets, wanted):
    pool = [Observed(candidate=Candidate(api=0), status=0, goals=f"{goals:x}") for goals in sets]
    chosen = greedy_cover(pool, wanted, price_of)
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
    st.sampled_from([1, -3, 0.25, 2 + 1j, {"value": 2**63 + 1, "dtype": "uint64"}, None]),
    st.booleans(),
)
def test_a_call_survives_the_engines_format(first, second, alpha, null_executor):
    written = {"self": first, "other": second, "alpha": alpha, "out": second, "status": "refused"}
    case = build_case(DESCRIPTION, written | ({"executor": None} if null_executor else {}))
    back = CODEC.decode(CODEC.encode(case), case.status)
    assert back == dataclasses.replace(case, name="", recorded=back.recorded, found_by=FOUND_BY)


KINDS = ("input_list", "scalar_list", "int_array", "float_array", "bool_array", "string", "output")
EVERY_KIND = Description(
    apis={"aclnnAll": {"header": "all.h", "parameters": {kind: {"kind": kind} for kind in KINDS}}}
)
MEMBER = st.sampled_from([None, *(Tensor((n,), "int8", EVERY_KIND.values) for n in (0, 7))])


def arrays(items):
    return st.none() | st.lists(items, max_size=12).map(tuple)


@given(
    arrays(MEMBER),
    arrays(st.builds(Scalar, st.integers(-9, 9), st.just("int32"))),
    arrays(st.integers(-(2**63), 2**63 - 1)),
    arrays(st.floats(allow_nan=False)),
    arrays(st.booleans()),
    st.builds(Text, st.text(max_size=8)),
)
def test_lists_arrays_and_texts_survive_it_too(tensors, scalars, integers, reals, flags, text):
    values = tensors, scalars, integers, reals, flags, text, Tensor((), "bool")
    case, codec = Case("", "aclnnAll", dict(zip(KINDS, values, strict=True))), Codec(EVERY_KIND)
    assert codec.decode(codec.encode(case)).args == case.args


def test_a_corpus_that_was_changed_or_has_other_signatures_is_not_used(tmp_path):
    def opened(codec=CODEC):
        return Corpus(tmp_path, "add", "soc", codec)

    opened().save([Candidate(api=1)], [], tried=5)
    assert (opened().candidates, opened().tried) == ([Candidate(api=1)], 5)
    assert not opened(Codec(EVERY_KIND)).candidates
    path = opened().path
    path.write_text(path.read_text().replace(":1}", ":9}"))
    assert not opened().candidates


def test_the_corpus_of_an_earlier_release_is_started_afresh(tmp_path):
    path = Corpus(tmp_path, "add", "soc", CODEC).path
    path.parent.mkdir(parents=True)
    path.write_text('{"format": 1, "tried": 5, "candidates": ["0 1 0 0 0"], "seal": "a1"}')
    assert Corpus(tmp_path, "add", "soc", CODEC).candidates == []
