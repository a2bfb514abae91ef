"""`opcov report`"""

from opcov.cli.each_operator import for_each_operator
from opcov.contest.report import Report, make_report, prose_files, start_prose_files
from opcov.records.profiles import Profile
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.latest import chosen_run
from opcov.support import console
from opcov.support.errors import OpcovError


def main(call: Invocation) -> Outcome:
    settings, output = call.settings, call.settings.output_ending(".md")

    def work(profile: Profile) -> Outcome:
        run = chosen_run(settings, profile)
        path = output or run.folder / settings.report_name
        own = [settings.report_file, settings.report_template, run.test_origin]
        if path in [*own, *prose_files(settings, profile).values()]:
            raise OpcovError(f"{path} is your own text.", "Name another file with --output.")
        if profile.report == "self-test":
            from opcov.contest.self_test import render_self_test

            report = Report(render_self_test(run, profile, settings), {})
        else:
            report = make_report(run, profile, settings)
            if not settings.report_file and start_prose_files(settings, profile):
                console.say(
                    f"Your own words for each section go in {settings.prose / profile.name}"
                )
        report.write(path)
        console.say(f"Report of run {run.id} on {run.target}: {path}")
        return Outcome({"report": path, "run": run.id, "target": run.target})

    if output:
        return work(call.profile())
    return for_each_operator(call, ["report"], work)
