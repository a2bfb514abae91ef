import json
import math

import pytest

from opcov.api.patterns import Pattern
from opcov.api.tolerances import Tolerance
from opcov.cases.model import Scalar, Tensor
from opcov.support.errors import OpcovError

KERNEL_HEADER = (
    "testcase_name;op_name;input_shapes;input_dtypes;attributes;input_data_ranges;"
    "precision_tolerances;absolute_precision;is_enabled\n"
)
KERNEL_ROW = (
    "good;cumsum;((3, 20), (1,));('float16', 'int32');{'axis': -1, 'reverse': True};"
    "((-1, 3), (0, 0));((0.01, 0.002),);1e-4;TRUE\n"
)


def test_ttk_kernel_form(load):
    (case,) = load(KERNEL_HEADER + KERNEL_ROW, suffix=".csv").cases
    assert (case.name, case.api) == ("good", "aclnnCumsumV2")
    assert case.args["self"] == Tensor((3, 20), "float16", Pattern("random", (-1, 3)))
    assert (case.args["dim"], case.args["exclusive"], case.args["reverse"]) == (-1, False, True)
    assert case.tolerance == Tolerance("rounded", atol=1e-4, rtol=0.01, fraction=0.002)


def test_ttks_older_form_gives_the_same_case(load):
    text = (
        "testcase_name;op_name;stc_inputs;dyn_inputs;stc_input_dtypes;dyn_input_dtypes;"
        "const_input_indexes;other_compilation_params;other_runtime_params;input_data_ranges;"
        "precision_tolerances;absolute_precision\n"
        "good;cumsum;((3, 20),);((-1, -1), (1,));('float16',);('float16', 'int32');(1,);"
        "{'reverse': True};{'axis': -1};((-1, 3),);((0.01, 0.002),);1e-4\n"
    )
    assert load(text, suffix=".csv").cases == load(KERNEL_HEADER + KERNEL_ROW, suffix=".csv").cases


def test_ttk_aclnn_form(load):
    text = (
        "testcase_name;api_name;tensor_view_shapes;tensor_dtypes;output_tensor_indexes;"
        "attributes;scalar_dtypes;input_data_ranges\n"
        "a;aclnnAdd;((2, 3), (,), (2, 3));('float32', 'float16', 'float32');(-1,);"
        "{'alpha': -2.5};('double',);((-inf, -inf), None)\n"
    )
    assert load(text, "add", ".csv").cases[0].args == {
        "self": Tensor((2, 3), "float32", Pattern("constant", (-math.inf,))),
        "other": Tensor((), "float16", Pattern("random", (-2, 2))),
        "alpha": Scalar(-2.5, "float64"),
        "out": Tensor((2, 3), "float32"),
    }


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("TRUE", "False", "switched off"),
        ("cumsum", "abs", "`abs`"),
        ("float16", "qint8", "qint8"),
        ("'reverse'", "'backwards'", "backwards"),
        ("(-1, 3)", "(identity,)", "identity"),
        ("'axis': -1, ", "", "2 inputs"),
        ("(3, 20)", "(" * 500, "plain literal"),
    ],
)
def test_a_row_that_cannot_be_represented_is_named(load, old, new, why):
    odd = KERNEL_ROW.replace("good", "odd").replace(old, new)
    suite = load(KERNEL_HEADER + KERNEL_ROW + odd, suffix=".csv")
    assert [case.name for case in suite.cases] == ["good"]
    (left_out,) = suite.left_out
    assert "line 3 (odd)" in left_out and why in left_out


def test_cells_are_not_evaluated(load, tmp_path):
    row = KERNEL_ROW.replace("(3, 20)", f"open('{tmp_path}/made', 'w')")
    with pytest.raises(OpcovError, match="not a plain literal"):
        load(KERNEL_HEADER + row, suffix=".csv")
    assert not list(tmp_path.iterdir())


def test_cases_of_another_operator_are_refused_by_name(load):
    text = KERNEL_HEADER + KERNEL_ROW.replace("cumsum", "mul")
    for operator in ("cumsum", "polar"):
        with pytest.raises(OpcovError, match=r"\(1 for mul\)"):
            load(text, operator, ".csv")


def atk(values, number=0):
    tensor = {"name": "x", "type": "tensor", "dtype": "bf16", "shape": [5], "range_values": values}
    attributes = [
        {"name": "axis", "type": "attr", "range_values": [-1]},
        {"name": "dtype", "type": "attr", "range_values": 0},
    ]
    return {"id": number, "name": "torch.cumsum", "inputs": [tensor, *attributes]}


def test_atk(load):
    normal = {"name": "nd", "mean": [10, 20], "std": [1, 2]}
    entries = [atk(values, n) for n, values in enumerate([[-7, 7], 8, ["inf"], normal])]
    cases = load(json.dumps(entries), suffix=".json").cases
    assert (cases[1].name, cases[1].args["dim"]) == ("cumsum 1", -1)
    assert cases[0].args["out"] == Tensor((5,), "float32")
    ranged, constant, infinite, drawn = (case.args["self"].values for case in cases)
    assert (ranged.kind, ranged.numbers) == ("random", (-7, 7))
    assert (constant, infinite) == (Pattern("constant", (8,)), Pattern("constant", (math.inf,)))
    assert drawn.kind == "normal" and 10 <= drawn.numbers[0] <= 20 and 1 <= drawn.numbers[1] <= 2
    assert load(json.dumps(entries[3:]), suffix=".json").cases == cases[3:]


def ascendoptest(name, **angle):
    return {
        "case_name": name,
        "op_name": "Polar",
        "expect_func": "/elsewhere/golden.py:polar",
        "input_desc": [
            {"name": "input", "data_type": "float", "shape": [], "value_range": [1, 2]},
            {"name": "angle", "data_type": "float", "shape": [7], "data_path": "", **angle},
        ],
        "output_desc": [{"data_type": "complex64", "shape": [7], "err_threshold": [0.01, 0.2]}],
    }


def test_ascendoptest(load):
    entries = [ascendoptest("a"), ascendoptest("b", data_path="angle.bin")]
    suite = load(json.dumps(entries), "polar", ".json")
    (case,) = suite.cases
    assert case.args["input"] == Tensor((), "float32", Pattern("random", (1, 2)))
    assert case.tolerance == Tolerance("ascendoptest", atol=0.01, fraction=0.2)
    assert "case 2 (b), field `angle.data_path`" in suite.left_out[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"op": "Polar"}]', "prototype"),
        ("[]", "neither"),
        ("[1]", "list of cases"),
        ('[{"id": 1, "id": 2}]', "twice"),
        ("[" * 100_000, "list of cases"),
    ],
    ids=range(5),
)
def test_other_json_is_refused(load, text, cause):
    with pytest.raises(OpcovError, match=cause):
        load(text, suffix=".json")
