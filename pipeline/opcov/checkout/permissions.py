"""Other vendors' permissions, which the toolkit's installer overwrites."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from opcov.checkout.private import forget, note_path
from opcov.support import storage

_JOURNAL = "permissions.json"


class _Journal(storage.Record):
    modes: dict[str, int]


@contextlib.contextmanager
def preserved(root: Path, ours: Path) -> Iterator[None]:
    """Whatever lies beside our vendor folder has the same mode after the block as before."""
    paths = [ours.parent] if ours.parent.is_dir() else []
    for folder, subfolders, names in os.walk(ours.parent):
        subfolders[:] = [name for name in subfolders if Path(folder, name) != ours]
        paths += [Path(folder, name) for name in subfolders + names]
    modes = {quote(bytes(path)): _mode(path) for path in paths if not path.is_symlink()}
    storage.save_record(note_path(root, _JOURNAL), _Journal(modes=modes))
    try:
        yield
    finally:
        restore(root)


def restore(root: Path) -> None:
    note = note_path(root, _JOURNAL)
    if not note.exists():
        return
    for name, mode in storage.load_record(note, _Journal).modes.items():
        path = Path(unquote(name, errors="surrogateescape"))
        # What we may not change, the installer could not change either.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            if not path.is_symlink() and _mode(path) != mode:
                path.chmod(mode)
    forget(note)


def _mode(path: Path) -> int:
    return stat.S_IMODE(path.lstat().st_mode)
