"""What `measure` and `coverage` share: from requests to tables, gates, reports and a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from opcov.ci import conclusion, gates
from opcov.ci.affected import profiles_for
from opcov.ci.display import show_conclusion
from opcov.cli import display
from opcov.cli.requests import Request, requests_of
from opcov.history import series
from opcov.history.baseline import baseline_for
from opcov.history.results import Result
from opcov.projects.locate import named_checkout
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.search.results import finding_count
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console
from opcov.support.errors import NothingToRunError, OpcovError

# With more runs than this, only the table of operators is shown.
_SHOWN_IN_FULL = 6


def scored(
    call: Invocation, produce: Callable[[Sequence[Request]], list[Result]], *, judge_tests: bool
) -> Outcome:
    settings = call.settings
    changes = conclusion.prepare(settings, named_checkout(settings))
    requests = requests_of(call, profiles_for(settings, changes))
    if not requests:
        console.say(f"No operator is affected by the changes since {settings.since}.")
    results = produce(requests)
    stored = list(series.baselines(settings.artifacts, console)) if len(results) > 1 else None
    rows = []
    for index, request in enumerate(requests):
        in_full = len(results) <= _SHOWN_IN_FULL
        results[index], row = _judge(results[index], request.settings, stored, in_full, judge_tests)
        rows.append(row)
    end = conclusion.conclude(results, settings, changes, console)
    data = show_conclusion(end)
    missed = [gate for result in results for gate in result.missed_gates] + end.missed_gates
    runs = [result.run for result in results if result.run]
    ok = not missed and not any(run.partial or (judge_tests and _failed(run)) for run in runs)
    single = len(results) == 1 and not settings.sweeping
    if single and results[0].problem:
        raise OpcovError(results[0].problem)
    broken = _without_result(results, settings)
    for result in broken:
        console.error(f"{result.folder} ({result.suite} tests): {result.problem}")
    data |= rows[0] if single else {"operators": rows}
    return Outcome(data | {"missed_gates": missed}, ok=ok, complete=not broken)


def result_of(request: Request, work: Callable[[], Run]) -> Result:
    try:
        return blank(request, run=work())
    except OpcovError as error:
        return blank(request, problem=str(error), idle=isinstance(error, NothingToRunError))


def blank(request: Request, **known: Any) -> Result:
    return Result(request.profile.name, request.profile.directory, request.suite, **known)


def _judge(
    result: Result, settings: Settings, stored: list[Run] | None, in_full: bool, with_tests: bool
) -> tuple[Result, dict[str, Any]]:
    row: dict[str, Any] = {"operator": result.operator, "suite": result.suite}
    if (run := result.run) is None:
        return result, row | {"problems": [result.problem]}
    result = replace(result, findings=finding_count(run, settings.artifacts))
    if in_full and with_tests:
        display.show_tests(run)
    baseline = None
    try:
        others = series.baselines(settings.artifacts, console) if stored is None else stored
        baseline = baseline_for(run, settings, others)
        result = replace(result, missed_gates=tuple(gates.missed_gates(run, settings, baseline)))
    except OpcovError as error:
        result = replace(result, problem=str(error))
        row["problems"] = [result.problem]
    if in_full:
        display.show_coverage(run, baseline)
        if not with_tests:
            display.show_verdict(run)
    for gate in result.missed_gates:
        console.say(f"Gate missed. {gate}" if in_full else f"{result.folder}: {gate}", "red")
    return result, row | display.coverage_data(run) | {"missed_gates": result.missed_gates}


def _failed(run: Run) -> bool:
    return not (run.outcome and run.outcome.ok)


def _without_result(results: Sequence[Result], settings: Settings) -> list[Result]:
    """Having no test is a failure only of an operator that was named and ran nothing at all."""
    ran = {result.folder for result in results if not result.idle}
    return [
        result
        for result in results
        if result.problem and not (result.idle and (settings.sweeping or result.folder in ran))
    ]
