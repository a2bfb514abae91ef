"""Whether a test failed in a way that it does not without the fault."""

import re
from collections.abc import Sequence

from opcov.runs import CaseResult, TestOutcome

_NUMBER = re.compile(r"(?:0x[0-9a-f]+|[-+]?(?:\d[\d.]*(?:e[-+]?\d+)?|\bnan\b|\binf\b))", re.I)


def new_failure(baselines: Sequence[TestOutcome], faulty: TestOutcome) -> str | None:
    """The evidence, or None. Failing with other numbers in the message is not a new way."""
    failures = [case for case in faulty.cases if case.verdict == "FAIL"]
    failed_before = [c for outcome in baselines for c in outcome.cases if c.verdict == "FAIL"]
    names = {_identity(case) for case in failed_before}
    wordings = {_wording(case) for case in failed_before}
    fresh = [case for case in failures if _identity(case) not in names]
    sound_before = {
        _identity(case) for outcome in baselines for case in outcome.cases if case.verdict != "FAIL"
    }
    for case in fresh:
        if _wording(case) not in wordings or _identity(case) in sound_before:
            return _described(case)
    # Cases that print no name of their own can be told apart only by counting.
    more_failures = faulty.failed > max(outcome.failed for outcome in baselines)
    if more_failures and _sound(faulty) < min(map(_sound, baselines)):
        return _described((fresh or failures)[0])
    if faulty.stop and not any(outcome.stop for outcome in baselines):
        return faulty.stop.description
    statuses = [outcome.exit_status for outcome in baselines]
    # Some tests return their number of failures, so a greater status is a new failure too.
    if not faulty.stop and faulty.exit_status > max(statuses):
        return f"exit status {faulty.exit_status} instead of {max(statuses)}"
    return None


def _sound(outcome: TestOutcome) -> int:
    return outcome.passed + outcome.xfailed


def _identity(case: CaseResult) -> tuple[int | None, str]:
    return case.number, case.name


def _wording(case: CaseResult) -> tuple[int | None, str]:
    return case.number, _NUMBER.sub("#", case.name)


def _described(case: CaseResult) -> str:
    text = case.detail if case.name in case.detail else f"{case.name}: {case.detail}"
    return f"[FAIL] {text}".strip(": ")
