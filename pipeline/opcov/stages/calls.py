"""The commands that install a package and run its tests, and running one under supervision."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from opcov.records.runs import TestOutcome
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import TestCall, execute
from opcov.support import storage
from opcov.support.process import Command, stream
from opcov.targets.target import Example

Changes = Mapping[str, str | None]
# A user's own values would send the counters elsewhere, load another package, or lower the log
# level, and log statements are scored lines.
_LOG_LEVEL, _INFO = "ASCEND_GLOBAL_LOG_LEVEL", "1"
_LOG_PRINTED = "ASCEND_SLOG_PRINT_TO_STDOUT"
_AS_IN_THE_CONTEST = dict.fromkeys(
    (
        *("GCOV_PREFIX", "GCOV_PREFIX_STRIP", "ASCEND_CUSTOM_OPP_PATH"),
        *(_LOG_LEVEL, "ASCEND_MODULE_LOG_LEVEL"),
    )
)


def test_environment(ws: Workspace, *, stock: bool = False) -> dict[str, str | None]:
    """Our package is in no config.ini. This variable makes it win, for this program alone."""
    package = str(ws.vendor) if ws.job.has_sources and not stock else None
    # Only ops-math's build.sh asks for INFO itself.
    level = ws.target.example_log_level if ws.job.suite != "unit" else _INFO
    if ws.job.only:  # Such a run is no baseline, so its log may be as full as the user likes.
        level = os.environ.get(_LOG_LEVEL, level)
    # A failed gtest shows the errors that the operator logged.
    printed = {_LOG_PRINTED: os.environ.get(_LOG_PRINTED, "1")} if ws.job.suite == "unit" else {}
    return {**_AS_IN_THE_CONTEST, "ASCEND_CUSTOM_OPP_PATH": package, _LOG_LEVEL: level, **printed}


def install_call(ws: Workspace, package: Path) -> Command:
    # With a path, the installer leaves config.ini alone.
    flags = ["--quiet", f"--install-path={ws.vendor.parents[1]}"]
    flags += ws.project.installer_flags(ws.profile.scored_files())
    environment = {**ws.target.environment(), **_AS_IN_THE_CONTEST}
    return Command(["bash", package, *flags], ws.target.home, environment)


def example_call(ws: Workspace, *, stock: bool = False) -> Command | None:
    """None if the project's driver runs no examples."""
    vendor = ws.vendor_name if ws.job.has_sources and not stock else None
    flags = ws.project.example_flags(ws.profile, ws.job.soc_family, vendor, ws.target.example_flags)
    return ws.target.driver(*flags).with_env(test_environment(ws, stock=stock)) if flags else None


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


def program_call(ws: Workspace) -> TestCall:
    """The compiled test again, with the log level that the driver gives it."""
    environment = {**ws.target.environment(), **test_environment(ws), _LOG_LEVEL: _INFO}
    vendor = ws.vendor if ws.job.has_sources else None
    return TestCall(Command([ws.program], ws.build, environment), ws.job.timeout, vendor, False)


@contextlib.contextmanager
def as_example(
    ws: Workspace,
    source: bytes,
    folder: Path,
    origin: Path | None,
    others: Sequence[Path] = (),
    *,
    stock: bool = False,
) -> Iterator[TestCall]:
    """The call that compiles and runs `source`, and then `others`. A copy goes to `folder`."""
    stock = stock or not ws.job.has_sources
    ws.target.prepare(ws.logs, ws.events)
    example = Example(source, folder / f"{ws.program.name}.cpp", origin, others, ws.vendor)
    storage.write_atomically(example.copy, source)
    with contextlib.ExitStack() as held:
        if call := example_call(ws, stock=stock):
            call = held.enter_context(
                ws.target.placed(example, call, ws.job, ws.project, ws.events)
            )
        command = call or standalone_test_call(ws, example.copy)
        if stock:
            command = command.with_env(_stock_environment(ws))
        yield TestCall(command, ws.job.timeout, None if stock else ws.vendor, call is not None)


def compiled_example(ws: Workspace, source: bytes, folder: Path, origin: Path) -> Command:
    """Where the target's driver can compile a test and not run it."""
    log = ws.logs / "test.log"
    with as_example(ws, source, folder, origin) as call:
        if stream(call.command.with_flags("--compile_only"), log).status:
            raise ws.target.failure("The test did not compile.", log)
    return program_call(ws).command


def supervise(ws: Workspace, call: TestCall, folder: Path, env: Changes) -> TestOutcome:
    """The logs go to `folder`."""
    with ws.target.device(ws.job.device, ws.events) as device:
        return execute(call.with_env({**env, **device}), ws.target, folder, ws.events.note)


def aside(ws: Workspace, call: TestCall, folder: Path, env: Changes | None = None) -> TestOutcome:
    """Run it without touching the scored counters."""
    with tempfile.TemporaryDirectory(dir=ws.work) as counters:
        return supervise(ws, call, folder, {"GCOV_PREFIX": counters, **(env or {})})


def _stock_environment(ws: Workspace) -> dict[str, str | None]:
    """The runtime loads every listed vendor's tiling, so show it a toolkit that has none."""
    view = ws.work / "stock-opp"
    storage.remove_tree(view)
    view.mkdir()
    for entry in ws.target.opp.iterdir():
        if entry.name != "vendors":
            (view / entry.name).symlink_to(entry)
    # Without `cust`, build.sh leaves the stock operators' headers off the include path.
    headers = [str(ws.target.opp.parent / "include/aclnnop"), os.environ.get("CPLUS_INCLUDE_PATH")]
    return {
        "ASCEND_OPP_PATH": str(view),
        "CPLUS_INCLUDE_PATH": os.pathsep.join(filter(None, headers)),
    }
