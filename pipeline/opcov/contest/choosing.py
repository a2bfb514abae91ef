"""Which run a report or an archive is of, and whether it still describes the files on disk."""

from dataclasses import dataclass

from opcov.codegen.jobs import job_for
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.stages.coverage import another_test, changed_sources, changed_tests, recorded_run
from opcov.support.errors import OpcovError
from opcov.support.events import Events


@dataclass(frozen=True)
class Chosen:
    run: Run
    remarks: list[str]
    sources_are_current: bool


def choose_run(
    settings: Settings, profile: Profile, typed: frozenset[str], events: Events
) -> Chosen:
    """`typed` are the settings given as flags. Only they can ask for another test than the last."""
    run = recorded_run(settings, profile, events, lambda s, p: job_for(s, p, events))
    remarks = []
    if changed := changed_sources(run, settings, profile):
        reason = f"The sources changed since the build that was run: {', '.join(changed[:5])}."
        if not settings.run:
            raise OpcovError(reason, f"Measure again, or take the old run with --run {run.id}.")
        remarks.append(reason)
    if not settings.run and (named := another_test(run, settings, profile)):
        reason = f"The last run was of {run.test_name}, not of {named.name}"
        if typed & {"test", "cases"}:
            raise OpcovError(
                f"{reason}.", "Leave --test and --cases out to take that run, or measure with them."
            )
        remarks.append(f"{reason}, which opcov.yaml names. The last run is the one taken.")
    if tests := changed_tests(run):
        remarks.append(
            f"{tests[0]} has changed since this run. The test that ran is the one taken; "
            "measure again to submit the new one."
        )
    return Chosen(run, remarks, sources_are_current=not changed and run.repo.exists())
