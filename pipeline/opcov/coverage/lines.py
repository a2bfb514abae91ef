"""Coverage line by line, as gcov's summary counts it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from opcov.records.counts import Count, Counts
from opcov.records.runs import Run
from opcov.support import storage
from opcov.support.errors import OpcovError

LINES_FILE = "lines.json"
SOURCES = "sources"


# Not pydantic models, which take six times the memory: a sweep holds half a million of these.
@dataclass(frozen=True, slots=True, kw_only=True)
class Branch:
    taken: bool
    count: int = 0
    executed: bool | None = None
    """Whether its condition was evaluated. None in a run that did not record it."""
    exception: bool
    """Only a C++ exception leads here."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    number: int
    hit: bool
    count: int = 0
    function: str
    branches: tuple[Branch, ...] = ()


Files = dict[str, tuple[Line, ...]]


class KernelLines(storage.Model):
    files: Files = Field(default_factory=dict)
    """The operator's own."""
    others: Files = Field(default_factory=dict)
    """Those that it includes from elsewhere in the checkout."""
    uncompiled: dict[str, frozenset[int]] = Field(default_factory=dict)
    """The lines that no compiled dtype or tiling key has code for."""
    left_out: dict[str, dict[int, str]] = Field(default_factory=dict)
    """Lines that cannot run on this chip's vector cores, each with the reason."""

    @property
    def every_file(self) -> Files:
        return self.files | self.others


class LineData(storage.Record):
    format: int = 2
    files: Files
    """The scored files."""
    others: Files | None = None
    """The checkout's other files with code in the run. None in a run that did not record them."""
    kernels: KernelLines | None = None
    """None if no kernel was measured."""

    @property
    def every_file(self) -> Files:
        return self.files | (self.others or {})


def load_line_data(run: Run) -> LineData:
    path = run.folder / LINES_FILE
    if not path.exists():
        state = "was pruned" if run.pruned else "has not been scored"
        raise OpcovError(
            f"Run {run.id} {state}, so it has no line data.",
            "Measure that commit again." if run.pruned else f"Run `opcov coverage --run {run.id}`.",
        )
    return storage.load_record(path, LineData)


def source_lines(run: Run, path: str) -> list[str]:
    """The text that the run's line numbers refer to."""
    return text_lines((run.folder / SOURCES / path).read_bytes(), path)


def text_lines(source: bytes, path: str) -> list[str]:
    # Split as bytes, since the compiler ends no line at a form feed or a Unicode separator.
    data = b"\n".join(source.splitlines())
    try:
        return storage.decode(data, path).split("\n")
    except OpcovError:  # The compiler takes any bytes in a comment.
        return data.decode(errors="replace").split("\n")


def counts_of(lines: Sequence[Line]) -> Counts:
    branches = [branch for line in lines for branch in line.branches]
    return Counts(
        lines=Count.of([line.hit for line in lines]),
        branches_executed=Count.of([branch.executed or branch.taken for branch in branches]),
        branches_taken=Count.of([branch.taken for branch in branches]),
    )


def merged(first: Iterable[Line], second: Iterable[Line]) -> tuple[Line, ...]:
    """One file as two objects or runs saw it. A line is covered if either ran it.

    Two compilations give a line different branches, so those of the better one stand.
    """
    found = {line.number: line for line in first}
    for line in second:
        if other := found.get(line.number):
            better = max(other, line, key=lambda one: (one.hit, _share_taken(one)))
            line = replace(better, count=line.count + other.count)
        found[line.number] = line
    return tuple(found[number] for number in sorted(found))


def merged_files(parts: Iterable[Files]) -> Files:
    files: Files = {}
    for part in parts:
        for path, lines in part.items():
            files[path] = merged(files[path], lines) if path in files else lines
    return files


def _share_taken(line: Line) -> float:
    return sum(branch.taken for branch in line.branches) / (len(line.branches) or 1)
