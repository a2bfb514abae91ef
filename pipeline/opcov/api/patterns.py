"""Input patterns: the `values` of a tensor."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from opcov.api import fields
from opcov.api.dtypes import ALL_DTYPES, Category

# The numbers that a pattern takes, as it gets them when only its name is written.
_DEFAULTS: dict[str, tuple[fields.Number, ...]] = {
    "constant": (1,),
    "ramp": (1, 1),
    "random": (-1, 1),
    "normal": (0, 1),
    "alternating": (1,),
    "mixed": (1e-4, 1e4),
    "special": (),
}
_LISTS = ("literal", "repeat")
_SEEDED = ("random", "normal", "mixed")
KINDS = [*_DEFAULTS, *_LISTS]


@dataclass(frozen=True)
class Pattern:
    kind: str
    numbers: tuple[fields.Number, ...] = ()
    seed: int = 0
    step: float = 0
    """`random` draws only multiples of this. Sums of small multiples of 2^n are exact."""
    first: tuple[fields.Number, ...] = ()
    """Values that come before the pattern starts."""

    def written(self) -> Any:
        """The form that `read_pattern` reads."""
        numbers = [fields.plain(number) for number in self.numbers]
        first = [fields.plain(number) for number in self.first]
        options = {"seed": self.seed, "step": self.step, "first": first}
        if any(options.values()) or (numbers and self.kind not in ("literal", "constant")):
            return {self.kind: numbers, **{key: value for key, value in options.items() if value}}
        if self.kind == "constant":
            return numbers[0]
        return numbers if self.kind == "literal" else self.kind

    def check_fits(self, dtype: str, count: int) -> None:
        if self.kind == "literal" and len(self.first + self.numbers) != count:
            raise ValueError(
                f"has {len(self.first + self.numbers)} numbers for {count} elements. "
                "To repeat them, write {repeat: [...]}."
            )
        category = ALL_DTYPES[dtype].category
        for number in self.first + self.numbers:
            if (isinstance(number, complex) and category < Category.COMPLEX) or (
                not cmath.isfinite(number) and category < Category.FLOAT
            ):
                raise ValueError(f"{dtype} cannot hold {fields.plain(number)}.")


def read_pattern(value: Any) -> Pattern:
    if isinstance(value, Pattern):
        return value
    if isinstance(value, list | tuple):
        return Pattern("literal", tuple(map(fields.number, value)))
    if isinstance(value, Mapping):
        return _read_options(fields.mapping(value, [*KINDS, "seed", "step", "first"]))
    try:
        return Pattern("constant", (fields.number(value),))
    except ValueError:
        if not fields.word(value).isalpha():
            raise
    return Pattern(fields.word(value), fields.choice(value, _DEFAULTS))


def _read_options(given: dict[str, Any]) -> Pattern:
    kinds = [key for key in given if key in KINDS]
    if len(kinds) != 1:
        raise ValueError(f"needs exactly one of {', '.join(KINDS)}.")
    kind = kinds[0]
    with fields.field(kind):
        numbers = tuple(map(fields.number, fields.items(given[kind])))
        _check_numbers(kind, numbers)
    with fields.field("seed"):
        if "seed" in given and kind not in _SEEDED:
            raise ValueError(f"`{kind}` has no seed.")
        seed = fields.integer(given.get("seed", 0), lowest=0)
    with fields.field("step"):
        step = fields.real(given.get("step", 0))
        if "step" in given and kind != "random":
            raise ValueError("only `random` has a step.")
        if step and not (0 < step <= numbers[1].real - numbers[0].real and math.isfinite(step)):
            raise ValueError("must be positive and no wider than the range.")
    with fields.field("first"):
        first = tuple(map(fields.number, fields.items(given.get("first", []))))
    return Pattern(kind, numbers, seed, step, first)


def _check_numbers(kind: str, numbers: tuple[fields.Number, ...]) -> None:
    if kind == "repeat" and not numbers:
        raise ValueError("needs at least one number.")
    if kind in _DEFAULTS and len(numbers) != len(_DEFAULTS[kind]):
        raise ValueError(f"takes {len(_DEFAULTS[kind])} numbers, like {list(_DEFAULTS[kind])}.")
    if kind not in (*_SEEDED, "ramp"):
        return
    first, second = map(fields.real, numbers)
    if not (math.isfinite(first) and math.isfinite(second)):
        raise ValueError("needs finite numbers.")
    if kind in ("random", "mixed") and first > second:
        raise ValueError("is [lowest, highest], in that order.")
    if kind == "mixed" and first <= 0:
        raise ValueError("takes magnitudes, which are above 0.")
    if kind == "normal" and second < 0:
        raise ValueError("is [mean, deviation], and a deviation is not negative.")
