"""One audit: the test without a fault, and then once with each, on all cores."""

import dataclasses
import json
import re
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from opcov.audit.results import (
    Audited,
    AuditResult,
    Fault,
    Route,
    Trial,
    chosen_faults,
    result_folder,
)
from opcov.records.runs import CaseResult, Run, TestOutcome
from opcov.scheduling.tasks import Task, run_tasks, worker_count
from opcov.stages import calls, inputs
from opcov.stages.build import build, current_key, require_build
from opcov.stages.install import install
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import TestCall, execute
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Collected, Events
from opcov.support.process import stream
from opcov.targets.target import Target

BASELINE, SECOND_BASELINE = "no-fault", "no-fault-again"
_QUIET = {"ASCEND_SLOG_PRINT_TO_STDOUT": "0", "OPCOV_HOST_FAULT": None, "OPCOV_HOST_TRACE": None}
_SLOWDOWN_OF_A_HANG = 10
_LEAST_SECONDS_OF_A_HANG = 30
_NUMBER = re.compile(r"0x[0-9a-f]+|[-+]?(?:\d[\d.]*(?:e[-+]?\d+)?|\bnan\b|\binf\b)", re.I)


class Baseline:
    """What a test does in one or more runs without a fault."""

    def __init__(self, outcomes: Sequence[TestOutcome]) -> None:
        self._outcomes = outcomes
        cases = [case for outcome in outcomes for case in outcome.cases]
        failed = [case for case in cases if case.verdict == "FAIL"]
        self._failed = set(map(_identity, failed))
        self._wordings = set(map(_wording, failed))
        self._seen = set(map(_identity, cases))

    def is_new_failure(self, case: CaseResult) -> bool:
        """Failing with other numbers in the message is not failing in a new way."""
        if case.verdict != "FAIL" or _identity(case) in self._failed:
            return False
        return _identity(case) in self._seen or _wording(case) not in self._wordings

    def evidence(self, faulty: TestOutcome) -> str | None:
        """What shows that the test noticed the fault, or None if it did not."""
        if case := next(filter(self.is_new_failure, faulty.cases), None):
            return _described(case)
        # Cases that print no name of their own can be told apart only by counting.
        more_fail = faulty.failed > max(outcome.failed for outcome in self._outcomes)
        if more_fail and _sound(faulty) < min(map(_sound, self._outcomes)):
            return f"{faulty.failed} cases fail instead of {self._outcomes[0].failed}"
        if faulty.stop:
            stopped_before = any(outcome.stop for outcome in self._outcomes)
            return None if stopped_before else faulty.stop.description
        # Some tests return their number of failures, so any greater status counts.
        status = max(outcome.exit_status for outcome in self._outcomes)
        if faulty.exit_status > status:
            return f"exit status {faulty.exit_status} instead of {status}"
        return None


def audit_run(ws: Workspace, run: Run) -> None:
    """Audits the program of a recorded run against every fault, and keeps the result."""
    source, faults = storage.read_bytes(run.test_source), chosen_faults(ws.profile, None)
    audit(ws, source, run.test_origin, faults).save(ws.job.artifacts)


def audit(
    ws: Workspace, source: bytes, origin: Path, faults: Sequence[tuple[Fault, Route]]
) -> AuditResult:
    build(ws)
    install(ws)
    built = require_build(ws)
    key, test = current_key(ws), storage.digest(source)
    folder = result_folder(ws.job.artifacts, ws.profile.name, key, test)
    with ws.events.progress(f"Auditing {origin.name} against {len(faults)} faults on host"):
        _compile(ws, source, folder / BASELINE, origin)
        (first, second), used = _without_fault(ws, folder)
        # A fault on a route that no call takes changes nothing, so it is spared the run.
        # Those on the route that the test takes last run longest, and so start first.
        names = [f"{f.name}@{route}" for late in used[::-1] for f, route in faults if route == late]
        evidence, failing_status = _with_faults(ws, folder, first, second, names)
    trials = (
        Trial(
            name=(name := f"{fault.name}@{route}"),
            fault=fault.name,
            route=route,
            title=fault.title,
            description=fault.description,
            caught=name in evidence,
            route_used=route in used,
            evidence=evidence.get(name, ""),
        )
        for fault, route in faults
    )
    what = {"operator": ws.profile.name, "soc": ws.job.soc, "sources": built.sources or ""}
    return AuditResult(
        audited=Audited(**what, test_sha256=test),
        build_key=key,
        inputs=inputs.in_checkout(ws, built.inputs),
        toolkit=ws.target.toolkit(),
        failed_without_fault=first.failed,
        status_without_fault=first.exit_status,
        stop_without_fault=first.stop.description if first.stop else None,
        fails_with_status_0=failing_status == 0,
        faults=tuple(trials),
    )


def _compile(ws: Workspace, source: bytes, folder: Path, origin: Path) -> None:
    log = folder / "compile.log"
    with calls.as_example(ws, source, folder, origin) as call:
        deadline = time.monotonic() + call.timeout + ws.target.startup_seconds
        command = call.command.with_flags("--compile_only")
        if stream(command, log, should_stop=lambda: time.monotonic() > deadline).status:
            raise ws.target.failure("The test did not compile.", log)


def _without_fault(ws: Workspace, folder: Path) -> tuple[list[TestOutcome], list[str]]:
    """Two runs, which show the failures that come and go by themselves, and the routes taken."""
    trace = folder / BASELINE / "trace.jsonl"
    trace.unlink(missing_ok=True)
    switches = {BASELINE: {"OPCOV_HOST_TRACE": str(trace)}, SECOND_BASELINE: {}}
    call = _call(ws, ws.job.timeout)
    outcomes = _run_all(ws, folder, {name: call.with_env(on) for name, on in switches.items()})
    if (stop := outcomes[BASELINE].stop) and stop.reason == "timeout":
        raise OpcovError(
            f"Even without a fault the test does not finish. {stop.description}",
            "Mend the test, or raise --timeout.",
        )
    routes = []
    if trace.exists():
        with trace.open() as lines:
            routes = list(dict.fromkeys(json.loads(line)["route"] for line in lines))
        trace.unlink()
    return [outcomes[name] for name in switches], routes


def _with_faults(
    ws: Workspace, folder: Path, first: TestOutcome, second: TestOutcome, names: Sequence[str]
) -> tuple[dict[str, str], int | None]:
    """What shows that each fault was noticed, and the exit status of a run that noticed one."""
    limit = max(_SLOWDOWN_OF_A_HANG * first.seconds, _LEAST_SECONDS_OF_A_HANG)
    baseline, whole = Baseline([first, second]), _call(ws, min(ws.job.timeout, limit))
    short = dataclasses.replace(whole, stop_at=baseline.is_new_failure)
    # One whole run shows how the test ends when it fails. The others stop at a new failure.
    chosen = {name: short if place else whole for place, name in enumerate(names)}
    faulty = {name: call.with_env({"OPCOV_HOST_FAULT": name}) for name, call in chosen.items()}
    outcomes = _run_all(ws, folder, faulty)
    evidence = {name: shown for name in names if (shown := baseline.evidence(outcomes[name]))}
    caught = next(iter(evidence), None)
    if caught and chosen[caught] is short:
        outcomes |= _run_all(ws, folder, {caught: whole.with_env({"OPCOV_HOST_FAULT": caught})})
    return evidence, outcomes[caught].exit_status if caught else None


def _call(ws: Workspace, timeout: float) -> TestCall:
    return dataclasses.replace(calls.program_call(ws).with_env(_QUIET), timeout=timeout)


def _run_all(ws: Workspace, folder: Path, named: dict[str, TestCall]) -> dict[str, TestOutcome]:
    tasks = [Task(name, _run, (call, ws.target, folder / name)) for name, call in named.items()]
    outcomes = {}
    for done in run_tasks(tasks, worker_count(ws.job.cores), Collected()):
        name = tasks[done.index].title
        if done.value is None:
            raise OpcovError(f"The run {name} failed. {done.problem}")
        outcomes[name] = done.value
    return outcomes


def _run(call: TestCall, target: Target, folder: Path, events: Events) -> TestOutcome:
    # A folder of its own, so that runs at the same time share neither counters nor a test's files.
    with tempfile.TemporaryDirectory(dir=target.home) as scratch:
        command = call.command.with_env({"GCOV_PREFIX": scratch})
        command = dataclasses.replace(command, cwd=Path(scratch))
        return execute(dataclasses.replace(call, command=command), target, folder)


def _sound(outcome: TestOutcome) -> int:
    return outcome.passed + outcome.xfailed


def _identity(case: CaseResult) -> tuple[int | None, str]:
    return case.number, case.name


def _wording(case: CaseResult) -> tuple[int | None, str]:
    return case.number, _NUMBER.sub("#", case.name)


def _described(case: CaseResult) -> str:
    text = case.detail if case.name in case.detail else f"{case.name}: {case.detail}"
    return f"[FAIL] {text}".strip(": ")
