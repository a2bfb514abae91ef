"""`opcov precision`"""

import argparse
from datetime import datetime, timezone
from pathlib import Path

from opcov import console, storage
from opcov.cases.api import load_description
from opcov.cases.program import render_program
from opcov.commands import Invocation, Outcome
from opcov.precision import report
from opcov.precision.study import analysis, labels, records
from opcov.precision.study.plan import load_plan
from opcov.precision.study.records import Sample, Study
from opcov.profiles import Profile
from opcov.settings import Settings
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.trial import trial
from opcov.stages.workspace import open_workspace

CHAPTER_FILE = "precision.md"
_SOURCES = {"host": "a CPU model, not an NPU", "simulator": "simulated", "npu": "measured"}
_STATES = {"sound": "", "deviates": "DEVIATES", "zeros": "ALL ZEROS", "missing": "NO OUTPUT"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stock", action="store_true", help="study the toolkit's operator, not our package"
    )


def main(call: Invocation) -> Outcome:
    study, folder = _run_study(call.settings, call.profile(), stock=call.args.stock)
    storage.save_record(folder / records.RECORD_FILE, study)
    text, _ = report.render(study, call.settings.artifacts)
    storage.write_atomically(folder / CHAPTER_FILE, text)
    _show(study)
    console.say(f"Analysis: {folder / CHAPTER_FILE}")
    data = {"passed": study.passed, "folder": folder, **study.model_dump(mode="json")}
    return Outcome(data, study.passed)


def _run_study(settings: Settings, profile: Profile, *, stock: bool) -> tuple[Study, Path]:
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


def _row(sample: Sample) -> tuple[str, ...]:
    errors = sample.errors
    figures = (
        (errors.max_abs, errors.max_ulp, errors.share_of_bound, errors.growth)
        if errors
        else (None,) * 4
    )
    return (
        str(sample.number),
        f"{sample.route} {sample.dtype} {list(sample.shape)}",
        sample.input,
        *(report.figure(value, 3) for value in figures),
        _STATES[sample.state],
    )


def _show(study: Study) -> None:
    whose = "the toolkit's stock operator" if study.stock else "our package"
    source = f"{study.operator} on {study.target} ({_SOURCES[study.target]}), {whose}"
    columns = (">#", "Call", "Input", ">Error", ">ULP", ">Of bound", ">Growth", "")
    console.table(f"Precision of {source}", columns, map(_row, study.samples))
    for fit in study.fits:
        names = [model.name for model, differences in fit.nearest if not differences]
        nearest, differences = fit.nearest[0]
        models = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
        closest = f"the nearest, {nearest.name}, differs in {differences} of {fit.elements}"
        console.say(f"{fit.route} {fit.dtype}, {fit.verdict}: {models or closest}")
    if zeros := study.having("zeros"):
        routes = ", ".join(dict.fromkeys(sample.route for sample in zeros))
        advice = "" if study.stock else " Try --stock for the toolkit's operator."
        console.say(f"Defect: {routes} returned only zeros, which is not rounding.{advice}", "red")
    by_detail: dict[str, list[str]] = {}
    for sample in study.having("deviates", "missing"):
        by_detail.setdefault(sample.detail, []).append(f"#{sample.number}")
    for detail, numbers in by_detail.items():
        console.say(f"{', '.join(numbers)}: {detail}", "red")
