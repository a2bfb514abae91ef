"""ATK's JSON files."""

import functools
import random
from collections.abc import Mapping
from typing import Any

from opcov.cases import fields
from opcov.cases.dtypes import DTYPES, Category, dtype_name
from opcov.cases.importers.foreign import Call, Fields, Row, listed, required, uniform


def atk_row(entry: Fields, number: int) -> Row:
    operator = str(entry.get("aclnn_name") or entry.get("name", "")).rpartition(".")[2]
    name = f"{operator} {entry.get('id', number)}".removesuffix(".0")
    return Row(f"case {number}", name, operator, functools.partial(_call, entry, name))


def _call(entry: Fields, name: str) -> Call:
    # Seeded by the name, so that a case keeps its values when others are added.
    draws = random.Random(name.encode(errors="replace"))
    call = Call(inputs=[])
    for number, given in enumerate(listed(entry, "inputs"), 1):
        with fields.field(f"inputs.{given.get('name') or number}"):
            kind, values = fields.word(required(given, "type")), required(given, "range_values")
            if kind == "tensor":
                tensor = {key: required(given, key) for key in ("shape", "dtype")}
                call.inputs.append(tensor | {"values": _pattern(values, draws)})
            elif kind == "scalar":
                call.scalars.append(_scalar(dtype_name(required(given, "dtype")), values, draws))
            elif kind == "attr" and len(fields.items(values)) == 1:
                call.attributes[str(required(given, "name"))] = fields.items(values)[0]
            else:
                raise ValueError(f"a {kind} of {fields.shown(values)} has no counterpart.")
    return call


def _draw(bounds: Any, draws: random.Random) -> float:
    ends = [fields.real(end) for end in fields.items(bounds)]
    if len(ends) not in (1, 2):
        raise ValueError(f"{fields.shown(bounds)} is not a range of values.")
    return ends[0] if ends[0] == ends[-1] or len(ends) == 1 else round(draws.uniform(*ends), 3)


def _pattern(values: Any, draws: random.Random) -> Any:
    seed = int(draws.random() * 1000)
    if not isinstance(values, Mapping):
        return uniform(values, seed)
    normal = fields.mapping(values)
    return {"normal": [_draw(required(normal, k), draws) for k in ("mean", "std")], "seed": seed}


def _scalar(dtype: str, values: Any, draws: random.Random) -> Fields:
    bounds = required(fields.mapping(values), "mean") if isinstance(values, Mapping) else values
    value = _draw(bounds, draws)
    if DTYPES[dtype].category < Category.FLOAT:
        value = DTYPES[dtype].wrap(fields.integer(value // 1))
    return {"dtype": dtype, "value": value}
