"""What is left when several runs of one operator count together, such as one of each suite."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from opcov.coverage.lines import Line, load_line_data
from opcov.records.runs import Run
from opcov.search.gaps.analysis import Analysis, Gap, analyse, kernel_gaps
from opcov.support.iterables import by_key


class _Seen(NamedTuple):
    """One line in one run."""

    run: Run
    line: Line
    gaps: list[Gap]

    def took(self, branch: int, of: "_Seen") -> bool:
        """Unit tests and other chips have builds of their own, which number branches otherwise."""
        builds = {(one.run.suite == "unit", one.run.soc) for one in (self, of)}
        alike = len(builds) == 1 and len(self.line.branches) == len(of.line.branches)
        return alike and self.line.branches[branch].taken


def left_by_all(runs: Sequence[Run], artifacts: Path, *, unscored: bool) -> Analysis:
    """The kernel's gaps too. A file has the lines that the first run with code in it counts."""
    analyses = [analyse(run, artifacts, unscored=unscored) for run in runs]
    places: dict[str, dict[int, list[_Seen]]] = {}
    for run, analysis in zip(runs, analyses, strict=True):
        own = (*analysis.gaps, *kernel_gaps(run, unscored=unscored))
        gaps, data = by_key(((gap.path, gap.line), gap) for gap in own), load_line_data(run)
        host, kernel = (
            (part.every_file if unscored else part.files) if part else {}
            for part in (data, data.kernels)
        )
        for path, lines in (*host.items(), *kernel.items()):
            counted = places.setdefault(path, {}) or None
            for line in lines:
                if counted is None or line.number in counted:
                    seen = _Seen(run, line, gaps.get((path, line.number), []))
                    places[path].setdefault(line.number, []).append(seen)
    left = (gap for lines in places.values() for seen in lines.values() for gap in _left(seen))
    return Analysis(tuple(left), next(filter(None, (one.search for one in analyses)), None))


def _left(seen: Sequence[_Seen]) -> Iterator[Gap]:
    def badness(one: _Seen) -> tuple[bool, bool, int]:
        conditions = sum(gap.conditions for gap in one.gaps)
        return not one.line.hit, bool(one.line.branches) != bool(seen[0].line.branches), conditions

    best = min(seen, key=badness)
    for gap in best.gaps:
        taken = (any(other.took(branch, best) for other in seen) for branch in gap.branches)
        if not (gap.branches and all(taken)):
            yield gap
