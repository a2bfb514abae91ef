"""What the stage commands share: several operators, and --dry-run."""

from collections.abc import Callable, Sequence
from pathlib import Path

from opcov.cli.display import METRIC_COLUMNS, show_edit
from opcov.records.counts import Counts
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.stages import patch
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.job import Job
from opcov.stages.selection import check_runnable, select
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace, describe_workspace, open_workspace
from opcov.support import console
from opcov.support.errors import OpcovError


def make_job(settings: Settings, profile: Profile) -> Job:
    from opcov.audit.faults import chosen_faults
    from opcov.cases.jobs import job_for

    if settings.fault:
        check_runnable(select(settings, profile), settings, profile)
        chosen_faults(profile, settings.fault)
    return job_for(settings, profile, console)


def for_each_operator(
    call: Invocation, stages: Sequence[str], work: Callable[[Profile], Outcome]
) -> Outcome:
    """One operator's failure does not stop the others."""
    profiles = call.profiles()
    if call.settings.dry_run:
        workspaces = [describe_workspace(call.settings, profile) for profile in profiles]
        return Outcome({"commands": [line for ws in workspaces for line in _dry_run(ws, stages)]})
    if len(profiles) == 1:
        return work(profiles[0])
    outcomes, failed = [], []
    for profile in profiles:
        try:
            outcomes.append(work(profile))
        except OpcovError as error:
            console.error(f"{profile.name}: {error}")
            failed.append(profile.name)
    if "coverage" in stages:
        rows = [_summary_row(outcome) for outcome in outcomes]
        rows += [[name, "-", "no result"] for name in failed]
        console.table("Summary", ["Operator", "Target", "Tests", *METRIC_COLUMNS], rows)
    if failed:
        raise OpcovError(f"No result for {', '.join(failed)}.", "The causes are given above.")
    return Outcome({"operators": [o.data for o in outcomes]}, all(o.ok for o in outcomes))


def incremental_stage(call: Invocation, name: str, stage: Callable[[Workspace], bool]) -> Outcome:
    def work(profile: Profile) -> Outcome:
        with open_workspace(call.settings, profile, console) as ws:
            worked = stage(ws)
        if not worked:
            console.note(f"{name}: {profile.name} on {ws.target.name} is up to date.")
        return Outcome({"operator": profile.name, "target": ws.target.name, "changed": worked})

    one_build_at_a_time(call)
    return for_each_operator(call, [name], work)


def one_build_at_a_time(call: Invocation) -> None:
    """On a toolkit, all operators share build/ and the vendor folder."""
    workspaces = [describe_workspace(call.settings, profile) for profile in call.profiles()]
    shared = [ws for ws in workspaces if ws.traits.builds_in_checkout]
    if len(shared) > 1 and not call.settings.dry_run:
        raise OpcovError(
            f"On {shared[0].target.name}, each operator's build replaces the one before.",
            "Use `measure`, which takes the operators one after another.",
        )


def _summary_row(outcome: Outcome) -> list[object]:
    data = outcome.data
    tests = {True: "passed", False: "failed", None: "not recorded"}[data["tests_passed"]]
    counts = Counts.model_validate(data["total"]).each() if data["total"] else []
    return [data["operator"], data["target"], tests, *counts]


def _dry_run(ws: Workspace, stages: Sequence[str]) -> list[str]:
    if "build" in stages and patch.is_written_by_build(ws):
        show_edit(patch.plan(ws))
    suite = suite_of(ws)
    lines = [call for stage, call in suite.commands().items() if stage in stages]
    if "coverage" in stages:
        lines += [f"gcov -b -c {Path(path).name}.gcda" for path in suite.scored_files()]
    console.say(f"# {ws.profile.name} on {ws.target.name}, in {ws.target.home}")
    for line in lines:
        console.say(line)
    return lines
