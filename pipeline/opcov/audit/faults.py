"""The faults that `host` can seed."""

from typing import Literal

from opcov.records.profiles import Profile
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

Route = Literal["aicore", "cube", "aicpu"]


class Fault(storage.Model):
    name: str
    title: str = ""
    """Its name in the contest report."""
    description: str
    routes: tuple[Route, ...]


class _Catalogue(storage.Model):
    version: Literal[1]
    operators: dict[str, tuple[Fault, ...]]


def chosen_faults(profile: Profile, only: str | None) -> list[tuple[Fault, Route]]:
    """Each fault on each route where it can occur. `only` is `NAME` or `NAME@ROUTE`."""
    path = resources.HOSTKIT / "kernels/faults.yaml"
    catalogue = storage.validate(_Catalogue, storage.read_yaml(path), str(path)).operators
    if profile.name not in catalogue:
        raise OpcovError(
            f"`host` has no model of the kernel of {profile.name}. It computes no values for a "
            "test to check, so an audit has nothing to judge.",
            f"Tests can be audited for: {', '.join(catalogue)}.",
        )
    seeded = [(fault, route) for fault in catalogue[profile.name] for route in fault.routes]
    chosen = [(f, route) for f, route in seeded if only in (None, f.name, f"{f.name}@{route}")]
    if not chosen:
        names = ", ".join(f"{fault.name}@{route}" for fault, route in seeded)
        raise OpcovError(f"{profile.name} has no fault `{only}`.", f"Choose from: {names}.")
    return chosen
