"""What the importers share: a call as another tool describes it, matched to one of our APIs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from opcov.cases import fields
from opcov.cases.api import Api, Description
from opcov.cases.builder import DOCUMENTED, build_case
from opcov.cases.model import Case

Fields = dict[str, Any]


@dataclass
class Call:
    inputs: list[Fields]
    outputs: list[Fields] = field(default_factory=list)
    attributes: Fields = field(default_factory=dict)
    scalars: list[Fields] = field(default_factory=list)
    """In the order of the API's scalar parameters."""
    extra: Fields = field(default_factory=dict)
    """Further keys of our own case files."""
    kernel_form: bool = False
    """Describes the kernel, which takes an axis as one more input tensor."""


@dataclass(frozen=True)
class Row:
    place: str
    name: str
    operator: str
    """The operator's or the API's name."""
    read: Callable[[], Call]
    """Raises ValueError for a row that cannot be represented."""


def to_case(description: Description, row: Row) -> Case:
    call = row.read()
    api_name = _choose_api(description, row.operator, call)
    api = description.apis[api_name]
    names = _parameter_names(api)
    written: Fields = {"name": row.name, "api": api_name, "status": DOCUMENTED, **call.extra}
    for attribute, value in call.attributes.items():
        if fields.word(attribute) not in names:
            raise ValueError(f"{api_name} has no parameter {fields.shown(attribute)}.")
        written[names[fields.word(attribute)]] = value
    inputs = list(call.inputs)
    if call.kernel_form and api.rules.axis and api.rules.axis[0] in written:
        inputs = inputs[: len(api.inputs)] + inputs[len(api.inputs) + 1 :]
    if len(inputs) != len(api.inputs) or len(call.outputs) > 1:
        raise ValueError(
            f"it has {len(inputs)} inputs and {len(call.outputs)} outputs, "
            f"and {api_name} takes {len(api.inputs)} and 1."
        )
    if len(call.scalars) > len(api.named("scalar")):
        raise ValueError(f"it has more scalars than {api_name} takes.")
    written.update(zip(api.inputs, inputs, strict=True))
    written.update(zip(api.named("output"), call.outputs, strict=False))
    for name, scalar in zip(api.named("scalar"), call.scalars, strict=False):
        written[name] = scalar | ({"value": written[name]} if name in written else {})
    return build_case(description, {"dtype": inputs[0]["dtype"], **written})


def _parameter_names(api: Api) -> dict[str, str]:
    return {
        spelling.lower(): name
        for name, parameter in api.parameters.items()
        for spelling in (name, *parameter.aliases)
    }


def _choose_api(description: Description, operator: str, call: Call) -> str:
    """A kernel serves several APIs: take the first that has all of the row's attributes."""
    named = description.find_api(operator)
    wanted = set(map(fields.word, call.attributes))
    if call.kernel_form:
        for name in filter(None, (named, *description.apis)):
            if wanted <= _parameter_names(description.apis[name]).keys():
                return name
    return named or next(iter(description.apis))


def uniform(bounds: Any, seed: int) -> Any:
    """Our pattern for a range of values, which may be a single value."""
    ends = [fields.real(end) for end in fields.items(bounds)]
    if len(set(map(repr, ends))) == 1:
        return ends[0]
    if len(ends) != 2:
        raise ValueError(f"{fields.shown(bounds)} is not a range of values.")
    return {"random": sorted(ends), "seed": seed}


def required(entry: Mapping[str, Any], key: str) -> Any:
    if entry.get(key) is None:
        raise fields.FieldError(key, "is missing.")
    return entry[key]


def listed(entry: Mapping[str, Any], key: str) -> list[Fields]:
    with fields.field(key):
        return [fields.mapping(item) for item in fields.items(entry.get(key) or [])]
