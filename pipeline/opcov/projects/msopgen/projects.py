"""One project or lone folder, which is then the operator `.`, or a folder that holds several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from opcov.projects.folder_tests import FolderTest, is_whole_test, tests_of
from opcov.projects.msopgen import folders
from opcov.projects.msopgen.package import Package, is_generated, is_operator
from opcov.projects.project import PROSE, Affected, Project, Sources
from opcov.records.profiles import Profile, soc_family, title_of
from opcov.support.errors import NothingToRunError
from opcov.support.text import code_in, snake_case, some

_PARTS = ("op_api", "op_host", "op_kernel")
_NOT_ON_HOST = ("ascend910", "ascend610", "ascend610lite")


@dataclass(frozen=True)
class Msopgen(Project):
    layout = "msopgen"
    lists_sources = True
    _packages: dict[str, Package] = field(default_factory=dict, init=False)

    @classmethod
    def recognises(cls, folder: Path) -> bool:
        return is_generated(folder) or ((folder / "build.sh").is_file() and is_operator(folder))

    @classmethod
    def makes_do_with(cls, folder: Path) -> bool:
        return is_operator(folder)

    @classmethod
    def lies_below(cls, folder: Path) -> bool:
        return any(map(is_generated, folders.operator_folders(folder)))

    @cached_property
    def operators(self) -> list[str]:
        if (self.root / "op_host").is_dir():
            return ["."]
        return [str(one.relative_to(self.root)) for one in folders.operator_folders(self.root)]

    @property
    def linkable(self) -> list[str]:
        return []

    @property
    def implied_operators(self) -> list[str]:
        return self.operators

    def named(self, name: str, *, experimental: bool = False) -> str | None:
        return name if (self.root / name / "op_host").is_dir() else None

    def names(self, directory: str) -> list[str]:
        """The OpDef's, unless there are several: folders mislead."""
        types = list(map(snake_case, self._package(directory).types))
        folder = re.sub(r"[\W_]+", "_", (self.root / directory).name, flags=re.ASCII).strip("_")
        folder = snake_case(folder) or "operator"
        return [*types, folder] if len(types) == 1 else [folder, *types]

    def completed(self, profiles: list[Profile]) -> list[Profile]:
        return [self._completed(one) if one.discovered else one for one in profiles]

    def read(self, requests: Sequence[tuple[str, str]], tiling: str | None = None) -> list[Sources]:
        return [self._package(directory).sources(directory, soc) for directory, soc in requests]

    def with_scored_files(self, profile: Profile, soc: str, tiling: str | None) -> Profile:
        chips = self._package(profile.directory).chips
        if chips and soc_family(soc) not in chips:
            raise NothingToRunError(
                f"The OpDef of {profile.name} has no AddConfig for {soc_family(soc)}.",
                f"Add one, or choose --soc from: {', '.join(chips)}.",
            )
        return super().with_scored_files(profile, soc, tiling)

    def source_folders(self, directory: str) -> list[Path]:
        return [self.root / directory / part for part in _PARTS]

    def affected_by(self, changed: Sequence[str], driver_folders: Sequence[str]) -> list[Affected]:
        """A file outside every project may be a test's, or a header that one includes."""
        code = [path for path in changed if not path.endswith(PROSE)]
        shared = [path for path in code if not self.owner(path)]
        found = []
        for directory in self.operators:
            own = [PurePosixPath(path) for path in code if self.owner(path) == directory]
            if own:
                reason = f"its {own[0].relative_to(directory)} changed"
                found.append(Affected(directory, reason, owner=True))
            elif path := next((p for p in shared if self._may_use(directory, p)), None):
                found.append(Affected(directory, f"it may use {path}"))
            elif not all(main.is_relative_to(self.root) for main in self._mains(directory)):
                found.append(Affected(directory, f"its tests lie outside {self.root.name}"))
        return sorted(found, key=lambda one: not one.owner)

    def examples(self, profile: Profile, *, anywhere: bool = False) -> list[Path]:
        return list(filter(is_whole_test, self._mains(profile.directory)))

    def folder_tests(self, profile: Profile) -> list[FolderTest]:
        mains = self._mains(profile.directory)
        return [test for main in mains if not is_whole_test(main) for test in tests_of(main)]

    @property
    def why_unmeasurable(self) -> str:
        return "its own build, if it has one, has no switch for coverage"

    def _operator_flag(self, profile: Profile) -> str:
        return f"--ops={profile.directory}"

    def _may_use(self, directory: str, path: str) -> bool:
        """Whatever lies near it, as its tests do, or has a name that its sources mention."""
        if PurePosixPath(path).is_relative_to(PurePosixPath(directory).parent):
            return True
        own = (file for folder in self.source_folders(directory) for file in folder.rglob("*"))
        return any(PurePosixPath(path).name in code_in(file) for file in own)

    def _completed(self, profile: Profile) -> Profile:
        package = self._package(profile.directory)
        soc = next((chip for chip in package.chips if chip not in _NOT_ON_HOST), None)
        types, remarks = package.types, []
        others = [
            other
            for other in self.operators
            if other != profile.directory and self.names(other)[0] == profile.name
        ]
        if len(types) > 1:
            remarks.append(f"{some(types)} are one package, so they are measured together.")
        if others:
            remarks.append(f"This is {profile.directory}. --op also takes {some(others)}.")
        return profile.replace(
            title=types[0] if len(types) == 1 else title_of(profile.name),
            soc=soc or next(iter(package.chips), "ascend910b"),
            device="host",
            has_namesake=bool(others),
            remarks=tuple(remarks),
        )

    def _mains(self, directory: str) -> list[Path]:
        return folders.own_tests(self.root / directory, self._package(directory).api_headers)

    def _package(self, directory: str) -> Package:
        return self._packages.setdefault(directory, Package(self.root / directory))
