"""The `coverage` stage: which run it scores, and whether that still describes the files on disk."""

import contextlib
from datetime import datetime
from pathlib import Path

from opcov.checkout.build_inputs import listed_inputs, read_by_compiler
from opcov.coverage.counter_files import files_ending, match_objects
from opcov.coverage.scoring import score
from opcov.projects.kinds import project_of
from opcov.records.profiles import Profile, case_files
from opcov.records.runs import INPUTS, Run, new_run_folder
from opcov.records.settings import Settings
from opcov.stages import inputs, keys, latest
from opcov.stages.build_tree import BuildRecord
from opcov.stages.job import MakeJob
from opcov.stages.run import keep_sources, provenance, record_run
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support import storage
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events
from opcov.targets.kinds import TARGETS

_AGAIN = "Build, install and run again by hand, or let `opcov measure` do it."


def recorded_run(settings: Settings, profile: Profile, events: Events, make_job: MakeJob) -> Run:
    if settings.existing_build:
        return adopt_build(settings, profile, events, make_job)
    return latest.current_run(settings, profile)


def coverage(settings: Settings, profile: Profile, events: Events, make_job: MakeJob) -> Run:
    run = recorded_run(settings, profile, events, make_job)
    if not settings.run and (reason := outdated(run, settings, profile)):
        raise OpcovError(reason, f"Run `opcov measure`, or score the old run with --run {run.id}.")
    return score(run)


def coverage_of_suites(
    settings: Settings, profile: Profile, events: Events, make_job: MakeJob
) -> list[Run]:
    """Unless the options name one run, the last of each suite that is up to date."""
    suite = settings.suite if "suite" in settings.model_fields_set else None
    named = suite not in (None, "all") or (not suite and (settings.test or settings.cases))
    if named or settings.run or settings.existing_build:
        return [coverage(settings, profile, events, make_job)]
    untested = settings.replace(test=None, cases=())
    found = [
        (run, outdated(run, settings if run.suite == "system" else untested, profile))
        for run in latest.current_runs(settings, profile)
    ]
    if not found and settings.sweeping:
        raise NothingToRunError("It has no finished run.", "`opcov measure` says why.")
    if not (runs := [score(run) for run, reason in found if not reason]):
        return [coverage(settings, profile, events, make_job)]  # It says what is wrong.
    counted = {run.suite for run in runs}
    for run, reason in found:
        if run.suite not in counted:
            events.warn(f"The last run of {run.test_name} is left out. {reason}")
    return runs


def outdated(run: Run, settings: Settings, profile: Profile) -> str | None:
    if changed := changed_sources(run, profile):
        return f"The sources changed since the build that was run: {', '.join(changed[:5])}."
    if named := another_test(run, settings, profile):
        return f"The last run was of {run.test_origin}, not of {named}."
    if changed := changed_tests(run):
        return f"{changed[0]} changed since the last run."
    return None


def changed_sources(run: Run, profile: Profile) -> list[str]:
    """Nothing for a run whose checkout is gone: it keeps all that scoring needs."""
    if not run.repo.exists():
        return []
    known = run.inputs().sources
    changed = storage.changed_files(known, run.repo)
    if run.files and (run.folder / INPUTS).exists():
        folders = project_of(run.repo, profile).source_folders(profile.directory)
        present = listed_inputs(run.repo, folders, run.folder.parents[1])
        changed += sorted(set(inputs.relative_paths(run.repo, present)) - known.keys())
    return changed


def changed_tests(run: Run) -> list[str]:
    if not run.test_origin.exists():
        return []
    return storage.changed_files(run.inputs().tests, run.repo)


def another_test(run: Run, settings: Settings, profile: Profile) -> Path | None:
    """The test or case file that the options name, if it is not the one that ran."""
    named = settings.test or (case_files(settings, profile)[0] if settings.cases else None)
    if named and named != run.test_origin:
        return named
    if not settings.cases:
        return None
    files, read = case_files(settings, profile), run.inputs().tests
    if not run.cases_file.exists():
        return files[0] if settings.test else None
    # Format 1 recorded one file only, and bundled cases are recorded only as the origin.
    others = (path for path in files[1:] if path in settings.cases and str(path) not in read)
    return next(others, None)


def adopt_build(settings: Settings, profile: Profile, events: Events, make_job: MakeJob) -> Run:
    """Reads the checkout's build/ and changes nothing in it."""
    job = make_job(settings.replace(target=settings.target or profile.device), profile)
    if TARGETS[job.target].for_job(job).home != job.checkout:
        raise OpcovError(
            f"--existing-build reads a checkout's build/, which `{job.target}` never writes.",
            f"Drop --target {job.target}.",
        )
    with open_workspace(job, events, to_run=False) as ws:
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
        folder, toolkit = new_run_folder(job.artifacts), "not recorded"
        with contextlib.suppress(OpcovError):
            toolkit = ws.target.toolkit()
        keep_sources(ws, built, subject, folder)
        run = record_run(
            ws,
            folder,
            built,
            created=datetime.fromtimestamp(max(written)).astimezone(),
            outcome=None,
            toolkit=toolkit,
            **provenance(ws, built, subject),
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
    sources = keys.sources(ws, digests)
    return BuildRecord(configuration="", inputs=digests, sources=sources, objects=objects)


def _edited_after(path: Path, moment: float) -> bool:
    """A build by hand left no digests, so dates must do. One in the future says nothing."""
    return not path.exists() or min(path.stat().st_mtime, path.stat().st_ctime) > moment
