"""How a summary and the verdict appear on the terminal and in JSON."""

from collections.abc import Sequence
from typing import Any

from opcov.ci.affected import Scope
from opcov.ci.changed_lines import ChangedLines
from opcov.ci.summary import Compared, Summary
from opcov.history.results import Result
from opcov.history.sweeps import Row
from opcov.records.counts import KERNEL_LINES, METRIC_COLUMNS
from opcov.support import console
from opcov.support.text import some

_SHOWN_FILES = 20
_NOTE_LENGTH = 70
_SUITE_OF = {"gtest": "unit", "ttk": "st"}


def show_reasons(scope: Scope, since: str | None) -> None:
    if not scope.profiles and not scope.dropped:
        console.say(f"No operator is affected by the changes since {since}.")
    for reason, folders in scope.by_reason().items():
        console.say(f"{some(folders)}: {reason}")


def show_summary(summary: Summary) -> dict[str, Any]:
    """Returns the fields that --json gains."""
    data: dict[str, Any] = {}
    if len(summary.results) > 1:
        data["totals"] = {suite.key: _show_suite(suite) for suite in summary.suites}
    if summary.reasons:
        data["affected"] = {f: why for why, folders in summary.reasons.items() for f in folders}
    if summary.changed:
        data |= _show_changed(summary.changed)
    return data


def show_remedies(commands: Sequence[str], suite: str) -> None:
    needed = {_SUITE_OF[word] for one in commands for word in one.split() if word in _SUITE_OF}
    if commands:
        runs = "" if suite == "all" or needed == {suite} else ", which `--suite all` runs"
        console.say(f"These commands write tests for those lines{runs}:", "bold")
    for command in commands:
        console.say(f"  {command}")


def show_verdict(gates: Sequence[str], failed: Sequence[Result], broken: Sequence[Result]) -> None:
    """`failed` have a test that did not pass, and `broken` could not be measured."""
    console.say()
    # An error in a shared header breaks every operator and suite that includes it.
    quoted: set[str] = set()
    for result in broken:
        lines = f"{result.title}: {result.problem}".splitlines()
        shown = ("  | (as above)" if line in quoted else line for line in lines)
        console.error("\n".join(dict.fromkeys(shown)))
        quoted.update(line for line in lines if line.startswith("  | "))
    for gate in gates:
        console.say(f"Gate missed. {gate}", "red")
    causes = []
    if broken:
        causes.append(f"no result for {some([one.title for one in broken])}")
    if failed:
        causes.append(f"tests did not pass in {some([one.title for one in failed])}")
    if gates:
        causes.append("1 gate was missed" if len(gates) == 1 else f"{len(gates)} gates were missed")
    if broken or gates:
        console.say()
    if causes:
        console.say(f"FAILED: {'; '.join(causes)}.", "bold red")
    else:
        console.say("PASSED", "bold green")


def _show_suite(suite: Compared) -> dict[str, Any]:
    sweep = suite.sweep
    totals: list[list[object]] = [[f"Total of {sweep.extent}", *sweep.total.each()]]
    if changes := sweep.changes_since(suite.before):
        totals.append([f"Change since sweep {suite.since}", *changes])
    columns, kernels = ["Operator", *METRIC_COLUMNS], sweep.kernel_total
    if kernels:
        columns.append(f">{KERNEL_LINES}")
        cells = kernels.lines, sweep.kernel_change(suite.before)
        totals = [[*total, cell] for total, cell in zip(totals, cells, strict=False)]
    rows = (_cells(row, with_kernel=bool(kernels)) for row in sweep.rows)
    console.table(str(sweep.setup), [*columns, "Tests"], rows, totals=totals)
    extent = {
        "operators": len(sweep.rows),
        "measured": len(sweep.measured),
        "untested": sweep.untested,
        "kernel_total": kernels and kernels.model_dump(),
        "verified": sum(row.verified for row in sweep.rows),
        "kernel_findings": sum(row.kernel_findings for row in sweep.rows),
    }
    return extent | sweep.total.model_dump()


def _cells(row: Row, *, with_kernel: bool) -> list[object]:
    tally = {
        "passed": row.passed,
        "verified": row.verified,
        "failed": row.failed,
        "unverified": row.unverified,
    }
    notes = [f"{count} {verdict}" for verdict, count in tally.items() if count]
    notes += [f"{row.kernel_findings} found in the kernel"] if row.kernel_findings else []
    note = ", ".join(filter(None, [*notes, row.problem.partition("\n")[0]])) or "ran"
    figures: list[object] = [*row.counts.each()] if row.counts else ["not measured", "", ""]
    if with_kernel:
        figures.append(row.kernel.lines if row.kernel else "")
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
    for path, kind in list(changed.excused.items())[:_SHOWN_FILES]:
        console.say(f"{path}: cannot be measured: {kind}", "dim")
    if (more := len(changed.excused) - _SHOWN_FILES) > 0:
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
        "lines_beyond_host": [
            {"path": path, "line": number, "reason": reason}
            for path, reasons in changed.beyond_host.items()
            for number, reason in reasons.items()
        ],
    }
