"""What a search leaves under `artifacts/search/`, for the build that it searched."""

from pathlib import Path
from typing import Literal

from opcov.records.counts import Counts
from opcov.records.runs import Run
from opcov.support import storage

RESULT_FILE, CASES_FILE, FINDINGS_FILE = "result.json", "cases.yaml", "findings.yaml"


class Searched(storage.Model):
    """A result holds for just this."""

    operator: str
    soc: str
    sources: str
    compiler: str

    def folder(self, artifacts: Path) -> Path:
        key = storage.digest(self.model_dump_json().encode())[:12]
        return artifacts / "search" / f"{self.operator}-{key}"


class Call(storage.Model):
    """A case of the suite, or a finding."""

    name: str
    arguments: str
    kind: Literal["case", "crash", "hang", "mismatch", "undocumented"] = "case"
    note: str = ""
    signal: str | None = None
    place: str | None = None


class Witness(storage.Model):
    call: int
    """Its place in `SearchResult.calls`."""
    alone: bool = True
    """False if it needs the cases before it, as a repeated call does."""


class LineWitnesses(storage.Model):
    line: Witness | None = None
    branches: tuple[Witness | None, ...] = ()


class SearchResult(storage.Record):
    searched: Searched
    toolkit: str
    seed: int
    candidates: int
    seconds: float
    total: Counts
    calls: tuple[Call, ...]
    files: dict[str, dict[int, LineWitnesses]]

    @property
    def findings(self) -> list[Call]:
        return [call for call in self.calls if call.kind != "case"]


def result_for(run: Run, artifacts: Path) -> SearchResult | None:
    """The last search of the sources, chip and compiler that the run measured."""
    searched = Searched(
        operator=run.operator, soc=run.soc, sources=run.sources, compiler=run.compiler
    )
    path = searched.folder(artifacts) / RESULT_FILE
    if not path.exists():
        return None
    result = storage.load_record(path, SearchResult)
    return result if run.target != "host" or run.toolkit == result.toolkit else None
