"""Distance in units in the last place."""

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import Array


def ulp_distance(actual: Array, expected: Array) -> Array:
    """How many steps of `actual`'s float type lead to `expected`, rounded to that type.

    The two zeros are 0 apart, as are two NaNs and two equal infinities. Any other pair with
    a NaN or an infinity is infinitely far apart. Complex numbers take their worse part.
    """
    if actual.dtype.kind == "c":
        parts = ulp_distance(actual.real, expected.real), ulp_distance(actual.imag, expected.imag)
        return np.asarray(np.maximum(*parts))
    rounded = formats.round_to(expected, actual.dtype)
    (first, first_finite), (second, second_finite) = _rank(actual), _rank(rounded)
    # The difference may wrap as a signed number; it always fits an unsigned one.
    steps = formats.bits(np.maximum(first, second) - np.minimum(first, second))
    if first_finite and second_finite:
        return steps
    with np.errstate(invalid="ignore"):
        same = (actual == rounded) | (np.isnan(actual) & np.isnan(rounded))
        finite = np.isfinite(actual) & np.isfinite(rounded)
    return np.where(finite, steps.astype(np.longdouble), np.where(same, 0, np.inf))


def _rank(values: Array) -> tuple[Array, bool]:
    """Each value's place among the floats, counted from zero, and whether all are finite."""
    width = 8 * values.dtype.itemsize
    signed = values.view(f"i{values.dtype.itemsize}")
    sign = signed >> (width - 1)
    rank = signed & ((1 << width - 1) - 1)
    infinity = np.array(np.inf, values.dtype).view(signed.dtype)
    finite = bool(rank.max(initial=0) < infinity)
    rank ^= sign
    rank -= sign
    return rank, finite
