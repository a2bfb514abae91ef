"""What each target needs, and whether this machine has it."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from opcov.coverage.counter_files import GccVersion
from opcov.coverage.gcov import find_gcov
from opcov.records.settings import TargetName
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture
from opcov.targets import cann, machine
from opcov.targets.host import target as host
from opcov.targets.host import unit_tools

_PACKAGES = {"nm": "binutils"}
_PRINT_MISSING = (
    "from importlib.util import find_spec\n"
    "print(*(name for name in ('attr', 'decorator', 'sympy') if not find_spec(name)), sep=', ')"
)


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    """What was found, or how to get it."""
    required: bool = True


def examine(checkout: Path | None, *, unit_tests: bool = False) -> dict[TargetName, list[Check]]:
    on_cann = [
        _check("toolkit", _toolkit),
        _check("checkout", lambda: _checkout(checkout)),
        _check("g++ and gcov", lambda: _compiler(machine.find_compiler("g++"), cann.gcc_version())),
        *(_program(name, cann.system_tool) for name in ("cmake", "make", "gawk", "git")),
        _check("python3", _python),
    ]
    return {
        "host": [
            _check("g++ and gcov", _host_compiler),
            *(_module(name) for name in ("cmake", "gcovr")),
            *(_program(name) for name in ("bash", "tar", "nm")),
            *_for_unit_tests(checkout, required=unit_tests),
        ],
        "npu": [_check("NPU", _device), *on_cann],
        "simulator": [_check("simulator", _simulator), *on_cann],
    }


def _for_unit_tests(checkout: Path | None, *, required: bool) -> list[Check]:
    found = {
        "googletest": unit_tools.find_googletest(checkout),
        unit_tools.JSON_HEADER: unit_tools.find_json(checkout),
        "Python.h": unit_tools.find_python_headers(),
    }
    return [
        Check(f"{name} (unit tests)", bool(at), str(at or unit_tools.HOW_TO_GET[name]), required)
        for name, at in found.items()
    ]


def _check(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name, True, probe())
    except OpcovError as error:
        return Check(name, False, f"{error.cause} {error.next_step}")


def _program(name: str, find: Callable[[str], Path | str | None] = shutil.which) -> Check:
    found = find(name)
    return Check(
        name, bool(found), str(found or f"Install it (`apt install {_PACKAGES.get(name, name)}`).")
    )


def _python() -> str:
    """The one that build.sh gets, with the modules that it imports there."""
    python = cann.system_tool("python3")
    if python is None:
        raise OpcovError("There is none outside opcov's environment.", "Run `apt install python3`.")
    if missing := capture(Command([python, "-c", _PRINT_MISSING])).stdout.strip():
        raise OpcovError(
            f"build.sh would use {python}, which cannot import {missing}.",
            "Install the checkout's requirements.txt there, or put another python3 on the PATH.",
        )
    return str(python)


def _module(name: str) -> Check:
    found = find_spec(name) is not None
    return Check(name, found, "from its wheel" if found else f"Run `pip install {name}`.")


def _host_compiler() -> str:
    compiler = host.host_compiler()
    return _compiler(compiler, host.gcc_version(compiler))


def _compiler(compiler: Path, release: tuple[int, int]) -> str:
    version = GccVersion(*release)
    shift = f"; totals differ a little from the contest's GCC {machine.CONTEST_GCC}"
    matches = version.major == machine.CONTEST_GCC
    return f"{version}: {compiler}, {find_gcov(version)}{'' if matches else shift}"


def _toolkit() -> str:
    home = cann.required_toolkit()
    vendors = Path(os.environ.get("ASCEND_OPP_PATH") or home / "opp") / "vendors"
    if not os.access(vendors if vendors.exists() else vendors.parent, os.W_OK):
        raise OpcovError(f"{vendors} is not writable.", "Use a toolkit installed for your user.")
    return f"{cann.toolkit_description(home)} in {home}"


def _checkout(checkout: Path | None) -> str:
    if checkout is None or not (checkout / "build.sh").is_file():
        raise OpcovError(
            "There is none with a build.sh.", "Clone ops-math, and name it with --repo."
        )
    return str(checkout)


def _device() -> str:
    if not machine.has_npu():
        raise OpcovError("There is no /dev/davinci<N>.", "Use a machine with an Ascend NPU.")
    if not shutil.which("npu-smi") or (info := capture(Command(["npu-smi", "info"]))).status:
        raise OpcovError("`npu-smi info` does not work.", "Install the Ascend driver.")
    names = re.findall(r"\b(?:Ascend)?[39]\d0[A-Z_]?\w*", info.stdout)
    return names[0] if names else "present"


def _simulator() -> str:
    folder = cann.required_toolkit() / "tools/simulator"
    if not folder.is_dir():
        raise OpcovError(f"There is no {folder}.", "Install CANN 9.0 or newer, with its tools.")
    return str(folder)
