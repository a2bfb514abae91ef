"""Measuring past commits, in clones that are thrown away."""

import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from opcov.checkout import git
from opcov.history.commits import settled
from opcov.history.series import baselines
from opcov.records.identity import INPUTS, Inputs, changed_files, inputs_of
from opcov.records.profiles import Profile
from opcov.records.runs import Moving, Run, load_run
from opcov.records.settings import Settings
from opcov.scheduling.local import run_tasks, worker_count
from opcov.scheduling.tasks import Task
from opcov.stages.job import MakeJob
from opcov.stages.measuring import measure
from opcov.stages.selection import check_runnable, select
from opcov.stages.subject import test_name
from opcov.stages.workspace import Workspace, describe_workspace
from opcov.support import locks, resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import machine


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
    ws = describe_workspace(settings, profile)
    check_runnable(ws.selection, settings, profile)
    repository = _repository(ws, test, moving)
    commits = git.commits_in(repository, commit_range)
    if not commits:
        raise OpcovError(f"{commit_range} holds no commit.", "Write it as OLD..NEW.")
    done = _already_measured(ws, repository, moving, events)
    steps = {commit: Step(commit, "skipped", done[commit]) for commit in commits if commit in done}
    if wanted := [commit for commit in commits if commit not in done]:
        cores = worker_count(settings.jobs)
        workers = 1 if ws.traits.builds_in_checkout else min(cores, len(wanted))
        if workers > 1:
            settings = settings.model_copy(update={"jobs": cores // workers})
        with _clones(settings, profile, ws, repository, workers) as clones:

            def measure_commit(commit: str, events: Events) -> str:
                with _free_clone(list(clones)) as copy:
                    git.switch(copy, commit)
                    _share_downloads(ws, clones[copy])
                    job = make_job(_as_then(clones[copy]), profile)
                    job = job.model_copy(update={"backfilling": moving})
                    return _adopt(measure(job, events), copy, repository)

            tasks = [Task(commit[:9], measure_commit, (commit,)) for commit in wanted]
            for result in run_tasks(tasks, workers, events):
                commit = wanted[result.index]
                run = load_run(settings.artifacts, result.value) if result.value else None
                steps[commit] = Step(commit, "measured" if run else "failed", run, result.problem)
    return [steps[commit] for commit in commits]


@contextlib.contextmanager
def _clones(
    settings: Settings, profile: Profile, ws: Workspace, repository: Path, count: int
) -> Iterator[dict[Path, Settings]]:
    """One for each worker, not each commit, so that a build can reuse the one before."""
    # Outside artifacts/, which may lie in a checkout whose build.sh would find the examples.
    with tempfile.TemporaryDirectory(prefix="opcov-backfill-") as scratch:
        clones = {}
        for number in range(count):
            copy = Path(scratch).resolve() / str(number) / repository.name
            copy.parent.mkdir()
            git.borrow(repository, copy)
            git.switch(copy, "HEAD")
            clones[copy] = _in_copy(settings, ws, repository, copy)
        keys = {select(moved, profile).key for moved in clones.values()} - {ws.selection.key}
        try:
            yield clones
        finally:
            for key in keys:
                storage.remove_tree(ws.work.with_name(key))


@contextlib.contextmanager
def _free_clone(clones: list[Path]) -> Iterator[Path]:
    """There is always one, since no more commits than clones are measured at a time."""
    for copy in itertools.cycle(clones):
        with locks.if_free(copy.parent) as free:
            if free:
                yield copy
                return


def _as_then(settings: Settings) -> Settings:
    """A commit from before the test was topped up is measured without those cases."""
    present = tuple(one for one in settings.cases if not isinstance(one, Path) or one.exists())
    return settings.model_copy(update={"cases": present}) if settings.test else settings


def _adopt(folder: Path, copy: Path, repository: Path) -> str:
    run = load_run(folder.parents[1], folder.name)
    run.save(
        repo=_rebased(run.repo, copy, repository),
        test_origin=_rebased(run.test_origin, copy, repository),
    )
    inputs = inputs_of(run)
    tests = {str(_rebased(Path(path), copy, repository)): sha for path, sha in inputs.tests.items()}
    storage.save_record(folder / INPUTS, Inputs(sources=inputs.sources, tests=tests))
    if run.outcome and run.outcome.stop:
        raise OpcovError(run.outcome.stop.description)
    return run.id


def _test_file(settings: Settings) -> Path | None:
    named = (settings.test, *settings.cases)
    return next((path for path in named if isinstance(path, Path)), None)


def _repository(ws: Workspace, test: Path | None, moving: Moving) -> Path:
    if moving == "tests" and test is None:
        raise OpcovError("There is no test file to follow.", "Name it with --test or --cases.")
    if moving == "operator" and ws.selection.checkout is None:
        raise OpcovError(
            "The sample has no commits.", "Name a test with --test, or a checkout with --repo."
        )
    folder = test.parent if test and moving == "tests" else ws.root
    if repository := git.repository_of(folder):
        return repository
    raise OpcovError(f"{folder} is not in a git repository.", "Commit it first.")


def _rebased(path: Path, old: Path, new: Path) -> Path:
    return new / path.relative_to(old) if path.is_relative_to(old) else path


def _in_copy(settings: Settings, ws: Workspace, repository: Path, copy: Path) -> Settings:
    """Whatever the repository tracks is taken from the commit being measured."""
    paths = {
        "test": settings.test,
        "known_failures": settings.known_failures,
        "repo": ws.selection.checkout,
    }

    def in_copy(path: Path) -> Path:
        return _rebased(path, repository, copy) if git.tracks(repository, path) else path

    moved = {key: in_copy(path) for key, path in paths.items() if path}
    cases = tuple(in_copy(one) if isinstance(one, Path) else one for one in settings.cases)
    return settings.model_copy(update={**moved, "cases": cases})


def _share_downloads(original: Workspace, moved: Settings) -> None:
    """build.sh would download third_party/ again, and contest servers have no network."""
    downloads = original.root / "third_party"
    if isinstance(moved.repo, Path) and downloads.is_dir():
        link = moved.repo / downloads.name
        if moved.repo.is_dir() and not link.exists():
            link.symlink_to(downloads)


def _already_measured(
    ws: Workspace, repository: Path, moving: Moving, events: Events
) -> dict[str, Run]:
    """Commits with a whole, clean run in which all that does not move is as it is now."""
    settings, selection = ws.settings, ws.selection
    release = ".".join(map(str, machine.gcc_release(ws.target.compiler) or ()))
    options = ws.target.options()
    if settings.cases and settings.tolerances != "bound":
        options["tolerances"] = settings.tolerances
    setup = (selection.operator, selection.target, selection.soc, selection.suite, ws.sample)
    tools = (f"GCC {release}", ws.target.toolkit(), options)
    test = settings.test or _test_file(settings)
    test_moves = not test or git.tracks(repository, test)
    operator_moves = bool(selection.checkout) and git.tracks(repository, ws.root)
    sources = selection.checkout or resources.SAMPLE
    named = (one for one in settings.cases if isinstance(one, Path) and settings.test)
    top_ups = [one for one in named if git.tracks(repository, one)]

    def name_at(commit: str) -> str:
        later = [one for one in top_ups if not git.has_file(repository, commit, one)]
        cases = tuple(one for one in settings.cases if one not in later)
        return test_name(settings.model_copy(update={"cases": cases}))

    found: dict[str, Run] = {}
    stored = baselines(settings.artifacts, events)
    for run in (settled(run) for run in stored if run.operator == selection.operator):
        revision = run.revision if moving == "tests" else run.operator_revision
        if (
            revision
            and not revision.dirty
            and not run.pruned
            and (run.operator, run.target, run.soc, run.suite, run.sample) == setup
            and (run.compiler, run.toolkit, run.options) == tools
            and run.test_name == name_at(revision.commit)
            and (test_moves or (test and run.test_origin_sha256 == storage.file_digest(test)))
            and (operator_moves or not changed_files(inputs_of(run).sources, sources))
        ):
            found.setdefault(revision.commit, run)
    return found
