"""`opcov prune`"""

import argparse

from opcov.history.pruning import prune
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.latest import current_run_ids
from opcov.support import console
from opcov.support.errors import OpcovError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep", type=int, default=10, metavar="N", help="runs of each setup to leave whole (10)"
    )


def main(call: Invocation) -> Outcome:
    if call.args.keep < 0:
        raise OpcovError("--keep is negative.", "Give 0 or more.")
    artifacts = call.settings.artifacts
    pruned = prune(artifacts, call.args.keep, current_run_ids(artifacts))
    console.say(f"Pruned {len(pruned)} runs. Their figures and tests stay.")
    return Outcome({"pruned": pruned})
