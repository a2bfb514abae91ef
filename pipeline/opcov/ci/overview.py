"""The page of many operators: totals, a map and a table for each suite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import squarify

from opcov.ci.changed_lines import ChangedLines
from opcov.history.results import SUITE_TITLES
from opcov.history.series import change, short
from opcov.history.sweeps import Row, Sweep
from opcov.records.counts import METRICS, Count
from opcov.support import templating
from opcov.targets.kinds import TRAITS

_MAP_WIDTH, _MAP_HEIGHT = 1000, 300


@dataclass(frozen=True)
class Compared:
    """One suite's figures, beside those of the last sweep."""

    sweep: Sweep
    before: Sweep | None

    @property
    def title(self) -> str:
        return SUITE_TITLES[self.sweep.setup.suite]

    @property
    def modelled(self) -> bool:
        return any(t.modelled for name, t in TRAITS.items() if name == self.sweep.setup.target)

    @property
    def since(self) -> str:
        if not self.before:
            return ""
        revision = self.before.revision
        return f"{short(revision)} " * bool(revision) + f"of {self.before.created:%Y-%m-%d}"

    def changes(self) -> dict[str, tuple[str, float]]:
        """For each operator that both measured, the change in lines as text and in points."""
        was = self.before.measured if self.before else {}
        return {
            folder: (change(old.lines, now.lines), float(now.lines.percent - old.lines.percent))
            for folder, now in self.sweep.measured.items()
            if (old := was.get(folder))
        }


class Tile(NamedTuple):
    """Its place is in percent of the map."""

    row: Row
    lines: Count
    left: float
    top: float
    width: float
    height: float


def overview_page(
    suites: Sequence[Compared],
    links: Mapping[str, str],
    changed: ChangedLines | None,
    missed_gates: Sequence[str],
) -> str:
    """`links` lead to the annotated source, by run."""
    return templating.render(
        "history/overview.html.j2",
        suites=suites,
        links=links,
        changed=changed,
        missed_gates=missed_gates,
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
