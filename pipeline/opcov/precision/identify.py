"""Telling how a kernel sums, from its inputs and outputs alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import Array
from opcov.precision.summation import Model, candidates

Verdict = Literal["matches bit for bit", "several fit", "none fits"]


@dataclass(frozen=True)
class Observation:
    row: Array
    output: Array
    exclusive: bool = False
    reverse: bool = False


@dataclass(frozen=True)
class Identification:
    elements: int
    differences: dict[Model, int]
    """For each model tried, how many outputs have other bits. The nearest comes first."""

    @property
    def fits(self) -> list[Model]:
        return [model for model, count in self.differences.items() if not count]

    @property
    def verdict(self) -> Verdict:
        if len(self.fits) == 1:
            return "matches bit for bit"
        return "several fit" if self.fits else "none fits"


def identify(observations: Sequence[Observation]) -> Identification:
    """The observations share one float type. A model fits if it gives every output's bits."""
    longest = max(seen.row.size for seen in observations)
    differences = {
        model: sum(_differences(model, seen) for seen in observations)
        for model in candidates(observations[0].row.dtype, longest)
    }
    ranked = dict(sorted(differences.items(), key=lambda item: item[1]))
    return Identification(sum(seen.row.size for seen in observations), ranked)


def _differences(model: Model, seen: Observation) -> int:
    predicted = model.scan(seen.row, exclusive=seen.exclusive, reverse=seen.reverse)
    differs = formats.bits(predicted) != formats.bits(seen.output)
    # The bits of a NaN depend on the processor, not on the order of the sum.
    return int(np.count_nonzero(differs & ~(np.isnan(predicted) & np.isnan(seen.output))))
