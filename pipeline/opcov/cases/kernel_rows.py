"""The rows of ttk's kernel tables, which can launch a kernel with no API."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from opcov.api import fields
from opcov.api.description import api_key
from opcov.cases.importers import ttk
from opcov.cases.loading import TABLES, check_chip, read_table
from opcov.records.profiles import Profile
from opcov.support.errors import OpcovError

MOST_ELEMENTS = 1 << 25
"""In all the tensors of a row that runs its kernel."""
SAMPLED_ROWS = 12
SAMPLED_ELEMENTS = 1_000_000
REFUSALS = {"shapes": "refused by shape inference", "tiling": "refused by tiling"}
ANY_ENDING = "any"
"""These are what the column `status` can expect, besides acceptance. ttk has no such column."""
T = TypeVar("T")


@dataclass(frozen=True)
class TableRow:
    cells: dict[str, str]
    """It always has a `testcase_name`."""
    place: str = field(compare=False)
    elements: int = field(compare=False)

    @property
    def name(self) -> str:
        return self.cells["testcase_name"]


def is_kernel_table(path: Path) -> bool:
    with contextlib.suppress(OpcovError):  # Loading it as another kind of file says what is wrong.
        if path.suffix.lower() in TABLES:
            return any("input_shapes" in row.cells for row in read_table(path))
    return False


def read_kernel_table(path: Path, profile: Profile, soc: str) -> tuple[list[TableRow], list[str]]:
    """Its rows, and why each of the others is left out."""
    rows, left_out = [], []
    for row in read_table(path):
        place, name = f"{path}, line {row.line}", row.cells.get("testcase_name", "")
        try:
            if row.problem:
                raise ValueError(f"{row.problem}.")
            operator = row.cells.get("op_name", "")
            if api_key(operator) not in (api_key(profile.name), api_key(profile.title)):
                raise ValueError(f"it is for {fields.shown(operator)}, not {profile.name}.")
            check_chip(ttk.chips_of(row.cells), soc)
            read = ttk.read_row(row.cells)
            if not isinstance(read, ttk.KernelRow) or "input_shapes" not in row.cells:
                raise ValueError("it has no `input_shapes`.")
            expectation(row.cells)
            named = {**row.cells, "testcase_name": name or f"{path.name}, line {row.line}"}
            rows.append(TableRow(named, place, sum(sizes_of(read))))
        except ValueError as error:
            left_out.append(f"{place} ({name}), {error}")
    return rows, left_out


def expectation(cells: Mapping[str, str]) -> tuple[str, bool]:
    """The row's `status`, and whether it only plans."""
    status = " ".join(cells.get("status", "").lower().split())
    with fields.field("plan"):
        plans = fields.flag(cells.get("plan", False))
    # Users' tables may have a column of that name for notes of their own.
    return status if status in (*REFUSALS.values(), ANY_ENDING) else "", plans


def sizes_of(row: ttk.KernelRow) -> list[int]:
    """The number of elements of each tensor."""
    groups = (one if isinstance(one, tuple) else (one,) for one in (*row.inputs, *row.outputs))
    shapes = [tensor.shape for group in groups for tensor in group if tensor]
    together = fields.broadcast(shape for shape in shapes if shape is not None) or ()
    return [math.prod(together if shape is None else shape) for shape in shapes]


def evenly_spaced(rows: Sequence[T]) -> list[T]:
    count = min(len(rows), SAMPLED_ROWS)
    return [rows[place * len(rows) // count] for place in range(count)]
