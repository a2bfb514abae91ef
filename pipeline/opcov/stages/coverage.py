"""The `coverage` stage."""

from pathlib import Path

from opcov.coverage.scoring import changed_sources, score
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.stages import latest
from opcov.stages.existing import adopt_build
from opcov.stages.subject import named_test
from opcov.support import storage
from opcov.support.errors import OpcovError


def recorded_run(settings: Settings, profile: Profile) -> Run:
    if settings.existing_build:
        return adopt_build(settings, profile)
    return latest.current_run(settings, profile)


def coverage(settings: Settings, profile: Profile) -> Run:
    run = recorded_run(settings, profile)
    if not settings.run and (reason := _outdated(run, settings, profile)):
        raise OpcovError(reason, f"Run `opcov measure`, or score the old run with --run {run.id}.")
    return score(run)


def another_test(run: Run, settings: Settings, profile: Profile) -> Path | None:
    """The test or case file that the options name, if it is not the one that ran."""
    named = named_test(settings, profile)
    return named if named != run.test_origin else None


def test_changed(run: Run) -> bool:
    return storage.file_digest(run.test_origin) != run.test_origin_sha256


def _outdated(run: Run, settings: Settings, profile: Profile) -> str | None:
    # A run whose checkout is gone is still whole: it keeps all that scoring needs.
    if run.repo.exists() and (changed := changed_sources(run)):
        return f"The sources changed since the build that was run: {', '.join(changed)}."
    if named := another_test(run, settings, profile):
        return f"The last run was of {run.test_origin}, not of {named}."
    if run.test_origin.exists() and test_changed(run):
        return f"{run.test_origin} changed since the last run."
    return None
