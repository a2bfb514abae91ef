"""`opcov audit`"""

from pathlib import Path

from opcov.audit.results import AuditResult, Trial, chosen_faults
from opcov.audit.trials import audit
from opcov.codegen.jobs import generated_subject
from opcov.records.settings import BUILDING, Settings
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.job import chosen_target, experiment
from opcov.stages.latest import current_run
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support import console, storage

SHARED = (*BUILDING, "test", "cases", "run", "fault", "timeout", "tolerances")


def main(call: Invocation) -> Outcome:
    settings, profile = call.settings, call.profile()
    faults = chosen_faults(profile, settings.fault)
    with open_workspace(experiment(settings, profile), console, side_job=True) as ws:
        origin, source = _test(ws, settings)
        result = audit(ws, source, origin, faults)
    if settings.fault is None:
        result.save(settings.artifacts)
    folder = result.folder(settings.artifacts)
    _show(result, origin, folder)
    data = {"target": "host", "operator": profile.name, "test": origin, "logs": folder}
    stored = result.model_dump(exclude={"format", "audited", "build_key", "inputs"})
    return Outcome(
        data | {"caught": result.caught} | stored, ok=result.caught == len(result.faults)
    )


def _test(ws: Workspace, settings: Settings) -> tuple[Path, bytes]:
    if settings.run:
        run = current_run(settings, ws.profile)
        return run.test_origin, storage.read_bytes(run.test_source)
    # With the user's own target, so that a generated test has the declarations made for it.
    job = ws.job.replace(target=chosen_target(settings, ws.profile))
    subject = generated_subject(settings, ws.profile, job, console) or suite_of(ws).subject()
    return subject.origin, subject.source


def _show(result: AuditResult, origin: Path, folder: Path) -> None:
    def cell(trial: Trial | None) -> str:
        if trial is None:
            return "-"
        return "caught" if trial.caught else "MISSED" if trial.route_used else "MISSED (no case)"

    for trial in result.faults:
        if trial.route_used:
            console.note(f"  {trial.name}: {trial.evidence[:200] or 'not noticed'}")
    console.table(
        f"Audit of {origin.name} on host",
        ["Fault", "What goes wrong", *result.routes],
        [
            [name, next(iter(row.values())).description, *map(cell, map(row.get, result.routes))]
            for name, row in result.by_fault().items()
        ],
    )
    if result.failed_without_fault or result.status_without_fault:
        console.warn(
            f"Without any fault, {result.failed_without_fault} cases fail and the exit status is "
            f"{result.status_without_fault}. Those failures count for nothing. "
            f"{result.stop_without_fault or ''}".strip()
        )
    if result.fails_with_status_0:
        console.warn(
            "The test prints [FAIL] and still exits with 0, so a script takes it as passed."
        )
    console.say(f"Logs: {folder}\n")
    style = "green" if result.caught == len(result.faults) else "red"
    console.say(f"Caught {result.caught} of {len(result.faults)} faults.", style)
