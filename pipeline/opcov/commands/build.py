"""`opcov build`"""

from opcov.commands import Invocation, Outcome
from opcov.commands._stages import incremental_stage
from opcov.stages.build import build

HAS_DRY_RUN = True


def main(call: Invocation) -> Outcome:
    return incremental_stage(call, "build", build)
