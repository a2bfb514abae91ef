"""Turning a build tree's counters into a run that can outlive it."""

import platform
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from opcov.checkout import git
from opcov.coverage.counter_files import check_pair
from opcov.records.runs import Run, ScoredFile
from opcov.stages.subject import Subject
from opcov.stages.workspace import Workspace
from opcov.support import storage


def provenance(ws: Workspace, subject: Subject) -> dict[str, Any]:
    """Taken before the test is put in place, since that makes a checkout look dirty."""
    holder, used = (
        (ws.settings.folder, []) if subject.bundled else (subject.origin.parent, [subject.origin])
    )
    scored = [ws.root / path for path in ws.profile.scored_files()]
    return {
        "operator": ws.profile.name,
        "title": ws.profile.title,
        "target": ws.target.name,
        "soc": ws.selection.soc,
        "repo": ws.root,
        "sample": ws.sample,
        "machine": platform.machine(),
        "backfilled": ws.backfilling,
        "sources": ws.sources,
        "fault": ws.settings.fault,
        "revision": git.revision_of(holder, used, ws.root),
        "operator_revision": ws.selection.checkout and git.revision_of(ws.root, scored, ws.root),
        "test_origin": subject.origin,
        "test_origin_sha256": subject.origin_sha256,
        "test_sha256": storage.digest(subject.source),
    }


def keep_sources(ws: Workspace, subject: Subject, folder: Path) -> None:
    storage.write_atomically(folder / f"{ws.program.name}.cpp", subject.source)
    if subject.cases_yaml is not None:
        storage.write_atomically(folder / "cases.yaml", subject.cases_yaml)
    for path in ws.profile.scored_files():
        _copy(ws.root / path, folder / "sources" / path)


def record_run(ws: Workspace, folder: Path, objects: Mapping[str, str], **facts: Any) -> Run:
    files, compilers = [], set()
    for path, layer in ws.profile.scored_files().items():
        gcno, gcda = (f"{objects[path]}.{suffix}" for suffix in ("gcno", "gcda"))
        _copy(ws.build / gcno, folder / "build" / gcno)
        if (ws.build / gcda).exists():
            _copy(ws.build / gcda, folder / "build" / gcda)
        compilers.add(str(check_pair(folder / "build" / gcno, None)))
        files.append(
            ScoredFile(
                path=path,
                layer=layer,
                sha256=storage.digest((folder / "sources" / path).read_bytes()),
                object=objects[path],
                counters_sha256=storage.file_digest(folder / "build" / gcda),
            )
        )
    compiler = ", ".join(sorted(compilers)) or ws.target.compiler.resolve().name
    return Run(id=folder.name, folder=folder, files=tuple(files), compiler=compiler, **facts).save()


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
