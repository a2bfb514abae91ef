"""APIs read from headers, and cases with every kind of argument."""

import dataclasses
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opcov.api.description import load_description
from opcov.api.dtypes import ALL_DTYPES
from opcov.api.patterns import Pattern
from opcov.api.signatures import read_signatures
from opcov.cases import native, rules, writer
from opcov.cases.arguments import FORMATS
from opcov.cases.builder import build_case
from opcov.cases.model import Case, Scalar, Tensor, Text
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

FIXTURES = Path(__file__).parents[1] / "fixtures"
MIX = {
    "tensors": [{"shape": [2, 3]}, {"shape": [1, 3], "dtype": "int8", "format": "NCHW"}],
    "shape_arg": [4, -1],
    "alpha": 2,
    "offset_arg": -3,
    "seed": 2**64 - 1,
    "keepDim": True,
    "eps": 0.5,
    "indices_out": {"dtype": "int64"},
}
UNMIX = {
    "shape": [4],
    "weights": [0.5],
    "mask": [],
    "scales": [1, {"value": 2, "dtype": "int8"}],
    "mode": "none",
    "out": [{"shape": [1]}, None],
}


def kinds(tmp_path, api, parameters):
    header = tmp_path / "aclnn_x.h"
    ending = "uint64_t *size, aclOpExecutor **executor"
    text = f"// 算子\r\naclnnStatus {api}GetWorkspaceSize({parameters}, {ending});"
    header.write_bytes(text.replace("T ", "aclTensor *").encode("gbk"))
    (signature,) = read_signatures(header)
    return signature.problem or " ".join(one.kind for one in signature.parameters)


@pytest.mark.parametrize(
    ("api", "parameters", "expected"),
    [
        ("aclnnA", "const T self, const T result", "input output"),
        ("aclnnA", "const T gradOutput, const T output, T gradInput", "input input output"),
        ("aclnnA", "const T self, int mode, T Q, T R", "input int output output"),
        ("aclnnA", "const T x, T mean, double eps, T out", "input input float output"),
        ("aclnnA", "const T x, T stepRef, float beta, T result", "input inout float output"),
        ("aclnnA", "int64_t n, T out", "int output"),
        ("aclnnInplaceA", "const T self, T other", "inout input"),
        ("aclnnInplaceA", "const aclScalar* selfRef, const T other", "scalar inout"),
        ("aclnnA", "void* group, T out", "its parameter `group` has the type void*"),
    ],
)
def test_which_parameters_are_written(tmp_path, api, parameters, expected):
    assert kinds(tmp_path, api, parameters) == expected


def test_a_header_is_enough(mixing):
    assert list(mixing.apis) == ["aclnnMix", "aclnnUnmix", "aclnnInplaceMix"]
    mix = mixing.apis["aclnnMix"]
    assert (mix.header, mix.outputs) == ("aclnn_mixer.h", ["values_out", "indices_out"])
    assert mixing.apis["aclnnInplaceMix"].in_place and not mix.in_place
    args = build_case(mixing, MIX).args
    assert [(t.dtype, t.format) for t in args["tensors"]] == [("float32", "ND"), ("int8", "NCHW")]
    assert (args["bias"], args["shape_arg"], args["keep_dim"]) == (None, (4, -1), True)
    assert (args["values_out"], args["result_dtype"]) == (Tensor((2, 3), "float32"), "float32")
    assert rules.ruling(mix, args).status is None
    args = build_case(mixing, UNMIX).args
    assert (args["mode"], args["scales"][1]) == (Text("none"), Scalar(2, "int8"))
    assert args["out"] == (Tensor((1,), "float32"), None)


def test_an_integer_must_fit_its_c_type(mixing):
    with pytest.raises(ValueError, match=r"offset_arg.*int32"):
        build_case(mixing, MIX | {"offset_arg": 2**31})


def test_every_kind_survives_being_written(mixing, mixer):
    observed = {"status": 161002, "recorded": True, "found_by": "search"}
    written = [MIX, MIX | {"bias": {"shape": [2, 3]}, "shape_arg": None} | observed, UNMIX]
    cases = [build_case(mixing, one) for one in written]
    text = writer.to_yaml(mixing, cases, "mixer") + writer.run_facts(mixing, cases)
    stored = storage.parse_yaml(text, "run", as_text=True)["signatures"]
    without_checkout = load_description(mixer, stored=stored)
    assert native.parse_yaml_cases(without_checkout, text, "run", "mixer") == cases


DTYPES = st.sampled_from(list(ALL_DTYPES))
TENSORS = st.builds(
    Tensor,
    shape=st.lists(st.integers(0, 2**9), max_size=3).map(tuple),
    dtype=DTYPES,
    offset=st.integers(0, 2),
    format=st.sampled_from(list(FORMATS)),
    storage_shape=st.none() | st.just((2, 2)),
)
INPUTS = TENSORS.map(lambda tensor: dataclasses.replace(tensor, values=Pattern("ramp", (1, 2))))
SCALARS = st.builds(Scalar, st.floats(), st.just("float16"))
ELEMENTS = {
    "input": INPUTS | st.none(),
    "inout": INPUTS | st.none(),
    "output": TENSORS | st.none(),
    "scalar": SCALARS | st.none(),
    "int": st.integers(0, 2**31 - 1),
    "float": st.floats(),
    "bool": st.booleans(),
    "dtype": DTYPES,
    "string": st.none() | st.builds(Text, st.text("aN: #'[")),
}


@settings(max_examples=60)
@given(st.data())
def test_any_call_survives_being_written(mixing, data):
    name = data.draw(st.sampled_from(list(mixing.apis)))
    args = {}
    for key, parameter in mixing.apis[name].parameters.items():
        kind, _, many = parameter.kind.partition("_")
        listed = st.none() | st.lists(ELEMENTS[kind], max_size=2).map(tuple)
        args[key] = data.draw(listed if many else ELEMENTS[kind])
    case = Case("any", name, args, plan=True, recorded=True)
    text = writer.to_yaml(mixing, [case], "mixer")
    assert repr(native.parse_yaml_cases(mixing, text, "file", "mixer")) == repr([case])


def test_api_yaml_only_adds_rules(mixer, tmp_path):
    (tmp_path / "api.yaml").write_text(
        "apis:\n  aclnnInplaceMix:\n    parameters: {self: {dtypes: [fp16]}}\n"
        "    rules: {supported: [self]}\n"
    )
    profile = mixer.model_copy(update={"folder": tmp_path})
    description = load_description(profile, FIXTURES)
    assert [api.documented for api in description.apis.values()] == [True, False, False]
    call = {"api": "InplaceMix", "shape": [2], "status": "documented"}
    assert build_case(description, call).status == 161002
    assert build_case(description, call | {"dtype": "fp16"}).status == 0
    with pytest.raises(OpcovError, match="no header of the operator declares aclnnInplaceMix"):
        load_description(profile)


def test_the_bundled_entries_agree_with_the_sample(bundled):
    for name in ("cumsum", "add"):
        profile = bundled(name)
        bare = profile.model_copy(update={"name": "other", "folder": None})
        listed, declared = load_description(profile), load_description(bare, resources.SAMPLE)
        assert {
            api: [(key, one.kind) for key, one in entry.parameters.items()]
            for api, entry in listed.apis.items()
        } == {
            api: [(key, one.kind) for key, one in entry.parameters.items()]
            for api, entry in declared.apis.items()
        }


def test_the_released_name_of_values_over(mixer, tmp_path):
    (tmp_path / "api.yaml").write_text("long_rows: {over: 8, values: 3}\n")
    description = load_description(mixer.model_copy(update={"folder": tmp_path}), FIXTURES)
    assert description.default_values((9,)).numbers == (3,)
    assert description.default_values((8,)) == description.values
