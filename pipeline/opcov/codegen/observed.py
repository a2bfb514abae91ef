"""A recorded run of a generated test: its cases, and what became of each."""

from typing import Any

from opcov.api.description import Description, load_description
from opcov.cases import symptoms
from opcov.cases.declarations import Declaration, call_digest
from opcov.cases.model import Case
from opcov.cases.native import parse_yaml_cases
from opcov.codegen.cpp import printed
from opcov.records.profiles import Profile
from opcov.records.runs import CaseResult, Run
from opcov.support import storage

_COMPARED_LENGTH = 60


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


def observed_failures(
    run: Run, cases: list[Case], reason: str
) -> tuple[list[Declaration], list[str]]:
    """A declaration for each failure of the operator, and the failures that are not such."""
    names = [case.name for case in cases]
    ours = results_by_number(run, names)
    seen: list[tuple[Case, str]] = []
    others = []
    for result in run.case_results():
        if result.verdict != "FAIL":
            continue
        symptom = symptoms.observed_symptom(result.detail)
        if symptom and result.number and ours.get(result.number) == result:
            seen.append((cases[result.number - 1], symptom))
        else:
            others.append(f"{result.name}: {result.detail}")
    if stop := run.outcome.stop if run.outcome else None:
        if number := stopped_case(run, names):
            case = cases[number - 1]
            symptom = symptoms.stop_symptom(stop)
            seen.append((case, symptom if case.launches else symptom + symptoms.WHILE_PLANNING))
        else:
            others.append(f"Outside any case: {stop.description}")
    declarations = [
        Declaration(
            case=case.name,
            symptom=symptom,
            reason=reason,
            operator=run.operator,
            target=run.target,
            call=call_digest(case),
        )
        for case, symptom in seen
    ]
    return declarations, others
