"""Whether the lines that changed were run."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from opcov.checkout.changes import COMPILED, SOURCE_SUFFIXES, Changes
from opcov.ci import unbuilt
from opcov.coverage.lines import SOURCES, Files, Line, load_line_data, merged, source_lines
from opcov.records.counts import Count
from opcov.records.runs import Run
from opcov.support import storage

# Why a source in a folder of this name is never measured.
_OTHER_CODE = {
    "tests": "a test",
    "op_kernel": "a kernel",
    "op_kernel_aicpu": "a kernel",
    "aicpu": "a kernel",
    "op_graph": "graph code",
    "graph_fusion": "graph code",
    "stub": "a stub",
    "scripts": "part of a script",
    "torch_extension": "a framework's plug-in",
    "framework": "a framework's plug-in",
}
_HOST_FOLDERS = ("op_api", "op_host", "common")


@dataclass(frozen=True)
class ChangedFile:
    path: str
    count: Count
    uncovered: dict[int, str]
    """The source of each changed line that never ran."""


@dataclass(frozen=True)
class ChangedLines:
    changes: Changes
    files: tuple[ChangedFile, ...]
    unmeasured: dict[str, str]
    """Host sources that no run measured, with the reason. They fail the gate."""
    unmeasurable: dict[str, str]
    """Other files, with what each is."""
    dropped: Files
    """Lines of functions that nothing calls, which are in no run's line data."""

    @property
    def count(self) -> Count:
        counts = [file.count for file in self.files]
        return Count(hit=sum(c.hit for c in counts), total=sum(c.total for c in counts))

    @property
    def figure(self) -> str:
        if (count := self.count).total:
            return f"{count.hit}/{count.total} {count.percent_text} ran"
        return "none measured" if self.unmeasured else "none to run"


def changed_lines(changes: Changes, runs: Sequence[Run]) -> ChangedLines:
    """A line is covered if any of the runs ran it."""
    lines, readers = _evidence(changes, runs)
    files, unmeasured, dropped = [], {}, {}
    unmeasurable = {
        path: "not C++"
        for path in changes.paths
        if not path.endswith(SOURCE_SUFFIXES) and (changes.root / path).exists()
    }
    for path, numbers in changes.lines.items():
        if not lines.get(path) and (kind := _other_code(path)):
            unmeasurable[path] = kind
        elif path in readers:
            dropped[path] = _dropped(changes.root, path, lines, readers[path])
            counted = [n for n in merged(lines.get(path, ()), dropped[path]) if n.number in numbers]
            text = dict(enumerate(source_lines(readers[path][0], path), 1))
            uncovered = {n.number: text.get(n.number, "").strip() for n in counted if not n.hit}
            files.append(ChangedFile(path, Count.of([n.hit for n in counted]), uncovered))
        elif _changes_code(changes.root / path, numbers):
            unmeasured[path] = _why_unmeasured(changes.root, path, runs)
    measured = tuple(file for file in files if file.count.total)
    return ChangedLines(changes, measured, unmeasured, dict(sorted(unmeasurable.items())), dropped)


def _evidence(changes: Changes, runs: Sequence[Run]) -> tuple[Files, dict[str, list[Run]]]:
    """For each changed source its lines, and the runs that measured it as it is now."""
    current = functools.cache(lambda path: storage.file_digest(changes.root / path))
    lines: Files = {}
    readers: dict[str, list[Run]] = {}
    for run in runs:
        read = [
            path
            for path in changes.lines
            if (copy := storage.file_digest(run.folder / SOURCES / path)) and copy == current(path)
        ]
        data = load_line_data(run) if read and (run.files or run.unscored) else None
        for path in read:
            # Another operator's source is compiled too, but without counters.
            if data and (path in data.every_file or not path.endswith(COMPILED)):
                lines[path] = merged(lines.get(path, ()), data.every_file.get(path, ()))
                readers.setdefault(path, []).append(run)
    return lines, readers


def _other_code(path: str) -> str | None:
    folders = PurePosixPath(path).parts[:-1]
    if kind := next((_OTHER_CODE[name] for name in folders if name in _OTHER_CODE), None):
        return kind
    if path.endswith("_def.cpp"):
        return "an operator's definition"
    if "examples" in folders:
        return "an example"
    return None if any(name in _HOST_FOLDERS for name in folders) else "not an operator's host code"


def _dropped(root: Path, path: str, lines: Files, runs: list[Run]) -> tuple[Line, ...]:
    @functools.cache
    def users() -> bytes:
        """What could call a function of this file that the compiler was free to drop."""
        trees = () if path.endswith(COMPILED) else (run.folder / SOURCES for run in runs)
        others = {p.relative_to(tree): p for tree in trees for p in tree.rglob("*") if p.is_file()}
        texts = (p.read_bytes() for p in (others | {Path(path): root / path}).values())
        return b"\n".join(map(unbuilt.without_comments, texts))

    def is_used(name: bytes) -> bool:
        return len(re.findall(rb"\b%s\b" % re.escape(name), users())) > 1

    counted = {line.number for line in lines.get(path, ())}
    return tuple(unbuilt.dropped_lines((root / path).read_bytes(), counted, is_used))


def _changes_code(file: Path, numbers: frozenset[int]) -> bool:
    """Comments never run, nor does anything in a header but its functions."""
    source = file.read_bytes() if file.is_file() else b""
    if file.suffix not in COMPILED:
        numbers &= unbuilt.function_lines(source)
    text = unbuilt.without_comments(source).splitlines()
    return any(line.strip() for number, line in enumerate(text, 1) if number in numbers)


def _why_unmeasured(root: Path, path: str, runs: Sequence[Run]) -> str:
    digests = {storage.file_digest(run.folder / SOURCES / path) for run in runs} - {None}
    if digests and storage.file_digest(root / path) not in digests:
        return "it changed after the run"
    socs = sorted({run.soc for run in runs})
    return f"no run on {' or '.join(socs)} compiled it with counters" if socs else "nothing ran"
