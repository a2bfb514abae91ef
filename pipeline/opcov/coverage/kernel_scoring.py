"""A run's kernel coverage, from the counters and the sources that it keeps."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opcov.coverage.counter_files import check_pair, read_counters
from opcov.coverage.graphs import read_graphs
from opcov.coverage.kernel_counting import Instance, Tally
from opcov.coverage.kernel_syntax import KernelSource
from opcov.coverage.lines import SOURCES, KernelLines, counts_of
from opcov.records.kernels import (
    KERNELS,
    KernelObjects,
    MeasuredKernel,
    kernel_objects,
    not_included,
)
from opcov.records.runs import KernelFile, TestOutcome
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.iterables import reachable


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
    operator, _, _ = path.rpartition("/op_kernel/")
    installed = rf"^(\.\./)+{re.escape(posixpath.basename(operator))}/(op_kernel/)?"
    for name in names:
        places = [f"{parent}/{name}" for parent in Path(path).parents]
        places.append(f"{operator}/op_kernel/{re.sub(installed, '', name)}")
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
