"""ttk's tables, in the kernel form and the aclnn form."""

import functools
import random
import re
from collections.abc import Iterable, Mapping
from typing import Any

from opcov.api import fields
from opcov.api.description import TENSOR_LISTS, TENSORS, Api
from opcov.api.dtypes import dtype_name
from opcov.cases.importers import foreign
from opcov.cases.importers.foreign import Fields, Row
from opcov.cases.importers.literals import cell, entries, groups
from opcov.support import tables

SHAPE_COLUMNS = {"input_shapes", "tensor_view_shapes"}
_DEFAULT_RANGE = (-2, 2)
_READ = {
    *("testcase_name", "api_name", "op_name", "is_enabled", "soc_series", "remark", "attributes"),
    *("input_data_ranges", "precision_tolerances", "absolute_precision", "const_input_indexes"),
    *("tensor_view_shapes", "tensor_view_strides", "tensor_view_offsets", "tensor_storage_shapes"),
    *("tensor_dtypes", "tensor_formats", "output_tensor_indexes", "output_inplace_indexes"),
    *("scalar_dtypes", "scalar_data_ranges"),
    *(
        f"{side}_{what}"
        for side in ("input", "output")
        for what in ("shapes", "dtypes", "formats", "ori_shapes", "ori_formats")
    ),
}
_LABELS = {"network_name", "priority", "dump_file_prefix"}
_OF_TTK = re.compile(r"(manual|batch|tensor|scalar|input|output|stc|dyn|other)_\w+")
_FOLLOWS_THE_INPUTS = "ELEWISE"

Cells = Mapping[str, str]


def ttk_row(row: tables.Row) -> Row:
    cells = row.cells
    return Row(
        place=f"line {row.line}",
        name=cells.get("testcase_name", ""),
        operator=cells.get("api_name") or cells.get("op_name", ""),
        read=functools.partial(_call, cells, row.problem),
        names_its_api="tensor_view_shapes" in cells,
        chips=tuple(re.findall(r"-?\w+", re.sub(r"\bNone\b", "", cells.get("soc_series", "")))),
    )


def own_columns(columns: Iterable[str]) -> list[str]:
    """Those that mean nothing to ttk either."""
    return [c for c in columns if c not in _READ | _LABELS and not _OF_TTK.fullmatch(c)]


def _call(row: Cells, problem: str, api: Api) -> Fields:
    if problem:
        raise ValueError(f"{problem}.")
    with fields.field("is_enabled"):
        if not fields.flag(row.get("is_enabled", True)):
            raise ValueError("the row is switched off.")
    for column in row:
        if column not in _READ and _OF_TTK.fullmatch(column) and entries(row, column):
            why = (
                "data files are not read"
                if "binaries" in column
                else "our cases have no such thing"
            )
            raise fields.FieldError(column, f"{why}.")
    if entries(row, "output_inplace_indexes") and not api.in_place:
        raise fields.FieldError("output_inplace_indexes", "the API writes to none of its inputs.")
    attributes = cell(row, "attributes", {}) or {}
    with fields.field("attributes"):
        attributes = fields.mapping(attributes)
    form = _aclnn_call if "tensor_view_shapes" in row else _kernel_call
    return form(row, api, attributes) | {"note": row.get("remark", ""), **_tolerance(row)}


def _kernel_call(row: Cells, api: Api, attributes: Fields) -> Fields:
    for side in ("input", "output"):
        for what, read in (("shapes", groups), ("formats", entries)):
            before, after = read(row, f"{side}_ori_{what}"), read(row, f"{side}_{what}")
            usual = after or ["ND"]
            pairs = zip(before, usual * len(before) if len(usual) == 1 else usual, strict=False)
            if any(first not in (second, None) for first, second in pairs):
                problem = f"differs from `{side}_{what}`, and an aclnn tensor has only one."
                raise fields.FieldError(f"{side}_ori_{what}", problem)
    inputs = _tensors(row, "input", groups(row, "input_shapes"))
    _fill(row, inputs)
    constants = entries(row, "const_input_indexes")
    inputs = [tensor for place, tensor in enumerate(inputs) if place not in constants]
    shapes = groups(row, "output_shapes")
    if shapes == [[_FOLLOWS_THE_INPUTS]]:
        outputs = [{"dtype": dtype} for dtype in entries(row, "output_dtypes")]
    else:
        outputs = _tensors(row, "output", shapes)
    return foreign.kernel_call(api, inputs, outputs, attributes)


def _aclnn_call(row: Cells, api: Api, attributes: Fields) -> Fields:
    names = api.named(*TENSORS, *TENSOR_LISTS)
    tensors = _tensors(row, "tensor", groups(row, "tensor_view_shapes"))
    if len(tensors) != len(names):
        problem = f"has {len(tensors)} tensors, and the API takes {len(names)}."
        raise fields.FieldError("tensor_view_shapes", problem)
    with fields.field("output_tensor_indexes"):
        for index in entries(row, "output_tensor_indexes"):
            place = fields.integer(index, lowest=-len(names))
            if place >= len(names) or names[place] not in api.outputs:
                raise ValueError(f"{place} is not an output of the API.")
    written: Fields = dict(zip(names, tensors, strict=True))
    _fill(row, [written[name] for name in names if name not in api.named("output", "output_list")])
    return foreign.with_attributes(api, written | _scalars(row, api), attributes)


def _each(values: list[Any], count: int, column: str) -> list[Any]:
    """One value stands for every tensor."""
    if len(values) == 1:
        return values * count
    if len(values) < count:
        raise fields.FieldError(column, f"has {len(values)} entries for {count} tensors.")
    return values[:count]


def _is_nested(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


def _tensors(row: Cells, prefix: str, shapes: list[Any]) -> list[Any]:
    """For each shape a tensor, a list of them where it is nested once more, or None."""
    tensors: list[Any] = [
        [{"shape": one} for one in shape] if _is_nested(shape) else {"shape": shape}
        for shape in shapes
    ]
    columns = {
        "dtype": (f"{prefix}_dtypes", entries),
        "format": (f"{prefix}_formats", entries),
        "strides": (f"{prefix}_view_strides", groups),
        "offset": (f"{prefix}_view_offsets", entries),
        "storage_shape": (f"{prefix}_storage_shapes", groups),
    }
    for key, (column, read) in columns.items():
        values = read(row, column)
        if not values and (key != "dtype" or not shapes):
            continue
        for tensor, value in zip(tensors, _each(values, len(shapes), column), strict=True):
            members = fields.items(tensor)
            for_each = _is_nested(value) if read is groups else isinstance(value, list)
            parts = _each(value if for_each else [value], len(members), column)
            for member, part in zip(members, parts, strict=True):
                member.update({} if part is None else {key: part})
    return [None if shape is None else one for shape, one in zip(shapes, tensors, strict=True)]


def _fill(row: Cells, inputs: list[Any]) -> None:
    """The last range also serves any further inputs."""
    ranges = groups(row, "input_data_ranges") or [None]
    with fields.field("input_data_ranges"):
        for place, tensor in enumerate(inputs):
            given = ranges[min(place, len(ranges) - 1)]
            own = _ranges(given)
            for number, member in enumerate(fields.items(tensor or [])):
                member["values"] = _pattern(own[min(number, len(own) - 1)])


def _ranges(given: Any) -> list[Any]:
    """A list's members share one range, or have one each."""
    return given if _is_nested(given) else [given]


def _range(given: Any) -> tuple[list[Any], list[Any]]:
    """Its ends, and the further numbers that must occur."""
    numbers = fields.items(given) if given not in (None, []) else [None, None]
    ends = [
        usual if end is None else end for end, usual in zip(numbers, _DEFAULT_RANGE, strict=False)
    ]
    return ends, numbers[2:]


def _pattern(given: Any) -> Any:
    ends, further = _range(given)
    pattern = foreign.uniform(ends, 0)
    if not further:
        return pattern
    return (pattern if isinstance(pattern, dict) else {"constant": pattern}) | {"first": further}


def _scalars(row: Cells, api: Api) -> Fields:
    names = api.named("scalar", "scalar_list")
    dtypes, ranges = entries(row, "scalar_dtypes"), groups(row, "scalar_data_ranges")
    if (count := max(len(dtypes), len(ranges))) > len(names):
        raise ValueError(f"it has {count} scalars, and the API takes {len(names)}.")
    draws = foreign.draws_for(row.get("testcase_name", ""))
    scalars: Fields = {}
    with fields.field("scalar_data_ranges"):
        for place, name in enumerate(names[:count]):
            dtype = dtypes[place] if place < len(dtypes) else "float32"
            given = ranges[place] if place < len(ranges) else None
            if isinstance(dtype, list):
                own = _each(_ranges(given), len(dtype), "members")
                scalars[name] = [_scalar(*pair, draws) for pair in zip(dtype, own, strict=True)]
            else:
                scalars[name] = dtype and _scalar(dtype, given, draws)
    return scalars


def _scalar(dtype: Any, given: Any, draws: random.Random) -> Fields:
    ends, further = _range(given)
    return {"dtype": dtype, "value": foreign.drawn(further[:1] or ends, dtype_name(dtype), draws)}


def _tolerance(row: Cells) -> Fields:
    """For each output, a relative tolerance and the share of elements that may miss it."""
    pairs = [fields.items(pair) for pair in groups(row, "precision_tolerances") if pair]
    if any(len(pair) != 2 for pair in pairs):
        raise fields.FieldError("precision_tolerances", "is not a pair of numbers.")
    tolerances = [
        {"rule": "rounded", "rtol": rtol, "atol": atol, "fraction": fraction}
        for rtol, fraction in pairs
        for atol in entries(row, "absolute_precision") or [0]
    ]
    return foreign.one_tolerance(tolerances, "precision_tolerances")
