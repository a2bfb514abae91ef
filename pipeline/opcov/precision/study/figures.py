"""The figures of one case: metrics, growth, and the values worth showing."""

import dataclasses
from decimal import Context, Decimal

import numpy as np

from opcov.precision import formats, policies
from opcov.precision.comparison import compare
from opcov.precision.formats import FP64, Array, ulp_distance
from opcov.precision.study.causes import find_causes
from opcov.precision.study.exact import Solved
from opcov.precision.study.formula import Formula
from opcov.precision.study.plan import Plan, Probe
from opcov.precision.study.records import Alternative, Bits, Element, Errors, Point

_SHORT = 8
_CURVE_POINTS = 48
_FIT_FROM_LENGTH = 16
_SHOWN_DIGITS = Context(prec=20)


def measure(
    seen: Solved, plan: Plan, probe: Probe, tolerance: tuple[float, float] | None
) -> Errors:
    result = compare(seen.output, seen.reference, policies.tolerance(*tolerance or (0, 0)), worst=0)
    metrics, size = result.metrics, seen.output.size
    integer = formats.is_integer(seen.output.dtype)
    last = int(seen.positions[-1])
    chained = seen.order is not None
    causes = find_causes(seen, plan.formula.causes)
    telling = next((int(cause.figures["at"]) for cause in causes if "at" in cause.figures), last)
    worst = int(seen.error.argmax()) if seen.error.any() else telling
    if share_of_bound(seen) > 1:
        worst = int(np.where(seen.error > seen.bound, seen.error, 0).argmax())
    shown = range(size) if size <= _SHORT else sorted({worst, last} if chained else {worst})
    curve, contrast = _curve(seen), plan.scenarios[probe.scenario].contrast
    return Errors(
        max_abs=seen.error.max(),
        mean_abs=seen.error.mean(),
        max_rel=_max_relative(seen),
        max_ulp=metrics.max_ulp,
        cosine=metrics.cosine,
        # It would be taken against a reference as coarse as the output.
        psnr=None if seen.output.dtype == FP64 else metrics.psnr,
        size=size,
        last=float(seen.output[last]),
        misses=result.misses if tolerance or integer else None,
        share_of_bound=share_of_bound(seen),
        growth=_growth(curve) if chained else None,
        curve=curve,
        worst=_element(seen, worst),
        elements=tuple(_element(seen, index) for index in shown),
        causes=causes,
        bits=() if integer else _bits(seen, worst),
        alternatives=_alternatives(seen, plan.formula, probe) if contrast and not integer else (),
    )


def _max_relative(seen: Solved) -> float:
    counted = (seen.error > 0) & (seen.reference != 0)
    ratios = seen.error[counted] / np.abs(seen.reference[counted].astype(FP64))
    return float(np.nan_to_num(ratios, nan=np.inf, posinf=np.inf).max(initial=0))


def share_of_bound(seen: Solved) -> float:
    """Above 1, no correct rounding explains the output."""
    counted = (seen.error > 0) & ~seen.flushed
    shares = np.nan_to_num(seen.error[counted] / seen.bound[counted], nan=np.inf, posinf=np.inf)
    return float(shares.max(initial=0))


def _curve(seen: Solved) -> tuple[Point, ...]:
    """The largest error and bound so far: against length, or against the result's size."""
    if seen.error.size < 2 * _FIT_FROM_LENGTH or not np.isfinite(seen.error + seen.bound).all():
        return ()
    if seen.order is not None:
        order = seen.order
        xs = np.arange(1.0, order.size + 1)
    else:
        size = np.abs(seen.reference.astype(FP64))
        order = np.argsort(size, kind="stable")
        xs = size[order]
    errors, limits = (np.maximum.accumulate(values[order]) for values in (seen.error, seen.bound))
    spread = np.linspace if seen.order is None else np.geomspace
    places = np.unique(np.rint(spread(1, xs.size, _CURVE_POINTS)).astype(int)) - 1
    return tuple(Point(x=xs[at], error=errors[at], bound=limits[at]) for at in places)


def _growth(curve: tuple[Point, ...]) -> float | None:
    """The least-squares slope on log-log axes. It needs errors over most of a decade."""
    points = [
        (point.x, point.error) for point in curve if point.x >= _FIT_FROM_LENGTH and point.error
    ]
    if not points or points[-1][0] < 4 * points[0][0]:
        return None
    lengths, errors = np.log(points).T
    return round(float(np.polyfit(lengths, errors, 1)[0]), 2) + 0.0


def _text(value: Decimal | int) -> str:
    value = Decimal(value)
    if not value.is_finite():
        return str(float(value))
    whole = value == value.to_integral_value() and abs(value) < 10**21
    return f"{value.to_integral_value():f}" if whole else f"{value.normalize(_SHOWN_DIGITS):g}"


def _stored_text(values: Array, index: int) -> str:
    """Enough digits to tell the value from its neighbours."""
    value = values[index].item()
    if isinstance(value, int) or (value.is_integer() and abs(value) < 1e16):
        return f"{Decimal(value):f}"
    return repr(value) if values.dtype == FP64 else f"{value:.9g}"


def _element(seen: Solved, index: int) -> Element:
    return Element(
        index=index,
        inputs=tuple(_stored_text(operand.stored, index) for operand in seen.operands),
        output=_stored_text(seen.output, index),
        exact=_text(seen.exact[index]),
        error=seen.error[index],
        bound=seen.bound[index],
    )


def _bits(seen: Solved, worst: int) -> tuple[Bits, ...]:
    shown = [("input", operand.stored) for operand in seen.operands[:2]] + [("output", seen.output)]
    if seen.error[worst] and seen.output[worst] != seen.nearest[worst]:
        shown.append(("nearest", seen.nearest))
    return tuple(
        Bits.model_validate(
            {"role": role, "dtype": formats.dtype_name(values.dtype), "value": float(values[worst])}
        )
        for role, values in shown
        if not formats.is_integer(values.dtype)
    )


def _alternatives(seen: Solved, formula: Formula, probe: Probe) -> tuple[Alternative, ...]:
    found = []
    for method in formula.contrasts(seen):
        output = formula.predict(method, seen, probe.given)
        other = dataclasses.replace(seen, output=output)
        found.append(
            Alternative(
                model=method,
                last=float(output[seen.positions[-1]]),
                max_abs=other.error.max(),
                max_ulp=float(ulp_distance(output, seen.reference).max()),
                growth=None if seen.order is None else _growth(_curve(other)),
            )
        )
    return tuple(found)
