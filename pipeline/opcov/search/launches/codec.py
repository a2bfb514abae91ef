"""Between launches and the engine's candidates, and the engine that takes those."""

import contextlib
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from opcov.api.dtypes import ALL_DTYPES, Category, dtype_name
from opcov.cases.arguments import FORMATS
from opcov.cases.kernel_rows import REFUSALS
from opcov.search.candidates import (
    DTYPE_NAMES,
    FORMAT_NAMES,
    MAX_ARGUMENTS,
    MAX_ITEMS,
    Candidate,
    RawNumber,
    Slot,
    bits_of,
    real_of,
)
from opcov.search.engine import Engine, Installed, Observed
from opcov.search.goals import Goals
from opcov.search.launches.model import Launch, Operand
from opcov.search.space import AXIS_NAME, Space
from opcov.support import storage
from opcov.support.text import snake_case
from opcov.targets.host import op_def as declared
from opcov.targets.host.op_def import Attribute, OpDef

STATUSES = {0: "", 1: REFUSALS["shapes"], 2: REFUSALS["tiling"]}
"""By their numbers in engine/launch.h."""
_KINDS = {
    "bool": "flag",
    "int": "integer",
    "float": "real",
    "string": "text",
    "list_bool": "flags",
    "list_int": "integers",
    "list_float": "reals",
    "list_string": "text",
    "list_list_int": "integers",
}
_COUNTS_A_LIST = re.compile(r"(?i)n|num|num_split|num_outputs")
_MOST_COMBINATIONS = 512
Combination = tuple[tuple[str, str], ...]
"""A dtype and a format for each input and output."""


class Registered(storage.Model):
    """What the operator's libraries have for one type."""

    shapes: bool
    tiling: bool
    constants: tuple[int, ...]


@dataclass(frozen=True)
class Definition:
    op_def: OpDef
    """As the searched chip has it."""
    registered: Registered
    constants: frozenset[int]
    """The inputs whose values host code reads."""
    named_formats: Sequence[str] = ()
    """The plain formats that host code names, and so may ask of an ND operand."""

    @cached_property
    def combinations(self) -> list[Combination]:
        """Those of the OpDef's that a row can have."""
        found: dict[Combination, None] = {}
        for row in itertools.islice(self._listed(), _MOST_COMBINATIONS):
            with contextlib.suppress(ValueError):
                if all(form in FORMATS for _, form in row):
                    found[tuple((dtype_name(dtype), form) for dtype, form in row)] = None
        in_nd = [row for row in found if all(form == "ND" for _, form in row)]
        for form, plain in itertools.product(self.named_formats, in_nd):
            forms = ("ND" if place in self.constants else form for place in range(len(plain)))
            found[tuple(zip((dtype for dtype, _ in plain), forms, strict=True))] = None
        return list(found)

    def _listed(self) -> Iterator[list[tuple[str, str]]]:
        operands = (*self.op_def.inputs, *self.op_def.outputs)
        columns = max((len(one.dtypes) for one in operands if not one.any_dtype), default=1)
        places = {one.name: place for place, one in reversed(list(enumerate(operands)))}
        for column in range(max(columns, 1)):
            forms = [_at(one.formats, 0 if one.any_format else column, "ND") for one in operands]
            free = [
                one.dtypes
                if one.any_dtype and one.dtypes and not one.dtype_follows
                else [_at(one.dtypes, column, "FLOAT")]
                for one in operands
            ]
            for dtypes in itertools.product(*free):
                followed = (places.get(one.dtype_follows, n) for n, one in enumerate(operands))
                yield [(dtypes[place], form) for place, form in zip(followed, forms, strict=True)]


def _at(listed: Sequence[str], column: int, usual: str) -> str:
    return listed[min(column, len(listed) - 1)] if listed else usual


class LaunchCodec:
    """A candidate's parameters are the inputs, the attributes and the outputs."""

    def __init__(self, definitions: Sequence[Definition]) -> None:
        self.definitions = definitions
        self.op_defs = [one.op_def for one in definitions]
        self.signatures = {
            one.op_def.type: [_kind(one, place, what) for place, what in _parameters(one.op_def)]
            for one in definitions
        }

    def space(self, space: Space, common: dict[str, Any]) -> object:
        """See engine/space.h."""
        first = ALL_DTYPES[self.definitions[0].combinations[0][0][0]].code
        return common | {
            "tensor_types": [first, *common["tensor_types"]],
            "apis": [
                [_parameter(op_def, place, one, space) for place, one in _parameters(op_def)]
                for op_def in self.op_defs
            ],
            "op_defs": list(map(_for_engine, self.definitions)),
        }

    def encode(self, launch: Launch) -> Candidate | None:
        """None for a launch that the engine cannot hold."""
        if launch.op_def.type not in self.signatures:
            return None
        api = list(self.signatures).index(launch.op_def.type)
        definition, kinds = self.definitions[api], self.signatures[launch.op_def.type]
        usual = next((one.shape for one in launch.tensors), (1,))
        types = iter(definition.combinations[0])
        given = (*launch.inputs, *launch.attributes, *launch.outputs)
        slots: list[Slot] = []
        try:
            for (place, one), value in zip(_parameters(launch.op_def), given, strict=True):
                if isinstance(one, Attribute):
                    slots.append(Slot(parameter=place, kind=kinds[place], **_attribute(one, value)))
                else:
                    dtype, form = next(types)
                    slots += _slots(place, kinds[place], value, Operand(dtype, usual, form))
        except (LookupError, TypeError, ValueError, OverflowError):
            return None
        items = [item for one in slots for item in one.shape]
        fits = len(slots) <= MAX_ARGUMENTS and all(len(one.shape) <= MAX_ITEMS for one in slots)
        fits = fits and all(map(ALL_DTYPES["int64"].holds, items))
        return Candidate(api=api, arguments=slots) if fits else None

    def encode_all(self, launches: Iterable[Launch]) -> list[Candidate]:
        return list(dict.fromkeys(filter(None, map(self.encode, launches))))

    def decode(self, candidate: Candidate) -> Launch:
        op_def = self.op_defs[candidate.api]
        groups = itertools.groupby(candidate.arguments, lambda one: one.parameter)
        values = tuple(
            _value(one, *slots) if isinstance(one, Attribute) else _operands(slots)
            for (_, one), (_, slots) in zip(_parameters(op_def), groups, strict=True)
        )
        inputs, outputs = len(op_def.inputs), len(op_def.inputs) + len(op_def.attributes)
        return Launch(op_def, values[:inputs], values[outputs:], values[inputs:outputs])


class LaunchEngine(Engine):
    """It is asked what the libraries have registered before it gets its `codec` and its space."""

    codec: LaunchCodec

    def __init__(self, operator: Installed, folder: Path, goals: Goals) -> None:
        super().__init__(operator, folder, goals, {})

    def registered(self, op_type: str) -> Registered:
        return Registered.model_validate_json(self._call("registered", op_type)[0])

    def define(self, codec: LaunchCodec, space: object) -> "LaunchEngine":
        self.codec = codec
        self.set_space(space)
        return self

    def launch(self, observed: Observed) -> Launch:
        return self.codec.decode(observed.candidate)


def _parameters(op_def: OpDef) -> Iterator[tuple[int, declared.Operand | Attribute]]:
    every: list[declared.Operand | Attribute] = [*op_def.inputs, *op_def.attributes]
    return enumerate([*every, *op_def.outputs])


def _kind(definition: Definition, place: int, one: declared.Operand | Attribute) -> str:
    if isinstance(one, Attribute):
        return _KINDS[one.type]
    if one.presence == "dynamic":
        return "tensors"
    return "integers" if place in definition.constants else "tensor"


def _parameter(op_def: OpDef, place: int, one: declared.Operand | Attribute, space: Space) -> Any:
    fields = {
        "name": one.name.lower().replace("_", ""),
        "axis": bool(AXIS_NAME.search(snake_case(one.name))),
        "lowest": -(2**63),
        "highest": 2**63 - 1,
    }
    if not isinstance(one, Attribute):
        output = place >= len(op_def.inputs)
        return fields | {"output": output, "optional": one.presence not in ("required", "dynamic")}
    has_list = any(x.presence == "dynamic" for x in (*op_def.inputs, *op_def.outputs))
    return fields | {
        "attribute": one.type,
        "counts": has_list and one.type == "int" and bool(_COUNTS_A_LIST.fullmatch(one.name)),
        "values": list(map(RawNumber.of, space.values.get(one.name, ()))),
    }


def _for_engine(definition: Definition) -> object:
    op_def, inputs = definition.op_def, len(definition.op_def.inputs)
    rows = (
        [{"type": ALL_DTYPES[dtype].code, "format": FORMATS[form]} for dtype, form in combination]
        for combination in definition.combinations
    )
    return {
        "type": op_def.type,
        "shapes": definition.registered.shapes,
        "tiling": definition.registered.tiling,
        "combinations": [r[:inputs] + [{}] * len(op_def.attributes) + r[inputs:] for r in rows],
    }


def _slots(place: int, kind: str, group: Sequence[Operand], usual: Operand) -> Iterator[Slot]:
    """One that is left out has the `usual` form, since a mutation may bring it back."""
    if kind == "tensors":
        yield Slot(parameter=place, kind=kind)
    for one, run in itertools.groupby(group or [usual]):
        slot = Slot(
            parameter=place,
            kind="tensor",
            null=not group,
            copies=len(list(run)),
            type=ALL_DTYPES[one.dtype].code,
            format=FORMATS[one.format],
            shape=one.shape,
        )
        if kind == "integers":
            count = min(one.count, MAX_ITEMS + 1) if group else 1
            values = (1,) * count if one.values is None else tuple(map(math.ceil, one.values))
            slot = slot.replace(kind=kind, rank=min(len(one.shape), 2), shape=values)
        yield slot


def _operands(slots: Iterable[Slot]) -> tuple[Operand, ...]:
    found: list[Operand] = []
    for one in (one for one in slots if one.kind != "tensors" and not one.null):
        dtype, shape, values = ALL_DTYPES[DTYPE_NAMES[one.type]], one.shape, None
        if one.kind == "integers":  # As `Argument::ConstantShape` has it.
            values = tuple(map(float if dtype.category >= Category.FLOAT else dtype.wrap, shape))
            count = len(values)
            shape = (count // 2, 2) if one.rank == 2 and count % 2 == 0 else (count,)
            shape = () if one.rank == 0 and count == 1 else shape
        found += [Operand(dtype.name, shape, FORMAT_NAMES[one.format], values)] * one.copies
    return tuple(found)


def _attribute(one: Attribute, value: Any) -> dict[str, Any]:
    match one.type:
        case "string" | "list_string":
            return {"shape": list("".join(value[:1] if one.type != "string" else value).encode())}
        case "list_list_int":
            return {"shape": [int(item) for pair in value for item in pair]}
        case "list_float":
            return {"shape": list(map(bits_of, value))}
        case "list_int" | "list_bool":
            return {"shape": list(map(int, value))}
    return {"number": RawNumber.of(value)}


def _value(one: Attribute, slot: Slot) -> Any:
    items = slot.shape
    match one.type:
        case "string" | "list_string":
            text = bytes(items).decode(errors="replace")
            return text if one.type == "string" else [text] * bool(text)
        case "list_list_int":
            return list(map(list, zip(items[::2], items[1::2], strict=False)))
        case "list_float" | "list_int" | "list_bool":
            return list(map({"list_float": real_of, "list_bool": bool}.get(one.type, int), items))
        case "float":
            return real_of(slot.number.real)
    return bool(slot.number.whole) if one.type == "bool" else slot.number.whole
