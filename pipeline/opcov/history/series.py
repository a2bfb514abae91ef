"""Which stored runs count as history, and in what order they stand."""

from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path

from opcov.records.counts import Count
from opcov.records.runs import Revision, Run, newest_runs
from opcov.records.settings import Settings
from opcov.support.events import Events


def baselines(artifacts: Path, events: Events) -> Iterator[Run]:
    """Runs fit to compare with, newest first."""
    runs = newest_runs(artifacts, events.warn)
    whole = (run for run in runs if not run.partial and "only" not in run.options)
    return (run for run in whole if run.scored and not run.fault)


def fits(run: Run, settings: Settings, typed: Collection[str]) -> bool:
    """Whether the options mean this run. Only as flags do the test and the suite narrow them."""
    tests = {Path(name).name for name in (settings.test, *settings.cases) if name}
    return (
        settings.target in (None, run.target)
        and settings.soc in (None, run.soc)
        and ("suite" not in typed or settings.suite in ("all", run.suite))
        and (
            {"test", "cases"}.isdisjoint(typed)
            or not tests.isdisjoint({run.test_name, run.test_origin.name})
        )
    )


def place(run: Run) -> tuple[datetime, int, datetime, int, str]:
    """Sorts runs in the order of their commits."""
    revisions = [revision for revision in (run.revision, run.operator_revision) if revision]
    if not revisions:
        return run.created, 0, run.created, 0, run.id
    first, last = revisions[0], revisions[-1]
    return first.committed, first.depth, last.committed, last.depth, run.id


def short(revision: Revision | None) -> str:
    return f"{revision.commit[:9]}{'+' if revision.dirty else ''}" if revision else "-"


def change(before: Count, after: Count) -> str:
    if before.total == after.total:
        return f"{after.hit - before.hit:+d}" if after.hit != before.hit else "="
    return f"{float(after.percent - before.percent):+.2f} points"
