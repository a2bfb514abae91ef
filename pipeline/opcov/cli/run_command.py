"""`opcov run`"""

from opcov.cli.display import run_data, show_tests
from opcov.cli.requests import Request, keep_top_up, make_job, one_stage, requests_of
from opcov.records.settings import RUNNING
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.run import run_test
from opcov.stages.workspace import open_workspace
from opcov.support import console, options
from opcov.support.errors import OpcovError

SHARED = (*RUNNING, "only", "since", "dry_run")


class Options(options.Options):
    debug: bool = options.switch("on host, build unoptimised and start the test under gdb")


def main(call: Invocation[Options]) -> Outcome:
    if call.options.debug and not call.settings.dry_run:
        return _debug(call)
    outcome = one_stage(call, "run", _run)
    keep_top_up(call, outcome.data)
    if not call.settings.dry_run:
        passed = outcome.ok and outcome.complete
        console.say("\nPASSED" if passed else "\nFAILED", "bold green" if passed else "bold red")
    return outcome


def _debug(call: Invocation[Options]) -> Outcome:
    from opcov.stages.debugging import debug

    request, *others = requests_of(call, [call.profile()])
    if others:
        raise OpcovError("--debug starts one test program.", "Name one suite with --suite.")
    status = debug(make_job(request.settings, request.profile), console)
    return Outcome({"operator": request.profile.name, "debugger_status": status}, ok=not status)


def _run(request: Request) -> Outcome:
    with open_workspace(make_job(request.settings, request.profile), console) as ws:
        run = run_test(ws)
    show_tests(run)
    return Outcome(run_data(run), ok=bool(run.outcome and run.outcome.ok))
