"""The `install` stage. NPU servers are shared, so it takes care over other people's packages."""

from pathlib import Path

from opcov.checkout import permissions
from opcov.stages import build_tree, calls
from opcov.stages.build import require_build
from opcov.stages.build_tree import BuildRecord
from opcov.stages.workspace import Workspace
from opcov.support import console, storage
from opcov.support.errors import OpcovError
from opcov.support.process import stream
from opcov.targets.diagnosis import failure_of

_RECORD = "opcov-install.json"


class _InstallRecord(storage.Record):
    artifacts: Path
    """Tells our package from one that someone else's opcov installed."""
    package_sha256: str | None
    libraries: dict[str, str | None]


def install(ws: Workspace) -> bool:
    """Returns whether there was anything to do."""
    if ws.stand_in:
        return False
    built = require_build(ws)
    if not _outdated(ws, built):
        return False
    ws.mark("install")
    ws.target.prepare(ws.logs)
    backup = _make_room(ws)
    try:
        _run_installer(ws, ws.target.home / built.package)
    except BaseException:
        storage.remove_tree(ws.vendor)
        if backup:
            backup.rename(ws.vendor)
            console.note(f"Put the earlier package back in {ws.vendor}.")
        raise
    record = _InstallRecord(
        artifacts=ws.settings.artifacts,
        package_sha256=built.products[built.package],
        libraries=_libraries(ws.vendor),
    )
    ws.vendor.chmod(ws.vendor.stat().st_mode | 0o200)
    storage.save_record(ws.vendor / _RECORD, record)
    console.note(f"Installed in {ws.vendor}")
    return True


def require_install(ws: Workspace) -> BuildRecord:
    built = require_build(ws)
    if reason := _outdated(ws, built):
        raise OpcovError(reason, "Run `opcov install`, with the same options.")
    return built


def _outdated(ws: Workspace, built: BuildRecord) -> str | None:
    record = _read_record(ws)
    if record is None or record.package_sha256 != built.products[built.package]:
        return f"This build is not the one installed in {ws.vendor}."
    if record.libraries != _libraries(ws.vendor):
        return f"The libraries in {ws.vendor} are no longer the ones that this build made."
    return None


def _read_record(ws: Workspace) -> _InstallRecord | None:
    path = ws.vendor / _RECORD
    return storage.load_record(path, _InstallRecord) if path.exists() else None


def _libraries(vendor: Path) -> dict[str, str | None]:
    return {str(p.relative_to(vendor)): storage.file_digest(p) for p in vendor.rglob("*.so")}


def _make_room(ws: Workspace) -> Path | None:
    """Empty the place, so that all found there afterwards came from our package."""
    if not ws.vendor.exists():
        return None
    record = _read_record(ws)
    if record and (record.artifacts, record.libraries) == (
        ws.settings.artifacts,
        _libraries(ws.vendor),
    ):
        storage.remove_tree(ws.vendor)
        return None
    backup = ws.vendor.rename(storage.unused_name_beside(ws.vendor, build_tree.ASIDE))
    console.note(
        f"{ws.vendor} held someone else's package, which was moved to {backup}. "
        "On a shared server, --vendor NAME keeps you out of each other's way.",
        "yellow",
    )
    return backup


def _run_installer(ws: Workspace, package: Path) -> None:
    log = ws.logs / "install.log"
    # The installer loads the libraries to test them, which writes counters.
    with permissions.preserved(ws.root, ws.vendor), build_tree.fresh_counters(ws):
        status = stream(calls.install_call(ws, package), log).status
    if status:
        raise failure_of(f"{package.name} failed with status {status}.", log, ws.target.name)
    if not _libraries(ws.vendor):
        raise failure_of(f"{package.name} put no library in {ws.vendor}.", log, ws.target.name)
