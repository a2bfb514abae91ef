"""The history as rows, and as one self-contained HTML page."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

from opcov.coverage.run_files import REPORTS
from opcov.history.series import change, short
from opcov.history.sweeps import Sweep
from opcov.records.counts import METRICS, Counts
from opcov.records.runs import Run
from opcov.stages.keys import base_test
from opcov.support import templating
from opcov.targets.kinds import caveat_of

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
    kernel: Counts | None = None
    kernel_change: str = ""
    """In lines."""

    def figures(self, with_kernel: bool) -> list[tuple[object, str]]:
        """Each with its change."""
        figures = [*zip_longest(self.total.each(), self.changes, fillvalue="")]
        kernel = [(self.kernel.lines if self.kernel else "", self.kernel_change)]
        return [*figures, *(kernel if with_kernel else ())]


@dataclass(frozen=True)
class Series:
    title: str
    target: str
    kind: str
    rows: list[Row]

    @property
    def has_kernels(self) -> bool:
        return any(row.kernel for row in self.rows)

    @property
    def caveat(self) -> str:
        return caveat_of(self.target)


def of_runs(title: str, runs: Sequence[Run]) -> Series:
    rows: list[Row] = []
    for run in runs:
        total, kernel = run.total, run.kernel_total
        was = rows[-1].kernel if rows else None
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
                kernel=kernel,
                kernel_change=change(was.lines, kernel.lines) if was and kernel else "",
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
            kernel=sweep.kernel_total,
            kernel_change=sweep.kernel_change(before),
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
    curves = [[(i, row.total.of(metric)) for i, row in enumerate(rows)] for metric in METRICS]
    curves.append([(i, row.kernel.lines) for i, row in enumerate(rows) if row.kernel])
    values = [count.percent for curve in curves for _, count in curve]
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
            [(x(i), y(float(count.percent)), rows[i], count) for i, count in curve]
            for curve in curves
            if curve
        ],
        "markers": len(rows) <= _MAX_MARKERS,
    }
