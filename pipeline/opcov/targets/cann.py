"""The `npu` and `simulator` targets: the checkout's own build.sh, on the user's toolkit."""

import contextlib
import os
import re
import shutil
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from opcov.records.settings import TargetName
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.process import Command
from opcov.targets import machine

_WHEEL_TOOLS = ("cmake", "cpack", "ctest", "ninja")
_READ_BY_CMAKE = ("CXXFLAGS", "CFLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE")
_VERSION_FILES = ("*/ascend_toolkit_install.info", "opp/version.info", "version.info")


@dataclass(frozen=True)
class CannTarget:
    name: TargetName
    home: Path
    work: Path
    jobs: int | None
    # build.sh configures every operator anew before it compiles the test.
    startup_seconds: float = 300

    @property
    def opp(self) -> Path:
        """A dry run, the patch and a build made by hand need no toolkit."""
        home = machine.toolkit_home() or Path("/PATH/TO/TOOLKIT")
        return Path(os.environ.get("ASCEND_OPP_PATH") or home / "opp")

    @property
    def compiler(self) -> Path:
        return machine.find_compiler("g++")

    def toolkit(self) -> str:
        return toolkit_description(required_toolkit())

    def options(self) -> dict[str, str]:
        return {name: os.environ[name] for name in _READ_BY_CMAKE if os.environ.get(name)}

    def launching_kernels(self, run: Path) -> contextlib.AbstractContextManager[dict[str, str]]:
        return contextlib.nullcontext({})

    def remarks(self) -> list[str]:
        return []

    def environment(self) -> dict[str, str | None]:
        active = os.environ.get("VIRTUAL_ENV")
        return {
            "PATH": os.pathsep.join([str(self.work / "bin"), *_driver_path()]),
            "VIRTUAL_ENV": None if active and _is_tool_venv(Path(active, "bin")) else active,
        }

    def prepare(self, logs: Path, events: Events) -> None:
        required_toolkit()
        if not (self.home / "build.sh").is_file():
            raise OpcovError(
                f"{self.home} has no build.sh, which the {self.name} target runs.",
                "Name the checkout's root with --repo.",
            )
        gcc_version()
        # Our cmake wheel may come first on PATH, and is too new for upstream's dependencies.
        links = self.work / "bin"
        storage.remove_tree(links)
        links.mkdir(parents=True)
        for tool in _WHEEL_TOOLS:
            if system := system_tool(tool):
                (links / tool).symlink_to(system)

    def driver(self, *flags: str) -> Command:
        return Command(["bash", "build.sh", *flags], self.home, self.environment())


def _driver_path() -> list[str]:
    return [folder for folder in os.get_exec_path() if not _is_tool_venv(Path(folder))]


def _is_tool_venv(folder: Path) -> bool:
    """Whether these are the programs of an environment made for nox or opcov.

    build.sh runs the first python3 on PATH, and needs sympy and more there.
    """
    venv = folder.parent
    return (
        (venv / "pyvenv.cfg").exists()
        and any((folder / tool).exists() for tool in ("nox", "opcov"))
        and not any(venv.glob("lib/python*/site-packages/sympy"))
    )


def gcc_version() -> tuple[int, int]:
    """Of the operator's compiler. Whatever CXX says, build.sh compiles tests with PATH's `g++`."""
    version = _checked_version(machine.find_compiler("g++"))
    _checked_version(system_tool("g++"))
    return version


def _checked_version(compiler: Path | None) -> tuple[int, int]:
    version = machine.gcc_release(compiler) if compiler else None
    if version is None or version[0] < machine.OLDEST_GCC:
        raise OpcovError(
            f"{compiler or 'g++'} is not a working GCC {machine.OLDEST_GCC} or newer, "
            "so opcov could not read its coverage data.",
            "Install one (`apt install g++`), and put it first on PATH.",
        )
    return version


def required_toolkit() -> Path:
    home = machine.toolkit_home()
    if home is None or not home.is_dir():
        state = "is not set" if home is None else f"names {home}, which does not exist"
        raise OpcovError(
            f"No CANN toolkit is sourced: ASCEND_HOME_PATH {state}.",
            f"{machine.SOURCE_THE_TOOLKIT}, or use --target host.",
        )
    return home


def system_tool(name: str) -> Path | None:
    """The program that build.sh gets, which is never one that opcov's own wheels brought."""
    folders = _driver_path()
    if name in _WHEEL_TOOLS:
        ours = Path(sysconfig.get_path("scripts")).resolve()
        folders = [folder for folder in folders if Path(folder).resolve() != ours]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return Path(found).absolute() if found else None


def toolkit_description(home: Path) -> str:
    for path in (path for pattern in _VERSION_FILES for path in sorted(home.glob(pattern))):
        if version := re.search(r"(?im)^version=(.+)$", path.read_text(errors="replace")):
            return f"CANN {version[1].strip()}"
    return f"CANN, version unknown ({home.resolve().name})"
