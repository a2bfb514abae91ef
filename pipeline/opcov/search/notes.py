"""The control-flow graphs in a .gcno file."""

import os
from collections import defaultdict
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
class Graph:
    ident: int
    artificial: bool
    source: str
    first_line: int
    last_line: int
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


def read_graphs(gcno: Path) -> list[Graph]:
    notes = NotesFile(gcno)
    graphs: list[Graph] = []
    for tag, offset, size in notes.graph_records():
        record = _Cursor(notes, offset)
        if tag == FUNCTION:
            graphs.append(_function(record))
        elif tag == BLOCKS:
            (graphs[-1].blocks,) = record.words(1)
        elif tag == ARCS:
            block, *pairs = record.words(size // 4)
            graphs[-1].arcs += [
                Arc(block, target, bool(flags & 1), bool(flags & 2), bool(flags & 4))
                for target, flags in zip(pairs[::2], pairs[1::2], strict=True)
            ]
        elif tag == LINES:
            graphs[-1].locations += _locations(record)
    return graphs


def _function(record: _Cursor) -> Graph:
    ident, _, _ = record.words(3)
    record.text()
    (artificial,) = record.words(1)
    source = record.text()
    first_line, _, last_line = record.words(3)
    return Graph(ident, bool(artificial), source, first_line, last_line)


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
