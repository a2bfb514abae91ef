"""`opcov backfill`"""

import argparse

from opcov.history.backfill import backfill
from opcov.history.display import METRIC_COLUMNS
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console
from opcov.support.errors import OpcovError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", metavar="RANGE", help="OLD..NEW; NEW alone; or COMMIT^! for one")
    parser.add_argument(
        "--of",
        choices=["tests", "operator"],
        help="whose commits these are (default: tests if a test or case file is named)",
    )


def main(call: Invocation) -> Outcome:
    steps = []
    for step in backfill(call.settings, call.profile(), call.args.range, call.args.of):
        steps.append(step)
        console.note(
            f"{step.commit[:9]}: {step.state}. {step.problem}", "red" if step.problem else ""
        )
    console.table(
        f"Backfill of {call.args.range}",
        ["Commit", "State", "Target", *METRIC_COLUMNS],
        [
            [s.commit[:9], s.state, *([s.run.target, *s.run.total.each()] if s.run else [])]
            for s in steps
        ],
    )
    if not any(step.run for step in steps):
        raise OpcovError("No commit could be measured.", "The causes are given above.")
    commits = [
        {"commit": s.commit, "state": s.state, "run": s.run and s.run.id, "problem": s.problem}
        for s in steps
    ]
    return Outcome({"commits": commits}, ok=all(step.run for step in steps))
