"""An operator's `study.yaml`: scenarios, each made of ordinary cases."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from opcov.api import fields
from opcov.api.description import Description
from opcov.cases import matrix
from opcov.cases.builder import build_case
from opcov.cases.model import Argument, Case, Scalar, Tensor
from opcov.precision import formats
from opcov.precision.study.formula import Formula, formulas
from opcov.precision.study.records import Scenario
from opcov.records.profiles import Profile, soc_family
from opcov.records.settings import Identifier
from opcov.support import storage
from opcov.support.errors import OpcovError

STUDY_FILE = "study.yaml"
MAX_ELEMENTS = 1 << 16
"""That are analysed of one output."""
MAX_CASES = 500


class PlannedScenario(Scenario):
    cases: tuple[dict[str, Any], ...] = Field(exclude=True)


class Plan(storage.Record):
    kind: Annotated[str, BeforeValidator(fields.word)]
    roles: dict[str, str]
    """Which parameter of the API plays each part in the formula."""
    routes: dict[str, str] = Field(min_length=1)
    """Each with the rule that sends a call there. The first is the default."""
    defaults: dict[str, Any] = Field(default_factory=dict)
    advice: str = ""
    """Markdown that closes the chapter."""
    scenarios: dict[Identifier, PlannedScenario] = Field(min_length=1)

    @property
    def formula(self) -> Formula:
        return formulas()[self.kind]

    @model_validator(mode="after")
    def _known_names(self) -> "Plan":
        if self.kind not in formulas():
            raise ValueError(f"`kind` is one of {', '.join(formulas())}")
        known = [*self.formula.operands, *self.formula.attributes]
        if self.roles.keys() - known:
            raise ValueError(f"the `roles` of {self.kind} are {', '.join(known)}")
        return self


@dataclass(frozen=True)
class Probe:
    scenario: str
    route: str
    case: Case
    output: Tensor
    shape: tuple[int, ...]
    """Of the output's leading part, which is what gets analysed."""
    roles: Mapping[str, str]
    risky: bool
    """It may hang or break the device, so it runs after the others."""

    @property
    def studied(self) -> int:
        return math.prod(self.shape)

    def given(self, role: str) -> Argument:
        return self.case.args.get(self.roles.get(role, ""))


def read_plan(profile: Profile) -> Plan:
    path = profile.require(STUDY_FILE)
    return storage.validate(Plan, storage.read_yaml(path, as_text=True), str(path))


def load_plan(profile: Profile, description: Description, soc: str) -> tuple[Plan, list[Probe]]:
    path, plan = profile.require(STUDY_FILE), read_plan(profile)
    probes: list[Probe] = []
    for name, scenario in plan.scenarios.items():
        try:
            for entry in scenario.cases:
                for written in matrix.expand(plan.defaults, entry):
                    with fields.field("not_on"):
                        chips = list(map(fields.word, fields.items(written.pop("not_on", ()))))
                    probe = _probe(plan, description, name, written)
                    if soc_family(soc) not in map(soc_family, chips):
                        probes.append(probe)
                    if len(probes) > MAX_CASES:
                        raise ValueError(f"the study is past the limit of {MAX_CASES} cases.")
        except ValueError as error:
            raise OpcovError(
                f"{path}, scenario {name}, {error}", "Correct that; see docs/precision.md."
            ) from None
    if not probes:
        raise OpcovError(f"{path} holds no cases for {soc}.", "Add one; see docs/precision.md.")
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
    case = dataclasses.replace(case, name=f"{scenario}, {route}: {case.name}")
    probe = Probe(scenario, route, case, output, output.shape, plan.roles, risky)
    _check_operands(plan.formula, probe)
    probe = dataclasses.replace(probe, shape=plan.formula.studied_shape(probe.given, output))
    if not 0 < probe.studied <= MAX_ELEMENTS:
        raise ValueError(f"the analysed part of an output has 1 to {MAX_ELEMENTS} elements.")
    return probe


def _check_operands(formula: Formula, probe: Probe) -> None:
    dtypes = {probe.output.dtype}
    for role, default in formula.operands.items():
        if isinstance(operand := probe.given(role), Tensor | Scalar):
            dtypes.add(operand.dtype)
        elif default is None:
            raise ValueError(f"`roles.{role}` must name a tensor or scalar of {probe.case.api}.")
    if any(formats.parse_dtype(name).kind in "bc" for name in dtypes):
        raise ValueError("a study covers real floats and integers.")
