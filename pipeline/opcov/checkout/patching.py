"""The patch: the one lasting change to a checkout, and its undoing."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import cmake_lists
from opcov.checkout.cmake_lists import UnpatchableError
from opcov.checkout.private import forget, note_path
from opcov.records.profiles import Profile
from opcov.records.settings import Identifier
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

PATCH_FILE = "patch.yaml"
_PREFERRED_DIRECTORY = "arch35"


class Declaration(storage.Record):
    operator: Identifier
    tiling_directories: dict[Identifier, Identifier]


class _Applied(storage.Record):
    original_hex: str
    patched_sha256: tuple[str, ...]


@dataclass(frozen=True)
class Edit:
    root: Path
    path: str
    before: bytes
    after: bytes

    @property
    def changes(self) -> bool:
        return self.before != self.after

    def diff(self) -> str:
        old, new = (
            side.decode(errors="replace").splitlines() for side in (self.before, self.after)
        )
        names = f"a/{self.path}", f"b/{self.path}"
        return "\n".join(difflib.unified_diff(old, new, *names, n=1, lineterm=""))


def family(soc: str) -> str:
    """The name that build.sh knows: every ascend910_93xx part is an ascend910_93."""
    return re.sub(r"^(ascend910_93)\d\d$", r"\1", soc)


def lists_path(profile: Profile) -> str:
    return str(Path(profile.directory, "CMakeLists.txt"))


def current_directory(root: Path, profile: Profile, soc: str) -> str | None:
    """The tiling directory that the checkout gives this SoC now."""
    try:
        return cmake_lists.mapped_directory(_as_text(_read(root, profile)), family(soc))
    except UnpatchableError:
        return None


def declared_directory(profile: Profile, soc: str) -> str | None:
    path = profile.companion(PATCH_FILE) or resources.PATCHES / f"{profile.name}.yaml"
    if not path.is_file():
        return None
    declaration = storage.validate(Declaration, storage.read_yaml(path, as_text=True), str(path))
    return declaration.tiling_directories.get(family(soc))


def tiling_directories(root: Path, profile: Profile) -> list[str]:
    sources = (root / profile.directory).glob("op_host/arch*/*_tiling*.cpp")
    return sorted({source.parent.name for source in sources})


def wanted_directory(root: Path, profile: Profile, soc: str) -> str | None:
    """The declared directory, else a mapping that already works, else the one that exists."""
    if declared := declared_directory(profile, soc):
        return declared
    present = tiling_directories(root, profile)
    for choice in (current_directory(root, profile, soc), _PREFERRED_DIRECTORY):
        if choice in present:
            return choice
    return present[0] if len(present) == 1 else None


def plan_patch(root: Path, profile: Profile, soc: str) -> Edit:
    path, before = lists_path(profile), _read(root, profile)
    try:
        directory = wanted_directory(root, profile, soc)
        if directory is None:
            present = ", ".join(tiling_directories(root, profile)) or "none"
            raise UnpatchableError(f"It has no one tiling directory to map to (found: {present}).")
        if not (root / profile.directory / "op_host" / directory).is_dir():
            raise UnpatchableError(f"There is no op_host/{directory} beside it.")
        after = cmake_lists.map_soc(_as_text(before), family(soc), directory)
    except UnpatchableError as error:
        raise UnpatchableError(f"Cannot patch {path}. {error.cause}") from None
    return Edit(root, path, before, after.encode(errors="surrogateescape"))


def apply_patch(edit: Edit) -> None:
    note = _note(edit.root, edit.path)
    original = unpatched_content(edit.root, edit.path) or edit.before
    # Both states count as ours, in case the second write never happens.
    states = (storage.digest(edit.before), storage.digest(edit.after))
    storage.save_record(note, _Applied(original_hex=original.hex(), patched_sha256=states))
    storage.write_atomically((edit.root / edit.path).resolve(), edit.after)


def unpatched_content(root: Path, path: str) -> bytes | None:
    """What the file held before our patch, if the patch is its only change since."""
    note = _note(root, path)
    if not note.exists():
        return None
    applied = storage.load_record(note, _Applied)
    ours = storage.file_digest(root / path) in applied.patched_sha256
    return bytes.fromhex(applied.original_hex) if ours else None


def plan_revert(root: Path, profile: Profile) -> Edit:
    path, current = lists_path(profile), _read(root, profile)
    original = unpatched_content(root, path)
    if original is None and _note(root, path).exists():
        raise OpcovError(
            f"{path} was edited after the patch, and reverting would lose that edit.",
            "Undo the edit first, or change the tiling directory back by hand.",
        )
    return Edit(root, path, current, current if original is None else original)


def apply_revert(edit: Edit) -> None:
    if edit.changes:
        storage.write_atomically((edit.root / edit.path).resolve(), edit.after)
    forget(_note(edit.root, edit.path))


def _note(root: Path, path: str) -> Path:
    return note_path(root, f"patch-{path.replace('/', '-')}.json")


def _read(root: Path, profile: Profile) -> bytes:
    return storage.read_bytes(root / lists_path(profile))


def _as_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")
