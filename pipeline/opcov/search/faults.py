"""Crashes, hangs and sanitizers' reports: one for each place in the source, made minimal."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.search.engine import Budget, Duty, Engine, Manner, Observed, Suspect
from opcov.search.stops import Diagnosis, Stop, diagnose
from opcov.search.wire import Candidate

_FURTHER_SANITIZED_CALLS = 10_000
_LEAST_SANITIZED_SECONDS = 5


@dataclass(frozen=True)
class Fault:
    observed: Observed
    stop: Stop
    diagnosis: Diagnosis

    @property
    def key(self) -> Hashable:
        return _key(self.stop, self.diagnosis)


def faults(engine: Engine, suspects: Sequence[Suspect], root: Path) -> list[Fault]:
    """Those suspects that stop again as the only call of a process."""
    known = diagnose((one.stop for one in suspects), engine.operator.libraries, root)
    simplest: dict[Hashable, Suspect] = {}
    for suspect in sorted(suspects, key=lambda one: one.cost):
        # The compiler copies one line to several places.
        simplest.setdefault(_key(suspect.stop, known[suspect.stop]), suspect)
    chosen = list(simplest.values())
    again = _stopping(engine, [one.candidate for one in chosen], [one.stop.site for one in chosen])
    sure = [(one, seen) for one, seen in zip(chosen, again, strict=True) if seen]
    sites = [suspect.stop.site for suspect, _ in sure]
    shrunk = engine.shrink([Duty(suspect.candidate, suspect.stop.site) for suspect, _ in sure])
    found = []
    for (suspect, seen), small in zip(sure, _stopping(engine, shrunk, sites), strict=True):
        diagnosis = known[suspect.stop]
        # A hang that is caught at two places does not lie in one call of the runtime.
        moves = seen.stop and seen.stop.frames != suspect.stop.frames
        if suspect.stop.kind == "hang" and moves and not suspect.stop.after_gap:
            diagnosis = Diagnosis(diagnosis.check, diagnosis.place, True)
        observed = small or seen
        found.append(Fault(observed, observed.stop or suspect.stop, diagnosis))
    return found


def sanitizer_suspects(engine: Engine, kept: Sequence[Candidate], budget: Budget) -> list[Suspect]:
    """From the kept calls and their neighbours: a bad read need not take a path of its own."""
    further = min(budget.candidates // 8, _FURTHER_SANITIZED_CALLS)
    seconds = max(budget.seconds, _LEAST_SANITIZED_SECONDS)
    explored = engine.explore(Budget(budget.seed, len(kept) + further, seconds, False), kept)
    return [suspect for suspect in explored.suspects if suspect.stop.kind == "sanitizer"]


def distinct(found: Sequence[Fault]) -> list[Fault]:
    """At each place the least odd call, and of those, one that fails without the sanitizers."""
    best: dict[Hashable, Fault] = {}
    for fault in sorted(found, key=lambda one: (one.observed.oddity, one.stop.kind == "sanitizer")):
        best.setdefault(fault.key, fault)
    return list(best.values())


def _stopping(
    engine: Engine, candidates: Sequence[Candidate], sites: Sequence[int]
) -> list[Observed | None]:
    pairs = zip(engine.replay(candidates, Manner.ALONE, sites), sites, strict=True)
    return [one if one.stop and one.stop.site == site else None for one, site in pairs]


def _key(stop: Stop, diagnosis: Diagnosis) -> Hashable:
    place = diagnosis.place
    if place is None:
        return diagnosis.operators_fault, stop.site
    where = place.function if stop.kind == "hang" else place.line
    return diagnosis.operators_fault, place.file, where
