"""The commands that the stages run, word for word the contest's."""

from dataclasses import replace
from pathlib import Path

from opcov.checkout.patching import family
from opcov.stages.workspace import Workspace
from opcov.support.process import Command

_SUITE_FLAGS = {"unit": "-u", "system": "-s", "all": "-a"}
# A user's own values would send the counters elsewhere, load another package, or lower the log
# level, and log statements are scored lines.
_AS_IN_THE_CONTEST = dict.fromkeys(
    ("GCOV_PREFIX", "GCOV_PREFIX_STRIP", "ASCEND_CUSTOM_OPP_PATH", "ASCEND_GLOBAL_LOG_LEVEL")
)


def with_env(command: Command, changes: dict[str, str | None]) -> Command:
    return replace(command, env={**command.env, **changes})


def _soc(ws: Workspace) -> str:
    return f"--soc={family(ws.selection.soc)}"


def _experimental(ws: Workspace) -> list[str]:
    return ["--experimental"] if ws.profile.experimental else []


def build_call(ws: Workspace) -> Command:
    if ws.standalone:
        return ws.target.driver("--pkg", _soc(ws))
    jobs = ws.target.jobs
    return ws.target.driver(
        *("--pkg", _soc(ws), f"--ops={ws.profile.name}", f"--vendor_name={ws.settings.vendor}"),
        *("--cov", *_experimental(ws), *([f"-j{jobs}"] if jobs else [])),
    )


def package_pattern(ws: Workspace) -> str:
    if ws.standalone:
        return "build/custom_opp_*.run"
    return f"build_out/cann-ops-math-{ws.settings.vendor}_linux[-.]*.run"


def install_call(ws: Workspace, package: Path) -> Command:
    environment = {**ws.target.environment(), **_AS_IN_THE_CONTEST}
    return Command(["bash", package, "--quiet"], ws.target.home, environment)


def example_call(ws: Workspace, *, stock: bool) -> Command:
    # --vendor_name counts only directly after `cust`.
    package = [] if stock else ["cust", f"--vendor_name={ws.settings.vendor}"]
    simulator = ["--simulator"] if ws.target.name == "simulator" else []
    flags = [*package, *simulator, _soc(ws), "--cov", *_experimental(ws)]
    command = ws.target.driver("--run_example", ws.profile.name, "eager", *flags)
    return with_env(command, _AS_IN_THE_CONTEST)


def suite_call(ws: Workspace) -> Command:
    """A standalone project's own tests."""
    return with_env(ws.target.driver(_soc(ws), _SUITE_FLAGS[ws.settings.suite]), _AS_IN_THE_CONTEST)


def standalone_test_call(ws: Workspace, source: Path) -> Command:
    """A standalone project has no --run_example, so this compiles a test as ops-math would."""
    toolkit, package = ws.target.opp.parent, ws.vendor / "op_api"
    flags = [
        *(f"-I{folder}" for folder in (package / "include", toolkit / "include")),
        *(f"-I{toolkit}/include/aclnnop", f"-L{package}/lib", f"-L{toolkit}/lib64"),
        *("-lcust_opapi", "-lascendcl", "-lnnopbase"),
    ]
    script = '"$@" -o "$0" && exec "$0"'
    argv: list[str | Path] = ["bash", "-c", script, ws.program, ws.target.compiler, source, *flags]
    return Command(argv, ws.build, {**ws.target.environment(), **_AS_IN_THE_CONTEST})


def program_call(ws: Workspace) -> Command:
    """The compiled test again, with the log level that the driver gives it."""
    changes = {**_AS_IN_THE_CONTEST, "ASCEND_GLOBAL_LOG_LEVEL": "1"}
    return Command([ws.program], ws.build, {**ws.target.environment(), **changes})
