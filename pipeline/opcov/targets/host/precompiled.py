"""Precompiled standard headers, which save a third of a small source's compile time.

A source is given only those that it would include anyway, so one that forgets a header still fails.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from opcov.checkout.build_inputs import search_folders
from opcov.support.cache import borrowed, built_once
from opcov.support.process import Command, capture
from opcov.targets import machine

# What the toolkit's headers bring to nearly every source of a layer, the larger sets first.
_COMMON = ("array", "atomic", "cstring", "functional", "iostream", "map", "memory", "vector")
_SETS = (
    (*_COMMON, "algorithm", "complex", "iterator", "numeric", "unordered_set"),
    (*_COMMON, "set"),
)
_DIRECTIVE = re.compile(
    r'/\*.*?\*/|//[^\n]*|^[ \t]*#[ \t]*(if|endif|include)[ \t]*(?:["<]([^">\n]+))?', re.S | re.M
)
_GUARD = re.compile(r"#\s*ifndef\s+(\w+)\s+#\s*define\s+\1\b")
# Precompiling costs as much as it saves on this many sources.
_BREAK_EVEN = 10


def with_precompiled(compiler: Path, source: Path, flags: Sequence[str], start: Path) -> list[str]:
    """The same flags in effect. One set of flags is precompiled once it has been used enough."""
    # The compiler takes a precompiled header only as the first thing that it reads.
    if any(flag.startswith("-include") for flag in flags):
        return list(flags)
    included = _surely_included(start / source, search_folders(flags, start))
    headers = next((headers for headers in _SETS if included.issuperset(headers)), ())
    text = "".join(f"#include <{header}>\n" for header in headers)
    relevant = [flag for flag in flags if flag.startswith(("-std", "-O", "-D", "-f", "-g", "-m"))]
    inputs = [machine.compiler_identity(compiler), text, *relevant]
    if not headers or _count_use(inputs) <= _BREAK_EVEN:
        return list(flags)
    return [f"-include{precompiled(compiler, relevant, text)}", *flags]


def precompiled(compiler: Path, flags: Sequence[str], text: str, *versions: str) -> Path:
    """A header with this text. `versions` are those of what it includes, if that can change."""

    def build(folder: Path) -> None:
        # Should this fail, the compiler reads the header's text.
        (folder / "standard.h").write_text(text)
        capture(Command([compiler, *flags, "-xc++-header", "standard.h"], folder))

    inputs = [machine.compiler_identity(compiler), text, *flags, *versions]
    return built_once("headers", inputs, build) / "standard.h"


def _surely_included(source: Path, folders: Sequence[str]) -> set[str]:
    """The names of the headers that it reaches under no condition. Missing one only costs time."""
    names: set[str] = set()
    waiting = [str(source)]
    while waiting:
        file = waiting.pop()
        for name in _unconditional(file):
            if name not in names and "." in name:
                places = (f"{folder}/{name}" for folder in (file.rpartition("/")[0], *folders))
                waiting += filter(None, [next(filter(os.path.isfile, places), None)])
            names.add(name)
    return names


def _unconditional(file: str) -> Iterator[str]:
    try:
        text = Path(file).read_text("latin-1")
    except OSError:
        return  # The compiler will say so.
    depth = 0
    for found in _DIRECTIVE.finditer(text):
        if found[1] == "if" and (depth or not _GUARD.match(text, found.start())):
            depth += 1
        elif found[1] == "endif":
            depth = max(depth - 1, 0)
        elif found[2] and not depth:
            yield found[2]


def _count_use(inputs: list[str]) -> int:
    with (
        borrowed("uses", inputs, lambda folder: None) as folder,
        (folder / "marks").open("ab") as marks,
    ):
        if marks.tell() <= _BREAK_EVEN:
            marks.write(b".")
        return marks.tell()
