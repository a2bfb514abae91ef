"""Choosing the run that another is compared with."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import git
from opcov.history.commits import belongs_to, is_at, settled
from opcov.history.series import place, short
from opcov.records.runs import MANIFEST, Run, load_run
from opcov.records.settings import BUILTIN, Settings
from opcov.stages.keys import Setup, comparable
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Baseline:
    run: Run
    name: str

    @property
    def label(self) -> str:
        return f"{self.name} (test {self.run.test_name})"


def baseline_for(run: Run, settings: Settings, stored: Iterable[Run]) -> Baseline | None:
    """The one run behind both the change that is shown and --fail-on-drop.

    `stored` are the runs fit to compare with, newest first.
    """
    if not run.scored or run.partial:
        return None
    if name := settings.fail_on_drop:
        return Baseline(_run_to_compare(name, run, list(stored), settings.folder), name)
    if before := _previous(run, stored):
        before = settled(before)
        return Baseline(before, short(before.revision) if before.revision else f"run {before.id}")
    return None


def _previous(run: Run, stored: Iterable[Run]) -> Run | None:
    """A backfilled run only if there is no other."""
    backfilled = []
    for other in stored:
        if other.id < run.id and comparable(other, run):
            if not other.backfilled:
                return other
            backfilled.append(other)
    return max(backfilled, key=place, default=None)


def _run_to_compare(name: str, run: Run, stored: Sequence[Run], folder: Path) -> Run:
    """The run of that commit against which a change in `run` shows."""
    commit, found = _runs_of_commit(name, run, stored, folder)
    if _is_all_of(commit, run):
        return run
    others = [other for other in found if other.id != run.id]
    if not others:
        raise OpcovError(
            f"The only run of {name} with the test {run.test_name} is this one, "
            "so there is nothing to compare it with.",
            "Name a commit that holds the test, or measure before you edit as well as after.",
        )

    def fairness(other: Run) -> tuple[object, ...]:
        # A commit that does not hold the test may have runs of several versions of it. A mere
        # repeat of this run would hide a drop, so it comes last; among equals the best stands.
        sames = _sames(other, run)
        percents = [count.percent for count in other.total.each()]
        return not all(sames), any(sames), percents, not other.pruned, other.id

    return max(others, key=fairness)


def resolve_pair(
    first: str,
    second: str,
    settings: Settings,
    stored: Sequence[Run],
    likely: Callable[[], list[Run]],
) -> tuple[Run, Run]:
    """Each name is a run or a commit. Two commits take the first `likely` setup that has both."""
    named = {
        name: load_run(settings.artifacts, name)
        for name in (first, second)
        if (settings.artifacts / "runs" / name / MANIFEST).exists()
    }
    for run in named.values():
        if run.partial or not run.scored:
            state = "is partial" if run.partial else "has no score"
            raise OpcovError(f"Run {run.id} {state}.", "Choose another from `opcov history`.")
    setups: dict[Setup, Run] = {}
    for run in named.values() or likely():
        setups.setdefault(Setup.of(run), run)
    errors = []
    for like in setups.values():
        try:
            after = named.get(second) or _run_of_commit(second, like, stored, settings.folder)
            return named.get(first) or _run_of_commit(first, after, stored, settings.folder), after
        except OpcovError as error:
            errors.append(error)
    raise errors[0]


def _run_of_commit(name: str, like: Run, stored: Sequence[Run], folder: Path) -> Run:
    """The run of that commit that most resembles `like`."""
    _, found = _runs_of_commit(name, like, stored, folder)
    return settled(max(found, key=lambda run: (not run.pruned, any(_sames(run, like)), run.id)))


def _runs_of_commit(
    name: str, like: Run, stored: Sequence[Run], folder: Path
) -> tuple[str, list[Run]]:
    """The commit, and those of its runs that are comparable with `like`."""
    commit = _commit_named(name, [like.test_origin.parent, folder, like.repo])
    measured = [run for run in stored if run.operator == like.operator and belongs_to(run, commit)]
    if found := [run for run in measured if comparable(run, like)]:
        return commit, found
    commits = shlex.quote(f"{name}^!")
    if measured:
        differences = (Setup.of(run).differences(Setup.of(like)) for run in measured)
        raise OpcovError(
            f"{name} was measured, but with another {min(differences, key=len)}.",
            f"Measure it again with `opcov backfill {commits}`.",
        )
    next_step = f"Measure it with `opcov backfill {commits}`, or restore artifacts/runs."
    if like.revision and like.revision.dirty:
        next_step += f" If {name} lacks {like.test_name}, commit the test and measure it first."
    raise OpcovError(
        f"There is no complete run of {like.operator} at {name} without local changes.", next_step
    )


def _commit_named(name: str, folders: list[Path]) -> str:
    """What the name means in the nearest repository that knows it, else a stored hash's start."""
    for repository in filter(None, map(git.repository_of, folders)):
        if revision := git.describe(repository, name):
            return revision.commit
    if re.fullmatch(r"[0-9a-fA-F]{6,64}", name):
        return name.lower()
    raise OpcovError(f"`{name}` is neither a commit nor a run.", "See `opcov history`.")


def _is_all_of(commit: str, run: Run) -> bool:
    """Whether the run is simply that commit's own, as in CI on the main branch."""
    if run.operator_revision and run.operator_revision.dirty:
        return False
    return is_at(run.revision, commit) or (
        run.test_name == BUILTIN and is_at(run.operator_revision, commit)
    )


def _sames(one: Run, other: Run) -> tuple[bool, bool]:
    """Whether the scored sources are the same, and whether the test is."""
    hashes = ([file.sha256 for file in run.files] for run in (one, other))
    return next(hashes) == next(hashes), one.test_sha256 == other.test_sha256
