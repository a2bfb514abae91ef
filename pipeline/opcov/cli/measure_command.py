"""`opcov measure`"""

from opcov.cli.display import show_coverage, show_tests
from opcov.cli.each_operator import for_each_operator
from opcov.coverage.scoring import score
from opcov.records.profiles import Profile
from opcov.records.settings import GATES, RUNNING
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.run import run_test
from opcov.stages.workspace import open_workspace
from opcov.support.errors import OpcovError

SHARED = (*RUNNING, *GATES, "cluster", "dry_run")


def main(call: Invocation) -> Outcome:
    if call.settings.existing_build or call.settings.run:
        raise OpcovError(
            "`measure` makes a new run, so it takes neither --existing-build nor --run.",
            "Use `opcov coverage`.",
        )

    def work(profile: Profile) -> Outcome:
        with open_workspace(call.settings, profile) as ws:
            build(ws)
            install(ws)
            run = run_test(ws)
            show_tests(run)
            run = score(run)
        outcome = show_coverage(run, call.settings)
        return Outcome(outcome.data, ok=outcome.ok and bool(run.outcome and run.outcome.ok))

    return for_each_operator(call, ["build", "install", "run", "coverage"], work)
