"""Reading a row of a ttk table, in the kernel form or the aclnn form. It needs no API."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from opcov.api import fields
from opcov.api.dtypes import dtype_name
from opcov.api.patterns import Pattern, read_pattern
from opcov.api.tolerances import Tolerance, read_limits
from opcov.cases.importers import foreign

SHAPE_COLUMNS = {"input_shapes", "stc_inputs", "tensor_view_shapes"}
_DEFAULT_RANGE = (-2, 2)
_ATTRIBUTES = ("attributes", *(f"attributes{number}" for number in range(1, 10)))
_READ = {
    *("testcase_name", "api_name", "op_name", "is_enabled", "soc_series", "remark", *_ATTRIBUTES),
    *("input_data_ranges", "precision_tolerances", "absolute_precision", "const_input_indexes"),
    *("tensor_view_shapes", "tensor_view_strides", "tensor_view_offsets", "tensor_storage_shapes"),
    *("tensor_dtypes", "tensor_formats", "output_tensor_indexes", "output_inplace_indexes"),
    *("scalar_dtypes", "scalar_data_ranges", "output_shape_unknown_indexes"),
    *(
        f"{side}_{what}"
        for side in ("input", "output")
        for what in ("shapes", "dtypes", "formats", "ori_shapes", "ori_formats")
    ),
}
_LABELS = {"network_name", "priority", "dump_file_prefix"}
_OF_TTK = re.compile(r"(manual|batch|tensor|scalar|input|output|stc|dyn|other)_\w+")
# For each of today's columns, the older form's without the constant inputs, and with them.
_OLDER_INPUTS = {
    "input_shapes": ("stc_inputs", "dyn_inputs"),
    "input_ori_shapes": ("stc_ori_inputs", "dyn_ori_inputs"),
    "input_dtypes": ("stc_input_dtypes", "dyn_input_dtypes"),
    "input_formats": ("stc_input_formats", "dyn_input_formats"),
    "input_ori_formats": ("stc_input_ori_formats", "dyn_input_ori_formats"),
    "input_data_ranges": ("input_data_ranges", ""),
}
_RENAMED = {
    "stc_outputs": "output_shapes",
    "stc_ori_outputs": "output_ori_shapes",
    "other_compilation_params": "attributes",
    "other_runtime_params": "attributes1",
}
_FOLLOWS_THE_INPUTS = "ELEWISE"
_MAX_CELL_LENGTH = 10_000

Cells = Mapping[str, str]


@dataclass(frozen=True)
class TtkTensor:
    shape: fields.Shape | None
    """None for an output that has the inputs' broadcast shape."""
    dtype: str
    format: str = "ND"
    values: Pattern | None = None
    """None for a kernel's output. The aclnn form gives every tensor a range."""
    strides: fields.Shape | None = None
    offset: int = 0
    storage_shape: fields.Shape | None = None
    ori_shape: fields.Shape | None = None
    """Before a conversion of the format, if the row gives it, as with `ori_format`."""
    ori_format: str | None = None


Operand = TtkTensor | tuple[TtkTensor | None, ...] | None
"""A tensor, a list of them, or None for an optional one that is left out."""


@dataclass(frozen=True)
class TtkRow:
    attributes: dict[str, Any]
    """By name. A key may also name a tensor or a scalar, and give its values."""
    tolerances: tuple[Tolerance, ...]
    """For each output that has one."""
    in_place: tuple[int, ...]
    remark: str


@dataclass(frozen=True)
class KernelRow(TtkRow):
    inputs: tuple[Operand, ...]
    """In the OpDef's order, as are the outputs."""
    outputs: tuple[Operand, ...]
    constant_inputs: tuple[int, ...]


@dataclass(frozen=True)
class AclnnRow(TtkRow):
    tensors: tuple[Operand, ...]
    """In the API's order, outputs included."""
    output_indexes: tuple[int, ...]
    scalars: tuple[Any, ...]
    """Each as a case file gives it: a dtype and a value, a list of those, or None."""


def own_columns(columns: Iterable[str]) -> list[str]:
    """Those that mean nothing to ttk either."""
    return [c for c in columns if c not in _READ | _LABELS and not _OF_TTK.fullmatch(c)]


def chips_of(row: Cells) -> tuple[str, ...]:
    """Those that the row is for. A leading `-` excludes one."""
    # Early releases call the 950 so.
    listed = re.sub(r"910_95\b", "950", row.get("soc_series", ""))
    return tuple(re.findall(r"-?\w+", re.sub(r"\bNone\b", "", listed)))


def in_current_form(row: Cells) -> dict[str, str]:
    """The older form describes each launch twice: with static shapes, and with dynamic ones."""
    if "stc_inputs" not in row:
        return dict(row)
    cells = {_RENAMED.get(column, column): text for column, text in row.items()}
    constants, count = _indexes(row, "const_input"), len(_groups(row, "stc_inputs"))
    lengths = list(map(fields.integer, _entries(row, "stc_input_as_list_distribution")))
    for column, (static, dynamic) in _OLDER_INPUTS.items():
        read = _groups if column.endswith(("shapes", "ranges")) else _entries
        values, whole = read(row, static), read(row, dynamic)
        if values:
            values, whole = _each(values, count), _each(whole, count + len(constants))
            for place in sorted(place for place in constants if 0 <= place < len(whole)):
                values.insert(place, whole[place])
        cells[column] = repr(_in_lists(values or whole, lengths))
    return {column: text for column, text in cells.items() if column[:4] not in ("stc_", "dyn_")}


def _in_lists(values: list[Any], lengths: list[int]) -> list[Any]:
    """A length of 0 is a tensor that is in no list."""
    grouped = []
    for length in lengths:
        if values:
            grouped.append(values[:length] if length > 0 else values[0])
            values = values[max(length, 1) :]
    return grouped + values


def read_row(row: Cells) -> KernelRow | AclnnRow:
    """A ValueError says why the row cannot be used."""
    with fields.field("is_enabled"):
        if not fields.flag(row.get("is_enabled", True)):
            raise ValueError("the row is switched off.")
    for column in row:
        if column not in _READ and _OF_TTK.fullmatch(column) and _entries(row, column):
            if "binaries" in column:
                raise fields.FieldError(column, "data files are not read.")
            raise fields.FieldError(column, "our cases have no such thing.")
    attributes: dict[str, Any] = {}
    for column in _ATTRIBUTES:
        given = _cell(row, column) or {}
        with fields.field(column):
            fields.mapping(given)  # Only to check it: a golden takes names in their own case.
        attributes |= given
    common = attributes, _tolerances(row), _indexes(row, "output_inplace"), row.get("remark", "")
    if "tensor_view_shapes" in row:
        tensors = _operands(row, "tensor", _groups(row, "tensor_view_shapes"))
        return AclnnRow(*common, tensors, _indexes(row, "output_tensor"), _scalars(row))
    shapes = _groups(row, "output_shapes")
    if shapes == [[_FOLLOWS_THE_INPUTS]]:
        with fields.field("output_dtypes"):
            dtypes = list(map(dtype_name, _entries(row, "output_dtypes")))
        outputs: tuple[Operand, ...] = tuple(TtkTensor(None, dtype) for dtype in dtypes)
    else:
        outputs = _operands(row, "output", shapes)
    inputs = _operands(row, "input", _groups(row, "input_shapes"))
    return KernelRow(*common, inputs, outputs, _indexes(row, "const_input"))


def _indexes(row: Cells, of: str) -> tuple[int, ...]:
    listed = _entries(row, f"{of}_indexes")
    with fields.field(f"{of}_indexes"):
        return tuple(fields.integer(index) for index in listed if index is not None)


def _operands(row: Cells, prefix: str, shapes: list[Any]) -> tuple[Operand, ...]:
    """For each shape a tensor, a list of them where it is nested once more, or None."""
    columns: dict[str, tuple[str, Callable[[Any], Any]]] = {
        "shape": ("tensor_view_shapes" if prefix == "tensor" else f"{prefix}_shapes", fields.sizes),
        "dtype": (f"{prefix}_dtypes", dtype_name),
        "format": (f"{prefix}_formats", _format),
        "strides": (f"{prefix}_view_strides", _sizes_if_any),
        "offset": (f"{prefix}_view_offsets", fields.integer),
        "storage_shape": (f"{prefix}_storage_shapes", _sizes_if_any),
        "ori_shape": (f"{prefix}_ori_shapes", _sizes_if_known),
        "ori_format": (f"{prefix}_ori_formats", _format),
        **({} if prefix == "output" else {"values": ("input_data_ranges", _pattern)}),
    }
    lists = [shape if _is_nested(shape) else [shape] for shape in shapes]
    found: list[list[dict[str, Any]]] = [[{} for _ in members] for members in lists]
    for key, (column, read) in columns.items():
        of_tuples = read in (fields.sizes, _sizes_if_any, _sizes_if_known, _pattern)
        values = _groups(row, column) if of_tuples else _entries(row, column)
        with fields.field(column):
            for members, given, value in zip(lists, found, _each(values, len(lists)), strict=True):
                for_each = _is_nested(value) if of_tuples else isinstance(value, list)
                parts = _each(value if for_each else [value], len(members))
                for shape, member, part in zip(members, given, parts, strict=True):
                    if shape is not None and (part is not None or key == "values"):
                        member[key] = read(part)
                    elif shape is not None and key == "dtype":
                        raise ValueError("has fewer entries than there are tensors.")
    tensors = [tuple(TtkTensor(**one) if one else None for one in given) for given in found]
    return tuple(
        members if _is_nested(shape) else members[0]
        for shape, members in zip(shapes, tensors, strict=True)
    )


def _each(values: list[Any], count: int) -> list[Any]:
    """One value stands for all. Of several, those that are missing have ttk's default."""
    return values * count if len(values) == 1 else (values + [None] * count)[:count]


def _is_nested(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


def _sizes_if_any(value: Any) -> fields.Shape | None:
    return fields.sizes(value) or None


def _sizes_if_known(value: Any) -> fields.Shape | None:
    return None if {"-1", "-2"} & set(map(str, fields.items(value))) else fields.sizes(value)


def _format(value: Any) -> str:
    return fields.word(value).upper()


def _range(given: Any) -> tuple[list[Any], list[Any]]:
    """Its ends, and the further numbers that must occur."""
    numbers = fields.items(given) if given not in (None, []) else [None]
    ends = zip((numbers * 2)[:2], _DEFAULT_RANGE, strict=True)
    return [usual if end is None else end for end, usual in ends], numbers[2:]


def _pattern(given: Any) -> Pattern:
    ends, further = _range(given)
    pattern = foreign.uniform(ends, 0)
    return read_pattern(
        (pattern if isinstance(pattern, dict) else {"constant": pattern}) | {"first": further}
    )


def _scalars(row: Cells) -> tuple[Any, ...]:
    """The dtypes say how many there are: ttk writes a default range into rows that have none."""
    dtypes, ranges = _entries(row, "scalar_dtypes"), _groups(row, "scalar_data_ranges")
    draws = foreign.draws_for(row.get("testcase_name", ""))

    def scalar(dtype: Any, given: Any) -> Any:
        if isinstance(dtype, list):
            return list(
                map(scalar, dtype, _each(given if _is_nested(given) else [given], len(dtype)))
            )
        if dtype is None:
            return None
        ends, further = _range(given)
        return {
            "dtype": dtype,
            "value": foreign.drawn(further[:1] or ends, dtype_name(dtype), draws),
        }

    with fields.field("scalar_data_ranges"):
        return tuple(map(scalar, dtypes, _each(ranges, len(dtypes))))


def _tolerances(row: Cells) -> tuple[Tolerance, ...]:
    """A pair is a relative tolerance and the share of elements that may miss it."""
    groups, absolute = _groups(row, "precision_tolerances"), _entries(row, "absolute_precision")
    pairs = [pair for one in groups if one for pair in (one if _is_nested(one) else [one]) if pair]
    with fields.field("precision_tolerances"):
        if any(len(fields.items(pair)) != 2 for pair in pairs):
            raise ValueError("is not a pair of numbers.")
        if any(fields.real(fraction or 0) >= 1 for _, fraction in pairs):
            return ()  # Any output would pass. ttk does not use such a pair unless asked to.
        atols = foreign.flat(absolute)
        count = max(len(pairs), len(atols)) if len(pairs) == 1 else len(pairs)
        return tuple(
            read_limits({"rule": "rounded", "rtol": rtol, "atol": atol or 0, "fraction": fraction})
            for (rtol, fraction), atol in zip(_each(pairs, count), _each(atols, count), strict=True)
        )


def _cell(row: Cells, column: str) -> Any:
    """Cells are Python literals. None for an empty one."""
    if column not in row:
        return None
    # ttk writes a scalar's shape as (,) too.
    text = row[column].replace("(,)", "()")
    if len(text) > _MAX_CELL_LENGTH:
        raise fields.FieldError(column, f"is past the limit of {_MAX_CELL_LENGTH:,} characters.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _literal(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise fields.FieldError(column, f"{fields.shown(text)} is not a plain literal.") from None


def _entries(row: Cells, column: str) -> list[Any]:
    """A tuple of plain values, or none if the cell is empty."""
    value = _cell(row, column)
    return [] if value in (None, {}) else fields.items(value)


def _groups(row: Cells, column: str) -> list[Any]:
    """A tuple of tuples, which is `((4, 8))` when its comma was forgotten."""
    listed = _entries(row, column)
    is_flat = any(group is not None for group in listed) and not _is_nested(listed)
    return [listed] if is_flat else listed


def _literal(node: ast.expr) -> Any:
    """Like `ast.literal_eval`, but a bare word such as `inf` is kept as text."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) | ast.Call(ast.Name("float"), [ast.Constant(str(name))], []):
            return name
        case ast.UnaryOp(ast.UAdd(), operand):
            return _literal(operand)
        case ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name() | ast.Call() as operand):
            return f"-{_literal(operand)!s}"
        case ast.Tuple(elements) | ast.List(elements):
            return [_literal(element) for element in elements]
        case ast.Dict(keys, values) if all(keys):
            return {str(_literal(k)): _literal(v) for k, v in zip(keys, values, strict=True) if k}
    raise SyntaxError
