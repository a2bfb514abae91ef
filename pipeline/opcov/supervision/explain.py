"""Plain words for the ways in which tests fail."""

import os
import platform
import re
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

from opcov.checkout.build_inputs import COMPILERS_OWN
from opcov.records.runs import CaseResult, StackFrame, Stop
from opcov.supervision.forms import STATUSES, statuses_in
from opcov.supervision.output import OutputReader
from opcov.supervision.rescue import EventLog
from opcov.support import resources
from opcov.support.symbols import source_lines

_INTEGER_DIVISION = 1  # FPE_INTDIV
_ALL_ZEROS = (
    "Outputs came back as all zeros with a success status. That is no rounding error. It has "
    "been seen for every AI Core call on a patched ascend910_93, probably because the arch35 "
    "tiling then drives the stock kernel; Cube and AI CPU calls stay right, and coverage counts."
)
# A line in the compiler's own headers would only mislead.
_SANITIZER_SUMMARY = re.compile(r"SUMMARY: \w+: (?P<check>\S+)(?: (?P<line>/(?!usr/).*?:\d+))?")
_SYSTEM_LIBRARY = re.compile(r"lib(c|m|stdc\+\+|gcc_s|pthread|asan|ubsan)[.-]|linux-vdso")
_MOST_FRAMES = 10
_LAYERS = {
    "libcust_opmaster": "the operator's tiling",
    "libophost_": "the operator's tiling or shape inference",
    "libcust_opapi": "the operator's API layer",
    r"libopapi_\w+_ut": "the operator's API layer",
}


def explain_failures(failures: Sequence[CaseResult], text_at_end: str) -> list[str]:
    details = "\n".join(f"{failure.name} {failure.detail}" for failure in failures)
    codes = statuses_in(f"{details}\n{text_at_end}")
    found = [f"Status {code}: {STATUSES[code]}." for code in codes]
    if any(re.search(r"(?i)all[ -]zero|全 ?[零0]", failure.detail) for failure in failures):
        found.insert(0, _ALL_ZEROS)
    return found


def explain_unmodelled(kernels: set[str]) -> str:
    return (
        f"`host` has no model of {', '.join(sorted(kernels))}, so cases that launch such a kernel "
        "are unverified: they count for coverage, and their results say nothing."
    )


def describe_stop(
    events: EventLog, output: OutputReader, status: int, timeout: float | None
) -> Stop | None:
    """`timeout` is the limit that was passed, if one was."""
    # Only a program that logged no end was killed; any other may have returned 139 itself.
    killed = (events.running or not events.started) and 128 < status < 128 + signal.SIGRTMIN
    number = events.signal or (status - 128 if killed else None)
    if timeout is None and number is None:
        return None
    name = None if timeout else signal.Signals(number or 0).name
    what = f"did not finish within {timeout:g} s" if timeout else f"died of {name}"
    if report := _SANITIZER_SUMMARY.match(events.sanitizer):
        line = f" at {Path(report['line']).name}" if report["line"] else ""
        what = f"was stopped by a sanitizer: {report['check']}{line}"
    divided = number == signal.SIGFPE and events.signal_code == _INTEGER_DIVISION
    stack = list(_own_frames(events))
    place = _place(events, stack, with_line=not (report and report["line"]))
    description = f"The test {what}{', a division by zero' if divided else ''}{place}."
    if divided and platform.machine() != "aarch64":
        description += " aarch64 does not trap there: it takes the quotient as 0 and goes on."
    if output.last_case:
        description += f" The last case that started was {output.last_case[1]!r}."
    elif output.results:
        description += f" The last case to finish was {output.results[-1].name!r}."
    case_number, case_name = output.last_case or (None, None)
    return Stop(
        reason="timeout" if timeout else "signal",
        signal=name,
        description=description,
        last_case=case_name,
        last_case_number=case_number,
        # A stack that overflowed repeats itself.
        frames=tuple(dict.fromkeys(frame for _, frame in stack if frame.line))[:_MOST_FRAMES],
    )


def _place(events: EventLog, stack: list[tuple[Path, StackFrame]], *, with_line: bool) -> str:
    """Whose code it was, past any in the C library. A library's crash is mostly its caller's."""
    modules = [module for _, module in events.frames if not _SYSTEM_LIBRARY.match(module.name)]
    if not modules:
        return ""
    own = next(filter(_owner, modules), None)
    if own is None:
        return f", in {modules[0].name}"
    library = "" if own == modules[0] else f"{modules[0].name}, called from "
    function = ""
    if frame := next((frame for module, frame in stack if module == own), None):
        line = f" at {Path(frame.file).name}:{frame.line}" if frame.line and with_line else ""
        function = f" ({frame.function}{line})"
    return f", in {library}{_owner(own)}{function}"


def _owner(module: Path) -> str | None:
    if module.name.startswith("test_aclnn_") or module.name.endswith("_ut"):
        return "the test program"
    if module.parent.parent.name == "kernels":
        return "a kernel"
    name = module.resolve().name
    return next((layer for start, layer in _LAYERS.items() if re.match(start, name)), None)


def _own_frames(events: EventLog) -> Iterator[tuple[Path, StackFrame]]:
    # All but the first are return addresses, which may lie on the line after the call.
    calls = [(int(at, 16) - bool(n), module) for n, (at, module) in enumerate(events.frames)]
    known = {
        module: source_lines(module, {offset for offset, other in calls if other == module})
        for module in {module for _, module in calls}
        if _owner(module) or module.name.startswith("libcalled_")
    }
    for offset, module in calls:
        for function, file, line in known.get(module, {}).get(offset, ()):
            if function != "??" and not (line and _is_toolkits(file)):
                yield module, StackFrame(function=function, file=file, line=line)


def _is_toolkits(file: str) -> bool:
    """A shared object names the checkout's files from its root, and others by no real path."""
    real = Path(os.path.realpath(file))
    ours = (resources.cache_folder().resolve(), resources.HOSTKIT.parent)
    theirs = str(real).startswith(COMPILERS_OWN) or any(map(real.is_relative_to, ours))
    return Path(file).is_absolute() and (theirs or not real.exists())
