import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.precision import formats
from opcov.precision.formats import FP16, FP32, FP64, Rounding, named, ulp_distance

BF16 = named("bfloat16")


def decode(pattern, exponent_bits):
    """The value of a 16-bit float, from the definition alone."""
    fraction_bits, top = 15 - exponent_bits, 2**exponent_bits - 1
    exponent, fraction = divmod(pattern & 0x7FFF, 2**fraction_bits)
    sign = -1 if pattern >> 15 else 1
    if exponent == top:
        return math.nan if fraction else sign * math.inf
    significand = fraction + (2**fraction_bits if exponent else 0)
    return sign * math.ldexp(significand, max(exponent, 1) - top // 2 - fraction_bits)


@pytest.fixture(scope="module", params=[(FP16, 5), (BF16, 8)], ids=["fp16", "bf16"])
def every(request):
    """Every bit pattern, its value, and its place in the sorted list of distinct values."""
    dtype, exponent_bits = request.param
    values = np.array([decode(pattern, exponent_bits) for pattern in range(1 << 16)])
    places = np.searchsorted(np.unique(values[np.isfinite(values)]), values)
    return np.arange(1 << 16, dtype=np.uint16).view(dtype), values, places


@given(shift=st.integers(0, (1 << 16) - 1), mask=st.integers(0, (1 << 16) - 1))
def test_ulp_counts_the_values_in_between(every, shift, mask):
    floats, values, places = every
    other = (np.arange(1 << 16) + shift & 0xFFFF) ^ mask
    finite = np.isfinite(values) & np.isfinite(values[other])
    same = (values == values[other]) | (np.isnan(values) & np.isnan(values[other]))
    wanted = np.where(finite, abs(places - places[other]), np.where(same, 0, np.inf))
    assert np.array_equal(ulp_distance(floats, floats[other]), wanted)
    assert np.array_equal(ulp_distance(floats[finite], values[other][finite]), wanted[finite])


def test_values_beside_every_midpoint_round_to_the_nearer_float(every):
    floats, values, _ = every
    ladder = np.unique(values[np.isfinite(values)])
    middle = (ladder[:-1] + ladder[1:]) / 2
    for toward, wanted in ((-np.inf, ladder[:-1]), (np.inf, ladder[1:])):
        rounded = formats.round_to(np.nextafter(middle, toward), floats.dtype)
        assert np.array_equal(rounded.astype(FP64), wanted)
    assert not (formats.bits(formats.round_to(middle, floats.dtype)) & 1).any()


@pytest.mark.parametrize(
    ("dtype", "first", "second", "distance"),
    [
        (FP32, 0.0, -0.0, 0),
        (FP32, 2.0**-149, -(2.0**-149), 2),
        (FP32, 1, 2, 8388608),
        (FP32, 1, -1, 2130706432),
        (FP64, np.finfo(FP64).max, np.finfo(FP64).min, 2 * 0x7FEFFFFFFFFFFFFF),
        (FP16, 65504, np.inf, math.inf),
        (FP16, 65504, 1e8, math.inf),
    ],
)
def test_known_distances(dtype, first, second, distance):
    assert ulp_distance(np.array([first], dtype), np.array([second], FP64))[0] == distance


@pytest.mark.parametrize(
    ("value", "dtype", "word"),
    [
        (1e8, BF16, "4CBF"),
        (1 + 2**-8 + 2**-30, BF16, "3F81"),
        (1e300, BF16, "7F80"),
        (1e-6, FP16, "0011"),
        (65520, FP16, "7C00"),
        (0.1, FP32, "3DCCCCCD"),
        (0.1, FP16, "2E66"),
        (0.1, BF16, "3DCD"),
    ],
)
def test_known_bits(value, dtype, word):
    assert formats.hex_bits(value, dtype) == word


def test_bit_fields_and_spacing():
    assert formats.bit_fields(-120.5, FP32) == ("1", "10000101", "1110001" + "0" * 16)
    gaps = [formats.spacing(value, FP32) for value in (1, 0.99, 1e10, 0)]
    assert gaps == [2**-23, 2**-24, 1024, 2**-149]


@given(st.floats(-1e38, 1e38))
def test_exact_rounding_brackets_the_value(value):
    by_mode = {mode: formats.round_exact(Fraction(value), FP32, mode) for mode in Rounding}
    low, high = by_mode[Rounding.DOWNWARD], by_mode[Rounding.UPWARD]
    assert by_mode[Rounding.NEAREST_EVEN] == float(np.float32(value))
    assert by_mode[Rounding.TOWARD_ZERO] == min(low, high, key=abs)
    assert low <= value <= high <= float(np.nextafter(np.float32(low), np.float32(np.inf)))


def test_only_bfloat16_pays_for_importing_ml_dtypes():
    script = (
        "import sys; from opcov.goldens import rows; from opcov.precision import formats;"
        "print(formats.limits(formats.parse_dtype(sys.argv[1])).nmant, 'ml_dtypes' in sys.modules)"
    )
    said = [
        subprocess.check_output([sys.executable, "-c", script, name], text=True)
        for name in ("fp16", "bf16")
    ]
    assert said == ["10 False\n", "7 True\n"]
