"""Finding and checking .gcno and .gcda files. gcov reads damaged ones without complaint."""

import os
import posixpath
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from opcov.support.errors import OpcovError
from opcov.targets.machine import OLDEST_GCC

FUNCTION, BLOCKS, ARCS, LINES = 0x01000000, 0x01410000, 0x01430000, 0x01450000
_ARC_COUNTERS = 0x01A10000
_ON_SPANNING_TREE = 1
_NEXT_STEP = "Build and run again, and copy each .gcda together with its .gcno."

# A function's identifier and its two checksums.
_Function = tuple[int, ...]


@dataclass(frozen=True)
class GccVersion:
    major: int
    minor: int

    def __str__(self) -> str:
        return f"GCC {self.major}.{self.minor}"


class CounterFile:
    def __init__(self, path: Path, magic: bytes) -> None:
        self.path = path
        self.data = path.read_bytes()
        if not self.data:
            raise self.error("is empty")
        if not magic.startswith(self.data[:4]):
            raise self.error(f"is not a {path.suffix} file")
        _, _, self.stamp = self.words(0, 3)
        _, minor, units, tens = self.data[4:8]
        self.version = GccVersion((tens - ord("A")) * 10 + units - ord("0"), minor - ord("0"))
        if not OLDEST_GCC <= self.version.major < 100:
            raise self.error(f"was not written by GCC {OLDEST_GCC} or newer")
        # GCC 12 added a checksum to the header, and counts lengths in bytes instead of words.
        self.unit = 1 if self.version.major >= 12 else 4
        self.header_end = 16 if self.version.major >= 12 else 12

    def error(self, problem: str) -> OpcovError:
        return OpcovError(f"{self.path.name} {problem}.", _NEXT_STEP)

    def words(self, offset: int, count: int) -> tuple[int, ...]:
        if offset + 4 * count > len(self.data):
            raise self.error("is truncated")
        return struct.unpack_from(f"<{count}I", self.data, offset)

    def records(self, offset: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Each record's tag, offset and size in bytes."""
        while offset < end:
            tag, length = self.words(offset, 2)
            # A negative length stands for that many zero counters, with none stored.
            all_zero = length >= 1 << 31
            size = ((1 << 32) - length if all_zero else length) * self.unit
            yield tag, offset + 8, size
            offset += 8 + (0 if all_zero else size)
        if offset != end:
            raise self.error("is truncated")


class NotesFile(CounterFile):
    def __init__(self, gcno: Path) -> None:
        super().__init__(gcno, b"oncg")

    def graph_records(self) -> Iterator[tuple[int, int, int]]:
        """The records after the header, which ends in the compiler's folder and one flag."""
        (folder_length,) = self.words(self.header_end, 1)
        return self.records(self.header_end + 4 + folder_length * self.unit + 4, len(self.data))


def check_pair(gcno: Path, gcda: Path | None) -> GccVersion:
    """Raise unless the notes are whole, and the counters are whole and belong to them."""
    notes = NotesFile(gcno)
    expected = _counters_per_function(notes)
    if gcda is None:
        return notes.version
    counters = CounterFile(gcda, b"adcg")
    if counters.version != notes.version:
        raise counters.error(
            f"is from another build: {counters.version} wrote it, and {notes.version} its .gcno"
        )
    if counters.stamp != notes.stamp:
        raise counters.error(f"is from another build than {gcno.name}: their stamps differ")
    found = _stored_counters(counters)
    if any(expected.get(function) != count for function, (count, _) in found.items()):
        raise counters.error(f"does not fit {gcno.name}: one is truncated or from another build")
    return notes.version


def read_counters(gcda: Path) -> dict[int, tuple[int, ...]]:
    """By each function's identifier. One that never ran may have none, as with no such file."""
    stored = _stored_counters(CounterFile(gcda, b"adcg")) if gcda.exists() else {}
    return {function[0]: values for function, (_, values) in stored.items()}


def _counters_per_function(notes: NotesFile) -> dict[_Function, int]:
    counters: dict[_Function, int] = {}
    function: _Function = ()
    last_tag = LINES
    for tag, offset, size in notes.graph_records():
        last_tag = tag
        if tag == FUNCTION:
            function = notes.words(offset, 3)
            counters[function] = 0
        elif tag == ARCS and function:
            flags = notes.words(offset, size // 4)[2::2]
            counters[function] += sum(not flag & _ON_SPANNING_TREE for flag in flags)
    if last_tag in (FUNCTION, BLOCKS):
        raise notes.error("is truncated")
    return counters


def _stored_counters(counters: CounterFile) -> dict[_Function, tuple[int, tuple[int, ...]]]:
    """How many each function has, and those that are stored."""
    end = len(counters.data) - 4
    if end <= counters.header_end or counters.words(end, 1) != (0,):
        raise counters.error("is truncated")
    found: dict[_Function, tuple[int, tuple[int, ...]]] = {}
    function: _Function = ()
    for tag, offset, size in counters.records(counters.header_end, end):
        if tag == FUNCTION and size:
            function = counters.words(offset, 3)
            found[function] = 0, ()
        elif tag == _ARC_COUNTERS and function:
            stored = counters.words(offset - 4, 1)[0] < 1 << 31
            values = counters.data[offset : offset + size] if stored else b""
            found[function] = size // 8, struct.unpack_from(f"<{len(values) // 8}q", values)
        elif tag == 0:
            raise counters.error("is damaged: it holds zeros where a record should start")
    return found


def files_ending(folder: Path, suffix: str) -> list[str]:
    """Paths relative to `folder`."""
    skip = len(str(folder)) + 1
    return [
        f"{parent}/{name}"[skip:]
        for parent, _, names in os.walk(folder)
        for name in names
        if name.endswith(suffix)
    ]


def source_of(object_path: str) -> str:
    """CMake puts `a/../b/x.cpp` at `a/CMakeFiles/<target>.dir/__/b/x.cpp`."""
    # Upstream builds an operator's DEPENDENCIES in a folder of their own.
    path = re.sub(r"^dependent-ops/|CMakeFiles/[^/]+\.dir/", "", object_path)
    return posixpath.normpath(re.sub(r"(?<![^/])__(?=/)", "..", path))


def match_objects(notes: Iterable[str], sources: Iterable[str]) -> dict[str, str]:
    """Map each source that has a .gcno among `notes` to that path, without its suffix."""
    candidates: dict[str, list[str]] = {source: [] for source in sources}
    names = tuple(f"/{posixpath.basename(source)}.gcno" for source in candidates)
    for note in notes:
        stem = note.removesuffix(".gcno")
        if note.endswith(names) and source_of(stem) in candidates:
            candidates[source_of(stem)].append(stem)
    found = {}
    for source, stems in candidates.items():
        # Unit tests compile some sources a second time, with other flags.
        packaged = [stem for stem in stems if "_obj.dir/" in stem] or stems
        if len(packaged) > 1:
            raise OpcovError(
                f"{source} was compiled more than once: {', '.join(sorted(packaged))}.",
                "Build again in an empty build/.",
            )
        if packaged:
            found[source] = packaged[0]
    return found
