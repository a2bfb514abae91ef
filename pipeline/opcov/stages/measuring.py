"""The whole pipeline for one job."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.coverage.counting import Counted, count_object
from opcov.coverage.kernel_scoring import KernelScore, score_kernels
from opcov.coverage.lines import Files, Line
from opcov.coverage.scoring import score
from opcov.records.counts import METRICS, Count, Counts, add_up
from opcov.records.jobs import Job
from opcov.stages.build import build, require_build
from opcov.stages.install import install
from opcov.stages.run import run_test
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace, open_workspace
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events


@dataclass(frozen=True)
class Unrun:
    """Code that was built, and that no test gave a score. All of it counts as not covered."""

    counts: Counts
    lines: Files
    kernels: KernelScore


class UnscoredError(OpcovError):
    unrun: Unrun


class UntestedError(UnscoredError, NothingToRunError):
    pass


def measure(job: Job, events: Events, *, compact: bool = False) -> Path:
    """Returns the run's folder. It prints nothing, and any number may run at once."""
    with open_workspace(job, events) as ws:
        build(ws)
        try:
            if (suite := suite_of(ws)).packaged:
                ws.mark("run")
                suite.subject()  # With nothing to run, there is no need to install.
            install(ws)
            return score(run_test(ws)).folder
        except OpcovError as error:
            raise with_unrun_code(error, ws) from None
        finally:
            if compact:
                ws.target.compact(ws.vendor)


def with_unrun_code(error: OpcovError, ws: Workspace) -> OpcovError:
    """The same error, which also says how much code there is, if the build is current."""
    try:
        objects = require_build(ws).objects
        files = {
            path: count_object(ws.build / f"{objects[path]}.gcno", {path}).get(path, Counted())
            for path in suite_of(ws).scored_files()
        }
        kernels = _unlaunched_kernels(ws)
    except (OpcovError, OSError):
        return error
    total = add_up(file.counts for file in files.values())
    kind = UntestedError if isinstance(error, NothingToRunError) else UnscoredError
    counted = kind(error.cause, error.next_step)
    counted.unrun = Unrun(
        Counts(**{metric: Count(total=total.of(metric).total) for metric in METRICS}),
        {path: tuple(map(_never_run, file.lines)) for path, file in files.items()},
        kernels,
    )
    return counted


def _unlaunched_kernels(ws: Workspace) -> KernelScore:
    """As a run would leave them that launches nothing."""
    with tempfile.TemporaryDirectory() as folder:
        with ws.target.launching_kernels(Path(folder)):
            pass
        return score_kernels(Path(folder), ws.job.soc, None)


def unrun_of(error: Exception) -> Unrun | None:
    return error.unrun if isinstance(error, UnscoredError) else None


def _never_run(line: Line) -> Line:
    branches = (replace(one, taken=False, executed=False, count=0) for one in line.branches)
    return replace(line, hit=False, count=0, branches=tuple(branches))
