"""A run's kernel coverage, from the counters and the sources that it keeps."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opcov.coverage.counter_files import check_pair, read_counters
from opcov.coverage.graphs import FlowGraph, read_graphs
from opcov.coverage.kernel_syntax import Function, KernelSource, Statement
from opcov.coverage.lines import SOURCES, Branch, KernelLines, Line, counts_of
from opcov.coverage.syntax import Numbers
from opcov.records.kernels import (
    KERNELS,
    KernelObjects,
    MeasuredKernel,
    kernel_folder,
    kernel_objects,
    not_included,
)
from opcov.records.runs import KernelFile, TestOutcome
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.iterables import reachable


class Instance:
    """One compiled function's share of one source."""

    def __init__(self, graph: FlowGraph, followed: dict[int, int]) -> None:
        self._graph, self._followed, self._exits = graph, followed, graph.exits()
        self.counts: dict[int, int] = {}
        """By line, of its busiest block."""
        self._ending: dict[int, set[int]] = defaultdict(set)
        self._first_lines: dict[int, int] = {}

    def add(self, block: int, numbers: list[int]) -> None:
        count = self._times(self._exits[block])
        for number in numbers:
            self.counts[number] = max(self.counts.get(number, 0), count)
        self._first_lines.setdefault(block, numbers[0])
        self._ending[numbers[-1]].add(block)

    def outcomes(self, head: tuple[int, ...], body: range) -> tuple[int, int] | None:
        """How often the condition on these lines was true and false. None if it is constant."""
        arcs = self._graph.arcs
        blocks = sorted({block for number in head for block in self._ending.get(number, ())})
        ways = ([arc for arc in self._exits[block] if not arcs[arc].fake] for block in blocks)
        forks = [one for one in ways if len(one) > 1]
        if not forks:
            return None
        # With && and ||, the first fork is always passed, and any may lead to the body.
        targets = sorted(arcs[arc].target for arc in forks[-1])
        # A body with no code, such as a `break`, is the way that does not lead to the next block.
        then = next((b for b in targets if self._first_lines.get(b, 0) in body), targets[-1])
        true = self._times([arc for fork in forks for arc in fork if arcs[arc].target == then])
        return true, max(self._times(forks[0]) - true, 0)

    def _times(self, arcs: list[int]) -> int:
        return max(sum(self._followed.get(arc, 0) for arc in arcs), 0)


@dataclass
class Tally:
    """Of one source."""

    source: KernelSource
    _compiled: set[Statement] = field(default_factory=set)
    _times: Counter[Statement] = field(default_factory=Counter)
    _outcomes: Counter[tuple[Statement, int]] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._innermost = {n: one for one in self.source.functions for n in one.span}

    def add(self, instance: Instance, own: range) -> None:
        """`own` are the lines of the function itself. The others were inlined into it."""
        holders = (f for f in self.source.functions if own.start in f.span and own[-1] in f.span)
        itself = list(holders)[-1:] if own else []
        inlined = (self._innermost.get(n) for n in instance.counts if n not in own)
        counted = Numbers(instance.counts)
        for function in {*itself, *filter(None, inlined)}:
            for statement in function.statements:
                self._add(statement, function, instance, counted)

    def _add(self, one: Statement, function: Function, found: Instance, counted: Numbers) -> None:
        own = counted.within(range(one.lines[0], one.lines[-1] + 1))
        # A statement that leaves no code ran if the next one in its block did, or else the last.
        block = function.span if one.outermost else one.block
        own = own or counted.within(range(one.lines[0], block.stop))[:1]
        if not (own := own or counted.within(block)[-1:]):
            return
        self._compiled.add(one)
        times = max(found.counts[number] for number in own)
        self._times[one] += times
        if times and one.body is not None:
            entered = any(found.counts[number] for number in counted.within(one.body))
            constant = (times, 0) if entered else (0, times)
            outcomes = found.outcomes(one.lines, one.body) or constant
            self._outcomes.update({(one, way): count for way, count in enumerate(outcomes)})

    def lines(self) -> tuple[Line, ...]:
        counts: Counter[int] = Counter()
        names, branches = {}, defaultdict[int, list[Branch]](list)
        for function in self.source.functions:
            for one in function.statements:
                times = self._times[one]
                for number in one.lines:
                    counts[number], names[number] = max(counts[number], times), function.name
                ways = [self._outcomes[one, way] for way in (0, 1) if one.body is not None]
                branches[one.lines[0]] += (
                    Branch(taken=count > 0, count=count, executed=times > 0, exception=False)
                    for count in ways
                )
        return tuple(
            Line(number=n, hit=count > 0, count=count, function=names[n], branches=(*branches[n],))
            for n, count in sorted(counts.items())
        )

    def uncompiled(self) -> frozenset[int]:
        every = (one for function in self.source.functions for one in function.statements)
        compiled = {number for one in self._compiled for number in one.lines}
        return frozenset(number for one in every for number in one.lines) - compiled


@dataclass(frozen=True)
class KernelScore:
    lines: KernelLines | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    """Whole files, each with the reason."""

    @property
    def files(self) -> tuple[KernelFile, ...]:
        files = self.lines.files if self.lines else {}
        return tuple(KernelFile(path=p, counts=counts_of(own)) for p, own in files.items() if own)


def score_kernels(folder: Path, soc: str, outcome: TestOutcome | None) -> KernelScore:
    kept = kernel_objects(folder)
    if kept is None or not kept.kernels:
        return KernelScore()
    _check(folder, kept)
    copies = [name.partition("/")[2] for name in kept.digests if name.startswith(f"{SOURCES}/")]
    own = sorted(p for p in copies if any(p.startswith(f"{k.folder}/") for k in kept.kernels))
    tallies: dict[str, Tally] = {}

    def tally(path: str) -> Tally:
        if path not in tallies:
            text = (folder / SOURCES / path).read_bytes()
            tallies[path] = Tally(KernelSource(text, kept.kernels[0].macros))
        return tallies[path]

    left_out, counted = dict.fromkeys(own, not_included(soc)), set(kept.sources.values())
    reasons = {kernel.source: _why_beyond(kernel, outcome) for kernel in kept.kernels}
    for source, reason in reasons.items():
        reached = reachable([source], lambda p: _included(p, tally(p).source.includes, own))
        if reason:
            left_out |= dict.fromkeys(reached, reason)
        else:
            counted |= reached
    if all(reasons.values()):
        return KernelScore(None, left_out | dict.fromkeys(counted, min(reasons.values())))

    counting = {path: tally(path) for path in sorted(counted)}
    named = {posixpath.normpath(name): counting[path] for name, path in kept.sources.items()}
    for name in kept.objects:
        _count(folder / KERNELS / f"{name}.gcno", named)
    lines = KernelLines(
        files={path: one.lines() for path, one in counting.items() if path in own},
        others={path: one.lines() for path, one in counting.items() if path not in own},
        uncompiled={path: one.uncompiled() for path, one in counting.items()},
        left_out={path: one.source.left_out for path, one in counting.items()},
    )
    return KernelScore(lines, {path: why for path, why in left_out.items() if path not in counted})


def _check(folder: Path, kept: KernelObjects) -> None:
    for name, digest in kept.digests.items():
        if storage.file_digest(folder / name) != digest:
            raise OpcovError(
                f"{folder / name} is missing, or is not the file that the run wrote.",
                "Run `opcov run` again.",
            )
    for name in kept.objects:
        gcda = folder / KERNELS / f"{name}.gcda"
        check_pair(gcda.with_suffix(".gcno"), gcda if gcda.exists() else None)


def _why_beyond(kernel: MeasuredKernel, outcome: TestOutcome | None) -> str:
    """Empty if the kernel ran, or if it was up to the tests to run it."""
    outcome = outcome or TestOutcome()
    launches = [one for one in outcome.launches if one.type == kernel.type]
    if any(one.ran == "kernel" or not one.beyond_host for one in launches):
        return ""
    if launches:
        return launches[0].reason
    stopped = f"its host code stops at {outcome.lacking[0]}" if outcome.lacking else ""
    return kernel.beyond or (stopped and f"{stopped}, which host lacks")


def _included(path: str, names: Iterable[str], own: Sequence[str]) -> Iterator[str]:
    """The operator's own files among them, also where the name is that of the installed file."""
    folder = kernel_folder(path)
    installed = rf"^(\.\./)+{re.escape(Path(folder).parent.name)}/(op_kernel/)?"
    for name in names:
        places = [f"{parent}/{name}" for parent in Path(path).parents]
        places.append(f"{folder}/{re.sub(installed, '', name)}")
        yield from [place for place in map(posixpath.normpath, places) if place in own][:1]


def _count(gcno: Path, tallies: dict[str, Tally]) -> None:
    """`tallies` are by the compiler's name for a file."""
    counters = read_counters(gcno.with_suffix(".gcda"))
    for graph in read_graphs(gcno, set(map(posixpath.basename, tallies))):
        followed = graph.arc_counts(counters.get(graph.ident, ()))
        instances: dict[str, Instance] = {}
        for block, source, numbers in graph.locations:
            if numbers and not graph.artificial and posixpath.normpath(source) in tallies:
                if source not in instances:
                    instances[source] = Instance(graph, followed)
                instances[source].add(block, numbers)
        for source, instance in instances.items():
            body = range(graph.first_line, max(graph.first_line, graph.last_line) + 1)
            own = body if source == graph.source else range(0)
            tallies[posixpath.normpath(source)].add(instance, own)
