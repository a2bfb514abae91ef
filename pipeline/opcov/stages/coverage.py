"""The `coverage` stage, and whether a run still describes the files on disk."""

from pathlib import Path

from opcov.checkout.fingerprint import listed_inputs
from opcov.coverage.scoring import score
from opcov.records import identity
from opcov.records.profiles import Profile, case_files
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.stages import inputs, latest
from opcov.stages.existing import adopt_build
from opcov.stages.job import Job, MakeJob
from opcov.stages.subject import named_test
from opcov.support.errors import OpcovError
from opcov.support.events import Collected, Events


def recorded_run(
    settings: Settings, profile: Profile, events: Events | None = None, make_job: MakeJob = Job.of
) -> Run:
    if settings.existing_build:
        return adopt_build(settings, profile, events or Collected(), make_job)
    return latest.current_run(settings, profile)


def coverage(
    settings: Settings, profile: Profile, events: Events | None = None, make_job: MakeJob = Job.of
) -> Run:
    run = recorded_run(settings, profile, events, make_job)
    if not settings.run and (reason := outdated(run, settings, profile)):
        raise OpcovError(reason, f"Run `opcov measure`, or score the old run with --run {run.id}.")
    return score(run)


def outdated(run: Run, settings: Settings, profile: Profile) -> str | None:
    if changed := changed_sources(run, settings, profile):
        return f"The sources changed since the build that was run: {', '.join(changed[:5])}."
    if named := another_test(run, settings, profile):
        return f"The last run was of {run.test_origin}, not of {named}."
    if changed := changed_tests(run):
        return f"{changed[0]} changed since the last run."
    return None


def changed_sources(run: Run, settings: Settings, profile: Profile) -> list[str]:
    """Nothing for a run whose checkout is gone: it keeps all that scoring needs."""
    if not run.repo.exists():
        return []
    known = identity.inputs_of(run).sources
    changed = identity.changed_files(known, run.repo)
    if run.files and (run.folder / identity.INPUTS).exists():
        present = listed_inputs(run.repo, [run.repo / profile.directory], settings.artifacts)
        changed += sorted(set(inputs.relative_paths(run.repo, present)) - known.keys())
    return changed


def changed_tests(run: Run) -> list[str]:
    if not run.test_origin.exists():
        return []
    return identity.changed_files(identity.inputs_of(run).tests, run.repo)


def another_test(run: Run, settings: Settings, profile: Profile) -> Path | None:
    """The test or case file that the options name, if it is not the one that ran."""
    named = named_test(settings, profile)
    if named and named != run.test_origin:
        return named
    if not settings.cases:
        return None
    files, read = case_files(settings, profile), identity.inputs_of(run).tests
    if not run.cases_file.exists():
        return files[0] if settings.test else None
    # Format 1 recorded one file only, and bundled cases are recorded only as the origin.
    others = (path for path in files[1:] if path in settings.cases and str(path) not in read)
    return next(others, None)
