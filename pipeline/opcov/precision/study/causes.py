"""Why an output differs from the exact result. Each cause is read off the measured values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import FP64, Array
from opcov.precision.study.exact import Solved, decimals
from opcov.precision.study.records import Cause
from opcov.precision.study.wording import figure

Figures = dict[str, float] | None
_ILL_CONDITIONED = 100


@dataclass(frozen=True)
class Explanation:
    detect: Callable[[Solved], Figures]
    name: str
    evidence: str = ""
    """A format for the figures that `detect` returns."""
    principle: str = ""
    """Only for a cause that a scenario's own text would not expect."""
    integers: bool | None = False
    """Whether it is for integer outputs or for floats. None is both."""

    def spelled(self, figures: Mapping[str, float]) -> str:
        digits = {"written": 15, "stored": 15, "onto": 9, "value": 9, "meant": 9}
        return self.evidence.format_map(
            {k: figure(v, digits.get(k, 3)) for k, v in figures.items()}
        )


def find_causes(seen: Solved, own: Mapping[str, Explanation]) -> tuple[Cause, ...]:
    integer = formats.is_integer(seen.output.dtype)
    found = (
        (kind, explanation.detect(seen))
        for kind, explanation in {**GENERAL, **own}.items()
        if explanation.integers in (None, integer)
    )
    return tuple(
        Cause(kind=kind, figures=figures) for kind, figures in found if figures is not None
    )


def where(seen: Solved, marks: Array) -> Figures:
    """How many are marked, and the first to be computed."""
    places = seen.positions[marks[seen.positions]]
    return {"count": places.size, "at": int(places[0])} if places.size else None


def left_unchanged(seen: Solved) -> Figures:
    """Additions after which the output is the value that was added to."""
    if seen.addition is None:
        return None
    before, term = seen.addition
    lost = (seen.output.astype(FP64) == before) & (term != 0) & np.isfinite(before) & (before != 0)
    if not (found := where(seen, lost)):
        return None
    at = int(found["at"])
    gap = formats.spacing(before[at], seen.output.dtype)
    return {**found, "onto": before[at], "term": term[at], "spacing": gap}


def amplified(seen: Solved, condition: Array) -> Figures:
    """Errors, of the operation or of its stored inputs, that a large condition number enlarges."""
    meant = seen.exact if seen.meant is None else seen.meant
    relative = np.abs(decimals(seen.output) - meant).astype(FP64) / np.abs(meant).astype(FP64)
    harmed = np.isfinite(relative) & (condition > _ILL_CONDITIONED)
    harmed &= relative > 4 * formats.unit_roundoff(seen.output.dtype)
    if not harmed.any():
        return None
    at = int(np.where(harmed, relative, 0).argmax())
    figures = {"condition": condition[at], "relative": relative[at], "meant": float(meant[at])}
    return {"at": at, **figures}


def _exact(seen: Solved) -> Figures:
    finite = np.isfinite(seen.output).all()
    return {} if finite and (decimals(seen.output) == seen.exact).all() else None


def _wrapped(seen: Solved) -> Figures:
    overflowed = decimals(seen.reference) != seen.exact
    found = where(seen, overflowed & (seen.output == seen.reference))
    return found and {**found, "bits": 8 * seen.output.itemsize}


def _saturated(seen: Solved) -> Figures:
    dtype = seen.output.dtype
    span = np.iinfo(dtype) if formats.is_integer(dtype) else formats.limits(dtype)
    at_limit = (seen.output == span.max) | (seen.output == span.min)
    beyond = np.abs(seen.exact) > np.abs(decimals(seen.output))
    return where(seen, at_limit & beyond & (seen.output != seen.nearest))


def _quantised(seen: Solved) -> Figures:
    for operand in seen.operands:
        if operand.written is not None and operand.stored.dtype != FP64:
            stored = decimals(operand.stored)
            changed = np.isfinite(operand.written.astype(FP64)) & (operand.written != stored)
            if changed.any():
                shifts = np.where(changed, np.abs((stored - operand.written) / operand.written), 0)
                at = int(shifts.astype(FP64).argmax())
                return {"written": float(operand.written[at]), "stored": float(stored[at])}
    return None


def _special_inputs(seen: Solved) -> Figures:
    special = ~seen.finite
    found = where(seen, special)
    return found and {**found, "wrong": int(np.count_nonzero(seen.error[special]))}


def _overflowed(seen: Solved) -> Figures:
    found = where(seen, seen.finite & np.isinf(seen.output))
    return found and {**found, "largest": float(formats.limits(seen.output.dtype).max)}


def _underflowed(seen: Solved) -> Figures:
    found = where(seen, (seen.exact != 0) & (seen.nearest == 0) & (seen.output == 0))
    least = float(formats.limits(seen.output.dtype).smallest_subnormal)
    return found and {**found, "least": least}


def _subnormals_kept(seen: Solved) -> Figures:
    size = np.abs(seen.output.astype(FP64))
    return where(
        seen, (size > 0) & (size < float(formats.limits(seen.output.dtype).smallest_normal))
    )


def _absorbed(seen: Solved) -> Figures:
    # An output that builds on others may stand still although nothing was lost on the way.
    return left_unchanged(seen) if seen.order is None or seen.misrounded.any() else None


def _cancelled(seen: Solved) -> Figures:
    if seen.magnitudes is None:
        return None
    size = np.abs(seen.exact if seen.meant is None else seen.meant).astype(FP64)
    return amplified(seen, seen.magnitudes / size)


def _rounded_once(seen: Solved) -> Figures:
    inexact = seen.error.any() and np.isfinite(seen.error).all() and not seen.flushed.any()
    return {} if inexact and not seen.misrounded.any() else None


def _rounded_repeatedly(seen: Solved) -> Figures:
    return where(seen, seen.misrounded & (seen.error <= seen.bound))


LOST_ADDENDS = "{count} 个非零加数没有改变输出，如 {term} 加到 {onto} 上，该处间距为 {spacing}"
AMPLIFIED = "位置 {at} 本应为 {meant}，条件数 {condition}，相对误差 {relative}"
GENERAL = {
    "exact": Explanation(_exact, "没有误差", integers=None),
    "quantised": Explanation(_quantised, "输入量化", "{written} 存为 {stored}"),
    "rounded_once": Explanation(_rounded_once, "每个输出都是精确值的最近舍入"),
    "rounded_repeatedly": Explanation(_rounded_repeatedly, "中间结果的舍入使输出偏离最近舍入值"),
    "absorbed": Explanation(_absorbed, "吞没", LOST_ADDENDS),
    "cancelled": Explanation(_cancelled, "抵消", AMPLIFIED),
    "overflowed": Explanation(_overflowed, "上溢", "位置 {at} 超过最大值 {largest}"),
    "underflowed": Explanation(
        _underflowed, "下溢为零", "位置 {at} 不足最小次正规数 {least} 的一半"
    ),
    "wrapped": Explanation(_wrapped, "整数回绕", "{count} 个结果按 {bits} 位取模", integers=True),
    "saturated": Explanation(
        _saturated,
        "饱和",
        "{count} 个输出，始于位置 {at}",
        "结果停在类型的极值，既没有回绕，也没有成为无穷大，与参考实现的约定不同。",
        integers=None,
    ),
    "special_inputs": Explanation(_special_inputs, "Inf 与 NaN", "应有 {count} 个，{wrong} 个不符"),
    "flushed": Explanation(
        lambda seen: where(seen, seen.flushed),
        "次正规数被清零",
        "{count} 个输出",
        "该路径不保留次正规数：绝对误差极小，相对误差是 100%，跨路径比对时 atol 须留出余量。",
    ),
    "subnormals_kept": Explanation(_subnormals_kept, "次正规数得以保留"),
}
