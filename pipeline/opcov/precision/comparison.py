"""Comparing an output with its reference: metrics, verdict and worst elements."""

import decimal
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from opcov.precision import formats, policies
from opcov.precision.blocks import Block, blocks
from opcov.precision.formats import Array
from opcov.precision.metrics import Metrics, Position, Tally, plain_number, position
from opcov.precision.policies import Policy
from opcov.support.errors import OpcovError

_PIXEL_PEAK = 255


@dataclass(frozen=True)
class Element:
    position: Position
    actual: complex
    expected: complex
    abs_error: float
    rel_error: float | None
    ulp: float
    miss: bool


@dataclass(frozen=True)
class Comparison:
    metrics: Metrics
    policy: Policy
    misses: int
    failures: tuple[str, ...]
    """Each part of the policy's rule that does not hold."""
    worst: tuple[Element, ...]
    """Misses first, then by absolute error."""
    first: Element | None = None
    """The first miss, or the first outlier if the misses are few enough to pass."""

    @property
    def passed(self) -> bool:
        return not self.failures


def compare(
    actual: ArrayLike,
    expected: ArrayLike,
    policy: str | Policy = policies.DEFAULT,
    *,
    peak: float | None = None,
    worst: int = 5,
) -> Comparison:
    """`peak` is PSNR's; by default 255 for uint8, else the reference's largest magnitude."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    check_comparable(actual, expected)
    if isinstance(policy, str):
        policy = policies.named(policy, actual.dtype)
    tally = Tally(actual.shape)
    elements: list[Element] = []
    misses, outliers, score = 0, 0, 0.0
    first_miss = first_outlier = None
    with np.errstate(all="ignore"), decimal.localcontext(decimal.Context(prec=28, traps=[])):
        for block in blocks(actual, expected):
            tally.add(block)
            missed, far = _misses(policy, block)
            misses += int(np.count_nonzero(missed))
            if misses and not first_miss:
                first_miss = _element(block, int(missed.argmax()), actual.shape, miss=True)
            outliers += int(np.count_nonzero(far))
            if outliers and not first_outlier:
                first_outlier = _element(block, int(far.argmax()), actual.shape, miss=True)
            if policy.mean_below:
                score += float(policy.mean_below[0](block).sum())
            if worst:
                elements = _keep_worst(elements, worst, block, missed, actual.shape)
        metrics = tally.result(_PIXEL_PEAK if peak is None and actual.dtype == np.uint8 else peak)
    failures = _failures(policy, metrics, misses, score)
    first = first_miss if failures else first_outlier
    if outliers:
        failures.append(f"{outliers} of {metrics.size} elements are too far out")
    return Comparison(metrics, policy, misses, tuple(failures), tuple(elements), first)


def check_comparable(actual: Array, expected: Array) -> None:
    names = formats.dtype_name(actual.dtype), formats.dtype_name(expected.dtype)
    if (actual.dtype.kind == "c") != (expected.dtype.kind == "c"):
        raise OpcovError(
            f"The output is {names[0]} and the reference is {names[1]}.",
            "Compare complex with complex, or real with real.",
        )
    if actual.shape != expected.shape:
        raise OpcovError(
            f"The shapes differ: {list(actual.shape)} against {list(expected.shape)}.",
            _shape_hint(actual.shape, expected.shape),
        )


def _shape_hint(actual: Position, expected: Position) -> str:
    if sorted(actual) == sorted(expected):
        layouts = {4: ("NCHW", "NHWC"), 5: ("NCDHW", "NDHWC")}.get(len(actual))
        for first, last in ((actual, expected), (expected, actual)):
            if layouts and (first[0], *first[2:], first[1]) == last:
                seen = " against ".join(layouts if first is actual else layouts[::-1])
                return f"This looks like a layout swap, {seen}. Transpose one of them."
        return "The axes are the same in another order: a layout swap? Transpose one of them."
    if math.prod(actual) == math.prod(expected):
        return "Both have the same number of elements. If their order is the same, reshape one."
    return "Check that both come from the same case."


def _misses(policy: Policy, block: Block) -> tuple[Array, Array]:
    """And the outliers."""
    if policy.saturates and block.special is not None:
        largest = float(formats.limits(block.stored_actual.dtype).max)
        sides = (side.astype(np.float64) for side in (block.stored_actual, block.stored_expected))
        block = Block(
            block.start,
            *(np.nan_to_num(s, nan=np.nan, posinf=largest, neginf=-largest) for s in sides),
        )
    if policy.rounds_reference and block.special is not None:
        block = _with_due_overflows(block)
    missed = policy.misses(block) if policy.misses else np.zeros(block.error.shape, bool)
    far = policy.outliers(block) if policy.outliers else np.zeros(0, bool)
    return (missed if block.unmatched is None else missed | block.unmatched), far


def _with_due_overflows(block: Block) -> Block:
    actual, expected = block.stored_actual, block.stored_expected
    if formats.is_integer(actual.dtype):
        return block
    rounded = formats.round_to(expected, actual.dtype)
    wide = np.complex128 if actual.dtype.kind == "c" else np.float64
    due = np.where(np.isinf(rounded), rounded.astype(wide), expected.astype(wide))
    return Block(block.start, actual, due)


def _keep_worst(
    kept: list[Element], count: int, block: Block, missed: Array, shape: Position
) -> list[Element]:
    error = block.error
    if block.unmatched is not None:
        error = np.where(block.unmatched, np.inf, error)
    only_misses, least = _badness(kept[-1]) if len(kept) == count else (False, 0)
    worse = np.flatnonzero(missed & (error > least) if only_misses else missed | (error > least))
    chosen = worse[np.lexsort((-error[worse], ~missed[worse]))[:count]]
    found = [_element(block, int(index), shape, miss=bool(missed[index])) for index in chosen]
    return sorted(kept + found, key=_badness, reverse=True)[:count]


def _element(block: Block, index: int, shape: Position, *, miss: bool) -> Element:
    unmatched = block.unmatched is not None and block.unmatched[index]
    error = math.inf if unmatched else plain_number(block.error[index])
    return Element(
        position(block.start + index, shape),
        block.stored_actual[index].item(),
        block.stored_expected[index].item(),
        error,
        float(block.relative[index]) if block.magnitude[index] else None,
        math.inf if math.isinf(error) else plain_number(block.ulp[index]),
        miss,
    )


def _badness(element: Element) -> tuple[bool, float]:
    return element.miss, element.abs_error


def _failures(policy: Policy, metrics: Metrics, misses: int, score: float) -> list[str]:
    failures = []
    if misses > metrics.size * policy.allowed_fraction:
        allowed = math.floor(metrics.size * policy.allowed_fraction)
        failures.append(f"{misses} of {metrics.size} elements miss, and {allowed} may")
    # Equal arrays pass even where the figure is not defined, as for two zero vectors.
    if not metrics.max_abs:
        return failures
    for label, value, least in (
        ("the cosine", metrics.cosine, policy.min_cosine),
        ("PSNR", metrics.psnr, policy.min_psnr),
    ):
        if least is not None and value is None:
            failures.append(f"{label} is not defined")
        elif least is not None and value is not None and value < least:
            failures.append(f"{label} is {value:.8g}, below {least:g}")
    finite = metrics.size - metrics.matched_specials - metrics.unmatched_specials
    if policy.mean_below and finite and score / finite >= policy.mean_below[1]:
        failures.append(f"the mean is {score / finite:.3g}, not below {policy.mean_below[1]:.3g}")
    return failures
