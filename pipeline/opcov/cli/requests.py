"""From the options to one request for each operator and suite, and taking them through a stage."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import yaml

from opcov.ci.affected import profiles_for
from opcov.cli.display import show_edit
from opcov.codegen.jobs import job_for
from opcov.projects.goldens import st_files
from opcov.projects.kinds import named_checkout, project_of
from opcov.projects.project import Project, is_gtest
from opcov.records.jobs import Job
from opcov.records.profiles import Profile
from opcov.records.runs import SuiteName
from opcov.records.settings import SETTINGS_FILE, Settings, add_setting, load_settings
from opcov.stages.build import check_sources, patches_first, plan_patch
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.stages.job import check_runnable, chosen_target, resolve
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace, describe_workspace, open_workspace
from opcov.support import console, resources
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TARGETS

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    settings: Settings
    profile: Profile

    @property
    def suite(self) -> SuiteName:
        return "system" if self.settings.suite == "all" else self.settings.suite

    @cached_property
    def job(self) -> Job:
        """With no test generated yet."""
        return resolve(self.settings, self.profile)


def requests_of(call: Invocation, profiles: Sequence[Profile]) -> list[Request]:
    settings = call.settings
    system_test = not (settings.test and settings.test.is_file() and is_gtest(settings.test))
    if settings.sweeping or settings.suite == "st" or (settings.suite == "unit" and system_test):
        # The test in opcov.yaml is one operator's, and one suite's.
        settings = settings.replace(
            test=settings.test if "test" in call.typed else None,
            cases=settings.cases if "cases" in call.typed else (),
        )
    return [Request(one, profile) for profile in profiles for one in _each_suite(settings, profile)]


def make_job(settings: Settings, profile: Profile) -> Job:
    if settings.fault:
        from opcov.audit.results import chosen_faults

        check_runnable(resolve(settings, profile))
        chosen_faults(profile, settings.fault)
    return job_for(settings, profile, console)


def keep_top_up(call: Invocation, data: Mapping[str, Any]) -> None:
    """Cases that top up the test in opcov.yaml go there too, or the next run would drop them."""
    settings = call.settings
    files = [one for one in settings.cases if isinstance(one, Path)]
    ours = files and all(one.is_relative_to(settings.folder) for one in files)
    whole = data.get("partial") is False and not (settings.only or settings.fault)
    if not (settings.test and ours and whole and len(files) == len(settings.cases)):
        return
    stored = load_settings(settings.folder, {})
    if stored.test == settings.test and not stored.cases:
        names = [str(one.relative_to(settings.folder)) for one in files]
        line = yaml.safe_dump({"cases": names}, default_flow_style=None, allow_unicode=True)
        if add_setting(settings.folder, line):
            console.note(f"Added `{line.strip()}` to {SETTINGS_FILE}, so later runs keep them.")
        else:
            console.warn(f"Add `{line.strip()}` to {SETTINGS_FILE}, or later runs will drop them.")


def _each_suite(settings: Settings, profile: Profile) -> list[Settings]:
    project = project_of(named_checkout(settings) or resources.SAMPLE, profile)
    # A project's own script runs all its suites in one call.
    if settings.suite == "st" or project.script_flags(profile.soc, settings.suite):
        return [settings]
    gtest = settings.test if settings.test and is_gtest(settings.test) else None
    system = settings.replace(suite="system", test=None if gtest else settings.test)
    unit = settings.replace(suite="unit", test=gtest, cases=())
    if settings.suite == "all":
        st = settings.replace(suite="st", sampled=True, test=None, cases=(), keep_examples=False)
        direct = TARGETS[chosen_target(settings, profile)].launches_kernels
        has_rows = direct and st_files(project.root / profile.directory)
        suites = [system, unit] if project.has_unit_framework or gtest else [system]
        return [*suites, st] if has_rows else suites
    if "suite" in settings.model_fields_set:
        return [settings]
    return [unit] if gtest or _has_only_unit_tests(settings, project, profile) else [settings]


def _has_only_unit_tests(settings: Settings, project: Project, profile: Profile) -> bool:
    if project.root == resources.SAMPLE or settings.test or settings.cases or settings.sweeping:
        return False
    has_unit_tests = any((project.root / profile.directory).glob("tests/ut/**/test_*.cpp"))
    has_framework = project.builds_unit_tests and (project.root / "tests/ut").is_dir()
    return has_unit_tests and has_framework and not project.examples(profile)


def one_stage(call: Invocation, stage: str, work: Callable[[Request], Outcome]) -> Outcome:
    requests = requests_of(call, profiles_for(call.settings))
    if call.settings.dry_run:
        return dry_run(requests, [stage])
    builds = {(TARGETS[one.job.target].for_job(one.job).home, one.job.work) for one in requests}
    if len(dict(builds)) < len(builds):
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
