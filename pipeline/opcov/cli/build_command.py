"""`opcov build`"""

from opcov.cli.each_operator import incremental_stage
from opcov.records.settings import RUNNING
from opcov.stages.build import build
from opcov.stages.invocation import Invocation, Outcome

SHARED = (*RUNNING, "dry_run")


def main(call: Invocation) -> Outcome:
    return incremental_stage(call, "build", build)
