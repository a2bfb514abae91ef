"""The `patch` and `build` stages."""

import contextlib
import time
from pathlib import Path

from opcov.checkout import build_inputs, patching
from opcov.checkout.cmake_lists import UnpatchableError
from opcov.coverage.counter_files import GccVersion, files_ending, match_objects, source_of
from opcov.coverage.counting import find_gcov
from opcov.records.profiles import is_inside
from opcov.stages import build_tree, editors, inputs, keys
from opcov.stages.build_tree import BuildRecord
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.process import stream
from opcov.targets import machine
from opcov.targets.target import SinceBuild

_UNIT_PROGRAMS = "tests/ut/op_*/*_ut"


def plan_patch(ws: Workspace, *, revert: bool = False) -> patching.Edit:
    if not ws.job.has_sources:
        raise UnpatchableError(f"{ws.profile.name} has no SoC list to patch on {ws.target.name}.")
    project = ws.project if ws.root.exists() else ws.original  # A dry run copies no sample.
    return project.plan_patch(ws.profile, ws.job.soc, revert=revert)


def patch(ws: Workspace, *, revert: bool = False) -> patching.Edit:
    edit = plan_patch(ws, revert=revert)
    if edit.changes:
        ws.mark("patch")
        # CMake's cache would keep the old mapping.
        build_tree.retire(ws)
    if revert:
        patching.apply_revert(edit)
    elif edit.changes:
        patching.apply_patch(edit)
    return edit


def patches_first(ws: Workspace) -> bool:
    """Only a declared patch is applied unasked, and only if the driver takes no flag for it."""
    return ws.job.tiling is not None and not ws.target.tiling_flags(ws.job.tiling)


def build(ws: Workspace) -> bool:
    """Returns whether there was anything to do."""
    try:
        return _build(ws)
    except OpcovError:
        ws.mark("build")
        raise


def require_build(ws: Workspace) -> BuildRecord:
    if not ws.job.has_sources:
        return BuildRecord(configuration="", sources="")
    record = build_tree.read_record(ws)
    if reason := _outdated(ws, record):
        raise OpcovError(reason, "Run `opcov build`.")
    assert record is not None
    return record


def current_key(ws: Workspace) -> str:
    """`keys.build_key` of the runs that the present build gives."""
    return keys.of_build(ws, require_build(ws), ws.target.toolkit())


def _build(ws: Workspace) -> bool:
    if ws.job.sample:
        ws.events.note(f"No checkout is named, so this is a copy of the sample: {ws.root}")
    ws.target.prepare(ws.logs, ws.events)
    if not ws.job.has_sources:
        return False
    check_sources(ws)
    _patch_as_declared(ws)
    record = build_tree.read_record(ws)
    if not _outdated(ws, record):
        editors.restore_commands(ws)
        return False

    ws.mark("build")
    if ws.profile.scored_files() and (release := machine.gcc_release(ws.target.compiler)):
        find_gcov(GccVersion(*release))  # Before a build and a device's time are spent.
    configuration = keys.configuration(ws)
    changes = SinceBuild(reconfigured=True)
    if record and record.configuration == configuration:
        changes = SinceBuild(False, build_tree.backdated_inputs(ws, record), _appeared(ws, record))
    if ws.target.overlooks(changes):
        build_tree.retire(ws)
        record = None
    record = _compile(ws, BuildRecord(configuration=configuration), record)
    build_tree.write_record(ws, _finished(ws, record))
    return True


def _patch_as_declared(ws: Workspace) -> None:
    if patches_first(ws) and (edit := patch(ws)).changes:
        ws.events.note(edit.diff())
    with contextlib.suppress(OpcovError):  # A file that was edited since is the user's own now.
        if not ws.job.tiling and plan_patch(ws, revert=True).changes:
            ws.events.note("An earlier patch is still applied; `opcov patch --revert` undoes it.")


def _compile(ws: Workspace, record: BuildRecord, earlier: BuildRecord | None) -> BuildRecord:
    suite, log = suite_of(ws), ws.logs / "build.log"
    known = earlier.inputs if earlier else {}
    build_tree.write_record(ws, record.replace(inputs=known))
    started, began = build_tree.last_written(ws), time.monotonic()
    for stale in ws.target.home.glob(ws.project.package_pattern(ws.vendor_name)):
        stale.unlink()
    announcement = f"Building {ws.profile.name} for {ws.target.name}: {suite.build_call()}"
    with ws.events.progress(announcement):
        try:
            with build_tree.fresh_counters(ws):
                status = stream(suite.build_call(), log).status
        finally:
            # Also after a failure: its objects stay, and the driver may have emptied build/.
            read = inputs.gather(ws)
            edited = _edited_since(ws, read, started)
            names = build_inputs.included_names(map(Path, inputs.all_read(ws)))
            record = BuildRecord(
                configuration=record.configuration,
                inputs=read | dict.fromkeys(edited, "unknown"),
                included=tuple(names),
                findable=inputs.findable(ws, read, names),
            )
            build_tree.write_record(ws, record)
    editors.publish_commands(ws)
    if status:
        raise ws.target.failure(f"The build failed with status {status}.", log)
    if edited:
        raise OpcovError(f"{edited[0]} changed during the build.", "Build again.")
    ws.events.note(f"Built in {time.monotonic() - began:.1f} s.")
    return record


def _appeared(ws: Workspace, record: BuildRecord) -> list[str]:
    now = inputs.findable(ws, record.inputs, record.included)
    return sorted(set(now).difference(record.findable))


def _edited_since(ws: Workspace, read: inputs.Digests, moment: int) -> list[str]:
    paths = (ws.root / path for path, digest in inputs.in_checkout(ws, read).items() if digest)
    return [str(path) for path in paths if path.stat().st_ctime_ns > moment]


def _finished(ws: Workspace, record: BuildRecord) -> BuildRecord:
    objects = _find_objects(ws, record)
    products = [f"build/{stem}.gcno" for stem in objects.values()]
    package = ""
    products += [str(p.relative_to(ws.target.home)) for p in ws.build.glob(_UNIT_PROGRAMS)]
    if suite_of(ws).packaged:
        package = str(_find_package(ws).relative_to(ws.target.home))
        products.append(package)
    return record.replace(
        sources=keys.sources(ws, record.inputs),
        tests=_tests(ws),
        objects=objects,
        products={path: storage.file_digest(ws.target.home / path) for path in products},
        package=package,
    )


def _tests(ws: Workspace) -> tuple[str, ...]:
    return tuple(map(str, suite_of(ws).compiled_tests()))


def _outdated(ws: Workspace, record: BuildRecord | None) -> str | None:
    if record is None:
        return f"opcov has not built {ws.profile.name} for {ws.target.name} here."
    if record.sources is None:
        return "The last build did not succeed."
    if record.tests != _tests(ws):
        return "Other tests are selected than were built."
    if changed := inputs.changed(ws, record.inputs) or _appeared(ws, record):
        return f"The sources changed since the build: {changed[0]}."
    if record.configuration != keys.configuration(ws):
        return "The SoC, vendor, compiler, flags, toolkit or patch changed since the build."
    if replaced := build_tree.replaced_products(ws, record):
        return f"{replaced[0]} is not the file that the build made."
    return None


def check_sources(ws: Workspace) -> None:
    scored = suite_of(ws).scored_files()
    if absent := [path for path in scored if not (ws.root / path).is_file()]:
        raise OpcovError(
            f"{ws.root} lacks these scored files: {', '.join(absent)}.",
            f"Use a version that has them, or list others in operators/{ws.profile.name}/"
            "profile.yaml, which `opcov init --profile` writes.",
        )
    if not scored and ws.job.has_sources and ws.project.lists_sources:
        raise NothingToRunError(
            f"{ws.profile.directory} has no host source that is compiled for {ws.job.soc}.",
            "Check --op and --soc.",
        )


def _find_objects(ws: Workspace, record: BuildRecord) -> dict[str, str]:
    """The scored files' objects, and those of the operator's and common/'s other sources."""
    scored, notes = suite_of(ws).scored_files(), files_ending(ws.build, ".gcno")
    objects = match_objects(notes, scored)
    if missing := [path for path in scored if path not in objects]:
        raise _no_notes(ws, missing, len(scored))
    read = inputs.in_checkout(ws, record.inputs)
    for stem in sorted(note.removesuffix(".gcno") for note in notes):
        source = source_of(stem)
        own = is_inside(source, ws.profile.directory) or is_inside(source, "common")
        if source in read and own and "/tests/" not in source:
            objects.setdefault(source, stem)
    return objects


def _no_notes(ws: Workspace, missing: list[str], scored: int) -> OpcovError:
    listing = "".join(f"\n  {path}" for path in missing)
    cause = f"{len(missing)} of {scored} scored files have no .gcno, so there is no score:"
    mapped = patching.current_directory(ws.root, ws.profile, ws.job.soc)
    if all("/op_host/arch" in path and Path(path).parent.name != mapped for path in missing):
        mapping = f"maps {ws.job.soc} to {mapped}" if mapped else f"omits {ws.job.soc}"
        return OpcovError(
            f"{cause}{listing}\nIts CMakeLists.txt {mapping}, so the tiling "
            f"sources in {Path(missing[0]).parent.name} were not compiled.",
            "Run `opcov patch`, or build without --no-patch.",
        )
    return OpcovError(
        f"{cause}{listing}\nThey were not compiled, or not with --cov.",
        f"Check the profile's scored files against {ws.logs / 'build.log'}.",
    )


def _find_package(ws: Workspace) -> Path:
    pattern = ws.project.package_pattern(ws.vendor_name)
    packages = list(ws.target.home.glob(pattern))
    if len(packages) != 1:
        cause = f"The build exited with 0 but left {len(packages)} packages named {pattern}."
        raise ws.target.failure(cause, ws.logs / "build.log")
    return packages[0]
