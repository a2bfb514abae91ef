"""Walking two arrays in blocks that fit the processor's cache."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import Array, DType, ulp_distance

BLOCK_SIZE = 1 << 14


class Block:
    """A stretch of both arrays, with its errors.

    In `actual` and `expected`, a pair with a NaN or an infinity stands as two zeros, so that
    it spoils no sum. `unmatched` marks those of them whose two sides differ.
    """

    def __init__(self, start: int, stored_actual: Array, stored_expected: Array) -> None:
        self.start = start
        self.stored_actual = stored_actual
        self.stored_expected = stored_expected
        wide = _working_type(stored_actual.dtype, stored_expected.dtype)
        self.actual: Array = stored_actual.astype(wide)
        self.expected: Array = stored_expected.astype(wide)
        self.error: Array = np.abs(self.actual - self.expected)
        self.special: Array | None = None
        self.unmatched: Array | None = None
        if not np.isfinite(self.error.max()):
            self._set_specials_aside()
        self.magnitude: Array = np.abs(self.expected)

    def _set_specials_aside(self) -> None:
        self.special = ~(np.isfinite(self.actual) & np.isfinite(self.expected))
        same = _same(self.actual.real, self.expected.real)
        self.unmatched = self.special & ~(same & _same(self.actual.imag, self.expected.imag))
        for values in (self.actual, self.expected, self.error):
            values[self.special] = 0

    @cached_property
    def relative(self) -> Array:
        """Zero where the reference is zero, since no relative error exists there."""
        ratio: Array = self.error / self.magnitude
        if not self.magnitude.min():
            ratio[self.magnitude == 0] = 0
        return ratio

    @cached_property
    def ulp(self) -> Array:
        if formats.is_integer(self.stored_actual.dtype):
            return np.asarray(np.ceil(self.error))
        distance = ulp_distance(self.stored_actual, self.stored_expected)
        if self.special is not None:
            distance[self.special] = 0
        return distance


def blocks(actual: Array, expected: Array) -> Iterator[Block]:
    for start in range(0, actual.size, BLOCK_SIZE):
        yield Block(start, stretch(actual, start), stretch(expected, start))


def stretch(array: Array, start: int) -> Array:
    """One block's elements in row-major order, without copying the rest."""
    flat = array.reshape(-1) if array.flags.c_contiguous else array.flat
    return np.asarray(flat[start : start + BLOCK_SIZE], formats.native(array.dtype))


def _working_type(*dtypes: DType) -> type:
    if any(dtype.kind == "c" for dtype in dtypes):
        return np.complex128
    # On Linux, x86_64 and aarch64 alike, a long double holds every 64-bit integer.
    if any(formats.is_integer(dtype) and dtype.itemsize == 8 for dtype in dtypes):
        return np.longdouble
    return np.float64


def _same(first: Array, second: Array) -> Array:
    return np.asarray((first == second) | (np.isnan(first) & np.isnan(second)))
