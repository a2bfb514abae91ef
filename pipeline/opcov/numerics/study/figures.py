"""The figures of one case: metrics, growth, and the values worth showing."""

from decimal import Context, Decimal

import numpy as np

from opcov.numerics import formats, policies
from opcov.numerics.comparison import compare
from opcov.numerics.formats import FP32, FP64, Array
from opcov.numerics.study.causes import find_causes
from opcov.numerics.study.records import Alternative, Bits, Element, Errors, Point, Summation
from opcov.numerics.study.sums import Sum, scan_sum
from opcov.numerics.summation import Model

_SHORT = 8
_CURVE_POINTS = 48
_FIT_FROM_LENGTH = 16
_SHOWN_DIGITS = Context(prec=20)


def measure(seen: Sum, tolerance: tuple[float, float] | None, *, contrast: bool) -> Errors:
    result = compare(seen.output, seen.reference, policies.tolerance(*tolerance or (0, 0)), worst=0)
    metrics, size = result.metrics, seen.output.size
    integer = formats.is_integer(seen.output.dtype)
    last = int(seen.along(np.arange(size))[-1])
    causes = find_causes(seen)
    telling = next((int(cause.figures["at"]) for cause in causes if "at" in cause.figures), last)
    worst = int(seen.error.argmax()) if seen.error.any() else telling
    shown = range(size) if size <= _SHORT else sorted({worst, last} if seen.scan else {worst})
    curve = _curve(seen)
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
        growth=_growth(curve) if seen.scan else None,
        curve=curve,
        worst=_element(seen, worst),
        elements=tuple(_element(seen, index) for index in shown),
        causes=causes,
        bits=() if integer else _bits(seen, worst),
        alternatives=_alternatives(seen) if contrast and not integer else (),
    )


def _max_relative(seen: Sum) -> float:
    counted = (seen.error > 0) & (seen.reference != 0)
    ratios = seen.error[counted] / np.abs(seen.reference[counted].astype(FP64))
    return float(np.nan_to_num(ratios, nan=np.inf, posinf=np.inf).max(initial=0))


def share_of_bound(seen: Sum) -> float:
    """Above 1, no correctly rounded sum explains the output."""
    counted = (seen.error > 0) & ~seen.flushed
    shares = np.nan_to_num(seen.error[counted] / seen.bound[counted], nan=np.inf, posinf=np.inf)
    return float(shares.max(initial=0))


def _curve(seen: Sum) -> tuple[Point, ...]:
    """The largest error and bound so far: against length, or against the result's size."""
    if seen.error.size < 2 * _FIT_FROM_LENGTH or not np.isfinite(seen.error + seen.bound).all():
        return ()
    if seen.scan:
        order = seen.along(np.arange(seen.error.size))
        xs = np.arange(1.0, order.size + 1)
    else:
        size = np.abs(seen.reference.astype(FP64))
        order = np.argsort(size, kind="stable")
        xs = size[order]
    errors, limits = (np.maximum.accumulate(values[order]) for values in (seen.error, seen.bound))
    spread = np.geomspace if seen.scan else np.linspace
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


def _element(seen: Sum, index: int) -> Element:
    return Element(
        index=index,
        inputs=tuple(_stored_text(operand.stored, index) for operand in seen.operands),
        output=_stored_text(seen.output, index),
        exact=_text(seen.exact[index]),
        error=seen.error[index],
        bound=seen.bound[index],
    )


def _bits(seen: Sum, worst: int) -> tuple[Bits, ...]:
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


def described(model: Model) -> Summation:
    return Summation(
        order=model.order,
        accumulator=formats.dtype_name(model.accumulator),
        block=model.block,
        inside=model.inside if model.block else None,
    )


def _alternatives(seen: Sum) -> tuple[Alternative, ...]:
    if seen.scan is None:
        return ()
    row, dtype = seen.operands[0], seen.output.dtype
    wider = FP32 if dtype.itemsize < FP32.itemsize else FP64
    found = []
    for model in dict.fromkeys(
        [Model("sequential", dtype), Model("sklansky", dtype), Model("sequential", wider)]
    ):
        output = model.scan(row.stored, exclusive=seen.scan.exclusive, reverse=seen.scan.reverse)
        other = scan_sum(row, output, seen.scan)
        found.append(
            Alternative(
                model=described(model),
                last=float(other.along(output)[-1]),
                max_abs=other.error.max(),
                growth=_growth(_curve(other)),
            )
        )
    return tuple(found)
