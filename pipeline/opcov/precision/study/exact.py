"""One case's inputs and output, beside the exact result and the bound on its error."""

import decimal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import FP64, Array

# Enough digits for any sum of products of fp64 values. Without traps, NaN and infinity
# behave as in IEEE 754.
_EXACT = decimal.Context(prec=4400, traps=[])


@contextmanager
def exactly() -> Iterator[None]:
    with decimal.localcontext(_EXACT), np.errstate(all="ignore"):
        yield


def decimals(values: Array) -> Array:
    return np.array([Decimal(value) for value in values.tolist()], object)


@dataclass(frozen=True)
class Operand:
    stored: Array
    written: Array | None
    """The decimals of the case file, before rounding. None for a generated pattern."""


def as_written(operands: Sequence[Operand]) -> list[Array]:
    """Decimals: what the case file says where it says it, else what was stored."""
    return [decimals(one.stored) if one.written is None else one.written for one in operands]


@dataclass(frozen=True)
class Solved:
    """Use it inside `exactly()`. Arrays are flat, and those of Decimals say so."""

    operands: tuple[Operand, ...]
    output: Array
    exact: Array
    """Decimals."""
    bound: Array
    order: Array | None = None
    """The outputs' positions, first to last, if each builds on the one before."""
    meant: Array | None = None
    """Decimals: the result for the inputs as they were written."""
    magnitudes: Array | None = None
    """For a sum: the sum of its terms' absolute values."""
    addition: tuple[Array, Array] | None = None
    """For a sum: the value that something was last added to, and that addend."""

    @cached_property
    def reference(self) -> Array:
        """The exact result in fp64, with the overflow that the output's type prescribes."""
        dtype = self.output.dtype
        if formats.is_integer(dtype):
            return np.array([int(value) % 2**64 for value in self.exact], np.uint64).astype(dtype)
        wide = self.exact.astype(FP64)
        rounded = formats.round_to(wide, dtype).astype(FP64)
        return np.where(np.isinf(rounded), rounded, wide)

    @cached_property
    def finite(self) -> Array:
        """Where the exact result is a number, however far outside any type's range."""
        return np.array([Decimal(value).is_finite() for value in self.exact])

    @cached_property
    def nearest(self) -> Array:
        return formats.round_to(self.reference, self.output.dtype)

    @cached_property
    def error(self) -> Array:
        if formats.is_integer(self.output.dtype):
            return np.abs(decimals(self.output) - decimals(self.reference)).astype(FP64)  # type: ignore[no-any-return]
        output = self.output.astype(FP64)
        finite = np.isfinite(output) & np.isfinite(self.reference)
        same = (output == self.reference) | (np.isnan(output) & np.isnan(self.reference))
        error = np.abs(decimals(output) - self.exact).astype(FP64)
        return np.where(finite, error, np.where(same, 0, np.inf))

    @cached_property
    def flushed(self) -> Array:
        """Where a subnormal result came out as zero, as some units make it."""
        if formats.is_integer(self.output.dtype):
            return np.zeros(self.output.size, bool)
        tiny = np.abs(self.reference) < float(formats.limits(self.output.dtype).smallest_normal)
        return np.asarray(tiny & (self.nearest != 0) & (self.output == 0))

    @cached_property
    def misrounded(self) -> Array:
        finite = np.isfinite(self.error) & (self.error > 0)
        return np.asarray((self.output != self.nearest) & finite & ~self.flushed)

    @property
    def positions(self) -> Array:
        return np.arange(self.output.size) if self.order is None else self.order
