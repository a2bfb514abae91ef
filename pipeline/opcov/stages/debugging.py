"""`run --debug`: an unoptimised build of its own, and a test program of it in a debugger."""

import os
from pathlib import Path

from opcov.records.jobs import Job
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace, open_workspace
from opcov.supervision.execute import library_path
from opcov.support import storage
from opcov.support.events import Events
from opcov.support.process import hand_over

_LOG = {"ASCEND_GLOBAL_LOG_LEVEL": "0", "ASCEND_SLOG_PRINT_TO_STDOUT": "1"}


def debug(job: Job, events: Events) -> int:
    """Returns the debugger's exit status. No run is recorded."""
    with open_workspace(job.replace(debug=True), events, side_job=True) as ws:
        in_debugger = ws.target.debugger()
        build(ws)
        suite, folder = suite_of(ws), ws.work / "debugged"
        subject = suite.subject()
        install(ws)
        storage.remove_tree(folder)
        folder.mkdir()
        with suite.first_program(subject, folder) as program:
            libraries = library_path(program, ws.vendor if suite.packaged else None)
            changes = {name: os.environ.get(name, value) for name, value in _LOG.items()}
            changes["LD_LIBRARY_PATH"] = os.pathsep.join(libraries)
            events.note(_advice(ws))
            return hand_over(in_debugger(program.with_env(changes)))


def _advice(ws: Workspace) -> str:
    tiling = [path for path in ws.profile.scored_files() if "tiling" in path]
    sources = [*tiling, *ws.profile.scored_files(), "FILE"]
    return (
        f"Set breakpoints in host code or in the kernel, as with `break {Path(sources[0]).name}:20`"
        ", and type `run`.\nA crash or a bad access in the kernel stops it anyway. "
        "`print TENSOR` shows its values, and `$core()` is the block's index."
    )
