"""Gates for CI."""

from fractions import Fraction

from opcov.history.series import run_at
from opcov.records.counts import METRICS
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError


def missed_gates(run: Run, settings: Settings) -> list[str]:
    """Compares exact fractions: 79.996% is under 80%, however it is printed."""
    if not run.files and (settings.fail_under or settings.fail_on_drop):
        raise OpcovError("This run has no coverage to hold to a gate.", "Drop the gate.")
    missed = [
        f"{METRICS[metric]}: {run.total.of(metric)} is under {floor:g}%."
        for metric, floor in settings.fail_under.items()
        if metric != "changed_lines"
        and run.total.of(metric).total
        and run.total.of(metric).percent < Fraction(str(floor))
    ]
    if name := settings.fail_on_drop:
        base = run_at(name, run, settings.artifacts, settings.folder).total
        missed += [
            f"{label} dropped from {base.of(metric)} at {name} to {run.total.of(metric)}."
            for metric, label in METRICS.items()
            if run.total.of(metric).percent < base.of(metric).percent
        ]
    return missed
