"""A depfile lists the headers that were found. This notices one that would now be found first."""

import functools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_INCLUDED = re.compile(rb'include(?:_next)?\s*\(?\s*["<]([^">\n\0]{1,255})[">]')
_FOLDER_FLAG = re.compile(r"-I|-iquote|-isystem|-idirafter")
_SYSTEM = "/usr/include"
COMPILERS_OWN = (f"{_SYSTEM}/", "/usr/lib/gcc")
"""Where the headers lie that change only with the compiler."""


def included_names(files: Iterable[Path]) -> list[str]:
    """All that these files may have been looked up by, or look up, with `__has_include` too."""
    names = set()
    for path in filter(Path.is_file, files):
        names |= {path.name, *map(os.fsdecode, _INCLUDED.findall(path.read_bytes()))}
    return sorted(names)


def search_folders(flags: Sequence[str], start: Path) -> list[str]:
    """Those that the flags and the environment name. Relative ones are from `start`."""
    folders = [
        flag[option.end() :] or following
        for flag, following in zip(flags, [*flags[1:], ""], strict=False)
        if (option := _FOLDER_FLAG.match(flag))
    ]
    for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
        folders += filter(None, os.environ.get(variable, "").split(os.pathsep))
    return [str(start / folder) for folder in folders]


def findable(names: Iterable[str], folders: Iterable[str | Path]) -> list[str]:
    """Every file by one of these names in one of these folders. A new one may hide another."""
    by_first_part: dict[str, list[str]] = {}
    for name in {*names, *_system_names()}:
        by_first_part.setdefault(name.partition("/")[0], []).append(name)
    found: set[str] = set()
    for folder in set(map(str, folders)):
        for part in by_first_part.keys() & {".", "..", *listing(folder)}:
            paths = (f"{folder}/{name}" for name in by_first_part[part])
            found.update(map(os.path.normpath, filter(os.path.isfile, paths)))
    return sorted(path for path in found if not path.startswith(COMPILERS_OWN))


def listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - several times as fast.
    except OSError:
        return []


@functools.cache
def _system_names() -> list[str]:
    """The standard headers include these, and would find a project's `time.h` first."""
    return [name for name in listing(_SYSTEM) if name.endswith(".h")]
