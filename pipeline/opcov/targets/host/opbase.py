"""A checkout of opbase, whose atvoss tilers then replace the runtime's stand-in."""

from pathlib import Path

from opcov.checkout.build_inputs import tree_fingerprint
from opcov.support import storage
from opcov.support.errors import OpcovError

STAND_IN_REMARK = (
    "The tiling calls atvoss, for which host has only a stand-in, so its tiling keys are not "
    "the NPU's. `--opbase DIR` compiles the real tilers."
)
_HEADERS, _SOURCES = "pkg_inc/op_common/atvoss", "src/op_common/atvoss"
# Where upstream's build looks for it, and where it leaves its download.
_USUAL_PLACES = ("../../ops-base", "third_party/opbase")


def find_opbase(root: Path, named: Path | None) -> Path | None:
    if named and not _is_opbase(named):
        raise OpcovError(
            f"{named} has no {_HEADERS} and {_SOURCES}.",
            "Give --opbase the root of a checkout of opbase, version 9.0 or newer.",
        )
    return named or next(filter(_is_opbase, ((root / p).resolve() for p in _USUAL_PLACES)), None)


def tiler_sources(opbase: Path) -> list[Path]:
    return sorted((opbase / _SOURCES).rglob("*.cpp"))


def include_folders(opbase: Path) -> list[Path]:
    return [opbase / "pkg_inc/op_common", opbase / "pkg_inc"]


def version_of(opbase: Path) -> str:
    trees = "".join(tree_fingerprint(opbase / part) for part in (_HEADERS, _SOURCES))
    return storage.digest(trees.encode())[:12]


def _is_opbase(folder: Path) -> bool:
    return (folder / _HEADERS).is_dir() and (folder / _SOURCES).is_dir()
