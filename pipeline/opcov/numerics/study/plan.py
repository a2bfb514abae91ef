"""An operator's `study.yaml`: scenarios, each made of ordinary cases."""

import dataclasses
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from opcov.cases import fields, matrix
from opcov.cases.api import Description
from opcov.cases.builder import build_case
from opcov.cases.model import Case, Scalar, Tensor
from opcov.numerics import formats
from opcov.numerics.study.records import Kind, Scenario
from opcov.records.profiles import Profile
from opcov.records.settings import Identifier
from opcov.support import storage
from opcov.support.errors import OpcovError

STUDY_FILE = "study.yaml"
MAX_ELEMENTS = 1 << 16
"""Of a scan's row, or of an elementwise output."""
MAX_CASES = 500

Role = Literal["input", "axis", "exclusive", "reverse", "first", "second", "scale"]
_OPERANDS: dict[Kind, tuple[Role, ...]] = {"scan": ("input",), "elementwise": ("first", "second")}


class PlannedScenario(Scenario):
    cases: tuple[dict[str, Any], ...] = Field(exclude=True)


class Plan(storage.Record):
    kind: Annotated[Kind, BeforeValidator(fields.word)]
    roles: dict[Role, str]
    """Which parameter of the API plays each part in the sum."""
    routes: dict[str, str] = Field(min_length=1)
    """Each with the rule that sends a call there. The first is the default."""
    defaults: dict[str, Any] = Field(default_factory=dict)
    scenarios: dict[Identifier, PlannedScenario] = Field(min_length=1)


@dataclass(frozen=True)
class Probe:
    scenario: str
    route: str
    case: Case
    output: Tensor
    studied: int
    """How many of the output's leading elements are analysed."""
    risky: bool
    """It may hang or break the device, so it runs after the others."""


def load_plan(profile: Profile, description: Description) -> tuple[Plan, list[Probe]]:
    path = profile.require(STUDY_FILE)
    plan = storage.validate(Plan, storage.read_yaml(path, as_text=True), str(path))
    probes: list[Probe] = []
    for name, scenario in plan.scenarios.items():
        try:
            for entry in scenario.cases:
                for written in matrix.expand(plan.defaults, entry):
                    probes.append(_probe(plan, description, name, written))
                    if len(probes) > MAX_CASES:
                        raise ValueError(f"the study is past the limit of {MAX_CASES} cases.")
        except ValueError as error:
            raise OpcovError(
                f"{path}, scenario {name}, {error}", "Correct that; see docs/precision.md."
            ) from None
    if not probes:
        raise OpcovError(f"{path} holds no cases.", "Add one; see docs/precision.md.")
    return plan, probes


def _probe(plan: Plan, description: Description, scenario: str, written: dict[str, Any]) -> Probe:
    with fields.field("route"):
        names = {route.lower(): route for route in plan.routes}
        route = fields.choice(written.pop("route", next(iter(names))), names)
    with fields.field("risky"):
        risky = fields.flag(written.pop("risky", False))
    case = build_case(description, written)
    if not case.launches:
        raise ValueError("a study needs outputs, so its cases have no `status` or `plan`.")
    output = case.tensors[description.apis[case.api].output]
    studied = _count_studied(plan, case, output)
    case = dataclasses.replace(case, name=f"{scenario}, {route}: {case.name}")
    return Probe(scenario, route, case, output, studied, risky)


def _count_studied(plan: Plan, case: Case, output: Tensor) -> int:
    operands = [case.args.get(plan.roles.get(role, "")) for role in _OPERANDS[plan.kind]]
    dtypes = {output.dtype}
    for role, operand in zip(_OPERANDS[plan.kind], operands, strict=True):
        if not isinstance(operand, Tensor | Scalar):
            raise ValueError(f"`roles.{role}` must name a tensor or scalar of {case.api}.")
        dtypes.add(operand.dtype)
    if any(formats.parse_dtype(name).kind in "bc" for name in dtypes):
        raise ValueError("a study covers real floats and integers.")
    studied = output.count
    if plan.kind == "scan":
        axis = case.args.get(plan.roles.get("axis", ""), -1)
        if axis not in (-1, len(output.shape) - 1) or len(dtypes) > 1 or not output.shape:
            raise ValueError("a scan is studied along its last axis, in one dtype.")
        studied = studied and output.shape[-1]
    if not 0 < studied <= MAX_ELEMENTS:
        raise ValueError(f"a row or an elementwise output has 1 to {MAX_ELEMENTS} elements.")
    return studied
