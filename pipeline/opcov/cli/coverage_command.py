"""`opcov coverage`"""

from opcov.cli.requests import Request, make_job, requests_of
from opcov.cli.scoring import result_of, scored
from opcov.cli.stage_commands import dry_run
from opcov.history.affected import profiles_for
from opcov.history.results import Result
from opcov.records.settings import GATES, WHICH_RUN
from opcov.stages.coverage import coverage
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console

SHARED = (*WHICH_RUN, *GATES, "existing_build", "dry_run")


def main(call: Invocation) -> Outcome:
    if call.settings.dry_run:
        return dry_run(requests_of(call, profiles_for(call.settings)), ["coverage"])
    return scored(call, lambda requests: list(map(_score, requests)), judge_tests=False)


def _score(request: Request) -> Result:
    return result_of(
        request, lambda: coverage(request.settings, request.profile, console, make_job)
    )
