"""What a build read, and what it would read now: a new header or source can hide another."""

import functools
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from opcov.support.iterables import by_key

_NEVER_BUILT = {"examples", "tests", "docs", "third_party", "__pycache__", "site-packages"}
_OUTPUTS = ("build", "build_out")
_SOURCES = (".cpp", ".cc", ".c", ".h", ".hpp", ".inc", ".cmake", "CMakeLists.txt")
_RECIPES = (".json", ".ini", ".py", ".sh")
_INCLUDED = re.compile(rb'include(?:_next)?\s*\(?\s*["<]([^">\n\0]{1,255})[">]')
_FOLDER_FLAG = re.compile(r"-I|-iquote|-isystem|-idirafter")
_SYSTEM = "/usr/include"
COMPILERS_OWN = (f"{_SYSTEM}/", "/usr/lib/gcc")
"""Where the headers lie that change only with the compiler."""


def tree_fingerprint(root: Path) -> str:
    total = hashlib.sha256()
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".pyc")
    for path in sorted(path for path in files if "_bundled" not in path.relative_to(root).parts):
        total.update(os.fsencode(path.relative_to(root)) + b"\0" + path.read_bytes())
    return total.hexdigest()


def listed_inputs(root: Path, folders: Iterable[Path], artifacts: Path) -> set[str]:
    """The build scripts and all sources in `folders`: CMake globs them, so a new one counts."""
    scripts = {str(root / name) for name in ("CMakeLists.txt", "build.sh")}
    trees = [root / "cmake", *folders]
    return scripts | {path for tree in trees for path in _walk(str(tree), str(artifacts), set())}


def read_by_compiler(depfile: Path, build: Path) -> list[str]:
    """The prerequisites in a depfile that GCC wrote."""
    return [_without_dots(str(build / path)) for path in read_depfile(depfile)]


def _without_dots(path: str) -> str:
    """`link/..` is not the folder that holds the link, so such a path is resolved."""
    plain = os.path.normpath(path)
    if "/../" in path and os.path.realpath(plain) != os.path.realpath(path):
        return os.path.realpath(path)
    return plain


def _walk(folder: str, artifacts: str, seen: set[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in seen or real == artifacts or not Path(real).is_dir():
        return
    seen.add(real)
    for entry in os.scandir(folder):
        name = entry.name
        if not entry.is_dir():
            if name.endswith(_SOURCES + _RECIPES):
                yield entry.path
        elif not (name in _NEVER_BUILT or name[0] == "." or name.partition(".")[0] in _OUTPUTS):
            yield from _walk(entry.path, artifacts, seen)


def read_depfile(path: Path) -> list[Path]:
    """The prerequisites of the first rule. Relative ones are from the compiler's folder."""
    rule = os.fsdecode(path.read_bytes()).replace("\\\n", " ").split("\n")[0]
    words = re.findall(r"(?:\\[ \t#]|[^ \t])+", rule.partition(": ")[2])
    return [Path(re.sub(r"\\([ \t#])", r"\1", word).replace("$$", "$")) for word in words]


def write_depfile(path: Path, target: str, files: Iterable[Path]) -> None:
    words = (re.sub(r"([ \t#])", r"\\\1", str(file)).replace("$", "$$") for file in files)
    path.write_bytes(os.fsencode(f"{target}: {' '.join(words)}\n"))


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
    by_first_part = by_key((name.partition("/")[0], name) for name in {*names, *_system_names()})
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
