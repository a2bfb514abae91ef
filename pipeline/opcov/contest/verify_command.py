"""`opcov verify`"""

from pathlib import Path
from typing import Any

from opcov.contest.verification import Verification, verify
from opcov.records.counts import METRIC_COLUMNS
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options

SHARED = ()


class Options(options.Options):
    zip: Path = options.argument("ZIP", "anyone's submission archive")


def main(call: Invocation[Options]) -> Outcome:
    result = verify(call.options.zip, call.settings)
    return Outcome(show_verification(result), ok=not result.problems)


def show_verification(result: Verification) -> dict[str, Any]:
    if result.total:
        origin = "a host rehearsal" if result.rehearsal else "the archive"
        console.table(
            f"{result.title}, recomputed from {origin} ({result.compiler})",
            ["File", *METRIC_COLUMNS],
            [[path.rpartition("/")[2], *counts.each()] for path, counts in result.files.items()],
            totals=[["Total", *result.total.each()]],
        )
    for warning in result.warnings:
        console.warn(warning)
    for problem in result.problems:
        console.say(f"problem: {problem}", "red")
    if result.problems:
        console.say("The archive is not valid.", "red")
    else:
        console.say(
            f"The archive is valid{', as a rehearsal' if result.rehearsal else ''}.", "green"
        )
    return {
        "ok": not result.problems,
        "problems": result.problems,
        "warnings": result.warnings,
        "rehearsal": result.rehearsal,
        "total": result.total.model_dump() if result.total else None,
        "files": [{"path": path, **counts.model_dump()} for path, counts in result.files.items()],
    }
