"""The user's CANN toolkit, its NPUs, and the programs that a checkout's build.sh gets."""

import contextlib
import os
import re
import shutil
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path

from opcov.support import locks
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.process import Command, capture
from opcov.targets import machine
from opcov.targets.machine import VISIBLE

WHEEL_TOOLS = ("cmake", "cpack", "ctest", "ninja")
_VERSION_FILES = ("*/ascend_toolkit_install.info", "opp/version.info", "version.info")
_PRINT_MISSING = (
    "from importlib.util import find_spec\n"
    "print(*(name for name in ('attr', 'decorator', 'sympy') if not find_spec(name)), sep=', ')"
)
_RETRY_SECONDS = 0.2


def driver_path() -> list[str]:
    return [folder for folder in os.get_exec_path() if not is_tool_venv(Path(folder))]


def is_tool_venv(folder: Path) -> bool:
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
    folders = driver_path()
    if name in WHEEL_TOOLS:
        ours = Path(sysconfig.get_path("scripts")).resolve()
        folders = [folder for folder in folders if Path(folder).resolve() != ours]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return Path(found).absolute() if found else None


def toolkit_description(home: Path) -> str:
    for path in (path for pattern in _VERSION_FILES for path in sorted(home.glob(pattern))):
        if version := re.search(r"(?im)^version=(.+)$", path.read_text(errors="replace")):
            return f"CANN {version[1].strip()}"
    return f"CANN, version unknown ({home.resolve().name})"


def found_python() -> str:
    """The one that build.sh gets, with the modules that it imports there."""
    python = system_tool("python3")
    if python is None:
        raise OpcovError("There is none outside opcov's environment.", "Run `apt install python3`.")
    if missing := capture(Command([python, "-c", _PRINT_MISSING])).stdout.strip():
        raise OpcovError(
            f"build.sh would use {python}, which cannot import {missing}.",
            "Install the checkout's requirements.txt there, or put another python3 on the PATH.",
        )
    return str(python)


def found_toolkit() -> str:
    home = required_toolkit()
    vendors = Path(os.environ.get("ASCEND_OPP_PATH") or home / "opp") / "vendors"
    if not os.access(vendors if vendors.exists() else vendors.parent, os.W_OK):
        raise OpcovError(f"{vendors} is not writable.", "Use a toolkit installed for your user.")
    return f"{toolkit_description(home)} in {home}"


def found_device() -> str:
    if not machine.npu_count():
        raise OpcovError("There is no /dev/davinci<N>.", "Use a machine with an Ascend NPU.")
    if not shutil.which("npu-smi") or (info := capture(Command(["npu-smi", "info"]))).status:
        raise OpcovError("`npu-smi info` does not work.", "Install the Ascend driver.")
    names = re.findall(r"\b(?:Ascend)?[39]\d0[A-Z_]?\w*", info.stdout)
    return names[0] if names else "present"


def found_simulator() -> str:
    folder = required_toolkit() / "tools/simulator"
    if not folder.is_dir():
        raise OpcovError(f"There is no {folder}.", "Install CANN 9.0 or newer, with its tools.")
    return str(folder)


def visible_devices() -> list[str]:
    """The runtime numbers a machine's devices from 0, whatever their files are called."""
    named = [word.strip() for word in os.environ.get(VISIBLE, "").split(",") if word.strip()]
    return named or [str(number) for number in range(machine.npu_count())]


@contextlib.contextmanager
def claimed_device(wanted: int | None, events: Events) -> Iterator[dict[str, str]]:
    """Yields the environment in which a test's device 0 is the claimed one."""
    visible = visible_devices()
    if wanted is not None and visible and str(wanted) not in visible:
        raise OpcovError(f"There is no NPU {wanted} here.", f"Choose from: {', '.join(visible)}.")
    candidates = visible if wanted is None else [str(wanted)]
    if not candidates:
        yield {}
        return
    announced = False
    while True:
        for device in candidates:
            with locks.if_free(locks.machine_wide(f"npu {device}")) as held:
                if held:
                    # Left as it is, a test that names another device itself still finds it.
                    as_it_is = wanted is None and device == visible[0]
                    yield {} if as_it_is else {VISIBLE: device}
                    return
        if not announced:
            events.note(f"Waiting for NPU {' or '.join(candidates)}, which another opcov is using")
            announced = True
        time.sleep(_RETRY_SECONDS)
