"""Precompiled standard headers, which save a third of a small source's compile time."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from opcov.support import resources
from opcov.support.cache import borrowed, built_once
from opcov.support.process import Command, capture
from opcov.targets import machine

STANDARD_HEADERS = resources.HOSTKIT / "driver/standard.h"
# Precompiling costs as much as it saves on this many sources.
_BREAK_EVEN = 10


def with_precompiled(compiler: Path, flags: Sequence[str]) -> list[str]:
    """The same flags in effect. One set of flags is precompiled once it has been used enough."""
    plain = f"-include{STANDARD_HEADERS}"
    if plain not in flags:
        return list(flags)
    relevant = [flag for flag in flags if flag.startswith(("-std", "-O", "-D", "-f", "-g", "-m"))]
    inputs = [machine.compiler_identity(compiler), STANDARD_HEADERS.read_text(), *relevant]
    if _count_use(inputs) <= _BREAK_EVEN:
        return list(flags)

    def build(folder: Path) -> None:
        # Should this fail, the compiler reads the header's text.
        shutil.copyfile(STANDARD_HEADERS, folder / "standard.h")
        capture(Command([compiler, *relevant, "-xc++-header", "standard.h"], folder))

    precompiled = built_once("headers", inputs, build) / "standard.h"
    return [f"-include{precompiled}" if flag == plain else flag for flag in flags]


def _count_use(inputs: list[str]) -> int:
    with (
        borrowed("uses", inputs, lambda folder: None) as folder,
        (folder / "marks").open("ab") as marks,
    ):
        if marks.tell() <= _BREAK_EVEN:
            marks.write(b".")
        return marks.tell()
