"""`opcov prune`"""

from opcov.history.pruning import prune
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.latest import current_run_ids
from opcov.support import console, options

SHARED = ("artifacts",)


class Options(options.Options):
    keep: int = options.option(10, "N", "runs of each setup to leave whole (default: 10)", ge=0)


def main(call: Invocation[Options]) -> Outcome:
    artifacts = call.settings.artifacts
    pruned = prune(artifacts, call.options.keep, current_run_ids(artifacts), console)
    console.say(f"Pruned {len(pruned)} runs. Their figures and tests stay.")
    return Outcome({"pruned": pruned})
