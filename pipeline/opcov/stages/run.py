"""The `run` stage."""

import shutil
from datetime import datetime

from opcov.records.identity import changed_files
from opcov.records.runs import RESULTS, Results, Run, new_run_folder
from opcov.stages import build_tree, recording
from opcov.stages.install import require_install
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.errors import OpcovError


def run_test(ws: Workspace) -> Run:
    ws.mark("run")
    built = require_install(ws) if ws.project.has_sources else recording.NOTHING_BUILT
    suite = suite_of(ws)
    subject = suite.subject()
    facts = recording.provenance(ws, subject)
    folder, created = new_run_folder(ws.settings.artifacts), datetime.now().astimezone()
    inputs = recording.keep_sources(ws, built, subject, folder)
    for log in ws.logs.glob("*.log"):
        shutil.copyfile(log, folder / log.name)

    announcement = f"Running {facts['test_label']} on {ws.target.name}"
    with ws.events.progress(announcement), build_tree.fresh_counters(ws):
        outcome = subject.with_declarations(suite.execute(subject, folder))
    # A test is compiled where it lies, some time after we have copied it.
    if edited := changed_files(inputs.tests, ws.root):
        raise OpcovError(
            f"{edited[0]} changed during the run, so it is unclear which version ran.",
            f"Run `opcov run` again. This run's output is in {folder}.",
        )
    storage.save_record(folder / RESULTS, Results(cases=outcome.cases))
    run = recording.record_run(
        ws, folder, built, created=created, outcome=outcome, toolkit=ws.target.toolkit(), **facts
    )
    ws.mark("run", run.id)
    return run
