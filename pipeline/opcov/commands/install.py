"""`opcov install`"""

from opcov.commands import Invocation, Outcome
from opcov.commands._stages import incremental_stage
from opcov.stages.install import install

HAS_DRY_RUN = True


def main(call: Invocation) -> Outcome:
    return incremental_stage(call, "install", install)
