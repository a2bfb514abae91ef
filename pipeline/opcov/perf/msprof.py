"""Reading msprof's `op_summary_*.csv` and `OpBasicInfo.csv`: one row per kernel launch."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from opcov.support import tables
from opcov.support.errors import OpcovError

Shape = tuple[int, ...]

_FILE_PATTERNS = ("op_summary*.csv", "OpBasicInfo*.csv")
_NAME, _DURATION = "opname", "taskdurationus"
# What a spreadsheet's closing row is called.
_TOTALS = ("total", "grandtotal", "合计", "总计")
_MISSING = ("", "N/A", "NA")
_NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]{0,20})?([eE][+-]?[0-9]{1,2})?")
_SHAPE = re.compile(r"([0-9]{1,12}(,[0-9]{1,12}){0,15})?")


@dataclass(frozen=True)
class Tensors:
    """Empty where the profile did not record them."""

    shapes: tuple[Shape, ...] = ()
    dtypes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Launch:
    name: str
    device: str
    start: Decimal | None
    microseconds: float
    inputs: Tensors
    outputs: Tensors
    megahertz: float | None = None
    flaw: str | None = None
    """Why the row cannot be read. Only its name and its place in the order are then known."""


def locate(path: Path) -> Path:
    """The file itself, or the one summary below a profile folder."""
    if not path.is_dir():
        return path
    found = sorted(file for pattern in _FILE_PATTERNS for file in path.rglob(pattern))
    if len(found) != 1:
        listed = "".join(f"\n  {file}" for file in found[:10])
        raise OpcovError(
            f"{path} holds {len(found)} files named {' or '.join(_FILE_PATTERNS)}.{listed}",
            "Name the one to read.",
        )
    return found[0]


def read_launches(path: Path) -> list[Launch]:
    """In the order they ran on each device."""
    no_header = OpcovError(
        f"{path} has no columns `Op Name` and `Task Duration(us)`.",
        "Name msprof's op_summary_*.csv or OpBasicInfo.csv.",
    )
    rows = tables.read_rows(path, {_NAME, _DURATION}.issubset, no_header, _key)
    launches = [_launch(row, path) for row in rows if _key(row.cells.get(_NAME, "")) not in _TOTALS]
    if not launches:
        raise OpcovError(
            f"{path} lists no kernel launch.", "Profile a run that calls the operator."
        )
    timed = all(launch.start is not None for launch in launches if not launch.flaw)
    return sorted(launches, key=lambda launch: (launch.device, (timed and launch.start) or 0))


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower().replace("µ", "u").replace("μ", "u"))


def _launch(read: tables.Row, path: Path) -> Launch:
    row, place = read.cells, f"{path}, line {read.line}"
    name, device = row.get(_NAME, ""), row.get("deviceid", "")
    written_start, clock = row.get("taskstarttimeus", ""), row.get("currentfreq", "")
    clock = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", clock)
    start = Decimal(written_start) if _NUMBER.fullmatch(written_start) else None
    try:
        if read.problem or read.short:
            raise ValueError(read.problem or "the row ends before the last heading")
        if not name:
            raise ValueError("the launch has no `Op Name`")
        duration = row.get(_DURATION, "")
        if not _NUMBER.fullmatch(duration) or not float(duration):
            raise ValueError(f"the duration `{duration}` is not a positive number")
        inputs, outputs = _tensors(row, "input"), _tensors(row, "output")
    except ValueError as error:
        return Launch(name, device, start, 0, Tensors(), Tensors(), flaw=f"{place}: {error}.")
    megahertz = float(clock) if _NUMBER.fullmatch(clock) else None
    return Launch(name, device, start, float(duration), inputs, outputs, megahertz)


def _tensors(row: dict[str, str], side: str) -> Tensors:
    written = row.get(f"{side}shapes", "")
    if written.upper() in _MISSING:
        return Tensors()
    shapes = re.sub(r'["\s\[\]]', "", written).split(";")
    if not all(map(_SHAPE.fullmatch, shapes)):
        raise ValueError(f"`{written}` is not a list of shapes, such as 2,3;2,3")
    dtypes = row.get(f"{side}datatypes", "").upper().replace("DT_", "")
    return Tensors(
        tuple(tuple(int(size) for size in shape.split(",") if size) for shape in shapes),
        () if dtypes in _MISSING else tuple(name.strip() for name in dtypes.split(";")),
    )
