"""Adopting a build/ that was made and run by hand."""

from datetime import datetime
from pathlib import Path

from opcov.checkout.fingerprint import read_by_compiler
from opcov.coverage.objects import files_ending, match_objects
from opcov.records.profiles import Profile
from opcov.records.runs import Run, new_run_folder
from opcov.records.settings import Settings
from opcov.stages import inputs, recording
from opcov.stages.build_tree import BuildRecord
from opcov.stages.job import MakeJob
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import machine
from opcov.targets.cann import toolkit_description
from opcov.targets.kinds import TRAITS

_AGAIN = "Build, install and run again by hand, or let `opcov measure` do it."


def adopt_build(settings: Settings, profile: Profile, events: Events, make_job: MakeJob) -> Run:
    """Reads the checkout's build/ and changes nothing in it."""
    target = settings.target or profile.device
    if not TRAITS[target].builds_in_checkout:
        raise OpcovError(
            f"--existing-build reads a checkout's build/, which `{target}` never writes.",
            f"Drop --target {target}.",
        )
    job = make_job(settings.model_copy(update={"target": target}), profile)
    with job.open(events, to_run=False) as ws:
        ws.mark("coverage --existing-build")
        built = _built_by_hand(ws)
        subject = suite_of(ws).subject()
        written = [
            path.stat().st_mtime
            for stem in built.objects.values()
            if (path := ws.build / f"{stem}.gcda").exists()
        ]
        if not written:
            raise OpcovError(f"{ws.build} has no counters (.gcda) for the scored files.", _AGAIN)
        if _edited_after(subject.origin, max(written)):
            raise OpcovError(
                f"The counters are stale: {subject.origin} changed after they were written.", _AGAIN
            )
        events.warn("These counters add up every run since they were last deleted.")
        folder, toolkit = new_run_folder(settings.artifacts), machine.toolkit_home()
        recording.keep_sources(ws, built, subject, folder)
        run = recording.record_run(
            ws,
            folder,
            built,
            created=datetime.fromtimestamp(max(written)).astimezone(),
            outcome=None,
            toolkit=toolkit_description(toolkit) if toolkit else "not recorded",
            **recording.provenance(ws, subject),
        )
        ws.mark("run", run.id)
        return run


def _built_by_hand(ws: Workspace) -> BuildRecord:
    scored = suite_of(ws).scored_files()
    objects = match_objects(files_ending(ws.build, ".gcno"), scored)
    if missing := [path for path in scored if path not in objects]:
        raise OpcovError(
            f"{ws.build} has no .gcno for {', '.join(missing)}, so there is no score.",
            "Run `opcov patch`, delete build/ and build again with --cov.",
        )
    for source, stem in objects.items():
        depfile, built_at = ws.build / f"{stem}.o.d", (ws.build / f"{stem}.gcno").stat().st_mtime
        read = read_by_compiler(depfile, ws.build) if depfile.exists() else []
        for path in (source, *inputs.own_paths(ws, read)):
            if _edited_after(ws.root / path, built_at):
                raise OpcovError(f"{path} changed since the build.", _AGAIN)
    digests = inputs.gather(ws)
    sources = inputs.fingerprint(ws, digests)
    return BuildRecord(configuration="", inputs=digests, sources=sources, objects=objects)


def _edited_after(path: Path, moment: float) -> bool:
    """A build by hand left no digests, so dates must do. One in the future says nothing."""
    return not path.exists() or min(path.stat().st_mtime, path.stat().st_ctime) > moment
