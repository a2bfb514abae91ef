"""What `perf` found: one file under `artifacts/perf/` for each set of measured kernels."""

from datetime import datetime
from pathlib import Path

from opcov.perf.timings import Case, Timing
from opcov.support import storage


class Result(storage.Record):
    format: int = 2
    created: datetime
    operators: tuple[str, ...]
    """Those that the user named, if any."""
    profile: Path
    baseline: Path | None
    gate: float
    passed: bool | None
    """None without a baseline, or with doubts."""
    cases: tuple[Case, ...]
    without_baseline: tuple[Timing, ...]
    only_in_baseline: tuple[Timing, ...]
    doubts: tuple[str, ...] = ()
    """Why the two files give no verdict."""


def save(result: Result, artifacts: Path) -> None:
    last = artifacts / "perf" / "last.json"
    storage.prepare_artifacts(artifacts)
    # A last.json may be the only copy of its result.
    earlier = [storage.load_record(last, Result)] if last.exists() else []
    for each in (*earlier, result):
        storage.save_record(last.with_name(f"{_subject(each)}.json"), each)
    storage.save_record(last, result)


def load_results(artifacts: Path) -> list[Result]:
    """Newest first."""
    results = (storage.load_record(path, Result) for path in artifacts.glob("perf/*.json"))
    return sorted(results, key=lambda result: result.created, reverse=True)


def _subject(result: Result) -> str:
    measured = (*(case.measured for case in result.cases), *result.without_baseline)
    names = sorted({timing.name for timing in measured})
    return storage.digest(repr((result.operators, names)).encode())[:12]
