"""The compiler's list of the files that it read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path


def read_depfile(path: Path) -> list[Path]:
    """The prerequisites of the first rule. Relative ones are from the compiler's folder."""
    rule = os.fsdecode(path.read_bytes()).replace("\\\n", " ").split("\n")[0]
    words = re.findall(r"(?:\\[ \t#]|[^ \t])+", rule.partition(": ")[2])
    return [Path(re.sub(r"\\([ \t#])", r"\1", word).replace("$$", "$")) for word in words]


def write_depfile(path: Path, target: str, files: Iterable[Path]) -> None:
    words = (re.sub(r"([ \t#])", r"\\\1", str(file)).replace("$", "$$") for file in files)
    path.write_bytes(os.fsencode(f"{target}: {' '.join(words)}\n"))
