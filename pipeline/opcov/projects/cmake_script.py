"""Running one of our CMake scripts in a checkout, and reading what it reports."""

from collections.abc import Mapping
from pathlib import Path

from opcov.projects.repository import Repository
from opcov.support.process import Captured, Command, capture

SCRIPT_ROOT = "/proc/self/cwd"
"""What the scripts call the checkout's root."""


def run_script(script: Path, repository: Repository, values: Mapping[str, str]) -> Captured:
    import cmake

    defined = {"FAMILY": repository.family, **values}
    flags = [*(f"-D{name}={value}" for name, value in defined.items()), "-Wno-dev", "-P"]
    return capture(Command([Path(cmake.CMAKE_BIN_DIR, "cmake"), *flags, script], repository.root))


def calls_in(output: str) -> list[list[str]]:
    return [line.removeprefix("-- ").split("\t") for line in output.splitlines()]


def error_of(done: Captured) -> str:
    return " ".join(done.stderr.replace(f"{SCRIPT_ROOT}/", "").split("Call Stack")[0].split())
