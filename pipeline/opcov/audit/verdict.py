"""Whether a test failed in a way that it does not without the fault."""

import re
from collections.abc import Sequence

from opcov.records.runs import CaseResult, TestOutcome

_NUMBER = re.compile(r"0x[0-9a-f]+|[-+]?(?:\d[\d.]*(?:e[-+]?\d+)?|\bnan\b|\binf\b)", re.I)


class Baseline:
    """What a test does in one or more runs without a fault."""

    def __init__(self, outcomes: Sequence[TestOutcome]) -> None:
        self._outcomes = outcomes
        cases = [case for outcome in outcomes for case in outcome.cases]
        failed = [case for case in cases if case.verdict == "FAIL"]
        self._failed = set(map(_identity, failed))
        self._wordings = set(map(_wording, failed))
        self._seen = set(map(_identity, cases))

    def is_new_failure(self, case: CaseResult) -> bool:
        """Failing with other numbers in the message is not failing in a new way."""
        if case.verdict != "FAIL" or _identity(case) in self._failed:
            return False
        return _identity(case) in self._seen or _wording(case) not in self._wordings

    def evidence(self, faulty: TestOutcome) -> str | None:
        """What shows that the test noticed the fault, or None if it did not."""
        if case := next(filter(self.is_new_failure, faulty.cases), None):
            return _described(case)
        # Cases that print no name of their own can be told apart only by counting.
        more_fail = faulty.failed > max(outcome.failed for outcome in self._outcomes)
        if more_fail and _sound(faulty) < min(map(_sound, self._outcomes)):
            return f"{faulty.failed} cases fail instead of {self._outcomes[0].failed}"
        if faulty.stop:
            stopped_before = any(outcome.stop for outcome in self._outcomes)
            return None if stopped_before else faulty.stop.description
        # Some tests return their number of failures, so any greater status counts.
        status = max(outcome.exit_status for outcome in self._outcomes)
        if faulty.exit_status > status:
            return f"exit status {faulty.exit_status} instead of {status}"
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
