"""The page of many operators: totals, a map and a table for each suite."""

from collections.abc import Mapping
from typing import NamedTuple

import squarify

from opcov.ci.summary import Summary
from opcov.history.series import short
from opcov.history.sweeps import Row, Sweep
from opcov.records.counts import METRICS, Count
from opcov.support import templating

_MAP_WIDTH, _MAP_HEIGHT = 1000, 300


class Tile(NamedTuple):
    """Its place is in percent of the map."""

    row: Row
    lines: Count
    left: float
    top: float
    width: float
    height: float


def overview_page(summary: Summary, links: Mapping[str, str]) -> str:
    """`links` lead to the annotated source, by run."""
    return templating.render(
        "history/overview.html.j2",
        **vars(summary),
        links=links,
        labels=list(METRICS.values()),
        tiles=tiles,
        short=short,
    )


def tiles(sweep: Sweep) -> list[Tile]:
    """One for each operator with lines, as large as its share of them."""
    sized = [(row, row.counts.lines) for row in sweep.rows if row.counts and row.counts.lines.total]
    sized.sort(key=lambda entry: -entry[1].total)
    if not sized:
        return []
    areas = squarify.normalize_sizes([lines.total for _, lines in sized], _MAP_WIDTH, _MAP_HEIGHT)
    scales = {"x": _MAP_WIDTH, "y": _MAP_HEIGHT, "dx": _MAP_WIDTH, "dy": _MAP_HEIGHT}
    return [
        Tile(*entry, *(round(100 * box[side] / scale, 3) for side, scale in scales.items()))
        for entry, box in zip(
            sized, squarify.squarify(areas, 0, 0, _MAP_WIDTH, _MAP_HEIGHT), strict=True
        )
    ]
