"""How the stage commands show a run."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from opcov.checkout.patching import Edit
from opcov.coverage.run_files import report_paths
from opcov.history.baseline import Baseline
from opcov.history.series import change
from opcov.records.counts import METRIC_COLUMNS, Counts
from opcov.records.runs import CaseResult, Run
from opcov.records.settings import EXAMPLES
from opcov.stages.keys import spelled
from opcov.supervision.execute import RUN_LOG
from opcov.support import console
from opcov.support.iterables import by_key
from opcov.support.text import counted, some
from opcov.targets.kinds import TARGETS, is_rehearsal

_SHOWN_FAILURES = 10
_DECLARE = "If these are the device's faults, `opcov declare --reason TEXT` records them."


def show_edit(edit: Edit) -> None:
    for line in edit.diff().splitlines():
        console.say(line, {"+": "green", "-": "red"}.get(line[:1], ""))


def show_tests(run: Run) -> None:
    outcome = run.outcome
    if outcome is None:
        return
    if len(outcome.examples) > 1:
        console.say(f"Ran {', '.join(Path(example).name for example in outcome.examples)}")
    cases = run.case_results()
    failures = [case for case in cases if case.verdict == "FAIL"]
    for case in [case for case in cases if case.tilings][:_SHOWN_FAILURES]:
        console.say(f"Tiling in {case.name!r}", "bold")
        _show_details(case.tilings)
    for case in failures[:_SHOWN_FAILURES]:
        text = case.detail if case.name in case.detail else f"{case.name} {case.detail}"
        console.say(f"  [FAIL] {text}", "red")
        _show_details(case.clues(run.repo))
    if outcome.failed > _SHOWN_FAILURES:
        console.say(f"  and {outcome.failed - _SHOWN_FAILURES} more", "red")
    _show_kernels(run)
    if outcome.verified:
        console.say(f"Verified against the golden: {counted(outcome.verified, 'case')}.")
    tally = [f"{outcome.passed} passed", f"{outcome.failed} failed"]
    tally += [f"{outcome.xfailed} failed as declared"] if outcome.xfailed else []
    tally += [f"{outcome.planned} only planned"] if outcome.planned else []
    tally += [f"{outcome.unverified} unverified"] if outcome.unverified else []
    tally += [f"{outcome.skipped} skipped"] if outcome.skipped else []
    console.say(
        f"{', '.join(tally)} on {run.target}; exit status {outcome.exit_status}, "
        f"{outcome.seconds:.1f} s. Output: {run.folder / RUN_LOG}",
        "green" if outcome.ok else "red",
    )
    if outcome.stop:
        console.say(f"{outcome.stop.description} The run is partial.", "red")
        _show_details(frame.shown(run.repo) for frame in outcome.stop.frames)
    elif not cases and run.suite == "system" and run.test_name != EXAMPLES:
        console.warn("The test printed no [PASS] or [FAIL], so only its exit status counts.")
    for explanation in outcome.explanations:
        console.say(explanation, "yellow")
    if failures and run.cases_file.exists():
        _advise(failures)
    elif failures and run.suite == "system" and not is_rehearsal(run.target):
        console.say(_DECLARE)


def _show_details(lines: Iterable[str]) -> None:
    for line in lines:
        console.say(f"      {line}")


def _show_kernels(run: Run) -> None:
    grouped = run.findings_by_fault()
    for finding, cases in grouped[:_SHOWN_FAILURES]:
        colour = "red" if finding.fails else "yellow"
        console.say(f"  {finding}", colour)
        if finding.code:
            console.say(f"      {finding.code}")
        more = f" and {len(cases) - 1} more" if len(cases) > 1 else ""
        harmless = "" if finding.fails else f" It fails nothing: {finding.why_harmless}."
        console.say(f"    In the case {cases[0]!r}{more}.{harmless}")
    if len(grouped) > _SHOWN_FAILURES:
        console.say(f"  and {len(grouped) - _SHOWN_FAILURES} more findings, which --json lists")
    launches = run.outcome.launches if run.outcome else ()
    if ran := [f"{one.count} of {one.type}" for one in launches if one.ran == "kernel"]:
        clean = "" if grouped else ", with no finding"
        console.say(f"Launches that ran the real kernel: {', '.join(ran)}{clean}.")


def _advise(failures: list[CaseResult]) -> None:
    from opcov.cases import symptoms

    if any(symptoms.TOO_TIGHT in case.detail for case in failures):
        console.say(
            "A correct kernel can give these results: the tolerance is tighter than the dtype "
            "allows. Choose other values, or use --tolerances bound."
        )
    if any(symptoms.observed_symptom(case.detail) for case in failures):
        console.say(_DECLARE)


def run_data(run: Run) -> dict[str, Any]:
    return {
        "run": run.id,
        "operator": run.operator,
        "target": run.target,
        "soc": run.soc,
        "compiler": run.compiler,
        "sample": run.sample,
        "partial": run.partial,
        "tests_passed": run.outcome.ok if run.outcome else None,
        "tests": run.outcome.model_dump() if run.outcome else None,
        "findings": [
            finding.model_dump() | {"case": case.name, "fails": finding.fails}
            for case, finding in run.findings()
        ],
    }


def counts_data(counts: Counts | None) -> dict[str, Any]:
    return counts.model_dump() if counts else {}


def coverage_data(run: Run) -> dict[str, Any]:
    return run_data(run) | {
        "total": counts_data(run.total) if run.files else None,
        "layers": {layer: counts_data(counts) for layer, counts in run.layers().items()},
        "files": [
            {"path": f.path, "layer": f.layer, "gcda": run.gcda(f) if f.counters_sha256 else None}
            | counts_data(f.counts)
            for f in run.files
        ],
        "kernel_total": counts_data(run.kernel_total) or None,
        "kernel_files": [{"path": f.path} | counts_data(f.counts) for f in run.kernel_files],
        "kernels_left_out": run.kernels_left_out,
        "remarks": run.remarks,
        "reports": report_paths(run),
    }


def show_verdict(run: Run) -> None:
    if run.outcome and run.outcome.stop:
        console.say(run.outcome.stop.description, "red")
    elif run.outcome and not run.outcome.ok:
        console.say("The test failed.", "red")
    elif run.outcome and run.outcome.unverified:
        console.say(f"{run.outcome.unverified} unverified: nothing checks their values.", "yellow")


def _show_kernel_coverage(run: Run, baseline: Baseline | None) -> None:
    if total := run.kernel_total:
        totals: list[list[object]] = [["Kernel total", *total.each()]]
        if baseline and (before := baseline.run.kernel_total):
            changes = map(change, before.each(), total.each())
            totals.append([f"Change since {baseline.label}", *changes])
        rows = [[_in_kernel(file.path), *file.counts.each()] for file in run.kernel_files]
        console.table("Its kernel", ["File", *METRIC_COLUMNS], rows, totals=totals)
    by_reason = by_key((why, _in_kernel(path)) for path, why in run.kernels_left_out.items())
    for reason, names in by_reason.items():
        console.say(f"Left out of kernel coverage: {some(names)}: {reason}.", "dim")


def _in_kernel(path: str) -> str:
    return f"/{path}".rpartition("/op_kernel/")[2].removeprefix("/")


def show_coverage(run: Run, baseline: Baseline | None) -> None:
    if not run.files:
        console.say(
            f"No operator code is instrumented for {run.operator} on {run.target}, "
            "so this run checks the test and has no coverage."
        )
        return
    totals: list[list[object]] = [
        [f"{layer} layer", *counts.each()] for layer, counts in run.layers().items()
    ]
    totals.append(["Total of a partial run" if run.partial else "Total", *run.total.each()])
    if baseline and not run.partial:
        changes = map(change, baseline.run.total.each(), run.total.each())
        totals.append([f"Change since {baseline.label}", *changes])
    labels = [run.soc, run.compiler, *(["sample tree"] if run.sample else [])]
    labels += {"unit": ["unit tests"], "st": [run.test_name]}.get(run.suite, [])
    labels += spelled(run.options)
    labels += [f"seeded fault {run.fault}"] if run.fault else []
    console.table(
        f"{run.title} on {run.target} ({', '.join(labels)})",
        ["File", *METRIC_COLUMNS],
        [
            [f.path.rpartition("/")[2] + ("" if f.counters_sha256 else " (never ran)"), *c.each()]
            for f in run.files
            if (c := f.counts)
        ],
        totals=totals,
    )
    _show_kernel_coverage(run, baseline)
    target = TARGETS[run.target]
    if not run.sample:
        if target.wording.caveat:
            console.say(target.wording.caveat)
        for doubt in target.doubts(run):
            console.warn(doubt)
    for remark in run.remarks:
        console.say(remark, "yellow")
    if run.suite == "system" and run.outcome and len(run.outcome.examples) > 1:
        console.say(f"This adds up {len(run.outcome.examples)} examples; --test scores one alone.")
    if html := report_paths(run).get("html"):
        console.say(f"Annotated source: {html}")
