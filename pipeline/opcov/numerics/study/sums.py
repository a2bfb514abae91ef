"""One case's inputs and output, beside the exact sum and the bound on its error."""

import decimal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

import numpy as np

from opcov.cases.model import Scalar, Tensor
from opcov.numerics import bounds, formats
from opcov.numerics.bounds import Scan
from opcov.numerics.formats import FP64, Array
from opcov.numerics.study.plan import Plan, Probe, Role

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


@dataclass(frozen=True)
class Sum:
    """Use it inside `exactly()`. Arrays are flat, and those of Decimals say so."""

    operands: tuple[Operand, ...]
    output: Array
    scan: Scan | None
    exact: Array
    """Decimals."""
    magnitudes: Array
    """The sum of the terms' absolute values."""
    bound: Array

    @cached_property
    def reference(self) -> Array:
        """The exact sum in fp64, with the overflow that the output's type prescribes."""
        dtype = self.output.dtype
        if formats.is_integer(dtype):
            return np.array([int(value) % 2**64 for value in self.exact], np.uint64).astype(dtype)
        wide = self.exact.astype(FP64)
        rounded = formats.round_to(wide, dtype).astype(FP64)
        return np.where(np.isinf(rounded), rounded, wide)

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

    def along(self, values: Array) -> Array:
        """In the order of summation."""
        return values[::-1] if self.scan and self.scan.reverse else values


def read_sum(plan: Plan, probe: Probe, dump: Path) -> Sum | None:
    """`dump` is the start of the names of the case's files. None if they are not all there."""
    shape = probe.output.shape[-1:] if plan.kind == "scan" else probe.output.shape

    def given(role: Role) -> object:
        return probe.case.args.get(plan.roles.get(role, ""))

    def read(name: str, tensor: Tensor) -> Array:
        path = dump.with_name(f"{dump.name}.{name}.bin")
        values = np.frombuffer(path.read_bytes(), formats.parse_dtype(tensor.dtype))
        return (
            values[: shape[0]].reshape(shape)
            if plan.kind == "scan"
            else values.reshape(tensor.shape)
        )

    def operand(role: Role) -> Operand:
        argument = given(role)
        if isinstance(argument, Tensor):
            stored = read(f"input.{plan.roles[role]}", argument)
            written = _written(argument, stored.size)
        else:
            scalar = (
                argument
                if isinstance(argument, Scalar)
                else Scalar(argument if isinstance(argument, float) else 1, "float64")
            )
            stored = formats.round_to(scalar.value, formats.parse_dtype(scalar.dtype))
            written = np.array([Decimal(repr(scalar.value))], object)
        return Operand(
            np.broadcast_to(stored, shape).ravel(),
            None
            if written is None
            else np.broadcast_to(written.reshape(stored.shape), shape).ravel(),
        )

    try:
        output = read("output", probe.output).ravel()
        roles: tuple[Role, ...] = (
            ("input",) if plan.kind == "scan" else ("first", "second", "scale")
        )
        operands = tuple(map(operand, roles))
    except (FileNotFoundError, ValueError):
        return None
    if plan.kind == "scan":
        return scan_sum(
            operands[0], output, Scan(-1, bool(given("exclusive")), bool(given("reverse")))
        )
    return elementwise_sum(operands, output)


def _written(tensor: Tensor, count: int) -> Array | None:
    pattern = tensor.values
    if pattern is None or pattern.kind not in ("constant", "literal", "repeat"):
        return None
    first, cycle = (
        np.array([Decimal(repr(n)) for n in part], object)
        for part in (pattern.first, pattern.numbers)
    )
    return np.concatenate([first, np.resize(cycle, count)])[:count]


def scan_sum(row: Operand, output: Array, scan: Scan) -> Sum:
    exact = scan.of(decimals(row.stored))
    magnitudes = scan.of(np.abs(row.stored.astype(FP64)))
    additions = np.maximum(scan.of(np.ones(output.size)) - 1, 0)
    accumulator = bounds.usual_accumulator(output.dtype)
    bound = bounds.sum_bound(additions, magnitudes, exact.astype(FP64), output.dtype, accumulator)
    return Sum((row,), output, scan, exact, magnitudes, bound)


def elementwise_sum(operands: tuple[Operand, ...], output: Array) -> Sum:
    """first + scale * second. The scale and the product may each be rounded as well."""
    first, second, scale = (decimals(operand.stored) for operand in operands)
    exact, term = first + scale * second, np.abs(scale * second).astype(FP64)
    slack = np.where(scale == 1, 0, 2 * formats.rounding_error(term, output.dtype))
    for operand, size in ((operands[0], np.abs(first).astype(FP64)), (operands[1], term)):
        if not np.can_cast(operand.stored.dtype, output.dtype):
            slack = slack + formats.rounding_error(size, output.dtype)
    bound = slack + formats.rounding_error(np.abs(exact).astype(FP64) + slack, output.dtype)
    return Sum(operands, output, None, exact, np.abs(first).astype(FP64) + term, bound)
