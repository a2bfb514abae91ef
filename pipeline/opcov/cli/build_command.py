"""`opcov build`"""

from opcov.cli.requests import incremental_stage
from opcov.records.settings import RUNNING
from opcov.stages.build import build
from opcov.stages.invocation import Invocation, Outcome

SHARED = (*RUNNING, "since", "dry_run")


def main(call: Invocation) -> Outcome:
    return incremental_stage(call, "build", build)
