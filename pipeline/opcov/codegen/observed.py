"""A recorded run: its cases, and what became of each."""

from typing import Any

from opcov.api.description import Description, load_description
from opcov.cases import symptoms
from opcov.cases.declarations import Declaration, call_digest
from opcov.cases.model import Case
from opcov.cases.native import parse_yaml_cases
from opcov.codegen.cpp import printed
from opcov.records.jobs import failure_digest
from opcov.records.profiles import Profile
from opcov.records.runs import CaseResult, Run
from opcov.records.settings import EXAMPLES
from opcov.support import storage

_COMPARED_LENGTH = 60
_LAST_PLAIN_STATUS = 128


def _stored(run: Run) -> dict[str, Any]:
    return storage.read_yaml(run.cases_file, as_text=True) if run.cases_file.is_file() else {}


def run_description(run: Run, profile: Profile) -> Description:
    """The operator's APIs as the run knew them. It needs no checkout."""
    return load_description(profile, stored=_stored(run).get("signatures", {}))


def is_topped_up(run: Run) -> bool:
    """Whether its cases were added to a hand-written test."""
    return "added_to" in _stored(run)


def own_results(run: Run) -> list[CaseResult]:
    """Those that did not come from the run's cases."""
    names = [entry["name"] for entry in _stored(run).get("cases", [])]
    return [r for r in run.case_results() if not _is_case(names, r.number, r.name)]


def run_cases(run: Run, description: Description) -> list[Case]:
    """Empty for a hand-written test."""
    if not run.cases_file.is_file():
        return []
    text = storage.read_text(run.cases_file)
    return parse_yaml_cases(description, text, str(run.cases_file), run.operator)


def _is_case(names: list[str], number: int | None, shown: str | None) -> bool:
    """Other examples may have run too, with numbers of their own. Long lines are cut short."""
    if number is None or not 1 <= number <= len(names):
        return False
    return printed(names[number - 1])[:_COMPARED_LENGTH] == (shown or "")[:_COMPARED_LENGTH]


def results_by_number(run: Run, names: list[str]) -> dict[int | None, CaseResult]:
    return {r.number: r for r in run.case_results() if _is_case(names, r.number, r.name)}


def stopped_case(run: Run, names: list[str]) -> int | None:
    """The number of the case in which the program hung or crashed."""
    stop = run.outcome.stop if run.outcome else None
    if stop and _is_case(names, stop.last_case_number, stop.last_case):
        ended = stop.last_case_number in results_by_number(run, names)
        return None if ended else stop.last_case_number
    return None


Failure = tuple[Declaration, str]
"""With the text that `declare --symptom` looks in."""


def observed_failures(run: Run, cases: list[Case], reason: str) -> tuple[list[Failure], list[str]]:
    """Each failure that can be declared, and for each other one why it cannot."""
    names = [case.name for case in cases]
    failures, others = [], []

    def add(name: str, symptom: str, call: str, shown: str = "") -> None:
        entry = Declaration(
            case=name,
            symptom=symptom,
            reason=reason,
            operator=run.operator,
            target=run.target,
            call=call,
        )
        failures.append((entry, shown or symptom))

    for result, finding in run.findings():
        if finding.fails:
            symptom = symptoms.FINDING + finding.kind
            add(result.name, symptom, finding.signature, f"{symptom}: {finding}")
    failed = [result for result in run.case_results() if result.verdict == "FAIL"]
    own_refusal = _own_refusal(run, len(failed))
    for result in failed:
        if result.without_findings and result.without_findings[0] != "FAIL":
            continue
        shown = result.detail if result.name in result.detail else f"{result.name} {result.detail}"
        if not (result.number and _is_case(names, result.number, result.name)):
            if own_refusal:
                others.append(f"{shown.strip()}: {own_refusal}")
            elif run.outcome:
                symptom = f"{symptoms.OWN_CHECK}{run.outcome.exit_status}"
                add(result.name, symptom, failure_digest(result), shown)
        elif observed := symptoms.observed_symptom(result.detail):
            add(cases[result.number - 1].name, observed, call_digest(cases[result.number - 1]))
        else:
            others.append(f"{shown}: That is the test's fault, not the operator's. Mend the case.")
    if stop := run.outcome.stop if run.outcome else None:
        if number := stopped_case(run, names):
            case = cases[number - 1]
            phase = "" if case.launches else symptoms.WHILE_PLANNING
            add(case.name, symptoms.stop_symptom(stop) + phase, call_digest(case))
        else:
            others.append(
                f"{stop.description} That was outside any generated case, so opcov cannot skip "
                "the call. Remove it from the test, or move it to a case file."
            )
    elif run.outcome and not run.outcome.ok and not failed:
        others.append(
            f"The test ended with status {run.outcome.exit_status} and printed no [FAIL], so no "
            "case is to blame. Print `[FAIL] name` for each case that fails."
        )
    return failures, others


def _own_refusal(run: Run, named_failures: int) -> str:
    """Why the failures that no generated case printed cannot be declared, if they cannot."""
    if run.suite == "unit":
        return "Unit tests use no device, so their failures are not declared. Mend the test."
    if run.suite == "st" or not run.test_source.stat().st_size:
        return "Of a kernel row, only a finding can be declared. Mend the row or the operator."
    if run.test_name == EXAMPLES:
        return "It is an example's failure. Name that example with --test, and run it again."
    if run.cases_file.is_file() and not is_topped_up(run):
        return "It is outside any case. Mend its cause, and run the test again."
    if run.outcome and run.outcome.failed > named_failures:
        return "The test counts failures that it does not name. Print `[FAIL] name` for each."
    if run.outcome and run.outcome.exit_status > max(_LAST_PLAIN_STATUS, named_failures):
        return "A signal ended the hand-written test. Remove the call that crashes it first."
    return ""
