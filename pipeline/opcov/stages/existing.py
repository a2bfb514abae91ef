"""Adopting a build/ that was made and run by hand."""

from datetime import datetime

from opcov.coverage.objects import files_ending, match_objects
from opcov.records.profiles import Profile
from opcov.records.runs import Run, new_run_folder
from opcov.records.settings import Settings
from opcov.stages import recording
from opcov.stages.subject import chosen_subject
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support import console
from opcov.support.errors import OpcovError
from opcov.targets import machine
from opcov.targets.cann import toolkit_description

_AGAIN = "Build, install and run again by hand, or let `opcov measure` do it."


def adopt_build(settings: Settings, profile: Profile) -> Run:
    """Reads the checkout's build/ and changes nothing in it."""
    if settings.target == "host":
        raise OpcovError(
            "--existing-build reads a checkout's build/, which `host` never writes.",
            "Drop --target host.",
        )
    settings = settings.model_copy(update={"target": settings.target or profile.device})
    with open_workspace(settings, profile, to_run=False) as ws:
        ws.mark("coverage --existing-build")
        objects = _objects(ws)
        subject = chosen_subject(ws)
        written = [
            path.stat().st_mtime
            for stem in objects.values()
            if (path := ws.build / f"{stem}.gcda").exists()
        ]
        if not written:
            raise OpcovError(f"{ws.build} has no counters (.gcda) for the scored files.", _AGAIN)
        if subject.origin.stat().st_mtime > max(written):
            raise OpcovError(
                f"The counters are stale: {subject.origin} changed after they were written.", _AGAIN
            )
        console.note("These counters add up every run since they were last deleted.", "yellow")
        folder, toolkit = new_run_folder(settings.artifacts), machine.toolkit_home()
        recording.keep_sources(ws, subject, folder)
        run = recording.record_run(
            ws,
            folder,
            objects,
            created=datetime.fromtimestamp(max(written)).astimezone(),
            outcome=None,
            toolkit=toolkit_description(toolkit) if toolkit else "not recorded",
            **recording.provenance(ws, subject),
        )
        ws.mark("run", run.id)
        return run


def _objects(ws: Workspace) -> dict[str, str]:
    scored = ws.profile.scored_files()
    objects = match_objects(files_ending(ws.build, ".gcno"), scored)
    if missing := [path for path in scored if path not in objects]:
        raise OpcovError(
            f"{ws.build} has no .gcno for {', '.join(missing)}, so there is no score.",
            "Run `opcov patch`, delete build/ and build again with --cov.",
        )
    for path, stem in objects.items():
        if (ws.root / path).stat().st_mtime > (ws.build / f"{stem}.gcno").stat().st_mtime:
            raise OpcovError(f"{path} changed since the build.", _AGAIN)
    return objects
