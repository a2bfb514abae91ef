"""Whether the lines that changed were run."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from opcov.checkout.changes import COMPILED, SOURCE_SUFFIXES, Changes
from opcov.ci import statements
from opcov.coverage.lines import SOURCES, Files, Line, load_line_data, merged, source_lines
from opcov.coverage.objects import files_ending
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
    inferred: Files
    """Changed lines that count although they are in no run's line data."""

    @property
    def count(self) -> Count:
        counts = [file.count for file in self.files]
        return Count(hit=sum(c.hit for c in counts), total=sum(c.total for c in counts))

    @property
    def figure(self) -> str:
        if (count := self.count).total:
            return f"{count.hit}/{count.total} {count.percent_text} ran"
        return "none measured" if self.unmeasured else "none to run"


@dataclass
class Evidence:
    """What is known of one source as it is now, from any kind of line data."""

    lines: tuple[Line, ...] = ()
    runs: list[Run] = field(default_factory=list)
    """Those that compiled it, each of which keeps a copy."""

    def add(self, run: Run, lines: Iterable[Line]) -> None:
        self.lines = merged(self.lines, lines)
        self.runs.append(run)


def changed_lines(changes: Changes, runs: Sequence[Run]) -> ChangedLines:
    """A line is covered if any of the runs ran it."""
    evidence = _host_evidence(changes, runs)
    files, unmeasured, inferred = [], {}, {}
    unmeasurable = {
        path: "not C++"
        for path in changes.paths
        if not path.endswith(SOURCE_SUFFIXES) and (changes.root / path).exists()
    }
    words_of = functools.cache(lambda file: statements.words(file.read_bytes()))
    for path, numbers in changes.lines.items():
        known = evidence.get(path)
        if not (known and known.lines) and (kind := _other_code(path)):
            unmeasurable[path] = kind
        elif known:
            source = (changes.root / path).read_bytes()
            callers = functools.partial(_words_of_callers, path, known.runs, words_of)
            inferred[path] = tuple(statements.silent_lines(source, known.lines, numbers, callers))
            counted = [n for n in merged(known.lines, inferred[path]) if n.number in numbers]
            text = dict(enumerate(source_lines(known.runs[0], path), 1))
            uncovered = {n.number: text.get(n.number, "").strip() for n in counted if not n.hit}
            files.append(ChangedFile(path, Count.of([n.hit for n in counted]), uncovered))
        elif _changes_code(changes.root / path, numbers):
            unmeasured[path] = _why_unmeasured(changes.root, path, runs)
    measured = tuple(file for file in files if file.count.total)
    return ChangedLines(changes, measured, unmeasured, dict(sorted(unmeasurable.items())), inferred)


def _host_evidence(changes: Changes, runs: Sequence[Run]) -> dict[str, Evidence]:
    current = functools.cache(lambda path: storage.file_digest(changes.root / path))
    found: dict[str, Evidence] = {}
    for run in runs:
        read = [
            path
            for path in files_ending(run.folder / SOURCES, "")
            if path in changes.lines
            and storage.file_digest(run.folder / SOURCES / path) == current(path)
        ]
        data = load_line_data(run).every_file if read and (run.files or run.unscored) else None
        for path in read:
            # Another operator's source is compiled too, but without counters.
            if data is not None and (path in data or not path.endswith(COMPILED)):
                found.setdefault(path, Evidence()).add(run, data.get(path, ()))
    return found


def _other_code(path: str) -> str | None:
    folders = PurePosixPath(path).parts[:-1]
    if kind := next((_OTHER_CODE[name] for name in folders if name in _OTHER_CODE), None):
        return kind
    if path.endswith("_def.cpp"):
        return "an operator's definition"
    if "examples" in folders:
        return "an example"
    return None if any(name in _HOST_FOLDERS for name in folders) else "not an operator's host code"


def _words_of_callers(
    path: str, runs: list[Run], words_of: Callable[[Path], set[bytes]]
) -> set[bytes]:
    """The compiler may drop a function of a header, or one that is private to its source."""
    trees = () if path.endswith(COMPILED) else (run.folder / SOURCES for run in runs)
    others = {name: tree / name for tree in trees for name in files_ending(tree, "")}
    return set().union(*(words_of(file) for name, file in others.items() if name != path))


def _changes_code(file: Path, numbers: frozenset[int]) -> bool:
    """Comments never run, nor does anything in a header but its functions."""
    source = file.read_bytes() if file.is_file() else b""
    if file.suffix not in COMPILED:
        numbers &= statements.function_lines(source)
    text = statements.without_comments(source).splitlines()
    return any(line.strip() for number, line in enumerate(text, 1) if number in numbers)


def _why_unmeasured(root: Path, path: str, runs: Sequence[Run]) -> str:
    digests = {storage.file_digest(run.folder / SOURCES / path) for run in runs} - {None}
    if digests and storage.file_digest(root / path) not in digests:
        return "it changed after the run"
    socs = sorted({run.soc for run in runs})
    return f"no run on {' or '.join(socs)} compiled it with counters" if socs else "nothing ran"
