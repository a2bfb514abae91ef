"""ATK's JSON files. They list a call's inputs in order, and leave its outputs to a script.

A case lists the inputs of the PyTorch reference and of the API together, and its script picks.
"""

import difflib
import functools
import math
import random
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from opcov.api import fields
from opcov.api.description import TENSOR_LISTS, TENSORS, Api
from opcov.api.dtypes import ALL_DTYPES, dtype_name
from opcov.cases.arguments import FORMATS
from opcov.cases.builder import REFUSED
from opcov.cases.importers.foreign import (
    GUESSED,
    IGNORED,
    Fields,
    Row,
    drawn,
    draws_for,
    parameter_named,
    required,
    uniform,
)

Input = list[Fields]
"""The members of a list, or one value."""

_TYPE_SUFFIX = re.compile(r"_(int|double|float|bool)$")
_ALIKE = 0.75
_READ = {"id", "name", "aclnn_name", "inputs", "standard", "expected_error_msg", "note"}
# Labels, and the names of the scripts that compute ATK's own expected values.
_LABELS = {
    "kernel_name",
    "case_name",
    "save_name",
    "uuid",
    "downloaded",
    "version",
    "api",
    "is_boundary",
}
_OF_AN_INPUT = {"name", "type", "dtype", "shape", "range_values", "format", "formate"}
# `backward` on an input counts only in a case that has it too, and such a case is left out.
_INPUT_LABELS = {"required", "backward"}
_EXACT_STANDARDS = ("md5", "equal")
_NO_PARAMETER = "non_param"


def name_of(given: Input) -> str:
    return str(given[0].get("name") or "") if given else ""


def parameters_for(api: Api, inputs: Sequence[Input]) -> list[str | None]:
    """By name where the API has it, since many names are PyTorch's. None for an extra input."""
    chosen: list[str | None] = [None] * len(inputs)
    places = list(api.parameters)
    read = [key for key in places if not api.parameters[key].kind.startswith("output")]

    def choose(candidates: Callable[[int, Input], Sequence[str | None]]) -> None:
        for place, given in enumerate(inputs):
            free = (key for key in candidates(place, given) if key and key not in chosen)
            chosen[place] = chosen[place] or next((k for k in free if _fits(api, k, given)), None)

    def alike(_: int, given: Input) -> list[str]:
        return difflib.get_close_matches(_bare(given).lower(), read, cutoff=_ALIKE)

    choose(lambda _, given: [parameter_named(api, name_of(given))])
    choose(lambda _, given: [parameter_named(api, _bare(given))])
    if len(inputs) > len(read):
        choose(alike)
        choose(lambda _, given: [key for key in read if _has_its_type(api, key, given)])
    choose(lambda _, given: read)
    choose(lambda place, _: places[place : place + 1])
    return chosen


def _bare(given: Input) -> str:
    return _TYPE_SUFFIX.sub("", name_of(given))


def _fits(api: Api, key: str, given: Input) -> bool:
    is_tensor = bool(given) and fields.word(given[0].get("type")).startswith("tensor")
    return not given or is_tensor == (api.parameters[key].kind in (*TENSORS, *TENSOR_LISTS))


def _has_its_type(api: Api, key: str, given: Input) -> bool:
    kind, _, many = api.parameters[key].kind.partition("_")
    form, dtype = (fields.word(given[0].get(part)) if given else "" for part in ("type", "dtype"))
    if bool(many) != form.endswith(("s", "_tuple")):
        return False
    if form.startswith("attr"):
        return kind in dtype.replace("double", "float")
    return form.startswith("scalar") == (kind == "scalar")


def as_interpolation(api: Api, written: Fields, extra: Fields) -> list[str]:
    """Applies `size` or `scale_factor` of PyTorch's `interpolate`, and returns the one it used.

    Beside them, the API's own sizes and scales are placeholders. For a gradient, the tensor is
    that of the forward call.
    """
    used = [key for key in ("size", "scale_factor") if extra.get(key) is not None][:1]
    size, tensor = api.find("output_size"), next((k for k in api.inputs if written.get(k)), None)
    if not (used and size and tensor):
        return []
    shape = fields.sizes(written[tensor]["shape"])
    numbers: list[Any] = list(map(fields.real, fields.items(extra[used[0]])))
    numbers *= len(shape[2:]) if len(numbers) == 1 else 1
    if len(numbers) != len(shape[2:]) or not all(map(math.isfinite, numbers)):
        return []
    scales = [0.0] * len(numbers)
    if used == ["scale_factor"]:
        scales, numbers = numbers, [int(n * by) for n, by in zip(shape[2:], numbers, strict=True)]
    written[size] = numbers
    written |= zip((key for key in api.named("float") if "scale" in key), scales, strict=False)
    if forward := api.find("input_size"):
        written[forward] = list(shape)
        written[tensor] |= {"shape": [*shape[:2], *numbers]}
    return used


def atk_row(entry: Fields, number: int) -> Row:
    operator = str(entry.get("aclnn_name") or entry.get("name", "")).rpartition(".")[2]
    name = f"{operator} {entry.get('id', number)}".removesuffix(".0")
    read = functools.partial(_call, entry, name)
    return Row(f"case {number}", name, operator, read, names_its_api=bool(entry.get("aclnn_name")))


def _check_keys(entry: Fields, known: set[str]) -> None:
    for key, value in entry.items():
        is_unset = value is None or value is False or value in ("", [], {})
        if not (is_unset or key in known or key.endswith("api_type") or key.startswith("_")):
            raise fields.FieldError(key, "has no counterpart in our cases.")


def _call(entry: Fields, name: str, api: Api) -> Fields:
    _check_keys(entry, _READ | _LABELS)
    with fields.field("inputs"):
        inputs = [
            [fields.mapping(member) for member in fields.items(given)]
            for given in fields.items(required(entry, "inputs"))
        ]
    layouts = [given for given in inputs if _sets_formats(api, given)]
    extra = [given for given in inputs if given not in layouts and _is_for_the_script(given)]
    arguments = [given for given in inputs if given not in layouts and given not in extra]
    draws = draws_for(name)
    written: Fields = {}
    for key, given in zip(parameters_for(api, arguments), arguments, strict=True):
        if key is None:
            extra.append(given)
            continue
        with fields.field(f"inputs.{key}"):
            written[key] = _argument(api, key, given, draws)
    sizes = {
        name_of(given): [_member("float", one, draws) for one in given]
        for given in extra
        if name_of(given) in ("size", "scale_factor") and not _is_null(given[0])
    }
    used = as_interpolation(api, written, sizes)
    guessed = [] if api.documented else _guess_outputs(api, written)
    for given in layouts:
        with fields.field("inputs.format"):
            _apply_formats(api, written, given[0])
    standard = entry.get("standard")
    if isinstance(standard, Mapping) and standard.get("acc") in _EXACT_STANDARDS:
        written["tolerance"] = {"rule": "rounded"}
    if entry.get("expected_error_msg"):
        written["status"] = REFUSED
    ignored = [
        name_of(given) or "an unnamed input" for given in extra if name_of(given) not in used
    ]
    return written | {"note": entry.get("note") or "", IGNORED: ignored, GUESSED: guessed}


def _is_for_the_script(given: Input) -> bool:
    return bool(given) and given[0].get("dtype") == _NO_PARAMETER


def _sets_formats(api: Api, given: Input) -> bool:
    is_text = bool(given) and given[0].get("dtype") == "string" and not api.find("format")
    return name_of(given).lower() == "format" and (is_text or _is_for_the_script(given))


def _is_null(given: Fields) -> bool:
    """`default` leaves an argument out of the call."""
    return fields.items(given.get("range_values")) in (["null"], ["default"])


def _argument(api: Api, key: str, members: Input, draws: random.Random) -> Any:
    parameter = api.parameters[key]
    kind, _, many = parameter.kind.partition("_")
    if len(members) == 1 and parameter.is_pointer and key not in (*api.inputs[:1], *api.outputs):
        # A tensor that may be absent is written with no axes when it is.
        may_be_absent = parameter.optional or members[0].get("required") is False
        if _is_null(members[0]) or (
            may_be_absent and members[0].get("shape") == [] and kind in TENSORS
        ):
            return None
    if not many and len(members) != 1:
        raise ValueError(f"is a list of {len(members)}, and the API takes one value.")
    values = [_member(kind, member, draws) for member in members]
    if parameter.c_type.endswith("uint64_t") and isinstance(values[0], int):
        return ALL_DTYPES["uint64"].wrap(values[0])  # As ATK's ctypes call does.
    return values if many else values[0]


def _member(kind: str, given: Fields, draws: random.Random) -> Any:
    _check_keys(given, _OF_AN_INPUT | _INPUT_LABELS)
    values = required(given, "range_values")
    if isinstance(values, str) and re.fullmatch(r"[(\[].+,.+[)\]]", values) and kind != "string":
        values = values[1:-1].split(",")
    if kind in TENSORS:
        tensor = {key: required(given, key) for key in ("shape", "dtype")}
        layouts = fields.items(given.get("format") or given.get("formate") or "ND")
        tensor["format"] = layouts[0] if len(layouts) == 1 else draws.choice(layouts)
        if kind != "output" and _is_null(given):
            raise ValueError(f"has no range but {fields.shown(values)}, and cannot be left out.")
        return tensor if kind == "output" else tensor | {"values": _pattern(values, draws)}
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
        return {"repeat": values} if len(fields.items(values)) > 2 else uniform(values, seed)
    normal = fields.mapping(values)
    _check_keys(normal, {"name", "mean", "std"})
    with fields.field("name"):
        fields.choice(normal.get("name", "nd"), {"nd": True})
    numbers = [drawn(required(normal, key), "float64", draws) for key in ("mean", "std")]
    return {"normal": numbers, "seed": seed}


def _apply_formats(api: Api, written: Fields, setting: Fields) -> None:
    """An input that is no parameter gives one format to all tensors, or as in `NCHW_ND` to each."""
    value = str(fields.items(required(setting, "range_values"))[0]).upper()
    layouts = [value] if value in FORMATS else value.split("_")
    tensors = api.named(*TENSORS)
    if len(layouts) > len(tensors):
        raise ValueError(f"has {len(layouts)} formats for {len(tensors)} tensors.")
    layouts *= len(tensors) if len(layouts) == 1 else 1
    for key, layout in zip(tensors, layouts, strict=False):
        if written.get(key, {} if key in api.outputs else None) is not None:
            written[key] = written.get(key, {}) | {"format": layout}


def _guess_outputs(api: Api, written: Fields) -> list[str]:
    """Adds the outputs that the case leaves to its script, and returns their names."""
    missing = [key for key in api.outputs if key not in written]
    like = next((written[key] for key in api.named("input_list") if written.get(key)), None)
    first = next((written[key] for key in api.inputs if written.get(key)), None)
    for key in missing:
        if api.parameters[key].kind.endswith("_list"):
            if like is None:
                raise ValueError(f"only the case's script knows the tensors of the output `{key}`.")
            written[key] = [{"shape": one["shape"], "dtype": one["dtype"]} for one in like]
        elif first and key in api.inputs:
            written[key] = {"shape": first["shape"], "dtype": first["dtype"]}
        else:
            written[key] = {}
    # Outputs that a file does give are often placeholders.
    written["guessed"] = bool(api.named("output", "output_list"))
    return missing
