"""The history as one self-contained HTML page."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from opcov.coverage.run_reports import REPORTS
from opcov.history.series import Setup, change, short
from opcov.records.counts import METRICS
from opcov.records.runs import Run
from opcov.support import templating

_WIDTH, _HEIGHT = 900, 260
_MAX_LABELS = 8
_MAX_MARKERS = 120


@dataclass(frozen=True)
class Row:
    run: Run
    commit: str
    operator_commit: str
    subject: str
    percents: list[float]
    figures: list[str]
    changes: list[str]


def rows_of(runs: list[Run]) -> list[Row]:
    rows, previous = [], None
    for run in runs:
        counts = run.total.each()
        moving = run.operator_revision if run.backfilled == "operator" else run.revision
        rows.append(
            Row(
                run=run,
                commit=short(run.revision),
                operator_commit=short(run.operator_revision),
                subject=moving.subject if moving else run.test_origin.name,
                percents=[float(count.percent) for count in counts],
                figures=[str(count) for count in counts],
                changes=list(map(change, previous, counts)) if previous else [""] * len(counts),
            )
        )
        previous = counts
    return rows


def render_page(series: dict[Setup, list[Row]], page: Path) -> str:
    def link(run: Run) -> str | None:
        report = f"{run.folder}/{REPORTS['html']}"
        return quote(os.path.relpath(report, page.parent)) if Path(report).exists() else None

    sections = [
        {"setup": setup, "rows": rows, "chart": _chart(rows)} for setup, rows in series.items()
    ]
    labels = list(METRICS.values())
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
