"""The faults that `host` can seed, and what an audit with them leaves in `artifacts/audit/`."""

from pathlib import Path
from typing import Literal

from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.stages.keys import ExperimentRecord
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

RESULT_FILE = "result.json"
Route = Literal["aicore", "cube", "aicpu"]


class Fault(storage.Model):
    name: str
    title: str = ""
    """Its name in the contest report."""
    description: str
    routes: tuple[Route, ...]


class _Catalogue(storage.Model):
    version: Literal[1]
    operators: dict[str, tuple[Fault, ...]]


class Audited(storage.Model):
    operator: str
    soc: str
    sources: str
    test_sha256: str


class Trial(storage.Model):
    name: str
    """As --fault takes it: the fault, `@` and the route."""
    fault: str
    route: Route
    title: str = ""
    description: str
    caught: bool
    route_used: bool
    """Whether any call of the test takes this route."""
    evidence: str = ""


class AuditResult(ExperimentRecord):
    format: int = 2
    audited: Audited
    failed_without_fault: int
    status_without_fault: int
    stop_without_fault: str | None
    fails_with_status_0: bool
    faults: tuple[Trial, ...]

    @property
    def caught(self) -> int:
        return sum(trial.caught for trial in self.faults)

    @property
    def routes(self) -> list[Route]:
        return list(dict.fromkeys(trial.route for trial in self.faults))

    def fits(self, run: Run) -> bool:
        audited = self.audited
        same_test = (audited.soc, audited.test_sha256) == (run.soc, run.test_sha256)
        return same_test and self.fits_build(run, audited.sources)

    def folder(self, artifacts: Path) -> Path:
        audited = self.audited
        return result_folder(artifacts, audited.operator, self.build_key, audited.test_sha256)

    def save(self, artifacts: Path) -> None:
        storage.save_record(self.folder(artifacts) / RESULT_FILE, self)

    def by_fault(self) -> dict[str, dict[Route, Trial]]:
        grid: dict[str, dict[Route, Trial]] = {}
        for trial in self.faults:
            grid.setdefault(trial.fault, {})[trial.route] = trial
        return grid


def chosen_faults(profile: Profile, only: str | None) -> list[tuple[Fault, Route]]:
    """Each fault on each route where it can occur. `only` is `NAME` or `NAME@ROUTE`."""
    path = resources.HOSTKIT / "kernels/faults.yaml"
    catalogue = storage.validate(_Catalogue, storage.read_yaml(path), str(path)).operators
    if profile.name not in catalogue:
        raise OpcovError(
            f"`host` has no model of the kernel of {profile.name}. It computes no values for a "
            "test to check, so an audit has nothing to judge.",
            f"Tests can be audited for: {', '.join(catalogue)}.",
        )
    seeded = [(fault, route) for fault in catalogue[profile.name] for route in fault.routes]
    chosen = [(f, route) for f, route in seeded if only in (None, f.name, f"{f.name}@{route}")]
    if not chosen:
        names = ", ".join(f"{fault.name}@{route}" for fault, route in seeded)
        raise OpcovError(f"{profile.name} has no fault `{only}`.", f"Choose from: {names}.")
    return chosen


def result_folder(artifacts: Path, operator: str, build: str, test_sha256: str) -> Path:
    key = storage.digest(f"{build} {test_sha256}".encode())[:12]
    return artifacts / "audit" / f"{operator}-{key}"


def result_for(run: Run, artifacts: Path) -> AuditResult | None:
    """The audit of exactly the program that the run ran."""
    stored = artifacts.glob(f"audit/{run.operator}-*/{RESULT_FILE}")
    for path in sorted(stored, key=lambda path: -path.stat().st_mtime):
        if (result := storage.load_record(path, AuditResult)).fits(run):
            return result
    return None
