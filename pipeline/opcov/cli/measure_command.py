"""`opcov measure`"""

from opcov.cli.display import show_coverage, show_tests
from opcov.cli.each_operator import for_each_operator, make_job
from opcov.records.profiles import Profile
from opcov.records.runs import load_run
from opcov.records.settings import GATES, RUNNING
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.measuring import measure
from opcov.support import console
from opcov.support.errors import OpcovError

SHARED = (*RUNNING, *GATES, "cluster", "dry_run")


def main(call: Invocation) -> Outcome:
    if call.settings.existing_build or call.settings.run:
        raise OpcovError(
            "`measure` makes a new run, so it takes neither --existing-build nor --run.",
            "Use `opcov coverage`.",
        )

    def work(profile: Profile) -> Outcome:
        folder = measure(make_job(call.settings, profile), console)
        run = load_run(call.settings.artifacts, folder.name)
        show_tests(run)
        outcome = show_coverage(run, call.settings)
        return Outcome(outcome.data, ok=outcome.ok and bool(run.outcome and run.outcome.ok))

    return for_each_operator(call, ["build", "install", "run", "coverage"], work)
