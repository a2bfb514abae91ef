"""A test before its expectations are known, and what the code did when it ran."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from opcov.gtests.framework import Kind

RECORDED = "// recorded"
INDENT = "    "
WIDTH = 120
"""That of upstream's .clang-format, as is the indent."""


@dataclass(frozen=True)
class Answer:
    status: int
    values: list[list[int]]
    """What else the call gave, such as shapes. Its draft knows what they mean."""
    error: str
    """The first that it logged."""
    from_stand_in: bool = False
    """Its values may depend on the sizes that `host`'s own tiling library gives."""


@dataclass(frozen=True, kw_only=True)
class Draft(ABC):
    """A ValueError from any of its methods says why it can be no test."""

    kind: ClassVar[Kind]
    probe: ClassVar[str]
    """The statement that makes the call and records its answer. See probe.h."""
    origin: str
    """The name of its case or row. Empty for a draft that nobody would miss."""
    setup: list[str]
    """The statements that make the arguments."""
    subject: str = ""
    """What it calls, if its fixture does not say."""
    traits: tuple[str, ...] = ()
    """Words that tell it from other calls."""
    oddity: float = 0
    """Of two drafts that reach the same code, the less odd makes the better test."""
    required: bool = False
    """The user wrote its case, so it is kept even if it covers nothing new."""

    @abstractmethod
    def checks(self, answer: Answer, *, on_own_chip: bool) -> list[str]:
        """The statements that make the call, and expect that answer."""

    def result(self, answer: Answer) -> list[str]:
        """Words for what an accepted call gave."""
        return []


def call(start: str, arguments: Iterable[str], end: str = ");") -> list[str]:
    """A statement of a test's body, broken between its arguments where it is too long."""
    first, *rest = arguments
    lines = [start + first]
    for argument in rest:
        if len(f"{INDENT}{lines[-1]}, {argument}{end}") <= WIDTH:
            lines[-1] += f", {argument}"
        else:
            lines[-1] += ","
            lines.append(INDENT + argument)
    return [*lines[:-1], lines[-1] + end]


def shape_traits(shape: Iterable[int]) -> list[str]:
    sizes = list(shape)
    special = {"scalar": not sizes, "empty": 0 in sizes, "unknown_dim": -1 in sizes}
    special["unknown_rank"] = -2 in sizes
    return [word for word, fits in special.items() if fits]
