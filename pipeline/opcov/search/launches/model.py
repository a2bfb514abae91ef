"""A launch with no data, and the kernel row that makes it."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from opcov.api.dtypes import ALL_DTYPES, Category
from opcov.goldens import worker
from opcov.goldens.rows import Row
from opcov.support import storage
from opcov.targets.host import op_def as declared
from opcov.targets.host.op_def import OpDef

Cells = dict[str, str]
PLAIN_FORMATS = ("NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC")
"""They name a tensor's axes and store it as ND does, so an OpDef's ND allows them."""
_INDICES = re.compile(r"(?i)indices|index|idx|(^|_)ids?$")
_DATA = re.compile(r"(?i)(x|y|self|other|input)(_?[\dxy])?")
_COUNTING_TYPES = {"INT32", "INT64", "UINT32", "UINT64"}
_SHOWN_MEMBERS = 4


@dataclass(frozen=True)
class Operand:
    dtype: str
    shape: tuple[int, ...]
    format: str = "ND"
    values: tuple[Any, ...] | None = None
    """Of a constant, which host code may read."""

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    def __str__(self) -> str:
        form = "" if self.format == "ND" else f" {self.format}"
        values = "" if self.values is None else f" = {list(self.values)}"
        return f"{self.dtype} {list(self.shape)}{form}{values}"


Side = tuple[tuple[Operand, ...], ...]
"""For each of the OpDef's operands, its tensors. One that is left out has none."""


@dataclass(frozen=True)
class Launch:
    op_def: OpDef
    inputs: Side
    outputs: Side
    attributes: tuple[Any, ...]

    @classmethod
    def of_row(cls, cells: Mapping[str, str], op_defs: Sequence[OpDef]) -> "Launch":
        """A ValueError says why the row does not fit."""
        row = Row(cells, op_defs)
        row.only_tiles = "only its constants are wanted"
        values = iter(row.host_values())

        def operand(tensor: Any, given: list[Any] | None) -> Operand:
            constant = None if given is None else tuple(given)
            return Operand(tensor.dtype, tuple(tensor.shape), tensor.format, constant)

        return cls(
            row.op_def,
            tuple(tuple(operand(t, next(values)) for t in worker.flat(x) if t) for x in row.inputs),
            tuple(tuple(operand(t, None) for t in worker.flat(x) if t) for x in row.outputs),
            tuple(row.attributes),
        )

    @property
    def tensors(self) -> list[Operand]:
        return [tensor for group in (*self.inputs, *self.outputs) for tensor in group]

    @property
    def is_empty(self) -> bool:
        return not any(tensor.count for group in self.outputs for tensor in group)

    def named_inputs(self) -> Iterator[tuple[declared.Operand, tuple[Operand, ...]]]:
        return zip(self.op_def.inputs, self.inputs, strict=True)

    def row(self, *, plain_data: bool = True, **more: str) -> Cells:
        """Its name follows from its content, and a row's random data from its name."""
        constants = {
            one.name: list(group[0].values)
            for one, group in self.named_inputs()
            if group and group[0].values is not None
        }
        names = (one.name for one in self.op_def.attributes)
        places = tuple(n for n, one in enumerate(self.op_def.inputs) if one.name in constants)
        ranges = (_range(one, group, plain=plain_data) for one, group in self.named_inputs())
        cells = {
            "op_name": self.op_def.snake_name,
            **_columns("input", self.op_def.inputs, self.inputs),
            **_columns("output", self.op_def.outputs, self.outputs),
            "attributes": repr(dict(zip(names, self.attributes, strict=True)) | constants),
            "const_input_indexes": repr(places),
            "input_data_ranges": repr(tuple(ranges)),
        }
        first = self.tensors[:1]
        outline = [f"{one.dtype}_{'x'.join(map(str, one.shape)) or 'scalar'}" for one in first]
        name = "_".join(["search", *outline, storage.digest(ascii(cells).encode())[:6]])
        return {"testcase_name": name, **cells, **{key: text for key, text in more.items() if text}}

    def __str__(self) -> str:
        def shown(one: declared.Operand, group: tuple[Operand, ...]) -> str:
            members = ", ".join(map(str, group[:_SHOWN_MEMBERS]))
            if one.presence != "dynamic":
                return f"{one.name}: {members or 'none'}"
            more = f", … {len(group)} in all" if len(group) > _SHOWN_MEMBERS else ""
            return f"{one.name}: ({members}{more})"

        op_def = self.op_def
        attributes = zip(op_def.attributes, self.attributes, strict=True)
        given = [*map(shown, op_def.inputs, self.inputs)]
        given += (f"{one.name}: {value!r}" for one, value in attributes)
        made = ", ".join(map(shown, op_def.outputs, self.outputs))
        return f"{op_def.type}({', '.join(given)}) -> {made}"


def meaning(one: declared.Operand) -> Literal["data", "indices", "sizes"]:
    """An OpDef does not say which integers steer a kernel, so this goes by name and dtypes."""
    counts = bool(one.dtypes) and set(one.dtypes) <= _COUNTING_TYPES
    if _INDICES.search(one.name):
        return "indices"
    return "sizes" if counts and not _DATA.fullmatch(one.name) else "data"


def table(rows: Iterable[Cells]) -> str:
    rows, text = list(rows), io.StringIO()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _range(one: declared.Operand, group: Sequence[Operand], *, plain: bool) -> tuple[float, float]:
    """Plain data lies in the domain of most functions, and its sums do not cancel."""
    whole = bool(group) and ALL_DTYPES[group[0].dtype].category <= Category.INTEGER
    if whole and meaning(one) != "data":
        return (0, 0) if meaning(one) == "indices" else (1, 1)
    if not plain or (group and group[0].dtype == "bool"):
        return -2, 2
    return (1, 3) if whole else (0.25, 0.75)


def _columns(side: str, operands: Sequence[declared.Operand], groups: Side) -> Cells:
    def cell(one: declared.Operand, group: Sequence[Operand], field: str) -> Any:
        values = tuple(getattr(tensor, field) for tensor in group)
        listed = one.presence == "dynamic" and (field == "shape" or len(set(values)) > 1)
        return values if listed and values else next(iter(values), None)

    return {
        f"{side}_{field}s": repr(tuple(map(cell, operands, groups, [field] * len(groups))))
        for field in ("shape", "dtype", "format")
    }
