"""The cases of a run, each with what became of it."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opcov.api.description import Description
from opcov.api.tolerances import Tolerance
from opcov.cases.model import Case, Tensor
from opcov.codegen import observed
from opcov.codegen.program import has_reference, limits
from opcov.contest.wording import spelled
from opcov.records.jobs import DECLARED
from opcov.records.profiles import Profile
from opcov.records.runs import CaseResult, Run, Verdict
from opcov.records.settings import BUILTIN
from opcov.supervision import forms
from opcov.supervision.execute import RUN_LOG
from opcov.supervision.output import OutputReader
from opcov.support.logs import output_text

_STARTED = b"[opcov] started "
_HOST_LOG = tuple(f"[{level}] OP(host)" for level in ("DEBUG", "INFO", "WARNING", "ERROR"))


@dataclass(frozen=True)
class OwnRow:
    """A verdict of the part that opcov did not generate from cases."""

    number: int
    """Its place among those verdicts."""
    result: CaseResult
    error: float | None
    """The largest that was printed for it."""

    @property
    def name(self) -> str:
        return self.result.name

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    @property
    def message(self) -> str:
        return self.result.detail.partition(DECLARED)[0].removeprefix(self.name).strip(" :：")

    @property
    def reason(self) -> str:
        """Empty unless `declare` gave one."""
        return self.result.detail.partition(DECLARED)[2] if self.verdict == "XFAIL" else ""


class Printed(NamedTuple):
    name: str
    error: float | None


def own_rows(run: Run, results: Sequence[CaseResult]) -> list[OwnRow]:
    path, printed = run.folder / RUN_LOG, defaultdict[str, deque[Printed]](deque)
    for one in printed_cases(path.read_bytes()) if results and path.exists() else ():
        printed[one.name].append(one)
    rows = []
    for number, result in enumerate(results, 1):
        alike = printed[result.name]
        error = alike.popleft().error if alike else None
        inline = max_error(result.detail)
        rows.append(OwnRow(number, result, error if inline is None else inline))
    return rows


def max_error(text: str) -> float | None:
    """As the task's example of output prints it, and as generated tests and real entries do."""
    return float(found[1]) if (found := forms.MAX_ERROR.search(text)) else None


def severity(error: float) -> float:
    return math.inf if math.isnan(error) else error


def printed_cases(log: bytes) -> list[Printed]:
    """Tests print a case's error before its verdict, unless they always indent it under that."""
    named: list[str] = []
    errors: list[tuple[int, float]] = []
    always_under, verdict_indent = True, None
    for line, result in _lines_and_results(log):
        indent = len(line) - len(line.lstrip())
        if result:
            named.append(result.name)
        elif (error := max_error(line)) is not None:
            errors.append((len(named), error))
            always_under &= verdict_indent is not None and indent > verdict_indent
        verdict_indent = indent if result else None
    largest: dict[int, float] = {}
    for place, error in errors:
        case = place - 1 if always_under else place
        largest[case] = max(largest.get(case, 0.0), error, key=severity)
    return [Printed(name, largest.get(place)) for place, name in enumerate(named)]


def _lines_and_results(log: bytes) -> Iterator[tuple[str, CaseResult | None]]:
    """What the test itself printed. The driver's own verdicts come before its start."""
    reader = OutputReader()
    for line in log[max(log.find(_STARTED), 0) :].splitlines(keepends=True):
        text = output_text(line).rstrip()
        if text and not (forms.RUNTIME_LOG.match(text) or text.startswith(_HOST_LOG)):
            before = len(reader.results)
            reader.feed(line)
            is_verdict = len(reader.results) > before and forms.TAG.search(text)
            yield text, reader.results[-1] if is_verdict else None


@dataclass(frozen=True)
class CaseRow:
    number: int
    case: Case
    output: str
    """The parameter that holds the result."""
    tolerance: str
    """In Chinese. Empty if no values are compared."""
    found_by: str
    """`builtin` or `search`, and empty for the team's own."""
    verdict: Verdict | None
    """None if the run ended before the case did."""
    detail: str

    @property
    def dtype(self) -> str:
        """Of the output, or failing that of any tensor."""
        tensors = self.case.all_tensors
        tensor = tensors.get(self.output) or next(iter(tensors.values()), None)
        return tensor.dtype if tensor else ""

    @property
    def attributes(self) -> dict[str, str]:
        """Scalars, attributes and null pointers."""
        return {k: spelled(arg) for k, arg in self.case.args.items() if not isinstance(arg, Tensor)}

    @property
    def failed(self) -> bool:
        return self.verdict in ("FAIL", "XFAIL")


@dataclass(frozen=True)
class Tested:
    rows: list[CaseRow]
    """The generated cases."""
    own: list[OwnRow]
    description: Description | None


def tested(run: Run, profile: Profile) -> Tested:
    if not run.cases_file.is_file():
        return Tested([], own_rows(run, run.case_results()), None)
    description = observed.run_description(run, profile)
    cases = observed.run_cases(run, description)
    results = observed.results_by_number(run, [case.name for case in cases])
    verified = {api for api in description.apis if has_reference(profile, description, api)}
    rows = [
        CaseRow(
            number=number,
            case=case,
            output=description.apis[case.api].output,
            tolerance=_rule(limits(description, case))
            if case.launches and case.api in verified
            else "",
            found_by=case.found_by or (BUILTIN if run.test_name == BUILTIN else ""),
            verdict=results[number].verdict if number in results else None,
            detail=results[number].detail if number in results else "",
        )
        for number, case in enumerate(cases, 1)
    ]
    return Tested(rows, own_rows(run, observed.own_results(run)), description)


def _rule(tolerance: Tolerance | None) -> str:
    if tolerance is None:
        return "误差界（整数须完全一致）"
    if tolerance.rule == "ascendoptest":
        rule = f"AscendOpTest 阈值 {tolerance.atol:g}"
    else:
        rule = f"atol {tolerance.atol:g}，rtol {tolerance.rtol:g}"
    rounding = "，另允许输出的一次舍入" if tolerance.rule == "rounded" else ""
    return rule + rounding + (f"，错误率 ≤ {tolerance.fraction:g}" if tolerance.fraction else "")
