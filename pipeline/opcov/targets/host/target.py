"""The `host` target: our driver and CPU runtime."""

import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from opcov import __version__
from opcov.projects.repository import Repository
from opcov.projects.sources import read_sources
from opcov.records.settings import TargetName
from opcov.support import resources, storage
from opcov.support.cache import built_once
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.process import Command
from opcov.targets import machine
from opcov.targets.diagnosis import failure_of
from opcov.targets.host.compiling import Builder, BuildError
from opcov.targets.host.kernels import package
from opcov.targets.host.libraries import REMARKS, Libraries
from opcov.targets.host.opbase import find_opbase, version_of
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.toolkit import build_toolkit, fingerprint, platforms


def host_compiler() -> Path:
    """The contest's GCC if it is installed, since totals depend on the compiler."""
    return machine.find_compiler(f"g++-{machine.CONTEST_GCC}", "g++")


def calibration() -> dict[str, bool]:
    """For each SoC that `host` models, whether it reproduces coverage measured on that chip."""
    return {soc: constants["calibrated"] for soc, constants in platforms().items()}


def check_soc(soc: str) -> None:
    if soc not in calibration():
        raise OpcovError(f"`host` has no SoC {soc}.", f"Choose from: {', '.join(calibration())}.")


def gcc_version(compiler: Path) -> tuple[int, int]:
    version = machine.gcc_release(compiler)
    if version is None or version[0] < machine.CONTEST_GCC:
        raise OpcovError(
            f"{compiler} is not g++ {machine.CONTEST_GCC} or newer, which `host` needs.",
            "Install one (`apt install g++-11`) and name it in CXX.",
        )
    return version


@dataclass(frozen=True)
class HostTarget:
    home: Path
    source: Path
    jobs: int
    switches: Mapping[str, str | None] = field(default_factory=dict)
    named_opbase: Path | None = None
    kernels: bool = True
    name: TargetName = "host"
    startup_seconds: float = 120

    @property
    def opp(self) -> Path:
        return self._prefix / "opp"

    @cached_property
    def compiler(self) -> Path:
        return host_compiler()

    def toolkit(self) -> str:
        return f"opcov host runtime {__version__} ({self._kit_fingerprint[:8]})"

    @cached_property
    def opbase(self) -> Path | None:
        return find_opbase(self.source, self.named_opbase)

    def options(self) -> dict[str, str]:
        chosen = {
            "OPCOV_EXTRA_CXXFLAGS": os.environ.get("OPCOV_EXTRA_CXXFLAGS", "").strip(),
            "kernels": "" if self.kernels else "off",
            "opbase": version_of(self.opbase) if self.opbase else "",
        }
        return {name: value for name, value in chosen.items() if value}

    def remarks(self) -> list[str]:
        path = self.home / "build" / REMARKS
        return path.read_text("utf-8").splitlines() if path.exists() else []

    def recipe(self, *own_flags: str) -> Recipe:
        """For other builds of the checkout against this runtime, after `prepare`."""
        return Recipe(Repository(self.source), self._prefix, own_flags, opbase=self.opbase)

    def variant(
        self, folder: Path, directory: str, soc: str, overlay: str | None, *own_flags: str
    ) -> Path:
        """An operator's libraries built with other flags, laid out like an installed package."""
        recipe = self.recipe(*own_flags)
        builder = Builder(self.compiler, folder, recipe.places, self.jobs)
        sources = read_sources(recipe.repository, directory, soc, overlay)
        return Libraries(builder, recipe, soc, [sources]).build()

    def environment(self) -> dict[str, str | None]:
        return {
            "ASCEND_HOME_PATH": str(self._prefix),
            "ASCEND_OPP_PATH": str(self.opp),
            "OPCOV_SOURCE_DIR": str(self.source),
            "OPCOV_PYTHON": sys.executable,
            "CXX": str(self.compiler),
            # A real toolkit's libraries have our libraries' names, so ours go first.
            "LD_LIBRARY_PATH": os.pathsep.join(
                filter(None, [str(self._prefix / "lib64"), os.environ.get("LD_LIBRARY_PATH")])
            ),
            "OPCOV_NO_KERNELS": None if self.kernels else "1",
            "OPCOV_KERNELS": None,
            **self.switches,
            "OPCOV_OPBASE": str(self.opbase) if self.opbase else None,
        }

    def prepare(self, logs: Path, events: Events) -> None:
        runtime = self._cached_runtime(logs, events)
        self.opp.mkdir(parents=True, exist_ok=True)
        for entry in runtime.iterdir():
            link = self._prefix / entry.name
            if link != self.opp and link.resolve() != entry.resolve():
                # A package built for another runtime may not load, and would stop every test.
                storage.remove_tree(self.opp / "vendors")
                link.unlink(missing_ok=True)
                link.symlink_to(entry)

    def launching_kernels(self, run: Path) -> AbstractContextManager[Mapping[str, str]]:
        if not self.kernels:
            return nullcontext({})
        return package.running(self.home / "build", self.source, run)

    def driver(self, *flags: str) -> Command:
        script = resources.HOSTKIT / "build.sh"
        return Command(["bash", script, *flags], self.home, self.environment())

    @property
    def _prefix(self) -> Path:
        return self.home / "toolkit"

    @cached_property
    def _kit_fingerprint(self) -> str:
        return fingerprint()

    def _cached_runtime(self, logs: Path, events: Events) -> Path:
        def build(folder: Path) -> None:
            major, minor = gcc_version(self.compiler)
            events.note(f"Compiling the host runtime, once for GCC {major}.{minor}")
            try:
                build_toolkit(folder, self.compiler, self.jobs, lambda line: None)
            except BuildError as error:
                storage.write_atomically(logs / "runtime.log", error.cause)
                cause = "The host runtime did not compile."
                raise failure_of(cause, logs / "runtime.log", "host") from None

        identity = machine.compiler_identity(self.compiler)
        return built_once("runtime", [self._kit_fingerprint, identity], build)
