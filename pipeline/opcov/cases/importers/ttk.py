"""ttk's CSV files, in the kernel form and the aclnn form. Cells are Python literals."""

import ast
import functools
import warnings
from collections.abc import Mapping
from typing import Any

from opcov.cases import fields
from opcov.cases.importers.foreign import Call, Fields, Row, required, uniform

SHAPE_COLUMNS = {"input_shapes", "tensor_view_shapes"}
_DEFAULT_RANGE = (-2, 2)
_MAX_CELL_LENGTH = 10_000
_UNREPRESENTED = ("manual_input_binaries", "manual_golden_binaries", "tensor_list_distribution")


def ttk_row(line: int, row: Mapping[str, str]) -> Row:
    operator = row.get("api_name") or row.get("op_name", "")
    return Row(
        f"line {line}", row.get("testcase_name", ""), operator, functools.partial(_call, row)
    )


def _literal(node: ast.expr) -> Any:
    """Like `ast.literal_eval`, but a bare word such as `inf` is kept as text."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return name
        case ast.UnaryOp(ast.USub(), ast.Constant(value) | ast.Name(value)):
            return f"-{value!s}"
        case ast.Tuple(elements) | ast.List(elements):
            return [_literal(element) for element in elements]
        case ast.Dict(keys, values) if all(keys):
            return {str(_literal(k)): _literal(v) for k, v in zip(keys, values, strict=True) if k}
    raise SyntaxError


def _cell(row: Mapping[str, str], column: str, default: Any = None) -> Any:
    if column not in row and default is not None:
        return default
    # ttk writes a scalar's shape as (,) too.
    text = required(row, column).replace("(,)", "()")
    if len(text) > _MAX_CELL_LENGTH:
        raise fields.FieldError(column, f"is past the limit of {_MAX_CELL_LENGTH:,} characters.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _literal(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise fields.FieldError(column, f"{fields.shown(text)} is not a plain literal.") from None


def _groups(row: Mapping[str, str], column: str, default: Any = None) -> list[Any]:
    """A tuple of tuples, which is `((4, 8))` when its comma was forgotten."""
    groups = fields.items(_cell(row, column, default))
    is_flat = groups and not any(group is None or isinstance(group, list) for group in groups)
    return [groups] if is_flat else groups


def _each(values: list[Any], count: int, column: str) -> list[Any]:
    """One value stands for every tensor."""
    if len(values) == 1:
        return values * count
    if len(values) < count:
        raise fields.FieldError(column, f"has {len(values)} entries for {count} tensors.")
    return values[:count]


def _tensors(row: Mapping[str, str], shapes_column: str, prefix: str) -> list[Fields]:
    shapes = _groups(row, shapes_column)
    tensors: list[Fields] = [{"shape": shape} for shape in shapes]
    columns = {
        "dtype": (f"{prefix}_dtypes", fields.items(_cell(row, f"{prefix}_dtypes"))),
        "format": (f"{prefix}_formats", fields.items(_cell(row, f"{prefix}_formats", []))),
        "strides": (f"{prefix}_view_strides", _groups(row, f"{prefix}_view_strides", [])),
        "offset": (
            f"{prefix}_view_offsets",
            fields.items(_cell(row, f"{prefix}_view_offsets", [])),
        ),
    }
    for key, (column, values) in columns.items():
        if values or key == "dtype":
            for tensor, value in zip(tensors, _each(values, len(shapes), column), strict=True):
                tensor[key] = value
    return tensors


def _call(row: Mapping[str, str]) -> Call:
    with fields.field("is_enabled"):
        if not fields.flag(row.get("is_enabled", True)):
            raise ValueError("the row is switched off.")
    for column in _UNREPRESENTED:
        if _cell(row, column, []):
            raise fields.FieldError(column, "has no counterpart in our cases.")
    kernel_form = "tensor_view_shapes" not in row
    if kernel_form:
        inputs = _tensors(row, "input_shapes", "input")
        outputs = _tensors(row, "output_shapes", "output") if "output_shapes" in row else []
    else:
        inputs, outputs = _split_outputs(row, _tensors(row, "tensor_view_shapes", "tensor"))
    ranges = _groups(row, "input_data_ranges", []) or [_DEFAULT_RANGE]
    with fields.field("input_data_ranges"):
        for place, tensor in enumerate(inputs):
            tensor["values"] = uniform(ranges[min(place, len(ranges) - 1)] or _DEFAULT_RANGE, 0)
    attributes = _cell(row, "attributes", {})
    with fields.field("attributes"):
        attributes = fields.mapping(attributes)
    extra = {"note": row.get("remark", ""), **_tolerance(row)}
    return Call(inputs, outputs, attributes, _scalars(row), extra, kernel_form)


def _split_outputs(
    row: Mapping[str, str], tensors: list[Fields]
) -> tuple[list[Fields], list[Fields]]:
    if "inplace" in row.get("api_name", "").lower():
        return tensors, []
    indexes = fields.items(_cell(row, "output_tensor_indexes", [-1]))
    with fields.field("output_tensor_indexes"):
        places = [fields.integer(index, lowest=-len(tensors)) for index in indexes]
        if any(place >= len(tensors) for place in places):
            raise ValueError("names a tensor that the row does not have.")
    outputs = {place % len(tensors) for place in places}
    inputs = [tensor for place, tensor in enumerate(tensors) if place not in outputs]
    return inputs, [tensors[place] for place in sorted(outputs)]


def _scalars(row: Mapping[str, str]) -> list[Fields]:
    """A scalar takes the upper end of its range."""
    scalars = [{"dtype": dtype} for dtype in fields.items(_cell(row, "scalar_dtypes", []))]
    ranges = _groups(row, "scalar_data_ranges", [])
    for place, bounds in enumerate(ranges):
        if place == len(scalars):
            scalars.append({})
        if bounds:
            scalars[place]["value"] = fields.items(bounds)[-1]
    return scalars


def _tolerance(row: Mapping[str, str]) -> Fields:
    """The pair is a relative tolerance and the share of elements that may miss it."""
    pairs = _groups(row, "precision_tolerances", [])
    if not pairs or not pairs[0]:
        return {}
    if len(fields.items(pairs[0])) != 2:
        raise fields.FieldError("precision_tolerances", "is not a pair of numbers.")
    rtol, fraction = pairs[0]
    atol = next(iter(fields.items(_cell(row, "absolute_precision", 0))), 0)
    return {"tolerance": {"rule": "rounded", "rtol": rtol, "atol": atol, "fraction": fraction}}
