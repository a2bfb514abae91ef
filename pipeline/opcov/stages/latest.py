"""Which run is the current one. A stage that starts work withdraws it until a new run exists."""

import time
from pathlib import Path

from opcov.projects.kinds import named_checkout
from opcov.records.jobs import Job
from opcov.records.profiles import Profile
from opcov.records.runs import Run, SuiteName, load_run
from opcov.records.settings import SAMPLE, Settings, TargetName
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TARGETS


class _Pointer(storage.Record):
    format: int = 2
    operator: str
    target: TargetName
    soc: str
    checkout: Path | None
    suite: SuiteName = "system"
    directory: str | None = None
    time_ns: int
    run: str | None
    stage: str


def point(job: Job, stage: str, run: str | None = None) -> None:
    """A past commit's run is never current."""
    if job.backfilling:
        return
    pointer = _Pointer(
        **job.model_dump(include={"target", "soc", "checkout", "suite"}),
        operator=job.profile.name,
        directory=job.namesake,
        time_ns=time.time_ns(),
        run=run,
        stage=stage,
    )
    storage.prepare_artifacts(job.artifacts)
    # Rows share the examples' build, and each has its own current run.
    name = job.work.name + ("-st" if job.suite == "st" else "")
    storage.save_record(job.artifacts / "latest" / f"{name}.json", pointer)


def current_run_ids(artifacts: Path) -> set[str]:
    return {pointer.run for pointer in _pointers(artifacts) if pointer.run}


def current_run(settings: Settings, profile: Profile) -> Run:
    """The run that --run names, else the last one that fits the options given."""
    if settings.run:
        run = load_run(settings.artifacts, settings.run)
        if run.operator != profile.name:
            raise OpcovError(f"Run {run.id} is of {run.operator}.", f"Add --op {run.operator}.")
        return run
    fitting = _fitting(settings, profile)
    # An operator with no example has only unit tests, and needs no --suite to say so.
    has_unit_run = any(p.suite == "unit" and p.run for p in fitting)
    same_suite = [p for p in fitting if p.suite == settings.suite.replace("all", "system")]
    if same_suite or "suite" in settings.model_fields_set:
        fitting = same_suite
    if not fitting:
        raise OpcovError(
            f"{settings.artifacts} has no run of {profile.name} that fits these options.",
            "Run `opcov measure`, or `opcov build`, `opcov install` and `opcov run`. "
            "For a build made by hand, add --existing-build.",
        )
    last = max(fitting, key=lambda pointer: pointer.time_ns)
    if last.run is None:
        hint = " For the last run of its unit tests, add --suite unit." if has_unit_run else ""
        raise OpcovError(
            f"No run has finished since the last `{last.stage}`, so earlier results are outdated.",
            "Run `opcov run` once the stages before it pass, or name an old run with --run ID. "
            f"For a build made by hand, add --existing-build.{hint}",
        )
    return load_run(settings.artifacts, last.run)


def current_runs(settings: Settings, profile: Profile) -> list[Run]:
    """The last run of each suite on the last target. With --since, that of each chip too."""
    newest_first = sorted(_fitting(settings, profile), key=lambda pointer: -pointer.time_ns)
    last: dict[tuple[int, str], str | None] = {}
    for pointer in newest_first:
        if pointer.target == newest_first[0].target:
            order = ("system", "st", "unit").index(pointer.suite)
            last.setdefault((order, pointer.soc if settings.since else ""), pointer.run)
    return [load_run(settings.artifacts, run) for _, run in sorted(last.items()) if run]


def _fitting(settings: Settings, profile: Profile) -> list[_Pointer]:
    checkout = named_checkout(settings)
    return [
        pointer
        for pointer in _pointers(settings.artifacts, f"{profile.name}-")
        if pointer.operator == profile.name
        and pointer.directory in (None, profile.namesake)
        and settings.target in (None, pointer.target)
        and settings.soc in (None, pointer.soc)
        and (
            pointer.checkout == checkout
            or (checkout is None and settings.repo != SAMPLE)
            or not TARGETS[pointer.target].runs_sources(profile)
        )
    ]


def _pointers(artifacts: Path, start: str = "") -> list[_Pointer]:
    return [storage.load_record(path, _Pointer) for path in artifacts.glob(f"latest/{start}*.json")]
