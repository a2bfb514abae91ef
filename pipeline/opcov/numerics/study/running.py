"""Running a precision study through the pipeline."""

from datetime import datetime, timezone
from pathlib import Path

from opcov.cases.api import load_description
from opcov.cases.program import render_program
from opcov.numerics.study import analysis, labels, records
from opcov.numerics.study.plan import load_plan
from opcov.numerics.study.records import Study
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.trial import trial
from opcov.stages.workspace import open_workspace
from opcov.support import console


def run_study(settings: Settings, profile: Profile, *, stock: bool) -> tuple[Study, Path]:
    description = load_description(profile)
    plan, probes = load_plan(profile, description)
    cases = [probe.case for probe in analysis.running_order(probes)]
    with open_workspace(settings, profile, side_job=True) as ws:
        stock = stock or ws.stand_in
        if not stock:
            build(ws)
            install(ws)
        now = datetime.now(timezone.utc)
        folder = records.new_folder(settings.artifacts, now)
        dump = folder / "dump"
        dump.mkdir()
        env = {"OPCOV_DUMP": str(dump), "OPCOV_DUMP_LIMIT": str(max(p.studied for p in probes))}
        program = render_program(profile, description, cases)
        outcome = trial(ws, program, folder, env=env, stock=stock)
    for explanation in outcome.explanations:
        console.warn(explanation)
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
        soc=ws.selection.soc,
        repo=ws.root,
        stock=stock,
        fault=ws.settings.fault,
        routes=plan.routes,
        tolerances=tolerances,
        scenarios=dict(plan.scenarios),
        samples=samples,
        fits=fits,
    )
    return study, folder
