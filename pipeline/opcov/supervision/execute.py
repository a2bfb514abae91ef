"""One supervised call of a command that compiles and runs test programs."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.records.findings import NO_GOLDEN
from opcov.records.runs import TALLIES, CaseResult, TestOutcome
from opcov.supervision import explain
from opcov.supervision.launches import LAUNCH_LOG, LaunchLog
from opcov.supervision.output import OutputReader
from opcov.supervision.rescue import EventLog, Watchdog, read_events, with_rescue
from opcov.support.errors import OpcovError
from opcov.support.logs import output_text
from opcov.support.process import Command, stream
from opcov.targets.target import Target

RUN_LOG = "run.log"
_VENDOR_API = "libcust_opapi.so"
_MAX_EXAMPLES = 1000
_SHOWN_REASONS = 5
_EXAMPLE = re.compile(
    rb"Start compile and run examples? file: *(.+)"
    rb"|Start to run example,op_name:\S+ example_name:(\S+)"  # ops-nn
)


@dataclass(frozen=True)
class TestCall:
    __test__ = False

    command: Command
    timeout: float
    vendor: Path | None
    """The package whose libraries the test must use. None if it must use no vendor's."""
    announces_examples: bool = True
    own_script: bool = False
    """A project's own test script, whose programs and output we know nothing about."""
    stop_at: Callable[[CaseResult], bool] = lambda result: False
    """The program is killed, with no counters saved, once a result satisfies this."""

    def with_env(self, changes: Mapping[str, str | None]) -> "TestCall":
        return replace(self, command=self.command.with_env(changes))


def execute(
    call: TestCall, target: Target, folder: Path, on_note: Callable[[str], None] = lambda note: None
) -> TestOutcome:
    """Raises if no test could run. A test that ran and failed is an outcome."""
    log, event_log = folder / RUN_LOG, folder / "events.log"
    folder.mkdir(parents=True, exist_ok=True)
    for stale in (event_log, folder / LAUNCH_LOG):
        stale.unlink(missing_ok=True)
    launches = LaunchLog(folder / LAUNCH_LOG)
    output = OutputReader(launches)
    watchdog = Watchdog(event_log, call.timeout, target.startup_seconds, on_note)
    examples: list[str] = []
    settled = False

    def on_test_lines(block: bytes) -> None:
        nonlocal settled
        known = len(output.results)
        output.feed(block)
        settled = settled or any(map(call.stop_at, output.results[known:]))

    def on_driver_lines(block: bytes) -> None:
        found = (by_file or by_name for by_file, by_name in _EXAMPLE.findall(block))
        examples.extend(output_text(example).strip() for example in found)
        del examples[_MAX_EXAMPLES:]

    finished = stream(
        _with_rescue(call, target, event_log),
        log,
        on_lines=on_test_lines if call.own_script else on_driver_lines,
        side_channel=None if call.own_script else ("OPCOV_TEST_OUTPUT", on_test_lines),
        should_stop=lambda: settled or watchdog.should_stop(),
    )
    events = read_events(event_log)
    timeout = call.timeout if watchdog.timed_out else None
    stop = explain.describe_stop(events, output, finished.status, timeout)
    if not call.own_script:
        if call.announces_examples and not examples and not events.started:
            cause = f"The driver exited with status {finished.status} and ran no example."
            raise target.failure(cause, log)
        # Some drivers go on after an example that does not compile, and even exit with 0.
        if len(events.started) < max(len(examples), 1) and not (timeout and events.started):
            late = f" within {call.timeout + target.startup_seconds:g} s" if timeout else ""
            raise target.failure(f"The test did not compile or start{late}.", log)
    _check_libraries(events, call.vendor)
    launches.check_launcher(log)
    excused = output.finish(finished.status, stopped=bool(stop))
    failures = [result for result in output.results if result.verdict == "FAIL"]
    unexplained = [] if failures or stop else output.bad_exits
    explanations = explain.explain_failures(failures, "\n".join(bad.ending for bad in unexplained))
    explanations += [f"It logged: {error}" for bad in unexplained for error in bad.errors]
    if len(examples) > 1:
        explanations += [
            f"{bad.example} exited with status {bad.status}." for bad in output.bad_exits
        ]
    if unmodelled := {one for one in output.unmodelled if not launches.why_unverified(one)}:
        explanations.append(explain.explain_unmodelled(unmodelled))
    explanations += launches.explanations()
    reasons = [reason for reason in output.unchecked if reason != NO_GOLDEN][:_SHOWN_REASONS]
    explanations += [f"The kernel ran, and its values were not checked: {why}." for why in reasons]
    return TestOutcome(
        exit_status=output.bad_exits[0].status if output.bad_exits else finished.status,
        status_excused=excused and not failures,
        examples=tuple(examples),
        **{field: output.tally[verdict] for verdict, field in TALLIES.items()},
        verified=output.verified,
        stop=stop,
        explanations=tuple(explanations),
        launches=launches.launches(),
        lacking=tuple(sorted(name for name in output.unmodelled if "::" in name)),
        finding_count=sum(len(case.findings) for case in output.results),
        seconds=round(finished.seconds, 2),
        cases=tuple(output.results),
    )


def library_path(command: Command, vendor: Path | None) -> list[str]:
    """The vendor's folder first, and no other that has a library of the same name."""
    inherited = command.environment().get("LD_LIBRARY_PATH", "").split(os.pathsep)
    others = [folder for folder in inherited if folder and not Path(folder, _VENDOR_API).exists()]
    return [str(vendor / "op_api/lib"), *others] if vendor else others


def _with_rescue(call: TestCall, target: Target, event_log: Path) -> Command:
    folders = os.pathsep.join(library_path(call.command, call.vendor))
    changes = {
        "LD_LIBRARY_PATH": folders,
        "OPCOV_LAUNCH_LOG": str(event_log.with_name(LAUNCH_LOG)),
        "OPCOV_PAUSE_LOG": str(event_log),
    }
    command = call.command.with_env(changes)
    package = f"/vendors/{call.vendor.name}/" if call.vendor else None
    return with_rescue(command, target.compiler, event_log, "test_aclnn_*", package)


def _check_libraries(events: EventLog, vendor: Path | None) -> None:
    loaded = sorted(path.resolve() for path in events.libraries if path.name == _VENDOR_API)
    preloaded = _VENDOR_API in os.environ.get("LD_PRELOAD", "")
    foreign = [path for path in loaded if not (vendor and path.is_relative_to(vendor.resolve()))]
    # The device runtime also opens other vendors' libraries, harmlessly, once ours is linked.
    if not foreign or (foreign != loaded and not preloaded):
        return
    ours = f"the one in {vendor}" if vendor else "the toolkit's stock operator"
    raise OpcovError(
        f"The test loaded {foreign[0]} instead of {ours}, so it measured other code. "
        f"Every vendor's library is named {_VENDOR_API}, and the first one found wins.",
        "Take that library out of LD_PRELOAD, LD_LIBRARY_PATH and ASCEND_CUSTOM_OPP_PATH.",
    )
