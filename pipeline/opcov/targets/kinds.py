"""The table of targets."""

from opcov.records.settings import TargetName
from opcov.targets.cann.target import NpuTarget, SimulatorTarget
from opcov.targets.host.target import HostTarget
from opcov.targets.target import Target

TARGETS: dict[TargetName, type[Target]] = {
    "host": HostTarget,
    "npu": NpuTarget,
    "simulator": SimulatorTarget,
}
ON_CPU = HostTarget.name
"""The default on a machine with no toolkit, and where searches and audits run."""


def caveat_of(target: str) -> str:
    """A sweep in which nothing ran has no target."""
    return next((one.wording.caveat for name, one in TARGETS.items() if name == target), "")


def is_rehearsal(target: TargetName) -> bool:
    """The contest takes no figures that come with a caveat."""
    return bool(caveat_of(target))
