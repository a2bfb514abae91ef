"""What `build`, `install` and `run` share: several operators, and --dry-run."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from opcov.ci.affected import profiles_for
from opcov.cli.display import show_edit
from opcov.cli.requests import Request, requests_of
from opcov.stages import patch
from opcov.stages.build import check_sources
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.stages.selection import select
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace, describe_workspace, open_workspace
from opcov.support import console
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TRAITS

T = TypeVar("T")


def one_stage(call: Invocation, stage: str, work: Callable[[Request], Outcome]) -> Outcome:
    requests = requests_of(call, profiles_for(call.settings))
    if call.settings.dry_run:
        return dry_run(requests, [stage])
    targets = [select(request.settings, request.profile).target for request in requests]
    shared = [target for target in targets if TRAITS[target].builds_in_checkout]
    if len(shared) > 1:
        raise OpcovError(
            f"On {shared[0]}, each build replaces the one before.",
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
        ws = describe_workspace(request.settings, request.profile)
        if ws.root.is_dir():
            check_sources(ws)
            if not ws.settings.cases:
                suite_of(ws).subject()
        raise


def each(requests: Sequence[Request], work: Callable[[Request], Outcome]) -> Outcome:
    return for_each([(one.profile.name, partial(work, one)) for one in requests], console)


def incremental_stage(call: Invocation, name: str, stage: Callable[[Workspace], bool]) -> Outcome:
    def work(request: Request) -> Outcome:
        with open_workspace(request.settings, request.profile, console) as ws:
            worked = stage(ws)
        if not worked:
            console.note(f"{name}: {ws.profile.name} on {ws.target.name} is up to date.")
        return Outcome({"operator": ws.profile.name, "target": ws.target.name, "changed": worked})

    return one_stage(call, name, work)


def dry_run(requests: Sequence[Request], stages: Sequence[str]) -> Outcome:
    workspaces = [describe_workspace(request.settings, request.profile) for request in requests]
    return Outcome({"commands": [line for ws in workspaces for line in _show_calls(ws, stages)]})


def _show_calls(ws: Workspace, stages: Sequence[str]) -> list[str]:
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
