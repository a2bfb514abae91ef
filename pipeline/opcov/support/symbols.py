"""From addresses in a compiled file to lines of its source."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from opcov.support.process import Command, capture
from opcov.support.text import short_name

# With DWARF 5, addr2line puts the lines of one header in the main file.
LINE_TABLES = ("-gdwarf-4", "-g1")
"""The compiler's flags for code that `source_lines` is asked about."""


class SourceLine(NamedTuple):
    function: str
    file: str
    line: int
    """0 if only the function is known."""


def source_lines(binary: Path, offsets: Iterable[int]) -> dict[int, list[SourceLine]]:
    """For each offset, the functions that were inlined there, from the innermost."""
    words = list(map(hex, offsets))
    if not (words and shutil.which("addr2line")):
        return {}
    said = capture(Command(["addr2line", "-aCfi", "-e", binary, *words])).stdout
    parts = re.split(r"(?m)^(0x[0-9a-f]+)\n", said)
    return {
        int(offset, 16): [
            SourceLine(short_name(function), os.path.normpath(file), int(line or 0))
            for function, file, line in re.findall(r"(.*)\n(.*):(?:(\d+)|\?).*\n", block)
        ]
        for offset, block in zip(parts[1::2], parts[2::2], strict=True)
    }
