"""A case with every default filled in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from opcov.api.dtypes import ALL_DTYPES
from opcov.api.fields import Number, Shape
from opcov.api.patterns import Pattern
from opcov.api.tolerances import Policy, Tolerance
from opcov.cases.symptoms import Known

SUCCESS = 0
NULL_POINTER = 161001
INVALID_PARAMETER = 161002
ANY_REFUSAL = -1
ANY_STATUS = -2
"""The first phase only has to return."""
STATUS_WORDS = {"refused": ANY_REFUSAL, "any": ANY_STATUS}


@dataclass(frozen=True)
class Tensor:
    shape: Shape
    dtype: str
    values: Pattern | None = None
    """None for an output, except in the known answers of a reference."""
    strides: Shape | None = None
    offset: int = 0
    format: str = "ND"
    storage: int | None = None
    """The length of the storage in elements, if it is not the view's `span`."""
    storage_shape: Shape | None = None
    """The shape of the storage, for a format that lays the elements out in blocks."""

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def span(self) -> int:
        span = self.count
        if self.strides is not None and span:
            steps = zip(self.shape, self.strides, strict=True)
            span = 1 + sum((size - 1) * stride for size, stride in steps)
        return self.offset + span

    @property
    def storage_length(self) -> int | None:
        return self.storage if self.storage_shape is None else math.prod(self.storage_shape)

    @property
    def stored_bytes(self) -> int:
        return max(self.span, self.storage_length or 0) * ALL_DTYPES[self.dtype].size

    @property
    def may_overlap(self) -> bool:
        reach = 0
        for stride, size in sorted(zip(self.strides or (), self.shape, strict=False)):
            if size > 1 and stride <= reach:
                return bool(self.count)
            reach += (size - 1) * stride
        return False


@dataclass(frozen=True)
class Scalar:
    value: Number
    dtype: str


@dataclass(frozen=True)
class Text:
    value: str


Argument = Tensor | Scalar | Text | bool | int | float | str | tuple["Argument", ...] | None
"""A str is a dtype's name, a tuple an array or a list, and None a null pointer."""


@dataclass(frozen=True)
class Case:
    name: str
    api: str
    args: Mapping[str, Argument]
    """Every parameter of the API, and `workspace_size` or `executor` if it is null."""
    status: int = SUCCESS
    """What the first phase must return."""
    plan: bool = False
    """Stop after the first phase."""
    tolerance: Tolerance | Policy | None = None
    group: str = ""
    """Reports count cases by it: a level such as L0, or a purpose."""
    note: str = ""
    known: tuple[Known, ...] = ()
    recorded: bool = False
    """The status is one that the operator was seen to return, not one that is documented."""
    guessed: bool = False
    """Its file gave no outputs, so the program looks for ones that the operator accepts."""
    found_by: str = ""
    """`builtin` or `search` for a case that came from opcov, and empty for the user's own."""

    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: arg for name, arg in self.args.items() if isinstance(arg, Tensor)}

    @property
    def all_tensors(self) -> dict[str, Tensor]:
        """With the members of lists, as `name[0]`."""
        return {label: one for label, one in each_member(self.args) if isinstance(one, Tensor)}

    @property
    def launches(self) -> bool:
        return self.status == SUCCESS and not self.plan


def members(name: str, argument: Argument) -> list[tuple[str, Argument]]:
    """The members of a list or an array with their labels; any other argument is its only one."""
    if isinstance(argument, tuple):
        return [(f"{name}[{place}]", member) for place, member in enumerate(argument)]
    return [(name, argument)]


def each_member(args: Mapping[str, Argument]) -> list[tuple[str, Argument]]:
    return [pair for name, argument in args.items() for pair in members(name, argument)]


def dtype_of(argument: Argument) -> str | None:
    if isinstance(argument, Tensor | Scalar):
        return argument.dtype
    return argument if isinstance(argument, str) else None
