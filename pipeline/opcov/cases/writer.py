"""Writing cases as YAML or CSV, without the fields that the defaults supply."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import yaml

from opcov.api import fields
from opcov.api.description import TENSOR_LISTS, Description
from opcov.api.tolerances import Tolerance
from opcov.cases.arguments import read_arguments
from opcov.cases.model import STATUS_WORDS, Argument, Case, Scalar, Tensor, Text
from opcov.cases.rules import expected_status

FORMAT = 1
_UNWRAPPED = 2**31 - 1
_DENSE = {"strides": None, "offset": 0, "format": "ND"}
TEXT_COLUMNS = ("name", "group", "note")
FORMULA_STARTS = ("=", "+", "-", "@", "'")
"""A spreadsheet would evaluate such text, so a CSV cell guards it with an apostrophe."""


def argument_fields(argument: Argument) -> Any:
    """An argument in full, as a case file would give it."""
    if isinstance(argument, Scalar):
        return {"value": fields.plain(argument.value), "dtype": argument.dtype}
    if isinstance(argument, Text):
        return argument.value
    if isinstance(argument, tuple):
        return [argument_fields(member) for member in argument]
    if not isinstance(argument, Tensor):
        return argument
    return {
        "shape": list(argument.shape),
        "dtype": argument.dtype,
        **({"values": argument.values.written()} if argument.values else {}),
        "strides": None if argument.strides is None else list(argument.strides),
        "offset": argument.offset,
        "format": argument.format,
        **({"storage": argument.storage} if argument.storage else {}),
        **({"storage_shape": list(blocks)} if (blocks := argument.storage_shape) else {}),
    }


def case_fields(description: Description, case: Case) -> dict[str, Any]:
    """The inverse of `build_case`."""
    written = {"name": case.name, "api": case.api, **_short_arguments(description, case)}
    tolerance = case.tolerance
    optional = {
        "status": {code: word for word, code in STATUS_WORDS.items()}.get(case.status, case.status),
        "recorded": case.recorded,
        "guessed": case.guessed,
        "plan": case.plan,
        "tolerance": tolerance.written() if isinstance(tolerance, Tolerance) else tolerance,
        "group": case.group,
        "note": case.note,
        "found_by": case.found_by,
        "known": [dataclasses.asdict(known) for known in case.known],
    }
    needs_status = description.apis[case.api].documented and expected_status(description, case) != 0
    return written | {
        key: value for key, value in optional.items() if value or (key == "status" and needs_status)
    }


def _short_arguments(description: Description, case: Case) -> dict[str, Any]:
    api = description.apis[case.api]
    full = {name: argument_fields(argument) for name, argument in case.args.items()}
    inputs = [full[name] for name in api.inputs if full[name]]
    lead = next(iter(inputs), None) or argument_fields(next(iter(case.all_tensors.values()), None))
    shared = {key: lead[key] for key in ("shape", "dtype")} if lead else {}

    def inferred(name: str) -> Any:
        """What the argument would be if the case left it out."""
        others = {key: value for key, value in full.items() if key != name and key in kept}
        present: dict[str, Any] = {name: {}} if api.parameters[name].optional else {}
        return argument_fields(read_arguments(description, api, shared | others | present)[name])

    kept = {name for name in full if name not in api.named("dtype")}
    short = dict(full)
    for name in api.named("dtype"):
        if inferred(name) == full[name]:
            del short[name]
        else:
            kept.add(name)
    for name, tensor in case.tensors.items():
        if name in api.inputs:
            usual = Tensor(
                tuple(shared["shape"]), shared["dtype"], description.default_values(tensor.shape)
            )
            default = argument_fields(usual)
        else:
            default = inferred(name)
        short[name] = _difference(full[name], default)
    for name in api.named(*TENSOR_LISTS):
        short[name] = full[name] and [one and _difference(one, _DENSE) for one in full[name]]
    alone = len(inputs) == 1 and not api.named("input_list", "inout_list")
    if alone and "values" in (only := next(short[n] for n in api.inputs if full[n])):
        shared["values"] = only.pop("values")
    return shared | {
        name: value for name, value in short.items() if value != {} or api.parameters[name].optional
    }


def _difference(given: Mapping[str, Any], default: Mapping[str, Any]) -> dict[str, Any]:
    """Compared as text, in which -0.0 is not 0 and NaN is itself."""
    return {key: value for key, value in given.items() if repr(value) != repr(default.get(key))}


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _inline(value: Any) -> str:
    listed = yaml.dump(
        [value],
        Dumper=_Dumper,
        default_flow_style=True,
        sort_keys=False,
        allow_unicode=True,
        width=_UNWRAPPED,
    )
    return listed.strip()[1:-1]


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = None if text.isprintable() else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def block_list(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    """The lines of a YAML list, with one line for each key of an entry."""
    return [
        f"{' ' if place else '-'} {key}: {_inline(value)}"
        for entry in entries
        for place, (key, value) in enumerate(entry.items())
    ]


def one_line(entry: Mapping[str, Any]) -> str:
    """The keys as they stand between the braces of a YAML mapping."""
    return ", ".join(f"{key}: {_inline(value)}" for key, value in entry.items())


def to_yaml(description: Description, cases: Sequence[Case], operator: str) -> str:
    lines = block_list(case_fields(description, case) for case in cases)
    heading = f"format: {FORMAT}\noperator: {_inline(operator)}\ncases:\n"
    return heading + "".join(f"  {line}\n" for line in lines)


def run_facts(description: Description, cases: Sequence[Case], added_to: str = "") -> str:
    """What a run's case file holds besides: the headers' signatures, and the user's own test."""
    apis = {case.api: description.apis[case.api] for case in cases}
    entries = {
        name: api.model_dump(mode="json", exclude_defaults=True)
        for name, api in apis.items()
        if any(parameter.c_type for parameter in api.parameters.values())
    }
    facts = {"signatures": entries, "added_to": added_to}
    return "".join(f"{key}: {_inline(value)}\n" for key, value in facts.items() if value)


def to_csv(description: Description, cases: Sequence[Case]) -> str:
    """With a byte order mark, without which Excel misreads Chinese text."""
    rows = [_row(description, case) for case in cases]
    columns = dict.fromkeys(["name", "api", "shape", *(column for row in rows for column in row)])
    text = io.StringIO()
    table = csv.DictWriter(text, sorted(columns, key=("note", "format").__contains__))
    table.writeheader()
    table.writerows(rows)
    return "\ufeff" + text.getvalue()


def _row(description: Description, case: Case) -> dict[str, str]:
    row = {}
    for key, value in case_fields(description, case).items():
        if key in TEXT_COLUMNS:
            row[key] = f"'{value}" if value.startswith(FORMULA_STARTS) else value
        elif key in case.args and isinstance(value, dict) and value:
            row.update({f"{key}.{part}": _inline(item) for part, item in value.items()})
        else:
            row[key] = _inline(value)
    return row | {"format": str(FORMAT)}
