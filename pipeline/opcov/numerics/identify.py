"""Telling how a kernel sums, from its inputs and outputs alone."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from opcov.numerics import formats
from opcov.numerics.formats import Array
from opcov.numerics.summation import Model, candidates

Verdict = Literal["matches bit for bit", "several fit", "none fits"]
M = TypeVar("M")


@dataclass(frozen=True)
class Observation:
    row: Array
    output: Array
    exclusive: bool = False
    reverse: bool = False


@dataclass(frozen=True)
class Identification(Generic[M]):
    elements: int
    differences: dict[M, int]
    """For each model tried, how many outputs have other bits. The nearest comes first."""

    @property
    def fits(self) -> list[M]:
        return [model for model, count in self.differences.items() if not count]

    @property
    def verdict(self) -> Verdict:
        if len(self.fits) == 1:
            return "matches bit for bit"
        return "several fit" if self.fits else "none fits"


def identify(observations: Sequence[Observation]) -> Identification[Model]:
    """The observations share one float type. A model fits if it gives every output's bits."""
    longest = max(seen.row.size for seen in observations)
    counts = dict.fromkeys(candidates(observations[0].row.dtype, longest), 0)
    for model, seen in itertools.product(counts, observations):
        predicted = model.scan(seen.row, exclusive=seen.exclusive, reverse=seen.reverse)
        counts[model] += differences(predicted, seen.output)
    ranked = dict(sorted(counts.items(), key=lambda item: item[1]))
    return Identification(sum(seen.row.size for seen in observations), ranked)


def differences(predicted: Array, output: Array) -> int:
    differs = formats.bits(predicted) != formats.bits(output)
    # The bits of a NaN depend on the processor, not on the order of the sum.
    return int(np.count_nonzero(differs & ~(np.isnan(predicted) & np.isnan(output))))
