import itertools
import re
import tracemalloc
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opcov.api.description import Description, load_description
from opcov.api.patterns import Pattern
from opcov.cases import matrix, writer
from opcov.cases.builder import build_case
from opcov.cases.model import Scalar, Tensor
from opcov.support.errors import OpcovError
from opcov.support.storage import validate


def test_a_shape_is_a_whole_case(load):
    (case,) = load("- shape: [4, 8]").cases
    assert (case.api, case.status, case.plan) == ("aclnnCumsum", 0, False)
    assert case.args == {
        "self": Tensor((4, 8), "float32", Pattern("random", (-4, 4))),
        "dim": 0,
        "result_dtype": "float32",
        "out": Tensor((4, 8), "float32"),
    }


def test_the_parameters_given_choose_the_api(load):
    assert load("- {shape: 5, reverse: true}").cases[0].api == "aclnnCumsumV2"


def test_the_output_is_broadcast_and_promoted(load):
    text = "- {self: {shape: [3, 1], dtype: int8}, other: {shape: [4], dtype: uint8}, alpha: 2}"
    args = load(text, "add").cases[0].args
    assert (args["out"], args["alpha"]) == (Tensor((3, 4), "int16"), Scalar(2, "int8"))


def test_a_file_as_it_is_really_typed(load):
    typed = (
        "\ufeffCases:\r\n- Name: 007\r\n  Shape: 4x8\r\n  DTYPE: ACL_FLOAT16\r\n  Reverse: Yes\r\n"
    )
    assert (
        load(typed).cases == load("- {name: '007', shape: [4, 8], dtype: half, reverse: 1}").cases
    )


def test_defaults_anchors_and_dotted_keys_merge(load):
    text = """
defaults: {dtype: int32, self: {offset: 2}}
cases:
  - &first {shape: [6], self.strides: [3]}
  - {<<: *first, dtype: int64}
"""
    tensor = load(text).cases[1].args["self"]
    assert (tensor.dtype, tensor.strides, tensor.offset) == ("int64", (3,), 2)


@pytest.mark.parametrize(
    ("fields", "field", "hint"),
    [
        ("shape: [4], revers: true", "revers", "Did you mean `reverse`"),
        ("shape: [4], api: Cumsum, reverse: true", "reverse", "aclnnCumsum has no"),
        ("shape: [4], dtype: flaot32", "dtype", "float32"),
        ("dim: 0", "self.shape", "missing"),
        ("shape: [-1]", "shape", "whole number"),
        ("shape: '12,800'", "shape", "not a number"),
        ("shape: [4], dim: 1", "dim", "status: 161002"),
        ("shape: [4], dim: 1, status: 0", "dim", "nothing to verify"),
        ("shape: [4], self: null", "self", "status: 161001"),
        ("shape: [4], dtype: uint16, out.dtype: int32", "self", "documented"),
        ("shape: [4], values: [1, 2]", "self.values", "repeat"),
        ("shape: [4], dtype: int8, values: nan", "self.values", "cannot hold"),
        ("shape: [4], values: {random: [2, 1]}", "values.random", "order"),
        ("shape: [4], values: {ramp: [0, 1], seed: 1}", "values.seed", "no seed"),
        ("shape: [4], strides: [1, 1]", "self.strides", "each axis"),
        ("shape: [4], self.storage: 3, status: 0", "self", "outside its storage"),
        ("shape: [4], out.strides: [0]", "out.strides", "overlap"),
        ("shape: [100000, 100000]", "self.shape", "plan: true"),
        ("shape: [4000000000, 4000000000, 9], plan: true", "self.shape", "64 bits"),
        ("shape: [4], tolerance: {atol: -1}", "tolerance.atol", "at least 0"),
        ("shape: [4], status: maybe", "status", "status code"),
        ("shape: [4], api: aclnnAdd", "api", "aclnnCumsumV2"),
        ("shape: [4], matrix: {dim: 0}", "matrix.dim", "list"),
        ("shape: [4], expand: L1", "expand", "matrix"),
        ("shape: [4], known: {symptom: slow, reason: x}", "known", "symptom"),
    ],
)
def test_a_bad_case_is_refused_with_its_file_case_and_field(load, fields, field, hint):
    with pytest.raises(OpcovError) as refusal:
        load(f"- shape: [1]\n- {{name: second, {fields}}}")
    assert f"cases.yaml, case 2 (second), field `{field}`: " in refusal.value.cause
    assert hint in refusal.value.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no cases"),
        ("format: 2\ncases: [{shape: 1}]", "format 1"),
        ("operator: add\ncases: [{shape: 1}]", "--op add"),
        ("case: []", "Did you mean `cases`"),
        ("- just text", "key: value"),
        (f"- matrix: {{shape: {list(range(200))}, dim: {list(range(200))}}}", "limit"),
    ],
)
def test_a_bad_file_is_refused(load, text, cause):
    with pytest.raises(OpcovError, match=re.escape(cause)):
        load(text)


def rows(counts, design):
    factors = {f"f{place}": list(range(count)) for place, count in enumerate(counts)}
    expanded = matrix.expand({}, {"matrix": factors, "expand": design})
    return [tuple(case[name] for name in factors) for case in expanded]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5))
def test_each_design_covers_what_it_promises(counts):
    assert rows(counts, "full") == list(itertools.product(*map(range, counts)))
    single = rows(counts, "L0")
    assert len(set(single)) == 1 + sum(count - 1 for count in counts)
    assert all(sum(map(bool, row)) <= 1 for row in single)
    pairwise = rows(counts, "L1")
    for a, b in itertools.combinations(range(len(counts)), 2):
        assert len({(row[a], row[b]) for row in pairwise}) == counts[a] * counts[b]


def test_pairwise_is_much_smaller_than_full():
    assert len(rows([4] * 5, "L1")) < 32


def test_pairwise_spreads_a_small_factor_evenly():
    uses = Counter(row[0] for row in rows([3, 12, 12], "L1"))
    assert min(uses.values()) > 0.8 * max(uses.values())


TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=12)
NUMBERS = st.floats() | st.integers(-(2**63), 2**64 - 1)
VALUES = st.one_of(
    NUMBERS,
    st.sampled_from(["special", "ramp", {"random": [0, 2], "step": 0.5, "seed": 4}]),
    st.fixed_dictionaries({"repeat": st.lists(NUMBERS, min_size=1), "first": st.lists(NUMBERS)}),
)
FLOATS = st.sampled_from(["float32", "bfloat16", "complex64"])
TENSOR = st.fixed_dictionaries(
    {},
    optional={
        "shape": st.sampled_from([[], [3], [0], [2, 3], [5000]]),
        "dtype": FLOATS,
        "offset": st.integers(0, 2),
        "values": VALUES,
        "storage": st.integers(1, 9),
        "format": st.just("NCHW"),
    },
)
COMMON = {
    "name": TEXT,
    "note": TEXT,
    "group": TEXT,
    "values": VALUES,
    "self": TENSOR | st.none(),
    "out": TENSOR | st.none(),
    "executor": st.none(),
    "tolerance": st.sampled_from(["contest", {"atol": 1e-9}, {"rule": "rounded"}]),
}
OWN = {
    "cumsum": {"dim": st.integers(-3, 3), "result_dtype": FLOATS},
    "add": {"other": TENSOR | st.none(), "alpha": NUMBERS | st.just(1 - 2j) | st.none()},
}


@pytest.mark.parametrize("operator", OWN)
@settings(max_examples=60)
@given(data=st.data())
def test_exported_cases_read_back_the_same(load, bundled, operator, data):
    description = load_description(bundled(operator))
    always = {
        "shape": st.just([3]),
        "plan": st.just(True),
        "status": st.sampled_from([0, "refused", "any"]),
    }
    written = data.draw(st.fixed_dictionaries(always, optional=COMMON | OWN[operator]))
    case = build_case(description, written)
    from_yaml = load(writer.to_yaml(description, [case], operator), operator)
    from_csv = load(writer.to_csv(description, [case]), operator, ".csv")
    assert repr(from_yaml.cases) == repr(from_csv.cases) == repr((case,))


def test_exported_text_is_no_formula(load):
    suite = load("- {name: '=1+1', note: '@cmd', shape: 1}")
    row = writer.to_csv(suite.description, suite.cases).splitlines()[1]
    assert row.startswith("'=1+1,") and ",'@cmd" in row


def test_a_csv_file_as_a_spreadsheet_saves_it(load):
    saved = "\ufeff我的用例;;;\r\n\r\nName;Shape;DIM;负责人\r\n一;(4, 8);1.0;张三\r\n;;;\r\n"
    assert load(saved, suffix=".csv").cases == load("- {name: 一, shape: [4, 8], dim: 1}").cases
    assert "负责人" in load(saved, suffix=".csv").remarks[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("shape,revers\n4,true", "line 2, field `revers`"),
        ("shape,dim,axis\n4,0,0", "line 2, field `axis`"),
        ("name,shape\na,[4, 8]", "line 2: a cell stands under no heading"),
        ('name,shape\n"a,4\nb,5', "not valid CSV"),
        ("shape,dim,dim\n4,0,0", "twice"),
        ("a,b\n1,2", "no header"),
    ],
)
def test_an_ambiguous_csv_file_is_refused(load, text, cause):
    with pytest.raises(OpcovError, match=cause):
        load(text, suffix=".csv")


@pytest.mark.parametrize(
    ("api", "cause"),
    [
        ({"parameters": {"x": {"kind": "input"}}}, "needs an output"),
        ({"parameters": {"shape": {"kind": "inout"}}}, "key of every case"),
        ({"parameters": {"x": {"kind": "inout"}}, "rules": {"broadcast": ["y"]}}, "`y` is no"),
        ({"parameters": {"x": {"kind": "inout"}}, "header": 'x.h"\nint x;'}, "header"),
    ],
)
def test_a_bad_api_description_is_refused(api, cause):
    with pytest.raises(OpcovError, match=cause):
        validate(Description, {"apis": {"aclnnX": {"header": "x.h", **api}}}, "api.yaml")


@pytest.mark.parametrize(
    ("text", "suffix", "limit"),
    [
        (f"defaults: {{note: {'x' * 2**20}}}\ncases:\n" + "- shape: 4\n" * 5000, ".yaml", "charac"),
        ("input_shapes\n" + "4\n" * 3_000_000, ".csv", "20,000 cases"),
        ("[" + "{}," * 30_000 + "{}]", ".json", "20,000 cases"),
    ],
    ids=range(3),
)
def test_a_file_that_multiplies_is_refused_before_it_fills_the_memory(load, text, suffix, limit):
    tracemalloc.start()
    try:
        with pytest.raises(OpcovError, match=limit):
            load(text, suffix=suffix)
        assert tracemalloc.get_traced_memory()[1] < 200 << 20
    finally:
        tracemalloc.stop()
