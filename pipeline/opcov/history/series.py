"""Which runs may be compared, and in what order they stand."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from opcov.checkout import git
from opcov.records.counts import Count
from opcov.records.profiles import Profile
from opcov.records.runs import MANIFEST, Revision, Run, load_run, newest_runs
from opcov.records.settings import Settings
from opcov.support import console
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Setup:
    """Runs are comparable when all of this is equal."""

    operator: str
    target: str
    soc: str
    compiler: str
    tree: str
    scored_files: tuple[str, ...]

    @classmethod
    def of(cls, run: Run) -> "Setup":
        tree = "the sample" if run.sample else "a checkout"
        paths = tuple(file.path for file in run.files)
        return cls(run.operator, run.target, run.soc, f"{run.compiler} {run.machine}", tree, paths)

    def differences(self, other: "Setup") -> str:
        return ", ".join(
            f"{name.replace('_', ' ')} ({value} and {getattr(other, name)})"
            for name, value in vars(self).items()
            if value != getattr(other, name)
        )

    def __str__(self) -> str:
        return f"{self.operator} in {self.tree} on {self.target}, {self.soc}, {self.compiler}"


def baselines(artifacts: Path) -> Iterator[Run]:
    """Runs fit to compare with, newest first."""
    runs = newest_runs(artifacts, console.warn)
    return (run for run in runs if run.scored and not run.partial and not run.fault)


def previous_run(run: Run, artifacts: Path) -> Run | None:
    """The comparable run before this one. A backfilled one only if there is no other."""
    setup, backfilled = Setup.of(run), []
    for other in baselines(artifacts):
        if other.id < run.id and Setup.of(other) == setup:
            if not other.backfilled:
                return other
            backfilled.append(other)
    return max(backfilled, key=_place, default=None)


def in_commit_order(runs: Iterable[Run]) -> list[Run]:
    return sorted(runs, key=_place)


def _place(run: Run) -> tuple[datetime, int, datetime, int, str]:
    revisions = [revision for revision in (run.revision, run.operator_revision) if revision]
    if not revisions:
        return run.created, 0, run.created, 0, run.id
    first, last = revisions[0], revisions[-1]
    return first.committed, first.depth, last.committed, last.depth, run.id


def short(revision: Revision | None) -> str:
    return f"{revision.commit[:9]}{'+' if revision.dirty else ''}" if revision else "-"


def change(before: Count, after: Count) -> str:
    if before.total == after.total:
        return f"{after.hit - before.hit:+d}" if after.hit != before.hit else "="
    return f"{float(after.percent - before.percent):+.2f} points"


def run_at(name: str, like: Run, artifacts: Path, folder: Path) -> Run:
    """The clean run of a commit that is comparable with `like`, and most resembles it."""
    commits = _commits_named(name, [like.test_origin.parent, folder, like.repo])
    measured: list[Run] = []
    runs = list(baselines(artifacts))
    for commit in commits:
        measured = measured or [run for run in runs if _measures(run, commit)]
    setup = Setup.of(like)
    if comparable := [run for run in measured if Setup.of(run) == setup]:
        return max(comparable, key=lambda run: _likeness(run, like))
    if measured:
        raise OpcovError(
            f"{name} was measured, but with another {Setup.of(measured[0]).differences(setup)}.",
            f"Measure it alike with `opcov backfill '{name}^!'`.",
        )
    if not commits:
        raise OpcovError(f"`{name}` is neither a commit nor a run.", "See `opcov history`.")
    raise OpcovError(
        f"There is no complete run of {name} without local changes.",
        f"Measure it with `opcov backfill '{name}^!'`, or restore artifacts/runs.",
    )


def _commits_named(name: str, folders: list[Path]) -> list[str]:
    """What the name means in the nearest repository that knows it, else a stored hash's start."""
    for repository in filter(None, map(git.repository_of, folders)):
        if revision := git.describe(repository, name):
            return [revision.commit]
    return [name.lower()] if re.fullmatch(r"[0-9a-fA-F]{6,64}", name) else []


def _measures(run: Run, commit: str) -> bool:
    revisions = (run.revision, run.operator_revision)
    return any(r and not r.dirty and r.commit.startswith(commit) for r in revisions)


def _likeness(run: Run, like: Run) -> tuple[bool, bool, str]:
    same_sources = [f.sha256 for f in run.files] == [f.sha256 for f in like.files]
    same_name = run.test_origin.name == like.test_origin.name
    return same_name, same_sources or run.test_sha256 == like.test_sha256, run.id


def resolve_pair(first: str, second: str, settings: Settings, profile: Profile) -> tuple[Run, Run]:
    """Each name is a run id or a commit, whose run is then chosen to be comparable."""
    artifacts = settings.artifacts
    named = {
        name: load_run(artifacts, name)
        for name in (first, second)
        if (artifacts / "runs" / name / MANIFEST).exists()
    }
    for run in named.values():
        if run.partial or not run.scored:
            state = "is partial" if run.partial else "has no score"
            raise OpcovError(f"Run {run.id} {state}.", "Choose another from `opcov history`.")
    fitting = (
        run
        for run in baselines(artifacts)
        if run.operator == profile.name
        and settings.target in (None, run.target)
        and settings.soc in (None, run.soc)
    )
    like = named.get(second) or named.get(first) or next(fitting, None)
    if like is None:
        raise OpcovError(f"There is no scored run of {profile.name}.", "Run `opcov backfill`.")
    after = named.get(second) or run_at(second, like, artifacts, settings.folder)
    return named.get(first) or run_at(first, after, artifacts, settings.folder), after
