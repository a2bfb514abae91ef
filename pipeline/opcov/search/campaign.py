"""One search, from the installed operator to a suite, its findings and their record."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from opcov.cases import writer
from opcov.cases.model import Case
from opcov.search import aiming, calls, reporting, results
from opcov.search.changes import changed_goals
from opcov.search.cover import added_goals, union
from opcov.search.engine import BUDGET, Budget, Observed
from opcov.search.gate import Gate
from opcov.search.goals import Goals
from opcov.search.harness import Harness
from opcov.search.labels import Labelled
from opcov.search.launches.campaign import search_launches
from opcov.search.launches.kernels import Kernels
from opcov.search.launches.model import table
from opcov.search.results import (
    Call,
    Cause,
    CauseKind,
    Experiment,
    LineWitnesses,
    SearchResult,
    Witness,
)
from opcov.stages.workspace import Workspace
from opcov.support import storage

# How the seconds are shared among those parts that the operator has.
_CALLS, _LAUNCHES, _KERNELS = 2, 1, 2


@dataclass(frozen=True)
class Search:
    result: SearchResult
    """About the operator, whatever was given."""
    cases_yaml: str
    """The given cases, and those that add to them and to the given test. Empty with no API."""
    rows_csv: str
    """The kept launches, if there are any."""
    given: int
    added: tuple[Case, ...]
    reached: int


def survey(ws: Workspace) -> None:
    """The default search of the API, for a report. It writes only under `artifacts`."""
    search(Harness(ws, launches=False), BUDGET)


def search(
    harness: Harness,
    budget: Budget,
    given: Sequence[Case] = (),
    covered: int | None = None,
    *,
    gate: Gate | None = None,
    explain: bool = True,
) -> Search:
    """It adds to the `given` cases, and to a test that has `covered` some goals."""
    engine, launcher, goals = harness.engine, harness.launcher, harness.goals
    has_kernels = bool(launcher and Kernels(harness.ws, launcher))
    share = budget.seconds / (
        _CALLS * bool(engine) + _LAUNCHES * bool(launcher) + _KERNELS * has_kernels
    )
    goals.favoured = changed_goals(goals, gate.changes) if gate else 0
    api, launched = calls.Found(), None
    if engine:
        spare = aiming.SHARE if aiming.changed_api_lines(harness) else 0
        part = replace(budget, seconds=share * _CALLS * (1 - spare))
        api = calls.search_calls(harness, engine, part, given, covered)
        if spare:
            rest = replace(budget, seconds=share * _CALLS * spare)
            further, seconds = aiming.further_cases(harness, engine, api, rest)
            api = replace(api, further=further, seconds=api.seconds + seconds)
    if launcher:
        part = replace(budget, seconds=share * _LAUNCHES)
        launched = search_launches(harness, part, share * _KERNELS, api.pool, _earlier(harness))
    by_rows, rows = (launched.reached, launched.rows) if launched else (0, [])
    findings, apart = reporting.ranked(api.findings, launched.findings if launched else [])
    findings = gate.judged(harness, findings) if gate else findings
    cases, files = _witnessed(harness, api.suite, findings)
    experiments = None
    if explain:
        with harness.events.progress("Looking for the causes of what stays uncovered"):
            trials = [*(calls.trials(harness, engine, api, budget) if engine else ())]
            trials.append(("row", "", by_rows))
            experiments = tuple(_experiments(goals, trials, api.by_suite | union(api.pool)))
    by_suite = api.by_suite if engine else by_rows
    result = SearchResult(
        **harness.identity(),
        seed=budget.seed,
        candidates=api.candidates if engine or not launched else launched.summary.candidates,
        seconds=api.seconds + (launched.seconds if launched else 0),
        total=goals.counts(by_suite),
        counts={path: goals.counts(by_suite, goals.where(path=path)) for path in files},
        accepted={name: name in api.accepted for name in harness.declared},
        calls=(*cases, *(one.call for one in findings)),
        runtime_faults=(*api.runtime_faults, *(launched.runtime_faults if launched else ())),
        apart=apart,
        launches=launched.summary if launched else None,
        gone=tuple(dict.fromkeys((*api.gone, *(launched.gone if launched else ())))),
        files=files,
        experiments=experiments,
    )
    description, name = engine.codec.description if engine else None, harness.profile.name
    reporting.store(result, description, api.suite, api.further, findings, rows, harness.artifacts)
    added = tuple(one.case for one in api.added)
    text = writer.to_yaml(description, [*given, *added], name) if description else ""
    reached = api.reached if engine else by_rows | (covered or 0)
    return Search(result, text, table(rows) if rows else "", len(given), added, reached)


def _earlier(harness: Harness) -> list[Call]:
    """The last search's findings of launches."""
    for path in results.newest_first(harness.artifacts, harness.profile.name):
        last = storage.load_record(path, SearchResult)
        if last.searched.soc == harness.soc and last.launches:
            # Without its kernel, a finding there can be neither shown nor called gone.
            kernels = harness.ws.job.kernels
            usable = (one for one in last.findings if one.row and (kernels or not one.signature))
            return [one.replace(new=None) for one in usable]
    return []


def _witnessed(
    harness: Harness, suite: Sequence[Labelled], findings: Sequence[reporting.Ranked]
) -> tuple[list[Call], dict[str, dict[int, LineWitnesses]]]:
    """For each goal the first call that reaches it, preferring one that does so by itself."""
    candidates = [one.observed.candidate for one in suite]
    alone = harness.engine.replay(candidates, "alone") if harness.engine else []
    ranked: list[tuple[Witness, Observed]] = [
        *((Witness(call=place), one) for place, one in enumerate(alone)),
        *((Witness(call=place, alone=False), one.observed) for place, one in enumerate(suite)),
        *(
            (Witness(call=place), one.of_api.observed)
            for place, one in enumerate(findings, len(suite))
            if one.of_api
        ),
    ]
    gains = added_goals([observed for _, observed in ranked], 0)
    by_goal = {
        goal: witness
        for (witness, _), gain in zip(ranked, gains, strict=True)
        for goal in harness.goals.among(gain)
    }
    files: dict[str, dict[int, LineWitnesses]] = {}
    for bit, goal in enumerate(harness.goals.each):
        lines = files.setdefault(goal.path, {})
        if goal.metric == "lines" and not goal.branch:
            lines[goal.line] = LineWitnesses(line=by_goal.get(goal), first_goal=bit)
        elif goal.metric == "branches_taken":
            branches = (*lines[goal.line].branches, by_goal.get(goal))
            lines[goal.line] = lines[goal.line].replace(branches=branches)
    cases = (
        one.call.replace(goals=f"{observed.goals:x}")
        for one, observed in zip(suite, alone, strict=True)
    )
    return list(cases), files


def _experiments(
    goals: Goals, trials: Iterable[tuple[CauseKind, str, int]], reached: int
) -> Iterator[Experiment]:
    """Why code stays uncovered: each goal beyond `reached` gets the first trial that reaches it."""
    for kind, detail, found in trials:
        if news := found & ~reached & goals.scored:
            yield Experiment(cause=Cause(kind=kind, detail=detail), goals=f"{news:x}")
        reached |= found
    if copies := goals.in_uncalled_copies(reached) & ~reached:
        yield Experiment(cause=Cause(kind="inlined_copy"), goals=f"{copies:x}")
