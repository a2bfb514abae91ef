"""What a build is made from."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from opcov.checkout.depfile import read_depfile

_NEVER_BUILT = {"examples", "tests", "docs", "third_party", "__pycache__", "site-packages"}
_OUTPUTS = ("build", "build_out")
_SOURCES = (".cpp", ".cc", ".c", ".h", ".hpp", ".inc", ".cmake", "CMakeLists.txt")
_RECIPES = (".json", ".ini", ".py", ".sh")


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
