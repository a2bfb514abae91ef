"""`opcov coverage`"""

from opcov.cli.display import show_coverage
from opcov.cli.each_operator import for_each_operator, make_job
from opcov.records.profiles import Profile
from opcov.records.settings import GATES, WHICH_RUN
from opcov.stages.coverage import coverage
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console

SHARED = (*WHICH_RUN, *GATES, "existing_build", "dry_run")


def main(call: Invocation) -> Outcome:
    def work(profile: Profile) -> Outcome:
        run = coverage(call.settings, profile, console, make_job)
        outcome = show_coverage(run, call.settings)
        if run.outcome and run.outcome.stop:
            console.say(run.outcome.stop.description, "red")
        elif run.outcome and not run.outcome.ok:
            console.say("The test failed, which limits the contest score.", "red")
        return outcome

    return for_each_operator(call, ["coverage"], work)
