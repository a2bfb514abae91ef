"""The targets that `TargetName` lists. Each is a class in the `target.py` of a folder here."""

from importlib import import_module
from pathlib import Path

from opcov.records.settings import TargetName
from opcov.targets.target import Target

_KINDS = {
    kind.name: kind
    for path in Path(__file__).parent.glob("*/target.py")
    for kind in vars(import_module(f"{__package__}.{path.parent.name}.target")).values()
    if isinstance(kind, type) and issubclass(kind, Target) and "name" in vars(kind)
}
TARGETS: dict[TargetName, type[Target]] = dict(sorted(_KINDS.items()))
ON_CPU: TargetName = "host"
"""The default on a machine with no toolkit, and where searches and audits run."""


def caveat_of(target: str) -> str:
    """A sweep in which nothing ran has no target."""
    return next((one.wording.caveat for name, one in TARGETS.items() if name == target), "")


def is_rehearsal(target: TargetName) -> bool:
    """The contest takes no figures that come with a caveat."""
    return bool(caveat_of(target))
