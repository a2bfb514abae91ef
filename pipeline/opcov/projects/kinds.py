"""The table of the kinds of project, and finding the checkout that a command works on."""

from pathlib import Path

from opcov.projects.msopgen.projects import Msopgen
from opcov.projects.ops_math.repository import Repository
from opcov.projects.project import Project
from opcov.projects.standalone import Standalone
from opcov.records.profiles import Profile
from opcov.records.settings import SAMPLE, Settings
from opcov.support.errors import OpcovError

KINDS: tuple[type[Project], ...] = (Msopgen, Repository, Standalone)
"""The first that recognises a folder has it."""


def project_at(root: Path) -> Project:
    """A folder that no kind recognises is searched as a relative of ops-math, which says so."""
    return (_kind_at(root) or Repository)(root)


def _kind_at(folder: Path) -> type[Project] | None:
    known = (kind for kind in KINDS if kind.recognises(folder))
    others = (kind for kind in KINDS if kind.makes_do_with(folder) or kind.lies_below(folder))
    return next(known, None) or next(others, None)


def project_of(root: Path, profile: Profile) -> Project:
    kinds = {kind.layout: kind for kind in KINDS}
    if profile.layout not in kinds:
        raise OpcovError(
            f"The profile of {profile.name} has the unknown layout `{profile.layout}`.",
            f"Choose from: {', '.join(kinds)}.",
        )
    return kinds[profile.layout](root)


def is_known(folder: Path) -> bool:
    return any(kind.recognises(folder) for kind in KINDS)


def named_checkout(settings: Settings) -> Path | None:
    """The checkout that --repo names, else the one at or above the current folder."""
    if settings.repo == SAMPLE:
        return None
    if isinstance(settings.repo, Path):
        if not settings.repo.is_dir():
            raise OpcovError(f"There is no folder {settings.repo}.", "Check --repo.")
        return _known_at(settings.repo) or settings.repo
    folders = (settings.folder, *settings.folder.parents)
    if checkout := next(filter(None, map(_known_at, folders)), None):
        return checkout
    if lone := next((f for f in folders if any(k.makes_do_with(f) for k in KINDS)), None):
        return lone
    if operator := next(filter(_is_operator, folders), None):
        raise OpcovError(
            f"{operator} lies in no checkout, and lacks op_host/ with its sources, or op_kernel/.",
            "Add what it lacks, or name a checkout with --repo DIR. "
            "`--repo sample` measures opcov's sample instead.",
        )
    here = settings.folder
    # Teams run nox in opcov's own clone, whose fixtures are nobody's projects.
    if (here / "pipeline/opcov/sample").is_dir():
        return None
    # A search through any other folder, such as a home, would be slow and find strangers.
    is_top = (here / ".git").exists() or any(here.glob("*/op_host"))
    return here if is_top and any(kind.lies_below(here) for kind in KINDS) else None


def _known_at(folder: Path) -> Path | None:
    """A Python package, such as vllm-ascend, keeps its operators in csrc/."""
    return next(filter(is_known, (folder, folder / "csrc")), None)


def _is_operator(folder: Path) -> bool:
    return any(any(folder.glob(f"{part}/**/*.cpp")) for part in ("op_api", "op_host", "op_kernel"))
