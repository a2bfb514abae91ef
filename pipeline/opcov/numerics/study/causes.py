"""Why an output differs from the exact sum. Each cause is read off the measured values."""

from collections.abc import Callable

import numpy as np

from opcov.numerics import formats
from opcov.numerics.formats import FP64, Array
from opcov.numerics.study.records import Cause
from opcov.numerics.study.sums import Sum, decimals

Figures = dict[str, float] | None
_ILL_CONDITIONED = 100


def find_causes(seen: Sum) -> tuple[Cause, ...]:
    detectors = _INTEGER if formats.is_integer(seen.output.dtype) else _FLOAT
    found = ((kind, detect(seen)) for kind, detect in detectors.items())
    return tuple(
        Cause(kind=kind, figures=figures) for kind, figures in found if figures is not None
    )


def _where(seen: Sum, marks: Array) -> Figures:
    """How many are marked, and the first in the order of summation."""
    places = seen.along(np.arange(marks.size))[seen.along(marks)]
    return {"count": places.size, "at": int(places[0])} if places.size else None


def _exact(seen: Sum) -> Figures:
    finite = np.isfinite(seen.output).all()
    return {} if finite and (decimals(seen.output) == seen.exact).all() else None


def _wrapped(seen: Sum) -> Figures:
    overflowed = decimals(seen.reference) != seen.exact
    found = _where(seen, overflowed & (seen.output == seen.reference))
    return found and {**found, "bits": 8 * seen.output.itemsize}


def _saturated(seen: Sum) -> Figures:
    dtype = seen.output.dtype
    span = np.iinfo(dtype) if formats.is_integer(dtype) else formats.limits(dtype)
    at_limit = (seen.output == span.max) | (seen.output == span.min)
    return _where(
        seen,
        at_limit
        & (np.abs(seen.exact) > np.abs(decimals(seen.output)))
        & (seen.output != seen.nearest),
    )


def _quantised(seen: Sum) -> Figures:
    for operand in seen.operands:
        if operand.written is not None:
            stored = decimals(operand.stored)
            changed = np.isfinite(operand.written.astype(FP64)) & (operand.written != stored)
            if changed.any():
                shifts = np.where(changed, np.abs((stored - operand.written) / operand.written), 0)
                at = int(shifts.astype(FP64).argmax())
                return {"written": float(operand.written[at]), "stored": float(stored[at])}
    return None


def _special_inputs(seen: Sum) -> Figures:
    special = ~np.isfinite(seen.exact.astype(FP64))
    found = _where(seen, special)
    return found and {**found, "wrong": int(np.count_nonzero(seen.error[special]))}


def _overflowed(seen: Sum) -> Figures:
    found = _where(seen, np.isfinite(seen.exact.astype(FP64)) & np.isinf(seen.output))
    return found and {**found, "largest": float(formats.limits(seen.output.dtype).max)}


def _flushed(seen: Sum) -> Figures:
    return _where(seen, seen.flushed)


def _subnormals_kept(seen: Sum) -> Figures:
    size = np.abs(seen.output.astype(FP64))
    return _where(
        seen, (size > 0) & (size < float(formats.limits(seen.output.dtype).smallest_normal))
    )


def _before_and_term(seen: Sum) -> tuple[Array, Array]:
    """For each output, the value that something was added to, and that addend."""
    values = [operand.stored.astype(FP64) for operand in seen.operands]
    if seen.scan is None:
        first, term = values[0], values[1] * values[2]
        larger = np.abs(first) >= np.abs(term)
        return np.where(larger, first, term), np.where(larger, term, first)
    step = -1 if seen.scan.reverse else 1
    before, term = (
        np.roll(seen.output.astype(FP64), step),
        np.roll(values[0], step * seen.scan.exclusive),
    )
    seen.along(term)[0] = 0
    return before, term


def _left_unchanged(seen: Sum) -> Figures:
    before, term = _before_and_term(seen)
    lost = (seen.output.astype(FP64) == before) & (term != 0) & np.isfinite(before) & (before != 0)
    if not (found := _where(seen, lost)):
        return None
    at = int(found["at"])
    gap = formats.spacing(before[at], seen.output.dtype)
    return {**found, "onto": before[at], "term": term[at], "spacing": gap}


def _absorbed(seen: Sum) -> Figures:
    return _left_unchanged(seen) if seen.scan is None or _misrounded(seen).any() else None


def _hidden(seen: Sum) -> Figures:
    """A scan's output may stand still although its accumulator has lost nothing that shows."""
    return None if _absorbed(seen) else _left_unchanged(seen)


def _stalled(seen: Sum) -> Figures:
    """The output stops moving while the exact sum doubles."""
    output, reference = (
        seen.along(values).astype(FP64) for values in (seen.output, seen.reference)
    )
    start = int(np.flatnonzero(output != output[-1]).max(initial=-1)) + 1
    if (
        seen.scan is None
        or start > output.size / 2
        or not 0 < 2 * abs(output[-1]) < abs(reference[-1])
    ):
        return None
    return {"at": int(seen.along(np.arange(output.size))[start]), "value": output[-1]}


def _cancelled(seen: Sum) -> Figures:
    """Errors, of the sum or of its stored inputs, that a small result makes large."""
    written = [operand.written for operand in seen.operands]
    meant = seen.exact
    if seen.scan is None and all(values is not None for values in written):
        first, second, scale = map(np.asarray, written)
        meant = first + scale * second
    size = np.abs(meant).astype(FP64)
    relative = np.abs(decimals(seen.output) - meant).astype(FP64) / size
    condition = seen.magnitudes / size
    harmed = np.isfinite(relative) & (condition > _ILL_CONDITIONED)
    harmed &= relative > 4 * formats.unit_roundoff(seen.output.dtype)
    if not harmed.any():
        return None
    at = int(np.where(harmed, relative, 0).argmax())
    return {
        "at": at,
        "condition": condition[at],
        "relative": relative[at],
        "meant": float(meant[at]),
    }


def _misrounded(seen: Sum) -> Array:
    return np.asarray(
        (seen.output != seen.nearest) & np.isfinite(seen.error) & (seen.error > 0) & ~seen.flushed
    )


def _rounded_once(seen: Sum) -> Figures:
    inexact = seen.error.any() and np.isfinite(seen.error).all() and not seen.flushed.any()
    return {} if inexact and not _misrounded(seen).any() else None


def _rounded_repeatedly(seen: Sum) -> Figures:
    return _where(seen, _misrounded(seen) & (seen.error <= seen.bound))


_INTEGER: dict[str, Callable[[Sum], Figures]] = {
    "exact": _exact,
    "wrapped": _wrapped,
    "saturated": _saturated,
}
_FLOAT: dict[str, Callable[[Sum], Figures]] = {
    "exact": _exact,
    "quantised": _quantised,
    "rounded_once": _rounded_once,
    "rounded_repeatedly": _rounded_repeatedly,
    "absorbed": _absorbed,
    "hidden": _hidden,
    "stalled": _stalled,
    "cancelled": _cancelled,
    "overflowed": _overflowed,
    "saturated": _saturated,
    "special_inputs": _special_inputs,
    "flushed": _flushed,
    "subnormals_kept": _subnormals_kept,
}
