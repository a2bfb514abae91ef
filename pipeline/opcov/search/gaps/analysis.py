"""A run's gaps, each with what the search knows about it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from opcov.coverage.arcs import line_arcs
from opcov.coverage.graphs import read_graphs
from opcov.coverage.lines import KernelLines, Line, load_line_data, source_lines
from opcov.records.runs import Run
from opcov.search.gaps.decisions import Decisions
from opcov.search.results import Call, Cause, LineWitnesses, SearchResult, Witness, result_for
from opcov.support.text import short_name

Kind = Literal["line", "decision", "exception"]
Reach = Literal["reached", "not_reached", "not_searched"]
NOT_COMPILED = "not run: no dtype or tiling key of this run has code for it"
_MAX_SOURCE_LENGTH = 160
_Verdict = tuple[Kind, Reach, Witness | None, Cause | None]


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
    what: str = ""
    """What did not happen, in the words of the source line."""
    conditions: int = 0
    """How many of `branches` belong to conditions that the user wrote, and not to a macro."""
    cause: Cause | None = None
    """None for an exception edge, and where no search looked for one."""
    goals: int = 0
    in_kernel: bool = False

    @property
    def size(self) -> int:
        return len(self.branches) or 1


@dataclass(frozen=True)
class Analysis:
    gaps: tuple[Gap, ...]
    search: SearchResult | None

    def tally(self) -> Counter[Kind]:
        return tally(self.gaps)

    def reachable(self) -> Counter[Kind]:
        return tally(gap for gap in self.gaps if gap.call)

    def next_best(self, most: int) -> list[tuple[Call, Counter[Kind]]]:
        """The cases that close the most lines, then decisions, each after those before it."""
        kinds: tuple[Kind, ...] = ("line", "decision")
        missing = {kind: sum(gap.goals for gap in self.gaps if gap.kind == kind) for kind in kinds}
        calls = self.search.calls if self.search else ()
        reach = [(call, int(call.goals, 16)) for call in calls if call.kind == "case"]
        chosen: list[tuple[Call, Counter[Kind]]] = []

        def gain(goals: int) -> tuple[int, ...]:
            return tuple((goals & missing[kind]).bit_count() for kind in kinds)

        while len(chosen) < most and (reach := [one for one in reach if any(gain(one[1]))]):
            call, goals = max(reach, key=lambda one: gain(one[1]))
            chosen.append((call, Counter(dict(zip(kinds, gain(goals), strict=True)))))
            missing = {kind: left & ~goals for kind, left in missing.items()}
        return chosen


def analyse(run: Run, artifacts: Path, *, unscored: bool = False) -> Analysis:
    """With `unscored`, also shape inference, headers and whatever else the run recorded."""
    data, search = load_line_data(run), result_for(run, artifacts)
    files = data.every_file if unscored else data.files
    gaps = (gap for path, lines in files.items() for gap in _in_file(run, path, lines, search))
    return Analysis(tuple(gaps), search)


def kernel_gaps(run: Run, *, unscored: bool = False) -> Iterator[Gap]:
    """With `unscored`, also in the headers that the kernel includes from elsewhere."""
    kernels = load_line_data(run).kernels or KernelLines()
    for path, lines in (kernels.every_file if unscored else kernels.files).items():
        text = source_lines(run, path)
        for line in lines:
            place = (path, line.function, line.number, _source(text, line.number))
            gap = partial(Gap, *place, reach="not_searched", in_kernel=True)
            missed = tuple(way for way, branch in enumerate(line.branches) if not branch.taken)
            if not line.hit:
                what = NOT_COMPILED if line.number in kernels.uncompiled[path] else "not run"
                yield gap("line", (), what=what)
            if missed:
                outcomes = " or ".join(dict.fromkeys(("true", "false")[way % 2] for way in missed))
                what = f"the condition was never {outcomes}"
                yield gap("decision", missed, what=what, conditions=len(missed))


def by_function(gaps: Sequence[Gap]) -> dict[str, dict[str, list[Gap]]]:
    """By file, and then by function in the order of their first gaps."""
    files: dict[str, dict[str, list[Gap]]] = {}
    for gap in gaps:
        files.setdefault(gap.path, {}).setdefault(gap.function, []).append(gap)
    return files


def tally(gaps: Iterable[Gap]) -> Counter[Kind]:
    counted: Counter[Kind] = Counter()
    for gap in gaps:
        counted[gap.kind] += gap.size
    return counted


def _in_file(
    run: Run, path: str, lines: Sequence[Line], search: SearchResult | None
) -> Iterator[Gap]:
    text = source_lines(run, path)
    file = next((file for file in (*run.files, *run.unscored) if file.path == path), None)
    graphs = read_graphs(run.gcno(file), [posixpath.basename(path)]) if file else []
    arcs, decisions = line_arcs(graphs, path), Decisions(path, text, lines, graphs)
    function = ""
    for line in lines:
        function = short_name(line.function) or function
        source = _source(text, line.number)
        known = search.files.get(path, {}).get(line.number) if search else None
        own = arcs.get(line.number)
        # Runs of format 1 marked only the first edge of an exception's path.
        graphed = own.branches if own and len(own.branches) == len(line.branches) else []
        thrown = {index for index, branch in enumerate(graphed) if branch.exceptional}
        for (kind, reach, witness, cause), alike in _missed(line, thrown, known, search).items():
            branches = tuple(index for index in alike if index is not None)
            what, conditions = "not run" if kind == "line" else "no exception was thrown", 0
            if kind == "decision":
                what, conditions = decisions.describe(line, own, branches)
            yield Gap(
                *(path, function, line.number, source, kind, branches, reach),
                call=search.calls[witness.call] if search and witness else None,
                alone=witness.alone if witness else True,
                what=what,
                conditions=conditions,
                cause=cause,
                goals=sum(map(known.goal, alike)) if known and reach == "reached" else 0,
            )


def _source(text: list[str], number: int) -> str:
    source = " ".join(text[number - 1].split()) if number <= len(text) else ""
    return source if len(source) <= _MAX_SOURCE_LENGTH else f"{source[:_MAX_SOURCE_LENGTH]}…"


def _missed(
    line: Line, thrown: set[int], known: LineWitnesses | None, search: SearchResult | None
) -> dict[_Verdict, list[int | None]]:
    """The line itself, as None, and its branches."""

    def verdict(kind: Kind, branch: int | None) -> _Verdict:
        # A toolkit's headers may give a line other branches than ours do; then numbers say nothing.
        if not (search and known) or (
            branch is not None and len(known.branches) != len(line.branches)
        ):
            return kind, "not_searched", None, None
        if witness := known.line if branch is None else known.branches[branch]:
            return kind, "reached", witness, Cause(kind="input")
        cause = None if kind == "exception" else search.cause_of(known.goal(branch))
        return kind, "not_reached", None, cause

    missed: dict[_Verdict, list[int | None]] = defaultdict(list)
    if not line.hit:
        missed[verdict("line", None)].append(None)
    for index, branch in enumerate(line.branches):
        if not branch.taken:
            kind: Kind = "exception" if branch.exception or index in thrown else "decision"
            missed[verdict(kind, index)].append(index)
    return missed
