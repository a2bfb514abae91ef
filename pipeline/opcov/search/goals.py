"""Goals: the lines and branches that gcov counts, as bits that the engine sets."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from opcov.coverage.arcs import Arcs, line_arcs
from opcov.coverage.counter_files import read_counters
from opcov.coverage.graphs import ENTRY, FlowGraph, read_graphs
from opcov.records.counts import METRICS, Count, Counts
from opcov.records.settings import Metric


class Goal(NamedTuple):
    path: str
    line: int
    metric: Metric | Literal["entered"]
    """`entered` stands for a function's own copy being called, which nobody scores."""
    branch: int = 0
    """For a line, which of the times that gcov counts it."""


class _Function(NamedTuple):
    graph: FlowGraph
    goals_by_arc: dict[int, list[int]]
    entered: int
    body: int
    """The goals of the source lines that it spans, wherever those were inlined."""


class Goals:
    """A set of goals is an int, whose bit n stands for `each[n]`."""

    def __init__(self, build: Path, objects: Mapping[str, str]) -> None:
        self.each: list[Goal] = []
        self._functions: dict[str, list[_Function]] = defaultdict(list)
        for path, stem in objects.items():
            graphs = read_graphs(build / f"{stem}.gcno", [posixpath.basename(path)])
            self._functions[f"{stem}.gcda"] += self._add(path, graphs)
        self.masks = {metric: self.where(metric=metric) for metric in METRICS}
        self.scored = sum(self.masks.values())
        self.favoured = 0
        """Those near which a search spends half of its effort."""

    def where(self, **fields: str) -> int:
        """The goals that have these values."""
        fits = (all(getattr(g, name) == value for name, value in fields.items()) for g in self.each)
        return int("".join("01"[fit] for fit in fits)[::-1] or "0", 2)

    def counts(self, reached: int, among: int = -1) -> Counts:
        def count(mask: int) -> Count:
            return Count(hit=(reached & mask).bit_count(), total=mask.bit_count())

        return Counts(**{metric: count(mask & among) for metric, mask in self.masks.items()})

    def among(self, reached: int) -> Iterator[Goal]:
        return (self.each[bit] for bit in bits(reached))

    def near(self, wanted: int) -> list[int]:
        """For each function that has one of these goals, the goal of its being called."""
        return [
            one.entered.bit_length() - 1
            for functions in self._functions.values()
            for one in functions
            if any(wanted >> bit & 1 for goals in one.goals_by_arc.values() for bit in goals)
        ]

    def objects(self) -> list[object]:
        """For the engine; see `Object` in engine/counters.h."""
        return [
            {"name": f"/{name}", "functions": list(map(_for_engine, functions))}
            for name, functions in self._functions.items()
        ]

    def counted_in(self, folder: Path) -> int:
        """What a program reached that ran with this GCOV_PREFIX."""
        reached, written = 0, list(folder.rglob("*.gcda"))
        for name, functions in self._functions.items():
            for gcda in (path for path in written if path.as_posix().endswith(f"/{name}")):
                counters = read_counters(gcda)
                for graph, goals, _, _ in functions:
                    for arc, count in graph.arc_counts(counters.get(graph.ident, ())).items():
                        reached |= sum(1 << bit for bit in goals.get(arc, ())) if count else 0
        return reached

    def in_uncalled_copies(self, reached: int) -> int:
        """Those that lie only in functions that were never called, but ran where inlined."""
        idle = others = 0
        for function in (one for functions in self._functions.values() for one in functions):
            own = sum(1 << bit for bit in set().union(*function.goals_by_arc.values()))
            if reached & function.body and not reached & function.entered:
                idle |= own
            else:
                others |= own
        return idle & ~others

    def _add(self, path: str, graphs: list[FlowGraph]) -> Iterator[_Function]:
        by_graph: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))

        def add(goal: Goal, arcs: Arcs) -> int:
            for graph, arc in set(arcs):
                by_graph[graph][arc].append(len(self.each))
            self.each.append(goal)
            return 1 << len(self.each) - 1

        lines = {}
        for number, line in line_arcs(graphs, path).items():
            lines[number] = add(Goal(path, number, "lines"), line.executed)
            for index, branch in enumerate(line.branches):
                add(Goal(path, number, "branches_executed", index), branch.executed)
                add(Goal(path, number, "branches_taken", index), branch.taken)
            for index, copy in enumerate(line.copies, 1):
                add(Goal(path, number, "lines", index), copy)
        for place in sorted(by_graph):
            graph = graphs[place]
            entry = [(place, arc) for arc in graph.exits()[ENTRY]]
            entered = add(Goal(path, graph.first_line, "entered"), entry)
            own = graph.source.endswith(posixpath.basename(path))
            span = range(graph.first_line, graph.last_line + 1) if own else ()
            yield _Function(graph, by_graph[place], entered, sum(lines.get(n, 0) for n in span))


def bits(goals: int) -> Iterator[int]:
    while goals:
        lowest = goals & -goals
        yield lowest.bit_length() - 1
        goals ^= lowest


def _for_engine(function: _Function) -> object:
    order, sums = function.graph.derivations()
    return {
        "ident": function.graph.ident,
        "counter_count": len(order) - len(sums),
        "derivations": [{"added": added, "subtracted": subtracted} for added, subtracted in sums],
        "goals_by_arc": [function.goals_by_arc.get(place, []) for place in order],
    }
