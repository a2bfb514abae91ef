"""The `install` stage. NPU servers are shared, so nobody else's operators may change."""

from pathlib import Path

from opcov.checkout import journal
from opcov.records.runs import TestOutcome
from opcov.stages import build_tree, calls
from opcov.stages.build import require_build
from opcov.stages.build_tree import BuildRecord
from opcov.stages.workspace import (
    INSTALL_RECORD,
    InstallRecord,
    Workspace,
    installed_in,
    loaded_for_everyone,
)
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.process import stream


def install(ws: Workspace) -> bool:
    """Returns whether there was anything to do."""
    built = require_build(ws)
    if not _outdated(ws, built):
        return False
    ws.mark("install")
    ws.target.prepare(ws.logs, ws.events)
    _make_room(ws)
    try:
        _record(ws, None)
        _run_installer(ws, ws.target.home / built.package)
    except BaseException:
        storage.remove_tree(ws.vendor)
        raise
    _record(ws, built.products[built.package])
    ws.events.note(f"Installed in {ws.vendor}")
    _warn_of_listed_packages(ws)
    return True


def require_install(ws: Workspace) -> BuildRecord:
    built = require_build(ws)
    if reason := _outdated(ws, built):
        raise OpcovError(reason, "Run `opcov install`.")
    return built


def _outdated(ws: Workspace, built: BuildRecord) -> str | None:
    if not built.package:
        return None
    record = installed_in(ws.vendor)
    if record is None or record.package_sha256 != built.products[built.package]:
        return f"This build is not the one installed in {ws.vendor}."
    if record.libraries != _libraries(ws.vendor):
        return f"The libraries in {ws.vendor} are no longer the ones that this build made."
    return None


def _libraries(vendor: Path) -> dict[str, str | None]:
    return {str(p.relative_to(vendor)): storage.file_digest(p) for p in vendor.rglob("*.so")}


def _record(ws: Workspace, package_sha256: str | None) -> None:
    ws.vendor.mkdir(parents=True, exist_ok=True)
    ws.vendor.chmod(ws.vendor.stat().st_mode | 0o200)
    record = InstallRecord(
        artifacts=ws.job.artifacts,
        package_sha256=package_sha256,
        libraries=_libraries(ws.vendor),
    )
    storage.save_record(ws.vendor / INSTALL_RECORD, record)


def _make_room(ws: Workspace) -> None:
    """Empty the place, so that all found there afterwards came from our package."""
    if not ws.vendor.exists():
        return
    record = installed_in(ws.vendor)
    if record is None or record.artifacts != ws.job.artifacts:
        raise OpcovError(f"Someone else has just installed {ws.vendor}.", "Run the command again.")
    if record.package_sha256 is None or record.libraries == _libraries(ws.vendor):
        storage.remove_tree(ws.vendor)
    else:
        kept = ws.vendor.rename(storage.unused_name_beside(ws.vendor, build_tree.ASIDE))
        ws.events.warn(f"Someone changed our package in {ws.vendor}, so it was moved to {kept}.")


def _run_installer(ws: Workspace, package: Path) -> None:
    log = ws.logs / "install.log"
    # The installer loads the libraries to test them, which writes counters.
    with journal.permissions_kept(ws.target.home, ws.vendor), build_tree.fresh_counters(ws):
        status = stream(calls.install_call(ws, package), log).status
    if status:
        raise ws.target.failure(f"{package.name} failed with status {status}.", log)
    if not _libraries(ws.vendor):
        raise ws.target.failure(f"{package.name} put no library in {ws.vendor}.", log)


def _warn_of_listed_packages(ws: Workspace) -> None:
    folders = (ws.target.opp / "vendors" / n for n in loaded_for_everyone(ws.target.opp))
    for folder in folders:
        if installed_in(folder):
            ws.events.warn(
                f"config.ini makes every user of this toolkit load {folder}, a package built for "
                "coverage. Its scripts/uninstall.sh removes it."
            )


def trial(
    ws: Workspace,
    source: bytes,
    folder: Path,
    *,
    env: calls.Changes | None = None,
    stock: bool = False,
    origin: Path | None = None,
) -> TestOutcome:
    """Run a program against what is installed, outside the score and the history."""
    if not stock:
        require_install(ws)
    with calls.as_example(ws, source, folder, origin, stock=stock) as call:
        return calls.aside(ws, call, folder, env)
