"""Running gtest programs, so that a crash or a hang costs one case and no counters."""

import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.records.runs import TALLIES, CaseResult, Stop, TestOutcome, Verdict
from opcov.supervision import explain
from opcov.supervision.execute import RUN_LOG
from opcov.supervision.forms import statuses_in
from opcov.supervision.gtest_output import (
    MAX_DETAIL,
    SET_UP,
    Gaps,
    GtestResult,
    Progress,
    case_name,
    read_report,
)
from opcov.supervision.output import OutputReader
from opcov.supervision.rescue import Watchdog, read_events, with_rescue
from opcov.support.errors import NothingToRunError
from opcov.support.logs import bounded_log
from opcov.support.process import Command, capture, stream
from opcov.support.text import as_glob

NEEDS_OPBASE = "needs opbase"
_NO_CASE = "(no case ran)"
_INSTRUMENTED = "_ut.so"
_WHY_OPBASE = (
    "Cases that assert on what atvoss decides were skipped, because `host` has only a stand-in "
    "for it. Their lines count. Name a checkout of opbase with --opbase to judge them."
)
_COMPARISON = re.compile(
    r"(?m)^(?:Expected equality of|Expected: \(|The difference between"
    r"|Value of: .*(?: (?:[=!]=|[<>]=?) |\nExpected: ))"
)
# A graphStatus, by name or as gtest prints it, or a flag that stands for one.
_ACCEPTANCE = re.compile(
    r"(?m)\bGRAPH_[A-Z]|\b(?:4294967295|50331649)\b|^ *(?:Which is: )?(?:true|false)$"
)
_LACKING = re.compile(r"reached (\S+::\S+), which has no model")
_LISTED_CASE = re.compile(r"(?m)^\S+\.(?:  #.*)?\n  \S")
_QUOTED = re.compile(r'".*"')


@dataclass(frozen=True)
class _Attempt:
    progress: Progress
    report: list[GtestResult] | None
    status: int
    stop: Stop | None
    """How the program died, if it did."""


def run_gtest(
    programs: Sequence[Command], compiler: Path, timeout: float, folder: Path, only: str = ""
) -> TestOutcome:
    """`timeout` is for each case. The output goes to `folder`. `only` is as for --only."""
    began = time.monotonic()
    wanted = _filter(only)
    with bounded_log(folder / RUN_LOG) as log, tempfile.TemporaryDirectory() as scratch:
        runs = (
            _Runner(program, compiler, timeout, Path(scratch), log, wanted) for program in programs
        )
        each = [list(run.cases()) for run in runs]
    cases = tuple(case for found in each for case in found)
    names = tuple(Path(program.argv[0]).name for program in programs)
    if only and not cases:
        raise NothingToRunError(
            f"No gtest in {' or '.join(names)} matches `{only}`.", "Give --only a part of a name."
        )
    if not cases:
        raise NothingToRunError(
            f"There is no gtest case in {' or '.join(names)}.", "Add one, or try --suite system."
        )
    if all(case.verdict == "SKIP" and not case.printed for case in cases):
        cases += (_result(GtestResult(_NO_CASE, "FAIL", ["Every case is disabled or skipped."])),)
    tally = Counter(case.verdict for case in cases)
    empty = [name for name, found in zip(names, each, strict=True) if not (found or only)]
    return TestOutcome(
        exit_status=int(bool(tally["FAIL"])),
        examples=names,
        **{field: tally[verdict] for verdict, field in TALLIES.items()},
        explanations=(
            *(f"{case.name}: {case.detail}" for case in cases if case.stopped),
            *(f"{name} has no case." for name in empty),
            *{_WHY_OPBASE for case in cases if case.detail.startswith(NEEDS_OPBASE)},
        ),
        lacking=tuple(
            sorted({found[1] for case in cases if (found := _LACKING.match(case.detail))})
        ),
        seconds=round(time.monotonic() - began, 2),
        cases=cases,
    )


def first_with_cases(programs: Sequence[Command], only: str) -> Command:
    """The first program that has a case of that name, with the flags that run only those."""
    for program in programs:
        chosen = program.with_flags(f"--gtest_filter={os.fsdecode(_filter(only))}")
        if _LISTED_CASE.search(capture(chosen.with_flags("--gtest_list_tests")).stdout):
            return chosen.with_flags("--gtest_break_on_failure", "--gtest_catch_exceptions=0")
    raise NothingToRunError(f"No gtest matches `{only or '*'}`.", "Give --only a part of a name.")


def _filter(only: str) -> bytes:
    return _patterns(os.fsencode(start + as_glob(only)) for start in ("", "*."))


@dataclass(frozen=True)
class _Runner:
    program: Command
    compiler: Path
    timeout: float
    scratch: Path
    log: Callable[[bytes], None]
    wanted: bytes

    def cases(self) -> Iterator[CaseResult]:
        """Starts the program again after each death, without the cases that have had their turn."""
        done: list[bytes] = []
        while True:
            attempt = self._attempt(self.wanted + b"-" + _patterns(done))
            progress = attempt.progress
            if attempt.report is not None:
                yield from self._reported(attempt.report, attempt)
                return
            # gtest writes its XML last, so the console is all that is left.
            yield from _judged(progress.finished.values(), progress)
            done += progress.finished
            if progress.running in done:  # Its name goes on after a line break.
                culprit = progress.running + b"*"
            elif progress.running:
                culprit = progress.running
                yield _stopped(case_name(culprit), attempt)
            else:
                culprit = (progress.test_suite or b"*") + b".*"
                place = case_name(progress.test_suite) if progress.test_suite else self._name
                yield _stopped(f"{place}.{SET_UP}", attempt)
            if culprit in done or culprit == b"*.*":
                return
            done.append(culprit)

    def _reported(self, report: list[GtestResult], attempt: _Attempt) -> Iterator[CaseResult]:
        progress = attempt.progress
        # The XML calls a case passed if nothing failed in it, even one that never started.
        left_out = [case for case in report if case.verdict == "PASS" and not case.started]
        for case in left_out:
            case.verdict, case.messages = "SKIP", ["it never started"]
        yield from _judged(report, progress)
        if left_out and not progress.fixtures:
            why = "A global test environment skipped every case."
            yield _result(GtestResult(f"{self._name} {_NO_CASE}", "FAIL", [why]))
        failed = progress.fixtures or any(case.verdict == "FAIL" for case in report)
        if attempt.stop or attempt.status not in (0, int(bool(failed))):
            yield _stopped(f"{self._name} (after the last case)", attempt)

    def _attempt(self, case_filter: bytes) -> _Attempt:
        report, flags, event_log = (
            self.scratch / name for name in ("report.xml", "flags", "events")
        )
        report.unlink(missing_ok=True)
        event_log.unlink(missing_ok=True)
        flags.write_bytes(b"--gtest_filter=" + case_filter)
        options = [f"--gtest_flagfile={flags}", f"--gtest_output=xml:{report}", "--gtest_color=no"]
        changes = {name: None for name in os.environ if name.startswith("GTEST_")}
        command = self.program.with_flags(*options).with_env(changes)
        progress, watchdog = Progress(), Watchdog(event_log, self.timeout, 0)

        def on_lines(block: bytes) -> None:
            before = len(progress.finished)
            progress.feed(block)
            if len(progress.finished) > before:
                watchdog.restart()
            self.log(block)

        finished = stream(
            with_rescue(command, self.compiler, event_log, self._name, _INSTRUMENTED),
            Path(os.devnull),
            on_lines=on_lines,
            should_stop=watchdog.should_stop,
        )
        timeout = self.timeout if watchdog.timed_out else None
        stop = explain.describe_stop(
            read_events(event_log), OutputReader(), finished.status, timeout
        )
        return _Attempt(progress, read_report(report), finished.status, stop)

    @property
    def _name(self) -> str:
        return Path(self.program.argv[0]).name


def _patterns(names: Iterable[bytes]) -> bytes:
    """A filter cannot quote its own separators."""
    return b":".join(re.sub(rb"[-:]", b"?", name) for name in names)


def _stopped(name: str, attempt: _Attempt) -> CaseResult:
    detail = f"The program ended here with status {attempt.status}."
    case = CaseResult(number=None, name=name, verdict="FAIL", detail=detail, stopped=True)
    stop = attempt.stop
    return case.replace(detail=stop.description, frames=stop.frames) if stop else case


def _judged(cases: Iterable[GtestResult], progress: Progress) -> Iterator[CaseResult]:
    for case in cases:
        excuse = _excuse(case, progress.gaps.get(case.name, Gaps()))
        result = _result(case) if excuse is None else _result(case, *excuse)
        errors = tuple(progress.errors.get(case.name, ()))
        yield result.replace(errors=errors) if result.verdict == "FAIL" else result
    yield from map(_result, progress.fixtures.values())


def _excuse(case: GtestResult, gaps: Gaps) -> tuple[Verdict, str] | None:
    """The verdict and the reason, if the case failed only for something that `host` lacks."""
    # Tiling data is compared as a string, and may hold any number.
    messages = [_QUOTED.sub("", message) for message in case.messages]
    if case.verdict != "FAIL" or any(map(statuses_in, messages)):
        return None
    if gaps.unmodelled:
        return "UNVERIFIED", f"reached {gaps.unmodelled}, which has no model"
    # The stand-in accepts and refuses as atvoss does. Only the figures that it gives differ.
    if gaps.stand_in and all(_COMPARISON.search(m) and not _ACCEPTANCE.search(m) for m in messages):
        return "SKIP", f"{NEEDS_OPBASE}: it asserts on what the stand-in for atvoss decided"
    return None


def _result(case: GtestResult, excused_as: Verdict | None = None, reason: str = "") -> CaseResult:
    return CaseResult(
        number=None,
        name=case.name,
        verdict=excused_as or case.verdict,
        detail=reason or "\n".join(message.strip() for message in case.messages)[:MAX_DETAIL],
        seconds=case.seconds,
        printed=case.verdict if excused_as else None,
    )
