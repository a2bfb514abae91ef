"""What all of a command's results add up to: totals, changed lines and the gates on those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.checkout.changes import Changes
from opcov.ci.affected import Scope
from opcov.ci.changed_lines import ChangedLines, changed_lines
from opcov.ci.gates import missed_by_changed_lines
from opcov.history import sweeps
from opcov.history.results import SUITE_TITLES, Result, without_folders
from opcov.history.series import change, short
from opcov.history.sweeps import Sweep
from opcov.projects.kinds import named_checkout
from opcov.records.findings import Finding
from opcov.records.settings import Settings
from opcov.support.events import Events
from opcov.targets.kinds import caveat_of


@dataclass(frozen=True)
class Compared:
    """One suite's figures, beside those of the last sweep."""

    sweep: Sweep
    before: Sweep | None
    other_soc: str | None = None

    @property
    def key(self) -> str:
        return "-".join(filter(None, [self.sweep.setup.suite, self.other_soc]))

    @property
    def title(self) -> str:
        return " on ".join(filter(None, [SUITE_TITLES[self.sweep.setup.suite], self.other_soc]))

    @property
    def caveat(self) -> str:
        return caveat_of(self.sweep.setup.target)

    @property
    def since(self) -> str:
        if not self.before:
            return ""
        day = f"of {self.before.created:%Y-%m-%d}"
        return f"{short(self.before.revision)} {day}" if self.before.revision else day

    def changes(self) -> dict[str, tuple[str, float]]:
        """For each operator that both measured, the change in lines as text and in points."""
        was = self.before.measured if self.before else {}
        return {
            folder: (change(old.lines, now.lines), float(now.lines.percent - old.lines.percent))
            for folder, now in self.sweep.measured.items()
            if (old := was.get(folder))
        }


@dataclass(frozen=True)
class Summary:
    """Its texts name no folder of this machine."""

    root: Path | None
    """The checkout, or None for the sample."""
    results: list[Result]
    suites: list[Compared]
    changed: ChangedLines | None
    missed_gates: list[str]
    """Those on changed lines, and then each result's."""
    reasons: dict[str, list[str]]
    """Why operators were chosen, with the folders for each reason."""
    notes: dict[str, list[str]]
    """What was left out or excused, by the result's title."""
    findings: list[tuple[str, Finding, list[str]]]
    """The faults in kernels that fail their cases, with the result's title and those cases."""
    remedies: Sequence[str] = ()
    """If the gate on changed lines is missed, the commands that write tests for those lines."""


def summarise(
    results: Sequence[Result],
    scope: Scope,
    settings: Settings,
    changes: Changes | None,
    events: Events,
) -> Summary:
    checkouts = (one.run.repo for one in results if one.run and not one.run.sample)
    root = named_checkout(settings) or next(filter(Path.is_dir, checkouts), None)
    folders = (root, settings.artifacts)
    results = [replace(one, problem=without_folders(one.problem, *folders)) for one in results]
    changed = changed_lines_of(results, changes) if changes else None
    missed = missed_by_changed_lines(changed, settings) if changed else []
    missed += [f"{result.title}: {gate}" for result in results for gate in result.missed_gates]
    wanted = settings.reports or len(results) > 1 or settings.sweeping
    notes = {
        result.title: [without_folders(note, *folders) for note in result.notes]
        for result in results
        if result.notes
    }
    suites = _compared(results, settings, events) if wanted else []
    findings = [
        (result.title, finding, cases)
        for result in results
        for finding, cases in (result.run.findings_by_fault() if result.run else ())
        if finding.fails
    ]
    return Summary(root, results, suites, changed, missed, scope.by_reason(), notes, findings)


def changed_lines_of(results: Sequence[Result], changes: Changes) -> ChangedLines:
    runs = [run for result in results if (run := result.scored_run)]
    return changed_lines(changes, runs, [one.unrun.kernels for one in results if one.unrun])


def _compared(results: Sequence[Result], settings: Settings, events: Events) -> list[Compared]:
    stored = sweeps.stored_sweeps(settings.artifacts, events)
    suites = []
    for soc in dict.fromkeys(result.other_soc for result in results):
        for suite in SUITE_TITLES:
            if own := [one for one in results if (one.suite, one.other_soc) == (suite, soc)]:
                sweep = sweeps.sweep_of(own, soc or settings.soc)
                suites.append(Compared(sweep, sweeps.last_sweep(sweep, stored), soc))
                if settings.op == ("all",):
                    sweeps.store(sweep, stored, settings.artifacts)
    return suites
