"""The control-flow graphs in a .gcno file."""

import itertools
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from opcov.coverage.counter_files import ARCS, BLOCKS, FUNCTION, LINES, NotesFile

ENTRY, EXIT = 0, 1


class Arc(NamedTuple):
    source: int
    target: int
    derived: bool
    """It has no counter, since its count follows from the others."""
    fake: bool
    """It stands for a call that does not return."""
    falls_through: bool


class Location(NamedTuple):
    block: int
    source: str
    lines: list[int]


@dataclass
class FlowGraph:
    ident: int
    symbol: str
    artificial: bool
    source: str
    first_line: int
    last_line: int
    gcc: int
    """The compiler's major version."""
    blocks: int = 0
    arcs: list[Arc] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)

    def exits(self) -> dict[int, list[int]]:
        """For each block, the places in `arcs` of those that leave it, in gcov's order."""
        exits = defaultdict(list)
        for place in sorted(range(len(self.arcs)), key=lambda place: self.arcs[place].target):
            exits[self.arcs[place].source].append(place)
        return exits

    def without_exceptions(self) -> set[int]:
        """The arcs that can be taken if nothing throws."""
        exits, arcs, seen, waiting = self.exits(), set(), {ENTRY}, [ENTRY]
        while waiting:
            leaving = exits[waiting.pop()]
            is_call = any(self.arcs[place].fake for place in leaving)
            for place in leaving:
                arc = self.arcs[place]
                if arc.fake or (is_call and not arc.falls_through):
                    continue
                arcs.add(place)
                if arc.target not in seen:
                    seen.add(arc.target)
                    waiting.append(arc.target)
        return arcs

    def derivations(self) -> tuple[list[int], list[tuple[list[int], list[int]]]]:
        """An order of the arcs, those with a counter first, and how the others follow.

        Each derived arc has the earlier ones to add and those to subtract, by place in that order.
        """
        counted = [place for place, arc in enumerate(self.arcs) if not arc.derived]
        known = {place: number for number, place in enumerate(counted)}
        entering, leaving = defaultdict(list), self.exits()
        for place, arc in enumerate(self.arcs):
            entering[arc.target].append(place)
        sums = []
        # The derived arcs form a tree, so some block always has just one of them left.
        waiting = sorted({*entering, *leaving})
        while waiting:
            block = waiting.pop()
            unknown = [place for place in entering[block] + leaving[block] if place not in known]
            if block in (ENTRY, EXIT) or len(unknown) != 1:
                continue
            (place,) = unknown
            arc = self.arcs[place]
            sides = [leaving[block], entering[block]]
            opposite, beside = sides if arc.target == block else reversed(sides)
            sums.append(([known[p] for p in opposite], [known[p] for p in beside if p != place]))
            known[place] = len(known)
            waiting += [arc.source, arc.target]
        return list(known), sums

    def arc_counts(self, counters: Sequence[int]) -> dict[int, int]:
        """How often each arc was followed, by its place in `arcs`. Empty if none was."""
        if not any(counters):
            return {}
        order, sums = self.derivations()
        counts = list(counters)
        for added, subtracted in sums:
            counts.append(sum(counts[n] for n in added) - sum(counts[n] for n in subtracted))
        return dict(zip(order, counts, strict=True))


@dataclass
class _Cursor:
    file: NotesFile
    offset: int

    def words(self, count: int) -> tuple[int, ...]:
        self.offset += 4 * count
        return self.file.words(self.offset - 4 * count, count)

    def text(self) -> str:
        size = self.words(1)[0] * self.file.unit
        self.offset += size
        return os.fsdecode(self.file.data[self.offset - size : self.offset].rstrip(b"\0"))


def read_graphs(gcno: Path, file_names: Collection[str] = ("",)) -> list[FlowGraph]:
    """`file_names` passes over the functions with no code from a file so named, to save time."""
    notes = NotesFile(gcno)
    names = [name for name in map(os.fsencode, file_names) if name in notes.data]
    return [
        _graph(notes, records)
        for records in _by_function(notes)
        if any(notes.data.find(name, records[0][1], sum(records[-1][1:])) >= 0 for name in names)
    ]


def _by_function(notes: NotesFile) -> Iterator[list[tuple[int, int, int]]]:
    records = list(notes.graph_records())
    starts = [place for place, (tag, _, _) in enumerate(records) if tag == FUNCTION or not place]
    return (records[start:end] for start, end in itertools.pairwise([*starts, len(records)]))


def _graph(notes: NotesFile, records: list[tuple[int, int, int]]) -> FlowGraph:
    record = _Cursor(notes, records[0][1])
    ident, _, _ = record.words(3)
    symbol = record.text()
    (artificial,) = record.words(1)
    source = record.text()
    first, _, last = record.words(3)
    graph = FlowGraph(ident, symbol, bool(artificial), source, first, last, notes.version.major)
    for tag, offset, size in records:
        record = _Cursor(notes, offset)
        if tag == BLOCKS:
            (graph.blocks,) = record.words(1)
        elif tag == ARCS:
            block, *pairs = record.words(size // 4)
            graph.arcs += [
                Arc(block, target, bool(flags & 1), bool(flags & 2), bool(flags & 4))
                for target, flags in zip(pairs[::2], pairs[1::2], strict=True)
            ]
        elif tag == LINES:
            graph.locations += _locations(record)
    return graph


def _locations(record: _Cursor) -> list[Location]:
    (block,) = record.words(1)
    locations: list[Location] = []
    while True:
        if line := record.words(1)[0]:
            locations[-1].lines.append(line)
        elif source := record.text():
            locations.append(Location(block, source, []))
        else:
            return locations
