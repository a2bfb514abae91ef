"""What a search leaves under `artifacts/search/`, for the build that it searched."""

import contextlib
import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, model_validator

from opcov.records.counts import Count, Counts
from opcov.records.runs import Run
from opcov.stages.keys import ExperimentRecord, build_key
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.targets.kinds import ON_CPU

RESULT_FILE, CASES_FILE, ROWS_FILE = "result.json", "cases.yaml", "rows.csv"
FURTHER_FILE = "changed_lines.yaml"
"""With --since, more cases for gtests; see aiming.py."""
FINDINGS_FILE, FINDING_ROWS_FILE, REPORTS_FILE = "findings.yaml", "findings.csv", "findings.md"
EXPECTATIONS = ("status", "recorded", "plan")
FindingKind = Literal[
    "launch",
    "bounds",
    "alignment",
    "uninitialised",
    "unwritten",
    "sync",
    "race",
    "values",
    "crash",
    "hang",
    "sanitizer",
    "mismatch",
    "undocumented",
]
HOST_KINDS = ("crash", "hang", "sanitizer")
Needs = Literal["ordinary", "null", "extreme"]
"""What a finding's call takes: valid arguments, a null pointer, or a number of 2³¹ or more."""
CauseKind = Literal["input", "chip", "failure", "log_level", "row", "inlined_copy", "unknown"]


class Searched(storage.Model):
    operator: str
    soc: str
    sources: str
    compiler: str


class Call(storage.Model):
    """A case of the suite, or a finding."""

    name: str
    arguments: str
    """For people: the call and what is expected of it, on one line, and cut if it is long."""
    parameters: dict[str, Any] | None = None
    """The call's own keys in a case file. None if an earlier format stored only part of them."""
    kind: Literal["case"] | FindingKind = "case"
    note: str = ""
    api: str = ""
    status: int | None = None
    documented_status: int | None = None
    route: str = "none"
    tiling_key: int | None = None
    goals: str = "0"
    """What it reaches as the only call, in hexadecimal; see `LineWitnesses.first_goal`."""
    signal: str | None = None
    check: str | None = None
    """The kind of fault, such as `integer-divide-by-zero`."""
    needs: Needs = "ordinary"
    place: str | None = None
    file: str | None = None
    line: int | None = None
    function: str | None = None
    callers: tuple[str, ...] = ()
    """The operator's functions that were on the stack, from the innermost."""
    reproducer: str | None = None
    """A file in the result's folder."""
    row: dict[str, str] | None = None
    """For a launch with no API, its kernel row. Then `api` is the OpDef's type."""
    signature: str | None = None
    """Of a finding in the kernel; see `Finding.signature`."""
    valid: bool = False
    """Its arguments are ordinary, and the API, or else shape inference, accepts them."""
    doubt: str = ""
    """Why a launch may be one that nobody is allowed to make."""
    cause: int | None = None
    """The same for findings that are likely to have one cause."""
    new: bool | None = None
    """With --since, whether the merge base lacks this finding."""

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for one finding in two searches of a build."""
        return (self.signature,) if self.signature else (self.file or self.note, self.line)

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, data: Any) -> Any:
        """Formats 1 and 2 stored only the text."""
        if not isinstance(data, dict) or "parameters" in data:
            return data
        text = str(data.get("arguments"))
        with contextlib.suppress(OpcovError):
            written = storage.parse_yaml(f"{{{text}}}", "A stored call")
            if "api" in written and not text.endswith("…"):
                return data | {"api": written["api"], "parameters": parameters_of(written)}
        return data


def parameters_of(written: dict[str, Any]) -> dict[str, Any]:
    """From a case's keys. JSON has no NaN or infinity, so those become the words for them."""
    own = {key: value for key, value in written.items() if key not in ("api", *EXPECTATIONS)}
    return dict(json.loads(json.dumps(own), parse_constant=lambda word: str(float(word))))


class Witness(storage.Model):
    call: int
    """Its place in `SearchResult.calls`."""
    alone: bool = True
    """False if it needs the cases before it, as a repeated call does."""


class LineWitnesses(storage.Model):
    line: Witness | None = None
    branches: tuple[Witness | None, ...] = ()
    first_goal: int | None = None
    """The line's bit in a set of goals. Each branch has two after it: executed, and taken."""

    def goal(self, branch: int | None) -> int:
        if self.first_goal is None:
            return 0
        return 1 << self.first_goal + (0 if branch is None else 2 + 2 * branch)


class Cause(storage.Model):
    """Why code did not run. The detail is a chip, the runtime call that failed, or a log level."""

    kind: CauseKind
    detail: str = ""


class Experiment(storage.Model):
    cause: Cause
    goals: str


class Launches(storage.Model):
    """What the search from the OpDef reached."""

    accepted: dict[str, bool]
    """For each type, whether shape inference and tiling accepted any launch."""
    candidates: int
    kept: int
    total: Counts
    """Of shape inference and tiling, by the kept launches."""
    files: dict[str, Counts]
    kernel_runs: int = 0
    kernels_compiled: int = 0
    kernels_passed_over: int = 0
    """Pairs of dtypes and key that tiling chose, and for which there was no compile left."""
    kernel_total: Counts | None = None
    """None if no kernel ran."""
    compiled_kernel_lines: Count | None = None
    """Without the lines that only other dtypes and keys have."""
    explanations: tuple[str, ...] = ()


class SearchResult(ExperimentRecord):
    format: int = 3
    searched: Searched
    seed: int
    candidates: int
    seconds: float
    total: Counts
    counts: dict[str, Counts] = Field(default_factory=dict)
    accepted: dict[str, bool] = Field(default_factory=dict)
    """For each API, whether any call of it was accepted."""
    calls: tuple[Call, ...]
    runtime_faults: tuple[Call, ...] = ()
    """Calls that stopped inside the host runtime, for which the operator is not to blame."""
    apart: tuple[Call, ...] = ()
    """Findings with a `doubt`. They are not among `findings`, and never gate."""
    launches: Launches | None = None
    gone: tuple[str, ...] = ()
    """The notes of the last search's findings whose calls no longer fail."""
    files: dict[str, dict[int, LineWitnesses]]
    experiments: tuple[Experiment, ...] | None = None
    """None if the causes of what stays uncovered were not looked for."""
    folder: Path = Field(Path(), exclude=True)

    @property
    def findings(self) -> list[Call]:
        return [call for call in self.calls if call.kind != "case"]

    @property
    def shortfalls(self) -> list[str]:
        """What a reader of its findings should know that it did not try, or did not judge."""
        accepted = self.accepted | (self.launches.accepted if self.launches else {})
        never = [name for name, was in accepted.items() if not was]
        return [
            *([f"No call of {', '.join(never)} was accepted."] if never else []),
            *(self.launches.explanations if self.launches else ()),
            *([f"Findings that may not be valid: {len(self.apart)}."] if self.apart else []),
        ]

    def cause_of(self, goal: int) -> Cause | None:
        if self.experiments is None or not goal:
            return None
        found = (one.cause for one in self.experiments if int(one.goals, 16) & goal)
        return next(found, Cause(kind="unknown"))

    def fits(self, run: Run) -> bool:
        searched = self.searched
        if (searched.soc, searched.compiler) != (run.soc, run.compiler):
            return False
        whole = run.target == ON_CPU or all(file.path in self.files for file in run.files)
        return (whole or not self.build_key) and self.fits_build(run, searched.sources)


def result_folder(artifacts: Path, operator: str, key: str) -> Path:
    return artifacts / "search" / f"{operator}-{key[:12]}"


def newest_first(artifacts: Path, operator: str) -> list[Path]:
    """The results of its searches, whatever they were built from."""
    stored = artifacts.glob(f"search/{operator}-*/{RESULT_FILE}")
    return sorted(stored, key=lambda path: -path.stat().st_mtime)


def result_for(run: Run, artifacts: Path) -> SearchResult | None:
    """The last search of the sources, chip and compiler that the run measured."""
    own = result_folder(artifacts, run.operator, build_key(run)) / RESULT_FILE
    for path in [own] if own.exists() else newest_first(artifacts, run.operator):
        result = storage.load_record(path, SearchResult)
        if result.fits(run):
            return result.replace(folder=path.parent)
    return None


def finding_count(run: Run, artifacts: Path) -> int | None:
    """None if the run's build was not searched."""
    result = result_for(run, artifacts)
    return len(result.findings) if result else None
