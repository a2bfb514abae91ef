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
    return next(filter(_is_checkout, (settings.folder, *settings.folder.parents)), None)


def _is_checkout(folder: Path) -> bool:
    if any(folder.glob("math/*/CMakeLists.txt")):
        return folder.name != "experimental"
    # A sibling repository of ops-math, or a standalone project.
    parts = ("cmake/func.cmake", "op_host")
    return (folder / "build.sh").is_file() and any((folder / part).exists() for part in parts)
