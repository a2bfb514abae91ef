"""What `measure` and `coverage` share: from requests to tables, gates, reports and a verdict."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from opcov.checkout.changes import Changes
from opcov.ci import gates
from opcov.ci.affected import Chips, Scope, changes_for, scope_of
from opcov.ci.display import show_reasons, show_remedies, show_summary, show_verdict
from opcov.ci.summary import changed_lines_of, summarise
from opcov.cli import display
from opcov.cli.requests import Request, keep_top_up, make_job, requests_of
from opcov.gtests.advice import commands_for
from opcov.history import series
from opcov.history.baseline import Baseline, baseline_for
from opcov.history.results import Result
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.search.results import finding_count
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.measuring import unrun_of
from opcov.support import console
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.targets.kinds import TARGETS

Produce = Callable[[Sequence[Request], int], list[Result]]
"""Takes the requests, and how many of the first should not wait for the others."""
_Measured = list[tuple[Request, Result]]

# With more runs than this, only the table of operators is shown.
_SHOWN_IN_FULL = 6
_DROPPED = (
    "Its CMake files changed, and now compile none of its sources.\n"
    "Restore them, or delete the operator's folder."
)


def scored(call: Invocation, produce: Produce, *, judge_tests: bool) -> Outcome:
    settings = call.settings
    changes = _checked_changes(settings)
    scope = scope_of(settings, changes)
    show_reasons(scope, settings.since)
    requests = [
        request
        for request in requests_of(call, scope.profiles)
        if scope.needs(request.profile.directory, request.suite)
    ]
    owners = sum(scope.owns_a_change(request.profile.directory) for request in requests)
    measured = list(zip(requests, produce(requests, owners), strict=True))
    if changes and not settings.soc:
        measured += _on_other_chips(measured, scope, changes, produce, must_run=judge_tests)
    if changes and judge_tests:
        measured = _with_regressions(measured, changes)

    judge = _Judge(settings, [result for _, result in measured], with_tests=judge_tests)
    results = [judge(result, request.settings) for request, result in measured]
    results += [Result(PurePosixPath(f).name, f, problem=_DROPPED) for f in scope.dropped]
    summary = summarise(results, scope, settings, changes, console)
    on_changes = gates.missed_by_changed_lines(summary.changed, settings) if summary.changed else []
    if summary.changed and on_changes:
        summary = replace(summary, remedies=commands_for(summary.changed, results))
    data = show_summary(summary)
    show_remedies(summary.remedies, settings.suite)
    if settings.reports:
        from opcov.ci.reports import write_folder  # It is slow to import.

        data["report_files"] = write_folder(settings.reports, summary, console)
        console.say(f"Reports, starting with this page: {data['report_files']['html']}")

    single = len(results) == 1 and not settings.sweeping
    if single and results[0].problem:
        raise OpcovError(results[0].problem)
    failed = [
        one for one in results if one.failed and (judge_tests or (one.run and one.run.partial))
    ]
    broken = _without_result(results, settings)
    data |= _data(results[0]) if single else {"operators": list(map(_data, results))}
    if judge_tests:
        keep_top_up(call, data)
    if judge_tests or failed or broken or settings.fail_under or settings.fail_on_drop:
        show_verdict(summary.missed_gates, failed, broken)
    missed = [gate for result in results for gate in result.missed_gates] + on_changes
    return Outcome(data | {"missed_gates": missed}, ok=not (missed or failed), complete=not broken)


def result_of(request: Request, work: Callable[[], Run]) -> Result:
    try:
        return blank(request, run=work())
    except OpcovError as error:
        idle = isinstance(error, NothingToRunError)
        return blank(request, problem=str(error), idle=idle, unrun=unrun_of(error))


def blank(request: Request, **known: Any) -> Result:
    return Result(request.profile.name, request.profile.directory, request.suite, **known)


def _checked_changes(settings: Settings) -> Changes | None:
    """Refuses, before the work, whatever would make the gates or the reports fail."""
    if settings.reports:
        from opcov.ci.reports import check_folder

        check_folder(settings.reports)
    if "kernel_lines" in settings.fail_under and (settings.no_kernels or settings.suite == "unit"):
        raise OpcovError(
            "The gate on kernel_lines needs system tests that run kernels.",
            "Drop the gate, or --no-kernels and --suite unit.",
        )
    if not settings.since and "changed_lines" in settings.fail_under:
        raise OpcovError("The gate on changed_lines needs a base.", "Name it with --since REF.")
    return changes_for(settings)


def _with_regressions(measured: _Measured, changes: Changes) -> _Measured:
    from opcov.ci.regressions import fail_regressions
    from opcov.history.merge_base import Measured

    runs = [
        Measured(one.settings, one.profile, result.run) for one, result in measured if result.run
    ]
    judged = fail_regressions(runs, changes, make_job, console)
    return [
        (request, replace(result, run=result.run and judged.get(result.run.id, result.run)))
        for request, result in measured
    ]


def _on_other_chips(
    measured: _Measured, scope: Scope, changes: Changes, produce: Produce, *, must_run: bool
) -> _Measured:
    """First those that compile changed files, and then those that may run changed lines."""
    owners = []
    for request, result in measured:
        if scope.owns_a_change(result.folder) and (result.run or result.idle):
            where = result.run or request.job
            if TARGETS[where.target].spare_socs():
                owners.append((request, result, Chips.of(changes, result.folder, where.soc)))

    def on(wanted: Iterable[tuple[Request, str]], why: str) -> _Measured:
        requests = []
        for request, soc in wanted:
            console.say(f"{request.profile.directory} ({request.suite}) on {soc} too: {why}")
            settings = request.settings.replace(soc=soc)
            requests.append(replace(request, settings=settings))
        return [
            (request, replace(result, other_soc=request.settings.soc))
            for request, result in zip(requests, produce(requests, 0), strict=True)
        ]

    needed = on(
        (
            (request, soc)
            for request, result, chips in owners
            for soc in chips.that_compile(result.suite, result.run)
        ),
        "its default chip does not compile a changed file",
    )
    needed = [(request, result) for request, result in needed if must_run or result.run]
    known = [result for _, result in measured + needed]
    systems = [(request, chips) for request, r, chips in owners if r.run and r.suite == "system"]
    if not systems:
        return needed
    before = changed_lines_of(known, changes)
    uncovered = [file.path for file in before.files if file.uncovered]
    done = {(result.folder, result.suite, result.other_soc) for result in known}
    tried = on(
        (
            (request, other)
            for request, chips in systems
            if (other := chips.that_may_run(uncovered))
            and (request.profile.directory, "system", other) not in done
        ),
        "changed lines that never ran may depend on the chip",
    )
    # An example need not work on every chip, so such a run stays only if it passed and helped.
    return needed + [
        (request, result)
        for request, result in tried
        if result.run
        and not result.failed
        and changed_lines_of([*known, result], changes).count.hit > before.count.hit
    ]


@dataclass
class _Judge:
    """Holds each result to its gates, and shows it."""

    settings: Settings
    results: list[Result]
    with_tests: bool

    def __call__(self, result: Result, settings: Settings) -> Result:
        baseline = None
        try:
            # These runs only add to the changed lines.
            extra = result.other_soc or settings.sampled
            missed, baseline = ([], None) if extra else self._gates(result, settings)
            result = replace(result, missed_gates=tuple(missed))
        except OpcovError as error:
            result = replace(result, problem=str(error), idle=False)
        if (run := result.run) is None:
            return result
        if len(self.results) <= _SHOWN_IN_FULL:
            if self.with_tests:
                display.show_tests(run)
            display.show_coverage(run, baseline)
            if not self.with_tests:
                display.show_verdict(run)
        return replace(result, findings=finding_count(run, settings.artifacts))

    def _gates(self, result: Result, settings: Settings) -> tuple[list[str], Baseline | None]:
        if result.run is None:
            tested = any(other.run and other.folder == result.folder for other in self.results)
            stored = self._stored if settings.fail_on_drop else []
            missed = gates.missed_without_tests(result, settings, stored, has_other_tests=tested)
            return missed, None
        # One run needs only the newest of them, which are read lazily.
        alone = len(self.results) == 1
        others = series.baselines(settings.artifacts, console) if alone else self._stored
        baseline = baseline_for(result.run, settings, others)
        return gates.missed_gates(result.run, settings, baseline), baseline

    @functools.cached_property
    def _stored(self) -> list[Run]:
        return list(series.baselines(self.settings.artifacts, console))


def _data(result: Result) -> dict[str, Any]:
    row: dict[str, Any] = {"operator": result.operator, "suite": result.suite}
    if result.problem:
        row["problems"] = [result.problem]
    if result.unrun:
        row["untested"] = result.unrun.counts.model_dump()
    if result.run:
        row |= display.coverage_data(result.run)
    return row | {"missed_gates": result.missed_gates}


def _without_result(results: Sequence[Result], settings: Settings) -> list[Result]:
    """Having no test is a failure only of an operator that was named and ran nothing at all."""
    ran = {result.folder for result in results if not result.idle}
    return [
        result
        for result in results
        if result.problem and not (result.idle and (settings.sweeping or result.folder in ran))
    ]
