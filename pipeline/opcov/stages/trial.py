"""Running a program without touching the scored counters or the history."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from opcov.records.runs import CaseResult, TestOutcome
from opcov.stages import calls
from opcov.stages.driving import drive, supervise
from opcov.stages.install import require_install
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import TestCall


def trial(
    ws: Workspace,
    source_text: str | bytes,
    folder: Path,
    *,
    env: Mapping[str, str | None] | None = None,
    stock: bool = False,
    origin: Path | None = None,
) -> TestOutcome:
    if not stock and ws.project.has_sources:
        require_install(ws)
    source = source_text.encode() if isinstance(source_text, str) else source_text
    with tempfile.TemporaryDirectory(dir=ws.work) as counters:
        changes = {"GCOV_PREFIX": counters, **(env or {})}
        return drive(ws, source, folder, origin=origin, env=changes, stock=stock)


def rerun(
    ws: Workspace,
    folder: Path,
    env: Mapping[str, str | None] | None = None,
    stop_at: Callable[[CaseResult], bool] = lambda result: False,
) -> TestOutcome:
    """Run the program of the last trial again, without compiling it."""
    with tempfile.TemporaryDirectory(dir=ws.work) as counters:
        command = calls.with_env(calls.program_call(ws), {"GCOV_PREFIX": counters, **(env or {})})
        vendor = ws.vendor if ws.project.has_sources else None
        call = TestCall(command, ws.settings.timeout, vendor, False, stop_at=stop_at)
        return supervise(ws, call, folder)
