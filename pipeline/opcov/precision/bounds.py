"""How far a correctly rounded sum can lie from the exact one."""

from dataclasses import dataclass

import numpy as np

from opcov.precision import formats, policies
from opcov.precision.formats import Array, DType
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Scan:
    """A running sum along one axis."""

    axis: int = -1
    exclusive: bool = False
    reverse: bool = False

    def of(self, values: Array) -> Array:
        lanes = np.moveaxis(values, self.axis, 0)[:: -1 if self.reverse else 1]
        sums = np.add.accumulate(lanes, axis=0)
        if self.exclusive:
            sums = np.concatenate([np.zeros_like(sums[:1]), sums[:-1]])
        return np.moveaxis(sums[:: -1 if self.reverse else 1], 0, self.axis)


def usual_accumulator(dtype: DType) -> DType:
    """CANN's kernels sum 16-bit floats in fp32."""
    return formats.FP32 if formats.is_half(dtype) else formats.real_type(dtype)


def sum_bound(
    additions: Array, magnitudes: Array, result: Array, dtype: DType, accumulator: DType
) -> Array:
    """additions * u * sum(|x|), which holds for any order, plus the rounding of the output."""
    bound: Array = additions * formats.unit_roundoff(accumulator) * magnitudes
    if accumulator != formats.real_type(dtype):
        bound += formats.rounding_error(np.abs(result) + bound, dtype)
    return bound


def sum_policy(
    summed: Array, actual: Array, expected: Array, scan: Scan, accumulator: DType | None = None
) -> policies.Policy:
    """The bound for a scan of `summed` or, if the output lacks the axis, for its total."""
    dtype = formats.native(actual.dtype)
    if formats.is_integer(dtype):
        return policies.tolerance(0, 0, policies.SUM_BOUND)
    accumulator = usual_accumulator(dtype) if accumulator is None else accumulator
    formats.dtype_name(summed.dtype)
    summed = np.atleast_1d(summed)
    if not -summed.ndim <= scan.axis < summed.ndim:
        raise OpcovError(f"The input has no axis {scan.axis}.", "Check --axis.")
    length, name = summed.shape[scan.axis], formats.dtype_name(accumulator)
    if (length - 1) * formats.unit_roundoff(accumulator) >= 1:
        raise OpcovError(
            f"For {length} terms summed in {name} the bound exceeds the sum, so zeros would pass.",
            "Name a wider --accumulator, or use another policy.",
        )
    with np.errstate(all="ignore"):
        magnitudes, terms = _magnitudes_and_terms(summed, actual.shape, scan)
        size = np.abs(expected).astype(np.float64).reshape(magnitudes.shape)
        bound = sum_bound(np.maximum(terms - 1, 0), magnitudes, size, dtype, accumulator)
        bound += formats.rounding_error(size, expected.dtype)
    rule = f"|error| <= (n - 1) * u({name}) * sum|x|, plus the rounding of output and reference"
    return policies.within_bound(bound, rule)


def _magnitudes_and_terms(summed: Array, shape: tuple[int, ...], scan: Scan) -> tuple[Array, Array]:
    wide = np.complex128 if summed.dtype.kind == "c" else np.float64
    magnitudes = np.nan_to_num(np.abs(summed.astype(wide)), copy=False, posinf=0)
    if summed.shape == shape:
        lane = [1] * summed.ndim
        lane[scan.axis] = summed.shape[scan.axis]
        return scan.of(magnitudes), scan.of(np.ones(lane))
    totals = magnitudes.sum(scan.axis, keepdims=True)
    if shape not in (totals.shape, totals.squeeze(scan.axis).shape):
        raise OpcovError(
            f"Summing {list(summed.shape)} along axis {scan.axis} does not give {list(shape)}.",
            "Check --input and --axis.",
        )
    return totals, np.array(summed.shape[scan.axis])
