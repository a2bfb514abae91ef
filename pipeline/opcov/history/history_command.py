"""`opcov history`"""

from typing import Any

from opcov.history import page
from opcov.history.commits import settled
from opcov.history.series import baselines, fits, place, short
from opcov.history.sweeps import Sweep, SweepSetup, per_commit, stored_sweeps
from opcov.records.counts import KERNEL_LINES, METRIC_COLUMNS
from opcov.records.runs import Run, load_run, newest_runs
from opcov.records.settings import WHICH_RUN
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.keys import Setup, comparable
from opcov.support import console, options
from opcov.support.errors import OpcovError
from opcov.support.iterables import by_key
from opcov.support.owned import Ledger

SHARED = (*WHICH_RUN, "output")
_SHOWN_ROWS = 25
_BARS = "▁▂▃▄▅▆▇█"


class Options(options.Options):
    all: bool = options.switch("list every run, partial ones too")


def main(call: Invocation[Options]) -> Outcome:
    settings, output = call.settings, call.output(".html", ".htm")
    if call.options.all:
        if output and "output" in call.typed:
            raise OpcovError("`history --all` writes no page.", "Drop --all or --output.")
        return _list_everything(call)
    by_name = settings.op not in ((), ("all",), ("changed",))
    sweeps = {} if by_name else _sweeps(call)
    # The repository's total stands for a sweep's runs, which would be hundreds of tables.
    swept = {row.run for group in sweeps.values() for sweep in group for row in sweep.rows}
    runs = _runs(call, {p.name for p in call.profiles()} if by_name else None, swept)
    sweeps = {setup: per_commit(group) for setup, group in sweeps.items()}
    series = [page.of_sweeps(group) for group in sweeps.values()]
    series += [page.of_runs(str(setup), group) for setup, group in runs.items()]
    if not series:
        console.say(f"{settings.artifacts} has no scored run yet; `opcov measure` makes one.")
        return Outcome({"runs": []})
    for one in series:
        _show(one)
    ledger, path = Ledger(settings.artifacts), output or settings.artifacts / "history.html"
    if output:
        ledger.write(path, page.render_page(series, path))
    elif kept := ledger.write_keeping_edits(path, page.render_page(series, path)):
        console.note(f"The page that was there may have been edited, and is now {kept.name}.")
    console.say(f"Chart and all runs: {path}")
    setups = [{"setup": vars(setup), "runs": list(map(_data, runs[setup]))} for setup in runs]
    totals = [_sweep_data(sweep) for group in sweeps.values() for sweep in group]
    newest = setups[0] if setups else {"runs": []}
    return Outcome({**newest, "other_setups": setups[1:], "sweeps": totals, "page": path})


def _sweeps(call: Invocation[Options]) -> dict[SweepSetup, list[Sweep]]:
    settings = call.settings
    return by_key(
        (sweep.setup, sweep)
        for sweep in stored_sweeps(settings.artifacts, console)
        if settings.target in (None, sweep.setup.target)
        and settings.soc in (None, sweep.setup.soc)
        and ("suite" not in call.typed or settings.suite in ("all", sweep.setup.suite))
        and call.typed.isdisjoint({"test", "cases"})
    )


def _runs(
    call: Invocation[Options], operators: set[str] | None, swept: set[str | None]
) -> dict[Setup, list[Run]]:
    """The newest setup first."""
    settings = call.settings
    like = load_run(settings.artifacts, settings.run) if settings.run else None
    groups = by_key(
        (Setup.of(run), run)
        for run in baselines(settings.artifacts, console)
        if (not like or comparable(run, like))
        and fits(run, settings, call.typed)
        and run.operator in (operators or [run.operator])
    )
    return {
        setup: sorted(map(settled, runs), key=place)
        for setup, runs in groups.items()
        if like or any(run.id not in swept for run in runs)
    }


def _show(series: page.Series) -> None:
    rows, shown = series.rows, series.rows[-_SHOWN_ROWS:]
    operator = ["Operator"] if any(r.operator_commit not in ("-", r.commit) for r in shown) else []
    kernel = [f">{KERNEL_LINES}"] if series.has_kernels else []
    width = max(len(change) for row in shown for _, change in row.figures(bool(kernel)))
    console.table(
        series.title + (f" (last {len(shown)} of {len(rows)})" if len(shown) < len(rows) else ""),
        ["Commit", *operator, "Subject", *METRIC_COLUMNS, *kernel, series.kind],
        [
            [
                row.commit,
                *([row.operator_commit] if operator else []),
                row.subject[:40],
                *(f"{count} {change:>{width}}" for count, change in row.figures(bool(kernel))),
                row.name,
            ]
            for row in shown
        ],
    )
    lines = [float(row.total.lines.percent) for row in shown]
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
        "kernel_total": run.kernel_total and run.kernel_total.model_dump(),
    }


def _sweep_data(sweep: Sweep) -> dict[str, Any]:
    return {
        "setup": sweep.setup.model_dump(),
        "created": sweep.created.isoformat(),
        "commit": sweep.revision.commit if sweep.revision else None,
        "dirty": bool(sweep.revision and sweep.revision.dirty),
        "operators": len(sweep.rows),
        "measured": len(sweep.measured),
        "total": sweep.total.model_dump(),
        "kernel_total": sweep.kernel_total and sweep.kernel_total.model_dump(),
    }


def _list_everything(call: Invocation[Options]) -> Outcome:
    runs = list(newest_runs(call.settings.artifacts, console.warn))[::-1]
    rows = []
    for run in runs:
        marks = {"partial": run.partial, "pruned": run.pruned, "seeded fault": run.fault}
        figures = run.total.each() if run.scored else ["-"] * len(METRIC_COLUMNS)
        state = ", ".join(mark for mark, holds in marks.items() if holds)
        rows.append([run.id, run.operator, run.target, short(run.revision), *figures, state])
    console.table("All runs", ["Run", "Operator", "Target", "Commit", *METRIC_COLUMNS, ""], rows)
    return Outcome({"runs": [_data(run) for run in runs]})
