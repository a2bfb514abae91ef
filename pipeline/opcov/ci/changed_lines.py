"""Whether the lines that changed were run."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from opcov.checkout.changes import COMPILED, SOURCE_SUFFIXES, Changes
from opcov.ci.beyond_host import Reasons, lines_beyond_host
from opcov.ci.statements import function_lines, silent_lines
from opcov.coverage import syntax
from opcov.coverage.counter_files import files_ending
from opcov.coverage.kernel_scoring import KernelScore
from opcov.coverage.lines import (
    SOURCES,
    Files,
    KernelLines,
    Line,
    load_line_data,
    merged,
    text_lines,
)
from opcov.records.counts import Count
from opcov.records.runs import Run
from opcov.support import storage

_KERNEL = "a kernel"
_CHANGED_SINCE = "it changed after the run"
# What a source in a folder of this name is, if no run measured it.
_OTHER_CODE = {
    "tests": "a test",
    "op_kernel": _KERNEL,
    "op_kernel_aicpu": "an AI CPU kernel",
    "aicpu": "an AI CPU kernel",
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
    """Sources that no run measured, with the reason. They fail the gate."""
    unmeasurable: dict[str, str]
    """Other files, with what each is."""
    inferred: Files
    """Changed lines that count although they are in no run's line data."""
    beyond_host: Reasons = field(default_factory=dict)
    """Changed lines that could not run, in files that were measured."""

    @property
    def excused(self) -> dict[str, str]:
        """All that fails no gate, with the reason, by file or by stretch of lines."""
        found = {}
        for path, reasons in self.beyond_host.items():
            for reason in dict.fromkeys(reasons.values()):
                numbers = [number for number in reasons if reasons[number] == reason]
                found[f"{path}:{_stretches(numbers)}"] = reason
        return found | self.unmeasurable

    @property
    def count(self) -> Count:
        return sum((file.count for file in self.files), Count())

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
    """Those that compiled it as host code, each of which keeps a copy."""
    in_kernel: bool = False
    beyond_host: dict[int, str] = field(default_factory=dict)
    left_out: dict[int, str] = field(default_factory=dict)
    """A kernel's lines for other chips."""

    def add(self, run: Run, lines: Iterable[Line]) -> None:
        self.lines = merged(self.lines, lines)
        self.runs.append(run)

    def add_kernel(self, path: str, kernels: KernelLines) -> None:
        self.lines, self.in_kernel = merged(self.lines, kernels.every_file[path]), True
        self.left_out |= kernels.left_out.get(path, {})


def changed_lines(
    changes: Changes, runs: Sequence[Run], untested: Sequence[KernelScore] = ()
) -> ChangedLines:
    """A line is covered if any of the runs ran it. `untested` are kernels that had no test."""
    evidence = _evidence(changes, runs, untested)
    files, unmeasured, inferred, beyond_host = [], {}, {}, {}
    unmeasurable = {
        path: "not C++"
        for path in changes.paths
        if not path.endswith(SOURCE_SUFFIXES) and (changes.root / path).exists()
    }
    words_of = functools.cache(lambda file: syntax.words(file.read_bytes()))
    for path, numbers in changes.lines.items():
        known = evidence.get(path)
        if not (known and (known.lines or known.in_kernel)) and (kind := _other_code(path)):
            if kind == _KERNEL and _changed_since(changes.root, path, runs):
                unmeasured[path] = _CHANGED_SINCE
            else:
                unmeasurable[path] = _kernel_kind(path, runs, untested) if kind == _KERNEL else kind
        elif known:
            source = (changes.root / path).read_bytes()
            # A kernel's line data already has every statement.
            if not known.in_kernel:
                callers = functools.partial(_words_of_callers, path, known.runs, words_of)
                inferred[path] = tuple(silent_lines(source, known.lines, numbers, callers))
            lines = merged(known.lines, inferred.get(path, ()))
            file, beyond_host[path] = _judged(path, source, numbers, lines, known)
            files.append(file)
        elif _changes_code(changes.root / path, numbers):
            unmeasured[path] = _why_unmeasured(changes.root, path, runs)
    return ChangedLines(
        changes,
        tuple(file for file in files if file.count.total),
        unmeasured,
        dict(sorted(unmeasurable.items())),
        inferred,
        {path: reasons for path, reasons in beyond_host.items() if reasons},
    )


def _judged(
    path: str, source: bytes, changed: frozenset[int], lines: Sequence[Line], known: Evidence
) -> tuple[ChangedFile, dict[int, str]]:
    """Also the changed lines that are beyond `host`, with the reason."""
    ran = {line.number: line.hit for line in lines if line.number in changed}
    excused = {n: why for n, why in known.left_out.items() if n in changed and n not in ran}
    excused |= {n: why for n, why in known.beyond_host.items() if ran.get(n) is False}
    counted = {number: hit for number, hit in ran.items() if number not in excused}
    text = dict(enumerate(text_lines(source, path), 1))
    uncovered = {n: text.get(n, "").strip() for n, hit in counted.items() if not hit}
    file = ChangedFile(path, Count.of(list(counted.values())), uncovered)
    return file, dict(sorted(excused.items()))


def _evidence(
    changes: Changes, runs: Sequence[Run], untested: Sequence[KernelScore]
) -> dict[str, Evidence]:
    current = functools.cache(lambda path: storage.file_digest(changes.root / path))
    found: dict[str, Evidence] = defaultdict(Evidence)
    for run in runs:
        read = [
            path
            for path in files_ending(run.folder / SOURCES, "")
            if path in changes.lines
            and storage.file_digest(run.folder / SOURCES / path) == current(path)
        ]
        if not (read and (run.files or run.unscored)):
            continue
        data = load_line_data(run)
        on_host, beyond = data.every_file, lines_beyond_host(run, data)
        for path in read:
            if data.kernels and path in data.kernels.every_file:
                found[path].add_kernel(path, data.kernels)
            # Another operator's source is compiled too, but without counters.
            if path in on_host or not path.endswith(COMPILED):
                found[path].add(run, on_host.get(path, ()))
            if path in beyond:
                found[path].beyond_host |= beyond[path]
    for kernels in filter(None, (one.lines for one in untested)):
        for path in kernels.every_file.keys() & changes.lines.keys():
            found[path].add_kernel(path, kernels)
    return found


def _kernel_kind(path: str, runs: Sequence[Run], untested: Sequence[KernelScore]) -> str:
    left_out = (*(run.kernels_left_out for run in runs), *(one.left_out for one in untested))
    if reasons := dict.fromkeys(files[path] for files in left_out if path in files):
        return f"kernel code; {', and '.join(reasons)}"
    return "kernel code that no run on host compiled"


def _stretches(numbers: Sequence[int]) -> str:
    groups = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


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
        numbers &= function_lines(source)
    text = syntax.without_comments(source).splitlines()
    return any(line.strip() for number, line in enumerate(text, 1) if number in numbers)


def _changed_since(root: Path, path: str, runs: Sequence[Run]) -> bool:
    digests = {storage.file_digest(run.folder / SOURCES / path) for run in runs} - {None}
    return bool(digests) and storage.file_digest(root / path) not in digests


def _why_unmeasured(root: Path, path: str, runs: Sequence[Run]) -> str:
    if _changed_since(root, path, runs):
        return _CHANGED_SINCE
    socs = sorted({run.soc for run in runs})
    return f"no run on {' or '.join(socs)} compiled it with counters" if socs else "nothing ran"
