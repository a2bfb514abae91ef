"""What the program in `host`'s build folder was compiled from, so that an audit can reuse it."""

import json
from pathlib import Path

from opcov.checkout.fingerprint import read_by_compiler
from opcov.records.identity import changed_files
from opcov.stages import calls
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.targets import machine


def remember(ws: Workspace, source: bytes, origin: Path, began_ns: int) -> None:
    """Call it when the driver, started at `began_ns`, has compiled `source` and nothing else."""
    # The first is the test itself, which may be a copy.
    headers = list(map(Path, read_by_compiler(ws.build / "example.read", ws.build)[1:]))
    linked = [ws.program, *ws.vendor.glob("op_api/lib/*.so")]
    digests = {str(path): storage.file_digest(path) for path in (*headers, *linked)}
    if all(path.exists() and path.stat().st_ctime_ns < began_ns for path in (origin, *headers)):
        storage.write_atomically(_note(ws), json.dumps([_recipe(ws, source, origin), digests]))


def is_compiled(ws: Workspace, source: bytes, origin: Path) -> bool:
    if not _note(ws).exists():
        return False
    recipe, digests = json.loads(_note(ws).read_bytes())
    return recipe == _recipe(ws, source, origin) and not changed_files(digests, ws.root)


def _recipe(ws: Workspace, source: bytes, origin: Path) -> list[str]:
    call = calls.example_call(ws, stock=not ws.project.has_sources)
    compiler = machine.compiler_identity(ws.target.compiler)
    # A new file beside the test can take the place of a header that was found elsewhere.
    beside = sorted(path.name for path in origin.parent.glob("*.h*"))
    return [storage.digest(source), str(origin), str(call), compiler, *beside]


def _note(ws: Workspace) -> Path:
    return ws.build / "example.inputs"
