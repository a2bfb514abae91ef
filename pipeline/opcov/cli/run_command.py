"""`opcov run`"""

from opcov.cli.display import run_data, show_tests
from opcov.cli.requests import Request, keep_top_up, make_job, one_stage
from opcov.records.settings import RUNNING
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.run import run_test
from opcov.stages.workspace import open_workspace
from opcov.support import console

SHARED = (*RUNNING, "only", "since", "dry_run")


def main(call: Invocation) -> Outcome:
    outcome = one_stage(call, "run", _run)
    keep_top_up(call, outcome.data)
    if not call.settings.dry_run:
        passed = outcome.ok and outcome.complete
        console.say("\nPASSED" if passed else "\nFAILED", "bold green" if passed else "bold red")
    return outcome


def _run(request: Request) -> Outcome:
    with open_workspace(make_job(request.settings, request.profile), console) as ws:
        run = run_test(ws)
    show_tests(run)
    return Outcome(run_data(run), ok=bool(run.outcome and run.outcome.ok))
