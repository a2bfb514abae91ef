"""`opcov package`"""

from opcov.cli.each_operator import for_each_operator
from opcov.contest.packaging import package
from opcov.contest.verify_command import show_verification
from opcov.records.profiles import Profile
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console


def main(call: Invocation) -> Outcome:
    def work(profile: Profile) -> Outcome:
        made = package(call.settings, profile)
        data = show_verification(made.verification)
        for remark in made.remarks:
            console.warn(remark)
        if made.archive:
            console.say(f"Archive of run {made.run.id} on {made.run.target}: {made.archive}")
            console.say(f"Pull-request folder: {made.pull_request}")
        else:
            console.say("No archive was written. Mend the problems above.", "red")
        data |= {
            "archive": made.archive,
            "pull_request": made.pull_request,
            "run": made.run.id,
            "target": made.run.target,
            "warnings": [*data["warnings"], *made.remarks],
        }
        return Outcome(data, ok=made.archive is not None)

    return for_each_operator(call, ["package"], work)
