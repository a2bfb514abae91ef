"""From the user's settings to a job: checkout, target, SoC, suite and test."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from opcov.checkout import git
from opcov.projects.kinds import named_checkout, project_of
from opcov.records.jobs import Job
from opcov.records.profiles import Profile, soc_family
from opcov.records.runs import SuiteName
from opcov.records.settings import BUILTIN, EXAMPLES, SAMPLE, Settings, TargetName
from opcov.support import resources
from opcov.support.errors import OpcovError
from opcov.targets import machine
from opcov.targets.kinds import ON_CPU, TARGETS

MakeJob = Callable[[Settings, Profile], Job]
"""`resolve`, or a function that also generates the test."""


def resolve(settings: Settings, profile: Profile) -> Job:
    target, checkout = TARGETS[chosen_target(settings, profile)], named_checkout(settings)
    namesake, has_sources = profile.namesake, target.runs_sources(profile)
    if not has_sources:
        checkout, directory = None, f"math/{profile.name}"
        profile = profile.replace(
            directory=directory, layout="ops-math", experimental=False, scored={}
        )
    elif checkout is None:
        refusal = OpcovError(
            f"There is no operator checkout at or above {settings.folder}.",
            "Name one with --repo DIR, or ask for the sample with --repo sample.",
        )
        target.accept_sample(refusal, asked=settings.repo == SAMPLE)
    project = project_of(checkout or resources.SAMPLE, profile)
    suite: SuiteName = "system" if settings.suite == "all" else settings.suite
    named = settings.soc or (project.unit_soc(profile) if suite == "unit" else None)
    if suite == "st" and target.launches_kernels:
        named = named or project.rows_soc(profile)
    soc = target.chosen_soc(profile, named)
    patched = has_sources and suite != "unit" and not settings.no_patch
    own_test = settings.test or settings.cases or suite == "st"
    return Job(
        profile=profile,
        namesake=namesake,
        target=target.name,
        target_is_guess=settings.target is None,
        soc=soc,
        suite=suite,
        checkout=checkout,
        has_sources=has_sources,
        tiling=project.declared_tiling(profile, soc) if patched else None,
        script=() if own_test else project.script_flags(soc_family(soc), settings.suite),
        test=settings.test,
        test_name=test_name(settings),
        case_files=[path for path in settings.cases if isinstance(path, Path)],
        keep_examples=settings.keep_examples,
        only=settings.only,
        tolerances=settings.tolerances,
        timeout=settings.timeout,
        fault=target.chosen_fault(settings.fault),
        kernels=not settings.no_kernels,
        sanitize=settings.sanitize,
        opbase=settings.opbase,
        devkit=settings.devkit,
        golden_python=_interpreter(settings),
        vendor=settings.vendor,
        device=settings.device,
        cores=settings.jobs,
        folder=settings.folder,
        artifacts=settings.artifacts,
    )


def experiment(settings: Settings, profile: Profile) -> Job:
    """For a search or an audit, which needs the operator's package, with no fault seeded."""
    plain = settings.replace(target=ON_CPU, fault=None, suite="system", sanitize=False)
    return resolve(plain, profile)


def chosen_target(settings: Settings, profile: Profile) -> TargetName:
    on_ascend = machine.has_ascend() and settings.repo != SAMPLE
    return settings.target or (profile.device if on_ascend else ON_CPU)


def check_runnable(job: Job) -> None:
    TARGETS[job.target].check(job, project_of(job.root, job.profile))


def test_name(settings: Settings) -> str:
    """What the options call the test, in words that hold in every clone."""
    names = [
        _in_repository(named, settings.folder) if isinstance(named, Path) else BUILTIN
        for named in dict.fromkeys((settings.test, *settings.cases))
        if named
    ]
    if settings.suite == "st" and not names:
        return "a sample of tests/st" if settings.sampled else "tests/st"
    if settings.keep_examples or not names:
        names.append("unit tests" if settings.suite == "unit" else EXAMPLES)
    return " + ".join(names)


def _interpreter(settings: Settings) -> str | None:
    """Links are not followed: a virtual environment's interpreter is one."""
    if (named := settings.golden_python) is None:
        return None
    found = shutil.which(settings.folder / Path(named).expanduser() if "/" in named else named)
    if found is None:
        raise OpcovError(f"{named} is not a program.", "Give --golden-python a Python interpreter.")
    return str(found)


def _in_repository(path: Path, folder: Path) -> str:
    return os.path.relpath(path, git.repository_of(path.parent) or folder)
