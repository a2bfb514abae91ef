"""Named rules that turn errors into a verdict."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from opcov.precision import formats
from opcov.precision.blocks import Block, stretch
from opcov.precision.formats import Array, DType
from opcov.support import storage
from opcov.support.errors import OpcovError

Test = Callable[[Block], Array]
T = TypeVar("T")

DEFAULT = "contest"
SUM_BOUND = "sum-bound"


@dataclass(frozen=True)
class Policy:
    name: str
    rule: str
    misses: Test | None = None
    """Marks the elements that are out of tolerance."""
    allowed_fraction: float = 0
    min_cosine: float | None = None
    min_psnr: float | None = None
    outliers: Test | None = None
    """Marks the elements that are too far out to be among those that may miss."""
    mean_below: tuple[Test, float] | None = None
    saturates: bool = False
    """Judge an infinity as the largest finite value."""
    rounds_reference: bool = False
    """A reference past the output's range then stands for an infinity."""


def tolerance(atol: float, rtol: float, name: str = "tolerance") -> Policy:
    rule = f"|error| <= {atol:g} + {rtol:g} * |expected|" if atol or rtol else "equal values"
    return Policy(name, rule, lambda block: block.error > atol + rtol * block.magnitude)


def within_bound(bound: Array, rule: str) -> Policy:
    """`bound` has the shape of the compared arrays."""

    def misses(block: Block) -> Array:
        return block.error > stretch(bound, block.start)

    return Policy(SUM_BOUND, rule, misses, rounds_reference=True)


def _entry(table: Mapping[str, T], name: str, dtype: DType) -> T:
    key = formats.dtype_name(dtype)
    if key not in table:
        raise OpcovError(
            f"The policy {name} covers {', '.join(table)}, and the output is {key}.",
            "Choose another with --policy, or give --atol and --rtol.",
        )
    return table[key]


def _by_dtype(table: Mapping[str, tuple[float, float]], name: str, dtype: DType) -> Policy:
    if formats.is_integer(dtype):
        return tolerance(0, 0, name)
    return tolerance(*_entry(table, name, formats.real_type(dtype)), name)


def _by_class(
    name: str,
    dtype: DType,
    *,
    ulps: int | None = None,
    relative: float | None = None,
    cosine: float | None = None,
    psnr: float | None = None,
) -> Policy:
    terms = {
        "ULP <= {:g}": ulps,
        "relative error <= {:g}": relative,
        "cosine >= {:g}": cosine,
        "PSNR >= {:g} dB": psnr,
    }
    rule = " and ".join(text.format(limit) for text, limit in terms.items() if limit)
    misses = tolerance(0, relative).misses if relative else None
    if ulps and formats.is_integer(dtype):
        return tolerance(0, 0, name)
    if ulps:
        misses = partial(_over_ulps, ulps)
    return Policy(name, rule, misses, min_cosine=cosine, min_psnr=psnr, rounds_reference=bool(ulps))


def _over_ulps(ulps: int, block: Block) -> Array:
    return block.ulp > ulps


def _ascendoptest(name: str, dtype: DType) -> Policy:
    limit, fraction = _entry(_ASCENDOPTEST, name, dtype)

    def real_misses(block: Block) -> Array:
        larger = np.maximum(block.magnitude, np.abs(block.actual)) + 1e-9
        return np.where(block.magnitude >= 1, block.error / larger, block.error) > limit

    def complex_misses(block: Block) -> Array:
        difference = block.actual - block.expected
        return np.asarray(np.maximum(np.abs(difference.real), np.abs(difference.imag)) > limit)

    allowance = f"for all but {fraction:g} of the elements"
    if dtype.kind == "c":
        rule = f"real and imaginary |error| <= {limit:g}, {allowance}"
        return Policy(name, rule, complex_misses, fraction)
    rule = f"error <= {limit:g} (relative where |expected| >= 1), {allowance}"
    return Policy(name, rule, real_misses, fraction, saturates=not formats.is_integer(dtype))


def _ecosystem(name: str, dtype: DType) -> Policy:
    return mean_relative(2.0 ** _entry({"fp32": -13, "fp16": -10, "bf16": -7}, name, dtype), name)


def mean_relative(limit: float, name: str = "ecosystem") -> Policy:
    def guarded(block: Block) -> Array:
        return np.asarray(block.error / (block.magnitude + 1e-7))

    return Policy(
        name,
        f"mean relative error < 2^{math.log2(limit):g}, largest < 10 times that",
        lambda block: guarded(block) >= 10 * limit,
        mean_below=(guarded, limit),
    )


def mixed(
    dtype: DType,
    atol: float | None = None,
    rtol: float | None = None,
    matched: float | None = None,
    cap: float | None = None,
) -> Policy:
    """opbase's mixed tolerance, with its figures for those that are not given."""
    if formats.is_integer(dtype):
        return tolerance(0, 0, "mixed")
    usual = _MIXED.get(formats.dtype_name(formats.real_type(dtype)), _MIXED["fp32"])
    given = zip((atol, rtol, matched, cap), usual, strict=True)
    atol, rtol, matched, limit = (theirs if ours is None else ours for ours, theirs in given)
    near = tolerance(atol, rtol)

    def outliers(block: Block) -> Array:
        far = (block.error > limit) & (block.ulp > 32)
        return np.asarray(far if block.unmatched is None else far | block.unmatched)

    rule = f"{near.rule} for {100 * matched:g}%, and none past both {limit:g} and 32 ULP"
    share = round(1 - matched, 12)
    return Policy("mixed", rule, near.misses, share, outliers=outliers, rounds_reference=True)


def _bitwise(name: str, dtype: DType) -> Policy:
    def misses(block: Block) -> Array:
        sides = block.stored_actual, formats.round_to(block.stored_expected, dtype)
        first, second = (np.ascontiguousarray(side).view(np.uint8) for side in sides)
        return np.asarray((first != second).reshape(-1, dtype.itemsize).any(axis=1))

    if formats.is_integer(dtype):
        return tolerance(0, 0, name)
    rule = "the bits of the reference, rounded to the output's dtype"
    return Policy(name, rule, misses, rounds_reference=True)


# (atol, rtol). The contest names no figure for fp64.
_CONTEST = {"fp64": (1e-10,) * 2, "fp32": (1e-5,) * 2, "fp16": (1e-3,) * 2, "bf16": (1e-2,) * 2}
_CELU = {"fp32": (1e-4, 1e-4), "fp16": (1e-3, 1e-3), "bf16": (1e-3, 1e-3)}
_TORCH = {"fp64": (1e-7,) * 2, "fp32": (1e-5, 1.3e-6), "fp16": (1e-5, 1e-3), "bf16": (1e-5, 1.6e-2)}
# (atol, rtol, the share that must match, the largest error)
_MIXED = {
    "fp32": (2**-16, 2**-10, 0.99, 1e-2),
    "fp16": (2**-9, 2**-9, 0.99, 1e-1),
    "bf16": (2**-6, 2**-6, 0.99, 1.0),
}
# (tolerance, allowed fraction of misses)
_ASCENDOPTEST = {
    **dict.fromkeys(("fp32", "fp64", "int32", "int64", "complex64", "complex128"), (1e-4, 1e-4)),
    "fp16": (1e-3, 1e-3),
    "bf16": (4e-3, 4e-3),
    **dict.fromkeys(("int8", "int16"), (1, 1e-3)),
    **dict.fromkeys(("uint8", "uint32"), (1, 1e-2)),
    "bool": (0, 0),
}
_NAMED: dict[str, Callable[[str, DType], Policy]] = {
    DEFAULT: partial(_by_dtype, _CONTEST),
    "math": partial(_by_class, ulps=3),
    "activation": partial(_by_class, relative=1e-5),
    "normalization": partial(_by_class, relative=1e-5, cosine=0.9999),
    "image": partial(_by_class, psnr=40),
    "embedding": partial(_by_class, cosine=0.999),
    "softmax": partial(_by_class, ulps=5, cosine=0.9999),
    "celu": partial(_by_dtype, _CELU),
    "ascendoptest": _ascendoptest,
    "ecosystem": _ecosystem,
    "mixed": lambda name, dtype: mixed(dtype),
    "torch": partial(_by_dtype, _TORCH),
    "bitwise": _bitwise,
}
NAMES = (*_NAMED, SUM_BOUND)


def named(name: str, dtype: DType) -> Policy:
    """The policy of that name for an output of this type."""
    if name == SUM_BOUND:
        raise OpcovError(f"The policy {name} needs the summed values.", "Name them with --input.")
    if name not in _NAMED:
        raise OpcovError(
            f"There is no policy `{name}`.{storage.did_you_mean(name, list(NAMES))}",
            f"Use one of {', '.join(NAMES)}.",
        )
    return _NAMED[name](name, formats.native(dtype))
