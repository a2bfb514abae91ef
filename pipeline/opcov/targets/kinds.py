"""What sets the targets apart. Other code asks for a trait, never for a target's name."""

from dataclasses import dataclass

from opcov.records.settings import TargetName


@dataclass(frozen=True)
class Traits:
    modelled: bool
    """Our CPU runtime stands in for the toolkit: coverage is a prediction, values are a model,
    faults can be seeded, and work costs no device."""
    builds_in_checkout: bool
    """The driver is the checkout's own, so jobs on one checkout share build/ and take turns."""
    uses_npu: bool = False
    simulated: bool = False

    @property
    def run_flags(self) -> list[str]:
        return ["--simulator"] if self.simulated else []


MODEL: TargetName = "host"
TRAITS: dict[TargetName, Traits] = {
    "npu": Traits(modelled=False, builds_in_checkout=True, uses_npu=True),
    "simulator": Traits(modelled=False, builds_in_checkout=True, simulated=True),
    MODEL: Traits(modelled=True, builds_in_checkout=False),
}
