"""One object's counters as lines and counts."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from opcov.coverage.arcs import Arcs, BranchArcs, LineArcs, source_arcs
from opcov.coverage.counter_files import read_counters
from opcov.coverage.graphs import FlowGraph, read_graphs
from opcov.coverage.lines import Branch, Line, counts_of
from opcov.records.counts import Count, Counts
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

_SYMBOLS_PER_CALL = 500
_MANGLED = re.compile(r"_Z[\w.$]{,2000}")


class Counted(NamedTuple):
    """One source file's share of an object."""

    lines: tuple[Line, ...] = ()
    counts: Counts = Counts()
    calls: Count = Count()


def count_object(gcno: Path, paths: Collection[str]) -> dict[str, Counted]:
    """Those of `paths` that have code in the object. With no .gcda beside it, nothing ran."""
    gcda = gcno.with_suffix(".gcda")
    counters = read_counters(gcda) if gcda.exists() else {}
    try:
        graphs = read_graphs(gcno, {posixpath.basename(path) for path in paths})
        followed = [graph.arc_counts(counters.get(graph.ident, ())) for graph in graphs]
    except (IndexError, ValueError):
        raise OpcovError(
            f"{gcno.name} is damaged: its graphs do not hold together.", "Build and run again."
        ) from None
    files = source_arcs(graphs, paths)
    names = _demangled({line.symbol for lines in files.values() for line in lines.values()})
    return {path: _counted(lines, graphs, followed, names) for path, lines in files.items()}


def _counted(
    lines: dict[int, LineArcs],
    graphs: list[FlowGraph],
    followed: list[dict[int, int]],
    names: dict[str, str],
) -> Counted:
    def reached(arcs: Arcs) -> bool:
        return any(followed[graph].get(arc) for graph, arc in arcs)

    def times(arcs: Arcs) -> int:
        """The line's busiest block, summed over the functions that have a copy of it."""
        blocks: Counter[tuple[int, int]] = Counter()
        for graph, arc in set(arcs):
            blocks[graph, graphs[graph].arcs[arc].source] += followed[graph].get(arc, 0)
        busiest = {graph: count for (graph, _), count in reversed(blocks.most_common())}
        return max(sum(busiest.values()), 1)

    def branch(arcs: BranchArcs) -> Branch:
        ((graph, arc),) = arcs.taken
        count = followed[graph].get(arc, 0)
        executed = reached(arcs.executed)
        return Branch(taken=count != 0, count=count, executed=executed, exception=arcs.exceptional)

    def line(number: int, arcs: LineArcs) -> Line:
        hit = reached(arcs.executed)
        return Line(
            number=number,
            hit=hit,
            count=times(arcs.executed) if hit else 0,
            function=names.get(arcs.symbol, ""),
            branches=tuple(map(branch, arcs.branches)),
        )

    found = tuple(line(*entry) for entry in lines.items())
    hits = [reached(each) for arcs in lines.values() for each in (arcs.executed, *arcs.copies)]
    calls = [reached(call) for arcs in lines.values() for call in arcs.calls]
    counts = counts_of(found).replace(lines=Count.of(hits))
    return Counted(found, counts, Count.of(calls))


def _demangled(symbols: set[str]) -> dict[str, str]:
    names = {symbol: symbol for symbol in symbols}
    mangled = [symbol for symbol in symbols if _MANGLED.fullmatch(symbol)]
    for start in range(0, len(mangled), _SYMBOLS_PER_CALL):
        batch = mangled[start : start + _SYMBOLS_PER_CALL]
        plain = capture(Command(["c++filt", "--no-verbose", *batch])).stdout.splitlines()
        names.update(zip(batch, plain, strict=False))
    return names
