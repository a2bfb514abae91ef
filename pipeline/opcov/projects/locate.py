"""Finding the checkout that a command works on."""

from pathlib import Path

from opcov.records.settings import SAMPLE, Settings
from opcov.support.errors import OpcovError


def named_checkout(settings: Settings) -> Path | None:
    """The checkout that --repo names, else the one at or above the current folder."""
    if settings.repo == SAMPLE:
        return None
    if isinstance(settings.repo, Path):
        if not settings.repo.is_dir():
            raise OpcovError(f"There is no folder {settings.repo}.", "Check --repo.")
        return settings.repo
    folders = (settings.folder, *settings.folder.parents)
    if checkout := next(filter(_is_checkout, folders), None):
        return checkout
    if operator := next(filter(_is_operator, folders), None):
        raise OpcovError(
            f"{operator} is an operator's folder, but it lies in no checkout.",
            "Move it into one, as math/NAME in ops-math, or name a checkout with --repo DIR. "
            "`--repo sample` measures opcov's sample instead.",
        )
    return None


def _is_operator(folder: Path) -> bool:
    return any(any(folder.glob(f"{part}/**/*.cpp")) for part in ("op_api", "op_host", "op_kernel"))


def _is_checkout(folder: Path) -> bool:
    if any(folder.glob("math/*/CMakeLists.txt")):
        return folder.name != "experimental"
    # A sibling repository of ops-math, or a standalone project.
    parts = ("cmake/func.cmake", "op_host")
    return (folder / "build.sh").is_file() and any((folder / part).exists() for part in parts)
