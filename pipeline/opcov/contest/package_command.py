"""`opcov package`"""

from functools import partial

from opcov.contest.choosing import choose_run
from opcov.contest.packaging import Package, package
from opcov.contest.verify_command import show_verification
from opcov.records.profiles import Profile
from opcov.records.settings import WHICH_RUN
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.support import console

SHARED = (*WHICH_RUN, "team", "existing_build", "opbase", "devkit", "jobs", "timeout")


def main(call: Invocation) -> Outcome:
    def work(profile: Profile) -> Outcome:
        chosen = choose_run(call.settings, profile, call.typed, console)
        made = package(chosen, profile, call.settings, console)
        data = show_verification(made.verification)
        _show(made)
        data |= {
            "archive": made.archive,
            "pull_request": made.pull_request,
            "run": made.run.id,
            "target": made.run.target,
            "warnings": [*data["warnings"], *made.remarks],
            "machine_paths": made.machine_paths,
            "checklist": [vars(item) for item in made.checklist],
        }
        return Outcome(data, ok=made.archive is not None)

    return for_each([(one.name, partial(work, one)) for one in call.profiles()], console)


def _show(made: Package) -> None:
    for remark in made.remarks:
        console.warn(remark)
    if not made.archive:
        console.say("No archive was written. Mend the problems above.", "red")
        return
    console.say(f"Archive of run {made.run.id} on {made.run.target}: {made.archive}")
    console.say(f"Pull-request folder: {made.pull_request}")
    if made.machine_paths:
        console.say(
            "The compiler wrote these paths of this machine into the archive's .gcno files: "
            + ", ".join(made.machine_paths)
        )
    rows = [(item.dimension, item.state, item.to_do or "-") for item in made.checklist]
    console.table("The five dimensions that are scored", ("Dimension", "Now", "To do"), rows)
