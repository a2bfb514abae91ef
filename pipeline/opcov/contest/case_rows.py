"""The cases of a run, each with what became of it."""

from dataclasses import dataclass

from opcov.api.description import Description
from opcov.api.tolerances import Tolerance
from opcov.cases.model import Case, Tensor
from opcov.codegen import observed
from opcov.codegen.program import has_reference, limits
from opcov.contest.own_cases import OwnRow, own_rows
from opcov.contest.wording import spelled
from opcov.records.profiles import Profile
from opcov.records.runs import Run, Verdict
from opcov.records.settings import BUILTIN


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
