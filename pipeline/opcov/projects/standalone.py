"""One operator with a build.sh of its own."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from opcov.projects.project import Project
from opcov.records.profiles import Profile

_SUITE_FLAGS = {"unit": "-u", "system": "-s", "all": "-a"}


class Standalone(Project):
    layout = "standalone"

    @classmethod
    def recognises(cls, folder: Path) -> bool:
        return (folder / "build.sh").is_file() and (folder / "op_host").exists()

    def package_flags(self, profile: Profile, soc: str, vendor: str, jobs: int | None) -> list[str]:
        return ["--pkg", f"--soc={soc}"]

    def package_pattern(self, vendor: str) -> str:
        return "build/custom_opp_*.run"

    def installer_flags(self, scored: Iterable[str]) -> list[str]:
        return []

    def example_flags(
        self, profile: Profile, soc: str, vendor: str | None, extra: Sequence[str]
    ) -> list[str]:
        return []

    def script_flags(self, soc: str, suite: str) -> list[str]:
        return [f"--soc={soc}", _SUITE_FLAGS[suite]]
