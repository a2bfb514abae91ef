"""Gates for CI. They compare exact fractions: 79.996% is under 80%."""

import itertools
from decimal import Decimal
from fractions import Fraction

from opcov.history.baseline import Baseline
from opcov.records.counts import METRICS, Count
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError


def missed_gates(run: Run, settings: Settings, baseline: Baseline | None) -> list[str]:
    floors = {
        metric: settings.fail_under[metric] for metric in METRICS if metric in settings.fail_under
    }
    if not run.files and (floors or settings.fail_on_drop):
        raise OpcovError("This run has no coverage to hold to a gate.", "Drop the gate.")
    missed = [
        text
        for metric, floor in floors.items()
        if (text := shortfall(METRICS[metric], run.total.of(metric), floor))
    ]
    if settings.fail_on_drop and baseline:
        for label, was, now in zip(
            METRICS.values(), baseline.run.total.each(), run.total.each(), strict=True
        ):
            if now.total and now.percent < was.percent:
                missed.append(
                    f"{label} dropped from {_apart(was, now.percent)} at {baseline.label} "
                    f"to {_apart(now, was.percent)}."
                )
    return missed


def shortfall(label: str, count: Count, floor: float) -> str | None:
    exact = Decimal(str(floor))
    if not count.total or count.percent >= Fraction(exact):
        return None
    return f"{label}: {_apart(count, Fraction(exact))} is under {exact.normalize():f}%."


def _apart(count: Count, other: Fraction) -> str:
    """With as many decimals as it takes to tell the percentage from another."""
    places = next(n for n in itertools.count(2) if round(count.percent, n) != round(other, n))
    return f"{count.hit}/{count.total} {float(round(count.percent, places)):.{places}f}%"
