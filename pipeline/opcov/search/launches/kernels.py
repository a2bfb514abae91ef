"""Running launches on the operator's kernel: which few, and what each one reached."""

import heapq
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.coverage.graphs import FlowGraph, read_graphs
from opcov.coverage.kernel_scoring import KernelScore, score_kernels
from opcov.records.runs import CaseResult
from opcov.search.cover import price_of
from opcov.search.engine import Observed
from opcov.search.launches.codec import LaunchEngine
from opcov.search.launches.model import Cells, Launch
from opcov.stages.build_tree import fresh_counters
from opcov.stages.rows import Trial, joined, run_rows
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.iterables import by_key
from opcov.support.text import counted
from opcov.targets.host.compiling import BuildError, Unit
from opcov.targets.host.kernels import package
from opcov.targets.host.kernels.binding import Combination, TensorType
from opcov.targets.host.kernels.survey import UnreadableError
from opcov.targets.host.kernels.variants import ARCH_MACROS

Line = tuple[str, int]
_MOST_VARIANTS = 64
_MOST_FAILED_COMPILES = 2
_MOST_STARTS = 4
_SECONDS_OF_A_ROW = 60
_ELEMENTS_WORTH_A_ROW = 30_000
_BLOCKS_WORTH_A_ROW = 16
_OP_DEF_NAMES = {"float32": "FLOAT", "bfloat16": "BF16", "float64": "DOUBLE"}


@dataclass(frozen=True)
class Ran:
    row: Cells
    result: CaseResult
    lines: frozenset[Line]
    """Of the operator's kernel."""


class Kernels:
    def __init__(self, ws: Workspace, launcher: LaunchEngine) -> None:
        self._ws = replace(ws, job=ws.job.replace(timeout=min(ws.job.timeout, _SECONDS_OF_A_ROW)))
        self._launcher, self.folder = launcher, ws.work / "search-kernels"
        build = ws.build.resolve()  # As the launcher spells it, so that it finds what is compiled.
        paths = (build / package.FOLDER / f"{one.type}.json" for one in launcher.codec.op_defs)
        every = (package.Bound.model_validate_json(p.read_bytes()) for p in paths if p.exists())
        self._variants = {
            one.kernel.type: one.variants(build)
            for one in every
            if one.measured and one.kernel.arch in ARCH_MACROS and ws.job.kernels
        }
        self._graphs: dict[str, dict[int, FlowGraph]] = {}
        self.compiled = self.passed_over = 0
        """How many forms of the kernel, and how many pairs of dtypes and key for want of one."""
        self.score = KernelScore()
        self.explanations: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self._variants)

    def compile(self, pool: Sequence[Observed], most: int) -> list[Observed]:
        """For so many compiles, the smallest launch of each key and dtypes that they serve."""
        units: dict[str, bool] = {}
        surveyed: set[Combination] = set()
        chosen, waiting = [], list(self._most_novel_first(pool))
        with self._ws.events.progress(f"Compiling at most {most} forms of the kernel") as update:
            for observed in waiting:
                launch, failed = self._launcher.launch(observed), Counter(units.values())[False]
                spent = max(len(units), len(surveyed)) >= most or failed >= _MOST_FAILED_COMPILES
                combination = self._combination(launch)
                if not combination or (spent and combination not in surveyed):
                    continue
                surveyed.add(combination)
                unit = self._unit(launch, combination, observed.tiling_key)
                if unit and unit.output not in units:
                    if spent:
                        continue
                    update(
                        f"{len(units) + 1}: {launch.tensors[0].dtype}, key {observed.tiling_key}"
                    )
                    builder = self._variants[launch.op_def.type].builder
                    units[unit.output] = not builder.try_compile([unit])
                elif unit and not units[unit.output]:
                    continue
                # With no unit, or one that failed, the launcher will say what is wrong.
                chosen.append(observed)
                if len(chosen) == _MOST_VARIANTS:
                    break
        self.compiled, self.passed_over = sum(units.values()), len(waiting) - len(chosen)
        return chosen

    def run(self, rows: Sequence[Cells], seconds: float, *, scored: bool = False) -> list[Ran]:
        """Those from the start of `rows` for which there is time."""
        if not rows:
            return []
        ws, folder, log = self._ws, self.folder, self.folder / "counters.log"
        if scored:
            storage.remove_tree(folder)
        storage.write_atomically(log, "")
        what = f"Running the kernel on at most {counted(len(rows), 'launch', 'launches')}"
        with ws.events.progress(what), ws.target.launching_kernels(folder) as env:
            trial = Trial(log, seconds, _MOST_STARTS if scored else len(rows))
            with fresh_counters(ws):
                outcome = joined(run_rows(ws, rows, folder, env, trial))
        if scored:
            self.score = score_kernels(folder, ws.job.soc, outcome)
            self.explanations = outcome.explanations
        lines = self._lines(log) if scored else {}
        return [
            Ran(rows[case.number - 1], case, frozenset(lines.get(case.number, ())))
            for case in outcome.cases
            if case.number
        ]

    def _most_novel_first(self, pool: Sequence[Observed]) -> Iterator[Observed]:
        """Each key comes once before any comes twice, and then each dtype of the first operand."""
        smallest: dict[int, Observed] = {}
        for one in sorted(pool, key=price_of):
            if (
                one.variant
                and self._launcher.codec.op_defs[one.candidate.api].type in self._variants
            ):
                smallest.setdefault(one.variant, one)
        waiting = [
            (one, (one.candidate.api, one.tiling_key), self._launcher.launch(one).tensors[0].dtype)
            for one in smallest.values()
        ]
        uses: Counter[object] = Counter()
        while waiting:
            best = min(waiting, key=lambda one: (uses[one[1]], uses[one[2]], one[0].quirks))
            waiting = [one for one in waiting if one is not best]
            uses.update(best[1:])
            yield best[0]

    def _combination(self, launch: Launch) -> Combination | None:
        def type_of(dtype: str, form: str) -> TensorType:
            return TensorType(_OP_DEF_NAMES.get(dtype, dtype.upper()), form)

        groups = (*launch.inputs, *launch.outputs)
        given = [type_of(one[0].dtype, one[0].format) if one else None for one in groups]
        return self._variants[launch.op_def.type].kernel.combination(given)

    def _unit(self, launch: Launch, combination: Combination, key: int) -> Unit | None:
        variants, key = self._variants[launch.op_def.type], key % 2**64
        try:
            instance = variants.survey(combination).instance(key)
        except (BuildError, UnreadableError):
            return None
        return variants.unit(combination, key, instance) if instance and not instance.cube else None

    def _lines(self, log: Path) -> Mapping[int, set[Line]]:
        """By the row's number. Counts that an earlier row had too can add no line."""
        files = self.score.lines.files if self.score.lines else {}
        own = {os.path.realpath(self._ws.root / path) for path in files}
        names, real = {Path(path).name for path in own}, dict[str, str]()
        reached: dict[int, set[Line]] = defaultdict(set)
        known: dict[str, set[Line]] = {}
        for entry in os.fsdecode(log.read_bytes()).split("\n")[:-1]:
            number, _, counted_there = entry.partition(" ")
            if counted_there not in known:
                numbers, _, gcda = counted_there.partition(":")
                ident, *counters = map(int, numbers.split())
                if gcda not in self._graphs:
                    graphs = read_graphs(Path(gcda).with_suffix(".gcno"), names)
                    self._graphs[gcda] = {graph.ident: graph for graph in graphs}
                known[counted_there] = lines = set[Line]()
                for source, numbers_run in _run_in(self._graphs[gcda].get(ident), counters):
                    if source not in real:
                        real[source] = os.path.realpath(source)
                    lines.update((real[source], n) for n in numbers_run if real[source] in own)
            reached[int(number)] |= known[counted_there]
        return reached


def _run_in(graph: FlowGraph | None, counters: Sequence[int]) -> Iterator[tuple[str, list[int]]]:
    if graph:
        counts = graph.arc_counts(counters)
        entered = {graph.arcs[arc].target for arc, count in counts.items() if count > 0}
        yield from ((one.source, one.lines) for one in graph.locations if one.block in entered)


def most_telling_first(pool: Sequence[Observed], first_boundary: int) -> Iterator[Observed]:
    """By the new boundaries for their cost. One that the key had with other dtypes counts less."""
    of_key: dict[object, int] = defaultdict(int)
    of_variant: dict[int, int] = defaultdict(int)

    def worth(one: Observed) -> float:
        boundaries = one.goals >> first_boundary
        new = (boundaries & ~of_key[one.candidate.api, one.tiling_key]).bit_count()
        gain = new + (boundaries & ~of_variant[one.variant]).bit_count() / 8
        cost = 1 + one.elements / _ELEMENTS_WORTH_A_ROW + one.blocks / _BLOCKS_WORTH_A_ROW
        return gain / (cost + one.quirks)

    waiting = sorted((-worth(one), place) for place, one in enumerate(pool))
    while waiting:
        promised, place = heapq.heappop(waiting)
        one = pool[place]
        if (now := worth(one)) == -promised and now:
            of_key[one.candidate.api, one.tiling_key] |= one.goals >> first_boundary
            of_variant[one.variant] |= one.goals >> first_boundary
            yield one
        elif now:
            heapq.heappush(waiting, (-now, place))


def a_few_of_each(pool: Sequence[Observed], most: int) -> list[Observed]:
    """The cheapest launches of each variant."""
    groups = by_key((one.variant, one) for one in sorted(pool, key=price_of))
    return [one for group in groups.values() for one in group[:most]]
