"""The Python side of rescue.cpp: building it, reading its log, and enforcing the timeout."""

import contextlib
import os
import platform
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from opcov.support import resources
from opcov.support.cache import built_once
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

TIMEOUT_SIGNAL = signal.SIGRTMAX - 1
_LIBRARY = "libopcov_rescue.so"
_LONGEST_PAUSE_SECONDS = 1800
_SECONDS_TO_SAVE = 15  # More than the library's own alarms allow.


def rescue_library(compiler: Path) -> Path:
    source = resources.PACKAGE / "supervision/rescue.cpp"

    def build(folder: Path) -> None:
        flags = ["-shared", "-fPIC", "-O1", "-fno-exceptions", "-Wl,--as-needed", "-ldl"]
        done = capture(Command([compiler, source, *flags, "-o", folder / _LIBRARY]))
        if done.status:
            raise OpcovError(
                f"{compiler} could not build the crash handler: {done.stderr.strip()}",
                "Run `opcov doctor`.",
            )

    inputs = (source.read_text(), platform.machine(), *platform.libc_ver())
    return built_once("rescue", inputs, build) / _LIBRARY


def with_rescue(
    command: Command, compiler: Path, event_log: Path, programs: str, package: str | None
) -> Command:
    """`programs` is a pattern for the test programs' names, and `package` a part of the path of
    every instrumented library."""
    rescue = rescue_library(compiler)
    inherited = command.environment()
    folders = [inherited.get("LD_LIBRARY_PATH"), str(rescue.parent)]
    changes = {
        "OPCOV_EVENT_LOG": str(event_log),
        "OPCOV_TEST_PROGRAMS": programs,
        "OPCOV_PACKAGE": package,
        # By name, since LD_PRELOAD cannot hold a path with a space. First, for its sanitizer hook.
        "LD_PRELOAD": f"{rescue.name} {inherited.get('LD_PRELOAD', '')}".strip(),
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders)),
    }
    return command.with_env(changes)


@dataclass
class EventLog:
    """What the test programs of one driver call logged."""

    started: list[int] = field(default_factory=list)
    running: bool = False
    signal: int | None = None
    signal_code: int = 0
    sanitizer: str = ""
    """The summary of the report that stopped the program."""
    libraries: set[Path] = field(default_factory=set)
    frames: list[tuple[str, Path]] = field(default_factory=list)
    cases: int = 0
    """Those that asked for a timeout of their own."""
    pauses: int = 0
    paused: bool = False
    """The program waits for a kernel to be compiled, or for a golden."""
    notes: list[str] = field(default_factory=list)


def read_events(log: Path) -> EventLog:
    events = EventLog()
    for line in os.fsdecode(log.read_bytes()).split("\n")[:-1] if log.exists() else []:
        kind, _, rest = line.partition(" ")
        first, _, second = rest.partition(" ")
        if kind == "start":
            events.started.append(int(first))
            events.running = True
        elif kind == "end":
            events.running = False
        elif kind == "signal":
            events.signal, events.signal_code = int(first), int(second)
        elif kind == "sanitizer":
            events.sanitizer = rest
        elif kind == "library":
            events.libraries.add(Path(rest))
        elif kind == "frame":
            events.frames.append((first, Path(second)))
        elif kind in ("pause", "resume"):
            events.paused = kind == "pause"
            events.pauses += events.paused
        elif kind == "case":
            events.cases += 1
        elif kind == "note":
            events.notes.append(rest)
    return events


class Watchdog:
    """Gives each test program `timeout` seconds from its own start, not counting its pauses.

    It first signals the program alone, which saves its counters and lets the driver's pipes
    drain. Only then does it ask for the whole group to be killed.
    """

    def __init__(
        self,
        log: Path,
        timeout: float,
        startup_seconds: float,
        on_note: Callable[[str], None] = lambda note: None,
    ) -> None:
        self._on_note, self._notes_passed = on_note, 0
        self._last_poll = time.monotonic()
        self._pause = (0, 0.0)
        self.timed_out = False
        self._log = log
        self._timeout = timeout
        self._startup_seconds = startup_seconds
        self._phase = (0, False, False)
        self._deadline = time.monotonic() + timeout + startup_seconds

    def restart(self) -> None:
        """Give the running program its whole timeout again."""
        self._phase = (0, False, False)

    def should_stop(self) -> bool:
        events, now = read_events(self._log), time.monotonic()
        self._follow_pauses(events, now)
        crashed = events.signal is not None
        phase = (len(events.started) + events.cases, events.running, crashed)
        if phase != self._phase and not self.timed_out:
            self._phase = phase
            allowed = self._timeout + (0 if events.running else self._startup_seconds)
            self._deadline = now + (_SECONDS_TO_SAVE if crashed else allowed)
        if now < self._deadline:
            return False
        if self.timed_out or crashed:
            return True
        self.timed_out = True
        if not events.running:
            return True
        with contextlib.suppress(ProcessLookupError):
            os.kill(events.started[-1], TIMEOUT_SIGNAL)
        self._deadline = now + _SECONDS_TO_SAVE
        return False

    def _follow_pauses(self, events: EventLog, now: float) -> None:
        for note in events.notes[self._notes_passed :]:
            self._on_note(note)
        self._notes_passed = len(events.notes)
        if events.pauses != self._pause[0]:
            self._pause = (events.pauses, now)
        if events.paused and not self.timed_out and now < self._pause[1] + _LONGEST_PAUSE_SECONDS:
            self._deadline += now - self._last_poll
        self._last_poll = now
