"""Compiling and running a test program through the target's driver."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from opcov.projects import examples
from opcov.records.runs import TestOutcome
from opcov.stages import calls, compiled_test
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import TestCall, execute
from opcov.support import storage
from opcov.support.process import stream
from opcov.targets import devices
from opcov.targets.diagnosis import failure_of


def drive(
    ws: Workspace,
    source: bytes,
    folder: Path,
    *,
    origin: Path | None = None,
    others: Sequence[Path] = (),
    env: Mapping[str, str | None] | None = None,
    stock: bool = False,
) -> TestOutcome:
    """Run `source` as the operator's example, and then `others`. Logs go to `folder`."""
    stock = stock or not ws.project.has_sources
    ws.target.prepare(ws.logs, ws.events)
    changes = {**(_stock_environment(ws) if stock else {}), **(env or {})}
    vendor, timeout = None if stock else ws.vendor, ws.settings.timeout
    copy = folder / f"{ws.program.name}.cpp"
    storage.write_atomically(copy, source)
    flags = [] if ws.traits.builds_in_checkout else _example_flags(copy, origin, others)
    command = calls.example_call(ws, *flags, stock=stock)
    with contextlib.ExitStack() as placed:
        if command and ws.traits.builds_in_checkout:
            placed.enter_context(
                examples.in_place(
                    ws.root, ws.profile, source, ws.events, origin=origin, keep_others=bool(others)
                )
            )
        elif command:
            tests = [(source, origin or copy), *((path.read_bytes(), path) for path in others)]
            placed.enter_context(compiled_test.reused(ws, tests, stock=stock))
        chosen = calls.with_env(command or calls.standalone_test_call(ws, copy), changes)
        return supervise(ws, TestCall(chosen, timeout, vendor, command is not None), folder)


def compile_only(ws: Workspace, source: bytes, folder: Path, origin: Path) -> None:
    """Make `ws.program` from `source` without running it. Only `host`'s driver can."""
    ws.target.prepare(ws.logs, ws.events)
    copy, log = folder / f"{ws.program.name}.cpp", folder / "compile.log"
    storage.write_atomically(copy, source)
    stock = not ws.project.has_sources
    flags = ["--compile_only", *_example_flags(copy, origin, ())]
    command = calls.example_call(ws, *flags, stock=stock)
    assert command is not None
    command = calls.with_env(command, _stock_environment(ws) if stock else {})
    deadline = time.monotonic() + ws.settings.timeout + ws.target.startup_seconds
    with compiled_test.reused(ws, [(source, origin)], stock=stock):
        if stream(command, log, should_stop=lambda: time.monotonic() > deadline).status:
            raise failure_of("The test did not compile.", log, ws.target.name)


def supervise(ws: Workspace, call: TestCall, folder: Path) -> TestOutcome:
    """Run it on a device of its own, if the target uses one."""
    with contextlib.ExitStack() as held:
        if ws.traits.uses_npu:
            device = held.enter_context(devices.claimed(ws.settings.device, ws.events))
            call = replace(call, command=calls.with_env(call.command, device))
        return execute(call, ws.target, folder, ws.events.note)


def _example_flags(copy: Path, origin: Path | None, others: Sequence[Path]) -> list[str]:
    """The user's own file where possible, so that a compiler's errors point at it."""
    same = origin is not None and storage.file_digest(origin) == storage.file_digest(copy)
    flags = [f"--example={path}" for path in (origin if same else copy, *others)]
    flags.append(compiled_test.FLAG)
    return flags if same or origin is None else [*flags, f"--example_dir={origin.parent}"]


def _stock_environment(ws: Workspace) -> dict[str, str | None]:
    """The runtime loads every listed vendor's tiling, so show it a toolkit that has none."""
    view = ws.work / "stock-opp"
    storage.remove_tree(view)
    view.mkdir()
    for entry in ws.target.opp.iterdir():
        if entry.name != "vendors":
            (view / entry.name).symlink_to(entry)
    # Without `cust`, build.sh leaves the stock operators' headers off the include path.
    headers = [str(ws.target.opp.parent / "include/aclnnop"), os.environ.get("CPLUS_INCLUDE_PATH")]
    return {
        "ASCEND_OPP_PATH": str(view),
        "CPLUS_INCLUDE_PATH": os.pathsep.join(filter(None, headers)),
    }
