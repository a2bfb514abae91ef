"""Goals: the lines and branches that gcov counts, each as the arcs that would make it count."""

import functools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from opcov.records.counts import METRICS, Count, Counts
from opcov.records.settings import Metric
from opcov.search.notes import ENTRY, EXIT, Graph, read_graphs

Arcs = list[tuple[int, int]]
"""Each is a graph's place in its file, and the arc's place in that graph."""


class BranchArcs(NamedTuple):
    taken: Arcs
    executed: Arcs
    exceptional: bool
    """Only a C++ exception leads here."""


@dataclass
class LineArcs:
    executed: Arcs = field(default_factory=list)
    branches: list[BranchArcs] = field(default_factory=list)
    exceptional: bool = True


class Goal(NamedTuple):
    path: str
    line: int
    metric: Metric
    branch: int = 0


def line_arcs(graphs: list[Graph], path: str) -> dict[int, LineArcs]:
    """The lines of one source file, by the rules of gcov's summary."""
    own = functools.cache(lambda name: f"/{posixpath.normpath(name)}".endswith(f"/{path}"))
    counted = {place: graph for place, graph in enumerate(graphs) if not graph.artificial}
    starts = Counter((graph.source, graph.first_line) for graph in counted.values())
    lines: dict[int, LineArcs] = defaultdict(LineArcs)
    touching: dict[tuple[int, int | None], Arcs] = defaultdict(list)
    ending: dict[tuple[int, int | None], Arcs] = defaultdict(list)
    for place, graph in counted.items():
        # Functions that share a start line are counted apart, and their branches not at all.
        shares_start = own(graph.source) and starts[graph.source, graph.first_line] > 1
        apart = range(graph.first_line, graph.last_line + 1) if shares_start else range(0)
        exits, normal = graph.exits(), graph.without_exceptions()
        normal_blocks = {ENTRY, *(graph.arcs[arc].target for arc in normal)}
        for block, source, numbers in sorted(graph.locations, key=lambda entry: entry.block):
            if not own(source) or not numbers:
                continue
            leaving = [(place, arc) for arc in exits[block]]
            for number in numbers:
                touching[number, place if number in apart else None] += leaving
                lines[number].exceptional &= block not in normal_blocks
            if block in (ENTRY, graph.blocks - 1):
                continue
            last = max(numbers)
            ending[last, place if last in apart else None] += leaving
            ways = [arc for arc in exits[block] if not graph.arcs[arc].fake]
            if len(ways) > 1 and last not in apart:
                lines[last].branches += [
                    BranchArcs([(place, arc)], leaving, arc not in normal) for arc in ways
                ]
    for key, arcs in touching.items():
        # If any block ends on a line, gcov counts only those.
        lines[key[0]].executed += ending.get(key, arcs)
    return dict(sorted(lines.items()))


class Goals:
    """A set of goals is an int, whose bit n stands for `each[n]`."""

    def __init__(self, build: Path, objects: Mapping[str, str]) -> None:
        self.each: list[Goal] = []
        self.flows: dict[str, list[Flow]] = {}
        """By the name of the object's .gcda."""
        for path, stem in objects.items():
            self.flows[f"{stem}.gcda"] = self._add(path, read_graphs(build / f"{stem}.gcno"))
        self.masks = {
            metric: sum(1 << bit for bit, goal in enumerate(self.each) if goal.metric == metric)
            for metric in METRICS
        }

    def counts(self, reached: int) -> Counts:
        return Counts(
            **{
                metric: Count(hit=(reached & mask).bit_count(), total=mask.bit_count())
                for metric, mask in self.masks.items()
            }
        )

    def among(self, reached: int) -> Iterator[Goal]:
        while reached:
            lowest = reached & -reached
            yield self.each[lowest.bit_length() - 1]
            reached ^= lowest

    def _add(self, path: str, graphs: list[Graph]) -> list["Flow"]:
        by_graph: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))

        def add(goal: Goal, arcs: Arcs) -> None:
            for graph, arc in set(arcs):
                by_graph[graph][arc].append(len(self.each))
            self.each.append(goal)

        for number, line in line_arcs(graphs, path).items():
            add(Goal(path, number, "lines"), line.executed)
            for index, branch in enumerate(line.branches):
                add(Goal(path, number, "branches_executed", index), branch.executed)
                add(Goal(path, number, "branches_taken", index), branch.taken)
        return [_flow(graphs[place], goals) for place, goals in sorted(by_graph.items())]


class Flow(NamedTuple):
    """One function for the engine. Arcs with a counter come first, then the derived ones."""

    ident: int
    counters: int
    derivations: list[tuple[list[int], list[int]]]
    """The earlier arcs to add, and those to subtract."""
    goals_by_arc: list[list[int]]


def _flow(graph: Graph, goals: Mapping[int, list[int]]) -> Flow:
    counted = [place for place, arc in enumerate(graph.arcs) if not arc.derived]
    known = {place: number for number, place in enumerate(counted)}
    entering, leaving = defaultdict(list), graph.exits()
    for place, arc in enumerate(graph.arcs):
        entering[arc.target].append(place)
    derivations = []
    # The derived arcs form a tree, so some block always has just one of them left.
    waiting = list(range(graph.blocks))
    while waiting:
        block = waiting.pop()
        unknown = [place for place in entering[block] + leaving[block] if place not in known]
        if block in (ENTRY, EXIT) or len(unknown) != 1:
            continue
        (place,) = unknown
        arc = graph.arcs[place]
        sides = [leaving[block], entering[block]]
        opposite, beside = sides if arc.target == block else reversed(sides)
        derivations.append(([known[p] for p in opposite], [known[p] for p in beside if p != place]))
        known[place] = len(known)
        waiting += [arc.source, arc.target]
    return Flow(graph.ident, len(counted), derivations, [goals.get(place, []) for place in known])
