"""Measuring past commits, in clones that are thrown away."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from opcov.checkout import git
from opcov.history.clones import Clone, cloned
from opcov.history.commits import settled
from opcov.history.series import baselines
from opcov.records.profiles import Profile
from opcov.records.runs import Moving, Run, load_run
from opcov.records.settings import Settings
from opcov.scheduling.tasks import Task, run_tasks, worker_count
from opcov.stages import keys
from opcov.stages.job import MakeJob, check_runnable, resolve, test_name
from opcov.stages.measuring import measure
from opcov.stages.workspace import Workspace, describe_workspace
from opcov.support import locks, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.storage import changed_files


@dataclass(frozen=True)
class Step:
    commit: str
    state: Literal["measured", "skipped", "failed"]
    run: Run | None = None
    problem: str = ""


def backfill(
    settings: Settings,
    profile: Profile,
    commit_range: str,
    moving: Moving | None,
    make_job: MakeJob,
    events: Events,
) -> list[Step]:
    """One step for each commit, oldest first."""
    test = _test_file(settings)
    moving = moving or ("tests" if test else "operator")
    ws = describe_workspace(resolve(settings, profile))
    check_runnable(ws.job)
    repository = _repository(ws, test, moving)
    commits = git.commits_in(repository, commit_range)
    if not commits:
        raise OpcovError(f"{commit_range} holds no commit.", "Write it as OLD..NEW.")
    done = _already_measured(settings, ws, repository, moving, events)
    steps = {commit: Step(commit, "skipped", done[commit]) for commit in commits if commit in done}
    if wanted := [commit for commit in commits if commit not in done]:
        workers, cores = ws.target.share(worker_count(settings.jobs), len(wanted))
        settings = settings.replace(jobs=cores or settings.jobs)
        with contextlib.ExitStack() as stack:
            # One for each worker, not each commit, so that a build can reuse the one before.
            clones = [stack.enter_context(cloned(repository, "HEAD")) for _ in range(workers)]

            def measure_commit(commit: str, events: Events) -> str:
                with _free_clone(clones) as clone:
                    git.switch(clone.folder, commit)
                    job = clone.job(settings, ws, moving, make_job)
                    run = clone.adopt(measure(job, events))
                if run.outcome and run.outcome.stop:
                    raise OpcovError(run.outcome.stop.description)
                return run.id

            tasks = [Task(commit[:9], measure_commit, (commit,)) for commit in wanted]
            for result in run_tasks(tasks, workers, events):
                commit = wanted[result.index]
                run = load_run(settings.artifacts, result.value) if result.value else None
                steps[commit] = Step(commit, "measured" if run else "failed", run, result.problem)
    return [steps[commit] for commit in commits]


@contextlib.contextmanager
def _free_clone(clones: list[Clone]) -> Iterator[Clone]:
    """There is always one, since no more commits than clones are measured at a time."""
    for clone in itertools.cycle(clones):
        with locks.if_free(clone.folder.parent) as free:
            if free:
                yield clone
                return


def _test_file(settings: Settings) -> Path | None:
    named = (settings.test, *settings.cases)
    return next((path for path in named if isinstance(path, Path)), None)


def _repository(ws: Workspace, test: Path | None, moving: Moving) -> Path:
    if moving == "tests" and test is None:
        raise OpcovError("There is no test file to follow.", "Name it with --test or --cases.")
    if moving == "operator" and ws.job.checkout is None:
        raise OpcovError(
            "The sample has no commits.", "Name a test with --test, or a checkout with --repo."
        )
    folder = test.parent if test and moving == "tests" else ws.root
    if repository := git.repository_of(folder):
        return repository
    raise OpcovError(f"{folder} is not in a git repository.", "Commit it first.")


def _already_measured(
    settings: Settings, ws: Workspace, repository: Path, moving: Moving, events: Events
) -> dict[str, Run]:
    """Commits with a whole, clean run in which all that does not move is as it is now."""
    test = settings.test or _test_file(settings)
    test_moves = not test or git.tracks(repository, test)
    operator_moves = bool(ws.job.checkout) and git.tracks(repository, ws.root)
    named = (one for one in settings.cases if isinstance(one, Path) and settings.test)
    top_ups = [one for one in named if git.tracks(repository, one)]

    def name_at(commit: str) -> str:
        later = [one for one in top_ups if not git.has_file(repository, commit, one)]
        cases = tuple(one for one in settings.cases if one not in later)
        return test_name(settings.replace(cases=cases))

    found: dict[str, Run] = {}
    stored = baselines(settings.artifacts, events)
    for run in (settled(run) for run in stored if run.operator == ws.profile.name):
        revision = run.revision if moving == "tests" else run.operator_revision
        if (
            revision
            and not revision.dirty
            and not run.pruned
            and keys.has_setup(run, ws, generated=bool(settings.cases))
            and run.test_name == name_at(revision.commit)
            and (test_moves or (test and run.test_origin_sha256 == storage.file_digest(test)))
            and (operator_moves or not changed_files(run.inputs().sources, ws.original.root))
        ):
            found.setdefault(revision.commit, run)
    return found
