"""Deciding what a command works on: checkout, target, SoC and suite."""

import os
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout.patching import family
from opcov.projects import unit_tests
from opcov.projects.locate import named_checkout
from opcov.projects.project import is_stood_in_for
from opcov.projects.repository import Repository
from opcov.records.profiles import Profile
from opcov.records.runs import SuiteName
from opcov.records.settings import SAMPLE, Settings, TargetName
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.targets import machine
from opcov.targets.host import target as host
from opcov.targets.kinds import MODEL, TRAITS


@dataclass(frozen=True)
class Selection:
    operator: str
    target: TargetName
    soc: str
    checkout: Path | None
    """None for the sample, and for a CPU stand-in, which needs no sources."""
    suite: SuiteName = "system"
    directory: str = ""
    """Set only for an operator that shares its name with another of the checkout's."""

    @property
    def key(self) -> str:
        where = os.fsencode(f"{self.checkout}{self.directory}")
        place = storage.digest(where)[:8] if self.checkout else SAMPLE
        unit = "-unit" if self.suite == "unit" else ""
        return f"{self.operator}-{self.target}-{self.soc}-{place}{unit}"


def select(settings: Settings, profile: Profile) -> Selection:
    checkout = named_checkout(settings)
    target = chosen_target(settings, profile)
    modelled = TRAITS[target].modelled
    if is_stood_in_for(profile, modelled=modelled):
        checkout = None
    elif checkout is None and settings.repo == SAMPLE and not modelled:
        raise OpcovError(f"The sample runs on host only, not on {target}.", "Use --target host.")
    elif checkout is None and (_on_ascend(settings) or not modelled):
        raise OpcovError(
            f"There is no operator checkout at or above {settings.folder}.",
            "Name one with --repo DIR, or ask for the sample with --repo sample.",
        )
    soc = chosen_soc(settings, profile, target)
    suite: SuiteName = "unit" if settings.suite == "unit" else "system"
    if suite == "unit" and not settings.soc and profile.layout == "ops-math":
        # Unit tests are never patched, and upstream selects them by the SoC's tiling directory.
        soc = unit_tests.default_soc(Repository(checkout or resources.SAMPLE), profile.directory)
    return Selection(profile.name, target, soc, checkout, suite, namesake_directory(profile))


def namesake_directory(profile: Profile) -> str:
    return profile.directory if profile.experimental else ""


def _on_ascend(settings: Settings) -> bool:
    return machine.has_ascend() and settings.repo != SAMPLE


def chosen_target(settings: Settings, profile: Profile) -> TargetName:
    return settings.target or (profile.device if _on_ascend(settings) else MODEL)


def chosen_soc(settings: Settings, profile: Profile, target: TargetName) -> str:
    traits = TRAITS[target]
    special = profile.host_soc if traits.modelled else traits.simulated and profile.simulator_soc
    soc = settings.soc or special or profile.soc
    # `host` tells some parts of one family apart, by their number of cores.
    return soc if TRAITS[target].modelled and soc in host.calibration() else family(soc)


def check_runnable(selection: Selection, settings: Settings, profile: Profile) -> None:
    traits = TRAITS[selection.target]
    if traits.modelled and profile.host != "stock" and profile.layout == "standalone":
        raise OpcovError(
            f"`host` cannot build {profile.name}, which is a standalone project.",
            "Use --target npu or --target simulator, on a machine with a CANN toolkit.",
        )
    checkout = selection.checkout
    if traits.builds_in_checkout and checkout and Repository(checkout).family == "transformer":
        raise OpcovError(
            f"ops-transformer cannot be measured on {selection.target}: its build.sh puts no "
            "counters in a package, even with --cov, and deletes build/ on every call.",
            "Use --target host.",
        )
    if settings.fault and not traits.modelled:
        raise OpcovError("Seeded faults exist on `host` only.", "Drop --fault.")
    if traits.modelled:
        host.check_soc(selection.soc)
    if settings.target is None and traits.uses_npu:
        if machine.toolkit_home() is None:
            raise OpcovError(
                "This machine has an NPU, but no CANN toolkit is sourced.",
                f"{machine.SOURCE_THE_TOOLKIT}, or use --target host.",
            )
        if not machine.npu_count() and selection.suite == "system":
            raise OpcovError(
                "A CANN toolkit is sourced, but this machine has no NPU (no /dev/davinci<N>).",
                "Use --target simulator or --target host, or --target npu just to build.",
            )


def on_host(settings: Settings) -> Settings:
    """For experiments, which need the operator's package on the model, with no fault seeded."""
    return settings.model_copy(update={"target": MODEL, "fault": None, "suite": "system"})
