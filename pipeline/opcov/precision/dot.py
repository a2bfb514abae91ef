"""One fp32 dot product in three orders and four rounding modes, in exact arithmetic."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal

import numpy as np

from opcov.precision.formats import FP32, Rounding, round_exact

Method = Literal["serial", "fma", "pairwise"]
METHODS: tuple[Method, ...] = ("serial", "fma", "pairwise")


def _floats(words: str) -> list[float]:
    return [float(value) for value in np.frombuffer(bytes.fromhex(words), ">f4")]


# The example of Whitehead and Fit-Florea, "Floating Point and IEEE 754". It prints seven
# digits; these are the floats with those digits that give its results.
EXAMPLE = (
    _floats("3FF42C76 BF494494 3F92DB19 3F75DCC9"),
    _floats("BF6F7CEE BF3106DA 3FDCBB70 BF35B25D"),
)


def products(first: Sequence[float], second: Sequence[float]) -> list[Fraction]:
    return [Fraction(x) * Fraction(y) for x, y in zip(first, second, strict=True)]


def dot(
    first: Sequence[float],
    second: Sequence[float],
    method: Method,
    mode: Rounding = Rounding.NEAREST_EVEN,
) -> float:
    def rounded(value: Fraction) -> Fraction:
        return Fraction(round_exact(value, FP32, mode))

    terms = products(first, second)
    if method != "fma":
        terms = [rounded(term) for term in terms]
    if method == "pairwise":
        return float(_pairwise(terms, rounded))
    total = Fraction()
    for term in terms:
        total = rounded(total + term)
    return float(total)


def _pairwise(terms: list[Fraction], rounded: Callable[[Fraction], Fraction]) -> Fraction:
    if len(terms) < 2:
        return sum(terms, Fraction())
    half = len(terms) // 2
    return rounded(_pairwise(terms[:half], rounded) + _pairwise(terms[half:], rounded))
