"""The record of one run: `artifacts/runs/<id>/`."""

from collections.abc import Callable, Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from opcov.records import upgrades
from opcov.records.counts import Count, Counts, add_up
from opcov.records.findings import Finding, Launches
from opcov.records.profiles import Layer
from opcov.records.settings import TargetName
from opcov.support import storage
from opcov.support.errors import OpcovError

MANIFEST = "manifest.json"
RESULTS = "results.json"
INPUTS = "inputs.json"
SuiteName = Literal["system", "unit", "st"]
Moving = Literal["tests", "operator"]
Verdict = Literal["PASS", "FAIL", "XFAIL", "PLAN", "UNVERIFIED", "SKIP"]
TALLIES: dict[Verdict, str] = {
    "PASS": "passed",
    "FAIL": "failed",
    "XFAIL": "xfailed",
    "PLAN": "planned",
    "UNVERIFIED": "unverified",
    "SKIP": "skipped",
}


class _MadeByWorkers(storage.Model):
    # Built before the workers are forked, or each of them would build it again.
    model_config = ConfigDict(defer_build=False)


class StackFrame(_MadeByWorkers):
    function: str
    file: str
    line: int

    def shown(self, root: Path) -> str:
        return f"in {self.function} at {self.file.removeprefix(f'{root}/')}:{self.line}"


class CaseResult(_MadeByWorkers):
    number: int | None
    name: str
    verdict: Verdict
    detail: str
    """What follows the tag on its line."""
    stopped: bool = False
    """The case crashed or hung."""
    seconds: float | None = None
    printed: Verdict | None = None
    """The test's own verdict, where opcov replaced it for something that `host` lacks."""
    example: str = ""
    """On `host`, the name of the source file whose program printed it."""
    verified: bool = False
    """Every launch of the operator's kernel in it matched the golden."""
    findings: tuple[Finding, ...] = ()
    """In the kernels that it launched."""
    without_findings: tuple[Verdict, str] | None = None
    """If it has any, the verdict and the detail that it would have had with none."""
    errors: tuple[str, ...] = ()
    """If it failed, the first errors that the operator logged."""
    frames: tuple[StackFrame, ...] = ()
    """If it was stopped, as for `Stop`."""
    tilings: tuple[str, ...] = ()
    """With --only, what each tiling decided."""

    def clues(self, root: Path) -> list[str]:
        return [*self.errors, *(frame.shown(root) for frame in self.frames)]


class Stop(_MadeByWorkers):
    """Why a test program did not reach its end."""

    reason: Literal["timeout", "signal"]
    signal: str | None = None
    description: str
    last_case: str | None = None
    last_case_number: int | None = None
    frames: tuple[StackFrame, ...] = ()
    """Those in the operator's and the test's own sources, from the innermost."""


class TestOutcome(_MadeByWorkers):
    __test__ = False

    exit_status: int = 0
    status_excused: bool = False
    """The exit status is not 0 only because of unverified cases, or of declared failures."""
    examples: tuple[str, ...] = ()
    passed: int = 0
    failed: int = 0
    xfailed: int = 0
    planned: int = 0
    unverified: int = 0
    """Cases whose values nothing could judge: neither passed nor failed."""
    verified: int = 0
    """Cases that passed, and whose launches matched the golden."""
    skipped: int = 0
    stop: Stop | None = None
    explanations: tuple[str, ...] = ()
    unselected: tuple[str, ...] = ()
    """Test files that CMake passed over, by path from the checkout's root."""
    launches: tuple[Launches, ...] = ()
    """On `host`, what gave the values of each launch: a kernel, a model or nothing."""
    lacking: tuple[str, ...] = ()
    """Calls of the toolkit that `host` does not have, and at which host code stopped."""
    finding_count: int = 0
    """The findings themselves are with their cases."""
    seconds: float = 0
    cases: tuple[CaseResult, ...] = Field((), exclude=True)
    """Stored apart from the manifest; see `Run.case_results`."""

    @property
    def ok(self) -> bool:
        return (self.exit_status == 0 or self.status_excused) and not self.failed and not self.stop

    def judged(self, judge: Callable[[CaseResult], CaseResult]) -> "TestOutcome":
        """With each case as `judge` returns it. The tallies also count cases that were not kept."""
        cases = tuple(map(judge, self.cases))
        tallies = self.model_dump(include={*TALLIES.values(), "verified"})
        for before, after in zip(self.cases, cases, strict=True):
            tallies[TALLIES[before.verdict]] -= 1
            tallies[TALLIES[after.verdict]] += 1
            if before.verified:
                tallies["verified"] += (after.verdict == "PASS") - (before.verdict == "PASS")
        return self.replace(cases=cases, **tallies)


class Results(storage.Record):
    format: int = 2
    cases: tuple[CaseResult, ...]


class Inputs(storage.Record):
    """The digest of each file that went into a run. None stands for a file that was absent."""

    sources: dict[str, str | None]
    """What the build read, by path from the checkout's root."""
    tests: dict[str, str | None] = Field(default_factory=dict)
    """What the test was made from, by absolute path."""


class Revision(storage.Model):
    commit: str
    dirty: bool = False
    subject: str = ""
    committed: datetime
    depth: int
    """The number of its ancestors, which orders commits made in the same second."""


class ScoredFile(storage.Model):
    path: str
    layer: Layer
    sha256: str
    object: str
    """Its place under `build/`, without `.gcno` or `.gcda`."""
    counters_sha256: str | None
    """None if the file never ran."""
    counts: Counts | None = None
    calls: Count | None = None
    """Calls executed, which the contest does not score."""


class KernelFile(storage.Model):
    path: str
    counts: Counts


class Run(storage.Record):
    format: int = 2
    id: str
    created: datetime
    operator: str
    title: str
    target: TargetName
    soc: str
    repo: Path
    sample: bool = False
    compiler: str
    machine: str
    toolkit: str
    fault: str | None = None
    suite: SuiteName = "system"
    options: dict[str, str] = Field(default_factory=dict)
    """Whatever else could change the figures, where it is not the default: flags, opbase..."""
    commands: tuple[str, ...] = ()
    """The driver's calls that repeat the run by hand."""
    remarks: tuple[str, ...] = ()
    """What a reader must know about these figures, such as sources that were left out."""
    revision: Revision | None
    """Of the repository that holds the test or cases."""
    operator_revision: Revision | None
    test_origin: Path
    """The test or case file that the user named."""
    test_label: str = ""
    """See `test_name`. Empty in format 1."""
    test_origin_sha256: str
    test_sha256: str
    sources: str
    """A fingerprint of all that the build read, headers included."""
    build: str = ""
    """See `keys.build_key`. Empty in format 1."""
    outcome: TestOutcome | None
    """None for counters taken from a build that was made and run by hand."""
    files: tuple[ScoredFile, ...]
    unscored: tuple[ScoredFile, ...] = ()
    """The operator's other instrumented sources. They count for changed lines only."""
    kernel_files: tuple[KernelFile, ...] = ()
    """The operator's own kernel, which is counted apart from the host code."""
    kernels_left_out: dict[str, str] = Field(default_factory=dict)
    """Its kernel files that are for another chip or beyond `host`, each with the reason."""
    backfilled: Moving | None = None
    pruned: bool = False
    folder: Path = Field(Path(), exclude=True)

    @property
    def partial(self) -> bool:
        return bool(self.outcome and self.outcome.stop)

    @property
    def test_name(self) -> str:
        """The same for every version of one test, on any machine."""
        return self.test_label or upgrades.test_name(self.test_origin, self.operator)

    @property
    def scored(self) -> bool:
        return bool(self.files) and all(file.counts for file in self.files)

    @property
    def total(self) -> Counts:
        return add_up(file.counts for file in self.files if file.counts)

    @property
    def kernel_total(self) -> Counts | None:
        return add_up(file.counts for file in self.kernel_files) if self.kernel_files else None

    def layers(self) -> dict[Layer, Counts]:
        return {
            layer: add_up(f.counts for f in self.files if f.counts and f.layer == layer)
            for layer in dict.fromkeys(file.layer for file in self.files)
        }

    @property
    def test_source(self) -> Path:
        # Not under examples/, where build.sh would find it.
        return self.folder / f"test_aclnn_{self.operator}.cpp"

    @property
    def cases_file(self) -> Path:
        """The cases of a generated test, with matrices and declarations applied."""
        return self.folder / "cases.yaml"

    def gcno(self, file: ScoredFile) -> Path:
        return self.folder / "build" / f"{file.object}.gcno"

    def gcda(self, file: ScoredFile) -> Path:
        return self.folder / "build" / f"{file.object}.gcda"

    def inputs(self) -> Inputs:
        path = self.folder / INPUTS
        if path.exists():
            return storage.load_record(path, Inputs)
        return Inputs(  # Of a pruned run, or one in format 1, this much is known.
            sources={file.path: file.sha256 for file in self.files},
            tests={str(self.test_origin): self.test_origin_sha256},
        )

    def case_results(self) -> tuple[CaseResult, ...]:
        path = self.folder / RESULTS
        return storage.load_record(path, Results).cases if path.exists() else ()

    def findings(self) -> list[tuple[CaseResult, Finding]]:
        cases = self.case_results() if self.outcome and self.outcome.finding_count else ()
        return [(case, finding) for case in cases for finding in case.findings]

    def findings_by_fault(self) -> list[tuple[Finding, list[str]]]:
        """One finding for each fault, with the names of its cases. Those that fail come first."""
        grouped: dict[tuple[str, str], tuple[Finding, list[str]]] = {}
        for case, one in self.findings():
            grouped.setdefault((one.signature, one.excuse), (one, []))[1].append(case.name)
        return sorted(grouped.values(), key=lambda group: not group[0].fails)

    def save(self, **changes: Any) -> "Run":
        """Write the manifest, which is what makes a run exist."""
        run = self.replace(**changes)
        storage.save_record(run.folder / MANIFEST, run)
        return run


def new_run_folder(artifacts: Path) -> Path:
    now = datetime.now(timezone.utc)
    folder = artifacts / "runs" / f"{now:%Y%m%d-%H%M%S-%f}"
    storage.prepare_artifacts(artifacts)
    try:
        folder.mkdir(parents=True)
    except FileExistsError:  # Another job took this microsecond.
        return new_run_folder(artifacts)
    return folder


def run_in(folder: Path) -> Run:
    return load_run(folder.parents[1], folder.name)


def load_run(artifacts: Path, run_id: str) -> Run:
    folder = artifacts / "runs" / Path(run_id).name
    if not (folder / MANIFEST).is_file():
        raise OpcovError(f"There is no run {run_id} in {artifacts}.", "See `opcov history --all`.")
    return storage.load_record(folder / MANIFEST, Run).replace(folder=folder)


def newest_runs(artifacts: Path, on_unreadable: Callable[[str], None]) -> Iterator[Run]:
    """Read lazily, newest first. One damaged manifest does not hide the others."""
    for run_id in sorted((path.name for path in (artifacts / "runs").glob("*")), reverse=True):
        if (artifacts / "runs" / run_id / MANIFEST).exists():
            try:
                yield load_run(artifacts, run_id)
            except OpcovError as error:
                on_unreadable(f"Skipped a run. {error.cause}")
