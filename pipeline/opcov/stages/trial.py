"""Running a test program through the target's driver."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from opcov.checkout import examples
from opcov.records.runs import CaseResult, TestOutcome
from opcov.stages import calls
from opcov.stages.install import require_install
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.targets.supervision.execute import TestCall, execute


def drive(
    ws: Workspace,
    source: bytes,
    folder: Path,
    *,
    origin: Path | None = None,
    keep_others: bool = False,
    env: Mapping[str, str | None] | None = None,
    stock: bool = False,
) -> TestOutcome:
    """Compile and run `source` as the operator's example. Logs go to `folder`."""
    stock = stock or ws.stand_in
    ws.target.prepare(ws.logs)
    changes = {**(_without_vendors(ws) if stock else {}), **(env or {})}
    vendor, timeout = None if stock else ws.vendor, ws.settings.timeout
    if ws.standalone:
        copy = folder / f"{ws.program.name}.cpp"
        storage.write_atomically(copy, source)
        command = calls.with_env(calls.standalone_test_call(ws, copy), changes)
        return execute(TestCall(command, timeout, vendor, False), ws.target, folder)
    command = calls.with_env(calls.example_call(ws, stock=stock), changes)
    with examples.in_place(ws.root, ws.profile, source, origin=origin, keep_others=keep_others):
        return execute(TestCall(command, timeout, vendor), ws.target, folder)


def trial(
    ws: Workspace,
    source_text: str | bytes,
    folder: Path,
    *,
    env: Mapping[str, str | None] | None = None,
    stock: bool = False,
) -> TestOutcome:
    """Run a program without touching the scored counters or the history."""
    if not stock and not ws.stand_in:
        require_install(ws)
    source = source_text.encode() if isinstance(source_text, str) else source_text
    with tempfile.TemporaryDirectory(dir=ws.work) as counters:
        return drive(ws, source, folder, env={"GCOV_PREFIX": counters, **(env or {})}, stock=stock)


def rerun(
    ws: Workspace,
    folder: Path,
    env: Mapping[str, str | None] | None = None,
    stop_at: Callable[[CaseResult], bool] = lambda result: False,
) -> TestOutcome:
    """Run the program of the last trial again, without compiling it."""
    with tempfile.TemporaryDirectory(dir=ws.work) as counters:
        command = calls.with_env(calls.program_call(ws), {"GCOV_PREFIX": counters, **(env or {})})
        vendor = None if ws.stand_in else ws.vendor
        call = TestCall(command, ws.settings.timeout, vendor, False, stop_at=stop_at)
        return execute(call, ws.target, folder)


def _without_vendors(ws: Workspace) -> dict[str, str | None]:
    """The runtime loads every installed vendor's tiling, so show it a toolkit that has none."""
    view = ws.work / "stock-opp"
    storage.remove_tree(view)
    view.mkdir()
    for entry in ws.target.opp.iterdir():
        if entry.name != "vendors":
            (view / entry.name).symlink_to(entry)
    return {"ASCEND_OPP_PATH": str(view)}
