"""What `build`, `install` and `run` share: several operators, and --dry-run."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from opcov.ci.affected import profiles_for
from opcov.cli.display import show_edit
from opcov.cli.requests import Request, requests_of
from opcov.stages.build import check_sources, patches_first, plan_patch
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace, describe_workspace, open_workspace
from opcov.support import console
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TARGETS

T = TypeVar("T")


def one_stage(call: Invocation, stage: str, work: Callable[[Request], Outcome]) -> Outcome:
    requests = requests_of(call, profiles_for(call.settings))
    if call.settings.dry_run:
        return dry_run(requests, [stage])
    homes = Counter(TARGETS[one.job.target].for_job(one.job).home for one in requests)
    if max(homes.values(), default=0) > 1:
        raise OpcovError(
            f"On {requests[0].job.target}, each build replaces the one before.",
            "Use `measure`, which takes the operators and suites one after another.",
        )
    if stage == "build" or len(requests) == 1:
        return each(requests, work)
    return each(requests, partial(unless_idle, work))


def unless_idle(work: Callable[[Request], T], request: Request) -> T:
    """Among several, a suite with nothing to run says so, and not that an earlier stage is due."""
    try:
        return work(request)
    except OpcovError:
        ws = describe_workspace(request.job)
        if ws.root.is_dir():
            check_sources(ws)
            if not request.settings.cases:
                suite_of(ws).subject()
        raise


def each(requests: Sequence[Request], work: Callable[[Request], Outcome]) -> Outcome:
    return for_each([(one.profile.name, partial(work, one)) for one in requests], console)


def incremental_stage(call: Invocation, name: str, stage: Callable[[Workspace], bool]) -> Outcome:
    def work(request: Request) -> Outcome:
        with open_workspace(request.job, console) as ws:
            worked = stage(ws)
        if not worked:
            console.note(f"{name}: {ws.profile.name} on {ws.target.name} is up to date.")
        return Outcome({"operator": ws.profile.name, "target": ws.target.name, "changed": worked})

    return one_stage(call, name, work)


def dry_run(requests: Sequence[Request], stages: Sequence[str]) -> Outcome:
    workspaces = [describe_workspace(request.job) for request in requests]
    return Outcome({"commands": [line for ws in workspaces for line in _show_calls(ws, stages)]})


def _show_calls(ws: Workspace, stages: Sequence[str]) -> list[str]:
    if "build" in stages and patches_first(ws):
        show_edit(plan_patch(ws))
    suite = suite_of(ws)
    lines = [call for stage, call in suite.commands().items() if stage in stages]
    if "coverage" in stages:
        lines += [f"gcov -b -c {Path(path).name}.gcda" for path in suite.scored_files()]
    console.say(f"# {ws.profile.name} on {ws.target.name}, in {ws.target.home}")
    for line in lines:
        console.say(line)
    return lines
