"""An operator's calls: their parameters, from its headers, and the rules of its `api.yaml`."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, StringConstraints, model_validator

from opcov.api import fields
from opcov.api.dtypes import dtype_name
from opcov.api.patterns import Pattern, read_pattern
from opcov.api.signatures import Kind, Signature, operator_signatures
from opcov.api.tolerances import Policy, Tolerance, read_limits
from opcov.projects.kinds import named_checkout
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

API_FILE = "api.yaml"
CASE_KEYS = (
    *("name", "group", "note", "api", "status", "plan", "tolerance", "known"),
    *("recorded", "guessed", "found_by"),
)
SHARED_KEYS = ("shape", "dtype", "values", "strides", "offset")
"""On a case, these apply to every input."""
RESULT_POINTERS = ("workspace_size", "executor")
"""The last two arguments of every first phase. A case can only make them null."""
_RESERVED = {*CASE_KEYS, *SHARED_KEYS, *RESULT_POINTERS, "matrix", "expand", "format"}

TENSORS: tuple[Kind, ...] = ("input", "output", "inout")
TENSOR_LISTS: tuple[Kind, ...] = ("input_list", "output_list", "inout_list")
ARRAYS: tuple[Kind, ...] = ("int_array", "float_array", "bool_array")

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
    default: str | tuple[str, ...] | None = None
    aliases: tuple[str, ...] = ()
    """Its name in the header, and those in other tools' case files."""
    optional: bool = False
    """A null pointer is valid, and is the default."""
    c_type: Annotated[str, StringConstraints(pattern=r"^[\w *]*$")] = ""
    """As the header has it. Empty if only `api.yaml` describes the call."""

    @property
    def is_tensor(self) -> bool:
        return self.kind in TENSORS

    @property
    def is_pointer(self) -> bool:
        return self.kind not in ("int", "float", "bool", "dtype")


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
    within_promoted: tuple[Name, ...] = ()
    """These lie in the range of that type, and are not negative if it is an integer."""
    not_all_bool: tuple[Name, ...] = ()
    axis: tuple[Name, Name] | None = None
    """The first is an axis of the second."""
    nonzero: tuple[Name, ...] = ()
    max_rank: int | None = None


_TYPED = (*TENSORS, "scalar")
_KINDS_BY_RULE = {
    "supported": (*_TYPED, *TENSOR_LISTS, "dtype"),
    "same_dtype": (*_TYPED, "dtype"),
    "same_shape": TENSORS,
    "broadcast": TENSORS,
    "promote": _TYPED,
    "cast_to_promoted": _TYPED,
    "within_promoted": ("scalar",),
    "not_all_bool": _TYPED,
    "nonzero": ("scalar", "int", "float"),
}


class Api(storage.Model):
    header: Header
    parameters: dict[Name, Parameter]
    """In the order of the C function."""
    rules: Rules = Field(default_factory=Rules)
    documented: bool = True
    """`api.yaml` has it. Otherwise nothing says which calls it refuses."""

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, parameter in self.parameters.items() if parameter.kind in kinds]

    @property
    def inputs(self) -> list[str]:
        return self.named("input", "inout")

    @property
    def outputs(self) -> list[str]:
        return self.named("output", "inout", "output_list", "inout_list")

    @property
    def output(self) -> str:
        return self.outputs[0]

    @property
    def in_place(self) -> bool:
        return bool(self.named("inout", "inout_list"))

    def find(self, written: object) -> str | None:
        """Our name for a parameter: `keep_dim` is also `keepDim` and `keepdim`."""
        spellings = [(name, name) for name in self.parameters] + [
            (alias, name) for name, one in self.parameters.items() for alias in one.aliases
        ]
        wanted = _loosely(written)
        return next((name for spelling, name in spellings if _loosely(spelling) == wanted), None)

    @model_validator(mode="after")
    def _consistent(self) -> "Api":
        if not self.outputs:
            raise ValueError("an API needs an output")
        if taken := _RESERVED & set(self.parameters):
            raise ValueError(f"`{min(taken)}` is a key of every case; rename it and add an alias")
        uses = [
            (rule, name, kinds)
            for rule, kinds in _KINDS_BY_RULE.items()
            for name in getattr(self.rules, rule) or ()
        ]
        if axis := self.rules.axis:
            uses += [("axis", axis[0], ("int",)), ("axis", axis[1], TENSORS)]
        for rule, name, kinds in uses:
            if name not in self.parameters:
                known = ", ".join(self.parameters)
                raise ValueError(f"rule `{rule}`: `{name}` is no parameter; they are {known}")
            if self.parameters[name].kind not in kinds:
                raise ValueError(f"rule `{rule}`: `{name}` is no {' or '.join(kinds)} parameter")
        return self


class Description(storage.Record):
    apis: dict[Function, Api] = Field(min_length=1)
    values: Values = Pattern("random", (-4, 4))
    """For inputs whose case names no pattern."""
    values_over: dict[int, Values] = Field(default_factory=dict)
    """The same, for inputs with an axis longer than the key."""
    tolerance: Policy = "bound"
    fixed_tolerances: dict[DTypeName, Annotated[Tolerance, PlainValidator(read_limits)]] = Field(
        default_factory=dict
    )
    report: dict[Literal["reference", "bound", "fixed"], str] = Field(default_factory=dict)
    """Markdown for the contest report: how the reference works, and why the tolerances."""
    uncallable: dict[str, str] = Field(default_factory=dict)
    """Its other APIs, each with the reason why no case can call it."""

    @model_validator(mode="before")
    @classmethod
    def _released_keys(cls, data: Any) -> Any:
        match data:
            case {"long_rows": {"over": length, "values": values}, **rest}:
                return {**rest, "values_over": {length: values}}
        return data

    def find_api(self, written: object) -> str | None:
        """`aclnnAddV3` is also `AddV3`, `add_v3` and `aclnnAddV3GetWorkspaceSize`."""
        return next((name for name in self.apis if api_key(name) == api_key(written)), None)

    def why_not(self, written: object) -> str:
        """For a name that `find_api` does not find."""
        for name, problem in self.uncallable.items():
            if api_key(name) == api_key(written):
                return f"{name} cannot be called, because {problem}."
        return f"{fields.shown(written)} is not one of {', '.join(self.apis)}."

    def default_values(self, shape: fields.Shape) -> Pattern:
        longest = max(shape, default=0) if math.prod(shape) else 0
        passed = [length for length in self.values_over if longest > length]
        return self.values_over[max(passed)] if passed else self.values


def _loosely(name: object) -> str:
    return fields.word(name).replace("_", "")


def api_key(name: object) -> str:
    return re.sub("^acl(nn)?|getworkspacesize$", "", _loosely(name))


def headers_root(settings: Settings) -> Path:
    return named_checkout(settings) or resources.SAMPLE


def describe(settings: Settings, profile: Profile) -> Description:
    return load_description(profile, headers_root(settings))


def load_description(
    profile: Profile, root: Path | None = None, stored: Mapping[str, Any] | None = None
) -> Description:
    """The APIs of `api.yaml`, then the others of the headers under `root`.

    An entry that names its `header` stands alone; any other adds to the header's signature.
    `stored` holds the entries that a run kept, so that reading it needs no checkout.
    """
    path = profile.companion(API_FILE)
    document = (storage.read_yaml(path, as_text=True) if path else None) or {}
    signatures = operator_signatures(root, profile) if root else []
    declared = {one.api: _entry_of(one) for one in signatures if not one.problem}
    listed = (document.get("apis") or {}) if isinstance(document, dict) else None
    if isinstance(listed, dict):
        apis = {}
        for name, entry in listed.items():
            if isinstance(entry, dict) and "header" in entry:
                apis[name] = entry
            elif stored is None:
                apis[name] = _with_rules(name, declared.get(name), entry or {}, str(path))
        apis |= {name: entry for name, entry in declared.items() if name not in apis}
        document["apis"] = apis | dict(stored or {})
        document["uncallable"] = {one.api: one.problem for one in signatures if one.problem}
        if not document["apis"]:
            raise _nothing_to_call(profile, root, signatures)
    return storage.validate(Description, document, str(path or profile.directory))


def _entry_of(signature: Signature) -> dict[str, Any]:
    """A signature as an entry of `api.yaml`."""
    parameters: dict[str, Any] = {}
    for declared in signature.parameters:
        bare = re.sub(r"(?<=.)(Ref)?(Optional)?$", "", declared.name, count=1)
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", bare).lower().lstrip("_")
        while name in _RESERVED or name in parameters:
            name = "result_dtype" if name == "dtype" else f"{name}_arg"
        parameters[name] = {
            "kind": declared.kind,
            "c_type": declared.c_type,
            "aliases": [declared.name, *declared.aliases],
            "default": declared.default,
            "optional": "optional" in declared.name.lower() and declared.c_type.endswith("*"),
        }
    return {"header": signature.header, "parameters": parameters, "documented": False}


def _with_rules(name: str, declared: dict[str, Any] | None, entry: Any, origin: str) -> Any:
    if declared is None:
        raise OpcovError(
            f"{origin}: no header of the operator declares {name}.",
            "Name its checkout with --repo, or give the API's `header` and all its `parameters`.",
        )
    parameters = dict(declared["parameters"])
    try:
        for key, added in fields.mapping(fields.mapping(entry).get("parameters") or {}).items():
            fields.check_keys({key: added}, list(parameters))
            more = fields.mapping(added)
            aliases = [*parameters[key]["aliases"], *fields.items(more.get("aliases", []))]
            parameters[key] = {**parameters[key], **more, "aliases": aliases}
    except ValueError as error:
        raise OpcovError(f"{origin}: {name}: {error}", "Correct that and try again.") from None
    return {**declared, "documented": True, **entry, "parameters": parameters}


def _nothing_to_call(
    profile: Profile, root: Path | None, signatures: list[Signature]
) -> OpcovError:
    where = f"{root / profile.directory} neither declares nor generates one" if root else ""
    reasons = [f"{one.api} cannot be called, because {one.problem}" for one in signatures]
    return OpcovError(
        f"The operator {profile.name} has no aclnn API: "
        f"{'; '.join(reasons) or where or 'there is no checkout with its headers'}.",
        f"Name its checkout with --repo, or describe the API in operators/{profile.name}/"
        "api.yaml, as docs/references.md shows.",
    )
