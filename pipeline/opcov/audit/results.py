"""What an audit leaves under `artifacts/audit/`, for the test and the sources that it ran."""

from pathlib import Path

from pydantic import Field

from opcov.audit.faults import Route
from opcov.records.identity import build_key, read_alike
from opcov.records.runs import Run
from opcov.support import storage
from opcov.targets.kinds import TRAITS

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
        audited, modelled = self.audited, TRAITS[run.target].modelled
        if (audited.soc, audited.test_sha256) != (run.soc, run.test_sha256):
            return False
        if self.build_key:
            return self.build_key == build_key(run) if modelled else read_alike(run, self.inputs)
        # An audit with no sources ran a CPU stand-in for the call, which no checkout changes.
        return audited.sources in (run.sources, "") and (
            not modelled or self.toolkit == run.toolkit
        )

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
