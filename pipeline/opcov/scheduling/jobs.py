"""Measuring many jobs: longest first, here or on a cluster, and resuming after an interrupt."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import Field

from opcov.checkout import git
from opcov.coverage import annotated
from opcov.coverage.counter_files import GccVersion
from opcov.coverage.counting import find_gcov
from opcov.coverage.lines import LineData
from opcov.projects.kinds import named_checkout
from opcov.records.jobs import Job
from opcov.records.runs import Inputs, Results, Run, load_run
from opcov.records.settings import Settings
from opcov.scheduling.tasks import Done, Task, run_tasks, worker_count
from opcov.stages import keys
from opcov.stages.build_tree import BuildRecord
from opcov.stages.coverage import changed_sources, changed_tests
from opcov.stages.job import check_runnable
from opcov.stages.measuring import measure
from opcov.support import storage, templating
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import machine
from opcov.targets.kinds import TARGETS
from opcov.targets.target import Target

_BYTES_PER_SECOND = 10_000  # Of source; a guess for a job that has never run.
# Objects make the next edit quick, but a whole repository's would take a gigabyte.
_JOBS_THAT_KEEP_OBJECTS = 50


class _Schedule(storage.Record):
    seconds: dict[str, float] = Field(default_factory=dict)
    """How long each job took last time, by title."""


def measure_all(
    jobs: Sequence[Job], settings: Settings, events: Events, urgent: int = 0
) -> list[Done[Path]]:
    """For each job, in the order given, its run's folder or its problem.

    The first `urgent` jobs start before the others.
    """
    if not jobs:
        return []
    storage.prepare_artifacts(settings.artifacts)
    folder = settings.artifacts / "work" / "schedule"
    timings = folder / "seconds.json"
    seconds = {}
    with contextlib.suppress(FileNotFoundError, OpcovError):
        seconds = dict(storage.load_record(timings, _Schedule).seconds)
    target = None
    if not settings.cluster:
        # What all jobs need is made once, with all cores, and what all lack is one error.
        check_runnable(jobs[0])
        target = TARGETS[jobs[0].target].for_job(jobs[0])
        target.prepare(folder, events)
    notes = [folder / f"finished-{key}" for key in keys.for_resuming(jobs, target)]
    results = {
        index: Done(index, run)
        for index, job in enumerate(jobs)
        if (run := _finished_before(job, notes[index]))
    }
    if results:
        events.note(f"Resuming: {len(results)} of {len(jobs)} jobs ended before the interruption.")
    order = sorted(
        (index for index in range(len(jobs)) if index not in results),
        key=lambda index: (
            index >= urgent,
            -(seconds.get(jobs[index].title) or _guessed_seconds(jobs[index])),
        ),
    )
    for done in _measured([jobs[index] for index in order], settings, target, events):
        index = order[done.index]
        results[index] = replace(done, index=index)
        seconds[jobs[index].title] = round(done.seconds, 2)
        if done.value:
            storage.write_atomically(notes[index], done.value.name)
    storage.save_record(timings, _Schedule(seconds=seconds))
    for note in notes:
        note.unlink(missing_ok=True)
    return [results[index] for index in range(len(jobs))]


def _measured(
    jobs: list[Job], settings: Settings, target: Target | None, events: Events
) -> Iterator[Done[Path]]:
    if target is None:
        from opcov.scheduling.cluster import measure_on_cluster

        yield from measure_on_cluster(jobs, settings, events)
        return
    workers, cores = target.share(worker_count(settings.jobs), len(jobs))
    work = partial(measure, compact=settings.op == ("all",) or len(jobs) > _JOBS_THAT_KEEP_OBJECTS)
    tasks = [Task(job.title, work, (job.replace(cores=cores or job.cores),)) for job in jobs]
    with git.remembering():
        _warm_up(settings, target)
        yield from run_tasks(tasks, workers, events)


def _warm_up(settings: Settings, target: Target) -> None:
    """What is remembered before the jobs are forked, none of them has to work out again."""
    templating.preload(annotated.TEMPLATE)
    for model in (Run, Results, Inputs, LineData, BuildRecord):
        model.model_rebuild()
    with contextlib.suppress(OpcovError):
        if checkout := named_checkout(settings):
            git.revision_of(checkout, [], checkout)
        if release := machine.gcc_release(target.compiler):
            find_gcov(GccVersion(*release))


def _finished_before(job: Job, note: Path) -> Path | None:
    with contextlib.suppress(OSError, OpcovError):
        run = load_run(job.artifacts, note.read_text())
        if not (run.pruned or changed_sources(run, job.profile) or changed_tests(run)):
            return run.folder
    return None


def _guessed_seconds(job: Job) -> float:
    sources = (job.root / job.profile.directory).glob("op_[ah]*/**/*.cpp")
    return sum(path.stat().st_size for path in sources if path.exists()) / _BYTES_PER_SECOND
