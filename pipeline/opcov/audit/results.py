"""What an audit leaves under `artifacts/audit/`, for the test and the sources that it ran."""

from pathlib import Path

from pydantic import Field

from opcov.audit.faults import Route
from opcov.records import upgrades
from opcov.records.runs import Run
from opcov.stages.keys import experiment_fits
from opcov.support import storage
from opcov.targets.kinds import ON_CPU

RESULT_FILE = "result.json"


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


class AuditResult(storage.Record):
    format: int = 2
    audited: Audited
    build_key: str = ""
    """Empty in format 1."""
    inputs: dict[str, str | None] = Field(default_factory=dict)
    toolkit: str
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
        if (audited.soc, audited.test_sha256) != (run.soc, run.test_sha256):
            return False
        if self.build_key:
            return experiment_fits(run, ON_CPU, self.build_key, self.inputs)
        return upgrades.experiment_fits(run, ON_CPU, audited.sources, self.toolkit)

    def by_fault(self) -> dict[str, dict[Route, Trial]]:
        grid: dict[str, dict[Route, Trial]] = {}
        for trial in self.faults:
            grid.setdefault(trial.fault, {})[trial.route] = trial
        return grid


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
