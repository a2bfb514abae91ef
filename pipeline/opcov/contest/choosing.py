"""Which run a report or an archive is of, and whether it still describes the files on disk."""

from dataclasses import dataclass

from opcov.codegen.jobs import job_for
from opcov.history.series import baselines
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.stages.coverage import another_test, changed_sources, changed_tests, recorded_run
from opcov.stages.keys import build_key, comparable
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
    if changed := changed_sources(run, profile):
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
    if not settings.run and (better := _topped_up(run, settings, events)):
        remarks.append(
            f"Run {better.id} of {better.test_name} reached {better.total.lines.hit} lines, more "
            f"than this one. Take it with --run {better.id}, or name its cases in opcov.yaml."
        )
    return Chosen(run, remarks, sources_are_current=not changed and run.repo.exists())


def _topped_up(run: Run, settings: Settings, events: Events) -> Run | None:
    """The best run of the same test and build with other cases added, if it beats this one."""
    alike = (
        other
        for other in baselines(settings.artifacts, events)
        if other.test_origin_sha256 == run.test_origin_sha256
        and other.test_name != run.test_name
        and not other.pruned
        and comparable(other, run)
        and build_key(other) == build_key(run)
    )
    best = max(alike, key=lambda other: other.total.lines.hit, default=None)
    return best if best and run.scored and best.total.lines.hit > run.total.lines.hit else None
