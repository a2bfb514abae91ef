"""An operator's `api.yaml`: its calls, their parameters and their documented rules."""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PlainValidator, StringConstraints, model_validator

from opcov.cases import fields
from opcov.cases.dtypes import dtype_name
from opcov.cases.patterns import Pattern, read_pattern
from opcov.cases.tolerances import Policy, Tolerance, read_limits
from opcov.records.profiles import Profile
from opcov.support import storage

API_FILE = "api.yaml"
CASE_KEYS = ("name", "group", "note", "api", "status", "plan", "tolerance", "known")
SHARED_KEYS = ("shape", "dtype", "values", "strides", "offset")
"""On a case, these apply to every input."""
RESULT_POINTERS = ("workspace_size", "executor")
"""The last two arguments of every first phase. A case can only make them null."""

Kind = Literal["input", "output", "inout", "scalar", "int", "float", "bool", "dtype"]
DTypeName = Annotated[str, PlainValidator(dtype_name)]
Values = Annotated[Pattern, PlainValidator(read_pattern)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Function = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
Header = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_./-]+$")]


class Parameter(storage.Model):
    kind: Kind
    dtypes: tuple[DTypeName, ...] = ()
    """The documented types. Empty means any."""
    dtype: DTypeName | None = None
    """For an output or scalar whose usual type is not that of the inputs."""
    default: str | None = None
    aliases: tuple[str, ...] = ()
    """Its names in other tools' case files."""

    @property
    def is_tensor(self) -> bool:
        return self.kind in ("input", "output", "inout")


class Rules(storage.Model):
    """What the first phase is documented to refuse with 161002. Each lists parameters."""

    supported: tuple[Name, ...] = ()
    same_dtype: tuple[Name, ...] = ()
    same_shape: tuple[Name, ...] = ()
    broadcast: tuple[Name, ...] = ()
    """These broadcast to the output's shape."""
    promote: tuple[Name, Name] | None = None
    """These have a common type, which can be cast to the output's."""
    cast_to_promoted: tuple[Name, ...] = ()
    axis: tuple[Name, Name] | None = None
    """The first is an axis of the second."""
    nonzero: tuple[Name, ...] = ()
    max_rank: int | None = None


_TYPED = ("input", "output", "inout", "scalar")
_TENSORS = _TYPED[:3]
_KINDS_BY_RULE = {
    "supported": (*_TYPED, "dtype"),
    "same_dtype": (*_TYPED, "dtype"),
    "same_shape": _TENSORS,
    "broadcast": _TENSORS,
    "promote": _TYPED,
    "cast_to_promoted": _TYPED,
    "nonzero": ("scalar", "int", "float"),
}


class Api(storage.Model):
    header: Header
    parameters: dict[Name, Parameter]
    """In the order of the C function."""
    rules: Rules = Field(default_factory=Rules)

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, parameter in self.parameters.items() if parameter.kind in kinds]

    @property
    def inputs(self) -> list[str]:
        return self.named("input", "inout")

    @property
    def output(self) -> str:
        return self.named("output", "inout")[0]

    @model_validator(mode="after")
    def _consistent(self) -> "Api":
        if len(self.named("output", "inout")) != 1 or not self.inputs:
            raise ValueError("an API needs an input tensor and exactly one output")
        reserved = {*CASE_KEYS, *SHARED_KEYS, *RESULT_POINTERS, "matrix", "expand", "format"}
        if taken := reserved & set(self.parameters):
            raise ValueError(f"`{min(taken)}` is a key of every case; rename it and add an alias")
        uses = [
            (rule, name, kinds)
            for rule, kinds in _KINDS_BY_RULE.items()
            for name in getattr(self.rules, rule) or ()
        ]
        if axis := self.rules.axis:
            uses += [("axis", axis[0], ("int",)), ("axis", axis[1], _TENSORS)]
        for rule, name, kinds in uses:
            if name not in self.parameters or self.parameters[name].kind not in kinds:
                raise ValueError(f"rule `{rule}`: `{name}` is no {' or '.join(kinds)} parameter")
        return self


class LongRows(storage.Model):
    over: int
    values: Values


class Description(storage.Record):
    apis: dict[Function, Api] = Field(min_length=1)
    values: Values = Pattern("random", (-4, 4))
    """For inputs whose case names no pattern."""
    long_rows: LongRows | None = None
    """The same, for inputs with an axis longer than `over`."""
    tolerance: Policy = "bound"
    fixed_tolerances: dict[DTypeName, Annotated[Tolerance, PlainValidator(read_limits)]] = Field(
        default_factory=dict
    )
    report: dict[Literal["reference", "bound", "fixed"], str] = Field(default_factory=dict)
    """Markdown for the contest report: how the reference works, and why the tolerances."""

    def find_api(self, written: object) -> str | None:
        """`aclnnAddV3` is also `AddV3`, `add_v3` and `aclnnAddV3GetWorkspaceSize`."""
        return next((name for name in self.apis if api_key(name) == api_key(written)), None)

    def default_values(self, shape: fields.Shape) -> Pattern:
        if self.long_rows and math.prod(shape) and max(shape, default=0) > self.long_rows.over:
            return self.long_rows.values
        return self.values


def api_key(name: object) -> str:
    return fields.word(name).replace("_", "").removeprefix("aclnn").removesuffix("getworkspacesize")


def read_description(path: Path) -> Description:
    return storage.validate(Description, storage.read_yaml(path, as_text=True), str(path))


def load_description(profile: Profile) -> Description:
    return read_description(profile.require(API_FILE))
