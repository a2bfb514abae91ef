"""How several operators' results and the changed lines appear on the terminal and in JSON."""

from typing import Any

from opcov.ci.changed_lines import ChangedLines
from opcov.ci.conclusion import Conclusion
from opcov.ci.overview import Compared
from opcov.history.sweeps import Row
from opcov.records.counts import METRIC_COLUMNS
from opcov.support import console

_SHOWN_FILES = 20
_NOTE_LENGTH = 70


def show_conclusion(conclusion: Conclusion) -> dict[str, Any]:
    """Returns the fields that --json gains."""
    data: dict[str, Any] = {}
    if sum(len(suite.sweep.rows) for suite in conclusion.suites) > 1:
        data["totals"] = {
            suite.sweep.setup.suite: _show_suite(suite) for suite in conclusion.suites
        }
    if conclusion.changed:
        data |= _show_changed(conclusion.changed)
    for gate in conclusion.missed_gates:
        console.say(f"Gate missed. {gate}", "red")
    if conclusion.reports:
        console.say(f"Reports, starting with this page: {conclusion.reports['html']}")
        data["report_files"] = conclusion.reports
    return data


def _show_suite(suite: Compared) -> dict[str, Any]:
    sweep = suite.sweep
    totals: list[list[object]] = [[f"Total of {sweep.extent}", *sweep.total.each()]]
    if changes := sweep.changes_since(suite.before):
        totals.append([f"Change since sweep {suite.since}", *changes])
    columns = ["Operator", *METRIC_COLUMNS, "Tests"]
    console.table(str(sweep.setup), columns, map(_cells, sweep.rows), totals=totals)
    extent = {"operators": len(sweep.rows), "measured": len(sweep.measured)}
    return extent | sweep.total.model_dump()


def _cells(row: Row) -> list[object]:
    tally = {"passed": row.passed, "failed": row.failed, "unverified": row.unverified}
    notes = [f"{count} {verdict}" for verdict, count in tally.items() if count]
    note = ", ".join(filter(None, [*notes, row.problem.partition("\n")[0]])) or "ran"
    figures = row.counts.each() if row.counts else ["not measured", "", ""]
    return [row.folder, *figures, note if len(note) <= _NOTE_LENGTH else f"{note[:_NOTE_LENGTH]}…"]


def _show_changed(changed: ChangedLines) -> dict[str, Any]:
    count, changes = changed.count, changed.changes
    console.say(f"Changed lines since {changes.ref} ({changes.base[:9]}): {changed.figure}", "bold")
    for file in changed.files:
        console.say(f"{file.path}: {file.count}", "red" if file.uncovered else "green")
        for number, text in file.uncovered.items():
            console.say(f"  {number:>6}  {text}")
    for path, reason in changed.unmeasured.items():
        console.say(f"{path}: not measured: {reason}", "red")
    for path, kind in list(changed.unmeasurable.items())[:_SHOWN_FILES]:
        console.say(f"{path}: cannot be measured: {kind}", "dim")
    if (more := len(changed.unmeasurable) - _SHOWN_FILES) > 0:
        console.say(f"and {more} more files that cannot be measured", "dim")
    return {
        "changed_lines": count.model_dump(),
        "uncovered_lines": [
            {"path": file.path, "line": number, "text": text}
            for file in changed.files
            for number, text in file.uncovered.items()
        ],
        "unmeasured": changed.unmeasured,
        "unmeasurable": changed.unmeasurable,
    }
