"""Locks on folders. They leave no file behind, and end with the process."""

import contextlib
import fcntl
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path


@contextlib.contextmanager
def if_free(folder: Path) -> Iterator[bool]:
    with opened(folder) as handle:
        yield take(handle, wait=False)


@contextlib.contextmanager
def locked(folder: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    with opened(folder) as handle:
        if not take(handle, wait=False):
            on_wait()
            take(handle, wait=True)
        yield


@contextlib.contextmanager
def shared(folder: Path) -> Iterator[None]:
    """Any number may hold it. Meanwhile the folder is not free."""
    with opened(folder) as handle:
        fcntl.flock(handle, fcntl.LOCK_SH)
        yield


def machine_wide(name: str) -> Path:
    """An empty folder that stands for something that all users share, such as a device."""
    # Not under TMPDIR, which differs between users.
    shared = Path("/tmp") if os.access("/tmp", os.W_OK) else Path(tempfile.gettempdir())
    folder = shared / f"opcov-lock-{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}"
    with contextlib.suppress(FileExistsError):
        folder.mkdir()
        folder.chmod(0o755)
    return folder


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[int]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield handle
    finally:
        os.close(handle)


def take(handle: int, *, wait: bool) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
