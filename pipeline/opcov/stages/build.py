"""The `build` stage."""

import os
from pathlib import Path

from opcov.checkout import patching
from opcov.coverage.objects import files_ending, match_objects
from opcov.stages import build_tree, calls, patch
from opcov.stages.build_tree import BuildRecord
from opcov.stages.workspace import Workspace
from opcov.support import console, storage
from opcov.support.errors import OpcovError
from opcov.support.process import stream
from opcov.targets import machine
from opcov.targets.diagnosis import failure_of


def build(ws: Workspace) -> bool:
    """Returns whether there was anything to do."""
    try:
        return _build(ws)
    except OpcovError:
        ws.mark("build")
        raise


def require_build(ws: Workspace) -> BuildRecord:
    record = build_tree.read_record(ws)
    if reason := _outdated(ws, record):
        raise OpcovError(reason, "Run `opcov build`, with the same options.")
    assert record is not None
    return record


def _build(ws: Workspace) -> bool:
    if ws.sample:
        console.note(f"No checkout is named, so this is a copy of the sample: {ws.root}", "yellow")
    ws.target.prepare(ws.logs)
    if ws.stand_in:
        return False
    _check_sources(ws)
    if not ws.settings.no_patch and patch.is_needed(ws):
        patch.show(patch.patch(ws))
    elif patching.unpatched_content(ws.root, patching.lists_path(ws.profile)):
        console.note("An earlier patch is still applied; `opcov patch --revert` undoes it.")
    record = build_tree.read_record(ws)
    if not _outdated(ws, record):
        return False

    ws.mark("build")
    started = BuildRecord(configuration=_configuration(ws))
    reconfigured = record is None or record.configuration != started.configuration
    if reconfigured or build_tree.has_backdated_inputs(ws):
        build_tree.retire(ws)
    _claim(ws, started)
    for stale in ws.target.home.glob(calls.package_pattern(ws)):
        stale.unlink()
    command, log = calls.build_call(ws), ws.logs / "build.log"
    with console.progress(f"Building {ws.profile.name} for {ws.target.name}: {command}"):
        try:
            with build_tree.fresh_counters(ws):
                finished = stream(command, log)
        finally:
            _claim(ws, started)  # The driver may have emptied build/.
    if finished.status:
        raise failure_of(f"The build failed with status {finished.status}.", log, ws.target.name)

    objects = _find_objects(ws)
    package = str(_find_package(ws, log).relative_to(ws.target.home))
    products = [package, *(f"build/{stem}.gcno" for stem in objects.values())]
    hashes = {path: storage.file_digest(ws.target.home / path) for path in products}
    done = {"sources": ws.sources, "objects": objects, "products": hashes, "package": package}
    build_tree.write_record(ws, started.model_copy(update=done))
    console.note(
        f"Built in {finished.seconds:.1f} s; {len(objects)} scored files are instrumented."
    )
    return True


def _claim(ws: Workspace, record: BuildRecord) -> None:
    build_tree.write_record(ws, record)
    build_tree.note_inputs(ws)


def _configuration(ws: Workspace) -> str:
    parts = (
        ws.profile.name,
        ws.profile.scored_files(),
        ws.selection.soc,
        ws.settings.vendor,
        ws.root,
        ws.target.toolkit(),
        ws.target.opp,
        machine.compiler_identity(ws.target.compiler),
        storage.file_digest(ws.root / patching.lists_path(ws.profile)),
        os.environ.get("OPCOV_EXTRA_CXXFLAGS"),
    )
    return storage.digest(ascii(parts).encode())


def _outdated(ws: Workspace, record: BuildRecord | None) -> str | None:
    if record is None:
        return f"opcov has not built {ws.profile.name} for {ws.target.name} here."
    if record.sources is None:
        return "The last build did not succeed."
    if record.configuration != _configuration(ws):
        return "The operator, SoC, vendor, compiler, toolkit or patch changed since the build."
    if record.sources != ws.sources:
        return "The sources changed since the build."
    if replaced := build_tree.replaced_products(ws, record):
        return f"{replaced[0]} is not the file that the build made."
    return None


def _check_sources(ws: Workspace) -> None:
    if absent := [path for path in ws.profile.scored_files() if not (ws.root / path).is_file()]:
        raise OpcovError(
            f"{ws.root} lacks these scored files: {', '.join(absent)}.",
            f"Use a version that has them, or list others in operators/{ws.profile.name}/"
            "profile.yaml, which `opcov init --profile` writes.",
        )
    if not ws.profile.scored and not ws.standalone:
        raise OpcovError(
            f"{ws.profile.directory} has no API or tiling source to score.", "Check --op."
        )


def _find_objects(ws: Workspace) -> dict[str, str]:
    scored = ws.profile.scored_files()
    objects = match_objects(files_ending(ws.build, ".gcno"), scored)
    missing = [path for path in scored if path not in objects]
    if not missing:
        return objects
    listing = "".join(f"\n  {path}" for path in missing)
    cause = f"{len(missing)} of {len(scored)} scored files have no .gcno, so there is no score:"
    mapped = patching.current_directory(ws.root, ws.profile, ws.selection.soc)
    if all("/op_host/arch" in path and Path(path).parent.name != mapped for path in missing):
        mapping = f"maps {ws.selection.soc} to {mapped}" if mapped else f"omits {ws.selection.soc}"
        raise OpcovError(
            f"{cause}{listing}\n{patching.lists_path(ws.profile)} {mapping}, so the tiling "
            f"sources in {Path(missing[0]).parent.name} were not compiled.",
            "Run `opcov patch`, or build without --no-patch.",
        )
    raise OpcovError(
        f"{cause}{listing}\nThey were not compiled, or not with --cov.",
        f"Check the profile's scored files against {ws.logs / 'build.log'}.",
    )


def _find_package(ws: Workspace, log: Path) -> Path:
    pattern = calls.package_pattern(ws)
    packages = list(ws.target.home.glob(pattern))
    if len(packages) != 1:
        cause = f"The build exited with 0 but left {len(packages)} packages named {pattern}."
        raise failure_of(cause, log, ws.target.name)
    return packages[0]
