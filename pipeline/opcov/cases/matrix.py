"""Expanding a `matrix` in full, one factor at a time (L0) or pairwise (L1), within limits."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opcov.api import fields
from opcov.cases.builder import overlay
from opcov.cases.model import Case, Text
from opcov.support.errors import OpcovError

MAX_CASES = 20_000
MAX_PAIRS = 5_000
MAX_LISTED_VALUES = 500_000
MAX_CHARACTERS = 8_000_000
_LABEL_LENGTH = 60

Rows = Sequence[tuple[int, ...]]
"""For each case, the level that each factor takes."""


def expand(defaults: Mapping[str, Any], entry: Any) -> Iterator[dict[str, Any]]:
    """The fields of each case that one entry of a case file stands for."""
    base = overlay(defaults, entry)
    with fields.field("expand"):
        if "expand" in fields.mapping(entry) and "matrix" not in base:
            raise ValueError("needs a `matrix`.")
        design = fields.choice(base.pop("expand", "full"), _DESIGNS)
    if "matrix" not in base:
        yield base
        return
    with fields.field("matrix"):
        factors = _factors(base.pop("matrix"))
        rows = design([len(levels) for levels in factors.values()])
    with fields.field("name"):
        name = fields.text(base.get("name", ""))
    for row in rows:
        chosen = {key: factors[key][level] for key, level in zip(factors, row, strict=True)}
        label = ", ".join(f"{key}={_label(value)}" for key, value in chosen.items())
        yield overlay(base, {"name": f"{name} ({label})" if name else label}, chosen)


def _factors(matrix: Any) -> dict[str, list[Any]]:
    factors = fields.mapping(matrix)
    if not factors:
        raise ValueError("has no factors.")
    for key, levels in factors.items():
        if not isinstance(levels, list) or not levels:
            raise fields.FieldError(key, "must be a list of the values to try.")
    return factors


def _label(value: Any) -> str:
    if isinstance(value, Mapping):
        label = "{" + ", ".join(f"{key}: {_label(item)}" for key, item in value.items()) + "}"
    elif isinstance(value, list):
        label = "[" + ", ".join(map(_label, value[:_LABEL_LENGTH])) + "]"
    else:
        label = str(value)
    return label if len(label) <= _LABEL_LENGTH else label[:_LABEL_LENGTH] + "..."


def _full(counts: list[int]) -> Rows:
    if math.prod(counts) > MAX_CASES:
        raise ValueError(f"is past the limit of {MAX_CASES:,} cases. Try `expand: L1`.")
    return list(itertools.product(*map(range, counts)))


def _one_at_a_time(counts: list[int]) -> Rows:
    baseline = (0,) * len(counts)
    return [baseline] + [
        (*baseline[:factor], level, *baseline[factor + 1 :])
        for factor, count in enumerate(counts)
        for level in range(1, count)
    ]


def _pairwise(counts: list[int]) -> Rows:
    if len(counts) <= 2:
        return _full(counts)
    if (sum(counts) ** 2 - sum(count**2 for count in counts)) // 2 > MAX_PAIRS:
        raise ValueError(f"is past the limit of {MAX_PAIRS:,} pairs. Split it.")
    import covertable

    rows = sorted(covertable.make([list(range(count)) for count in counts]))
    for factor, count in enumerate(counts):
        _spread(rows, factor, count)
    return sorted(set(map(tuple, rows)))


def _spread(rows: list[list[int]], factor: int, count: int) -> None:
    """Where no pair needs a row's level, covertable takes the first. Take the rarest instead."""

    def pairs(row: list[int]) -> list[tuple[int, int, int]]:
        return [(row[factor], other, level) for other, level in enumerate(row) if other != factor]

    covered = Counter(pair for row in rows for pair in pairs(row))
    used = Counter(row[factor] for row in rows)
    for row in rows:
        if all(covered[pair] > 1 for pair in pairs(row)):
            covered.subtract(pairs(row))
            used[row[factor]] -= 1
            row[factor] = min(range(count), key=used.__getitem__)
            used[row[factor]] += 1
            covered.update(pairs(row))


_DESIGNS: dict[str, Callable[[list[int]], Rows]] = {
    "full": _full,
    "l0": _one_at_a_time,
    "l1": _pairwise,
    "pairwise": _pairwise,
}


@dataclass
class Budget:
    """Defaults and matrices multiply what a file holds, so its size bounds nothing."""

    origin: str
    cases: int = 0
    values: int = 0
    characters: int = 0

    def spend(self, case: Case) -> None:
        arguments = case.args.values()
        patterns = (tensor.values for tensor in case.all_tensors.values() if tensor.values)
        texts = [case.name, case.group, case.note, *(known.reason for known in case.known)]
        texts += [argument.value for argument in arguments if isinstance(argument, Text)]
        self.values += sum(len(pattern.first + pattern.numbers) for pattern in patterns)
        self.values += sum(len(argument) for argument in arguments if isinstance(argument, tuple))
        self.characters += sum(map(len, texts))
        self.add_rows(1)

    def add_rows(self, count: int) -> None:
        self.cases += count
        for spent, limit, what in (
            (self.cases, MAX_CASES, "cases"),
            (self.values, MAX_LISTED_VALUES, "listed values"),
            (self.characters, MAX_CHARACTERS, "characters of names and notes"),
        ):
            if spent > limit:
                raise OpcovError(
                    f"{self.origin} is past the limit of {limit:,} {what}.", "Split it."
                )
