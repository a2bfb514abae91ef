"""`opcov coverage`"""

from opcov import console
from opcov.commands import Invocation, Outcome
from opcov.commands._display import show_coverage
from opcov.commands._stages import for_each_operator
from opcov.profiles import Profile
from opcov.stages.coverage import coverage

HAS_DRY_RUN = True


def main(call: Invocation) -> Outcome:
    def work(profile: Profile) -> Outcome:
        run = coverage(call.settings, profile)
        outcome = show_coverage(run, call.settings)
        if run.outcome and run.outcome.stop:
            console.say(run.outcome.stop.description, "red")
        elif run.outcome and not run.outcome.ok:
            console.say("The test failed, which limits the contest score.", "red")
        return outcome

    return for_each_operator(call, ["coverage"], work)
