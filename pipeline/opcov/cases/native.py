"""Our own case files, in YAML and in CSV."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from opcov.api import fields
from opcov.api.description import Description, api_key
from opcov.cases import matrix
from opcov.cases.builder import COMMON_KEYS, build_case
from opcov.cases.model import Case
from opcov.cases.writer import FORMAT, FORMULA_STARTS, TEXT_COLUMNS
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.tables import Row

_MAX_PROBLEMS = 5
_OTHER_KEYS = ("format", "matrix", "expand", "atol", "rtol", "seed", "range", "input", "output")
_RUN_FACTS = ("signatures", "added_to")
_NEXT_STEP = "Correct that; docs/cases.md describes the fields."


def parse_yaml_cases(description: Description, text: str, origin: str, operator: str) -> list[Case]:
    document = storage.parse_yaml(text, origin, as_text=True) or {}
    try:
        top = fields.mapping({"cases": document} if isinstance(document, list) else document)
        _check_format(top.get("format", FORMAT))
        fields.check_keys(top, ["format", "operator", "defaults", "cases", *_RUN_FACTS])
        with fields.field("defaults"):
            defaults = fields.mapping(top.get("defaults") or {})
        if not isinstance(entries := top.get("cases") or [], list):
            raise fields.FieldError("cases", "must be a list: start each case with `- `.")
    except ValueError as error:
        raise OpcovError(f"{origin}: {error}", _NEXT_STEP) from None
    if api_key(top.get("operator") or operator) != api_key(operator):
        raise OpcovError(
            f"{origin} holds cases for {top['operator']}, and the operator is {operator}.",
            f"Add --op {top['operator']}.",
        )
    placed = ((f"case {number}", entry) for number, entry in enumerate(entries, 1))
    return _build_all(description, defaults, placed, origin)


def parse_csv_cases(
    description: Description, rows: Iterable[Row], origin: str
) -> tuple[list[Case], list[str]]:
    """The cases, and the columns that were ignored."""
    is_remark: dict[str, bool] = {}

    def entries() -> Iterator[tuple[str, Any]]:
        for row in rows:
            if row.problem:
                raise OpcovError(
                    f"{origin}, line {row.line}: {row.problem}.",
                    "Name every column, and put quotes around cells that hold the separator.",
                )
            for column in row.cells:
                if column not in is_remark:
                    is_remark[column] = _is_remark(description, column)
            cells = {column: cell for column, cell in row.cells.items() if not is_remark[column]}
            yield f"line {row.line}", _row_fields(cells, f"{origin}, line {row.line}")

    return _build_all(description, {}, entries(), origin), [*filter(is_remark.get, is_remark)]


def _is_remark(description: Description, column: str) -> bool:
    """A column of the user's own. One that may be a field's misspelt name is refused instead."""
    keys = [*COMMON_KEYS, *_OTHER_KEYS]
    for api in description.apis.values():
        for name, parameter in api.parameters.items():
            keys += [name, *map(str.lower, parameter.aliases)]
    words = [column, *re.split(r"[._]", column)]
    return not any(difflib.get_close_matches(word, keys, cutoff=0.7) for word in words)


def _check_format(written: object) -> None:
    if fields.word(written) not in (str(FORMAT), f"{FORMAT}.0"):
        raise fields.FieldError("format", f"this opcov reads format {FORMAT}, not {written}.")


def _row_fields(row: Mapping[str, str], place: str) -> dict[str, Any]:
    """Text columns are text. Any other cell holds what would follow the key in YAML."""
    written: dict[str, Any] = {}
    for column, cell in row.items():
        if column in TEXT_COLUMNS:
            guarded = cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS)
            written[column] = cell[1:] if guarded else cell
        elif cell.startswith(("[", "{", "'", '"')):
            written[column] = storage.parse_yaml(cell, f"{place}, field `{column}`", as_text=True)
        else:
            written[column] = cell
    try:
        _check_format(written.pop("format", FORMAT))
    except ValueError as error:
        raise OpcovError(f"{place}, {error}", _NEXT_STEP) from None
    return written


def _build_all(
    description: Description,
    defaults: Mapping[str, Any],
    entries: Iterable[tuple[str, Any]],
    origin: str,
) -> list[Case]:
    cases: list[Case] = []
    problems: list[str] = []
    budget = matrix.Budget(origin)
    for place, entry in entries:
        current = entry
        try:
            for current in matrix.expand(defaults, entry):
                cases.append(build_case(description, current))
                budget.spend(cases[-1])
        except ValueError as error:
            name = current.get("name") if isinstance(current, Mapping) else None
            problems.append(f"{origin}, {place}{f' ({name})' if name else ''}, {error}")
            if len(problems) == _MAX_PROBLEMS:
                break
    if problems:
        raise OpcovError("\n".join(problems), _NEXT_STEP)
    if not cases:
        raise OpcovError(f"{origin} holds no cases.", "Add one; docs/cases.md shows how.")
    return cases
