"""`opcov backfill`"""

from opcov.cli.requests import make_job, requests_of
from opcov.history.backfill import Step, backfill
from opcov.records.counts import METRIC_COLUMNS
from opcov.records.runs import Moving
from opcov.records.settings import RUNNING
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options
from opcov.support.errors import OpcovError

SHARED = RUNNING


class Options(options.Options):
    range: str = options.argument("RANGE", "OLD..NEW; NEW alone; or COMMIT^! for one")
    of: Moving | None = options.option(
        None, "WHAT", "whose commits: tests (default if a file is named) or operator"
    )


def main(call: Invocation[Options]) -> Outcome:
    commits, chosen = [], call.options
    for request in requests_of(call, [call.profile()]):
        steps = backfill(
            request.settings, request.profile, chosen.range, chosen.of, make_job, console
        )
        _show(f"Backfill of {chosen.range}, {request.suite} tests", steps)
        commits += [
            {
                "commit": step.commit,
                "suite": request.suite,
                "state": step.state,
                "run": step.run and step.run.id,
                "problem": step.problem,
            }
            for step in steps
        ]
    if not any(commit["run"] for commit in commits):
        raise OpcovError("No commit could be measured.", "The causes are given above.")
    return Outcome({"commits": commits}, ok=all(commit["run"] for commit in commits))


def _show(title: str, steps: list[Step]) -> None:
    for step in steps:
        if step.problem:
            console.note(f"{step.commit[:9]}: {step.problem}", "red")
    rows = [
        [s.commit[:9], s.state, *([s.run.target, *s.run.total.each()] if s.run else [])]
        for s in steps
    ]
    console.table(title, ["Commit", "State", "Target", *METRIC_COLUMNS], rows)
