"""What a study must know of an operator's mathematics. `kind` in study.yaml selects a formula."""

import functools
import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

import numpy as np

from opcov.cases.model import Argument, Tensor
from opcov.precision import formats
from opcov.precision.formats import Array
from opcov.precision.study.causes import Explanation
from opcov.precision.study.exact import Operand, Solved
from opcov.precision.study.records import Fit, Method
from opcov.support import resources

Given = Callable[[str], Argument]
"""A case's argument for a role."""


class Formula(ABC):
    """Its texts are Markdown for the report, and so in Chinese."""

    kind: ClassVar[str]
    operands: ClassVar[Mapping[str, float | None]]
    """The roles that hold values, each with its default if the API may lack it."""
    attributes: ClassVar[tuple[str, ...]] = ()
    """Its other roles."""
    causes: ClassVar[Mapping[str, Explanation]] = {}
    """Causes of error beyond the general ones."""
    bound_text: ClassVar[str]
    methods_text: ClassVar[str]
    """Which ways of computing it are tried against the outputs."""
    axis_text: ClassVar[str] = "精确结果的绝对值"
    """What a plot's errors are drawn against."""

    def studied_shape(self, given: Given, output: Tensor) -> tuple[int, ...]:
        """Of the leading part of the output that is analysed. ValueError refuses the case."""
        return output.shape

    @abstractmethod
    def solve(self, operands: tuple[Operand, ...], output: Array, given: Given) -> Solved:
        """The operands are flat, and as long as the output."""

    @abstractmethod
    def methods(self, seen: Sequence[Solved]) -> list[Method]:
        """The ways in which a kernel may have computed these outputs, which share a float type."""

    @abstractmethod
    def predict(self, method: Method, seen: Solved, given: Given) -> Array: ...

    @abstractmethod
    def describe(self, method: Method) -> str: ...

    def contrasts(self, seen: Solved) -> list[Method]:
        """The ways worth showing beside the operator's own result."""
        return self.methods([seen])

    def remark(self, fit: Fit) -> str | None:
        """What is wrong with the methods that fit, if anything."""
        return None


@functools.cache
def formulas() -> dict[str, Formula]:
    """By kind. Only opcov's own are loaded: a study file never names code."""
    found = (
        importlib.import_module(f"opcov.operators.{path.parent.name}.formula").FORMULA
        for path in sorted(resources.OPERATORS.glob("*/formula.py"))
    )
    return {formula.kind: formula for formula in found}


def differences(predicted: Array, output: Array) -> int:
    differs = formats.bits(predicted) != formats.bits(output)
    # The bits of a NaN depend on the processor, not on the method.
    return int(np.count_nonzero(differs & ~(np.isnan(predicted) & np.isnan(output))))


def identify(formula: Formula, route: str, cases: Sequence[tuple[Solved, Given]]) -> Fit:
    """A method fits if it gives every output's bits."""
    outputs = [seen for seen, _ in cases]
    counts = {
        method: sum(differences(formula.predict(method, *case), case[0].output) for case in cases)
        for method in formula.methods(outputs)
    }
    ranked = sorted(counts.items(), key=lambda item: item[1])
    fitting = sum(not count for count in counts.values())
    return Fit(
        route=route,
        dtype=formats.dtype_name(outputs[0].output.dtype),
        verdict="several fit" if fitting > 1 else "matches bit for bit" if fitting else "none fits",
        elements=sum(seen.output.size for seen in outputs),
        tried=len(counts),
        nearest=tuple(ranked[: fitting + 1]),
    )
