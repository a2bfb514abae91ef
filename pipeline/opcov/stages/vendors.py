"""A place in a shared toolkit for our package, where it changes nobody else's operators."""

import itertools
import re
from pathlib import Path

from opcov.projects.project import Project
from opcov.records.settings import Settings
from opcov.support import storage

RECORD = "opcov-install.json"


class InstallRecord(storage.Record):
    artifacts: Path
    """Tells our package from one that someone else's opcov installed."""
    package_sha256: str | None
    """None until the installer has finished."""
    libraries: dict[str, str | None]


def read_record(vendor: Path) -> InstallRecord | None:
    try:
        return storage.load_record(vendor / RECORD, InstallRecord)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None


def loaded_for_everyone(opp: Path) -> list[str]:
    """The vendors in config.ini, which every user of the toolkit loads."""
    config = opp / "vendors/config.ini"
    text = config.read_text(errors="replace") if config.exists() else ""
    return re.findall(r"[\w.-]+", " ".join(re.findall(r"load_priority *=(.*)", text)))


def choose(settings: Settings, project: Project, opp: Path, work: Path) -> tuple[str, Path]:
    """The vendor's name and folder: one that config.ini does not list and nobody else uses."""
    listed = loaded_for_everyone(opp)
    tried = set()
    for number in itertools.count():
        name = f"{settings.vendor}_opcov{number}" if number else settings.vendor
        folder = opp / "vendors" / project.vendor_folder(name)
        if folder in tried:
            break
        tried.add(folder)
        record = read_record(folder)
        ours = record is not None and record.artifacts == settings.artifacts
        if folder.name not in listed and (ours or not folder.exists()):
            return name, folder
    # The project fixes the folder's name, so the package goes outside the toolkit.
    return settings.vendor, work / "opp/vendors" / project.vendor_folder(settings.vendor)
