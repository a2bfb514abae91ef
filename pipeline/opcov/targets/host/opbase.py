"""A checkout of opbase, which has atvoss's real tilers and the headers of its kernels."""

import re
import shlex
from pathlib import Path

from opcov.checkout import git
from opcov.checkout.build_inputs import tree_fingerprint
from opcov.support import storage
from opcov.support.errors import OpcovError

STAND_IN_REMARK = (
    "The tiling calls atvoss, for which host has only a stand-in, so its tiling keys are not "
    "the NPU's. It needs opbase's real tilers, {advice}."
)
_HEADERS, _SOURCES = "pkg_inc/op_common/atvoss", "src/op_common/atvoss"
# Where upstream's build looks for it, and where it leaves its download.
_USUAL_PLACES = ("../../ops-base", "third_party/opbase")
_PIN = "cmake/third_party/opbase.cmake"


def find_opbase(root: Path, named: Path | None) -> Path | None:
    if named and not _is_opbase(named):
        raise OpcovError(
            f"{named} has no {_HEADERS} and {_SOURCES}.",
            "Give --opbase the root of a checkout of opbase, version 9.0 or newer.",
        )
    return named or next(filter(_is_opbase, ((root / p).resolve() for p in _USUAL_PLACES)), None)


def how_to_get(root: Path) -> str:
    """The end of a sentence, which follows the name of some part of opbase."""
    commit, address = _pinned(root)
    advice, place = "which --opbase DIR supplies", _USUAL_PLACES[-1]
    if not (commit and address):
        return advice
    command = f"git clone {shlex.quote(address)} {place} && git -C {place} checkout {commit}"
    return f"{advice}, as does `{command}` in the project's root"


def mismatch(root: Path, opbase: Path) -> str:
    """What to do if opbase is at another commit than the project was written for."""
    commit, _ = _pinned(root)
    head = git.describe(opbase, "HEAD") if commit and git.repository_of(opbase) == opbase else None
    if head is None or head.commit == commit:
        return ""
    return (
        f"opbase is not at the commit that {_PIN} names, which may be the cause. "
        f"To switch: git -C {shlex.quote(str(opbase))} checkout {commit}"
    )


def _pinned(root: Path) -> tuple[str, str]:
    """The commit and the address that upstream's build downloads, where it names them."""
    text = storage.read_text(root / _PIN) if (root / _PIN).is_file() else ""
    text = re.sub(r"(?m)^\s*#.*", "", text)
    commit = re.search(r"\b[0-9a-f]{40}\b", text)
    address = re.search(r'GIT_REPOSITORY\s+"?(https://[^\s")]+)', text)
    return commit[0] if commit else "", address[1] if address else ""


def tiler_sources(opbase: Path) -> list[Path]:
    return sorted((opbase / _SOURCES).rglob("*.cpp"))


def include_folders(opbase: Path) -> list[Path]:
    return [opbase / "pkg_inc/op_common", opbase / "pkg_inc"]


def version_of(opbase: Path) -> str:
    trees = "".join(tree_fingerprint(opbase / part) for part in (_HEADERS, _SOURCES))
    return storage.digest(trees.encode())[:12]


def _is_opbase(folder: Path) -> bool:
    return (folder / _HEADERS).is_dir() and (folder / _SOURCES).is_dir()
