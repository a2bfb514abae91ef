"""The history as rows, and as one self-contained HTML page."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from opcov.coverage.run_reports import REPORTS
from opcov.history.series import change, short
from opcov.history.sweeps import Sweep
from opcov.records.counts import METRICS, Counts
from opcov.records.identity import base_test
from opcov.records.runs import Run
from opcov.support import templating
from opcov.targets.kinds import TRAITS

_WIDTH, _HEIGHT = 900, 260
_MAX_LABELS = 8
_MAX_MARKERS = 120


@dataclass(frozen=True)
class Row:
    """A run, or a sweep."""

    name: str
    commit: str
    operator_commit: str
    subject: str
    total: Counts
    changes: list[str]
    passed: bool | None
    report: Path | None = None

    @property
    def percents(self) -> list[float]:
        return [float(count.percent) for count in self.total.each()]


@dataclass(frozen=True)
class Series:
    title: str
    target: str
    kind: str
    rows: list[Row]

    @property
    def modelled(self) -> bool:
        return any(traits.modelled for name, traits in TRAITS.items() if name == self.target)


def of_runs(title: str, runs: Sequence[Run]) -> Series:
    rows: list[Row] = []
    for run in runs:
        total = run.total
        moving = run.operator_revision if run.backfilled == "operator" else run.revision
        marks = {" (topped up)": base_test(run) != run.test_name, " (pruned)": run.pruned}
        rows.append(
            Row(
                name=run.id + "".join(mark for mark, applies in marks.items() if applies),
                commit=short(run.revision),
                operator_commit=short(run.operator_revision),
                subject=moving.subject if moving else run.test_origin.name,
                total=total,
                changes=list(map(change, rows[-1].total.each(), total.each())) if rows else [],
                passed=run.outcome.ok if run.outcome else None,
                report=run.folder / REPORTS["html"],
            )
        )
    return Series(title, runs[0].target, "Run", rows)


def of_sweeps(sweeps: Sequence[Sweep]) -> Series:
    rows = [
        Row(
            name=sweep.extent,
            commit=short(sweep.revision),
            operator_commit="-",
            subject=sweep.revision.subject if sweep.revision else f"{sweep.created:%Y-%m-%d %H:%M}",
            total=sweep.total,
            changes=sweep.changes_since(before),
            passed=not any(row.troubled for row in sweep.rows),
        )
        for before, sweep in zip([None, *sweeps], sweeps, strict=False)
    ]
    return Series(str(sweeps[0].setup), sweeps[0].setup.target, "Measured", rows)


def render_page(series: Sequence[Series], page: Path) -> str:
    def link(row: Row) -> str | None:
        found = row.report and row.report.exists() and os.path.relpath(row.report, page.parent)
        return quote(found) if found else None

    labels = list(METRICS.values())
    sections = [(one, _chart(one.rows)) for one in series]
    return templating.render("history/page.html.j2", sections=sections, labels=labels, link=link)


def _chart(rows: list[Row]) -> dict[str, object]:
    values = [percent for row in rows for percent in row.percents]
    low = min(90, math.floor(min(values) / 10) * 10)
    high = max(low + 10, math.ceil(max(values) / 10) * 10)

    def x(index: int) -> float:
        return round(_WIDTH * (index + 0.5) / len(rows), 1)

    def y(percent: float) -> float:
        return round(_HEIGHT * (high - percent) / (high - low), 1)

    operator_moves = len({row.commit for row in rows}) < len({r.operator_commit for r in rows})
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "grid": [(y(percent), percent) for percent in range(low, high + 1, 10)],
        "labels": [
            (x(i), rows[i].operator_commit if operator_moves else rows[i].commit)
            for i in range(0, len(rows), math.ceil(len(rows) / _MAX_LABELS))
        ],
        "lines": [
            [(x(i), y(row.percents[metric]), row) for i, row in enumerate(rows)]
            for metric in range(len(METRICS))
        ],
        "markers": len(rows) <= _MAX_MARKERS,
    }
