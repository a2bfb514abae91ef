"""Tables as spreadsheets save them: CSV with any usual separator, and .xlsx."""

import contextlib
import csv
import io
import itertools
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opcov.support import storage
from opcov.support.errors import OpcovError

MAX_COLUMNS = 1000
_SEPARATORS = ",;\t|"
_LINE = re.compile(r".*\n|.+")
_HEADER_WITHIN_ROWS = 50
_MAX_UNPACKED_BYTES = 4 * storage.MAX_TEXT_BYTES

_Records = Iterator[tuple[int, Sequence[str], str]]
"""The line, the cells, and what is wrong with them."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """Those that are not empty, by heading."""
    problem: str = ""
    """Why its cells may stand under the wrong headings."""
    short: bool = False
    """It ends before the last heading."""


def column_key(heading: str) -> str:
    """`Tensor dtypes` is `tensor_dtypes`."""
    return re.sub(r"[\s-]+", "_", heading.strip().strip('"').lower())


def read_rows(
    path: Path,
    is_header: Callable[[list[str]], bool],
    no_header: OpcovError,
    key: Callable[[str], str] = column_key,
) -> Iterator[Row]:
    """The rows below the first that `is_header` accepts, given its headings as `key` spells them.

    Titles may stand above it. Empty rows and repeats of the header are skipped.
    """
    for records in _readings(path):
        for _, cells, _ in itertools.islice(records, _HEADER_WITHIN_ROWS):
            if len(cells) <= MAX_COLUMNS and is_header(header := [key(cell) for cell in cells]):
                return _rows(path, header, records, key)
    raise no_header


def _readings(path: Path) -> Iterator[_Records]:
    if path.suffix.lower() == ".xlsx":
        yield from _sheets(path)
        return
    text = storage.read_text(path)
    csv.field_size_limit(storage.MAX_TEXT_BYTES)
    for separator in _SEPARATORS:
        yield _csv(text, separator)


def _csv(text: str, separator: str) -> _Records:
    """A row with faulty quotes is taken to end with its line, so that it swallows no other."""
    position = line = 0
    while position < len(text):
        lines = (found[0] for found in _LINE.finditer(text, position))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                done = reader.line_num
                yield line + done, cells, ""
            return
        except csv.Error as error:
            faulty = next(itertools.islice(_LINE.finditer(text, position), done, None))
            position, line = faulty.end(), line + done + 1
            cells = next(csv.reader([faulty[0]], delimiter=separator, skipinitialspace=True))
            yield line, cells, f"its quotes are not valid CSV ({error})"


def _sheets(path: Path) -> Iterator[_Records]:
    """Each in turn, with every cell as text."""
    import openpyxl

    def records(sheet: Any) -> _Records:
        with _as_workbook(path):
            # Some writers state the sheet's size wrongly.
            sheet.reset_dimensions()
            for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
                yield line, ["" if cell is None else str(cell) for cell in cells], ""

    content = io.BytesIO(storage.read_bytes(path))
    with _as_workbook(path), warnings.catch_warnings():
        if sum(part.file_size for part in zipfile.ZipFile(content).filelist) > _MAX_UNPACKED_BYTES:
            raise ValueError(f"unpacked, it is over the limit of {_MAX_UNPACKED_BYTES >> 20} MiB")
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
    return map(records, book.worksheets)


@contextlib.contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        LookupError,
        SyntaxError,
        TypeError,
    ) as error:
        raise OpcovError(
            f"{path} cannot be read as a workbook: {error}.", "Save it again as .xlsx or CSV."
        ) from None


def _rows(
    path: Path, header: list[str], records: _Records, key: Callable[[str], str]
) -> Iterator[Row]:
    for heading in filter(None, header):
        if header.count(heading) > 1:
            raise OpcovError(f"{path} has the column `{heading}` twice.", "Keep one of them.")
    width = max(place for place, heading in enumerate(header, 1) if heading)
    for line, cells, problem in records:
        if not (problem or any(cells)):
            continue
        pairs = zip(header, map(str.strip, cells), strict=False)
        named = {heading: cell for heading, cell in pairs if cell}
        if named.pop("", "") or any(map(str.strip, cells[len(header) :])):
            problem = problem or "a cell stands under no heading"
        if problem or any(key(cell) != heading for heading, cell in named.items()):
            yield Row(line, named, problem, short=len(cells) < width)
