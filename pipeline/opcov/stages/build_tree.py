"""Whose build/ and counters these are. What opcov did not make is moved aside, never deleted."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from opcov.coverage.counter_files import files_ending
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.errors import OpcovError

ASIDE = "before-opcov"
_RECORD = "opcov-build.json"
# Counters newer than this file were written by someone else.
_WATERMARK = "opcov-counters"


class BuildRecord(storage.Record):
    format: int = 2
    configuration: str
    """If this changes, the tree cannot be built on."""
    inputs: dict[str, str | None] = Field(default_factory=dict)
    """The digest of each file that the build read, by absolute path."""
    included: tuple[str, ...] = ()
    """The names by which it may have looked for headers."""
    findable: tuple[str, ...] = ()
    """The files that it could have found, whether or not it read them."""
    sources: str | None = None
    """One digest of the inputs in the checkout. None until the build has succeeded."""
    tests: tuple[str, ...] = ()
    objects: dict[str, str] = Field(default_factory=dict)
    products: dict[str, str | None] = Field(default_factory=dict)
    """The hashes of the package and the .gcno files, by path from the target's home."""
    package: str = ""


def read_record(ws: Workspace) -> BuildRecord | None:
    """A damaged one is as good as none."""
    try:
        return storage.load_record(ws.build / _RECORD, BuildRecord)
    except (FileNotFoundError, NotADirectoryError, OpcovError):
        return None


def write_record(ws: Workspace, record: BuildRecord) -> None:
    storage.save_record(ws.build / _RECORD, record)


def replaced_products(ws: Workspace, record: BuildRecord) -> list[str]:
    home = ws.target.home
    return [
        path for path, sha in record.products.items() if storage.file_digest(home / path) != sha
    ]


def last_written(ws: Workspace) -> int:
    """By the clock of the file system, which may not be this machine's."""
    return (ws.build / _RECORD).stat().st_ctime_ns


def backdated_inputs(ws: Workspace, record: BuildRecord) -> list[str]:
    changed = (Path(path) for path in storage.changed_files(record.inputs, ws.root))
    built_at = last_written(ws)
    return [str(path) for path in changed if path.exists() and path.stat().st_mtime_ns <= built_at]


def retire(ws: Workspace) -> None:
    """Clear the way for a build from scratch."""
    record = read_record(ws)
    ours = ws.build.is_relative_to(ws.work) or (record and not replaced_products(ws, record))
    for folder in (ws.build, ws.target.home / "build_out"):
        if not folder.exists():
            continue
        if ours:
            if folder == ws.build:
                clear_counters(ws)
            storage.remove_tree(folder)
        else:
            kept = folder.rename(storage.unused_name_beside(folder, ASIDE))
            ws.events.warn(f"opcov did not make {folder}, so it was moved to {kept}.")


def clear_counters(ws: Workspace) -> None:
    watermark = ws.build / _WATERMARK
    ours_until = watermark.stat().st_mtime_ns if watermark.exists() else 0
    aside: Path | None = None
    for name in files_ending(ws.build, ".gcda"):
        counters = ws.build / name
        if counters.stat().st_mtime_ns <= ours_until:
            counters.unlink()
            continue
        aside = aside or storage.unused_name_beside(ws.work / "counters", ASIDE)
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(counters, aside / name)
        if (notes := counters.with_suffix(".gcno")).exists():
            shutil.copy(notes, (aside / name).parent)
    if aside:
        ws.events.warn(f"Counters from outside a finished run were moved to {aside}.")


@contextlib.contextmanager
def fresh_counters(ws: Workspace) -> Iterator[None]:
    """Start the block with no counters, and own those that it writes."""
    clear_counters(ws)
    try:
        yield
    finally:
        ws.build.mkdir(exist_ok=True)
        (ws.build / _WATERMARK).touch()
