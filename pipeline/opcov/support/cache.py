"""Things that are built once for each user, however many processes ask at the same time.

An entry is a folder KIND/KEY. A lock on it is held to check, build or drop the entry, and a shared
lock on its `built` folder by everyone who uses that. Its date says when it was last used.
"""

import contextlib
import errno
import json
import os
import stat
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from opcov.support import locks, resources, storage
from opcov.support.errors import OpcovError

LIMIT_BYTES = 750_000_000
# Measuring the whole cache is slow, so it waits until this share of the limit has been added.
_SLACK = 0.05
# Only precompiled headers are larger. Reading one would cost much of the time that it saves.
_CHECKSUM_BYTES = 8 << 20
_BUILT, _CONTENTS, _ADDED = "built", "contents.json", "added.txt"
_in_use: dict[Path, contextlib.ExitStack] = {}

Inputs = Iterable[str | bytes]
Build = Callable[[Path], None]


def built_once(kind: str, inputs: Inputs, build: Build) -> Path:
    """As `borrowed`, for as long as this process lives."""
    held = contextlib.ExitStack()
    folder = held.enter_context(borrowed(kind, inputs, build))
    earlier, _in_use[folder] = _in_use.get(folder), held
    if earlier:
        earlier.close()
    return folder


@contextlib.contextmanager
def borrowed(kind: str, inputs: Inputs, build: Build) -> Iterator[Path]:
    """The folder that `build` filled for these inputs. It is renamed, so it must be relocatable."""
    key = storage.digest(" ".join(storage.digest(os.fsencode(part)) for part in inputs).encode())
    with contextlib.ExitStack() as using:
        with work_folder(kind, key[:20], wait=True) as entry:
            assert entry is not None
            added = 0 if _is_whole(entry) else _fill(entry, build)
            using.enter_context(locks.shared(entry / _BUILT))
        if added:
            _make_room(entry.parents[1], added)
        yield entry / _BUILT


@contextlib.contextmanager
def work_folder(kind: str, name: str, *, wait: bool = False) -> Iterator[Path | None]:
    """A folder that keeps its files from one use to the next. None if another process has it."""
    while True:
        with contextlib.ExitStack() as held:
            try:
                entry = _writable(kind, name)
                before = held.enter_context(locks.opened(entry))
                if not locks.take(before, wait=wait):
                    break
                if not os.path.samestat(os.fstat(before), entry.stat()):
                    continue
            except FileNotFoundError:
                continue  # It was dropped while we waited.
            os.utime(entry)
            yield entry
            return
    yield None


def _writable(kind: str, name: str) -> Path:
    entry = resources.cache_folder() / kind / name
    try:
        entry.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
    if not os.access(entry, os.W_OK | os.X_OK):
        entry = _spare_cache() / kind / name
        entry.mkdir(parents=True, exist_ok=True)
    return entry


def _spare_cache() -> Path:
    """For a read-only home. What lies there gets run, so nobody else may be able to write it."""
    folder = Path(tempfile.gettempdir(), f"opcov-cache-{os.getuid()}")
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o77:
            return folder
    raise OpcovError(
        f"The cache {resources.cache_folder()} cannot be written, and {folder} is not yours alone.",
        "Set XDG_CACHE_HOME to a folder that you can write.",
    )


def _is_whole(entry: Path) -> bool:
    """A cleaner deletes files, and a power cut empties them."""
    try:
        contents = json.loads((entry / _CONTENTS).read_bytes())
        built = entry / _BUILT
        return built.is_dir() and all(_mark(f"{built}/{n}") == contents[n] for n in contents)
    except (OSError, ValueError):
        return False


def _mark(path: str) -> str:
    with open(path, "rb") as file:  # noqa: PTH123 - pathlib would double the time of a check.
        size = os.fstat(file.fileno()).st_size
        return f"{size} {zlib.crc32(file.read()) if size <= _CHECKSUM_BYTES else ''}"


def _fill(entry: Path, build: Build) -> int:
    unfinished = entry / "unfinished"
    (entry / _CONTENTS).unlink(missing_ok=True)
    for stale in (unfinished, entry / _BUILT):
        storage.remove_tree(stale)
    unfinished.mkdir()
    build(unfinished)
    files = filter(Path.is_file, unfinished.rglob("*"))
    contents = {str(path.relative_to(unfinished)): _mark(str(path)) for path in files}
    unfinished.rename(entry / _BUILT)
    storage.write_atomically(entry / _CONTENTS, json.dumps(contents))
    return _size(entry)


def _make_room(root: Path, added: int) -> None:
    """Drop entries that are not in use, by their size times how long they have lain idle.

    A precompiled header is quick to make, and takes the room of several runtimes, which are not.
    """
    with contextlib.suppress(OSError), locks.locked(root):
        with (root / _ADDED).open("a+b") as tally:
            tally.write(b"%d\n" % added)
            tally.seek(0)
            if sum(map(int, filter(bytes.isdigit, tally.read().split()))) < LIMIT_BYTES * _SLACK:
                return
            tally.truncate(0)
        sizes = {entry: _size(entry) for entry in filter(Path.is_dir, root.glob("*/*"))}
        now = time.time()
        excess = sum(sizes.values()) - LIMIT_BYTES * (1 - _SLACK)
        for entry in sorted(sizes, key=lambda e: sizes[e] * (e.stat().st_mtime - now)):
            if excess > 0 and _drop(entry):
                excess -= sizes[entry]


def _drop(entry: Path) -> bool:
    with contextlib.suppress(OSError), contextlib.ExitStack() as held:
        folders = filter(Path.is_dir, (entry, entry / _BUILT))
        if all(held.enter_context(locks.if_free(folder)) for folder in folders):
            storage.remove_tree(entry)
            return True
    return False


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in (".", *names):
            with contextlib.suppress(FileNotFoundError):  # Another process is building there.
                total += os.lstat(f"{parent}/{name}").st_blocks * 512
    return total
