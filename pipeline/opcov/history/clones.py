"""Clones in which a past commit is measured, and which are then thrown away."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import git
from opcov.records.jobs import Job
from opcov.records.runs import INPUTS, Inputs, Moving, Run, run_in
from opcov.records.settings import Settings
from opcov.stages.job import MakeJob
from opcov.stages.workspace import Workspace
from opcov.support import storage

_BUILD = ".opcov-work"
"""Ends the name of a link to a folder under artifacts/work, which goes when the clone does."""


@dataclass(frozen=True)
class Clone:
    repository: Path
    folder: Path

    def job(self, settings: Settings, ws: Workspace, moving: Moving, make_job: MakeJob) -> Job:
        job = make_job(self.settings(settings, ws), ws.profile).replace(backfilling=moving)
        self.owns(job, ws)
        return job

    def settings(self, settings: Settings, ws: Workspace) -> Settings:
        """Whatever the repository tracks is taken from the commit that is checked out."""
        cases = [self._own(one) if isinstance(one, Path) else one for one in settings.cases]
        if settings.test:  # A commit from before the test was topped up lacks those cases.
            cases = [one for one in cases if not isinstance(one, Path) or one.exists()]
        settings = settings.replace(
            repo=self._own(ws.root) if ws.job.checkout else settings.repo,
            test=settings.test and self._own(settings.test),
            cases=tuple(cases),
            known_failures=self._own(settings.known_failures),
            opbase=ws.target.opbase,  # It may have been found beside the checkout.
        )
        _share_downloads(ws, settings)
        return settings

    def owns(self, job: Job, ws: Workspace) -> None:
        """The job's build goes when the clone does, unless it is also that of `ws`."""
        if job.work != ws.work:  # A link, since this may be a forked process.
            with contextlib.suppress(FileExistsError):
                (self.folder.parent / f"{job.work.name}{_BUILD}").symlink_to(job.work)

    def lacks(self, path: Path) -> bool:
        return not self._own(path).exists()

    def adopt(self, run_folder: Path) -> Run:
        """The run, with the repository's paths in place of the clone's."""
        run = run_in(run_folder)
        inputs = run.inputs()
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
            for link in Path(scratch).glob(f"*{_BUILD}"):
                storage.remove_tree(link.readlink())


def _rebased(path: Path, old: Path, new: Path) -> Path:
    return new / path.relative_to(old) if path.is_relative_to(old) else path


def _share_downloads(original: Workspace, moved: Settings) -> None:
    """build.sh would download third_party/ again, and contest servers have no network."""
    downloads = original.root / "third_party"
    if isinstance(moved.repo, Path) and downloads.is_dir():
        link = moved.repo / downloads.name
        if moved.repo.is_dir() and not link.exists():
            link.symlink_to(downloads)
