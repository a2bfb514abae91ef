"""From the options to what is to be measured: one request for each operator and suite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from opcov.projects.kinds import named_checkout, project_of
from opcov.projects.project import Project, is_gtest
from opcov.records.jobs import Job
from opcov.records.profiles import Profile
from opcov.records.runs import SuiteName
from opcov.records.settings import SETTINGS_FILE, Settings, add_setting, load_settings
from opcov.stages.invocation import Invocation
from opcov.stages.job import check_runnable, resolve
from opcov.support import console, resources


@dataclass(frozen=True)
class Request:
    settings: Settings
    profile: Profile

    @property
    def suite(self) -> SuiteName:
        return "unit" if self.settings.suite == "unit" else "system"

    @cached_property
    def job(self) -> Job:
        """With no test generated yet."""
        return resolve(self.settings, self.profile)


def requests_of(call: Invocation, profiles: Sequence[Profile]) -> list[Request]:
    settings = call.settings
    system_test = not (settings.test and settings.test.is_file() and is_gtest(settings.test))
    if settings.sweeping or (settings.suite == "unit" and system_test):
        # The test in opcov.yaml is one operator's, and one suite's.
        settings = settings.replace(
            test=settings.test if "test" in call.typed else None,
            cases=settings.cases if "cases" in call.typed else (),
        )
    return [Request(one, profile) for profile in profiles for one in _each_suite(settings, profile)]


def make_job(settings: Settings, profile: Profile) -> Job:
    from opcov.audit.results import chosen_faults
    from opcov.codegen.jobs import job_for

    if settings.fault:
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
    if project.script_flags(profile.soc, settings.suite):  # That one call runs them all.
        return [settings]
    gtest = settings.test if settings.test and is_gtest(settings.test) else None
    system = settings.replace(suite="system", test=None if gtest else settings.test)
    unit = settings.replace(suite="unit", test=gtest, cases=())
    if settings.suite == "all":
        return [system, unit]
    if "suite" in settings.model_fields_set:
        return [settings]
    return [unit] if gtest or _has_only_unit_tests(settings, project, profile) else [settings]


def _has_only_unit_tests(settings: Settings, project: Project, profile: Profile) -> bool:
    if project.root == resources.SAMPLE or settings.test or settings.cases or settings.sweeping:
        return False
    has_unit_tests = any((project.root / profile.directory).glob("tests/ut/**/test_*.cpp"))
    return has_unit_tests and not project.examples(profile)
