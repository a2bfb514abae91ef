"""One search, from the installed operator to a suite, its findings and their record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from opcov.cases import writer
from opcov.cases.model import Case
from opcov.cases.symptoms import forbids_call
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.search import labels, results
from opcov.search.candidates import Candidate, Corpus, KeptFinding
from opcov.search.cover import added_goals, covering_cases, union
from opcov.search.engine import Budget, Engine, Explored, Observed, Progress, Suspect
from opcov.search.harness import Harness, open_harness
from opcov.search.labels import Labelled
from opcov.search.mismatches import Judge, mismatches
from opcov.search.results import (
    Call,
    Cause,
    CauseKind,
    Experiment,
    LineWitnesses,
    SearchResult,
    Witness,
)
from opcov.search.triage import Fault, distinct, is_gone, triage, with_sanitizers
from opcov.stages.workspace import Workspace
from opcov.support.events import Events

BUDGET = Budget(seed=0, candidates=500_000, seconds=20)
_SAMPLES = 4096
_LOG_LEVELS = (("DEBUG", "0"), ("ERROR", "3"))
_SECONDS_OF_A_TRIAL = 2
# A posed chip runs only the API layer, which has fewer ways to go than tiling.
_SHARE_OF_A_CHIP, _SHARE_OF_A_POSE = 16, 64


@dataclass(frozen=True)
class Search:
    result: SearchResult
    """About the operator, whatever was given."""
    cases_yaml: str
    """The given cases, and those that add to them and to the given test."""
    given: int
    added: tuple[Case, ...]
    reached: int


def survey(ws: Workspace) -> None:
    """The default search with its causes, for a report. It writes only under `artifacts`."""
    search(Harness(ws), BUDGET)


def sweep_one(settings: Settings, profile: Profile, budget: Budget, events: Events) -> SearchResult:
    """One operator among many, so without the causes, and without the bulk of the result."""
    with open_harness(settings, profile, events) as harness:
        result = search(harness, budget, explain=False).result
    return result.replace(files={}, inputs={}, calls=tuple(result.findings))


def search(
    harness: Harness,
    budget: Budget,
    given: Sequence[Case] = (),
    covered: int | None = None,
    *,
    explain: bool = True,
) -> Search:
    """It adds to the `given` cases, and to a test that has `covered` some goals."""
    engine, judge = harness.engine, Judge(harness.engine.codec)
    sound, suspects = _given_calls(harness, given)
    corpus = Corpus(harness.artifacts, harness.profile.name, harness.soc, engine.codec)
    explored = _explore(harness, corpus, budget, sound)
    pool = engine.replay([*explored.kept, *explored.samples])
    usable = [observed for observed in pool if judge.usable(observed)]
    loaded = engine.reached_by_loading()

    def cover(before: Sequence[Candidate], known: int, earlier: int) -> tuple[list[Labelled], int]:
        chosen = covering_cases(engine, usable, judge.usable, before, known)
        tried = engine.replay([*before, *chosen], "in_sequence")
        known |= union(tried[: len(before)])
        added = [one for one in tried[len(before) :] if one.answered]
        return labels.suite_cases(engine, added, known, earlier), known | union(added)

    suite, by_suite = cover((), loaded, 0)
    extends = bool(given) or covered is not None
    added, reached = (
        cover(sound, loaded | (covered or 0), len(given)) if extends else (suite, by_suite)
    )
    found, gone = triage(engine, [*suspects, *explored.suspects], harness.root), []
    with harness.events.progress("Replaying the kept calls under the sanitizers"):
        if sanitized := harness.sanitized_engine():
            kept = [*(one.candidate for one in corpus.findings), *harness.plain_seeds]
            kept += [one.candidate for one in pool if one.answered]
            spent = replace(budget, candidates=explored.progress.candidates)
            found = with_sanitizers(found, engine, sanitized, kept, spent, harness.root)
            gone = [one.note for one in corpus.findings if is_gone(one, engine, sanitized)]
    odd = mismatches(engine, judge, pool, engine.goals.scored & ~by_suite)
    findings, ours = _ranked(harness, judge, distinct(found), odd)
    # Calls that crashed come first, so that the next search finds them again however short it is.
    corpus.save(
        [*(one.candidate for one in explored.suspects), *explored.kept],
        [
            KeptFinding(candidate=observed.candidate, check=call.check, note=call.note)
            for _, call, observed in findings
            if call.check
        ],
        explored.progress.candidates,
    )
    calls, files = _witnessed(engine, suite, findings)
    experiments = None
    if explain:
        with harness.events.progress("Looking for the causes of what stays uncovered"):
            seeds = [*harness.plain_seeds, *(one.observed.candidate for one in suite)]
            experiments = tuple(_experiments(harness, seeds, by_suite | union(pool), budget))
    accepted = {engine.codec.names[one.candidate.api] for one in pool if one.status == 0}
    result = SearchResult(
        **harness.identity(),
        seed=budget.seed,
        candidates=explored.progress.candidates,
        seconds=explored.progress.seconds,
        total=engine.goals.counts(by_suite),
        counts={
            path: engine.goals.counts(by_suite, engine.goals.where(path=path)) for path in files
        },
        accepted={api: api in accepted for api in harness.declared},
        calls=calls,
        runtime_faults=ours,
        gone=tuple(gone),
        files=files,
        experiments=experiments,
    )
    description, cases = engine.codec.description, [one.case for one in added]
    labels.store(result, description, suite, findings, harness.artifacts)
    text = writer.to_yaml(description, [*given, *cases], harness.profile.name)
    return Search(result, text, len(given), tuple(cases), reached)


def _given_calls(harness: Harness, given: Sequence[Case]) -> tuple[list[Candidate], list[Suspect]]:
    engine = harness.engine
    callable_ = [case for case in given if case.api in engine.codec.description.apis]
    called = [case for case in callable_ if not any(map(forbids_call, case.known))]
    encoded = [(case, one) for case in called if (one := engine.codec.encode(case))]
    tried = engine.replay([one for _, one in encoded], "in_sequence")
    if names := [case.name for (case, _), one in zip(encoded, tried, strict=True) if one.crash]:
        harness.events.warn(
            f"{len(names)} of the given cases crash or hang the operator, and the figures hold "
            f"only without them. The first is: {names[0]}"
        )
    suspects = [
        Suspect(candidate=one.candidate, cost=100 * one.oddity + 50, crash=one.crash)
        for one in tried
        if one.crash
    ]
    return [one.candidate for one in tried if not one.crash], suspects


def _explore(
    harness: Harness, corpus: Corpus, budget: Budget, given: Sequence[Candidate]
) -> Explored:
    engine, name = harness.engine, harness.profile.name
    kept = [*(one.candidate for one in corpus.findings), *corpus.candidates]
    going_on = f", going on from {len(kept):,} kept calls" if kept else ""
    documented = any(api.documented for api in engine.codec.apis)

    def show(progress: Progress) -> None:
        lines, _, taken = engine.goals.counts(progress.reached).each()
        tried = f"{progress.seconds:5.1f} s, {progress.candidates:,} candidates"
        update(f"{tried}: {lines.hit} lines, {taken.hit} branches taken")

    with harness.events.progress(
        f"Searching {name} on host, seed {budget.seed}{going_on}"
    ) as update:
        return engine.explore(
            Budget(budget.seed + corpus.tried, budget.candidates + len(kept), budget.seconds),
            list(dict.fromkeys([*kept, *harness.seeds(), *given])),
            keep=True,
            samples=_SAMPLES if documented else 0,
            on_progress=show,
        )


def _ranked(
    harness: Harness, judge: Judge, found: Sequence[Fault], odd: Sequence[Observed]
) -> tuple[list[Labelled], tuple[Call, ...]]:
    """The findings, and the faults of the host runtime."""
    engine, kinds = harness.engine, get_args(results.FindingKind)

    def label(one: Fault | Observed, name: str) -> Labelled:
        if isinstance(one, Fault):
            return labels.of_fault(engine, one, name)
        place = harness.definition(engine.codec.names[one.candidate.api])
        return labels.of_mismatch(engine, one, judge.ruling(one), place, name)

    def rank(fault: Fault) -> tuple[object, ...]:
        return (
            fault.observed.oddity,
            kinds.index(fault.crash.kind),
            (fault.diagnosis.place or ())[1:],
        )

    theirs = sorted((one for one in found if one.diagnosis.operators_fault), key=rank)
    ranked: list[Fault | Observed] = [*theirs, *odd]
    findings = []
    for number, one in enumerate(ranked, 1):
        labelled = label(one, f"finding {number}")
        call = labelled.call.replace(reproducer=f"finding_{number}.cpp")
        findings.append(labelled._replace(call=call))
    ours = (label(one, one.crash.callee or "runtime").call for one in found if one not in theirs)
    return findings, tuple(ours)


def _witnessed(
    engine: Engine, suite: Sequence[Labelled], findings: Sequence[Labelled]
) -> tuple[tuple[Call, ...], dict[str, dict[int, LineWitnesses]]]:
    """For each goal the first call that reaches it, preferring one that does so by itself."""
    alone = engine.replay([one.observed.candidate for one in suite], "alone")
    ranked = [
        *((Witness(call=place), one) for place, one in enumerate(alone)),
        *((Witness(call=place, alone=False), one.observed) for place, one in enumerate(suite)),
        *((Witness(call=place), one.observed) for place, one in enumerate(findings, len(suite))),
    ]
    gains = added_goals([observed for _, observed in ranked], 0)
    by_goal = {
        goal: witness
        for (witness, _), gain in zip(ranked, gains, strict=True)
        for goal in engine.goals.among(gain)
    }
    files: dict[str, dict[int, LineWitnesses]] = {}
    for bit, goal in enumerate(engine.goals.each):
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
    return (*cases, *(one.call for one in findings)), files


def _experiments(
    harness: Harness, seeds: Sequence[Candidate], reached: int, budget: Budget
) -> Iterator[Experiment]:
    """Why code stays uncovered: each goal beyond `reached` gets the first trial that reaches it."""
    engine, chips = harness.engine, harness.other_chips

    def trial(share: int | None, **switches: str) -> int:
        further = min(budget.candidates, BUDGET.candidates) // share if share else 0
        short = Budget(budget.seed, len(seeds) + further, _SECONDS_OF_A_TRIAL)
        return engine.explore(short, seeds, switches=switches).progress.reached

    trials: list[tuple[CauseKind, str, int]] = [
        *(("log_level", name, trial(None, ASCEND_GLOBAL_LOG_LEVEL=n)) for name, n in _LOG_LEVELS),
        *(("chip", soc, trial(_SHARE_OF_A_CHIP, OPCOV_HOST_SOC=soc)) for soc in chips),
        *(("chip", soc, trial(_SHARE_OF_A_POSE, OPCOV_HOST_POSE=soc)) for soc in engine.poses()),
        *(("failure", function, goals) for function, goals in engine.with_failing_calls(seeds)),
    ]
    for kind, detail, goals in trials:
        if news := goals & ~reached & engine.goals.scored:
            yield Experiment(cause=Cause(kind=kind, detail=detail), goals=f"{news:x}")
        reached |= goals
    if copies := engine.goals.in_uncalled_copies(reached) & ~reached:
        yield Experiment(cause=Cause(kind="inlined_copy"), goals=f"{copies:x}")
