"""Turning a build tree's counters into a run that can outlive it."""

import contextlib
import platform
import shlex
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from opcov.checkout import git
from opcov.checkout.fingerprint import read_by_compiler
from opcov.coverage.counter_files import check_pair
from opcov.records.identity import INPUTS, Inputs
from opcov.records.profiles import Layer
from opcov.records.runs import Revision, Run, ScoredFile
from opcov.records.settings import Settings
from opcov.stages import inputs
from opcov.stages.build import require_build
from opcov.stages.build_tree import BuildRecord, read_record
from opcov.stages.subject import Subject, test_name
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import resources, storage
from opcov.support.events import Events
from opcov.targets import machine

NOTHING_BUILT = BuildRecord(configuration="", sources="")


def build_key(ws: Workspace, built: BuildRecord, toolkit: str) -> str:
    """`identity.build_key` of the runs that this build gives. It holds no path."""
    selection, target = ws.selection, ws.target
    what = (selection.operator, selection.soc, selection.suite, ws.declared_tiling, built.sources)
    how = (target.name, machine.gcc_release(target.compiler), target.options(), ws.settings.fault)
    parts = (what, how, toolkit)
    return storage.digest(ascii(parts).encode())


def current_key(ws: Workspace) -> str:
    built = require_build(ws) if ws.project.has_sources else NOTHING_BUILT
    return build_key(ws, built, ws.target.toolkit())


def revisions(
    settings: Settings,
    checkout: Path | None,
    test: Path,
    scored: Iterable[str],
    events: Events,
    read: Sequence[Path] = (),
) -> dict[str, Revision | None]:
    """The commits of the test and of the operator."""
    bundled = test.is_relative_to(resources.PACKAGE)
    holder, used = (settings.folder, []) if bundled else (test.parent, [test])
    used += [path for path in settings.cases if isinstance(path, Path)]
    root = checkout or settings.artifacts
    sources = [root / path for path in scored]
    with git.remembering():
        of_test = git.revision_of(holder, used, root, events.warn, read)
        of_operator = git.revision_of(root, sources, root, events.warn, read) if checkout else None
    return {"revision": of_test, "operator_revision": of_operator}


def provenance(ws: Workspace, subject: Subject) -> dict[str, Any]:
    """Taken before the test is put in place, since that makes a checkout look dirty."""
    suite, checkout = suite_of(ws), ws.selection.checkout
    options, built = ws.target.options(), read_record(ws) or NOTHING_BUILT
    digests = built.inputs | subject.digests(ws.settings)
    read = [Path(path) for path, digest in digests.items() if digest]
    if subject.cases_yaml is not None and ws.settings.tolerances != "bound":
        options["tolerances"] = ws.settings.tolerances
    if ws.settings.only:
        options["only"] = ws.settings.only
    return {
        "operator": ws.profile.name,
        "title": ws.profile.title,
        "target": ws.target.name,
        "soc": ws.selection.soc,
        "suite": ws.selection.suite,
        "options": options,
        "commands": _without_paths(ws, suite.commands().values()),
        "remarks": (*ws.profile.remarks, *ws.target.remarks()),
        "repo": ws.root,
        "sample": ws.sample,
        "machine": platform.machine(),
        "backfilled": ws.backfilling,
        "fault": ws.settings.fault,
        **revisions(ws.settings, checkout, subject.origin, suite.scored_files(), ws.events, read),
        "test_origin": subject.origin,
        "test_label": test_name(ws.settings),
        "test_origin_sha256": subject.origin_sha256,
        "test_sha256": storage.digest(subject.source),
    }


def _without_paths(ws: Workspace, commands: Iterable[str]) -> tuple[str, ...]:
    """Reports quote them. Those of our own driver are of no use on another machine."""
    if not ws.traits.builds_in_checkout:
        return ()
    ours = shlex.quote(f"--install-path={ws.vendor.parents[1]}")
    return tuple(line.replace(ours, '--install-path="$ASCEND_OPP_PATH"') for line in commands)


def keep_sources(ws: Workspace, built: BuildRecord, subject: Subject, folder: Path) -> Inputs:
    storage.write_atomically(folder / f"{ws.program.name}.cpp", subject.source)
    if subject.cases_yaml is not None:
        storage.write_atomically(folder / "cases.yaml", subject.cases_yaml)
    depfiles = filter(Path.exists, (ws.build / f"{stem}.o.d" for stem in built.objects.values()))
    read = {path for depfile in depfiles for path in read_by_compiler(depfile, ws.build)}
    for path in {*built.objects, *inputs.own_paths(ws, read)}:
        _copy(ws.root / path, folder / "sources" / path)
    kept = Inputs(sources=inputs.in_checkout(ws, built.inputs), tests=subject.digests(ws.settings))
    storage.save_record(folder / INPUTS, kept)
    return kept


def record_run(ws: Workspace, folder: Path, built: BuildRecord, **facts: Any) -> Run:
    scored = suite_of(ws).scored_files()
    files = [_keep(ws, folder, path, layer, built.objects[path]) for path, layer in scored.items()]
    unscored = [
        _keep(ws, folder, path, "api" if "/op_api/" in path else "host", stem)
        for path, stem in built.objects.items()
        if path not in scored
    ]
    compilers = {str(check_pair(folder / "build" / f"{f.object}.gcno", None)) for f in files}
    return Run(
        id=folder.name,
        folder=folder,
        files=tuple(files),
        unscored=tuple(unscored),
        sources=built.sources or "",
        build=build_key(ws, built, facts["toolkit"]),
        compiler=", ".join(sorted(compilers)) or ws.target.compiler.resolve().name,
        **facts,
    ).save()


def _keep(ws: Workspace, folder: Path, path: str, layer: Layer, stem: str) -> ScoredFile:
    gcno, gcda = f"{stem}.gcno", f"{stem}.gcda"
    # Our own driver never writes into an existing file, so all runs of a build can share one.
    _copy(ws.build / gcno, folder / "build" / gcno, link=not ws.traits.builds_in_checkout)
    if (ws.build / gcda).exists():
        _copy(ws.build / gcda, folder / "build" / gcda)
    return ScoredFile(
        path=path,
        layer=layer,
        sha256=storage.digest((folder / "sources" / path).read_bytes()),
        object=stem,
        counters_sha256=storage.file_digest(folder / "build" / gcda),
    )


def _copy(source: Path, destination: Path, *, link: bool = False) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):  # Not every file system has links.
        if link:
            destination.hardlink_to(source)
            return
    shutil.copyfile(source, destination)
