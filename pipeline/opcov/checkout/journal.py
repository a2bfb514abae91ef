"""Passing changes to a checkout or a toolkit, each under a journal that survives a kill."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from opcov.support import storage
from opcov.support.events import Events

_PERMISSIONS, _EXAMPLES = "permissions.json", "examples.json"


def note_path(root: Path, name: str) -> Path:
    """For opcov's own notes about a checkout, where git does not list them."""
    return (root / ".git/opcov" if (root / ".git").is_dir() else root / ".opcov") / name


def forget(note: Path) -> None:
    note.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        note.parent.rmdir()


def restore(root: Path, events: Events) -> None:
    """Finish the clean-up of an invocation that was killed."""
    if are_swapped(root):
        _restore_examples(root, events)
        events.note("Restored the examples that an interrupted run had set aside.")
    _restore_permissions(root)


class _Modes(storage.Record):
    modes: dict[str, int]


@contextlib.contextmanager
def permissions_kept(root: Path, ours: Path) -> Iterator[None]:
    """An installer overwrites the modes of whatever lies beside our vendor folder."""
    paths = [ours.parent] if ours.parent.is_dir() else []
    for folder, subfolders, names in os.walk(ours.parent):
        subfolders[:] = [name for name in subfolders if Path(folder, name) != ours]
        paths += [Path(folder, name) for name in subfolders + names]
    modes = {quote(bytes(path)): _mode(path) for path in paths if not path.is_symlink()}
    storage.save_record(note_path(root, _PERMISSIONS), _Modes(modes=modes))
    try:
        yield
    finally:
        _restore_permissions(root)


def _restore_permissions(root: Path) -> None:
    note = note_path(root, _PERMISSIONS)
    if not note.exists():
        return
    for name, mode in storage.load_record(note, _Modes).modes.items():
        path = Path(unquote(name, errors="surrogateescape"))
        # What we may not change, the installer could not change either.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            if not path.is_symlink() and _mode(path) != mode:
                path.chmod(mode)
    forget(note)


def _mode(path: Path) -> int:
    return stat.S_IMODE(path.lstat().st_mode)


class _Swap(storage.Record):
    """Paths are relative to the checkout."""

    set_aside: dict[str, str]
    placed: str | None
    placed_sha256: str
    made_folder: bool


@contextlib.contextmanager
def example_in_place(
    root: Path,
    source: bytes,
    main: Path,
    examples: list[Path],
    events: Events,
    *,
    origin: Path | None,
    keep_others: bool,
) -> Iterator[None]:
    """For the length of the block, `source` is among the `examples` that build.sh finds."""
    already_there = origin in examples and origin.read_bytes() == source
    place = origin if origin and already_there else main
    in_the_way = [
        path for path in examples if (not already_there if path == place else not keep_others)
    ]
    journal = _Swap(
        set_aside={
            str(path.relative_to(root)): storage.unused_name_beside(path, "set-aside").name
            for path in in_the_way
        },
        placed=None if already_there else str(place.relative_to(root)),
        placed_sha256=storage.digest(source),
        made_folder=not place.parent.exists(),
    )
    storage.save_record(note_path(root, _EXAMPLES), journal)
    try:
        for path, name in journal.set_aside.items():
            (root / path).rename((root / path).with_name(name))
        if not already_there:
            storage.write_atomically(place, source)
        yield
    finally:
        _restore_examples(root, events)


def are_swapped(root: Path) -> bool:
    return note_path(root, _EXAMPLES).exists()


def _restore_examples(root: Path, events: Events) -> None:
    """Undo what the journal lists. Safe to repeat, from any point at which it was cut short."""
    note = note_path(root, _EXAMPLES)
    journal = storage.load_record(note, _Swap)
    for path, name in journal.set_aside.items():
        aside = (root / path).with_name(name)
        if os.path.lexists(aside):
            _clear(root / path, journal.placed_sha256, events)
            aside.rename(root / path)
    if journal.placed:
        placed = root / journal.placed
        for scratch in placed.parent.glob(f".{placed.name}.*.tmp"):
            scratch.unlink()
        if journal.placed not in journal.set_aside:
            _clear(placed, journal.placed_sha256, events)
        if journal.made_folder:
            with contextlib.suppress(OSError):
                placed.parent.rmdir()
    forget(note)


def _clear(path: Path, our_sha256: str, events: Events) -> None:
    if storage.file_digest(path) == our_sha256:
        path.unlink()
    elif path.exists():
        kept = path.rename(storage.unused_name_beside(path, "edited"))
        events.warn(f"{path.name} was edited while a test had its place. The edit is in {kept}.")
