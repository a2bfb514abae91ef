"""One audit: the test without a fault, and then once with each, on all cores."""

import dataclasses
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from opcov.audit.faults import Fault, Route, chosen_faults
from opcov.audit.results import RESULT_FILE, Audited, AuditResult, Trial, result_folder
from opcov.audit.verdict import Baseline
from opcov.records.profiles import Profile
from opcov.records.runs import Run, TestOutcome
from opcov.records.settings import Settings
from opcov.scheduling.local import run_tasks, worker_count
from opcov.scheduling.tasks import Task
from opcov.stages import calls, inputs
from opcov.stages.build import build, require_build
from opcov.stages.install import install
from opcov.stages.recording import NOTHING_BUILT, current_key
from opcov.stages.selection import on_host
from opcov.stages.trial import trial
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Collected, Events
from opcov.targets import Target
from opcov.targets.supervision.execute import TestCall, execute

BASELINE, SECOND_BASELINE = "no-fault", "no-fault-again"
_QUIET = {"ASCEND_SLOG_PRINT_TO_STDOUT": "0", "OPCOV_HOST_FAULT": None, "OPCOV_HOST_TRACE": None}
_SLOWDOWN_OF_A_HANG = 10
_LEAST_SECONDS_OF_A_HANG = 30


def audit_run(run: Run, settings: Settings, profile: Profile, events: Events) -> AuditResult:
    """Audits the program of a recorded run against every fault, and keeps the result."""
    faults = chosen_faults(profile, None)
    with open_workspace(on_host(settings), profile, events, side_job=True) as ws:
        result = audit(ws, storage.read_bytes(run.test_source), run.test_origin, faults)
    save(result, settings.artifacts)
    return result


def audit(
    ws: Workspace, source: bytes, origin: Path, faults: Sequence[tuple[Fault, Route]]
) -> AuditResult:
    build(ws)
    install(ws)
    built = require_build(ws) if ws.project.has_sources else NOTHING_BUILT
    key, test = current_key(ws), storage.digest(source)
    folder = result_folder(ws.settings.artifacts, ws.profile.name, key, test)
    with ws.events.progress(f"Auditing {origin.name} against {len(faults)} faults on host"):
        first, used = _first_run(ws, source, origin, folder / BASELINE)
        # A fault on a route that no call takes changes nothing, so it is spared the run.
        names = [f"{fault.name}@{route}" for fault, route in faults if route in used]
        evidence, failing_status = _with_faults(ws, folder, first, names)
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
    what = {"operator": ws.profile.name, "soc": ws.selection.soc, "sources": built.sources or ""}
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


def folder_of(result: AuditResult, artifacts: Path) -> Path:
    audited = result.audited
    return result_folder(artifacts, audited.operator, result.build_key, audited.test_sha256)


def save(result: AuditResult, artifacts: Path) -> None:
    storage.save_record(folder_of(result, artifacts) / RESULT_FILE, result)


def _first_run(
    ws: Workspace, source: bytes, origin: Path, folder: Path
) -> tuple[TestOutcome, set[str]]:
    """It compiles the test, and shows the routes that its calls take."""
    trace = folder / "trace.jsonl"
    trace.unlink(missing_ok=True)
    first = trial(ws, source, folder, env={**_QUIET, "OPCOV_HOST_TRACE": str(trace)}, origin=origin)
    if first.stop and first.stop.reason == "timeout":
        raise OpcovError(
            f"Even without a fault the test does not finish. {first.stop.description}",
            "Mend the test, or raise --timeout.",
        )
    if not trace.exists():
        return first, set()
    with trace.open() as lines:
        routes = {json.loads(line)["route"] for line in lines}
    trace.unlink()
    return first, routes


def _with_faults(
    ws: Workspace, folder: Path, first: TestOutcome, names: Sequence[str]
) -> tuple[dict[str, str], int | None]:
    """What shows that each fault was noticed, and the exit status of a run that noticed one."""
    limit = max(_SLOWDOWN_OF_A_HANG * first.seconds, _LEAST_SECONDS_OF_A_HANG)
    vendor = ws.vendor if ws.project.has_sources else None
    call = TestCall(calls.program_call(ws), min(ws.settings.timeout, limit), vendor, False)

    def runs(chosen: Sequence[str], until: Baseline | None = None) -> dict[str, TestOutcome]:
        tasks = [Task(name, _rerun, (call, ws.target, folder / name, until)) for name in chosen]
        outcomes = {}
        for done in run_tasks(tasks, worker_count(ws.settings.jobs), Collected()):
            if done.value is None:
                raise OpcovError(f"The run {chosen[done.index]} failed. {done.problem}")
            outcomes[chosen[done.index]] = done.value
        return outcomes

    # A second run shows the failures that come and go by themselves. One whole run with a fault
    # shows how the test ends when it fails; the others stop at their first new failure.
    whole = runs([SECOND_BASELINE, *names[:1]])
    baseline = Baseline([first, whole.pop(SECOND_BASELINE)])
    outcomes = whole | runs(names[1:], baseline)
    evidence = {name: shown for name in names if (shown := baseline.evidence(outcomes[name]))}
    if caught := next(iter(evidence), None):
        return evidence, (whole.get(caught) or runs([caught])[caught]).exit_status
    return evidence, None


def _rerun(
    call: TestCall, target: Target, folder: Path, until: Baseline | None, events: Events
) -> TestOutcome:
    """With the fault that the folder is named after."""
    fault = None if folder.name == SECOND_BASELINE else folder.name
    if until:
        call = dataclasses.replace(call, stop_at=until.is_new_failure)
    # A folder of its own, so that runs at the same time share neither counters nor a test's files.
    with tempfile.TemporaryDirectory(dir=target.home) as scratch:
        changes = {**_QUIET, "OPCOV_HOST_FAULT": fault, "GCOV_PREFIX": scratch}
        command = dataclasses.replace(calls.with_env(call.command, changes), cwd=Path(scratch))
        return execute(dataclasses.replace(call, command=command), target, folder)
