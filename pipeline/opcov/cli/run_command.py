"""`opcov run`"""

from opcov.cli.display import run_data, show_tests
from opcov.cli.each_operator import for_each_operator, make_job, one_build_at_a_time
from opcov.records.profiles import Profile
from opcov.records.settings import RUNNING
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.run import run_test
from opcov.support import console

SHARED = (*RUNNING, "dry_run")


def main(call: Invocation) -> Outcome:
    def work(profile: Profile) -> Outcome:
        with make_job(call.settings, profile).open(console) as ws:
            run = run_test(ws)
        show_tests(run)
        return Outcome(run_data(run), ok=bool(run.outcome and run.outcome.ok))

    one_build_at_a_time(call)
    return for_each_operator(call, ["run"], work)
