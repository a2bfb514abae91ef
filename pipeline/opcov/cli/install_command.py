"""`opcov install`"""

from opcov.cli.each_operator import incremental_stage
from opcov.stages.install import install
from opcov.stages.invocation import Invocation, Outcome

HAS_DRY_RUN = True


def main(call: Invocation) -> Outcome:
    return incremental_stage(call, "install", install)
