"""Measuring past commits, in a clone that is thrown away."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from opcov.checkout import examples, git
from opcov.coverage.scoring import score
from opcov.history.series import baselines
from opcov.records.profiles import Profile
from opcov.records.runs import Moving, Run
from opcov.records.settings import Settings
from opcov.stages.build import build
from opcov.stages.install import install
from opcov.stages.run import run_test
from opcov.stages.selection import check_runnable
from opcov.stages.subject import named_test
from opcov.stages.workspace import Workspace, describe_workspace, open_workspace
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.targets.host.target import gcc_version


@dataclass(frozen=True)
class Step:
    commit: str
    state: Literal["measured", "skipped", "failed"]
    run: Run | None = None
    problem: str = ""


def backfill(
    settings: Settings, profile: Profile, commit_range: str, moving: Moving | None
) -> Iterator[Step]:
    test = _test_file(settings)
    moving = moving or ("tests" if test else "operator")
    original = describe_workspace(settings, profile)
    check_runnable(original.selection, settings, profile)
    repository = _repository(original, test, moving)
    commits = git.commits_in(repository, commit_range)
    if not commits:
        raise OpcovError(f"{commit_range} holds no commit.", "Write it as OLD..NEW.")
    done = _already_measured(original, repository, moving)
    # Outside artifacts/, which may lie in a checkout whose build.sh would find the examples.
    with tempfile.TemporaryDirectory(prefix="opcov-backfill-") as scratch:
        copy = Path(scratch).resolve() / repository.name
        git.borrow(repository, copy)
        moved = _in_copy(settings, original, repository, copy)
        ws = None
        try:
            for commit in commits:
                if commit in done:
                    yield Step(commit, "skipped", done[commit])
                    continue
                try:
                    git.switch(copy, commit)
                    _share_downloads(original, moved)
                    with open_workspace(moved, profile, backfilling=moving) as ws:
                        run = _measure(ws, copy, repository)
                    yield Step(commit, "measured", run)
                except OpcovError as error:
                    yield Step(commit, "failed", problem=error.cause)
        finally:
            if ws and ws.root.is_relative_to(copy):
                storage.remove_tree(ws.work)


def _measure(ws: Workspace, copy: Path, repository: Path) -> Run:
    build(ws)
    install(ws)
    run = run_test(ws)
    if run.outcome and run.outcome.stop:
        raise OpcovError(run.outcome.stop.description)
    run = score(run)
    return run.save(
        repo=_rebased(run.repo, copy, repository),
        test_origin=_rebased(run.test_origin, copy, repository),
    )


def _test_file(settings: Settings) -> Path | None:
    named = settings.test or settings.cases
    return named if isinstance(named, Path) else None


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
        "cases": settings.cases,
        "known_failures": settings.known_failures,
        "repo": ws.selection.checkout,
    }
    moved = {
        key: _rebased(path, repository, copy)
        for key, path in paths.items()
        if isinstance(path, Path) and git.tracks(repository, path)
    }
    return settings.model_copy(update=moved)


def _share_downloads(original: Workspace, moved: Settings) -> None:
    """build.sh would download third_party/ again, and contest servers have no network."""
    downloads = original.root / "third_party"
    if isinstance(moved.repo, Path) and downloads.is_dir():
        link = moved.repo / downloads.name
        if moved.repo.is_dir() and not link.exists():
            link.symlink_to(downloads)


def _already_measured(ws: Workspace, repository: Path, moving: Moving) -> dict[str, Run]:
    """Commits with a clean run in which all that does not move is as it is now."""
    compiler = f"GCC {gcc_version(ws.target.compiler)}"
    test = _test_file(ws.settings)
    sources = resources.SAMPLE if ws.sample else ws.root
    hashes = [storage.file_digest(sources / path) for path in ws.profile.scored_files()]
    operator_moves = bool(ws.selection.checkout) and git.tracks(repository, ws.root)
    test_moves = git.tracks(repository, test) if test else not ws.settings.cases
    origin = named_test(ws.settings, ws.profile) or examples.main_example(sources, ws.profile)
    found = {}
    for run in reversed(list(baselines(ws.settings.artifacts, ws.events))):
        revision = run.revision if moving == "tests" else run.operator_revision
        if (
            revision
            and not revision.dirty
            and (run.operator, run.target, run.soc, run.compiler, run.sample)
            == (ws.profile.name, ws.target.name, ws.selection.soc, compiler, ws.sample)
            and run.test_origin.name == origin.name
            and (test_moves or run.test_origin_sha256 == storage.file_digest(origin))
            and (operator_moves or [file.sha256 for file in run.files] == hashes)
        ):
            found[revision.commit] = run
    return found
