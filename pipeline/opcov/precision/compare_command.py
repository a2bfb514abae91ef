"""`opcov compare ACTUAL EXPECTED`"""

import dataclasses
import math
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from opcov.precision import arrays, bounds, formats, policies
from opcov.precision.comparison import Comparison, check_comparable, compare
from opcov.precision.formats import Array, DType
from opcov.precision.metrics import Metrics, Position
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options
from opcov.support.errors import OpcovError
from opcov.support.options import argument, option, switch

SHARED = ()
MAX_WORST = 1000
_Limit = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Options(options.Options):
    actual: Path = argument("ACTUAL", "the output: .npy, or raw .bin")
    expected: Path = argument("EXPECTED", "its reference")
    dtype: str | None = option(None, "DTYPE", "element type of raw files, such as fp32 or int64")
    expected_dtype: str | None = option(None, "DTYPE", "of a raw reference (default: the output's)")
    shape: str | None = option(
        None, "SHAPE", "of raw files, such as 2,3,4 (default: the other file's, or flat)"
    )
    policy: str | None = option(None, "NAME", f"{', '.join(policies.NAMES)} (default: the first)")
    atol: _Limit | None = option(None, "X", "own absolute tolerance, in place of a policy")
    rtol: _Limit | None = option(None, "X", "own relative tolerance, in place of a policy")
    peak: _Limit | None = option(None, "X", "for PSNR (default: largest |expected|; uint8: 255)")
    worst: int = option(5, "N", "elements to list (default: 5)", ge=0, le=MAX_WORST)
    input: Path | None = option(None, "FILE", "for sum-bound: the values that were summed")
    axis: int = option(-1, "N", "for sum-bound: the summed axis (default: the last)")
    exclusive: bool = switch("for sum-bound: each sum leaves its own element out")
    reverse: bool = switch("for sum-bound: sums run from the end")
    accumulator: str | None = option(
        None, "DTYPE", "for sum-bound (default: the output's type, at least fp32)"
    )


def main(call: Invocation[Options]) -> Outcome:
    args = call.options
    actual, expected = _read_pair(args)
    policy = _policy(args, actual, expected)
    result = compare(actual, expected, policy, peak=args.peak, worst=args.worst)
    dtype, expected_dtype = (formats.dtype_name(side.dtype) for side in (actual, expected))
    notes = _notes(result.metrics)
    _show(result, f"{dtype} {list(actual.shape)} against {expected_dtype}", notes)
    data = {
        "passed": result.passed,
        "policy": result.policy.name,
        "rule": result.policy.rule,
        "failures": result.failures,
        "misses": result.misses,
        "dtype": dtype,
        "expected_dtype": expected_dtype,
        "shape": actual.shape,
        **{name: _finite(value) for name, value in vars(result.metrics).items()},
        "notes": notes,
        "worst": [
            {name: _spelled(value) for name, value in dataclasses.asdict(element).items()}
            for element in result.worst
        ],
    }
    return Outcome(data, result.passed)


def _dtype(text: str | None) -> DType | None:
    return formats.parse_dtype(text) if text else None


def _read_pair(args: Options) -> tuple[Array, Array]:
    paths = args.actual, args.expected
    dtype, expected_dtype = _dtype(args.dtype), _dtype(args.expected_dtype)
    given = None if args.shape is None else arrays.parse_shape(args.shape)
    own = (arrays.read_array(path).shape for path in paths if arrays.is_npy(path))
    shape = next(own, None) if given is None else given
    actual = arrays.read_array(paths[0], dtype, shape)
    like_actual = actual.dtype if dtype is None else dtype
    expected = arrays.read_array(
        paths[1], like_actual if expected_dtype is None else expected_dtype, shape
    )
    # With a raw reference, --dtype may well be meant for that file alone.
    stated = dtype if arrays.is_npy(paths[1]) else None
    for path, array, wanted in ((paths[0], actual, stated), (paths[1], expected, expected_dtype)):
        other_type = wanted is not None and wanted != formats.native(array.dtype)
        if other_type or given not in (None, array.shape):
            raise OpcovError(
                f"{path} holds {formats.dtype_name(array.dtype)} {list(array.shape)}, "
                "which is not what the options say.",
                "A .npy file describes itself: leave the dtype and shape out.",
            )
    check_comparable(actual, expected)
    if not actual.size:
        raise OpcovError(
            f"{args.actual} and {args.expected} hold no elements, so there is nothing to compare.",
            "Check that the program wrote its output.",
        )
    return actual, expected


def _policy(args: Options, actual: Array, expected: Array) -> policies.Policy:
    name = (args.policy or (policies.SUM_BOUND if args.input else "")).strip().lower()
    if args.atol is not None or args.rtol is not None:
        if name:
            raise OpcovError(f"--atol and --rtol replace the policy {name}.", "Keep one of them.")
        return policies.tolerance(args.atol or 0, args.rtol or 0)
    if not args.input:
        return policies.named(name or policies.DEFAULT, actual.dtype)
    if name != policies.SUM_BOUND:
        raise OpcovError(f"The policy {name} does not use --input.", "Leave one of them out.")
    accumulator = _dtype(args.accumulator)
    if accumulator is not None and formats.is_integer(accumulator):
        raise OpcovError(f"{args.accumulator} does not round.", "Name a float as --accumulator.")
    summed = arrays.read_array(args.input, formats.native(actual.dtype), actual.shape)
    scan = bounds.Scan(args.axis, args.exclusive, args.reverse)
    return bounds.sum_policy(summed, actual, expected, scan, accumulator)


def _notes(metrics: Metrics) -> list[str]:
    notes = {
        f"{metrics.unmatched_specials} NaN or infinite element(s) differ from the other side, so "
        "the maxima are infinite. The cosine and PSNR cover the rest.": metrics.unmatched_specials,
        f"{metrics.matched_specials} NaN or infinite element(s) agree and are left out "
        "of the figures.": metrics.matched_specials,
        f"{metrics.off_zero} element(s) differ from a reference of zero; "
        "they have no relative error.": metrics.off_zero,
        "The cosine is not defined for a zero vector.": metrics.cosine is None,
        "PSNR is infinite: the finite elements are equal.": metrics.psnr == math.inf,
    }
    return [note for note, applies in notes.items() if applies]


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _spelled(value: Any) -> Any:
    if isinstance(value, complex):
        return [_spelled(value.real), _spelled(value.imag)]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _figure(value: float | None, digits: int = 6) -> str:
    if value is None:
        return "not defined"
    return str(value) if isinstance(value, int) else f"{value:.{digits}g}"


def _at(position: Position | None) -> str:
    return "" if position is None else str(list(position))


def _show(result: Comparison, title: str, notes: list[str]) -> None:
    metrics = result.metrics
    rows = [
        ("Largest absolute error", _figure(metrics.max_abs), _at(metrics.max_abs_at)),
        ("Largest relative error", _figure(metrics.max_rel), _at(metrics.max_rel_at)),
        ("Largest ULP distance", _figure(metrics.max_ulp), _at(metrics.max_ulp_at)),
        ("Cosine similarity", _figure(metrics.cosine, 12), ""),
        (f"PSNR in dB, peak {metrics.peak:g}", _figure(metrics.psnr), ""),
    ]
    console.table(title, ("Metric", ">Value", "At"), rows)
    if result.worst:
        console.table(
            "Worst elements",
            ("At", ">Actual", ">Expected", ">Absolute", ">Relative", ">ULP", ""),
            [
                (
                    _at(element.position),
                    element.actual,
                    element.expected,
                    *map(_figure, (element.abs_error, element.rel_error, element.ulp)),
                    "miss" if element.miss else "",
                )
                for element in result.worst
            ],
        )
    for note in notes:
        console.say(note)
    verdict, style = ("PASS", "green") if result.passed else ("FAIL", "red")
    console.say(f"{verdict} under the policy {result.policy.name}: {result.policy.rule}", style)
    for failure in result.failures:
        console.say(f"  {failure}", style)
