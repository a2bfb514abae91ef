"""Measuring many jobs: longest first, here or on a cluster, and resuming after an interrupt."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import Field

from opcov.checkout import git
from opcov.checkout.fingerprint import listed_inputs
from opcov.coverage import annotated
from opcov.coverage.counter_files import GccVersion
from opcov.coverage.gcov import find_gcov
from opcov.coverage.lines import LineData
from opcov.projects.locate import named_checkout
from opcov.records.identity import Inputs
from opcov.records.runs import Results, Run, load_run
from opcov.records.settings import Settings
from opcov.scheduling import local
from opcov.scheduling.tasks import Done, Task
from opcov.stages.build_tree import BuildRecord
from opcov.stages.coverage import outdated
from opcov.stages.job import Job
from opcov.stages.measuring import measure
from opcov.stages.selection import check_runnable, select
from opcov.stages.workspace import target_for
from opcov.support import storage, templating
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import Target, machine
from opcov.targets.kinds import TRAITS

_BYTES_PER_SECOND = 10_000  # Of source; a guess for a job that has never run.
# Objects make the next edit quick, but a whole repository's would take a gigabyte.
_JOBS_THAT_KEEP_OBJECTS = 50
_HEADERS = (".h", ".hpp", ".inc")
_TEST_FILES = (".cpp", ".cmake", "CMakeLists.txt", *_HEADERS)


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
    target = None if settings.cluster else _prepared(jobs[0], folder, events)
    notes = [folder / f"finished-{key}" for key in _keys(jobs, target)]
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


def _prepared(job: Job, logs: Path, events: Events) -> Target:
    """What all jobs need is made once, with all cores, and what all lack is one error."""
    selection = select(job.settings, job.profile)
    check_runnable(selection, job.settings, job.profile)
    target = target_for(job.settings, selection)
    target.prepare(logs, events)
    return target


def _measured(
    jobs: list[Job], settings: Settings, target: Target | None, events: Events
) -> Iterator[Done[Path]]:
    if target is None:
        from opcov.scheduling.cluster import measure_on_cluster

        return measure_on_cluster(jobs, settings, events)
    return _measured_here(jobs, settings, target, events)


def _measured_here(
    jobs: list[Job], settings: Settings, target: Target, events: Events
) -> Iterator[Done[Path]]:
    if TRAITS[target.name].builds_in_checkout:
        workers, tasks = 1, [Task(job.title, measure, (job,)) for job in jobs]
    else:
        workers = local.worker_count(settings.jobs)
        compilers = max(1, workers // max(1, len(jobs)))
        large = settings.op == ("all",) or len(jobs) > _JOBS_THAT_KEEP_OBJECTS
        work = partial(measure, compact=large)
        tasks = [Task(job.title, work, (job.with_options(jobs=compilers),)) for job in jobs]
    with git.remembering():
        _warm_up(settings, target)
        yield from local.run_tasks(tasks, workers, events)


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


def _keys(jobs: Sequence[Job], target: Target | None) -> Iterator[str]:
    """A run knows the files that it read. These add the ones that it would now read too."""
    tools = target and (
        target.toolkit(),
        target.options(),
        machine.compiler_identity(target.compiler),
    )
    headers: dict[Path, str] = {}
    for job in jobs:
        asked = job.with_options(jobs=None, reports=None, json_output=False).model_dump_json()
        parts: list[object] = [asked, tools]
        settings = job.settings
        if checkout := named_checkout(settings):
            if checkout not in headers:
                sources = listed_inputs(checkout, [checkout], settings.artifacts)
                names = sorted(path for path in sources if path.endswith(_HEADERS))
                headers[checkout] = storage.digest(ascii(names).encode())
            tests = [checkout / job.profile.directory / part for part in ("tests", "examples")]
            files = sorted(p for t in tests for p in t.rglob("*") if p.name.endswith(_TEST_FILES))
            parts += [headers[checkout], [(path, storage.file_digest(path)) for path in files]]
        yield storage.digest(ascii(parts).encode())[:24]


def _finished_before(job: Job, note: Path) -> Path | None:
    with contextlib.suppress(OSError, OpcovError):
        run = load_run(job.settings.artifacts, note.read_text())
        if not run.pruned and not outdated(run, job.settings, job.profile):
            return run.folder
    return None


def _guessed_seconds(job: Job) -> float:
    checkout = select(job.settings, job.profile).checkout
    sources = (checkout / job.profile.directory).glob("op_[ah]*/**/*.cpp") if checkout else ()
    return sum(path.stat().st_size for path in sources if path.exists()) / _BYTES_PER_SECOND
