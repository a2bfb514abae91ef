"""`kind: scan`: a running sum along the last axis."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from opcov.cases.model import Tensor
from opcov.operators.cumsum.summation import Model, candidates
from opcov.precision import bounds, formats
from opcov.precision.bounds import Scan
from opcov.precision.formats import FP32, FP64, Array
from opcov.precision.study.causes import LOST_ADDENDS, Explanation, Figures, left_unchanged
from opcov.precision.study.exact import Operand, Solved, decimals
from opcov.precision.study.formula import Formula, Given
from opcov.precision.study.records import Fit, Method

_ORDERS = {
    "sequential": "顺序累加",
    "sklansky": "Sklansky 扫描",
    "cores": "跨核的两级 Sklansky 扫描",
    "cube": "Cube 模型",
}


def _hidden(seen: Solved) -> Figures:
    return None if seen.misrounded.any() else left_unchanged(seen)


def _stalled(seen: Solved) -> Figures:
    """The output stops moving while the exact sum doubles."""
    output, reference = (v[seen.positions].astype(FP64) for v in (seen.output, seen.reference))
    start = int(np.flatnonzero(output != output[-1]).max(initial=-1)) + 1
    if start > output.size / 2 or not 0 < 2 * abs(output[-1]) < abs(reference[-1]):
        return None
    return {"at": int(seen.positions[start]), "value": output[-1]}


def _scan(given: Given) -> Scan:
    return Scan(-1, bool(given("exclusive")), bool(given("reverse")))


def as_method(model: Model) -> Method:
    return Method(
        order=model.order,
        accumulator=formats.dtype_name(model.accumulator),
        block=model.block,
        inside=model.inside if model.block else None,
    )


class RunningSum(Formula):
    kind = "scan"
    operands: ClassVar[Mapping[str, float | None]] = {"input": None}
    attributes = ("axis", "exclusive", "reverse")
    causes: ClassVar[Mapping[str, Explanation]] = {
        "hidden": Explanation(_hidden, "加数小于输出的间距", LOST_ADDENDS),
        "stalled": Explanation(
            _stalled,
            "累加停滞",
            "自位置 {at} 起停在 {value}",
            "部分和大到每个加数都被吞没之后，输出不再变化，这是累加器过窄的典型表现。",
        ),
    }
    bound_text = (
        "每次加法得到 (a+b)(1+δ)，|δ| ≤ u，展开后 n 项之和的误差不超过 (n−1)·u·Σ|xᵢ|。"
        "这个理论界对任何求和顺序都成立；16 位类型按 fp32 累加计，另加输出的一次舍入。"
        "多行的张量分析第一行，其余各行由测试程序按误差界检查。"
    )
    methods_text = (
        "候选有顺序累加、Sklansky 树形扫描、各种块长的分块扫描、跨核的两级扫描、"
        "更宽的累加器，以及 Cube 模型"
        "（每 256 个一块，块内每 4 个精确求和后舍入一次；拟合自参赛队伍公开的 910_93 误差）。"
    )
    axis_text = "累加的项数"

    def studied_shape(self, given: Given, output: Tensor) -> tuple[int, ...]:
        last = given("axis") in (None, -1, len(output.shape) - 1)
        if not (last and output.shape) or getattr(given("input"), "dtype", "") != output.dtype:
            raise ValueError("a scan is studied along its last axis, in one dtype.")
        return output.shape[-1:] if output.count else (0,)

    def solve(self, operands: tuple[Operand, ...], output: Array, given: Given) -> Solved:
        scan, values = _scan(given), operands[0].stored.astype(FP64)
        exact, magnitudes = scan.of(decimals(operands[0].stored)), scan.of(np.abs(values))
        additions = np.maximum(scan.of(np.ones(output.size)) - 1, 0)
        wider = bounds.usual_accumulator(output.dtype)
        bound = bounds.sum_bound(additions, magnitudes, exact.astype(FP64), output.dtype, wider)
        step = -1 if scan.reverse else 1
        order = np.arange(output.size)[::step]
        before, term = np.roll(output.astype(FP64), step), np.roll(values, step * scan.exclusive)
        term[order[0]] = 0
        return Solved(
            operands, output, exact, bound, order, magnitudes=magnitudes, addition=(before, term)
        )

    def methods(self, seen: Sequence[Solved]) -> list[Method]:
        longest = max(one.output.size for one in seen)
        return [as_method(model) for model in candidates(seen[0].output.dtype, longest)]

    def contrasts(self, seen: Solved) -> list[Method]:
        dtype = seen.output.dtype
        models = [Model("sequential", dtype), Model("sklansky", dtype)]
        wider = [Model("sequential", FP32)] if dtype.itemsize < FP32.itemsize else []
        return [as_method(model) for model in models + wider]

    def predict(self, method: Method, seen: Solved, given: Given) -> Array:
        scan, accumulator = _scan(given), formats.parse_dtype(method.accumulator)
        model = Model(method.order, accumulator, method.block, method.inside or "sequential")
        return model.scan(seen.operands[0].stored, exclusive=scan.exclusive, reverse=scan.reverse)

    def describe(self, method: Method) -> str:
        blocks = f"每 {method.block} 个一块的" if method.block else ""
        return f"{blocks}{_ORDERS[method.inside or method.order]}（{method.accumulator}）"

    def remark(self, fit: Fit) -> str | None:
        accumulators = {method.accumulator for method, count in fit.nearest if not count}
        if fit.dtype not in ("fp16", "bf16") or accumulators != {fit.dtype}:
            return None
        if fit.nearest[0][0].order == "cores":
            return (
                f"{fit.route} 路径把长序列分给多个核。核内用 fp32 累加，核间每合并一轮就舍入到 "
                f"{fit.dtype} 一次，而理论界只允许一次这样的舍入。按此计算的结果与输出逐位一致。"
            )
        return (
            f"{fit.route} 路径的 {fit.dtype} 输出与直接用 {fit.dtype} 累加的模型逐位一致。"
            "该类型的偏差来自累加器过窄，而理论界假定的是 fp32 累加。"
        )


FORMULA = RunningSum()
