"""Plain words for the ways in which tests fail."""

import platform
import re
import signal
from collections.abc import Sequence
from pathlib import Path

from opcov.records.runs import CaseResult, Stop
from opcov.supervision.forms import STATUSES, statuses_in
from opcov.supervision.output import OutputReader
from opcov.supervision.rescue import EventLog
from opcov.support.symbols import source_lines

_INTEGER_DIVISION = 1  # FPE_INTDIV
_ALL_ZEROS = (
    "Outputs came back as all zeros with a success status. That is no rounding error. It has "
    "been seen for every AI Core call on a patched ascend910_93, probably because the arch35 "
    "tiling then drives the stock kernel; Cube and AI CPU calls stay right, and coverage counts."
)
# A line in the compiler's own headers would only mislead.
_SANITIZER_SUMMARY = re.compile(r"SUMMARY: \w+: (?P<check>\S+)(?: (?P<line>/(?!usr/).*?:\d+))?")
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
    description = f"The test {what}{', a division by zero' if divided else ''}{_place(events)}."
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
    )


def _place(events: EventLog) -> str:
    """The innermost frame that is the operator's or the test's, past any in the C library."""
    for offset, module in events.frames:
        for prefix, layer in _LAYERS.items():
            if re.match(prefix, module.resolve().name):
                return f", in {layer}{_function_at(module, offset)}"
        if module.name.startswith("test_aclnn_") or module.name.endswith("_ut"):
            return ", in the test program"
        if not re.match(r"lib(c|m|stdc\+\+|gcc_s|pthread|asan|ubsan)[.-]|linux-vdso", module.name):
            return f", in {module.name}"
    return ""


def _function_at(module: Path, offset: str) -> str:
    lines = source_lines(module, [int(offset, 16)]).get(int(offset, 16))
    return f" ({lines[0].function})" if lines and lines[0].function != "??" else ""
