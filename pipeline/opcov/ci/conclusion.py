"""What `measure` and `coverage` do before and after their runs, however many those are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from opcov.checkout.changes import Changes, changes_since
from opcov.ci.changed_lines import ChangedLines, changed_lines
from opcov.ci.gates import shortfall
from opcov.ci.overview import Compared
from opcov.ci.reports import check_folder, write_folder
from opcov.history import sweeps
from opcov.history.results import SUITE_TITLES, Result
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError
from opcov.support.events import Events


@dataclass(frozen=True)
class Conclusion:
    suites: list[Compared]
    changed: ChangedLines | None
    missed_gates: list[str]
    """Those on changed lines. Each result holds its own."""
    reports: dict[str, Path] = field(default_factory=dict)


def prepare(settings: Settings, root: Path | None) -> Changes | None:
    """Refuses, before the work, whatever would make `conclude` fail. `root` is the checkout."""
    if settings.reports:
        check_folder(settings.reports)
    if not settings.since:
        if "changed_lines" in settings.fail_under:
            raise OpcovError("The gate on changed_lines needs a base.", "Name it with --since REF.")
        return None
    if root is None:
        raise OpcovError("--since needs a checkout with commits.", "Name one with --repo.")
    outputs = [folder for folder in (settings.artifacts, settings.reports) if folder]
    return changes_since(root, settings.since, outputs)


def conclude(
    results: Sequence[Result], settings: Settings, changes: Changes | None, events: Events
) -> Conclusion:
    runs = [run for result in results if (run := result.scored_run)]
    changed = changed_lines(changes, runs) if changes else None
    missed = _missed_gates(changed, settings) if changed else []
    wanted = settings.reports or len(results) > 1 or _is_sweep(settings)
    conclusion = Conclusion(_compared(results, settings, events) if wanted else [], changed, missed)
    if not settings.reports:
        return conclusion
    others = [f"{r.folder} ({r.suite}): {gate}" for r in results for gate in r.missed_gates]
    reports = write_folder(
        settings.reports, results, conclusion.suites, changed, missed + others, events
    )
    return replace(conclusion, reports=reports)


def _is_sweep(settings: Settings) -> bool:
    return settings.op == ("all",)


def _compared(results: Sequence[Result], settings: Settings, events: Events) -> list[Compared]:
    stored = sweeps.stored_sweeps(settings.artifacts, events)
    suites = []
    for suite in SUITE_TITLES:
        if own := [result for result in results if result.suite == suite]:
            sweep = sweeps.sweep_of(own, settings)
            suites.append(Compared(sweep, sweeps.last_sweep(sweep, stored)))
            if _is_sweep(settings):
                sweeps.store(sweep, stored, settings.artifacts)
    return suites


def _missed_gates(changed: ChangedLines, settings: Settings) -> list[str]:
    floor = settings.fail_under.get("changed_lines")
    if floor is None:
        return []
    unmeasured = [
        f"Changed lines: {path} was not measured: {reason}."
        for path, reason in changed.unmeasured.items()
    ]
    return [*filter(None, [shortfall("Changed lines", changed.count, floor)]), *unmeasured]
