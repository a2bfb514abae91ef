"""Calling the C++ engine, which runs the installed operator in its own process."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from opcov.search.goals import Goals, bits
from opcov.search.program import Installed, link_engine
from opcov.search.stops import Stop
from opcov.search.wire import Candidate, Wire, words
from opcov.support import storage
from opcov.support.process import Command, stream
from opcov.targets.diagnosis import failure_of
from opcov.targets.kinds import MODEL

_PROGRESS = b"@progress "
_SANITIZER_OPTIONS = {
    # The engine handles signals and names places itself, much faster.
    "ASAN_OPTIONS": "symbolize=0:detect_leaks=0:handle_segv=0:handle_sigfpe=0:handle_sigbus=0:"
    "detect_odr_violation=0:max_allocation_size_mb=1024:quarantine_size_mb=4:malloc_context_size=0",
    "UBSAN_OPTIONS": "symbolize=0",
}


class Budget(NamedTuple):
    seed: int
    candidates: int
    seconds: float
    """Of CPU time."""
    guided: bool = True


class Progress(NamedTuple):
    candidates: int
    accepted: int
    seconds: float
    reached: int


class Manner(IntEnum):
    """See engine/replay.h."""

    STEADY = 0
    IN_SEQUENCE = 1
    ALONE = 2


class Suspect(NamedTuple):
    """A call that stopped during the search. A lower `cost` is a simpler call."""

    candidate: Candidate
    cost: float
    stop: Stop


class Explored(NamedTuple):
    kept: list[Candidate]
    samples: list[Candidate]
    suspects: list[Suspect]
    progress: Progress


@dataclass(frozen=True)
class Observed:
    """What a call did. One that stopped has no status and no goals. See engine/cost.h."""

    candidate: Candidate
    oddity: int = 0
    elements: int = 0
    quirks: int = 0
    status: int | None = None
    """Negative if the engine or the host runtime, not the operator, ended the call."""
    route: str = "none"
    tiling_key: int = -1
    goals: int = 0
    stop: Stop | None = None

    @property
    def answered(self) -> bool:
        return self.status is not None and self.status >= 0

    @property
    def plans(self) -> bool:
        """It is accepted, but too large to run."""
        return self.status == 0 and self.candidate.split(maxsplit=2)[1] == "0"


class Duty(NamedTuple):
    """What a call must go on doing as it is made simpler. See engine/shrink.h."""

    candidate: Candidate
    site: int = 0
    status: int = 0
    goals: int = 0
    enough_elements: int = 0


class Engine:
    def __init__(
        self, operator: Installed, folder: Path, goals: Goals, wire: Wire, space: str
    ) -> None:
        self.operator, self.folder, self.goals = operator, folder, goals
        self.wire, self.space = wire, space
        graphs = [f"\n/{name}\n{words(flows)}" for name, flows in goals.flows().items()]
        storage.write_atomically(folder / "setup", words((space, len(goals.each), graphs)))
        link_engine(operator, wire.description, folder)

    def explore(
        self,
        budget: Budget,
        seeds: Sequence[Candidate],
        *,
        samples: int = 0,
        switches: Mapping[str, str] | None = None,
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> Explored:
        """Keeps the simplest call for each path and each stop, and so many `samples` of others."""
        latest = Progress(0, 0, 0, 0)

        def on_lines(block: bytes) -> None:
            nonlocal latest
            for line in block.splitlines():
                if line.startswith(_PROGRESS):
                    _, tried, accepted, seconds, reached = line.split()
                    latest = Progress(int(tried), int(accepted), float(seconds), int(reached, 16))
                    on_progress(latest)

        rows = self._call("explore", (budget, samples, list(seeds)), switches, on_lines)
        kept, sampled = (
            [Candidate(row[1]) for row in rows if row[0] == kind] for kind in ("kept", "sampled")
        )
        stopped = (row for row in rows if row[0] == "stopped")
        suspects = [Suspect(Candidate(r[1]), float(r[2]), Stop.parse(r[3:])) for r in stopped]
        return Explored(kept, sampled, suspects, latest)

    def replay(
        self,
        candidates: Sequence[Candidate],
        manner: Manner = Manner.STEADY,
        sites: Sequence[int] = (),
    ) -> list[Observed]:
        """With `sites`, undefined behaviour stops each call at its own."""
        if not candidates:
            return []
        _, *rows = self._call("replay", (manner, list(sites), list(candidates)))
        return [_observed(*pair) for pair in zip(candidates, rows, strict=True)]

    def shrink(self, duties: Sequence[Duty]) -> list[Candidate]:
        request = [(*duty[:3], list(bits(duty.goals)), duty.enough_elements) for duty in duties]
        return [Candidate(row[0]) for row in self._call("shrink", request)] if duties else []

    def with_failing_calls(self, candidates: Sequence[Candidate]) -> list[tuple[str, int]]:
        """Runtime functions, each with the goals that were reached when it failed."""
        return [(name, int(goals, 16)) for name, goals in self._call("fail", list(candidates))]

    def reached_by_loading(self) -> int:
        return int(self._call("replay", (Manner.ALONE, [], []))[0][0], 16)

    def poses(self) -> list[str]:
        """The chips that the runtime can pose as."""
        return [row[0] for row in self._call("poses", 0)]

    def _call(
        self,
        mode: str,
        request: object,
        switches: Mapping[str, str] | None = None,
        on_lines: Callable[[bytes], None] = lambda block: None,
    ) -> list[list[str]]:
        (self.folder / "input").write_text(words(request) + "\n")
        environment = {
            **self.operator.environment,
            # An operator that calls exit() must not add to the scored counters.
            "GCOV_PREFIX": os.fspath(self.folder / "counters"),
            **dict.fromkeys(("OPCOV_HOST_TRACE", "OPCOV_HOST_POSE", "OPCOV_HOST_FAIL_CALL")),
            **_SANITIZER_OPTIONS,
            **(switches or {}),
        }
        command = Command(["./engine", mode, "setup", "input", "output"], self.folder, environment)
        if stream(command, self.folder / "engine.log", on_lines=on_lines).status:
            raise failure_of("The search engine failed.", self.folder / "engine.log", MODEL)
        return [line.split("\t") for line in (self.folder / "output").read_text().splitlines()]


def _observed(candidate: Candidate, row: list[str]) -> Observed:
    oddity, elements, quirks = map(int, row[1:4])
    if row[0] == "stopped":
        return Observed(candidate, oddity, elements, quirks, stop=Stop.parse(row[4:]))
    status, route, key, goals = row[4:]
    plan = int(status), route, int(key), int(goals, 16)
    return Observed(candidate, oddity, elements, quirks, *plan)
