"""`opcov report`"""

from functools import partial
from pathlib import Path

from opcov.contest.choosing import choose_run
from opcov.contest.evidence import evidence_of
from opcov.contest.report import Report, make_report, prose_files, start_prose_files
from opcov.contest.self_test import render_self_test
from opcov.coverage.scoring import score
from opcov.records.profiles import Profile
from opcov.records.settings import WHICH_RUN
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.support import console
from opcov.support.errors import OpcovError
from opcov.support.owned import Ledger

SHARED = (*WHICH_RUN, "team", "output")
_KEEP_EDITS = "Name another file with --output. To submit this one, set it as `report_file`."


def main(call: Invocation) -> Outcome:
    settings, output = call.settings, call.output(".md")

    def work(profile: Profile) -> Outcome:
        chosen = choose_run(settings, profile, call.typed, console)
        run = chosen.run if chosen.run.scored else score(chosen.run)
        path = output or run.folder / settings.report_name
        own = [settings.report_file, settings.report_template, run.test_origin]
        if path in [*own, *prose_files(settings, profile).values()]:
            raise OpcovError(f"{path} is your own text.", "Name another file with --output.")
        if profile.report == "self-test":
            report = Report(render_self_test(run, profile, settings), {})
        else:
            known = evidence_of(run, profile, settings.artifacts)
            report = make_report(run, profile, settings, known)
            if not settings.report_file and start_prose_files(settings, profile):
                console.say(
                    f"Your own words for each section go in {settings.prose / profile.name}"
                )
        _write(report.files(path), Ledger(settings.artifacts))
        warnings = [*chosen.remarks, *report.warnings()]
        for warning in warnings:
            console.warn(warning)
        console.say(f"Report of run {run.id} on {run.target}: {path}")
        return Outcome({"report": path, "run": run.id, "target": run.target, "warnings": warnings})

    if output:
        return work(call.profile())
    return for_each([(one.name, partial(work, one)) for one in call.profiles()], console)


def _write(files: dict[Path, bytes], ledger: Ledger) -> None:
    """All of them or none."""
    for path, content in files.items():
        if not (path.is_file() and path.read_bytes() == content):
            ledger.check(path, _KEEP_EDITS)
    for path, content in files.items():
        ledger.write(path, content)
