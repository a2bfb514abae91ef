"""A run's gaps, each with what the search knows about it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from opcov.coverage.lines import Line, load_lines
from opcov.records.runs import Run, ScoredFile
from opcov.search.goals import LineArcs, line_arcs
from opcov.search.notes import read_graphs
from opcov.search.results import Call, LineWitnesses, SearchResult, Witness, result_for

Kind = Literal["line", "decision", "exception"]
Reach = Literal["reached", "not_reached", "not_searched"]
_MAX_SOURCE_LENGTH = 160


@dataclass(frozen=True)
class Gap:
    """A line that never ran, or those of its untaken branches that are alike in all else."""

    path: str
    function: str
    line: int
    source: str
    kind: Kind
    """An `exception` is a branch that only a C++ exception leads to; a `decision` is any other."""
    branches: tuple[int, ...]
    reach: Reach
    call: Call | None = None
    alone: bool = True
    """False if the call reaches it only after the cases before it."""

    @property
    def size(self) -> int:
        return len(self.branches) or 1


@dataclass(frozen=True)
class Analysis:
    gaps: tuple[Gap, ...]
    search: SearchResult | None

    def tally(self, path: str | None = None) -> Counter[Kind]:
        return _tally([gap for gap in self.gaps if path in (None, gap.path)])

    def reachable(self, path: str | None = None) -> Counter[Kind]:
        return _tally([gap for gap in self.gaps if gap.call and path in (None, gap.path)])


def analyse(run: Run, artifacts: Path) -> Analysis:
    lines, search = load_lines(run), result_for(run, artifacts)
    gaps = (gap for file in run.files for gap in _in_file(run, file, lines[file.path], search))
    return Analysis(tuple(gaps), search)


def by_function(gaps: Sequence[Gap]) -> dict[str, dict[str, list[Gap]]]:
    """By file, and then by function in the order of their first gaps."""
    files: dict[str, dict[str, list[Gap]]] = {}
    for gap in gaps:
        files.setdefault(gap.path, {}).setdefault(gap.function, []).append(gap)
    return files


def _tally(gaps: Sequence[Gap]) -> Counter[Kind]:
    tally: Counter[Kind] = Counter()
    for gap in gaps:
        tally[gap.kind] += gap.size
    return tally


def _in_file(
    run: Run, file: ScoredFile, lines: Sequence[Line], search: SearchResult | None
) -> Iterator[Gap]:
    # As bytes, since the compiler does not end a line at a form feed or a Unicode separator.
    text = dict(enumerate(run.source(file).read_bytes().splitlines(), 1))
    arcs = line_arcs(read_graphs(run.gcno(file)), file.path)
    known: Mapping[int, LineWitnesses] = search.files.get(file.path, {}) if search else {}
    for line in lines:
        source = " ".join(text.get(line.number, b"").decode(errors="replace").split())
        if len(source) > _MAX_SOURCE_LENGTH:
            source = f"{source[:_MAX_SOURCE_LENGTH]}…"
        missed = _missed(line, arcs.get(line.number, LineArcs()), known.get(line.number))
        for (kind, reach, witness), alike in groupby(missed, key=lambda entry: entry[1]):
            yield Gap(
                path=file.path,
                function=_short_name(line.function),
                line=line.number,
                source=source,
                kind=kind,
                branches=tuple(index for index, _ in alike if kind != "line"),
                reach=reach,
                call=search.calls[witness.call] if search and witness else None,
                alone=witness.alone if witness else True,
            )


def _missed(
    line: Line, arcs: LineArcs, known: LineWitnesses | None
) -> list[tuple[int, tuple[Kind, Reach, Witness | None]]]:
    def entry(kind: Kind, searched: bool, by: Witness | None) -> tuple[Kind, Reach, Witness | None]:
        return kind, "reached" if by else "not_reached" if searched else "not_searched", by

    missed = [] if line.hit else [(0, entry("line", bool(known), known.line if known else None))]
    # A toolkit's headers may give a line other branches than ours do; then numbers say nothing.
    witnesses = known.branches if known and len(known.branches) == len(line.branches) else ()
    graphed = arcs.branches if len(arcs.branches) == len(line.branches) else []
    branches = []
    for index, branch in enumerate(line.branches):
        if not branch.taken:
            exceptional = branch.exception or bool(graphed and graphed[index].exceptional)
            by = witnesses[index] if witnesses else None
            branches.append(
                (index, entry("exception" if exceptional else "decision", bool(witnesses), by))
            )
    return missed + sorted(branches, key=lambda item: repr(item[1]))


def _short_name(demangled: str) -> str:
    """Without the parameters, which can run to hundreds of characters."""
    name = demangled.replace("(anonymous namespace)::", "")
    depth = 0
    for place, character in enumerate(name):
        depth += (character == "<") - (character == ">")
        if character == "(" and depth <= 0 and not name[:place].endswith("operator"):
            return name[:place]
    return name
