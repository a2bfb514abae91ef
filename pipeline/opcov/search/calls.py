"""The search of an operator's APIs, to a suite of cases and its findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from opcov.cases.model import Case
from opcov.cases.symptoms import forbids_call
from opcov.search import labels
from opcov.search.candidates import Candidate, Corpus, KeptFinding
from opcov.search.cover import covering_cases, union
from opcov.search.engine import BUDGET, ApiEngine, Budget, Explored, Observed, Suspect
from opcov.search.harness import Harness
from opcov.search.labels import Labelled
from opcov.search.mismatches import Judge, mismatches
from opcov.search.results import Call, CauseKind
from opcov.search.triage import distinct, fails_again, triage, with_sanitizers

_SAMPLES = 4096
_LOG_LEVELS = (("DEBUG", "0"), ("ERROR", "3"))
_SECONDS_OF_A_TRIAL = 2
# A posed chip runs only the API layer, which has fewer ways to go than tiling.
_SHARE_OF_A_CHIP, _SHARE_OF_A_POSE = 16, 64


@dataclass(frozen=True)
class Found:
    pool: Sequence[Observed] = ()
    suite: Sequence[Labelled] = ()
    by_suite: int = 0
    added: Sequence[Labelled] = ()
    """The suite, or what the given cases and test lack."""
    reached: int = 0
    findings: Sequence[Labelled] = ()
    runtime_faults: Sequence[Call] = ()
    gone: Sequence[str] = ()
    accepted: set[str] = field(default_factory=set)
    candidates: int = 0
    seconds: float = 0
    further: Sequence[Case] = ()


def search_calls(
    harness: Harness, engine: ApiEngine, budget: Budget, given: Sequence[Case], covered: int | None
) -> Found:
    judge = Judge(engine.codec)
    sound, suspects = _given_calls(harness, engine, given)
    corpus = Corpus(harness.artifacts, harness.profile.name, harness.soc, engine.codec)
    explored = _explore(harness, engine, corpus, budget, sound)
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
        if sanitized := harness.sanitized_engine:
            kept = [*(one.candidate for one in corpus.findings), *harness.plain_seeds]
            kept += [one.candidate for one in pool if one.answered]
            spent = replace(budget, candidates=explored.progress.candidates)
            found = with_sanitizers(found, engine, sanitized, kept, spent, harness.root)
            gone = [
                one.note
                for one in corpus.findings
                if not fails_again(one.candidate, one.check, engine, sanitized)
            ]
    findings, ours = [], []
    for fault in distinct(found):
        labelled = labels.of_fault(engine, fault)
        if fault.diagnosis.operators_fault:
            findings.append(labelled)
        else:
            ours.append(labelled.call.replace(name=fault.crash.callee or "runtime"))
    for one in mismatches(engine, judge, pool, engine.goals.scored & ~by_suite):
        place = harness.definition(engine.codec.names[one.candidate.api])
        findings.append(labels.of_mismatch(engine, one, judge.ruling(one), place))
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
    accepted = {engine.codec.names[one.candidate.api] for one in pool if one.status == 0}
    tried, seconds = explored.progress.candidates, explored.progress.seconds
    return Found(
        pool, suite, by_suite, added, reached, findings, ours, gone, accepted, tried, seconds
    )


def _given_calls(
    harness: Harness, engine: ApiEngine, given: Sequence[Case]
) -> tuple[list[Candidate], list[Suspect]]:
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
    harness: Harness, engine: ApiEngine, corpus: Corpus, budget: Budget, given: Sequence[Candidate]
) -> Explored:
    name = harness.profile.name
    kept = [*(one.candidate for one in corpus.findings), *corpus.candidates]
    going_on = f", going on from {len(kept):,} kept calls" if kept else ""
    documented = any(api.documented for api in engine.codec.apis)
    with harness.exploring(f"Searching {name} on host, seed {budget.seed}{going_on}") as show:
        return engine.explore(
            Budget(budget.seed + corpus.tried, budget.candidates + len(kept), budget.seconds),
            list(dict.fromkeys([*kept, *harness.seeds(), *given])),
            keep=True,
            samples=_SAMPLES if documented else 0,
            on_progress=show,
        )


def trials(
    harness: Harness, engine: ApiEngine, found: Found, budget: Budget
) -> Iterator[tuple[CauseKind, str, int]]:
    """What else the suite's calls reach under other conditions."""
    seeds = [*harness.plain_seeds, *(one.observed.candidate for one in found.suite)]

    def trial(share: int | None, **switches: str) -> int:
        further = min(budget.candidates, BUDGET.candidates) // share if share else 0
        short = Budget(budget.seed, len(seeds) + further, _SECONDS_OF_A_TRIAL)
        return engine.explore(short, seeds, switches=switches).progress.reached

    for name, level in _LOG_LEVELS:
        yield "log_level", name, trial(None, ASCEND_GLOBAL_LOG_LEVEL=level)
    for soc in harness.other_chips:
        yield "chip", soc, trial(_SHARE_OF_A_CHIP, OPCOV_HOST_SOC=soc)
    for soc in engine.poses():
        yield "chip", soc, trial(_SHARE_OF_A_POSE, OPCOV_HOST_POSE=soc)
    for function, goals in engine.with_failing_calls(seeds):
        yield "failure", function, goals
