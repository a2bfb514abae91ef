"""Triage of crashes: where in the source, whose fault, and one minimal call for each place."""

import os
import re
import signal
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from opcov.search.candidates import Candidate
from opcov.search.engine import Budget, Crash, Engine, Frame, Observed, ShrinkTask, Suspect
from opcov.support.symbols import source_lines

_FURTHER_SANITIZED_CALLS = 10_000
_LEAST_SANITIZED_SECONDS = 5
_RUNTIME_LIBRARIES = ("libnnopbase", "libascendcl", "libopapi", "engine")
_TRAPPING_ARITHMETIC = re.compile(r"__(add|sub|mul|neg|abs)v[sdt]i\d")
# The caller is to blame for these even inside the runtime's headers, which check no more than
# the toolkit's do.
_MISUSE = re.compile(r"null|buffer-|out-of-bounds|use-after|uncaught")
_NO_FAULT = ("allocation-size-too-big", "out-of-memory", "requested-allocation-size")


class Place(NamedTuple):
    function: str
    file: str
    """From the checkout's root, or absolute if it lies elsewhere."""
    line: int


@dataclass(frozen=True)
class Diagnosis:
    check: str
    """The kind of fault, as the sanitizers would name it."""
    place: Place | None
    operators_fault: bool
    callers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fault:
    observed: Observed
    crash: Crash
    diagnosis: Diagnosis


def triage(engine: Engine, suspects: Sequence[Suspect], root: Path) -> list[Fault]:
    """Those suspects that crash again as the only call of a process."""
    known = _diagnose((one.crash for one in suspects), engine.operator.libraries, root)
    simplest: dict[Hashable, Suspect] = {}
    for suspect in sorted(suspects, key=lambda one: one.cost):
        # The compiler copies one line to several places.
        simplest.setdefault(_key(suspect.crash, known[suspect.crash]), suspect)
    chosen = list(simplest.values())
    again = _crashing(engine, [one.candidate for one in chosen], [one.crash.site for one in chosen])
    sure = [(one, seen) for one, seen in zip(chosen, again, strict=True) if seen]
    sites = [suspect.crash.site for suspect, _ in sure]
    shrunk = engine.shrink(
        [ShrinkTask(suspect.candidate, suspect.crash.site) for suspect, _ in sure]
    )
    found = []
    for (suspect, seen), small in zip(sure, _crashing(engine, shrunk, sites), strict=True):
        diagnosis = known[suspect.crash]
        # A hang lies in one call of the runtime only if the operator stays in one place.
        moves = seen.crash and (seen.crash.looping or seen.crash.frames != suspect.crash.frames)
        if suspect.crash.kind == "hang" and moves and not suspect.crash.after_gap:
            diagnosis = replace(diagnosis, operators_fault=True)
        observed = small or seen
        found.append(Fault(observed, observed.crash or suspect.crash, diagnosis))
    return found


def with_sanitizers(
    found: Sequence[Fault],
    plain: Engine,
    sanitized: Engine,
    kept: Sequence[Candidate],
    budget: Budget,
    root: Path,
) -> list[Fault]:
    """Adds what they report near the `kept` calls: a bad read need not take a path of its own."""
    calls = len(kept) + min(budget.candidates // 8, _FURTHER_SANITIZED_CALLS)
    seconds = max(budget.seconds, _LEAST_SANITIZED_SECONDS)
    explored = sanitized.explore(Budget(budget.seed, calls, seconds, guided=False), kept)
    reports = [suspect for suspect in explored.suspects if suspect.crash.kind == "sanitizer"]
    # What crashes anyway is told as a crash, which anyone can reproduce.
    crashes, silent = [], []
    plainly = plain.replay([one.candidate for one in reports], "alone")
    for one, seen in zip(reports, plainly, strict=True):
        if seen.crash:
            crashes.append(Suspect(candidate=one.candidate, cost=one.cost, crash=seen.crash))
        else:
            silent.append(one)
    found = [*found, *triage(plain, crashes, root)]
    return [_unoptimised(one, sanitized, root) for one in found] + triage(sanitized, silent, root)


def fails_again(candidate: Candidate, check: str, *engines: Engine) -> bool:
    replays = (one.replay([candidate], "alone", check=check) for one in engines)
    return any(observed.crash for (observed,) in replays)


def _unoptimised(fault: Fault, sanitized: Engine, root: Path) -> Fault:
    """The optimiser moves a crash to other lines and signals, so the sanitized build places it."""
    if fault.crash.kind != "crash":
        return fault
    (again,) = sanitized.replay([fault.observed.candidate], "alone", check=fault.diagnosis.check)
    if not (crash := again.crash) or crash.kind == "hang":
        return fault
    diagnosis = _diagnose([crash], sanitized.operator.libraries, root)[crash]
    # A sanitizer may end the call earlier, at another fault that the plain build passes over.
    bad_access = fault.crash.signal == signal.SIGSEGV and _MISUSE.search(diagnosis.check)
    same = crash.kind == "crash" or diagnosis.check == fault.diagnosis.check or bad_access
    if not (same and diagnosis.operators_fault and diagnosis.place):
        return fault
    return Fault(fault.observed, crash if crash.kind == "crash" else fault.crash, diagnosis)


def distinct(found: Sequence[Fault]) -> list[Fault]:
    """At each place the least odd call, and of those, one that fails without the sanitizers."""
    best: dict[Hashable, Fault] = {}
    for fault in sorted(
        found, key=lambda one: (one.observed.oddity, one.crash.kind == "sanitizer")
    ):
        best.setdefault(_key(fault.crash, fault.diagnosis), fault)
    return list(best.values())


def _crashing(
    engine: Engine, candidates: Sequence[Candidate], sites: Sequence[int]
) -> list[Observed | None]:
    pairs = zip(engine.replay(candidates, "alone", sites), sites, strict=True)
    return [one if one.crash and one.crash.site == site else None for one, site in pairs]


def _key(crash: Crash, diagnosis: Diagnosis) -> Hashable:
    place = diagnosis.place
    if place is None:
        return diagnosis.operators_fault, crash.site
    where = place.function if crash.kind == "hang" else place.line
    return diagnosis.operators_fault, place.file, where


def _diagnose(
    crashes: Iterable[Crash], libraries: Mapping[str, Path], root: Path
) -> dict[Crash, Diagnosis]:
    crashes = list(crashes)
    places = _places({frame for crash in crashes for frame in crash.frames}, libraries, root)
    return {
        crash: _diagnosis(
            crash, [place for frame in crash.frames for place in places.get(frame, ())]
        )
        for crash in crashes
    }


def _diagnosis(crash: Crash, stack: list[Place]) -> Diagnosis:
    check = _check(crash, stack)
    own = [place for place in stack if place.line and not place.file.startswith("/")]
    # A shared helper mostly fails for what its caller gave it.
    place = next((one for one in own if not one.file.startswith("common/")), next(iter(own), None))
    located = [one for one in stack if one.line and not one.file.startswith("/usr/")]
    in_runtime = crash.callee_library.startswith(_RUNTIME_LIBRARIES) or (
        bool(located) and located[0] not in own
    )
    if crash.after_gap or check in _NO_FAULT:
        return Diagnosis(check, place, False)
    if not crash.signal:
        return Diagnosis(check, place, True)
    blamed = not in_runtime or bool(_MISUSE.search(check))
    callers = tuple(one.function for one in own)
    return Diagnosis(check, place, bool(crash.frames) and blamed, callers)


def _check(crash: Crash, stack: list[Place]) -> str:
    functions = " ".join([crash.callee, *(place.function for place in stack[:2])])
    if crash.kind != "crash":
        return crash.check or "hang"
    # -ftrapv aborts in a helper of libgcc's, whose name only a static copy keeps.
    trapped = crash.callee_library.startswith("libgcc_s") and "Unwind" not in crash.callee
    if crash.signal == signal.SIGABRT and (trapped or _TRAPPING_ARITHMETIC.search(functions)):
        return "signed-integer-overflow"
    if crash.signal == signal.SIGABRT and re.search("throw|terminate", functions):
        return "uncaught-exception"
    by_signal: dict[int, str] = {
        0: "exit",
        signal.SIGFPE: "integer-divide-by-zero",
        signal.SIGSEGV: "null-pointer-use" if crash.near_null else "invalid-memory-access",
        signal.SIGABRT: "abort",
    }
    return by_signal.get(crash.signal, "fatal-signal")


def _places(
    frames: Iterable[Frame], libraries: Mapping[str, Path], root: Path
) -> dict[Frame, list[Place]]:
    """For each frame, the functions that were inlined there, from the innermost."""
    offsets, places = defaultdict(list), {}
    for frame in frames:
        offsets[frame.library].append(frame.offset)
    for name in offsets.keys() & libraries.keys():
        for offset, lines in source_lines(libraries[name], offsets[name]).items():
            places[Frame(library=name, offset=offset)] = [
                Place(function, _relative(file, root), line) for function, file, line in lines
            ]
    return places


def _relative(file: str, root: Path) -> str:
    path = Path(os.path.normpath(root / file))
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
