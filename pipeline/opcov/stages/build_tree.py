"""Whose build/ and counters these are. What opcov did not make is moved aside, never deleted."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from opcov.coverage.objects import files_ending
from opcov.stages.workspace import Workspace
from opcov.support import console, storage

ASIDE = "before-opcov"
_INPUTS = "opcov-inputs.json"
_RECORD = "opcov-build.json"
# Counters newer than this file were written by someone else.
_WATERMARK = "opcov-counters"


class BuildRecord(storage.Record):
    configuration: str
    """If this changes, the tree cannot be built on."""
    sources: str | None = None
    """None until the build has succeeded."""
    objects: dict[str, str] = Field(default_factory=dict)
    products: dict[str, str | None] = Field(default_factory=dict)
    """The hashes of the package and the .gcno files, by path from the target's home."""
    package: str = ""


def read_record(ws: Workspace) -> BuildRecord | None:
    path = ws.build / _RECORD
    return storage.load_record(path, BuildRecord) if path.exists() else None


def write_record(ws: Workspace, record: BuildRecord) -> None:
    storage.save_record(ws.build / _RECORD, record)


def replaced_products(ws: Workspace, record: BuildRecord) -> list[str]:
    home = ws.target.home
    return [
        path for path, sha in record.products.items() if storage.file_digest(home / path) != sha
    ]


def note_inputs(ws: Workspace) -> None:
    storage.write_atomically(ws.build / _INPUTS, json.dumps(ws.signatures))


def has_backdated_inputs(ws: Workspace) -> bool:
    """make and ninja would miss a changed file that looks no newer than the last build."""
    note = ws.build / _INPUTS
    if not note.exists():
        return True
    built_from, built_at = json.loads(note.read_bytes()), note.stat().st_mtime_ns
    return any(
        built_from.get(path, signature) != signature and Path(path).stat().st_mtime_ns <= built_at
        for path, signature in ws.signatures.items()
    )


def retire(ws: Workspace) -> None:
    """Clear the way for a build from scratch."""
    record = read_record(ws)
    # Only `host` builds in a folder that is ours alone.
    ours = ws.target.name == "host" or (record and not replaced_products(ws, record))
    for folder in (ws.build, ws.target.home / "build_out"):
        if not folder.exists():
            continue
        if ours:
            if folder == ws.build:
                clear_counters(ws)
            storage.remove_tree(folder)
        else:
            kept = folder.rename(storage.unused_name_beside(folder, ASIDE))
            console.note(f"opcov did not make {folder}, so it was moved to {kept}.", "yellow")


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
        console.note(f"Counters from outside a finished run were moved to {aside}.", "yellow")


@contextlib.contextmanager
def fresh_counters(ws: Workspace) -> Iterator[None]:
    """Start the block with no counters, and own those that it writes."""
    clear_counters(ws)
    try:
        yield
    finally:
        ws.build.mkdir(exist_ok=True)
        (ws.build / _WATERMARK).touch()
