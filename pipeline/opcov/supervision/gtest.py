"""Running gtest programs, so that a crash or a hang costs one case and no counters."""

import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.records.runs import CaseResult, TestOutcome
from opcov.supervision import explain
from opcov.supervision.execute import RUN_LOG
from opcov.supervision.gtest_output import Progress, case_name, read_report
from opcov.supervision.output import OutputReader
from opcov.supervision.rescue import Watchdog, read_events, with_rescue
from opcov.support.logs import bounded_log
from opcov.support.process import Command, stream

NEEDS_OPBASE = "needs opbase"
_INSTRUMENTED = "_ut.so"
_WHY_OPBASE = (
    "Cases that assert on what atvoss decides were skipped, because `host` has only a stand-in "
    "for it. Their lines count. Name a checkout of opbase with --opbase to judge them."
)


@dataclass(frozen=True)
class _Attempt:
    progress: Progress
    report: list[CaseResult] | None
    status: int
    stop: str | None
    """How the program died, if it did."""


def run_gtest(
    programs: Sequence[Command], compiler: Path, timeout: float, folder: Path
) -> TestOutcome:
    """`timeout` is for each case. The output goes to `folder`."""
    began = time.monotonic()
    with bounded_log(folder / RUN_LOG) as log, tempfile.TemporaryDirectory() as scratch:
        runs = (_Runner(program, compiler, timeout, Path(scratch), log) for program in programs)
        cases = tuple(case for run in runs for case in run.cases())
    tally = Counter(case.verdict for case in cases)
    return TestOutcome(
        exit_status=int(bool(tally["FAIL"])),
        examples=tuple(Path(program.argv[0]).name for program in programs),
        passed=tally["PASS"],
        failed=tally["FAIL"],
        skipped=tally["SKIP"],
        unverified=tally["UNVERIFIED"],
        explanations=(
            *(f"{case.name}: {case.detail}" for case in cases if case.stopped),
            *([_WHY_OPBASE] * any(case.detail.startswith(NEEDS_OPBASE) for case in cases)),
        ),
        seconds=round(time.monotonic() - began, 2),
        cases=cases,
    )


@dataclass(frozen=True)
class _Runner:
    program: Command
    compiler: Path
    timeout: float
    scratch: Path
    log: Callable[[bytes], None]

    def cases(self) -> Iterator[CaseResult]:
        """Starts the program again after each death, without the cases that have had their turn."""
        done: list[bytes] = []
        while True:
            attempt = self._attempt(b"-" + _patterns(done))
            progress = attempt.progress
            if attempt.report is not None:
                yield from _excused(attempt.report, progress)
                failed = any(case.verdict == "FAIL" for case in attempt.report)
                if attempt.stop or (attempt.status and not failed):
                    yield _stopped(f"{self._name} (after the last case)", attempt)
                return
            yield from _excused(self._verdicts_lost_with(progress), progress)
            done += progress.finished
            if progress.running in done:  # Its name goes on after a line break.
                culprit = progress.running + b"*"
            elif progress.running:
                culprit = progress.running
                yield _stopped(case_name(culprit), attempt)
            else:
                culprit = (progress.suite or b"*") + b".*"
                place = case_name(progress.suite) if progress.suite else self._name
                yield _stopped(f"{place}.(set-up or tear-down)", attempt)
            if culprit in done or culprit == b"*.*":
                return
            done.append(culprit)

    def _verdicts_lost_with(self, progress: Progress) -> list[CaseResult]:
        """gtest writes its XML last, so the cases before a crash run again, counting nothing."""
        if not progress.finished:
            return []
        again = self._attempt(_patterns(progress.finished), counted=False)
        return again.report or [
            CaseResult(number=None, name=case_name(name), verdict=verdict, detail="")
            for name, verdict in progress.finished.items()
        ]

    def _attempt(self, case_filter: bytes, *, counted: bool = True) -> _Attempt:
        report, flags, event_log = (
            self.scratch / name for name in ("report.xml", "flags", "events")
        )
        report.unlink(missing_ok=True)
        event_log.unlink(missing_ok=True)
        flags.write_bytes(b"--gtest_filter=" + case_filter)
        options = [f"--gtest_flagfile={flags}", f"--gtest_output=xml:{report}", "--gtest_color=no"]
        changes = {
            **{name: None for name in os.environ if name.startswith("GTEST_")},
            **({} if counted else {"GCOV_PREFIX": str(self.scratch)}),
        }
        command = replace(
            self.program, argv=[*self.program.argv, *options], env={**self.program.env, **changes}
        )
        progress, watchdog = Progress(), Watchdog(event_log, self.timeout, 0)

        def on_lines(block: bytes) -> None:
            before = len(progress.finished)
            progress.feed(block)
            if len(progress.finished) > before:
                watchdog.restart()
            if counted:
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
        return _Attempt(
            progress, read_report(report), finished.status, stop.description if stop else None
        )

    @property
    def _name(self) -> str:
        return Path(self.program.argv[0]).name


def _patterns(names: Iterable[bytes]) -> bytes:
    """A filter cannot quote its own separators."""
    return b":".join(re.sub(rb"[-:]", b"?", name) for name in names)


def _stopped(name: str, attempt: _Attempt) -> CaseResult:
    detail = attempt.stop or f"The program ended here with status {attempt.status}."
    return CaseResult(number=None, name=name, verdict="FAIL", detail=detail, stopped=True)


def _excused(results: Iterable[CaseResult], progress: Progress) -> Iterator[CaseResult]:
    for result in results:
        if result.verdict == "FAIL" and result.name in progress.unmodelled:
            detail = f"reached {progress.unmodelled[result.name]}, which has no model"
            yield result.model_copy(update={"verdict": "UNVERIFIED", "detail": detail})
        elif result.verdict == "FAIL" and result.name in progress.used_stand_in:
            detail = f"{NEEDS_OPBASE}: it asserts on what the stand-in for atvoss decided"
            yield result.model_copy(update={"verdict": "SKIP", "detail": detail})
        else:
            yield result
