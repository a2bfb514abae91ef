"""Which run is the current one. A stage that starts work withdraws it until a new run exists."""

import time
from pathlib import Path

from opcov.checkout.locate import named_checkout
from opcov.records.profiles import Profile
from opcov.records.runs import Run, load_run
from opcov.records.settings import SAMPLE, Settings, TargetName
from opcov.stages.selection import Selection
from opcov.support import storage
from opcov.support.errors import OpcovError


class _Pointer(storage.Record):
    operator: str
    target: TargetName
    soc: str
    checkout: Path | None
    time_ns: int
    run: str | None
    stage: str


def point(artifacts: Path, selection: Selection, stage: str, run: str | None = None) -> None:
    pointer = _Pointer(**vars(selection), time_ns=time.time_ns(), run=run, stage=stage)
    storage.save_record(artifacts / "latest" / f"{selection.key}.json", pointer)


def current_run_ids(artifacts: Path) -> set[str]:
    return {pointer.run for pointer in _pointers(artifacts) if pointer.run}


def current_run(settings: Settings, profile: Profile) -> Run:
    """The run that --run names, else the last one that fits the options given."""
    if settings.run:
        run = load_run(settings.artifacts, settings.run)
        if run.operator != profile.name:
            raise OpcovError(f"Run {run.id} is of {run.operator}.", f"Add --op {run.operator}.")
        return run
    checkout = named_checkout(settings)
    fitting = [
        pointer
        for pointer in _pointers(settings.artifacts)
        if pointer.operator == profile.name
        and settings.target in (None, pointer.target)
        and settings.soc in (None, pointer.soc)
        and (
            pointer.checkout == checkout
            or (checkout is None and settings.repo != SAMPLE)
            or (pointer.target == "host" and profile.host == "stock")
        )
    ]
    if not fitting:
        raise OpcovError(
            f"{settings.artifacts} has no run of {profile.name} that fits these options.",
            "Run `opcov measure`, or `opcov build`, `opcov install` and `opcov run`. "
            "For a build made by hand, add --existing-build.",
        )
    last = max(fitting, key=lambda pointer: pointer.time_ns)
    if last.run is None:
        raise OpcovError(
            f"No run has finished since the last `{last.stage}`, so earlier results are outdated.",
            "Run `opcov run` once the stages before it pass, or name an old run with --run ID. "
            "For a build made by hand, add --existing-build.",
        )
    return load_run(settings.artifacts, last.run)


def chosen_run(settings: Settings, profile: Profile) -> Run:
    """The current run, scored."""
    from opcov.coverage.scoring import score

    run = current_run(settings, profile)
    return run if run.scored else score(run)


def _pointers(artifacts: Path) -> list[_Pointer]:
    return [storage.load_record(path, _Pointer) for path in artifacts.glob("latest/*.json")]
