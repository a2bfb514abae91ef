"""`kind: power`: base to the power of exponent."""

import decimal
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import ClassVar

import numpy as np

from opcov.precision import bounds, formats
from opcov.precision.formats import FP64, Array
from opcov.precision.study.causes import AMPLIFIED, Explanation, Figures, amplified
from opcov.precision.study.exact import Operand, Solved, as_written, decimals
from opcov.precision.study.formula import Formula, Given
from opcov.precision.study.records import Method

# A power is irrational as a rule. These digits are far more than fp64's 17.
_DIGITS = decimal.Context(prec=40, traps=[])
_LARGEST_EXACT_EXPONENT = 128


def _real_power(base: Decimal, exponent: Decimal) -> Decimal:
    # Zeros, infinities and NaN follow C's pow, which decimal does not.
    rough = float(np.power(float(base), float(exponent)))
    ordinary = base.is_finite() and exponent.is_finite() and base and not math.isnan(rough)
    return _DIGITS.power(_DIGITS.plus(base), exponent) if ordinary else Decimal(rough)


def _whole_power(base: Decimal, exponent: Decimal) -> Decimal:
    if exponent < 0:
        return Decimal(int(base) ** int(-exponent % 2) if abs(base) == 1 else 0)
    modulus = 2**64 if exponent > _LARGEST_EXACT_EXPONENT else None
    return Decimal(pow(int(base), int(exponent), modulus))


def _input_error_amplified(seen: Solved) -> Figures:
    if (seen.error > seen.bound).any():
        return None
    return amplified(seen, np.abs(seen.operands[1].stored.astype(FP64)))


class Power(Formula):
    kind = "power"
    operands: ClassVar[Mapping[str, float | None]] = {"base": None, "exponent": None}
    causes: ClassVar[Mapping[str, Explanation]] = {
        "amplified": Explanation(_input_error_amplified, "底数的量化误差被放大", AMPLIFIED)
    }
    bound_text = (
        "IEEE 754 不要求幂正确舍入。按 exp(p·ln x) 计算时，ln 与乘法的相对误差成为指数的绝对误差，"
        "所以理论界取 (4 + 3·|p·ln x|)·u·|ŷ|；16 位类型按 fp32 计算，另加输出的一次舍入。"
        "比输出更宽的标量可能先被舍入，界按条件数相应增加。"
    )
    methods_text = "候选是正确舍入的幂，以及每一步都舍入的 exp(p·ln x)。"

    def solve(self, operands: tuple[Operand, ...], output: Array, given: Given) -> Solved:
        dtype = output.dtype
        power = np.frompyfunc(_whole_power if formats.is_integer(dtype) else _real_power, 2, 1)
        exact = power(*(decimals(operand.stored) for operand in operands))
        base, exponent = (np.abs(operand.stored.astype(FP64)) for operand in operands)
        logarithm = np.nan_to_num(np.abs(exponent * np.log(base)), posinf=0)
        share = (4 + 3 * logarithm) * formats.unit_roundoff(bounds.usual_accumulator(dtype))
        for operand, condition in zip(operands, (exponent, logarithm), strict=True):
            if not np.can_cast(operand.stored.dtype, dtype):
                share = share + np.expm1(condition * formats.unit_roundoff(dtype))
        size = np.abs(exact).astype(FP64)
        bound = share * size + formats.rounding_error(size, dtype)
        written = all(operand.written is not None for operand in operands)
        meant = power(*as_written(operands)) if written else None
        return Solved(operands, output, exact, bound, meant=meant)

    def methods(self, seen: Sequence[Solved]) -> list[Method]:
        dtype = seen[0].output.dtype
        steps = dict.fromkeys(map(formats.dtype_name, (dtype, bounds.usual_accumulator(dtype))))
        nearest = Method(order="nearest", accumulator=formats.dtype_name(dtype))
        return [nearest, *(Method(order="exp-log", accumulator=name) for name in steps)]

    def predict(self, method: Method, seen: Solved, given: Given) -> Array:
        if method.order == "nearest":
            return seen.nearest

        def rounded(values: Array) -> Array:
            return formats.round_to(values, formats.parse_dtype(method.accumulator)).astype(FP64)

        base, exponent = (operand.stored.astype(FP64) for operand in seen.operands)
        size = rounded(np.exp(rounded(exponent * rounded(np.log(np.abs(base))))))
        result = formats.round_to(np.copysign(size, seen.reference), seen.output.dtype)
        return np.where(np.isnan(result), seen.nearest, result).astype(seen.output.dtype)

    def describe(self, method: Method) -> str:
        return (
            "正确舍入" if method.order == "nearest" else f"exp(p·ln x)，{method.accumulator} 计算"
        )


FORMULA = Power()
