"""Paths of this machine: kept out of what opcov writes, and found in what the compiler wrote."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from opcov.records.runs import Run
from opcov.records.settings import Settings

_FOLDERS = re.compile(r"(?<![A-Za-z0-9_.:/)\]*])/(?:[^\s/\\:'\"`|<>]+/)+")
_COLOUR = re.compile(r"(?:\x1b|\\x1b)\[[0-?]*[ -/]*[@-~]")
_STRING = re.compile(rb"(?<=\0)/[^\0]+")
_HEADER_PART = re.compile(r"/(include|pkg_inc)/.*|/[^/]*\.h$")
_SYSTEM = ("/usr/include/", "/usr/lib/", "/usr/local/include/")


def scrubber(run: Run, settings: Settings) -> Callable[[object], str]:
    """For text that a tool or a test printed: it drops colour codes, and all but a path's name."""
    known = {run.repo, run.test_origin.parent, settings.artifacts, settings.folder, Path.home()}
    roots = sorted((str(path) for path in known if len(path.parts) > 1), key=len, reverse=True)

    def scrub(value: object) -> str:
        text = _COLOUR.sub("", str(value))
        for root in roots:
            # A known folder may have spaces in its name, which end any other.
            text = text.replace(f"{root}/", "/…/").replace(root, "…")
        return _FOLDERS.sub("…/", text)

    return scrub


def in_counter_files(run: Run, settings: Settings) -> list[str]:
    """The outermost folders that the .gcno files name, apart from the system's headers."""
    strings = (s for file in run.files for s in _STRING.findall(run.gcno(file).read_bytes()))
    folders = set()
    for text in {os.path.normpath(string.decode(errors="replace")) for string in strings}:
        path = Path(_HEADER_PART.sub("", text))
        if text.isprintable() and len(path.parts) > 2 and not text.startswith(_SYSTEM):
            known = (root for root in (run.repo, settings.artifacts) if path.is_relative_to(root))
            folders.add(next(known, path))
    return sorted(str(one) for one in folders if not folders.intersection(one.parents))
