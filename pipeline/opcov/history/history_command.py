"""`opcov history`"""

import argparse
from collections import defaultdict
from typing import Any

from opcov.cli.display import METRIC_COLUMNS
from opcov.history.page import Row, render_page, rows_of
from opcov.history.series import Setup, baselines, in_commit_order, short
from opcov.records.runs import Run, newest_runs
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, storage

_SHOWN_ROWS = 25
_BARS = "▁▂▃▄▅▆▇█"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every run, partial ones too")


def main(call: Invocation) -> Outcome:
    settings = call.settings
    if call.args.all:
        return _list_everything(call)
    operators = {profile.name for profile in call.profiles()} if settings.op else None
    groups: dict[Setup, list[Run]] = defaultdict(list)
    for run in baselines(settings.artifacts):
        chosen = settings.target in (None, run.target) and settings.soc in (None, run.soc)
        if chosen and (operators is None or run.operator in operators):
            groups[Setup.of(run)].append(run)
    if not groups:
        console.say(f"{settings.artifacts} has no scored run yet; `opcov measure` makes one.")
        return Outcome({"runs": []})
    series = {setup: rows_of(in_commit_order(runs)) for setup, runs in groups.items()}
    for setup, rows in series.items():
        _show(setup, rows)
    page = settings.output_ending(".html") or settings.artifacts / "history.html"
    storage.write_atomically(page, render_page(series, page))
    console.say(f"Chart and all runs: {page}")
    newest, *others = (
        {"setup": vars(setup), "runs": [_data(row.run) for row in rows]}
        for setup, rows in series.items()
    )
    return Outcome({**newest, "other_setups": others, "page": page})


def _show(setup: Setup, rows: list[Row]) -> None:
    shown = rows[-_SHOWN_ROWS:]
    operator = ["Operator"] if any(r.operator_commit not in ("-", r.commit) for r in shown) else []
    width = max(len(change) for row in shown for change in row.changes)
    console.table(
        f"{setup}" + (f" (last {len(shown)} of {len(rows)} runs)" if shown != rows else ""),
        ["Commit", *operator, "Subject", *METRIC_COLUMNS, "Run"],
        [
            [
                row.commit,
                *([row.operator_commit] if operator else []),
                row.subject[:40],
                *(f"{f} {c:>{width}}" for f, c in zip(row.figures, row.changes, strict=True)),
                row.run.id,
            ]
            for row in shown
        ],
    )
    lines = [row.percents[0] for row in shown]
    step = (max(lines) - min(lines)) / (len(_BARS) - 1) or 1
    console.say("Trend of lines: " + "".join(_BARS[round((p - min(lines)) / step)] for p in lines))


def _data(run: Run) -> dict[str, Any]:
    return {
        "run": run.id,
        "created": run.created.isoformat(),
        "target": run.target,
        "commit": run.revision.commit if run.revision else None,
        "dirty": bool(run.revision and run.revision.dirty),
        "operator_commit": run.operator_revision.commit if run.operator_revision else None,
        "operator_dirty": bool(run.operator_revision and run.operator_revision.dirty),
        "tests_passed": run.outcome.ok if run.outcome else None,
        "partial": run.partial,
        "total": run.total.model_dump() if run.scored else None,
    }


def _list_everything(call: Invocation) -> Outcome:
    runs = list(newest_runs(call.settings.artifacts, console.warn))[::-1]
    rows = []
    for run in runs:
        marks = {"partial": run.partial, "pruned": run.pruned, "seeded fault": run.fault}
        figures = run.total.each() if run.scored else ["-"] * len(METRIC_COLUMNS)
        state = ", ".join(mark for mark, holds in marks.items() if holds)
        rows.append([run.id, run.operator, run.target, short(run.revision), *figures, state])
    console.table("All runs", ["Run", "Operator", "Target", "Commit", *METRIC_COLUMNS, ""], rows)
    return Outcome({"runs": [_data(run) for run in runs]})
