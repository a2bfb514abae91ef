"""The commands that the stages run."""

import os
import platform
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from opcov.projects.repository import Repository
from opcov.projects.unit_tests import Program
from opcov.stages.workspace import Workspace
from opcov.support.process import Command

# A user's own values would send the counters elsewhere, load another package, or lower the log
# level, and log statements are scored lines.
_LOG_LEVEL, _INFO = "ASCEND_GLOBAL_LOG_LEVEL", "1"
_AS_IN_THE_CONTEST = dict.fromkeys(
    (
        *("GCOV_PREFIX", "GCOV_PREFIX_STRIP", "ASCEND_CUSTOM_OPP_PATH"),
        *(_LOG_LEVEL, "ASCEND_MODULE_LOG_LEVEL"),
    )
)


def with_env(command: Command, changes: Mapping[str, str | None]) -> Command:
    return replace(command, env={**command.env, **changes})


def test_environment(ws: Workspace, *, stock: bool = False) -> dict[str, str | None]:
    """Our package is in no config.ini. This variable makes it win, for this program alone."""
    package = None if stock or not ws.project.has_sources else str(ws.vendor)
    # Only ops-math's build.sh asks for INFO itself. For the simulator, it picks a level of its own.
    level = None if ws.traits.simulated and ws.selection.suite == "system" else _INFO
    return {**_AS_IN_THE_CONTEST, "ASCEND_CUSTOM_OPP_PATH": package, _LOG_LEVEL: level}


def unit_preloads(ws: Workspace, program: Program) -> dict[str, str]:
    """ops-nn's API tests take ops-math's primitives from the toolkit, as its CMake runs them."""
    library = ws.target.opp.parent / f"{platform.machine()}-linux/lib64/libopapi_math.so"
    if program != "op_api" or Repository(ws.root).family != "nn" or not library.exists():
        return {}
    return {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {library}".strip()}


def build_call(ws: Workspace) -> Command:
    flags = ws.project.package_flags(ws.soc_family, ws.vendor_name, ws.target.jobs)
    if ws.declared_tiling and not ws.traits.builds_in_checkout:
        flags.append(f"--tiling_dir={ws.declared_tiling}")
    return ws.target.driver(*flags)


def install_call(ws: Workspace, package: Path) -> Command:
    # With a path, the installer leaves config.ini alone.
    flags = ["--quiet", f"--install-path={ws.vendor.parents[1]}"]
    flags += ws.project.installer_flags(ws.profile.scored_files())
    environment = {**ws.target.environment(), **_AS_IN_THE_CONTEST}
    return Command(["bash", package, *flags], ws.target.home, environment)


def example_call(ws: Workspace, *flags: str, stock: bool = False) -> Command | None:
    vendor = None if stock else ws.vendor_name
    words = ws.project.example_flags(ws.soc_family, vendor, ws.traits.run_flags)
    if words is None:
        return None
    return with_env(ws.target.driver(*words, *flags), test_environment(ws, stock=stock))


def suite_call(ws: Workspace) -> Command:
    flags = ws.project.suite_flags(ws.soc_family, ws.settings.suite) or []
    return with_env(ws.target.driver(*flags), test_environment(ws))


def standalone_test_call(ws: Workspace, source: Path) -> Command:
    """For a project with no --run_example, this compiles a test as ops-math would."""
    toolkit, package = ws.target.opp.parent, ws.vendor / "op_api"
    flags = [
        *(f"-I{folder}" for folder in (package / "include", toolkit / "include")),
        *(f"-I{toolkit}/include/aclnnop", f"-L{package}/lib", f"-L{toolkit}/lib64"),
        *("-lcust_opapi", "-lascendcl", "-lnnopbase"),
    ]
    script = '"$@" -o "$0" && exec "$0"'
    argv: list[str | Path] = ["bash", "-c", script, ws.program, ws.target.compiler, source, *flags]
    return Command(argv, ws.build, {**ws.target.environment(), **test_environment(ws)})


def program_call(ws: Workspace) -> Command:
    """The compiled test again, with the log level that the driver gives it."""
    changes = {**test_environment(ws), _LOG_LEVEL: _INFO}
    return Command([ws.program], ws.build, {**ws.target.environment(), **changes})
