"""The patch: the one lasting change to a checkout, and its undoing."""

import difflib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opcov.checkout import cmake_lists
from opcov.checkout.cmake_lists import UnpatchableError
from opcov.checkout.journal import forget, note_path
from opcov.records.profiles import Profile, soc_family
from opcov.records.settings import Identifier
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

PATCH_FILE = "patch.yaml"
_PREFERRED_DIRECTORY = "arch35"
_LISTS = "CMakeLists.txt"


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


def declared(profile: Profile) -> bool:
    """Whether this operator has a patch that is meant to be applied unasked."""
    return _declaration_path(profile) is not None


def current_directory(root: Path, profile: Profile, soc: str) -> str | None:
    """The tiling directory that the checkout gives this SoC now."""
    try:
        text = _as_text(storage.read_bytes(root / _path_to_patch(root, profile)))
        return cmake_lists.mapped_directory(text, soc_family(soc), _source_calls(root))
    except UnpatchableError:
        return None


def declared_directory(profile: Profile, soc: str) -> str | None:
    path = _declaration_path(profile)
    if path is None:
        return None
    declaration = storage.validate(Declaration, storage.read_yaml(path, as_text=True), str(path))
    return declaration.tiling_directories.get(soc_family(soc))


def tiling_directories(root: Path, profile: Profile) -> list[str]:
    sources = (root / profile.directory).glob("op_host/arch*/*_tiling*.cpp")
    return sorted({source.parent.name for source in sources})


def wanted_directory(root: Path, profile: Profile, soc: str) -> str | None:
    """The declared directory, else a mapping that already works, else the one that exists."""
    if directory := declared_directory(profile, soc):
        return directory
    present = tiling_directories(root, profile)
    for choice in (current_directory(root, profile, soc), _PREFERRED_DIRECTORY):
        if choice in present:
            return choice
    return present[0] if len(present) == 1 else None


def plan_patch(root: Path, profile: Profile, soc: str) -> Edit:
    _check_soc(root, soc)
    path = _path_to_patch(root, profile)
    before = storage.read_bytes(root / path)
    try:
        directory = wanted_directory(root, profile, soc)
        if directory is None:
            present = ", ".join(tiling_directories(root, profile)) or "none"
            raise UnpatchableError(f"It has no one tiling directory to map to (found: {present}).")
        if not (root / profile.directory / "op_host" / directory).is_dir():
            raise UnpatchableError(f"There is no op_host/{directory} beside it.")
        after = cmake_lists.map_soc(
            _as_text(before), soc_family(soc), directory, _source_calls(root)
        )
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
    return _plan_revert(root, _path_to_patch(root, profile))


def plan_every_revert(root: Path) -> list[Edit]:
    """One edit for each patch that is recorded in this checkout. Give each to `apply_revert`."""
    if not any(note_path(root, "").glob("patch-*.json")):
        return []
    # A note's name does not tell a folder's hyphen from a slash, so go from files to notes.
    paths = sorted(str(path.relative_to(root)) for path in root.rglob(_LISTS))
    return [_plan_revert(root, path) for path in paths if _note(root, path).exists()]


def _plan_revert(root: Path, path: str) -> Edit:
    current = storage.read_bytes(root / path)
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


def _declaration_path(profile: Profile) -> Path | None:
    bundled = resources.PATCHES / f"{profile.name}.yaml"
    # A discovered operator may merely share its name with one of ours.
    ours = bundled.is_file() and not profile.discovered
    return profile.companion(PATCH_FILE) or (bundled if ours else None)


def _path_to_patch(root: Path, profile: Profile) -> str:
    """Many operators of ops-nn add their sources from op_host/."""
    inner = Path(profile.directory, "op_host", _LISTS)
    if (root / inner).is_file():
        text = _as_text(storage.read_bytes(root / inner))
        if cmake_lists.has_call(text, _source_calls(root)):
            return str(inner)
    return str(Path(profile.directory, _LISTS))


@cache
def _source_calls(root: Path) -> frozenset[str]:
    texts = (_as_text(path.read_bytes()) for path in root.glob("cmake/*func.cmake"))
    return cmake_lists.USUAL_CALLS.union(*map(cmake_lists.calls_with_soc_lists, texts))


def _check_soc(root: Path, soc: str) -> None:
    """A name that build.sh will refuse must not get into the user's SoC list."""
    for script in [*root.glob("build.sh"), *root.glob("scripts/build*.sh")]:
        text = _as_text(script.read_bytes())
        if listed := re.search(r'(?m)^SUPPORT_COMPUTE_UNIT_SHORT=\(("[^)]*)\)', text):
            known = re.findall(r"\w+", listed[1])
            if soc_family(soc) not in known:
                raise OpcovError(
                    f"This checkout's build.sh knows no SoC {soc}.",
                    f"Choose from: {', '.join(known)}.",
                )


def _as_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")
