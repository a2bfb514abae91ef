"""`opcov measure`"""

from collections.abc import Sequence
from functools import partial

from opcov.ci.affected import profiles_for
from opcov.cli.requests import Request, dry_run, make_job, requests_of
from opcov.cli.scoring import blank, result_of, scored
from opcov.history.results import Result
from opcov.records.jobs import Job
from opcov.records.runs import run_in
from opcov.records.settings import GATES, RUNNING, Settings
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.measuring import measure
from opcov.support import console
from opcov.support.errors import NothingToRunError, OpcovError

SHARED = (*RUNNING, *GATES, "only", "cluster", "dry_run")


def main(call: Invocation) -> Outcome:
    settings = call.settings
    if settings.existing_build or settings.run:
        raise OpcovError(
            "`measure` makes a new run, so it takes neither `existing_build` nor `run`.",
            "Use `opcov coverage`.",
        )
    if settings.dry_run:
        requests = requests_of(call, profiles_for(settings))
        return dry_run(requests, ["build", "install", "run", "coverage"])
    return scored(call, partial(_measured, settings), judge_tests=True)


def _measured(settings: Settings, requests: Sequence[Request], urgent: int) -> list[Result]:
    if len(requests) == 1 and not settings.cluster:
        only = requests[0]
        return [
            result_of(only, lambda: run_in(measure(make_job(only.settings, only.profile), console)))
        ]
    from opcov.scheduling.jobs import measure_all

    results: dict[int, Result] = {}
    jobs: dict[int, Job] = {}
    for index, request in enumerate(requests):
        try:
            jobs[index] = make_job(request.settings, request.profile)
        except OpcovError as error:
            idle = isinstance(error, NothingToRunError)
            results[index] = blank(request, problem=str(error), idle=idle)
    first = sum(index < urgent for index in jobs)
    finished = measure_all(list(jobs.values()), settings, console, first)
    for index, done in zip(jobs, finished, strict=True):
        run = run_in(done.value) if done.value else None
        results[index] = blank(
            requests[index], run=run, problem=done.problem, idle=done.idle, unrun=done.unrun
        )
    return [results[index] for index in range(len(requests))]
