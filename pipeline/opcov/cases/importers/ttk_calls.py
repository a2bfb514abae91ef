"""Fitting a ttk row to an aclnn API."""

import functools
from typing import Any

from opcov.api import fields
from opcov.api.description import ARRAYS, TENSOR_LISTS, TENSORS, Api
from opcov.cases.importers import foreign, ttk
from opcov.cases.importers.foreign import Fields, Row
from opcov.cases.importers.ttk import AclnnRow, KernelRow, Operand
from opcov.support import tables


def ttk_row(row: tables.Row) -> Row:
    cells, api = row.cells, row.cells.get("api_name", "")
    return Row(
        place=f"line {row.line}",
        name=cells.get("testcase_name", ""),
        operator=api or cells.get("op_name", ""),
        read=functools.partial(_call, row),
        names_its_api="tensor_view_shapes" in cells,
        chips=ttk.chips_of(cells),
        of_a_framework="." in api,
    )


def _call(cells: tables.Row, api: Api) -> Fields:
    if cells.problem:
        raise ValueError(f"{cells.problem}.")
    row = ttk.read_row(cells.cells)
    if row.in_place and not api.in_place:
        raise fields.FieldError("output_inplace_indexes", "the API writes to none of its inputs.")
    call = _aclnn_call(row, api) if isinstance(row, AclnnRow) else _kernel_call(row, api)
    tolerances = [tolerance.written() for tolerance in row.tolerances]
    return call | {"note": row.remark} | foreign.one_tolerance(tolerances, "precision_tolerances")


def _kernel_call(row: KernelRow, api: Api) -> Fields:
    inputs = [one for place, one in enumerate(row.inputs) if place not in row.constant_inputs]
    return foreign.kernel_call(
        api,
        [_written(operand, "input") for operand in inputs],
        [_written(operand, "output") for operand in row.outputs],
        row.attributes,
    )


def _aclnn_call(row: AclnnRow, api: Api) -> Fields:
    names, scalars = api.named(*TENSORS, *TENSOR_LISTS), api.named("scalar", "scalar_list")
    if len(row.tensors) != len(names):
        problem = f"has {len(row.tensors)} tensors, and the API takes {len(names)}."
        raise fields.FieldError("tensor_view_shapes", problem)
    if len(row.scalars) > len(scalars):
        raise ValueError(f"it has {len(row.scalars)} scalars, and the API takes {len(scalars)}.")
    for place in row.output_indexes:
        if not -len(names) <= place < len(names) or names[place] not in api.outputs:
            raise fields.FieldError(
                "output_tensor_indexes", f"{place} is not an output of the API."
            )
    outputs = api.named("output", "output_list")
    written = {
        name: _written(operand, "output" if name in outputs else "input")
        for name, operand in zip(names, row.tensors, strict=True)
    }
    written |= dict(zip(scalars, row.scalars, strict=False))
    # ttk passes null for an array that the row leaves out, and keeps other keys for its scripts.
    written |= {name: None for name in api.named(*ARRAYS) if api.parameters[name].default is None}
    ignored = [key for key in row.attributes if not foreign.parameter_named(api, key)]
    attributes = {key: value for key, value in row.attributes.items() if key not in ignored}
    return foreign.with_attributes(api, written, attributes) | {foreign.IGNORED: ignored}


def _written(operand: Operand, side: str) -> Any:
    """As a case file gives it."""
    if operand is None:
        return None
    if isinstance(operand, tuple):
        return [_written(member, side) for member in operand]
    given = dict(vars(operand))
    for what in ("shape", "format"):
        if given.pop(f"ori_{what}") not in (None, given[what]):
            problem = f"differs from `{side}_{what}s`, and an aclnn tensor has only one."
            raise fields.FieldError(f"{side}_ori_{what}s", problem)
    if side == "output":
        del given["values"]
    return {key: value for key, value in given.items() if value is not None}
