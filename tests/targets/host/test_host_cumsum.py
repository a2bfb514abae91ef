"""The Cumsum kernels against NumPy, and the summation orders against known figures."""

import numpy as np
import pytest
from host_device import BF16, SENTINEL, Device, Strided, blank
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

NAMES = "float32 float16 float64 int8 uint8 int16 int32 int64 complex64 complex128"
SUMMABLE = [*map(np.dtype, NAMES.split()), BF16]


def running_sum(values, dim, exclusive=False, reverse=False):
    wide = np.atleast_1d(values).astype(np.int64 if values.dtype.kind in "iu" else np.complex128)
    wide = np.flip(wide, dim) if reverse else wide
    sums = np.cumsum(wide, dim) - (wide if exclusive else 0)
    sums = np.flip(sums, dim) if reverse else sums
    return (
        (sums if values.dtype.kind == "c" else sums.real).astype(values.dtype).reshape(values.shape)
    )


@given(
    dtype=st.sampled_from(SUMMABLE),
    shape=array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=6),
    exclusive=st.booleans(),
    reverse=st.booleans(),
    data=st.data(),
)
def test_every_dtype_axis_and_direction(device, dtype, shape, exclusive, reverse, data):
    rank = max(len(shape), 1)
    dim = data.draw(st.integers(-rank, rank - 1))
    # Small whole numbers sum exactly in any order, and overflow the 8-bit types.
    real, imaginary = np.random.default_rng(1).integers(-100, 100, (2, *shape))
    values = np.array(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)
    outcome = device.cumsum(values, dim, exclusive, reverse)
    assert outcome.status == 0
    assert np.array_equal(outcome.out, running_sum(values, dim, exclusive, reverse))


@given(order=st.permutations(range(3)), step=st.integers(1, 3), dim=st.integers(0, 2))
def test_strided_tensors_touch_only_their_own_elements(device, order, step, dim):
    def view(array):
        return array[1:, :, ::step].transpose(order)

    def strided(array):
        return Strided(array, view(array).shape, tuple(s // 4 for s in view(array).strides), 20)

    base = np.arange(60, dtype=np.int32).reshape(3, 4, 5)
    expected = blank(base.shape, np.int32)
    outcome = device.call("Cumsum", strided(base), dim, base.dtype, strided(expected))
    view(expected)[...] = np.cumsum(view(base), dim)
    assert np.array_equal(outcome.out, expected)


def test_a_view_beyond_its_storage_is_refused(device):
    beyond = Strided(np.ones(6, np.float32), (2, 3), (4, 1))
    out = blank((2, 3), np.float32)
    assert device.call("Cumsum", beyond, 0, out.dtype, out).status == 561103


def cast(device, values, dtype):
    column = values.reshape(-1, 1)
    return device.call("Cumsum", column, 1, np.dtype(dtype), blank(column.shape, dtype)).out.ravel()


@pytest.mark.parametrize("dtype", [np.dtype("float16"), BF16])
def test_sixteen_bit_casts_round_every_boundary_to_even(device, dtype):
    every = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    with np.errstate(invalid="ignore", over="ignore"):
        exact = every.astype(np.float64)
        assert np.array_equal(cast(device, every, np.float64), exact, equal_nan=True)
        finite = np.unique(exact[np.isfinite(exact)])
        ties = ((finite[1:] + finite[:-1]) / 2).astype(np.float32)
        probes = np.concatenate(
            [ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf), [65520, 3.4e38]]
        ).astype(np.float32)
        assert cast(device, probes, dtype).tobytes() == probes.astype(dtype).tobytes()


def test_casts_round_once_and_truncate_to_integers(device):
    assert cast(device, np.array([1 + 2**-8 + 2**-30]), BF16).view(np.uint16) == 0x3F81
    assert cast(device, np.array([2.9, -2.9], np.float32), np.int32).tolist() == [2, -2]
    assert cast(device, np.array([True, False]), np.float32).tolist() == [1, 0]


def worst(values, sums):
    errors = np.abs(sums.astype(np.float64) - np.cumsum(values.astype(np.float64)))
    return pytest.approx(errors.max(), rel=1e-5), int(errors.argmax())


@pytest.mark.parametrize(
    ("variant", "dtype", "error"),
    [
        ("sequential", np.float32, 0.0971218),
        ("sklansky", np.float32, 4.06876e-5),
        ("sequential", np.float16, 0.25),
        ("sklansky", BF16, 1.99951),
    ],
)
def test_orders_give_their_known_errors(toolkit, variant, dtype, error):
    tenths = np.full(10000, 0.1).astype(dtype)
    with Device(toolkit, sum=variant) as device:
        assert worst(tenths, device.cumsum(tenths).out)[0] == error


def test_blocked_and_wide_follow_their_definitions(toolkit):
    values = np.random.default_rng(2).uniform(-10, 10, 700).astype(np.float32)
    blocks = [np.cumsum(values[start : start + 256]) for start in range(0, 700, 256)]
    blocks[1] += blocks[0][-1]
    blocks[2] += blocks[1][-1]
    wide = np.cumsum(values, dtype=np.float64).astype(np.float32)
    for variant, expected in [("blocked", np.concatenate(blocks)), ("wide", wide)]:
        with Device(toolkit, sum=variant) as device:
            assert np.array_equal(device.cumsum(values).out, expected)


def test_cube_order_gives_the_errors_measured_on_the_npu(toolkit):
    measured = [
        ([0.1] * 512, np.float32, (3.28049e-5, 510)),
        ([0.1] * 1024, np.float32, (6.25551e-5, 1019)),
        ([1e8] + [1] * 511, np.float32, (259, 259)),
        ([1e8, 1, -1e8, 0] * 128, np.float32, (4, 13)),
        ([0.1] * 512, np.float16, (0.015625, 383)),
        ([0.1] * 512, BF16, (0.118652, 320)),
    ]
    with Device(toolkit, sum="cube") as device:
        for numbers, dtype, expected in measured:
            values = np.array(numbers).astype(dtype)
            assert worst(values, device.cumsum(values).out) == expected
        assert not device.cumsum(np.full(4, 1e-45, np.float32)).out.any()


def test_routes_follow_dtype_shape_and_chip(toolkit, device):
    tenths = np.full((12800, 512), 0.1, np.float32)
    cube = device.cumsum(tenths)
    assert (cube.route, worst(tenths[0], cube.out[-1])) == ("cube", (3.28049e-5, 510))
    assert device.cumsum(tenths[:2]).route == "aicore"
    assert device.cumsum(np.ones(4, np.int64)).route == "aicpu"
    with Device(toolkit, soc="ascend950") as newer:
        assert newer.cumsum(np.ones(4, np.int64)).route == "aicore"


def test_refused_calls_write_nothing(device):
    ones, out = np.ones(3, np.float32), blank(3, np.float32)
    for status, arguments in [
        (161001, (None, 0, out.dtype, out)),
        (161002, (ones, 1, out.dtype, out)),
        (161002, (ones[:2], 0, out.dtype, out)),
        (161002, (ones, 0, np.dtype("int32"), out)),
    ]:
        outcome = device.call("Cumsum", *arguments)
        assert (outcome.status, outcome.route) == (status, "none")
        assert (outcome.out == SENTINEL).all()
