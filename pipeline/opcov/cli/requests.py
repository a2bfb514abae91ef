"""From the options to what is to be measured: one request for each operator and suite."""

from collections.abc import Sequence
from dataclasses import dataclass

from opcov.projects import examples
from opcov.projects.locate import named_checkout
from opcov.projects.unit_tests import is_gtest
from opcov.records.profiles import Profile
from opcov.records.runs import SuiteName
from opcov.records.settings import Settings
from opcov.stages.invocation import Invocation
from opcov.stages.job import Job
from opcov.stages.selection import check_runnable, select
from opcov.support import console


@dataclass(frozen=True)
class Request:
    settings: Settings
    profile: Profile

    @property
    def suite(self) -> SuiteName:
        return "unit" if self.settings.suite == "unit" else "system"


def requests_of(call: Invocation, profiles: Sequence[Profile]) -> list[Request]:
    settings = call.settings
    if settings.sweeping:
        # The test in opcov.yaml is one operator's.
        unset = {"test": None, "cases": ()}
        settings = settings.model_copy(update={k: unset[k] for k in unset.keys() - call.typed})
    return [Request(one, profile) for profile in profiles for one in _each_suite(settings, profile)]


def make_job(settings: Settings, profile: Profile) -> Job:
    from opcov.audit.faults import chosen_faults
    from opcov.codegen.jobs import job_for

    if settings.fault:
        check_runnable(select(settings, profile), settings, profile)
        chosen_faults(profile, settings.fault)
    return job_for(settings, profile, console)


def _each_suite(settings: Settings, profile: Profile) -> list[Settings]:
    if profile.layout == "standalone":
        return [settings]
    gtest = settings.test if settings.test and is_gtest(settings.test) else None
    system = settings.model_copy(
        update={"suite": "system", "test": None if gtest else settings.test}
    )
    unit = settings.model_copy(update={"suite": "unit", "test": gtest, "cases": ()})
    if settings.suite == "all":
        return [system, unit]
    if "suite" in settings.model_fields_set:
        return [settings]
    return [unit] if gtest or _has_only_unit_tests(settings, profile) else [settings]


def _has_only_unit_tests(settings: Settings, profile: Profile) -> bool:
    root = named_checkout(settings)
    if root is None or settings.test or settings.cases or settings.sweeping:
        return False
    has_unit_tests = any((root / profile.directory).glob("tests/ut/**/test_*.cpp"))
    return has_unit_tests and not examples.find_examples(root, profile, anywhere=False)
