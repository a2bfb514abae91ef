"""The structs that a kernel is given for its tiling's `BEGIN_TILING_DATA_DEF` records."""

import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from opcov.support import resources

LIBRARY_RECORDS = resources.HOSTKIT / "ascendc/pkg_inc/kernel_tiling/kernel_tiling.h"
# An optiling::TilingNote.
_NOTE = re.compile(rb"opcov tiling\0{4}(.{16})([ -~]+)", re.S)
_DECLARED = re.compile(rb"DeclaredTilingILm(\d+)E")


class _Field(NamedTuple):
    kind: str
    name: str
    type: str
    length: int


@dataclass(frozen=True)
class TilingStructs:
    default: str | None
    """The one that GET_TILING_DATA reads."""
    declarations: str


def tiling_structs(op_type: str, objects: Iterable[Path]) -> TilingStructs:
    """From the notes in the compiled tiling, where the length of every array is a number."""
    records: dict[str, list[_Field]] = {}
    registered: dict[str, str] = {}
    for path in objects:
        fields: list[_Field] = []
        for _, length, kind, name, rest in sorted(set(_notes(path))):
            if kind == "register":
                registered.setdefault(name, _unqualified(rest))
            elif kind == "record":
                fields = []
                records.setdefault(name, fields)
            else:
                fields.append(_Field(kind, name, rest, length))

    built_in = re.findall(r"struct (\w+)", LIBRARY_RECORDS.read_text())
    declared: dict[str, str] = {}

    def declare(name: str) -> str:
        if name in built_in:
            return f"AscendC::tiling::{name}"
        if name in records and name not in declared:
            members = "".join(f"  {member(field)};\n" for field in records[name])
            declared[name] = f"struct alignas(8) {name} {{\n{members}}};\n"
            declared[name] += f"OPCOV_DECLARES({name});\n"
        return name

    def member(field: _Field) -> str:
        if field.kind == "nested":
            return f"alignas(8) {declare(_unqualified(field.type))} {field.name}"
        return f"{field.type} {field.name}" + (f"[{field.length}]" if field.kind == "array" else "")

    for key, name in registered.items():
        if re.fullmatch(rf"{re.escape(op_type)}(_\d+)?", key):
            declare(name)
    return TilingStructs(registered.get(op_type), "".join(declared.values()))


@cache
def declared_room(kernel: Path) -> int | None:
    """What a generated API gives tiling: its kernel's largest struct and 8 bytes, rounded up."""
    largest = max(map(int, _DECLARED.findall(kernel.read_bytes())), default=0)
    return (largest + 15) // 8 * 8 if largest else None


def _notes(path: Path) -> Iterator[tuple[int, int, str, str, str]]:
    for numbers, words in _NOTE.findall(path.read_bytes()):
        kind, name, rest = (*words.decode().split(" ", 2), "")[:3]
        order, length = struct.unpack("=QQ", numbers)
        yield order, length, kind, name, rest


def _unqualified(name: str) -> str:
    return name.rpartition("::")[2].strip()
