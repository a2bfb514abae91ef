"""The search from the OpDef: through shape inference and tiling, and then into the kernel."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from opcov.cases.importers import ttk
from opcov.coverage.lines import counts_of
from opcov.records.counts import Count
from opcov.search import labels
from opcov.search.candidates import Corpus
from opcov.search.cover import added_goals, covering_cases, union
from opcov.search.engine import Budget, Observed, Suspect
from opcov.search.harness import Harness
from opcov.search.launches import findings
from opcov.search.launches.api import ApiLaunches
from opcov.search.launches.codec import STATUSES, LaunchEngine
from opcov.search.launches.kernels import Kernels, Line, Ran, a_few_of_each, most_telling_first
from opcov.search.launches.model import Cells
from opcov.search.launches.seeds import plain_launches
from opcov.search.results import Call, Launches
from opcov.search.triage import Fault, distinct, triage, with_sanitizers
from opcov.support.text import counted

_SHARE_FOR_BOUNDARIES = 0.3
_LEAST_COMPILES = 4
_ROWS_A_SECOND, _LEAST_ROWS = 50, 100
_OF_THE_API = 2
_MOST_BLOCKS = 65535


@dataclass
class Found:
    summary: Launches
    rows: list[Cells]
    reached: int
    """The goals of host code that the rows reach."""
    findings: list[Call]
    runtime_faults: list[Call]
    gone: list[str]
    seconds: float


@dataclass
class _KernelPart:
    runs: list[tuple[Observed, Ran]] = field(default_factory=list)
    pool: list[Observed] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    candidates: int = 0
    seconds: float = 0


def search_launches(
    harness: Harness,
    budget: Budget,
    kernel_seconds: float,
    api_pool: Sequence[Observed],
    earlier: Sequence[Call],
) -> Found:
    """`budget` is for host code. `earlier` are the last search's findings of launches."""
    launcher = harness.launcher
    assert launcher is not None
    codec, kernels = launcher.codec, Kernels(harness.ws, launcher)
    api = ApiLaunches(harness.engine, launcher, api_pool) if harness.engine else None
    validity = findings.Validity(
        launcher, api if harness.is_handwritten else None, harness.launches
    )
    corpus = Corpus(harness.artifacts, f"{harness.profile.name}-launches", harness.soc, codec)
    again = list(filter(None, (findings.candidate_of(one, launcher) for one in earlier)))
    plain = codec.encode_all(x for one in codec.definitions for x in plain_launches(one))
    seeds = [*again, *corpus.candidates, *plain, *codec.encode_all(harness.launches)]
    seeds += (one.candidate for one in (api.seeds if api else ()))

    share = 1 - _SHARE_FOR_BOUNDARIES * bool(kernels)
    first = Budget(
        budget.seed + corpus.tried, budget.candidates + len(seeds), budget.seconds * share
    )
    title = f"Searching the shape inference and tiling of {harness.profile.name}"
    with harness.exploring(title) as show:
        explored = launcher.explore(first, list(dict.fromkeys(seeds)), keep=True, on_progress=show)
    pool = launcher.replay(explored.kept)
    part = _KernelPart()
    if kernels:
        rest = replace(first, seconds=budget.seconds - first.seconds)
        wanted = [x for x in launcher.replay(again) if x.variant]
        part = _run_kernels(launcher, kernels, pool, wanted, api, rest, kernel_seconds)
    pool += part.pool
    suspects = [*explored.suspects, *part.suspects]
    tried = explored.progress.candidates + part.candidates
    corpus.save([*(one.candidate for one in suspects), *explored.kept], [], tried)

    faults = _host_faults(harness, suspects, pool, replace(budget, candidates=tried))
    crashes = list(findings.of_crashes(faults, validity))
    blamed = [one.diagnosis.operators_fault for one in faults]
    found = [*findings.of_kernels(part.runs, kernels, validity)]
    found += itertools.compress(crashes, blamed)
    seen = {one.identity for one in found}
    missing = [one for one in earlier if one.identity not in seen]
    recurs = findings.recurring(harness, missing)
    rows, reached = _suite(launcher, pool, part.runs)

    host = [path for path, layer in harness.profile.scored_files().items() if layer == "host"]
    masks = {path: launcher.goals.where(path=path) for path in host}
    accepted = {one.candidate.api for one in pool if one.status == 0}
    summary = Launches(
        accepted={one.type: api in accepted for api, one in enumerate(codec.op_defs)},
        candidates=tried,
        kept=len(rows),
        total=launcher.goals.counts(reached, sum(masks.values())),
        files={path: launcher.goals.counts(reached, mask) for path, mask in masks.items()},
    )
    return Found(
        _with_kernels(summary, kernels, len(part.runs)),
        rows,
        reached,
        [*found, *itertools.compress(missing, recurs)],
        [one for one, theirs in zip(crashes, blamed, strict=True) if not theirs],
        [one.note for one, still in zip(missing, recurs, strict=True) if not still],
        explored.progress.seconds + part.seconds,
    )


def _run_kernels(
    launcher: LaunchEngine,
    kernels: Kernels,
    pool: Sequence[Observed],
    wanted: Sequence[Observed],
    api: ApiLaunches | None,
    budget: Budget,
    seconds: float,
) -> _KernelPart:
    """Tiling finds the boundaries, and only of those kernels that there was time to compile."""
    smallest = kernels.compile(pool, _LEAST_COMPILES + round(2.5 * seconds))
    if not (variants := {one.variant for one in smallest}):
        return _KernelPart()
    near = [one for one in pool if one.variant in variants]
    starts = [one.candidate for one in near]
    explored = launcher.explore(budget, starts, keep=True, variants=sorted(variants))
    edges = launcher.replay(explored.boundaries)
    made = [one for one in (api.seeds if api else ()) if one.variant in variants]
    usable = [one for one in (*near, *edges) if one.variant in variants]
    telling = most_telling_first(usable, len(launcher.goals.each))
    most = _LEAST_ROWS + round(_ROWS_A_SECOND * seconds)
    ordered = (
        *wanted,
        *smallest,
        *a_few_of_each(made, _OF_THE_API),
        *itertools.islice(telling, most),
    )
    chosen = [x for x in {x.candidate: x for x in ordered}.values() if _can_be_a_row(launcher, x)]
    # Signs and zeros take some kernels down other lines.
    rows = [launcher.launch(x).row(plain_data=n % 3 < 2) for n, x in enumerate(chosen)]
    runs = list(zip(chosen, kernels.run(rows, seconds, scored=True), strict=False))
    known = union(pool)
    news = [one for one in launcher.replay(explored.kept) if one.goals & ~known]
    progress = explored.progress
    return _KernelPart(runs, news, explored.suspects, progress.candidates, progress.seconds)


def _host_faults(
    harness: Harness, suspects: Sequence[Suspect], pool: Sequence[Observed], spent: Budget
) -> list[Fault]:
    launcher = harness.launcher
    assert launcher is not None
    found = triage(launcher, suspects, harness.root)
    with harness.events.progress("Replaying the kept launches under the sanitizers"):
        if sanitized := harness.sanitized_launcher:
            kept = [one.candidate for one in pool if one.answered and one.candidate.conforms]
            covered = {one.api for one in kept}
            if len(covered) == len(launcher.codec.op_defs):  # The engine needs a start for each.
                found = with_sanitizers(found, launcher, sanitized, kept, spent, harness.root)
    return distinct([one for one in found if one.observed.candidate.conforms])


def _can_be_a_row(launcher: LaunchEngine, observed: Observed) -> bool:
    """A cell's length has a limit."""
    with contextlib.suppress(ValueError):
        return bool(ttk.read_row(launcher.launch(observed).row()))
    return False


def _suite(
    launcher: LaunchEngine, pool: Sequence[Observed], runs: Sequence[tuple[Observed, Ran]]
) -> tuple[list[Cells], int]:
    """The launches that add lines of the kernel, and then those that add goals of host code."""
    rows, given, lines = [], [], set[Line]()
    for observed, ran in sorted(runs, key=lambda run: (_fails(run[1]), run[0].elements)):
        if new := ran.lines - lines:
            lines |= new
            path, number = min(new)
            remark = (
                f"adds {counted(len(new), 'kernel line')} from {PurePosixPath(path).name}:{number}"
            )
            if _fails(ran):
                rows.append(ran.row | {"remark": f"{remark}, but fails", "is_enabled": "False"})
            else:
                rows.append(ran.row | {"remark": remark})
                given.append(observed.candidate)

    def usable(one: Observed) -> bool:
        starts = one.status or one.tiling_key == -1 or 0 < one.blocks <= _MOST_BLOCKS
        return one.status in STATUSES and bool(starts or launcher.launch(one).is_empty)

    loaded = launcher.reached_by_loading()
    chosen = covering_cases(launcher, list(filter(usable, pool)), usable, given, loaded)
    tried = launcher.replay([*given, *chosen], "in_sequence")
    reached = loaded | union(tried[: len(given)])
    added = [x for x in tried[len(given) :] if usable(x) and _can_be_a_row(launcher, x)]
    for one, gain in zip(added, added_goals(added, reached), strict=True):
        if gain & launcher.goals.scored:
            # If kernels ran, this one was not among them, and may be slow or fail.
            plans = "True" if one.status == 0 and (one.plans or runs) else ""
            more = {"status": STATUSES[one.status or 0], "plan": plans}
            remark = labels.gain_of(launcher.goals, gain)
            rows.append(launcher.launch(one).row(plain_data=True, remark=remark, **more))
            reached |= one.goals
    return rows, reached & launcher.goals.scored


def _fails(ran: Ran) -> bool:
    return ran.result.verdict == "FAIL" or bool(ran.result.findings)


def _with_kernels(summary: Launches, kernels: Kernels, runs: int) -> Launches:
    summary = summary.replace(
        kernel_runs=runs,
        kernels_compiled=kernels.compiled,
        kernels_passed_over=kernels.passed_over,
        explanations=kernels.explanations,
    )
    if not (scored := kernels.score.lines):
        return summary
    every = [(path, line) for path, lines in scored.files.items() for line in lines]
    compiled = [x.hit for path, x in every if x.number not in scored.uncompiled.get(path, ())]
    total = counts_of([line for _, line in every])
    return summary.replace(kernel_total=total, compiled_kernel_lines=Count.of(compiled))
