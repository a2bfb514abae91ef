"""Clones in which a past commit is measured, and which are then thrown away."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from opcov.checkout import git
from opcov.records.identity import INPUTS, Inputs, inputs_of
from opcov.records.runs import Moving, Run, load_run
from opcov.records.settings import Settings
from opcov.stages.job import Job, MakeJob
from opcov.stages.selection import select
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.targets.host.opbase import find_opbase


@dataclass(frozen=True)
class Clone:
    repository: Path
    folder: Path
    builds: set[Path] = field(default_factory=set)
    """Its folders under artifacts/work, which go when it does."""

    def settings_for(self, ws: Workspace) -> Settings:
        """Whatever the repository tracks is taken from the commit being measured."""
        settings = ws.settings
        paths = {
            "test": settings.test,
            "known_failures": settings.known_failures,
            "repo": ws.selection.checkout,
        }
        moved: dict[str, object] = {key: self._own(path) for key, path in paths.items() if path}
        moved["cases"] = tuple(self._own(c) if isinstance(c, Path) else c for c in settings.cases)
        if ws.traits.modelled:  # It may have been found beside the checkout.
            moved["opbase"] = find_opbase(ws.root, settings.opbase)
        settings = settings.model_copy(update=moved)
        self.builds.update({ws.work.with_name(select(settings, ws.profile).key)} - {ws.work})
        return settings

    def job(self, ws: Workspace, settings: Settings, moving: Moving, make_job: MakeJob) -> Job:
        """For the commit that is checked out. `settings` come from `settings_for`."""
        _share_downloads(ws, settings)
        if settings.test:  # A commit from before the test was topped up lacks those cases.
            present = (one for one in settings.cases if not isinstance(one, Path) or one.exists())
            settings = settings.model_copy(update={"cases": tuple(present)})
        return make_job(settings, ws.profile).model_copy(update={"backfilling": moving})

    def adopt(self, run_folder: Path) -> Run:
        """The run, with the repository's paths in place of the clone's."""
        run = load_run(run_folder.parents[1], run_folder.name)
        inputs = inputs_of(run)
        tests = {str(self._original(Path(path))): sha for path, sha in inputs.tests.items()}
        storage.save_record(run_folder / INPUTS, Inputs(sources=inputs.sources, tests=tests))
        return run.save(repo=self._original(run.repo), test_origin=self._original(run.test_origin))

    def _own(self, path: Path) -> Path:
        tracked = git.tracks(self.repository, path)
        return _rebased(path, self.repository, self.folder) if tracked else path

    def _original(self, path: Path) -> Path:
        return _rebased(path, self.folder, self.repository)


@contextlib.contextmanager
def cloned(repository: Path, commit: str) -> Iterator[Clone]:
    # Outside artifacts/, which may lie in a checkout whose build.sh would find the examples.
    with tempfile.TemporaryDirectory(prefix="opcov-backfill-") as scratch:
        clone = Clone(repository, Path(scratch).resolve() / repository.name)
        git.borrow(repository, clone.folder)
        git.switch(clone.folder, commit)
        try:
            yield clone
        finally:
            for build in clone.builds:
                storage.remove_tree(build)


def _rebased(path: Path, old: Path, new: Path) -> Path:
    return new / path.relative_to(old) if path.is_relative_to(old) else path


def _share_downloads(original: Workspace, moved: Settings) -> None:
    """build.sh would download third_party/ again, and contest servers have no network."""
    downloads = original.root / "third_party"
    if isinstance(moved.repo, Path) and downloads.is_dir():
        link = moved.repo / downloads.name
        if moved.repo.is_dir() and not link.exists():
            link.symlink_to(downloads)
