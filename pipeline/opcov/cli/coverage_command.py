"""`opcov coverage`"""

from collections.abc import Sequence
from functools import partial

from opcov.ci.affected import profiles_for
from opcov.cli.requests import Request, dry_run, make_job, requests_of, unless_idle
from opcov.cli.scoring import result_of, scored
from opcov.history.results import Result
from opcov.records.runs import Run
from opcov.records.settings import GATES, WHICH_RUN
from opcov.stages.coverage import coverage
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.measuring import with_unrun_code
from opcov.stages.workspace import describe_workspace
from opcov.support import console
from opcov.support.errors import NothingToRunError

SHARED = (*WHICH_RUN, *GATES, "existing_build", "dry_run")


def main(call: Invocation) -> Outcome:
    if call.settings.dry_run:
        return dry_run(requests_of(call, profiles_for(call.settings)), ["coverage"])
    return scored(call, _results, judge_tests=False)


def _results(requests: Sequence[Request], urgent: int) -> list[Result]:
    alone = len(requests) == 1 and not requests[0].settings.sweeping
    score = _score if alone else _score_among_others
    return [result_of(request, partial(score, request)) for request in requests]


def _score_among_others(request: Request) -> Run:
    try:
        return unless_idle(_score, request)
    except NothingToRunError as error:
        ws = describe_workspace(request.job)
        raise with_unrun_code(error, ws) from None


def _score(request: Request) -> Run:
    return coverage(request.settings, request.profile, console, make_job)
