"""ATK's JSON files. They list a call's inputs in order, and leave its outputs to a script."""

import functools
import random
from collections.abc import Mapping
from typing import Any

from opcov.api import fields
from opcov.api.description import TENSOR_LISTS, TENSORS, Api, Parameter
from opcov.api.dtypes import dtype_name
from opcov.cases.arguments import FORMATS
from opcov.cases.builder import REFUSED
from opcov.cases.importers.foreign import (
    Fields,
    Row,
    drawn,
    draws_for,
    parameter_named,
    required,
    uniform,
)

_READ = {"id", "name", "aclnn_name", "inputs", "standard", "expected_error_msg", "note"}
# Labels, and the names of the scripts that compute ATK's own expected values.
_LABELS = {"case_name", "save_name", "uuid", "downloaded", "version", "api", "is_boundary"}
_OF_AN_INPUT = {"name", "type", "dtype", "shape", "range_values", "format", "formate"}
# `backward` on an input counts only in a case that has it too, and such a case is left out.
_INPUT_LABELS = {"required", "backward"}
_EXACT_STANDARDS = ("md5", "equal")
_NO_PARAMETER = "non_param"


def atk_row(entry: Fields, number: int) -> Row:
    operator = str(entry.get("aclnn_name") or entry.get("name", "")).rpartition(".")[2]
    name = f"{operator} {entry.get('id', number)}".removesuffix(".0")
    return Row(f"case {number}", name, operator, functools.partial(_call, entry, name))


def _check_keys(entry: Fields, known: set[str]) -> None:
    for key, value in entry.items():
        is_unset = value is None or value is False or value in ("", [], {})
        if not (is_unset or key in known or key.endswith("api_type")):
            raise fields.FieldError(key, "has no counterpart in our cases.")


def _call(entry: Fields, name: str, api: Api) -> Fields:
    _check_keys(entry, _READ | _LABELS)
    with fields.field("inputs"):
        inputs = [
            [fields.mapping(member) for member in fields.items(given)]
            for given in fields.items(required(entry, "inputs"))
        ]
    settings = [given[0] for given in inputs if given and given[0].get("dtype") == _NO_PARAMETER]
    arguments = [given for given in inputs if not (given and given[0] in settings)]
    draws = draws_for(name)
    written: Fields = {}
    for key, members in zip(_parameters(api, arguments), arguments, strict=True):
        with fields.field(f"inputs.{key}"):
            written[key] = _argument(api.parameters[key], members, draws)
    for setting in settings:
        with fields.field(f"inputs.{setting.get('name')}"):
            _apply_formats(api, written, setting)
    if unknown := [key for key in api.named("output_list") if key not in written]:
        raise ValueError(f"only the case's script knows the tensors of the output `{unknown[0]}`.")
    if not api.documented and any(
        "shape" not in written.get(key, {}) for key in api.named("output")
    ):
        written |= _guessed_outputs(api, written)
    standard = entry.get("standard")
    if isinstance(standard, Mapping) and standard.get("acc") in _EXACT_STANDARDS:
        written["tolerance"] = {"rule": "rounded"}
    if entry.get("expected_error_msg"):
        written["status"] = REFUSED
    return written | {"note": entry.get("note") or ""}


def _parameters(api: Api, arguments: list[list[Fields]]) -> list[str]:
    """By name where the API has it, since many names are PyTorch's. The rest go in order."""

    def fits(key: str, members: list[Fields]) -> bool:
        is_tensor = bool(members) and fields.word(members[0].get("type")).startswith("tensor")
        return not members or is_tensor == (api.parameters[key].kind in (*TENSORS, *TENSOR_LISTS))

    chosen: list[str | None] = []
    for members in arguments:
        key = parameter_named(api, members[0].get("name") or "") if members else None
        chosen.append(key if key and key not in chosen and fits(key, members) else None)
    for place, members in enumerate(arguments):
        free = (key for key in api.parameters if key not in chosen and fits(key, members))
        chosen[place] = chosen[place] or next(free, None)
        if chosen[place] is None:
            label = members[0].get("name") if members else None
            raise ValueError(f"the API has no parameter for the input `{label or place + 1}`.")
    return list(filter(None, chosen))


def _argument(parameter: Parameter, members: list[Fields], draws: random.Random) -> Any:
    kind, _, many = parameter.kind.partition("_")
    if not many and len(members) != 1:
        raise ValueError(f"is a list of {len(members)}, and the API takes one value.")
    values = [_member(kind, member, draws) for member in members]
    return values if many else values[0]


def _member(kind: str, given: Fields, draws: random.Random) -> Any:
    _check_keys(given, _OF_AN_INPUT | _INPUT_LABELS)
    values = required(given, "range_values")
    if kind in TENSORS:
        tensor = {key: required(given, key) for key in ("shape", "dtype")}
        layouts = fields.items(given.get("format") or given.get("formate") or "ND")
        tensor["format"] = layouts[0] if len(layouts) == 1 else draws.choice(layouts)
        pattern = _pattern(values, draws)
        return tensor if kind == "output" else tensor | {"values": pattern}
    if kind in ("dtype", "string"):
        choices = fields.items(values)
        return choices[0] if len(choices) == 1 else draws.choice(choices or [""])
    if isinstance(values, Mapping):
        values = required(fields.mapping(values), "mean")
    if kind == "scalar":
        dtype = _scalar_dtype(required(given, "dtype"))
        return {"dtype": dtype, "value": drawn(values, dtype, draws)}
    if kind == "int" and len(fields.items(values)) == 1:
        return fields.number(fields.items(values)[0])
    return drawn(values, {"int": "int64", "float": "float64"}.get(kind, kind), draws)


def _scalar_dtype(written: object) -> str:
    return {"int": "int64", "attr_bool": "bool"}.get(fields.word(written)) or dtype_name(written)


def _pattern(values: Any, draws: random.Random) -> Any:
    seed = int(draws.random() * 1000)
    if not isinstance(values, Mapping):
        return uniform(values, seed)
    normal = fields.mapping(values, ["name", "mean", "std"])
    with fields.field("name"):
        fields.choice(normal.get("name", "nd"), {"nd": True})
    numbers = [drawn(required(normal, key), "float64", draws) for key in ("mean", "std")]
    return {"normal": numbers, "seed": seed}


def _apply_formats(api: Api, written: Fields, setting: Fields) -> None:
    """An input that is no parameter gives one format to all tensors, or as in `NCHW_ND` to each."""
    if fields.word(setting.get("name")) != "format":
        raise ValueError("is meant for the case's script, which is not run.")
    value = str(fields.items(required(setting, "range_values"))[0]).upper()
    layouts = [value] if value in FORMATS else value.split("_")
    tensors = api.named(*TENSORS)
    if len(layouts) > len(tensors):
        raise ValueError(f"has {len(layouts)} formats for {len(tensors)} tensors.")
    layouts *= len(tensors) if len(layouts) == 1 else 1
    for key, layout in zip(tensors, layouts, strict=False):
        if key in written or key in api.outputs:
            written[key] = written.get(key, {}) | {"format": layout}


def _guessed_outputs(api: Api, written: Fields) -> Fields:
    """Where no rules give the outputs, go by the conventions of parameters' names."""
    first = next((written[key] for key in api.inputs if key in written), None)
    axes, keep = (parameter_named(api, name) for name in ("dim", "keep_dim"))
    guess: Fields = {}
    if first and axes in written and keep in written:
        shape = fields.sizes(first["shape"])
        reduced = {
            fields.integer(axis) % max(len(shape), 1) for axis in fields.items(written[axes])
        }
        kept = [None if place in reduced or not reduced else n for place, n in enumerate(shape)]
        guess["shape"] = [1 if n is None else n for n in kept if n is not None or written[keep]]
    outputs = {
        key: guess | ({"dtype": "int64"} if "indices" in key else {}) | written.get(key, {})
        for key in api.named("output")
    }
    return outputs | {"guessed": True}
