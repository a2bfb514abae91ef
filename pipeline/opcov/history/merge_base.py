"""What the same tests gave at the merge base. Each is measured once, and then stays in history."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.checkout import git
from opcov.checkout.changes import Changes
from opcov.history.clones import cloned
from opcov.records.jobs import Job
from opcov.records.profiles import Profile
from opcov.records.runs import Run, newest_runs
from opcov.records.settings import Settings
from opcov.scheduling.jobs import measure_all
from opcov.stages.job import MakeJob, resolve
from opcov.stages.keys import Setup
from opcov.stages.workspace import describe_workspace
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events


@dataclass(frozen=True)
class Measured:
    """A run of the working tree, and what was asked for."""

    settings: Settings
    profile: Profile
    run: Run


def runs_at_base(
    measured: Sequence[Measured], changes: Changes, make_job: MakeJob, events: Events
) -> dict[str, Run]:
    """By the id of each run that is given, its counterpart.

    There is none if the merge base lacks the operator or its tests, or cannot build them.
    """
    repository = git.repository_of(changes.root)
    if repository is None or not measured:
        return {}
    stored = [
        run
        for run in newest_runs(measured[0].settings.artifacts, events.warn)
        if _is_pristine(run, changes.base)
    ]
    found, wanted = {}, []
    for one in measured:
        if run := next((run for run in stored if _stands_for(run, one, repository)), None):
            found[one.run.id] = run
        elif git.has_file(repository, changes.base, changes.root / one.profile.directory):
            wanted.append(one)
    if wanted:
        events.note(f"Measuring the merge base {changes.base[:9]}, to compare the verdicts.")
        found |= _measure(wanted, repository, changes.base, make_job, events)
    return found


def _is_pristine(run: Run, commit: str) -> bool:
    """Only a clone is sure to have held no untracked file."""
    revision = run.operator_revision
    cloned_at = revision.commit if revision and run.backfilled == "operator" else None
    return cloned_at == commit and not run.pruned


def _stands_for(base: Run, one: Measured, repository: Path) -> bool:
    setups = {replace(Setup.of(run), scored_files=()) for run in (base, one.run)}
    if len(setups) > 1:
        return False
    # A test from outside the repository ran at the merge base as it was on that day.
    named = filter(None, (one.settings.test, *one.settings.cases))
    tracked = all(isinstance(path, Path) and git.tracks(repository, path) for path in named)
    return tracked or base.test_sha256 == one.run.test_sha256


def _measure(
    wanted: Sequence[Measured], repository: Path, commit: str, make_job: MakeJob, events: Events
) -> dict[str, Run]:
    def warn(one: Measured, problem: str) -> None:
        cause = problem.partition("\n")[0]
        events.warn(f"{one.profile.name} could not be measured at the merge base. {cause}")

    found = {}
    with cloned(repository, commit) as clone:
        jobs: list[tuple[Measured, Job]] = []
        for one in wanted:
            settings = one.settings.replace(soc=one.run.soc)  # The merge base may have another.
            ws = describe_workspace(resolve(settings, one.profile))
            try:
                if not (settings.test and clone.lacks(settings.test)):
                    jobs.append((one, clone.job(settings, ws, "operator", make_job)))
            except NothingToRunError:
                continue
            except OpcovError as error:
                warn(one, error.cause)
        finished = measure_all([job for _, job in jobs], wanted[0].settings, events)
        for (one, _), done in zip(jobs, finished, strict=True):
            if done.value:
                found[one.run.id] = clone.adopt(done.value)
            elif not done.idle:
                warn(one, done.problem)
    return found
