"""CSV files as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator

from opcov.support import storage
from opcov.support.errors import OpcovError

Table = list[tuple[int, dict[str, str]]]
"""For each row, its line and its cells that are not empty, by column in lower case."""

_SEPARATORS = ",;\t|"
_SHAPE_COLUMN = re.compile(r"(\w+\.)?shape|input_shapes|tensor_view_shapes")
_MAX_TITLE_ROWS = 30


def read_table(text: str, origin: str) -> Table:
    """The header is the first row that has a column of shapes; titles may stand above it."""
    csv.field_size_limit(storage.MAX_TEXT_BYTES)
    lines = io.StringIO(text).readlines()
    for above, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        for separator in _SEPARATORS:
            header = [_column(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
            if any(map(_SHAPE_COLUMN.fullmatch, header)):
                return list(_rows(header, lines, above + 1, separator, origin))
    raise OpcovError(
        f"{origin} has no header with a column `shape`, `input_shapes` or `tensor_view_shapes`.",
        "See docs/case-files.md for the columns.",
    )


def _column(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().strip('"').lower())


def _rows(
    header: list[str], lines: list[str], start: int, separator: str, origin: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for column in filter(None, header):
        if header.count(column) > 1:
            raise OpcovError(f"{origin} has the column `{column}` twice.", "Keep one of them.")
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            line = start + reader.line_num
            cells = {place: cell.strip() for place, cell in enumerate(row) if cell.strip()}
            if any(place >= len(header) or not header[place] for place in cells):
                raise OpcovError(
                    f"{origin}, line {line}: a cell stands under no heading.",
                    f"Name its column, or put quotes around cells that hold a `{separator}`.",
                )
            named = {header[place]: cell for place, cell in cells.items()}
            if any(_column(cell) != column for column, cell in named.items()):
                yield line, named
    except csv.Error as error:
        place = f"{origin}, line {start + reader.line_num}"
        raise OpcovError(f"{place} is not valid CSV: {error}.", "Check its quotes.") from None
