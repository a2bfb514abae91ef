"""What a build is made from."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from opcov.support import storage

_NEVER_BUILT = {"examples", "tests", "docs", "third_party", "__pycache__", "site-packages"}
_BUILD_FILES = ("CMakeLists.txt", "build.sh", ".cmake", ".h", ".hpp")
_SOURCES = (".cpp", ".cc", ".c", ".json", ".ini", ".py", ".sh")
_SOURCE_FOLDERS = ("/op_api/", "/op_host/", "/op_kernel", "/op_graph/", "/common/", "/scripts/")


def source_signatures(root: Path, operator: Path, artifacts: Path) -> dict[str, str]:
    """The operator's own files count by content, the thousands of others by size and time."""
    own = f"{operator}/"
    return {
        entry.path: storage.digest(Path(entry.path).read_bytes())
        if entry.path.startswith(own)
        else f"{entry.stat().st_size} {entry.stat().st_mtime_ns}"
        for entry in _inputs(str(root), "/", str(artifacts))
    }


def tree_fingerprint(root: Path) -> str:
    total = hashlib.sha256()
    for path in sorted(path for path in root.rglob("*") if path.is_file()):
        total.update(os.fsencode(path.relative_to(root)) + b"\0" + path.read_bytes())
    return total.hexdigest()


def _inputs(folder: str, relative: str, artifacts: str) -> Iterator[os.DirEntry[str]]:
    holds_sources = any(part in relative for part in _SOURCE_FOLDERS)
    endings = _BUILD_FILES + _SOURCES if holds_sources else _BUILD_FILES
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name = entry.name
        if entry.is_dir(follow_symlinks=False):
            is_output = entry.path == artifacts or (relative == "/" and name.startswith("build"))
            if not (is_output or name in _NEVER_BUILT or name.startswith(".")):
                yield from _inputs(entry.path, f"{relative}{name}/", artifacts)
        elif name.endswith(endings) and entry.is_file():
            yield entry
