"""Kinds of operator project: the flags and the names of their build."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from opcov.projects.repository import Repository
from opcov.records.profiles import Profile

_SUITE_FLAGS = {"unit": "-u", "system": "-s", "all": "-a"}


class Project(Protocol):
    @property
    def has_sources(self) -> bool:
        """False if none of the operator's own code runs, so that there is nothing to build."""

    @property
    def has_layers(self) -> bool:
        """Whether it has ops-math's API and tiling layers, SoC lists and unit tests."""

    def package_flags(self, soc: str, vendor: str, jobs: int | None) -> list[str]: ...

    def package_pattern(self, vendor: str) -> str: ...

    def installer_flags(self, scored: Iterable[str]) -> list[str]: ...

    def vendor_folder(self, vendor: str) -> str: ...

    def example_flags(self, soc: str, vendor: str | None, extra: Sequence[str]) -> list[str] | None:
        """None if its driver runs no examples. With no vendor, they call the stock operator."""

    def suite_flags(self, soc: str, suite: str) -> list[str] | None:
        """None unless it has a test script of its own."""


@dataclass(frozen=True)
class OperatorRepository:
    """ops-math, or a sibling such as ops-nn. The flags are word for word the contest's."""

    profile: Profile
    library: str = "math"
    has_sources: bool = True
    has_layers: bool = True

    @classmethod
    def at(cls, root: Path, profile: Profile) -> "OperatorRepository":
        return cls(profile, Repository(root).family)

    def package_flags(self, soc: str, vendor: str, jobs: int | None) -> list[str]:
        flags = ["--pkg", f"--soc={soc}", f"--ops={self.profile.name}", f"--vendor_name={vendor}"]
        return [*flags, "--cov", *self._experimental(), *([f"-j{jobs}"] if jobs else [])]

    def package_pattern(self, vendor: str) -> str:
        return f"build_out/cann-ops-{self.library}-{vendor}[-_]linux[-.]*.run"

    def installer_flags(self, scored: Iterable[str]) -> list[str]:
        # It refuses a package that has no tiling library.
        return [] if any("_tiling" in path for path in scored) else ["--force"]

    def vendor_folder(self, vendor: str) -> str:
        return self.profile.vendor_folder or f"{vendor}_{self.library}"

    def example_flags(self, soc: str, vendor: str | None, extra: Sequence[str]) -> list[str]:
        # --vendor_name counts only directly after `cust`.
        package = ["cust", f"--vendor_name={vendor}"] if vendor else []
        flags = [*package, *extra, f"--soc={soc}", "--cov", *self._experimental()]
        return ["--run_example", self.profile.name, "eager", *flags]

    def suite_flags(self, soc: str, suite: str) -> None:
        return None

    def _experimental(self) -> list[str]:
        return ["--experimental"] if self.profile.experimental else []


@dataclass(frozen=True)
class StandIn(OperatorRepository):
    """`host`'s own version of the aclnn call, for an operator whose sources it cannot run."""

    has_sources: bool = False
    has_layers: bool = False

    def example_flags(self, soc: str, vendor: str | None, extra: Sequence[str]) -> list[str]:
        return super().example_flags(soc, None, extra)


@dataclass(frozen=True)
class StandaloneProject:
    """One operator with a build.sh of its own."""

    profile: Profile
    has_sources: bool = True
    has_layers: bool = False

    def package_flags(self, soc: str, vendor: str, jobs: int | None) -> list[str]:
        return ["--pkg", f"--soc={soc}"]

    def package_pattern(self, vendor: str) -> str:
        return "build/custom_opp_*.run"

    def installer_flags(self, scored: Iterable[str]) -> list[str]:
        return []

    def vendor_folder(self, vendor: str) -> str:
        return self.profile.vendor_folder or f"{vendor}_math"

    def example_flags(self, soc: str, vendor: str | None, extra: Sequence[str]) -> None:
        return None

    def suite_flags(self, soc: str, suite: str) -> list[str]:
        return [f"--soc={soc}", _SUITE_FLAGS[suite]]


def is_stood_in_for(profile: Profile, *, modelled: bool) -> bool:
    return modelled and profile.host == "stock"


def project_of(root: Path, profile: Profile, *, modelled: bool) -> tuple[Project, Profile]:
    """The project, and the profile as that project sees it."""
    if is_stood_in_for(profile, modelled=modelled):
        plain = {"directory": f"math/{profile.name}", "layout": "ops-math", "experimental": False}
        profile = profile.model_copy(update={**plain, "scored": {}})
        return StandIn(profile), profile
    if profile.layout == "standalone":
        return StandaloneProject(profile), profile
    return OperatorRepository.at(root, profile), profile
