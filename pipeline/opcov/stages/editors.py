"""artifacts/compile_commands.json, which has the latest command for each source of any build."""

import json
from pathlib import Path
from typing import Any

from opcov.stages.workspace import Workspace
from opcov.support import locks, storage
from opcov.targets.target import COMPILE_COMMANDS


def publish_commands(ws: Workspace) -> None:
    """Also after a failed build, when an editor is needed most."""
    if ws.job.backfilling or not (fresh := _entries(ws.build / COMPILE_COMMANDS)):
        return
    path = ws.job.artifacts / COMPILE_COMMANDS
    with locks.locked(ws.job.artifacts / "work"):
        known = _entries(path)
        if any(known.get(file) != entry for file, entry in fresh.items()):
            there = (
                entry
                for file, entry in (known | fresh).items()
                if Path(file).exists() and Path(entry["directory"]).exists()
            )
            storage.write_atomically(path, "[\n{}\n]\n".format(",\n".join(map(json.dumps, there))))


def restore_commands(ws: Workspace) -> None:
    """For a build that is up to date. Reading the file each time would slow a sweep."""
    if not (ws.job.artifacts / COMPILE_COMMANDS).exists():
        publish_commands(ws)


def _entries(path: Path) -> dict[str, dict[str, Any]]:
    try:
        entries = json.loads(path.read_bytes())
        return {str(Path(entry["directory"], entry["file"])): entry for entry in entries}
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}  # A damaged file is replaced.
