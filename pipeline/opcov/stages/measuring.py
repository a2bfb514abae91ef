"""The whole pipeline for one job."""

from pathlib import Path

from opcov.coverage.scoring import score
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.job import Job
from opcov.stages.run import run_test
from opcov.support.events import Events


def measure(job: Job, events: Events) -> Path:
    """Returns the run's folder. It prints nothing, and any number may run at once."""
    with job.open(events) as ws:
        build(ws)
        install(ws)
        return score(run_test(ws)).folder
