"""Deciding what a command works on: checkout, target and SoC."""

import os
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout.locate import named_checkout
from opcov.records.profiles import Profile
from opcov.records.settings import SAMPLE, Settings, TargetName
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.targets import machine
from opcov.targets.host import target as host


@dataclass(frozen=True)
class Selection:
    operator: str
    target: TargetName
    soc: str
    checkout: Path | None
    """None for the sample, and for a CPU stand-in, which needs no sources."""

    @property
    def key(self) -> str:
        place = storage.digest(os.fsencode(self.checkout))[:8] if self.checkout else SAMPLE
        return f"{self.operator}-{self.target}-{self.soc}-{place}"


def select(settings: Settings, profile: Profile) -> Selection:
    checkout = named_checkout(settings)
    target = chosen_target(settings, profile)
    if target == "host" and profile.host == "stock":
        checkout = None
    elif checkout is None and settings.repo == SAMPLE and target != "host":
        raise OpcovError(f"The sample runs on host only, not on {target}.", "Use --target host.")
    elif checkout is None and (_on_ascend(settings) or target != "host"):
        raise OpcovError(
            f"There is no operator checkout at or above {settings.folder}.",
            "Name one with --repo DIR, or ask for the sample with --repo sample.",
        )
    return Selection(profile.name, target, chosen_soc(settings, profile, target), checkout)


def _on_ascend(settings: Settings) -> bool:
    return machine.has_ascend() and settings.repo != SAMPLE


def chosen_target(settings: Settings, profile: Profile) -> TargetName:
    return settings.target or (profile.device if _on_ascend(settings) else "host")


def chosen_soc(settings: Settings, profile: Profile, target: TargetName) -> str:
    return settings.soc or (target == "simulator" and profile.simulator_soc) or profile.soc


def check_runnable(selection: Selection, settings: Settings, profile: Profile) -> None:
    if selection.target == "host" and profile.host == "none":
        raise OpcovError(
            f"`host` has no kernels for {profile.name}.",
            "Use --target npu or --target simulator, on a machine with a CANN toolkit.",
        )
    if settings.fault and selection.target != "host":
        raise OpcovError("Seeded faults exist on `host` only.", "Drop --fault.")
    if selection.target == "host":
        host.check_soc(selection.soc)
    if settings.fault:
        from opcov.audit.faults import chosen_faults

        chosen_faults(profile, settings.fault)
    if settings.target is None and selection.target == "npu":
        if machine.toolkit_home() is None:
            raise OpcovError(
                "This machine has an NPU, but no CANN toolkit is sourced.",
                f"{machine.SOURCE_THE_TOOLKIT}, or use --target host.",
            )
        if not machine.has_npu():
            raise OpcovError(
                "A CANN toolkit is sourced, but this machine has no NPU (no /dev/davinci<N>).",
                "Use --target simulator or --target host, or --target npu just to build.",
            )
