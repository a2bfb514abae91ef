"""The `host` target: our driver and CPU runtime."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from opcov import __version__
from opcov.checkout.fingerprint import tree_fingerprint
from opcov.records.settings import TargetName
from opcov.support import console, resources, storage
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture, stream
from opcov.targets import machine
from opcov.targets.diagnosis import failure_of


def host_compiler() -> Path:
    """The contest's GCC if it is installed, since totals depend on the compiler."""
    return machine.find_compiler(f"g++-{machine.CONTEST_GCC}", "g++")


@cache
def calibration() -> dict[str, bool]:
    """For each SoC that `host` models, whether it reproduces coverage measured on that chip."""
    platforms = storage.read_yaml(resources.HOSTKIT / "platforms.yaml")["platforms"]
    return {soc: constants["calibrated"] for soc, constants in platforms.items()}


def check_soc(soc: str) -> None:
    if soc not in calibration():
        raise OpcovError(f"`host` has no SoC {soc}.", f"Choose from: {', '.join(calibration())}.")


def gcc_version(compiler: Path) -> str:
    macros = capture(Command([compiler, "-dM", "-E", "-x", "c++", os.devnull])).stdout
    parts = dict(re.findall(r"#define __(GNUC|GNUC_MINOR|clang)__ (\d+)", macros))
    if "clang" in parts or int(parts.get("GNUC", 0)) < machine.CONTEST_GCC:
        raise OpcovError(
            f"{compiler} is not g++ {machine.CONTEST_GCC} or newer, which `host` needs.",
            "Install one (`apt install g++-11`) and name it in CXX.",
        )
    return f"{parts['GNUC']}.{parts['GNUC_MINOR']}"


@dataclass(frozen=True)
class HostTarget:
    home: Path
    source: Path
    jobs: int
    switches: Mapping[str, str | None] = field(default_factory=dict)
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

    def environment(self) -> dict[str, str | None]:
        return {
            "ASCEND_HOME_PATH": str(self._prefix),
            "ASCEND_OPP_PATH": str(self.opp),
            "OPCOV_SOURCE_DIR": str(self.source),
            "CXX": str(self.compiler),
            # A real toolkit's libraries have our libraries' names, so ours go first.
            "LD_LIBRARY_PATH": os.pathsep.join(
                filter(None, [str(self._prefix / "lib64"), os.environ.get("LD_LIBRARY_PATH")])
            ),
            # These would move the totals away from upstream's.
            "CXXFLAGS": None,
            "LDFLAGS": None,
            "CMAKE_BUILD_TYPE": None,
            **self.switches,
        }

    def prepare(self, logs: Path) -> None:
        runtime = self._cached_runtime(logs)
        self.opp.mkdir(parents=True, exist_ok=True)
        for entry in runtime.iterdir():
            link = self._prefix / entry.name
            if link != self.opp and link.resolve() != entry.resolve():
                link.unlink(missing_ok=True)
                link.symlink_to(entry)

    def driver(self, *flags: str) -> Command:
        environment = self.environment()
        if "--run_example" not in flags:
            environment["PATH"] = _path_with_build_tools()
        return Command(["bash", resources.HOSTKIT / "build.sh", *flags], self.home, environment)

    @property
    def _prefix(self) -> Path:
        return self.home / "toolkit"

    @cached_property
    def _kit_fingerprint(self) -> str:
        # The stock operators are compiled from the sample.
        trees = "".join(map(tree_fingerprint, (resources.HOSTKIT, resources.SAMPLE)))
        return storage.digest(trees.encode())

    def _cached_runtime(self, logs: Path) -> Path:
        identity = self._kit_fingerprint + machine.compiler_identity(self.compiler)
        entry = resources.cache_folder() / f"runtime-{storage.digest(os.fsencode(identity))[:16]}"
        runtime, unfinished = entry / "toolkit", entry / "unfinished"
        if runtime.is_dir():
            return runtime
        version = gcc_version(self.compiler)
        entry.mkdir(parents=True, exist_ok=True)
        with storage.locked(entry):
            if not runtime.is_dir():
                console.note(f"Compiling the host runtime, once for GCC {version}")
                storage.remove_tree(unfinished)
                unfinished.mkdir()
                call = self.driver(f"--toolkit={unfinished / 'toolkit'}", f"-j{self.jobs}")
                log = logs / "runtime.log"
                if stream(Command(call.argv, unfinished, call.env), log).status:
                    raise failure_of("The host runtime did not compile.", log, "host")
                (unfinished / "toolkit").rename(runtime)
                storage.remove_tree(unfinished)
        return runtime


def _path_with_build_tools() -> str:
    import cmake
    import ninja

    return os.pathsep.join([str(cmake.CMAKE_BIN_DIR), ninja.BIN_DIR, *os.get_exec_path()])
