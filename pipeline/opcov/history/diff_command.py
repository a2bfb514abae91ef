"""`opcov diff`"""

import argparse
from itertools import groupby
from typing import Any

from opcov.cli.display import METRIC_COLUMNS
from opcov.history.difference import Change, changes_between
from opcov.history.series import Setup, change, resolve_pair, short
from opcov.records.counts import METRICS
from opcov.records.runs import Run
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, storage, templating
from opcov.support.errors import OpcovError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", help="a commit or a run")
    parser.add_argument("after", metavar="B", help="a commit or a run")
    parser.add_argument("--markdown", action="store_true", help="the form for a pull request")
    parser.add_argument(
        "--across-setups",
        action="store_true",
        help="compare two runs of another target, SoC or compiler",
    )


def main(call: Invocation) -> Outcome:
    before, after = resolve_pair(call.args.before, call.args.after, call.settings, call.profile())
    differences = Setup.of(before).differences(Setup.of(after))
    if differences and not call.args.across_setups:
        raise OpcovError(
            f"These runs differ in {differences}.", "Add --across-setups to compare them anyway."
        )
    changes = changes_between(before, after)
    totals: list[list[object]] = [
        [_label(before), *before.total.each()],
        [_label(after), *after.total.each()],
        ["Change", *map(change, before.total.each(), after.total.each())],
    ]
    title = f"{Setup.of(after)}" + (f"; differing in {differences}" if differences else "")
    output = call.settings.output_ending(".md")
    if call.args.markdown or output:
        text = templating.render(
            "history/diff.md.j2",
            title=title,
            labels=METRICS.values(),
            totals=totals,
            changes=changes,
        )
        if output:
            storage.write_atomically(output, text)
        console.say(f"Wrote {output}" if output else text)
    else:
        console.table(title, ["", *METRIC_COLUMNS], totals[:-1], totals=totals[-1:])
        _show(changes)
    return Outcome(
        {
            "before": _data(before),
            "after": _data(after),
            "lines_gained": sum(c.line > 0 for c in changes),
            "lines_lost": sum(c.line < 0 for c in changes),
            "branches_gained": sum(c.branches_gained for c in changes),
            "branches_lost": sum(c.branches_lost for c in changes),
            "changes": [vars(c) for c in changes],
        }
    )


def _label(run: Run) -> str:
    revisions = dict.fromkeys(short(r) for r in (run.revision, run.operator_revision) if r)
    return " on ".join(revisions) or run.id


def _data(run: Run) -> dict[str, Any]:
    commit = run.revision.commit if run.revision else None
    return {"run": run.id, "commit": commit, "total": run.total.model_dump()}


def _show(changes: list[Change]) -> None:
    if not changes:
        console.say("No line or taken branch was gained or lost.")
    for path, in_file in groupby(changes, lambda c: c.path):
        console.say(path, "bold")
        for function, in_function in groupby(in_file, lambda c: c.function):
            console.say(f"  {function}")
            for c in in_function:
                worse = c.line < 0 or c.branches_lost or not (c.line or c.branches_gained)
                console.say(
                    f"  {c.number:>6}  {c.summary:<32} {c.text}", "red" if worse else "green"
                )
