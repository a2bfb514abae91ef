"""What an audit leaves under `artifacts/audit/`, for the test and the sources that it ran."""

from pathlib import Path

from opcov.audit.faults import Route
from opcov.records.runs import Run
from opcov.support import storage

RESULT_FILE = "result.json"


class Audited(storage.Model):
    """A result holds for just this."""

    operator: str
    soc: str
    sources: str
    test_sha256: str

    def folder(self, artifacts: Path) -> Path:
        key = storage.digest(self.model_dump_json().encode())[:12]
        return artifacts / "audit" / f"{self.operator}-{key}"


class Trial(storage.Model):
    name: str
    """As --fault takes it: the fault, `@` and the route."""
    fault: str
    route: Route
    description: str
    caught: bool
    route_used: bool
    """Whether any call of the test takes this route."""
    evidence: str = ""


class AuditResult(storage.Record):
    audited: Audited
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

    def by_fault(self) -> dict[str, dict[Route, Trial]]:
        grid: dict[str, dict[Route, Trial]] = {}
        for trial in self.faults:
            grid.setdefault(trial.fault, {})[trial.route] = trial
        return grid


def result_for(run: Run, artifacts: Path) -> AuditResult | None:
    """The audit of exactly the program that the run ran."""
    # An audit with no sources ran a CPU stand-in for the call, which no checkout changes.
    audited = Audited(
        operator=run.operator, soc=run.soc, sources=run.sources, test_sha256=run.test_sha256
    )
    for sources in (run.sources, ""):
        path = audited.model_copy(update={"sources": sources}).folder(artifacts) / RESULT_FILE
        if path.exists():
            result = storage.load_record(path, AuditResult)
            return result if run.target != "host" or run.toolkit == result.toolkit else None
    return None
