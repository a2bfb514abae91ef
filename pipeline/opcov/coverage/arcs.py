"""The lines, branches and calls that gcov counts, each as the arcs that would make it count.

These are the only rules of counting: the score applies them to a run, and `search` to each call.
"""

import functools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from opcov.coverage.graphs import ENTRY, FlowGraph, Location

Arcs = list[tuple[int, int]]
"""Each is a graph's place in its file, and the arc's place in that graph."""

# From this GCC on, the summary adds the lines and branches of each instantiation to the file's.
_SUMS_INSTANTIATIONS = 13


class BranchArcs(NamedTuple):
    taken: Arcs
    executed: Arcs
    exceptional: bool
    """Only a C++ exception leads here."""


@dataclass
class LineArcs:
    executed: Arcs = field(default_factory=list)
    branches: list[BranchArcs] = field(default_factory=list)
    calls: list[Arcs] = field(default_factory=list)
    copies: list[Arcs] = field(default_factory=list)
    """Further times that the summary counts this line, once for each instantiation."""
    exceptional: bool = True
    symbol: str = ""
    """The function whose body holds the line, unless only inlined copies of it are left."""


def path_finder(paths: Iterable[str]) -> Callable[[str], str | None]:
    """From the compiler's name for a file to the longest of `paths` that it ends in."""
    known = set(paths)

    @functools.cache
    def find(name: str) -> str | None:
        parts = posixpath.normpath(name).split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((ending for ending in endings if ending in known), None)

    return find


def line_arcs(graphs: list[FlowGraph], path: str) -> dict[int, LineArcs]:
    return source_arcs(graphs, [path]).get(path, {})


def source_arcs(graphs: list[FlowGraph], paths: Iterable[str]) -> dict[str, dict[int, LineArcs]]:
    """The lines of those `paths` that have code in this object, by the rules of gcov's summary."""
    path_of = path_finder(paths)
    counted = {place: graph for place, graph in enumerate(graphs) if not graph.artificial}
    starts = Counter((graph.source, graph.first_line) for graph in counted.values())
    files: dict[str, dict[int, LineArcs]] = defaultdict(lambda: defaultdict(LineArcs))
    touching: dict[tuple[str, int, int | None], Arcs] = defaultdict(list)
    ending: dict[tuple[str, int, int | None], Arcs] = defaultdict(list)
    for place, graph in counted.items():
        exits, normal = graph.exits(), graph.without_exceptions()
        normal_blocks = {ENTRY, *(graph.arcs[arc].target for arc in normal)}
        for block, source, numbers in _locations(graph):
            if not (path := path_of(source)):
                continue
            body = range(graph.first_line, graph.last_line + 1) if source == graph.source else ()
            # Functions that share a start line, such as a template's, are counted apart.
            apart = body if starts[graph.source, graph.first_line] > 1 else ()
            lines, leaving = files[path], [(place, arc) for arc in exits[block]]
            for number in numbers:
                touching[path, number, place if number in apart else None] += leaving
                lines[number].exceptional &= block not in normal_blocks
                if number in body:
                    lines[number].symbol = graph.symbol
            if block in (ENTRY, graph.blocks - 1):
                continue
            last = max(numbers)
            ending[path, last, place if last in apart else None] += leaving
            if last in apart and graph.gcc < _SUMS_INSTANTIATIONS:
                continue
            ways = [arc for arc in exits[block] if not graph.arcs[arc].fake]
            lines[last].calls += [leaving] * (len(leaving) - len(ways))
            if len(ways) > 1:
                lines[last].branches += [
                    BranchArcs([(place, arc)], leaving, arc not in normal) for arc in ways
                ]
    for (path, number, copy), arcs in touching.items():
        # If any block ends on a line, gcov counts only those.
        deciding = ending.get((path, number, copy), arcs)
        files[path][number].executed += deciding
        if copy is not None and graphs[copy].gcc >= _SUMS_INSTANTIATIONS:
            files[path][number].copies.append(deciding)
    return {path: dict(sorted(lines.items())) for path, lines in files.items()}


def _locations(graph: FlowGraph) -> Iterator[Location]:
    """GCC omits a line whose number equals the one before, even from another file.

    gcov then counts the block's branches once more on that earlier line.
    """
    earlier = None
    for location in sorted(graph.locations, key=lambda entry: entry.block):
        if location.lines:
            earlier = location
        if earlier and earlier.block == location.block:
            yield earlier
