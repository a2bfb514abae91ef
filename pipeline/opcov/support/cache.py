"""Things that are built once for each user, however many processes ask at the same time."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from opcov.support import locks, resources, storage


def built_once(kind: str, inputs: Iterable[str | bytes], build: Callable[[Path], None]) -> Path:
    """The folder that `build` filled for these inputs. It is renamed, so it must be relocatable."""
    key = storage.digest("".join(storage.digest(os.fsencode(part)) for part in inputs).encode())
    entry = resources.cache_folder() / kind / key[:20]
    finished, unfinished = entry / "built", entry / "unfinished"
    if not finished.is_dir():
        entry.mkdir(parents=True, exist_ok=True)
        with locks.locked(entry):
            if not finished.is_dir():
                storage.remove_tree(unfinished)
                unfinished.mkdir()
                build(unfinished)
                unfinished.rename(finished)
    return finished
