"""The runtime's log of launches, and what the findings in it do to their cases."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import cast

from opcov.records.findings import Finding, Launches, Ran
from opcov.records.runs import CaseResult, TestOutcome
from opcov.support.errors import OpcovError

LAUNCH_LOG = "launches.log"
DECLARED = "declared: "
# With these reasons, all there is to say is that the operator has no model.
_NO_KERNEL = ("kernels are switched off", "the build has none for this chip")
# The launch that it comes from has the explanation.
_DOWNSTREAM = "its input comes from"
# For these, a model is all that there could be.
_OTHER_UNITS = ("it runs on", "it needs the")
_LAUNCHER_DIED = "opcov's kernel launcher ended early"  # From the runtime.


class LaunchLog:
    """Read as it grows. The runtime writes each entry before the test's output mentions it."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._offset = path, 0
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._reasons: dict[str, str] = {}
        self._findings: dict[str, Finding] = {}

    def launches(self) -> tuple[Launches, ...]:
        self._catch_up()
        return tuple(
            Launches(type=op_type, ran=cast(Ran, ran), reason=reason, count=count)
            for (ran, op_type, reason), count in self._counts.items()
        )

    def findings(self) -> dict[str, Finding]:
        """By id."""
        self._catch_up()
        return self._findings

    def why_unverified(self, op_type: str) -> str | None:
        """The reason at its last such launch, if there is more to it than having no model."""
        self._catch_up()
        reason = self._reasons.get(op_type)
        return None if reason in _NO_KERNEL else reason

    def check_launcher(self, log: Path) -> None:
        """A kernel that opcov should have been able to run must not pass as merely unverified."""
        if any(one.reason == _LAUNCHER_DIED for one in self.launches()):
            raise OpcovError(
                f"{_LAUNCHER_DIED}, so some kernels did not run.",
                f"Its error is in {log}. `--no-kernels` measures the host code alone.",
            )

    def explanations(self) -> list[str]:
        sequel = {"model": "A CPU model stood in.", "nothing": "Those launches are unverified."}
        return [
            f"The kernel of {one.type} gave no values: {one.reason}. {sequel[one.ran]}"
            for one in self.launches()
            if one.ran != "kernel" and not one.reason.startswith((*_NO_KERNEL, _DOWNSTREAM))
            if one.ran == "nothing" or not one.reason.startswith(_OTHER_UNITS)
        ]

    def _catch_up(self) -> None:
        if self._path is None or not self._path.exists():
            return
        with self._path.open("rb") as log:
            log.seek(self._offset)
            for line in log:
                if not line.endswith(b"\n"):
                    break
                self._offset += len(line)
                kind, name, rest = (*line[:-1].decode(errors="replace").split("\t", 2), "", "")[:3]
                if kind == "finding" and name not in self._findings:
                    self._findings[name] = Finding.model_validate_json(rest)
                elif kind in ("kernel", "model", "nothing"):
                    self._counts[kind, name, rest] += 1
                if kind == "nothing":
                    self._reasons[name] = rest


def with_findings(
    outcome: TestOutcome, excuse: Callable[[CaseResult, Finding], str]
) -> TestOutcome:
    """Each finding fails its case unless it has an excuse, or `excuse` gives one."""
    return outcome.judged(lambda case: _judged(case, excuse) if case.findings else case)


def _judged(case: CaseResult, excuse: Callable[[CaseResult, Finding], str]) -> CaseResult:
    findings = [
        one.replace(excuse=excuse(case, one)) if one.fails else one for one in case.findings
    ]
    own = verdict, detail = case.without_findings or (case.verdict, case.detail)
    failing = next((one for one in findings if one.fails), None)
    declared = next((one for one in findings if one.excuse.startswith(DECLARED)), None)
    if failing and verdict != "FAIL":
        verdict, detail = "FAIL", f"finding: {failing.kind}{failing.at}"
    elif declared and verdict not in ("FAIL", "XFAIL"):
        verdict, detail = "XFAIL", f"finding: {declared.kind}{declared.at}; {declared.excuse}"
    return case.replace(
        verdict=verdict, detail=detail, findings=tuple(findings), without_findings=own
    )
