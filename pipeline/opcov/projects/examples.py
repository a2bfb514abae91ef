"""Putting a test where build.sh looks for it, under a journal that survives a kill."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from opcov.checkout.private import forget, note_path
from opcov.projects.repository import Repository
from opcov.records.profiles import Profile
from opcov.support import storage
from opcov.support.events import Events

_JOURNAL = "examples.json"
SOC_FOLDERS = {
    "ascend950": "arch35",
    "ascend350": "arch35",
    "ascend910b": "arch22",
    "ascend310p": "arch20",
}
"""The subfolder of `examples/` that is written for a SoC."""


class _Journal(storage.Record):
    """Paths are relative to the checkout."""

    set_aside: dict[str, str]
    placed: str | None
    placed_sha256: str
    made_folder: bool


def main_example(root: Path, profile: Profile) -> Path:
    return root / profile.directory / "examples" / f"test_aclnn_{profile.name}.cpp"


def find_examples(root: Path, profile: Profile, *, anywhere: bool = True) -> list[Path]:
    """Every file that `build.sh --run_example` would run: `anywhere`, even in a stray copy."""
    found: list[Path] = []
    tree = root / "experimental" if profile.experimental else root
    for folder, subfolders, names in os.walk(tree if anywhere else root / profile.directory):
        subfolders[:] = [
            name for name in subfolders if name not in (".git", "experimental", "scripts")
        ]
        if f"/{profile.name}/examples/" in f"{folder[len(str(root)) :]}/":
            found += [
                Path(folder, name)
                for name in names
                if name.startswith("test_aclnn_") and name.endswith(".cpp")
            ]
    return sorted(found)


def run_on(soc: str, root: Path, found: list[Path]) -> list[Path]:
    """ops-nn's build.sh passes over other chips' subfolders. Its siblings run them all."""
    if Repository(root).family != "nn":
        return found
    return [path for path in found if path.parent.name in ("examples", SOC_FOLDERS.get(soc))]


@contextlib.contextmanager
def in_place(
    root: Path,
    profile: Profile,
    source: bytes,
    events: Events,
    *,
    origin: Path | None,
    keep_others: bool,
) -> Iterator[None]:
    """For the length of the block, `source` is the operator's example."""
    examples = find_examples(root, profile)
    already_there = origin in examples and origin.read_bytes() == source
    place = origin if origin and already_there else main_example(root, profile)
    in_the_way = [
        path for path in examples if (not already_there if path == place else not keep_others)
    ]
    journal = _Journal(
        set_aside={
            str(path.relative_to(root)): storage.unused_name_beside(path, "set-aside").name
            for path in in_the_way
        },
        placed=None if already_there else str(place.relative_to(root)),
        placed_sha256=storage.digest(source),
        made_folder=not place.parent.exists(),
    )
    storage.save_record(note_path(root, _JOURNAL), journal)
    try:
        for path, name in journal.set_aside.items():
            (root / path).rename((root / path).with_name(name))
        if not already_there:
            storage.write_atomically(place, source)
        yield
    finally:
        restore(root, events)


def are_swapped(root: Path) -> bool:
    return note_path(root, _JOURNAL).exists()


def restore(root: Path, events: Events) -> bool:
    """Undo what the journal lists. Safe to repeat, from any point at which it was cut short."""
    note = note_path(root, _JOURNAL)
    if not note.exists():
        return False
    journal = storage.load_record(note, _Journal)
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
    return True


def _clear(path: Path, our_sha256: str, events: Events) -> None:
    if storage.file_digest(path) == our_sha256:
        path.unlink()
    elif path.exists():
        kept = path.rename(storage.unused_name_beside(path, "edited"))
        events.warn(f"{path.name} was edited while a test stood in for it. The edit is in {kept}.")
