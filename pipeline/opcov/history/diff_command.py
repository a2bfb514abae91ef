"""`opcov diff`"""

import shlex
from itertools import groupby
from typing import Any

from opcov.history.baseline import resolve_pair
from opcov.history.difference import Change, changes_between, kernel_changes_between
from opcov.history.series import baselines, change, fits, short
from opcov.records.counts import KERNEL_LINES, METRICS
from opcov.records.runs import Run, load_run
from opcov.records.settings import WHICH_RUN
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.keys import Setup
from opcov.support import console, options, templating
from opcov.support.errors import OpcovError
from opcov.support.owned import Ledger
from opcov.support.text import short_name

SHARED = (*WHICH_RUN, "output")


class Options(options.Options):
    before: str = options.argument("A", "a commit or a run")
    after: str = options.argument("B", "a commit or a run")
    markdown: bool = options.switch("the form for a pull request")
    across_setups: bool = options.switch("compare two runs of another target, compiler or test")


def _pair(call: Invocation[Options]) -> tuple[Run, Run]:
    settings = call.settings
    stored = list(baselines(settings.artifacts, console))

    def likely() -> list[Run]:
        if settings.run:
            return [load_run(settings.artifacts, settings.run)]
        operator = call.profile().name
        runs = [r for r in stored if r.operator == operator and fits(r, settings, call.typed)]
        if not runs:
            commits = shlex.quote(f"{call.options.before}^!")
            raise OpcovError(
                f"No scored run of {operator} fits.",
                f"Measure each commit first, as with `opcov backfill {commits}`.",
            )
        return runs

    return resolve_pair(call.options.before, call.options.after, settings, stored, likely)


def main(call: Invocation[Options]) -> Outcome:
    output = call.output(".md", ".markdown")
    before, after = _pair(call)
    differences = Setup.of(before).differences(Setup.of(after))
    if differences and not call.options.across_setups:
        raise OpcovError(
            f"These runs differ in {differences}.", "Add --across-setups to compare them anyway."
        )
    changes, in_kernel = changes_between(before, after), kernel_changes_between(before, after)
    totals: list[list[object]] = [
        [_label(before), *before.total.each()],
        [_label(after), *after.total.each()],
        ["Change", *map(change, before.total.each(), after.total.each())],
    ]
    labels = list(METRICS.values())
    if (was := before.kernel_total) and (now := after.kernel_total):
        labels.append(KERNEL_LINES)
        cells = was.lines, now.lines, change(was.lines, now.lines)
        totals = [[*row, cell] for row, cell in zip(totals, cells, strict=True)]
    title = f"{Setup.of(after)}" + (f"; differing in {differences}" if differences else "")
    if call.options.markdown or output:
        text = templating.render(
            "history/diff.md.j2",
            title=title,
            labels=labels,
            totals=totals,
            changes=changes + in_kernel,
            short_name=short_name,
        )
        if output:
            Ledger(call.settings.artifacts).write(output, text)
        console.say(f"Wrote {output}" if output else text)
    else:
        columns = ["", *(f">{label}" for label in labels)]
        console.table(title, columns, totals[:-1], totals=totals[-1:])
        _show(changes + in_kernel)
    return Outcome(
        {
            "before": _data(before),
            "after": _data(after),
            "lines_gained": sum(c.line > 0 for c in changes),
            "lines_lost": sum(c.line < 0 for c in changes),
            "branches_gained": sum(c.branches_gained for c in changes),
            "branches_lost": sum(c.branches_lost for c in changes),
            "changes": [vars(c) for c in changes],
            "kernel_changes": [vars(c) for c in in_kernel],
        }
    )


def _label(run: Run) -> str:
    revisions = dict.fromkeys(short(r) for r in (run.revision, run.operator_revision) if r)
    return " on ".join(revisions) or run.id


def _data(run: Run) -> dict[str, Any]:
    commit = run.revision.commit if run.revision else None
    kernel = run.kernel_total and run.kernel_total.model_dump()
    return {
        "run": run.id,
        "commit": commit,
        "total": run.total.model_dump(),
        "kernel_total": kernel,
    }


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
