"""Which object under build/ was compiled from which source."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from opcov.support.errors import OpcovError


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
