"""Running a precision study through the pipeline."""

import tempfile
from contextlib import nullcontext
from datetime import datetime, timezone
from pathlib import Path

from opcov.api.description import load_description
from opcov.codegen.program import render_program
from opcov.precision.study import analysis, chapter, labels, records
from opcov.precision.study.plan import STUDY_FILE, load_plan
from opcov.precision.study.records import Study
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.stages.build import build, current_key
from opcov.stages.install import install, trial
from opcov.stages.job import resolve
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events


def plan_digest(profile: Profile) -> str | None:
    """None for an operator that has no study."""
    path = profile.companion(STUDY_FILE)
    return storage.file_digest(path) if path else None


def run_study(settings: Settings, profile: Profile, events: Events, *, stock: bool) -> Study:
    if not plan_digest(profile):
        raise OpcovError(
            f"There is nothing to judge: {profile.name} has no {STUDY_FILE}.",
            "Write one as docs/precision.md shows. "
            "The `compare` command judges any output against your own reference.",
        )
    with open_workspace(resolve(settings, profile), events, side_job=True) as ws:
        return study_in(ws, stock=stock)


def study_in(ws: Workspace, *, stock: bool = False) -> Study:
    """Stores the study with its chapter, under `records.folder_of`."""
    profile = ws.profile
    description = load_description(profile, ws.root if ws.job.has_sources else None)
    plan, probes = load_plan(profile, description, ws.job.soc)
    cases = [probe.case for probe in analysis.running_order(probes)]
    stock = stock or not ws.job.has_sources
    if not stock:
        build(ws)
        install(ws)
    now = datetime.now(timezone.utc)
    folder = records.new_folder(ws.job.artifacts, now)
    dump = folder / "dump"
    dump.mkdir()
    env = {"OPCOV_DUMP": str(dump), "OPCOV_DUMP_LIMIT": str(max(p.studied for p in probes))}
    program = render_program(profile, description, cases)
    with (
        tempfile.TemporaryDirectory() as counters,
        nullcontext({}) if stock else ws.target.launching_kernels(Path(counters)) as kernels,
    ):
        outcome = trial(ws, program.encode(), folder, env={**env, **kernels}, stock=stock)
    build_key = ws.target.toolkit() if stock else current_key(ws)
    storage.write_atomically(folder / records.PROGRAM_FILE, program)
    for explanation in outcome.explanations:
        ws.events.warn(explanation)
    # Values that only lack a reference will do, since the study computes its own.
    if outcome.unverified and {one.ran for one in outcome.launches} != {"kernel"}:
        raise OpcovError(
            f"There is nothing to judge: {outcome.unverified} of the study's cases launched a "
            f"kernel that `{ws.target.name}` can neither run nor model.",
            "Run the study on a device, with --target npu or --target simulator.",
        )
    findings = {one.signature: one for case in outcome.cases for one in case.findings}
    tolerances = {
        labels.short_name(name): (limits.atol, limits.rtol)
        for name, limits in description.fixed_tolerances.items()
    }
    samples, fits = analysis.analyse(plan, probes, tolerances, outcome, dump)
    study = Study(
        id=folder.name,
        created=now,
        operator=profile.name,
        kind=plan.kind,
        target=ws.target.name,
        soc=ws.job.soc,
        repo=ws.root,
        stock=stock,
        fault=ws.job.fault,
        routes=plan.routes,
        tolerances=tolerances,
        scenarios=dict(plan.scenarios),
        samples=samples,
        fits=fits,
        advice=plan.advice,
        build=build_key,
        plan_sha256=plan_digest(profile) or "",
        launches=outcome.launches,
        findings=tuple(findings.values()),
    )
    storage.save_record(folder / records.RECORD_FILE, study)
    page = chapter.render([study], whole=True)
    for name, content in {records.CHAPTER_FILE: page.text.encode(), **page.pictures}.items():
        storage.write_atomically(folder / name, content)
    return study
