"""`kind: product`: first * second."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import FP64, Array
from opcov.precision.study.exact import Operand, Solved, decimals
from opcov.precision.study.formula import Formula, Given
from opcov.precision.study.records import Method

_METHODS = {
    "nearest": "精确乘积就近舍入",
    "truncated": "精确乘积向零截断",
    "narrowed": "因子先舍入到输出类型",
}


class Product(Formula):
    kind = "product"
    operands: ClassVar[Mapping[str, float | None]] = {"first": None, "second": None}
    bound_text = (
        "一次乘法得到 ab(1+δ)，|δ| ≤ u，所以理论界为 u·|ŷ|，在次正规区间是最小间距的一半。"
        "比输出更宽的因子可能先被舍入，界再增加这次舍入与另一个因子之积。"
    )
    methods_text = "候选是精确乘积就近舍入、向零截断，以及把较宽的因子先舍入到输出类型。"

    def solve(self, operands: tuple[Operand, ...], output: Array, given: Given) -> Solved:
        exact, dtype = decimals(operands[0].stored) * decimals(operands[1].stored), output.dtype
        sizes = [np.abs(operand.stored.astype(FP64)) for operand in operands]
        slack = np.zeros(output.size)
        for operand, own, other in zip(operands, sizes, sizes[::-1], strict=True):
            if not np.can_cast(operand.stored.dtype, dtype):
                slack += formats.rounding_error(own, dtype) * other
        bound = slack + formats.rounding_error(np.abs(exact).astype(FP64) + slack, dtype)
        return Solved(operands, output, exact, bound)

    def methods(self, seen: Sequence[Solved]) -> list[Method]:
        dtype = seen[0].output.dtype
        wider = any(not np.can_cast(o.stored.dtype, dtype) for one in seen for o in one.operands)
        orders = [order for order in _METHODS if wider or order != "narrowed"]
        return [Method(order=order, accumulator=formats.dtype_name(dtype)) for order in orders]

    def predict(self, method: Method, seen: Solved, given: Given) -> Array:
        dtype = seen.output.dtype
        if method.order == "narrowed":
            first, second = (formats.round_to(o.stored, dtype).astype(FP64) for o in seen.operands)
            return formats.round_to(first * second, dtype)
        if method.order == "truncated":
            too_large = np.abs(decimals(seen.nearest)) > np.abs(seen.exact)
            return np.asarray(formats.bits(seen.nearest) - too_large.astype(bool)).view(dtype)
        return seen.nearest

    def describe(self, method: Method) -> str:
        return _METHODS[method.order]


FORMULA = Product()
