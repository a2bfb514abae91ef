"""The elementwise kernels against NumPy."""

import numpy as np
import pytest
from host_device import BF16, blank
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

NAMES = "float32 float16 float64 int8 uint8 int16 int32 int64 complex64 complex128"
ADDABLE = [*map(np.dtype, NAMES.split()), BF16]
SHAPES = mutually_broadcastable_shapes(num_shapes=2, max_dims=5, max_side=4)


def whole_numbers(shape, seed):
    return np.array(np.random.default_rng(seed).integers(0, 60, shape))


@given(shapes=SHAPES, dtype=st.sampled_from(ADDABLE), alpha=st.integers(-3, 3))
def test_add_broadcasts_and_scales(device, shapes, dtype, alpha):
    first, second = map(whole_numbers, shapes.input_shapes, (1, 2))
    out = blank(shapes.result_shape, dtype)
    outcome = device.call("Add", first.astype(dtype), second.astype(dtype), np.int32(alpha), out)
    assert np.array_equal(outcome.out, np.array(first + alpha * second).astype(dtype))


def test_rows_longer_than_one_run(device):
    first, second = (whole_numbers(shape, 3).astype(np.int32) for shape in [(3, 1300), (1300,)])
    outcome = device.call("Add", first, second, np.int32(1), blank(first.shape, np.int32))
    assert np.array_equal(outcome.out, first + second)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (np.int8(100), np.uint8(200), 300),
        (np.int8(100), np.int8(100), -56),
        (np.int64(2049), np.float16(0), 2048),
        (np.float16(2048), np.array(1, BF16)[()], 2049),
        (np.True_, np.True_, 1),
    ],
)
def test_add_computes_in_the_promoted_type(device, first, second, expected):
    out = blank(1, np.float64)
    outcome = device.call("Add", np.array([first]), np.array([second]), np.int32(1), out)
    assert outcome.out[0] == expected


def test_scalar_and_in_place_forms(device):
    values, ten, two = np.array([1, 2], np.float32), np.float32(10), np.float32(2)
    out = blank(2, np.float32)
    assert device.call("Adds", values, ten, two, out).out.tolist() == [21, 22]
    assert device.call("InplaceAdds", values, ten, two).out.tolist() == [21, 22]
    assert device.call("AddV3", ten, values, two, out).out.tolist() == [12, 14]
    assert device.call("InplaceAddV3", ten, values, two).out.tolist() == [12, 14]


def test_add_refuses_what_cannot_be_cast_or_broadcast(device):
    whole = np.ones(2, np.int32)
    assert device.call("Add", whole, whole, np.float32(2), whole).status == 161002
    assert device.call("Add", whole.astype("f"), whole, np.int32(1), whole).status == 161002
    assert device.call("Add", np.ones(3, np.int32), whole, np.int32(1), whole).status == 161002


@given(shapes=SHAPES)
def test_polar(device, shapes):
    length, angle = (x.astype(np.float32) for x in map(whole_numbers, shapes.input_shapes, (4, 5)))
    outcome = device.call("Polar", length, angle, blank(shapes.result_shape, np.complex64))
    np.testing.assert_allclose(outcome.out, length * np.exp(1j * angle.astype(float)), rtol=2e-7)


@pytest.mark.parametrize("alpha", [1, 0.25, -2])
@pytest.mark.parametrize(("dtype", "rtol"), [("float32", 1e-7), ("float16", 5e-4), (BF16, 4e-3)])
def test_celu(device, alpha, dtype, rtol):
    x = np.array([-np.inf, -3, -0.5, 0, 2, np.inf, np.nan])
    outcome = device.call("CeluV3", x.astype(dtype), float(alpha), blank(7, dtype))
    expected = np.maximum(0, x) + np.minimum(0, alpha * np.expm1(x / alpha))
    np.testing.assert_allclose(outcome.out.astype(float), expected, rtol=rtol)


def test_polar_and_celu_check_their_arguments(device):
    ones = np.ones(2, np.float32)
    assert device.call("Polar", ones, ones, ones).status == 161002
    assert device.call("Polar", ones, None, ones.astype(np.complex64)).status == 161001
    assert device.call("CeluV3", ones, 0.0, ones).status == 161002
    assert device.call("CeluV3", ones, 1.0, ones.astype(np.float16)).status == 161002
    assert device.call("CeluV3", ones[:0], 1.0, ones[:0]).status == 0


@given(shapes=SHAPES, dtype=st.sampled_from(ADDABLE))
def test_mul_broadcasts_and_wraps(device, shapes, dtype):
    first, second = (whole_numbers(s, seed) for seed, s in enumerate(shapes.input_shapes))
    out = blank(shapes.result_shape, dtype)
    outcome = device.call("Mul", first.astype(dtype), second.astype(dtype), out)
    assert np.array_equal(outcome.out, np.array(first * second).astype(dtype))


@given(shapes=SHAPES, dtype=st.sampled_from(["int8", "uint8", "int32", "int64", "float64"]))
def test_pow_broadcasts_and_wraps(device, shapes, dtype):
    base, exponent = (whole_numbers(s, seed) for seed, s in enumerate(shapes.input_shapes))
    base, exponent = np.array(base - 30).astype(dtype), np.array(exponent % 10).astype(dtype)
    outcome = device.call("PowTensorTensor", base, exponent, blank(shapes.result_shape, dtype))
    assert np.array_equal(outcome.out, np.power(base, exponent))
