"""From two profiles to a verdict, stored under `artifacts/perf/` for each set of kernels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path

from opcov.perf.calls import Call, Grouping, chain_calls, group_calls, owner_of
from opcov.perf.msprof import Launch, locate, read_launches
from opcov.perf.timings import Comparison, Timing, name_of, pair, summarise
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events

_SUSPICIOUS_SPREAD = 2
_SAME_CLOCK = 1.01
_MEND_ROW = "Correct or remove the row, or leave that kernel out with --only."


class Result(storage.Record):
    format: int = 2
    created: datetime
    operators: tuple[str, ...]
    """Those that the user named, if any."""
    profile: Path
    baseline: Path | None
    gate: float
    passed: bool | None
    """None without a baseline, or with doubts."""
    cases: tuple[Comparison, ...]
    without_baseline: tuple[Timing, ...]
    only_in_baseline: tuple[Timing, ...]
    doubts: tuple[str, ...] = ()
    """Why the two files give no verdict."""


@dataclass(frozen=True)
class Trace:
    """The launches of one profile, and how they make calls."""

    path: Path
    launches: tuple[Launch, ...]
    grouping: Grouping

    @cached_property
    def calls(self) -> list[Call]:
        return group_calls(self.launches, self.grouping, str(self.path))

    @cached_property
    def names(self) -> set[str]:
        return {name_of(call).lower() for call in self.calls}

    def timings(self, names: set[str]) -> list[Timing]:
        return summarise([call for call in self.calls if name_of(call).lower() in names])

    def as_one_operation(self, names: set[str]) -> list[Timing]:
        if len(names) == 1 or self.grouping.launches:
            return self.timings(names)
        steps = {id(one) for call in self.calls if name_of(call).lower() in names for one in call}
        launches = [launch for launch in self.launches if id(launch) in steps and not launch.flaw]
        if len(launches) < len(steps):
            return self.timings(names)
        return summarise(chain_calls(launches, self.grouping.option, str(self.path)))

    def flaws(self, name: str | None = None) -> list[str]:
        calls = (call for call in self.calls if name in (None, name_of(call)))
        return [launch.flaw for call in calls for launch in call if launch.flaw]


def read_trace(path: Path, only: str, grouping: Grouping) -> Trace:
    path = locate(path)
    launches = tuple(one for one in read_launches(path) if only.lower() in one.name.lower())
    if not launches:
        raise OpcovError(f"No launch in {path} has `{only}` in its name.", "Check --only.")
    flaws = [launch.flaw for launch in launches if launch.flaw]
    if flaws and (len(flaws) == len(launches) or len(set(map(owner_of, launches))) == 1):
        raise OpcovError(flaws[0], "Correct or remove the row.")
    return Trace(path, launches, grouping)


def judge(
    ours: Trace, theirs: Trace | None, gate: float, operators: tuple[str, ...], events: Events
) -> Result:
    cases: list[Comparison] = []
    unused: list[Timing] = []
    unpaired, doubts = ours.timings(ours.names), []
    if theirs:
        cases, unpaired, unused = _paired(ours, theirs, gate)
        doubts = [*_unjudged(ours, theirs, cases, unpaired, unused), *_clocks(cases)]
    _warn(ours, [case.measured for case in cases] + unpaired, events)
    if theirs:
        _warn(theirs, [case.baseline for case in cases] + unused, events)
    return Result(
        created=datetime.now(timezone.utc),
        operators=operators,
        profile=ours.path,
        baseline=theirs.path if theirs else None,
        gate=gate,
        passed=all(case.passed for case in cases) if theirs and not doubts else None,
        cases=tuple(cases),
        without_baseline=tuple(unpaired),
        only_in_baseline=tuple(unused),
        doubts=tuple(doubts),
    )


def save(result: Result, artifacts: Path) -> None:
    last = artifacts / "perf" / "last.json"
    storage.prepare_artifacts(artifacts)
    # A last.json may be the only copy of its result.
    earlier = [storage.load_record(last, Result)] if last.exists() else []
    for each in (*earlier, result):
        storage.save_record(last.with_name(f"{_subject(each)}.json"), each)
    storage.save_record(last, result)


def load_results(artifacts: Path) -> list[Result]:
    """Newest first."""
    results = (storage.load_record(path, Result) for path in artifacts.glob("perf/*.json"))
    return sorted(results, key=lambda result: result.created, reverse=True)


def _subject(result: Result) -> str:
    measured = (*(case.measured for case in result.cases), *result.without_baseline)
    names = sorted({timing.name for timing in measured})
    return storage.digest(repr((result.operators, names)).encode())[:12]


def labels(found: Sequence[Timing]) -> str:
    return "; ".join(timing.label for timing in found[:8]) + ("; ..." if len(found) > 8 else "")


def _paired(
    ours: Trace, theirs: Trace, gate: float
) -> tuple[list[Comparison], list[Timing], list[Timing]]:
    """What has one name in both files pairs by it. What remains of ours replaces the rest."""
    shared = ours.names & theirs.names
    cases, unpaired, unused = pair(ours.timings(shared), theirs.timings(shared), gate)
    new, old = (
        {timing.name.lower() for timing in side.timings(side.names - shared)}
        for side in (ours, theirs)
    )
    replacing = ours.as_one_operation(new) if new and old else ours.timings(new)
    replaced = theirs.as_one_operation(old) if new and old else theirs.timings(old)
    more = pair(replacing, replaced, gate, by_name=False)
    cases, unpaired, unused = cases + more[0], unpaired + more[1], unused + more[2]
    if not cases:
        raise OpcovError(
            f"No case is in both files.\nMeasured: {labels(unpaired)}\nBaseline: {labels(unused)}"
            + "".join(f"\n{flaw}" for flaw in (ours.flaws() + theirs.flaws())[:1]),
            "Profile the same shapes. If several kernels make one call, say how many with "
            "--launches or --baseline-launches; --only leaves other operators out.",
        )
    main = max(cases, key=lambda case: case.measured.total_us)
    if flaws := ours.flaws(main.measured.name) + theirs.flaws(main.baseline.name):
        raise OpcovError(flaws[0], _MEND_ROW)
    return cases, unpaired, unused


def _unjudged(
    ours: Trace,
    theirs: Trace,
    cases: list[Comparison],
    unpaired: list[Timing],
    unused: list[Timing],
) -> Iterator[str]:
    """A helper kernel that pairs up says nothing about the kernel that takes the time.

    One case that fails settles the verdict, but to pass, all must have been judged.
    """

    def outweighing(left: list[Timing], judged: list[Timing]) -> list[Timing]:
        names = {timing.name for timing in judged}
        left = [timing for timing in left if timing.name not in names]
        return left if sum(t.total_us for t in left) >= sum(t.total_us for t in judged) else []

    if left := outweighing(unpaired, [case.measured for case in cases]):
        yield f"Most of the time in {ours.path.name} has no baseline: {labels(left)}."
    elif (unpaired or ours.flaws()) and (
        left := outweighing(unused, [case.baseline for case in cases])
    ):
        yield f"Most of the time in {theirs.path.name} is compared with nothing: {labels(left)}."
    elif unpaired and all(case.passed for case in cases):
        yield f"{len(unpaired)} case(s) have no baseline, and may be slower: {labels(unpaired)}."


def _clocks(cases: list[Comparison]) -> Iterator[str]:
    for case in cases:
        sides = case.measured.megahertz, case.baseline.megahertz
        if all(sides) and max(map(max, sides)) > _SAME_CLOCK * min(map(min, sides)):
            ours, theirs = (" and ".join(f"{clock:g}" for clock in side) for side in sides)
            yield f"{case.name} ran at a clock speed of {ours} MHz, its baseline at {theirs} MHz."


def _warn(trace: Trace, timings: list[Timing], events: Events) -> None:
    if flaws := trace.flaws():
        events.warn(f"Left out the calls of {len(flaws)} unreadable row(s). {flaws[0]}")
    for timing in timings:
        if timing.max_us > _SUSPICIOUS_SPREAD * timing.min_us:
            events.warn(
                f"{trace.path.name}: calls of {timing.label} took {timing.min_us:.2f} to "
                f"{timing.max_us:.2f} us. Unless that is warm-up, they may be different cases."
            )
