"""A project lists operators, and gives their sources, includes, chips, tests and build commands."""

import os
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from opcov.checkout.cmake_lists import UnpatchableError
from opcov.checkout.patching import Edit
from opcov.projects.folder_tests import FolderTest
from opcov.records.profiles import Layer, Profile, soc_family
from opcov.support import storage
from opcov.support.errors import NothingToRunError, OpcovError

EXPERIMENTAL = "experimental"
Program = Literal["op_api", "op_host"]
"""Upstream makes one program of the API's tests, and one of tiling's and shape inference's."""
PROGRAMS: tuple[Program, ...] = ("op_api", "op_host")
TestFiles = dict[Program, list[Path]]
"""Holds only the programs that have tests."""
_SCORED: dict[Layer, tuple[str, ...]] = {"api": ("api",), "host": ("tiling", "shape")}
SOC_FOLDERS = {
    "ascend950": "arch35",
    "ascend350": "arch35",
    "ascend910b": "arch22",
    "ascend310p": "arch20",
}
"""The subfolder that is written for a SoC."""
PROSE = (".md", ".png", ".jpg", ".svg")
_INCLUDE = rb'(?m)^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*[<"]'


@dataclass
class Sources:
    """One operator's files, by absolute path."""

    directory: str
    layers: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    """Under `api`, `tiling`, `shape` (inference) and `def` (the OpDef, which may share a file)."""
    headers: list[Path] = field(default_factory=list)
    """The API's public headers."""
    generated: dict[Path, str] = field(default_factory=dict)
    """Each OpDef from which an API is generated, with `aclnn` or `aclnn_inner`."""
    dependencies: list[str] = field(default_factory=list)
    """The names of the operators that upstream builds along with this one."""
    include_folders: list[Path] = field(default_factory=list)
    lists: list[Path] = field(default_factory=list)
    """The CMake files that say all this."""
    tiling_directory: str | None = None
    """The folder of op_host/ that the SoC is mapped to."""
    kernel_settings: dict[str, list[str]] = field(default_factory=dict)
    """What `add_kernel_sources` says for the SoC, by keyword."""
    kernel_settings_of: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """The same, where each type of operator has its own."""
    unknown_calls: list[str] = field(default_factory=list)
    """CMake calls that may add sources, and that opcov cannot follow."""
    fallbacks: list[Path] = field(default_factory=list)
    """Compiled with tiling, but only ever called by the graph engine, which `host` lacks."""
    problem: str | None = None
    """Why CMake would refuse the operator."""

    def add(self, layer: str, files: Iterable[Path]) -> None:
        known = {path for paths in self.layers.values() for path in paths}
        self.layers[layer] += sorted(set(files) - known)

    def checked(self) -> "Sources":
        if self.problem:
            raise OpcovError(
                f"CMake refuses {self.directory}: {self.problem}", "Correct its CMakeLists.txt."
            )
        return self


@dataclass(frozen=True)
class Affected:
    directory: str
    reason: str
    owner: bool = False
    """Its own files changed."""
    only_unit: bool = False
    """The change cannot reach its system tests."""


@dataclass(frozen=True)
class KernelTests:
    """The gtests that launch the kernel themselves, in upstream's CPU mode."""

    files: list[Path]
    defines: list[str]
    """Compiler flags, which choose the dtypes."""


@dataclass(frozen=True)
class UnitTests:
    files: TestFiles
    unselected: list[Path]
    """Tests on disk that the project passes over, for this SoC or for all."""
    scored: dict[str, Layer]
    """All that is compiled for them, whatever a profile lists for the contest."""
    flags: list[str]
    """With which the project's own driver builds them."""
    kernel: KernelTests | None = None
    folders: Mapping[str, Path] = field(default_factory=dict)
    """For each layer, where the project would find a new file of tests."""

    @property
    def every_file(self) -> list[Path]:
        return [path for paths in self.files.values() for path in paths]


@dataclass(frozen=True)
class Project(ABC):
    """Operators are named by their folder's path from the root, such as `math/abs`.

    The defaults are those of a project that only a profile describes. One remembers what it has
    read, so make a new one after an edit.
    """

    root: Path
    layout: ClassVar[str]
    """Its name in a profile."""
    lists_sources: ClassVar[bool] = False
    """Whether `read` knows what its build compiles. Only then can opcov compile it itself."""
    has_unit_framework: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def recognises(cls, folder: Path) -> bool:
        """Whether the folder is the root of such a project."""

    @classmethod
    def makes_do_with(cls, folder: Path) -> bool:
        """Whether it takes a folder that lies in no project of any kind."""
        return False

    @classmethod
    def lies_below(cls, folder: Path) -> bool:
        """Whether it takes such a folder for the projects in its subfolders."""
        return False

    @property
    def name(self) -> str:
        """As in the names of its packages and libraries."""
        return "math"

    # Discovery and chips

    @property
    def operators(self) -> list[str]:
        return []

    @property
    def experimental_operators(self) -> list[str]:
        return []

    @property
    def linkable(self) -> list[str]:
        """The operators whose code another may include or call."""
        return self.operators

    @property
    def implied_operators(self) -> list[str]:
        """Those that a command with no --op may mean. With none, it means opcov's default."""
        return []

    def names(self, directory: str) -> list[str]:
        """The operator's name, and any others that --op takes for it."""
        return [Path(directory).name]

    def named(self, name: str, *, experimental: bool = False) -> str | None:
        folders = self.experimental_operators if experimental else self.operators
        return next((folder for folder in folders if Path(folder).name == name), None)

    def owner(self, path: str) -> str | None:
        """The operator in whose folder a file lies."""
        return next((one for one in self.operators if Path(path).is_relative_to(one)), None)

    def completed(self, profiles: list[Profile]) -> list[Profile]:
        """With a chip for those that name none, and with what the user should know of each."""
        return profiles

    def plan_patch(self, profile: Profile, soc: str, *, revert: bool = False) -> Edit:
        raise UnpatchableError(f"{profile.name} has no SoC list to patch.")

    def declared_tiling(self, profile: Profile, soc: str) -> str | None:
        """The tiling directory that a patch gives the SoC, if one is applied unasked."""
        return None

    # Sources and includes

    def read(self, requests: Sequence[tuple[str, str]], tiling: str | None = None) -> list[Sources]:
        """For each (operator, SoC). `tiling` replaces its own mapping, as the patch would."""
        return [Sources(directory) for directory, _ in requests]

    def sources(self, directory: str, soc: str, tiling: str | None = None) -> Sources:
        return self.read([(directory, soc)], tiling)[0].checked()

    def with_scored_files(self, profile: Profile, soc: str, tiling: str | None) -> Profile:
        """Where a profile lists no files, the operator's own that are compiled for the SoC."""
        if profile.scored:
            return profile
        sources = self.sources(profile.directory, soc_family(soc), tiling)
        return profile.replace(scored=self._own_files(sources))

    def needs_several_cards(self, directory: str) -> bool:
        return False

    def source_folders(self, directory: str) -> list[Path]:
        """Those in which a new file may change the operator's build."""
        return [self.root / directory]

    def may_generate_api(self, directory: str) -> bool:
        return self.lists_sources

    def include_folders(self, layer: str) -> list[Path]:
        """Those inside the project that all sources of a layer get."""
        return []

    def defines(self, layer: str) -> list[str]:
        return []

    def folders_around(self, source: Path) -> list[Path]:
        """The include folders that a source gets from the operator in which it lies."""
        return []

    def object_owner(self, layer: str, operator: str) -> str:
        """The folder whose CMake file creates the target that holds the operator's objects."""
        return operator

    @property
    def has_primitives(self) -> bool:
        """False if it finds ops-math's `l0op` functions in the toolkit, and only at run time."""
        return False

    # Changes, as paths from the root, deleted ones too

    def affected_by(self, changed: Sequence[str], driver_folders: Sequence[str]) -> list[Affected]:
        """The owners of changed files first. The driver runs programs from `driver_folders`."""
        return []

    def dropped_by(self, changed: Sequence[str]) -> list[str]:
        """Operators whose sources are still there, but are no longer built."""
        return []

    # Examples and tests

    def main_example(self, profile: Profile) -> Path:
        return self.root / profile.directory / "examples" / f"test_aclnn_{profile.name}.cpp"

    def examples(self, profile: Profile, *, anywhere: bool = False) -> list[Path]:
        """`anywhere` finds all that `build.sh --run_example` would, even in a stray copy."""
        found: list[Path] = []
        tree = self.root / EXPERIMENTAL if profile.experimental else self.root
        for folder, subfolders, names in os.walk(
            tree if anywhere else self.root / profile.directory
        ):
            subfolders[:] = [n for n in subfolders if n not in (".git", EXPERIMENTAL, "scripts")]
            if f"/{profile.name}/examples/" in f"{folder[len(str(self.root)) :]}/":
                paths = (Path(folder, name) for name in names)
                found += (path for path in paths if path.match("test_aclnn_*.cpp"))
        return sorted(found)

    def folder_tests(self, profile: Profile) -> list[FolderTest]:
        """They run after the examples."""
        return []

    def run_on(self, soc: str, examples: list[Path]) -> list[Path]:
        return examples

    @property
    def builds_unit_tests(self) -> bool:
        """Whether opcov knows the framework that it has."""
        return self.has_unit_framework

    def unit_soc(self, profile: Profile) -> str | None:
        """The default for unit tests, if it is not the operator's."""
        return None

    def rows_soc(self, profile: Profile) -> str | None:
        """The default for the rows in tests/st, if it is not the operator's."""
        return None

    def is_for(self, soc: str, case_file: Path) -> bool:
        """Whether a file in tests/st is meant for the chip."""
        return True

    def unit_tests(self, profile: Profile, soc: str, named: Path | None) -> UnitTests:
        """`named` takes the place of the operator's own."""
        raise NothingToRunError(
            f"{profile.name} has no unit tests to choose from.", "Drop --suite."
        )

    def kernel_tests(self, directory: str, soc: str) -> KernelTests | None:
        return None

    def unit_program(self, program: Program | Literal["op_kernel"]) -> str:
        """Under build/."""
        return f"tests/ut/{program}/{self.name}_{program}_ut"

    @property
    def tests_hold_host_code(self) -> bool:
        """Whether the program of tiling's tests links the operator's objects, not a library."""
        return False

    def unit_preload(self, program: Program) -> str | None:
        """A library of the toolkit's that the program needs and does not link."""
        return None

    # The driver, build.sh. The defaults are the flags of ops-math's, which `host`'s takes too.

    @property
    def why_unmeasurable(self) -> str | None:
        """Why its driver can give no coverage, if it cannot."""
        return None

    def package_flags(self, profile: Profile, soc: str, vendor: str, jobs: int | None) -> list[str]:
        """Word for word the contest's, as are those for examples."""
        flags = ["--pkg", f"--soc={soc}", self._operator_flag(profile), f"--vendor_name={vendor}"]
        return [*flags, "--cov", *experimental_flags(profile), *([f"-j{jobs}"] if jobs else [])]

    def package_pattern(self, vendor: str) -> str:
        return f"build_out/cann-ops-{self.name}-{vendor}[-_]linux[-.]*.run"

    def installer_flags(self, scored: Iterable[str]) -> list[str]:
        # It refuses a package that has no tiling library.
        return [] if any("_tiling" in path for path in scored) else ["--force"]

    def example_flags(
        self, profile: Profile, soc: str, vendor: str | None, extra: Sequence[str]
    ) -> list[str]:
        """Empty if its driver runs no examples. With no vendor, they call the stock operator."""
        # --vendor_name counts only directly after `cust`.
        package = ["cust", f"--vendor_name={vendor}"] if vendor else []
        flags = [*package, *extra, f"--soc={soc}", "--cov", *experimental_flags(profile)]
        return ["--run_example", profile.name, "eager", *flags]

    def vendor_folder(self, profile: Profile, vendor: str) -> str:
        return profile.vendor_folder or f"{vendor}_{self.name}"

    def script_flags(self, soc: str, suite: str) -> list[str]:
        """Empty unless it has a test script of its own."""
        return []

    def _operator_flag(self, profile: Profile) -> str:
        return f"--ops={profile.name}"

    def _own_files(self, sources: Sources) -> dict[Layer, tuple[str, ...]]:
        operator = self.root / sources.directory
        own = {
            layer: [p for part in parts for p in sources.layers[part] if p.is_relative_to(operator)]
            for layer, parts in _SCORED.items()
        }
        return {
            layer: tuple(str(path.relative_to(operator)) for path in paths)
            for layer, paths in own.items()
            if paths
        }


def kernel_options(options: list[str]) -> dict[str, list[str]]:
    """The flags of the kernel's compiler, as kernel settings."""
    switched_off = {"--cce-auto-sync=off", "--cce-auto-sync=false"} & {*options}
    return {"OPTIONS": options, "AUTO_SYNC": ["false" if switched_off else "true"]}


def experimental_flags(profile: Profile) -> list[str]:
    return ["--experimental"] if profile.experimental else []


def is_gtest(test: Path) -> bool:
    return test.is_file() and _includes(test, rb"g(test|mock)/")


def select_file(test: Path) -> TestFiles:
    """A file that the user named, in the program whose framework it needs."""
    if test.is_file() and not is_gtest(test):
        raise OpcovError(f"{test} does not include gtest.", "Run it without --suite unit.")
    calls_an_api = _includes(test, rb".*(op_api|aclnn|opdev/)")
    return {"op_api" if calls_an_api else "op_host": [test]}


def _includes(source: Path, pattern: bytes) -> bool:
    """Read as bytes, since the compiler takes comments in any encoding."""
    return bool(re.search(_INCLUDE + pattern, storage.read_bytes(source)))
