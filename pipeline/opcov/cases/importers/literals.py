"""The cells of a ttk table, which are Python literals."""

import ast
import warnings
from collections.abc import Mapping
from typing import Any

from opcov.api import fields
from opcov.cases.importers.foreign import required

_MAX_CELL_LENGTH = 10_000


def cell(row: Mapping[str, str], column: str, default: Any = None) -> Any:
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


def entries(row: Mapping[str, str], column: str) -> list[Any]:
    """A tuple of plain values, or none if the cell is empty."""
    value = cell(row, column, [])
    return [] if value in (None, {}) else fields.items(value)


def groups(row: Mapping[str, str], column: str) -> list[Any]:
    """A tuple of tuples, which is `((4, 8))` when its comma was forgotten."""
    listed = entries(row, column)
    is_flat = any(group is not None for group in listed) and not any(
        isinstance(group, list) for group in listed
    )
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
