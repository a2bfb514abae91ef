"""opcov's own notes about a checkout, kept where git does not list them."""

import contextlib
from pathlib import Path


def note_path(root: Path, name: str) -> Path:
    return (root / ".git/opcov" if (root / ".git").is_dir() else root / ".opcov") / name


def forget(note: Path) -> None:
    note.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        note.parent.rmdir()
