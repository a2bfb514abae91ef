"""`kind: elementwise`: first + scale * second."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import FP32, FP64, Array
from opcov.precision.study.causes import Explanation, Figures, where
from opcov.precision.study.exact import Operand, Solved, as_written, decimals
from opcov.precision.study.formula import Formula, Given
from opcov.precision.study.records import Method


def _scale_ignored(seen: Solved) -> Figures:
    first, second, _ = (decimals(operand.stored) for operand in seen.operands)
    unscaled = formats.round_to((first + second).astype(FP64), seen.output.dtype)
    return where(seen, seen.error > seen.bound) if (seen.output == unscaled).all() else None


class ScaledSum(Formula):
    kind = "elementwise"
    operands: ClassVar[Mapping[str, float | None]] = {"first": None, "second": None, "scale": 1}
    causes: ClassVar[Mapping[str, Explanation]] = {
        "scale_ignored": Explanation(_scale_ignored, "输出与缩放系数取 1 时逐位相同")
    }
    bound_text = (
        "一次加法得到 (a+b)(1+δ)，|δ| ≤ u，所以理论界为 u·|ŷ|。"
        "缩放系数不为 1 时，系数与乘积各可能再舍入一次，界增加 2u 倍的乘积。"
    )
    methods_text = "候选是乘加融合，以及乘积先舍入再相加。"

    def solve(self, operands: tuple[Operand, ...], output: Array, given: Given) -> Solved:
        first, second, scale = (decimals(operand.stored) for operand in operands)
        exact, dtype = first + scale * second, output.dtype
        one, other = first.astype(FP64), (scale * second).astype(FP64)
        slack = np.where(scale == 1, 0, 2 * formats.rounding_error(np.abs(other), dtype))
        for operand, term in zip(operands, (one, other), strict=False):
            if not np.can_cast(operand.stored.dtype, dtype):
                slack = slack + formats.rounding_error(np.abs(term), dtype)
        written, larger = as_written(operands), np.abs(one) >= np.abs(other)
        return Solved(
            operands,
            output,
            exact,
            bound=slack + formats.rounding_error(np.abs(exact).astype(FP64) + slack, dtype),
            meant=written[0] + written[2] * written[1],
            magnitudes=np.abs(one) + np.abs(other),
            addition=(np.where(larger, one, other), np.where(larger, other, one)),
        )

    def methods(self, seen: Sequence[Solved]) -> list[Method]:
        dtype = seen[0].output.dtype
        products = dict.fromkeys(map(formats.dtype_name, (dtype, FP64 if dtype == FP64 else FP32)))
        fused = Method(order="fused", accumulator=formats.dtype_name(dtype))
        return [fused, *(Method(order="separate", accumulator=name) for name in products)]

    def predict(self, method: Method, seen: Solved, given: Given) -> Array:
        if method.order == "fused":
            return seen.nearest
        first, second, scale = (decimals(operand.stored) for operand in seen.operands)
        wide = (scale * second).astype(FP64)
        product = formats.round_to(wide, formats.parse_dtype(method.accumulator))
        return formats.round_to((first + decimals(product)).astype(FP64), seen.output.dtype)

    def describe(self, method: Method) -> str:
        fused = method.order == "fused"
        return "乘加融合，只舍入一次" if fused else f"乘积先舍入到 {method.accumulator} 再相加"


FORMULA = ScaledSum()
