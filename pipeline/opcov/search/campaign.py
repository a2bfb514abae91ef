"""One search, from the installed operator to a suite, its findings and their record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from opcov.cases import writer
from opcov.cases.model import Case
from opcov.cases.symptoms import forbids_call
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.search import causes, faults, labels, output, results
from opcov.search.bench import Bench, open_bench
from opcov.search.corpus import Corpus
from opcov.search.cover import added_goals, covering_cases, union
from opcov.search.engine import Budget, Engine, Explored, Manner, Observed, Progress, Suspect
from opcov.search.labels import Labelled
from opcov.search.mismatches import Judge, mismatches
from opcov.search.results import Call, LineWitnesses, SearchResult, Witness
from opcov.search.wire import Candidate
from opcov.stages.workspace import Workspace
from opcov.support.events import Events

BUDGET = Budget(seed=0, candidates=500_000, seconds=20)
_SAMPLES = 4096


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
    search(Bench(ws), BUDGET)


def sweep_one(settings: Settings, profile: Profile, budget: Budget, events: Events) -> SearchResult:
    """One operator among many, so without the causes, and without the bulk of the result."""
    with open_bench(settings, profile, events) as bench:
        result = search(bench, budget, explain=False).result
    return result.model_copy(update={"files": {}, "inputs": {}, "calls": tuple(result.findings)})


def search(
    bench: Bench,
    budget: Budget,
    given: Sequence[Case] = (),
    covered: int | None = None,
    *,
    explain: bool = True,
) -> Search:
    """It adds to the `given` cases, and to a test that has `covered` some goals."""
    engine, judge = bench.engine, Judge(bench.engine.wire)
    sound, suspects = _given_calls(bench, given)
    explored = _explore(bench, budget, sound)
    pool = engine.replay([*explored.kept, *explored.samples])
    usable = [observed for observed in pool if judge.usable(observed)]
    loaded = engine.reached_by_loading()

    def cover(before: Sequence[Candidate], known: int, earlier: int) -> tuple[list[Labelled], int]:
        chosen = covering_cases(engine, usable, judge.usable, before, known)
        tried = engine.replay([*before, *chosen], Manner.IN_SEQUENCE)
        known |= union(tried[: len(before)])
        added = [one for one in tried[len(before) :] if one.answered]
        return labels.suite_cases(engine, added, known, earlier), known | union(added)

    suite, by_suite = cover((), loaded, 0)
    extends = bool(given) or covered is not None
    added, reached = (
        cover(sound, loaded | (covered or 0), len(given)) if extends else (suite, by_suite)
    )
    found = faults.faults(engine, [*suspects, *explored.suspects], bench.root)
    found += _sanitized(bench, pool, budget._replace(candidates=explored.progress.candidates))
    odd = mismatches(engine, judge, pool, engine.goals.scored & ~by_suite)
    findings, ours = _ranked(bench, judge, faults.distinct(found), odd)
    calls, files = _witnessed(engine, suite, findings)
    experiments = None
    if explain:
        with bench.events.progress("Looking for the causes of what stays uncovered"):
            seeds = [*bench.plain_seeds, *(one.observed.candidate for one in suite)]
            seen = by_suite | union(pool)
            experiments = tuple(causes.experiments(engine, seeds, seen, bench.other_chips, budget))
    accepted = {engine.wire.api_of(one.candidate) for one in pool if one.status == 0}
    result = SearchResult(
        **bench.identity(),
        seed=budget.seed,
        candidates=explored.progress.candidates,
        seconds=explored.progress.seconds,
        total=engine.goals.counts(by_suite),
        counts={
            path: engine.goals.counts(by_suite, engine.goals.where(path=path)) for path in files
        },
        accepted={api: api in accepted for api in bench.declared},
        calls=calls,
        runtime_faults=ours,
        files=files,
        experiments=experiments,
    )
    description, cases = engine.wire.description, [one.case for one in added]
    output.store(result, description, suite, findings, bench.artifacts)
    text = writer.to_yaml(description, [*given, *cases], bench.profile.name)
    return Search(result, text, len(given), tuple(cases), reached)


def _given_calls(bench: Bench, given: Sequence[Case]) -> tuple[list[Candidate], list[Suspect]]:
    engine = bench.engine
    callable_ = [case for case in given if case.api in engine.wire.description.apis]
    called = [case for case in callable_ if not any(map(forbids_call, case.known))]
    encoded = [(case, line) for case in called if (line := engine.wire.encode(case))]
    tried = engine.replay([line for _, line in encoded], Manner.IN_SEQUENCE)
    if names := [case.name for (case, _), one in zip(encoded, tried, strict=True) if one.stop]:
        bench.events.warn(
            f"{len(names)} of the given cases crash or hang the operator, and the figures hold "
            f"only without them. The first is: {names[0]}"
        )
    suspects = [
        Suspect(one.candidate, 100 * one.oddity + 50, one.stop) for one in tried if one.stop
    ]
    return [one.candidate for one in tried if not one.stop], suspects


def _explore(bench: Bench, budget: Budget, given: Sequence[Candidate]) -> Explored:
    engine, name = bench.engine, bench.profile.name
    corpus = Corpus.of(bench.artifacts, name, bench.soc, engine.wire.description)
    kept = corpus.load()
    going_on = f", going on from {len(kept.candidates):,} kept calls" if kept.candidates else ""
    with bench.events.progress(f"Searching {name} on host, seed {budget.seed}{going_on}") as update:
        seeds = list(dict.fromkeys([*kept.candidates, *bench.seeds(), *given]))
        documented = any(api.documented for api in engine.wire.description.apis.values())
        explored = engine.explore(
            budget._replace(
                seed=budget.seed + kept.tried, candidates=budget.candidates + len(kept.candidates)
            ),
            seeds,
            samples=_SAMPLES if documented else 0,
            on_progress=_shown(engine, update),
        )
    tried = explored.progress.candidates
    # Calls that stopped come first, so that the next search finds them again however short it is.
    stopping = [one.candidate for one in explored.suspects]
    corpus.save([*stopping, *explored.kept, *kept.candidates[tried:]], kept.tried + tried)
    return explored


def _shown(engine: Engine, update: Callable[[str], None]) -> Callable[[Progress], None]:
    def show(progress: Progress) -> None:
        lines, _, taken = engine.goals.counts(progress.reached).each()
        tried = f"{progress.seconds:5.1f} s, {progress.candidates:,} candidates"
        update(f"{tried}: {lines.hit} lines, {taken.hit} branches taken")

    return show


def _sanitized(bench: Bench, pool: Sequence[Observed], budget: Budget) -> list[faults.Fault]:
    with bench.events.progress("Replaying the kept calls under the sanitizers"):
        if (engine := bench.sanitized_engine()) is None:
            return []
        kept = [*bench.plain_seeds, *(one.candidate for one in pool if one.answered)]
        suspects = faults.sanitizer_suspects(engine, kept, budget)
        # What crashes anyway is told as a crash, which anyone can reproduce.
        plainly = bench.engine.replay([one.candidate for one in suspects], Manner.ALONE)
        pairs = list(zip(suspects, plainly, strict=True))
        crashes = [one._replace(stop=plain.stop) for one, plain in pairs if plain.stop]
        silent = [one for one, plain in pairs if not plain.stop]
        return faults.faults(bench.engine, crashes, bench.root) + faults.faults(
            engine, silent, bench.root
        )


def _ranked(
    bench: Bench, judge: Judge, found: Sequence[faults.Fault], odd: Sequence[Observed]
) -> tuple[list[Labelled], tuple[Call, ...]]:
    """The findings, and the faults of the host runtime."""
    engine, kinds = bench.engine, get_args(results.FindingKind)

    def label(one: faults.Fault | Observed, name: str) -> Labelled:
        if isinstance(one, faults.Fault):
            return labels.of_fault(engine, one, name)
        place = bench.definition(engine.wire.api_of(one.candidate))
        return labels.of_mismatch(engine, one, judge.ruling(one), place, name)

    def rank(fault: faults.Fault) -> tuple[object, ...]:
        return (
            fault.observed.oddity,
            kinds.index(fault.stop.kind),
            (fault.diagnosis.place or ())[1:],
        )

    theirs = sorted((one for one in found if one.diagnosis.operators_fault), key=rank)
    ranked: list[faults.Fault | Observed] = [*theirs, *odd]
    findings = []
    for number, one in enumerate(ranked, 1):
        labelled = label(one, f"finding {number}")
        call = labelled.call.model_copy(update={"reproducer": f"finding_{number}.cpp"})
        findings.append(labelled._replace(call=call))
    ours = (label(one, one.stop.callee or "runtime").call for one in found if one not in theirs)
    return findings, tuple(ours)


def _witnessed(
    engine: Engine, suite: Sequence[Labelled], findings: Sequence[Labelled]
) -> tuple[tuple[Call, ...], dict[str, dict[int, LineWitnesses]]]:
    """For each goal the first call that reaches it, preferring one that does so by itself."""
    alone = engine.replay([one.observed.candidate for one in suite], Manner.ALONE)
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
            lines[goal.line] = lines[goal.line].model_copy(update={"branches": branches})
    cases = (
        one.call.model_copy(update={"goals": f"{observed.goals:x}"})
        for one, observed in zip(suite, alone, strict=True)
    )
    return (*cases, *(one.call for one in findings)), files
