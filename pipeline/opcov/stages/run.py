"""The `run` stage."""

import shutil
from datetime import datetime
from pathlib import Path

from opcov.records.runs import RESULTS, Results, Run, TestOutcome, new_run_folder
from opcov.stages import build_tree, calls, recording
from opcov.stages.install import require_install
from opcov.stages.subject import Subject, chosen_subject
from opcov.stages.trial import drive
from opcov.stages.workspace import Workspace
from opcov.support import console, storage
from opcov.support.errors import OpcovError
from opcov.targets.supervision.execute import TestCall, execute


def run_test(ws: Workspace) -> Run:
    ws.mark("run")
    objects = {} if ws.stand_in else require_install(ws).objects
    subject = chosen_subject(ws)
    facts = recording.provenance(ws, subject)
    folder, created = new_run_folder(ws.settings.artifacts), datetime.now().astimezone()
    recording.keep_sources(ws, subject, folder)
    for log in ws.logs.glob("*.log"):
        shutil.copyfile(log, folder / log.name)

    announcement = f"Running {subject.origin.name} on {ws.target.name}"
    with console.progress(announcement), build_tree.fresh_counters(ws):
        outcome = _execute(ws, subject, folder)
    if subject.cases_yaml is None and not ws.standalone:
        _check_unchanged(subject, folder)
    storage.save_record(folder / RESULTS, Results(cases=outcome.cases))
    run = recording.record_run(
        ws, folder, objects, created=created, outcome=outcome, toolkit=ws.target.toolkit(), **facts
    )
    ws.mark("run", run.id)
    return run


def _execute(ws: Workspace, subject: Subject, folder: Path) -> TestOutcome:
    if ws.standalone and not (ws.settings.test or ws.settings.cases):
        ws.target.prepare(ws.logs)
        call = TestCall(calls.suite_call(ws), ws.settings.timeout, ws.vendor, own_suite=True)
        return execute(call, ws.target, folder)
    return drive(ws, subject.source, folder, origin=subject.origin, keep_others=subject.keep_others)


def _check_unchanged(subject: Subject, folder: Path) -> None:
    """An example that runs where it lies is compiled some time after we have copied it."""
    in_place = subject.origin.parent.name == "examples"
    if in_place and storage.file_digest(subject.origin) != subject.origin_sha256:
        raise OpcovError(
            f"{subject.origin} changed during the run, so it is unclear which version ran.",
            f"Run `opcov run` again. This run's output is in {folder}.",
        )
