"""Calls that did not return: what happened, where in the source, and whose fault it is."""

import os
import re
import shutil
import signal
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from opcov.support.process import Command, capture
from opcov.support.symbols import short_name

_SANITIZER = -1
_RUNTIME_LIBRARIES = ("libnnopbase", "libascendcl", "libopapi", "engine")
_TRAPPING_ARITHMETIC = re.compile(r"__(add|sub|mul|neg|abs)v[sdt]i\d")
# The caller is to blame for these even inside the runtime's headers, which check no more than
# the toolkit's do.
_MISUSE = re.compile(r"null|buffer-|out-of-bounds|use-after|uncaught")
_NO_FAULT = ("allocation-size-too-big", "out-of-memory", "requested-allocation-size")


class Frame(NamedTuple):
    library: str
    offset: int


class Place(NamedTuple):
    function: str
    file: str
    """From the checkout's root, or absolute if it lies elsewhere."""
    line: int


@dataclass(frozen=True)
class Stop:
    """See engine/stop.h."""

    site: int
    signal: int
    near_null: bool
    after_gap: bool
    sanitizer_check: str
    message: str
    callee_library: str
    callee: str
    frames: tuple[Frame, ...]

    @classmethod
    def parse(cls, fields: Sequence[str]) -> "Stop":
        site, number, near_null, after_gap = map(int, fields[:4])
        check, message, library, callee = ("" if text == "-" else text for text in fields[4:8])
        pairs = (frame.rpartition(":") for frame in fields[8].split())
        frames = tuple(Frame(name, int(offset)) for name, _, offset in pairs)
        flags = bool(near_null), bool(after_gap)
        return cls(site, number, *flags, check, message, library, callee, frames)

    @property
    def kind(self) -> Literal["crash", "hang", "sanitizer"]:
        if self.signal == _SANITIZER:
            return "sanitizer"
        return "hang" if self.signal == signal.SIGALRM else "crash"

    @property
    def signal_name(self) -> str | None:
        return signal.Signals(self.signal).name if self.kind == "crash" and self.signal else None


@dataclass(frozen=True)
class Diagnosis:
    check: str
    """The kind of fault, as the sanitizers would name it."""
    place: Place | None
    operators_fault: bool
    callers: tuple[str, ...] = ()


def diagnose(
    stops: Iterable[Stop], libraries: Mapping[str, Path], root: Path
) -> dict[Stop, Diagnosis]:
    stops = list(stops)
    places = _places({frame for stop in stops for frame in stop.frames}, libraries, root)
    return {
        stop: _diagnosis(stop, [place for frame in stop.frames for place in places.get(frame, ())])
        for stop in stops
    }


def _diagnosis(stop: Stop, stack: list[Place]) -> Diagnosis:
    check = _check(stop, stack)
    own = [place for place in stack if place.line and not place.file.startswith("/")]
    # A shared helper mostly fails for what its caller gave it.
    place = next((one for one in own if not one.file.startswith("common/")), next(iter(own), None))
    located = [one for one in stack if one.line and not one.file.startswith("/usr/")]
    in_runtime = stop.callee_library.startswith(_RUNTIME_LIBRARIES) or (
        bool(located) and located[0] not in own
    )
    if stop.after_gap or check in _NO_FAULT:
        return Diagnosis(check, place, False)
    if not stop.signal:
        return Diagnosis(check, place, True)
    blamed = not in_runtime or bool(_MISUSE.search(check))
    callers = tuple(one.function for one in own)
    return Diagnosis(check, place, bool(stop.frames) and blamed, callers)


def _check(stop: Stop, stack: list[Place]) -> str:
    functions = " ".join([stop.callee, *(place.function for place in stack[:2])])
    if stop.kind != "crash":
        return stop.sanitizer_check or "hang"
    # -ftrapv aborts in a helper of libgcc's, whose name only a static copy keeps.
    trapped = stop.callee_library.startswith("libgcc_s") and "Unwind" not in stop.callee
    if stop.signal == signal.SIGABRT and (trapped or _TRAPPING_ARITHMETIC.search(functions)):
        return "signed-integer-overflow"
    if stop.signal == signal.SIGABRT and re.search("throw|terminate", functions):
        return "uncaught-exception"
    by_signal: dict[int, str] = {
        0: "exit",
        signal.SIGFPE: "integer-divide-by-zero",
        signal.SIGSEGV: "null-pointer-use" if stop.near_null else "invalid-memory-access",
        signal.SIGABRT: "abort",
    }
    return by_signal.get(stop.signal, "fatal-signal")


def _places(
    frames: Iterable[Frame], libraries: Mapping[str, Path], root: Path
) -> dict[Frame, list[Place]]:
    """For each frame, the functions that were inlined there, from the innermost."""
    offsets, places = defaultdict(list), {}
    for frame in frames if shutil.which("addr2line") else ():
        offsets[frame.library].append(frame.offset)
    for name in offsets.keys() & libraries.keys():
        argv = ["addr2line", "-aCfi", "-e", str(libraries[name]), *map(hex, offsets[name])]
        blocks = re.split(r"(?m)^0x[0-9a-f]+\n", capture(Command(argv)).stdout)[1:]
        for offset, block in zip(offsets[name], blocks, strict=False):
            places[Frame(name, offset)] = [
                Place(short_name(function), _relative(file, root), int(line or 0))
                for function, file, line in re.findall(r"(.*)\n(.*):(?:(\d+)|\?).*\n", block)
            ]
    return places


def _relative(file: str, root: Path) -> str:
    path = Path(os.path.normpath(root / file))
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
