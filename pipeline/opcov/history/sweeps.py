"""One suite's figures for many operators. Those of `--op all` are kept in `artifacts/sweeps/`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from pathlib import Path

from opcov.history.results import SUITE_TITLES, Result
from opcov.history.series import change
from opcov.records.counts import Counts, add_up
from opcov.records.runs import Revision, Run, SuiteName, TestOutcome
from opcov.stages.keys import Setup
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.text import visible


class Row(storage.Model):
    operator: str
    folder: str
    run: str | None = None
    soc: str = ""
    counts: Counts | None = None
    """None if nothing was built. Code that no test gave a score counts as not covered."""
    kernel: Counts | None = None
    """None if it has no kernel that `host` can run."""
    passed: int = 0
    verified: int = 0
    """Cases that passed, and whose launches matched the golden."""
    kernel_findings: int = 0
    """Faults, each counted once for all its cases."""
    failed: int = 0
    unverified: int = 0
    findings: int | None = None
    """Of the last search. None if there was none."""
    problem: str = ""
    """Why it has no run, or what cut its test short."""
    idle: bool = False

    @property
    def failures(self) -> int:
        """A crash, or a test that did not build or left no score, is one at least."""
        return self.failed or int(bool(self.problem) and not self.idle)

    @property
    def troubled(self) -> bool:
        return bool(self.failures or self.findings or self.kernel_findings)


class SweepSetup(storage.Model):
    """Sweeps are comparable when all of this is equal."""

    repository: str
    suite: SuiteName
    target: str
    soc: str | None
    """None where each operator has its default."""
    compiler: str
    toolkit: str
    options: tuple[str, ...]

    def __str__(self) -> str:
        what = f"{SUITE_TITLES[self.suite]} of {self.repository}"
        place = f"{what} on {self.target}" if self.target else what
        return ", ".join(filter(None, [place, self.soc, self.compiler, *self.options]))


class Sweep(storage.Record):
    created: datetime
    setup: SweepSetup
    revision: Revision | None
    rows: tuple[Row, ...]

    @property
    def id(self) -> str:
        return f"{self.created:%Y%m%d-%H%M%S-%f}-{self.setup.suite}"

    @property
    def measured(self) -> dict[str, Counts]:
        return {row.folder: row.counts for row in self.rows if row.counts}

    @property
    def total(self) -> Counts:
        return add_up(self.measured.values())

    @property
    def kernels(self) -> dict[str, Counts]:
        return {row.folder: row.kernel for row in self.rows if row.kernel}

    @property
    def kernel_total(self) -> Counts | None:
        return add_up(self.kernels.values()) if self.kernels else None

    @property
    def untested(self) -> int:
        """How many count as 0 because no test gave them a score."""
        return sum(1 for row in self.rows if row.counts and not row.run)

    @property
    def extent(self) -> str:
        extent = f"{len(self.measured)} of {len(self.rows)} operators"
        return f"{extent}, {self.untested} untested" if self.untested else extent

    def changes_since(self, before: "Sweep | None") -> list[str]:
        """Over the operators that both measured, so that a failed build passes for no change."""
        return _changes(before.measured if before else {}, self.measured)

    def kernel_change(self, before: "Sweep | None") -> str:
        """In lines."""
        return next(iter(_changes(before.kernels if before else {}, self.kernels)), "")


def _changes(was: dict[str, Counts], now: dict[str, Counts]) -> list[str]:
    both = was.keys() & now.keys()
    totals = (add_up(side[folder] for folder in both).each() for side in (was, now))
    return list(map(change, *totals)) if both else []


def sweep_of(results: Sequence[Result], soc: str | None) -> Sweep:
    """`results` are of one suite."""
    runs = [result.run for result in results if result.run]
    setups = list(map(Setup.of, runs))
    shared = [set(one.options) for one in setups]
    setup = SweepSetup(
        repository=_commonest("the sample" if run.sample else run.repo.name for run in runs)
        or "the checkout",
        suite=results[0].suite,
        target=_commonest(run.target for run in runs),
        soc=soc,
        compiler=_commonest(one.compiler for one in setups),
        toolkit=_commonest(run.toolkit for run in runs),
        options=tuple(sorted(set.intersection(*shared))) if shared else (),
    )
    revisions = [run.operator_revision for run in runs if run.operator_revision]
    return Sweep(
        created=datetime.now(timezone.utc),
        setup=setup,
        revision=max(revisions, key=lambda one: (one.depth, one.dirty), default=None),
        rows=tuple(sorted(map(_row, results), key=lambda row: row.folder)),
    )


def _commonest(values: Iterable[str]) -> str:
    return next((value for value, _ in Counter(values).most_common(1)), "")


def _row(result: Result) -> Row:
    run = result.run
    outcome = (run and run.outcome) or TestOutcome()
    return Row(
        operator=result.operator,
        folder=result.folder,
        run=run.id if run else None,
        soc=run.soc if run else "",
        counts=result.counts,
        kernel=result.kernel_counts,
        passed=outcome.passed,
        verified=outcome.verified,
        kernel_findings=len(run.findings_by_fault()) if run else 0,
        failed=outcome.failed,
        unverified=outcome.unverified,
        findings=result.findings,
        problem=visible(result.problem or (_trouble(run) if run else "Not measured.")),
        idle=result.idle or bool(run and not run.files and not result.problem and outcome.ok),
    )


def _trouble(run: Run) -> str:
    outcome = run.outcome
    if outcome and outcome.stop:
        return f"Partial. {outcome.stop.description}"
    if outcome and not outcome.ok and not outcome.failed:
        return f"The test exited with {outcome.exit_status}."
    return "" if run.scored else "It has no scored source."


def stored_sweeps(artifacts: Path, events: Events) -> list[Sweep]:
    """Oldest first."""
    found = []
    for path in sorted(artifacts.glob("sweeps/*.json")):
        try:
            found.append(storage.load_record(path, Sweep))
        except OpcovError as error:
            events.warn(f"Skipped a sweep. {error.cause}")
    return found


def per_commit(sweeps: Sequence[Sweep]) -> list[Sweep]:
    """The newest sweep of each commit, and of local changes on it, in the order of the commits."""
    newest = {sweep.revision or sweep.created: sweep for sweep in sweeps}
    return sorted(
        newest.values(),
        key=lambda s: (s.revision.committed, s.revision.depth) if s.revision else (s.created, 0),
    )


def last_sweep(sweep: Sweep, stored: Sequence[Sweep]) -> Sweep | None:
    """The comparable one before it. The same runs, scored again, are not another sweep."""
    earlier = (s for s in reversed(stored) if s.setup == sweep.setup and not _repeats(s, sweep))
    return next(earlier, None)


def store(sweep: Sweep, stored: Sequence[Sweep], artifacts: Path) -> None:
    if sweep.measured and not any(_repeats(other, sweep) for other in stored):
        storage.save_record(artifacts / "sweeps" / f"{sweep.id}.json", sweep)


def _repeats(one: Sweep, other: Sweep) -> bool:
    runs = ([row.run or row.counts for row in sweep.rows] for sweep in (one, other))
    return one.revision == other.revision and next(runs) == next(runs)
