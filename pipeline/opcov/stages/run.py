"""The `run` stage."""

import shutil
from datetime import datetime

from opcov.records.identity import changed_files
from opcov.records.runs import RESULTS, Results, Run, TestOutcome, new_run_folder
from opcov.stages import build_tree, recording
from opcov.stages.install import require_install
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace
from opcov.supervision.launches import DECLARED, with_findings
from opcov.support import storage
from opcov.support.errors import OpcovError

_NO_GUESS = "no guess at the outputs was accepted"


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
        outcome = _with_refusals(subject.with_declarations(suite.execute(subject, folder)))
    accepted = {(one.case, one.signature): DECLARED + one.reason for one in ws.accepted}
    outcome = with_findings(outcome, lambda case, one: accepted.get((case.name, one.signature), ""))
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


def _with_refusals(outcome: TestOutcome) -> TestOutcome:
    """Cases with guessed outputs fail nothing when they are refused, so say how many were."""
    refused = [case for case in outcome.cases if case.detail.startswith(_NO_GUESS)]
    if not refused:
        return outcome
    most = ", so this run tests little" if 2 * len(refused) > len(outcome.cases) else ""
    explanation = (
        f"The API refused {len(refused)} of the {len(outcome.cases)} cases, whatever outputs were "
        f"guessed{most}. run.log has its messages. To give the outputs, convert the file with "
        "`opcov generate --output FILE.yaml`."
    )
    return outcome.model_copy(update={"explanations": (*outcome.explanations, explanation)})
