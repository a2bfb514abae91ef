"""The `run` stage, which turns a build tree's counters into a run that can outlive it."""

import platform
import shlex
import shutil
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from opcov.checkout import git
from opcov.checkout.build_inputs import read_by_compiler
from opcov.coverage.counter_files import check_pair
from opcov.records.jobs import DECLARED, Job, Subject, failure_digest
from opcov.records.profiles import Layer
from opcov.records.runs import (
    INPUTS,
    RESULTS,
    CaseResult,
    Inputs,
    Results,
    Revision,
    Run,
    ScoredFile,
    TestOutcome,
    new_run_folder,
)
from opcov.stages import build_tree, inputs, keys
from opcov.stages.build_tree import BuildRecord
from opcov.stages.install import require_install
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace
from opcov.supervision import launches
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events

_NO_GUESS = "no guess at the outputs was accepted"


def run_test(ws: Workspace) -> Run:
    ws.mark("run")
    built = require_install(ws)
    suite = suite_of(ws)
    subject = suite.subject()
    facts = provenance(ws, built, subject)
    folder, created = new_run_folder(ws.job.artifacts), datetime.now().astimezone()
    kept = keep_sources(ws, built, subject, folder)
    for log in ws.logs.glob("*.log"):
        shutil.copyfile(log, folder / log.name)

    announcement = f"Running {ws.job.test_name} on {ws.target.name}"
    with ws.events.progress(announcement), build_tree.fresh_counters(ws):
        outcome = _with_refusals(_with_declarations(suite.execute(subject, folder), subject))
    accepted = {
        (one.case, one.signature): launches.DECLARED + one.reason for one in ws.job.accepted
    }
    outcome = launches.with_findings(
        outcome, lambda case, one: accepted.get((case.name, one.signature), "")
    )
    # A test is compiled where it lies, some time after we have copied it.
    if edited := storage.changed_files(kept.tests, ws.root):
        raise OpcovError(
            f"{edited[0]} changed during the run, so it is unclear which version ran.",
            f"Run `opcov run` again. This run's output is in {folder}.",
        )
    storage.save_record(folder / RESULTS, Results(cases=outcome.cases))
    run = record_run(
        ws, folder, built, created=created, outcome=outcome, toolkit=ws.target.toolkit(), **facts
    )
    ws.mark("run", run.id)
    return run


def _with_declarations(outcome: TestOutcome, subject: Subject) -> TestOutcome:
    """Each declared failure becomes an XFAIL."""
    declared = {failure.digest: failure for failure in subject.declared}
    statuses = []

    def judge(case: CaseResult) -> CaseResult:
        if case.verdict != "FAIL" or not (failure := declared.get(failure_digest(case))):
            return case
        statuses.append(failure.exit_status)
        return case.replace(verdict="XFAIL", detail=case.detail + DECLARED + failure.reason)

    judged = outcome.judged(judge) if declared else outcome
    # Some tests return their number of failures, so a lower status is no news.
    excused = 0 < outcome.exit_status <= max(statuses, default=0) and not judged.failed
    return judged.replace(status_excused=excused) if statuses else outcome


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
    return outcome.replace(explanations=(*outcome.explanations, explanation))


def revisions(
    job: Job, test: Path, scored: Iterable[str], events: Events, read: Sequence[Path] = ()
) -> tuple[Revision | None, Revision | None]:
    """The commits of the test and of the operator."""
    bundled = test.is_relative_to(resources.PACKAGE)
    holder, used = (job.folder, []) if bundled else (test.parent, [test])
    root = job.checkout or job.artifacts
    sources = [root / path for path in scored]
    with git.remembering():
        of_test = git.revision_of(holder, [*used, *job.case_files], root, events.warn, read)
        if job.checkout is None:
            return of_test, None
        return of_test, git.revision_of(root, sources, root, events.warn, read)


def provenance(ws: Workspace, built: BuildRecord, subject: Subject) -> dict[str, Any]:
    """Taken before the test is put in place, since that makes a checkout look dirty."""
    job, suite = ws.job, suite_of(ws)
    read = [Path(path) for path, digest in (built.inputs | subject.digests()).items() if digest]
    of_test, of_operator = revisions(job, subject.origin, suite.scored_files(), ws.events, read)
    ours = shlex.quote(f"--install-path={ws.vendor.parents[1]}")
    commands = ws.target.quotable(suite.commands().values())
    return {
        **job.model_dump(include={"target", "soc", "suite", "fault"}),
        "operator": ws.profile.name,
        "title": ws.profile.title,
        "options": keys.run_options(ws, generated=subject.cases_yaml is not None),
        "commands": [line.replace(ours, '--install-path="$ASCEND_OPP_PATH"') for line in commands],
        "remarks": (*ws.profile.remarks, *ws.target.remarks(), *subject.remarks),
        "repo": ws.root,
        "sample": job.sample,
        "machine": platform.machine(),
        "backfilled": job.backfilling,
        "revision": of_test,
        "operator_revision": of_operator,
        "test_origin": subject.origin,
        "test_label": job.test_name,
        "test_origin_sha256": subject.origin_sha256,
        "test_sha256": storage.digest(subject.source),
    }


def keep_sources(ws: Workspace, built: BuildRecord, subject: Subject, folder: Path) -> Inputs:
    storage.write_atomically(folder / f"{ws.program.name}.cpp", subject.source)
    if subject.cases_yaml is not None:
        storage.write_atomically(folder / "cases.yaml", subject.cases_yaml)
    depfiles = filter(Path.exists, (ws.build / f"{stem}.o.d" for stem in built.objects.values()))
    read = {path for depfile in depfiles for path in read_by_compiler(depfile, ws.build)}
    for path in {*built.objects, *inputs.own_paths(ws, read)}:
        storage.write_atomically(folder / "sources" / path, (ws.root / path).read_bytes())
    kept = Inputs(sources=inputs.in_checkout(ws, built.inputs), tests=subject.digests())
    storage.save_record(folder / INPUTS, kept)
    return kept


def record_run(ws: Workspace, folder: Path, built: BuildRecord, **facts: Any) -> Run:
    scored = suite_of(ws).scored_files()
    files = [_keep(ws, folder, path, layer, built.objects[path]) for path, layer in scored.items()]
    unscored = [
        _keep(ws, folder, path, "api" if "/op_api/" in path else "host", stem)
        for path, stem in built.objects.items()
        if path not in scored
    ]
    compilers = {str(check_pair(folder / "build" / f"{f.object}.gcno", None)) for f in files}
    return Run(
        id=folder.name,
        folder=folder,
        files=tuple(files),
        unscored=tuple(unscored),
        sources=built.sources or "",
        build=keys.of_build(ws, built, facts["toolkit"]),
        compiler=", ".join(sorted(compilers)) or ws.target.compiler.resolve().name,
        **facts,
    ).save()


def _keep(ws: Workspace, folder: Path, path: str, layer: Layer, stem: str) -> ScoredFile:
    gcno, gcda = f"{stem}.gcno", f"{stem}.gcda"
    (folder / "build" / gcno).parent.mkdir(parents=True, exist_ok=True)
    ws.target.keep_notes(ws.build / gcno, folder / "build" / gcno)
    if (ws.build / gcda).exists():
        shutil.copyfile(ws.build / gcda, folder / "build" / gcda)
    return ScoredFile(
        path=path,
        layer=layer,
        sha256=storage.digest((folder / "sources" / path).read_bytes()),
        object=stem,
        counters_sha256=storage.file_digest(folder / "build" / gcda),
    )
