import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.api import dtypes
from opcov.api.description import load_description
from opcov.api.fields import broadcast
from opcov.cases import rules
from opcov.cases.builder import build_case

NULL, INVALID = 161001, 161002


@pytest.mark.parametrize(
    ("operator", "fields", "status"),
    [
        ("cumsum", {"dim": -2}, 0),
        ("cumsum", {"dim": -3}, INVALID),
        ("cumsum", {"shape": [], "dim": -1}, 0),
        ("cumsum", {"shape": [1] * 9}, INVALID),
        ("cumsum", {"dtype": "bool"}, INVALID),
        ("cumsum", {"dtype": "bool", "result_dtype": "int32"}, 0),
        ("cumsum", {"result_dtype": "int32", "out.dtype": "int64"}, INVALID),
        ("cumsum", {"reverse": True, "out.dtype": "float16"}, INVALID),
        ("cumsum", {"out.shape": [3, 2]}, INVALID),
        ("cumsum", {"out": None, "dim": 9}, NULL),
        ("cumsum", {"dtype": "uint16", "result_dtype": "int32"}, None),
        ("add", {"other.shape": [3]}, 0),
        ("add", {"other.shape": [2]}, INVALID),
        ("add", {"dtype": "int32", "alpha": 0.5}, INVALID),
        ("add", {"dtype": "bool", "alpha": 2}, 0),
        ("add", {"out.dtype": "int32"}, INVALID),
        ("add", {"alpha": None}, NULL),
        ("add", {"api": "InplaceAdd", "self.shape": [3]}, INVALID),
        ("add", {"api": "InplaceAdds", "dtype": "int8", "other": 0.5}, INVALID),
        ("add", {"api": "AddV3", "dtype": "int64"}, INVALID),
        ("pow", {"dtype": "bool"}, INVALID),
        ("pow", {"dtype": "bool", "exponent.dtype": "int8"}, 0),
        ("pow", {"api": "PowTensorScalar", "dtype": "int8", "exponent": 127}, 0),
        ("pow", {"api": "PowTensorScalar", "dtype": "int8", "exponent": 128}, INVALID),
        ("pow", {"api": "PowTensorScalar", "dtype": "int8", "exponent": -1}, INVALID),
        ("pow", {"api": "PowTensorScalar", "dtype": "float16", "exponent": -65504}, 0),
        ("pow", {"api": "PowTensorScalar", "dtype": "float16", "exponent": 1e5}, INVALID),
        ("polar", {"dtype": "float16"}, INVALID),
        ("celu_v3", {"alpha": -0.0}, INVALID),
        ("celu_v3", {"alpha": -1}, 0),
    ],
)
def test_expected_status(bundled, operator, fields, status):
    description = load_description(bundled(operator))
    case = build_case(description, {"shape": [2, 3], "status": "refused", **fields})
    assert rules.expected_status(description, case) == status


@given(st.lists(st.lists(st.integers(0, 3), max_size=4).map(tuple), min_size=1, max_size=3))
def test_broadcasting_is_numpys(shapes):
    try:
        expected = np.broadcast_shapes(*shapes)
    except ValueError:
        expected = None
    assert broadcast(shapes) == expected


@pytest.mark.parametrize(
    ("first", "second", "promoted"),
    [
        ("float16", "bfloat16", "float32"),
        ("int64", "float16", "float16"),
        ("int8", "uint8", "int16"),
        ("bool", "uint8", "uint8"),
        ("float64", "complex64", "complex128"),
        ("uint16", "int32", None),
    ],
)
def test_promotion(first, second, promoted):
    assert dtypes.promote(first, second) == dtypes.promote(second, first) == promoted
