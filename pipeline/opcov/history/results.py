"""What became of each operator and suite that a command was asked to measure."""

from dataclasses import dataclass
from pathlib import Path

from opcov.records.counts import Counts, add_up
from opcov.records.kernels import not_included
from opcov.records.runs import Run, SuiteName
from opcov.stages.measuring import Unrun

SUITE_TITLES: dict[SuiteName, str] = {
    "system": "System tests",
    "unit": "Unit tests",
    "st": "Rows of tests/st",
}


@dataclass(frozen=True)
class Result:
    operator: str
    folder: str
    """From the checkout's root, such as math/abs."""
    suite: SuiteName = "system"
    run: Run | None = None
    problem: str = ""
    """Why there is no score."""
    idle: bool = False
    """There was nothing to run, which is no failure."""
    unrun: Unrun | None = None
    other_soc: str | None = None
    """Set if a change needed this chip as well as the operator's default one."""
    missed_gates: tuple[str, ...] = ()
    findings: int | None = None
    """Of the last search. None if there was none."""

    @property
    def title(self) -> str:
        return f"{self._place} ({', '.join(filter(None, [self.suite, self.other_soc]))})"

    @property
    def words(self) -> list[str]:
        """What tells it from the others, for the names of files and test classes."""
        return [*self._place.split("/"), self.suite, *filter(None, [self.other_soc])]

    @property
    def _place(self) -> str:
        """A project that is one operator has no folder to name."""
        return self.operator if self.folder == "." else self.folder

    @property
    def scored_run(self) -> Run | None:
        """The run, if it has line data."""
        run = self.run
        return run if run and any(file.counts for file in run.files + run.unscored) else None

    @property
    def counts(self) -> Counts | None:
        if self.run:
            return self.run.total if self.run.scored else None
        return self.unrun.counts if self.unrun else None

    @property
    def kernel_counts(self) -> Counts | None:
        if self.run:
            return self.run.kernel_total
        files = self.unrun.kernels.files if self.unrun else ()
        return add_up(file.counts for file in files) if files else None

    @property
    def failed(self) -> bool:
        """Whether a test ran and did not pass."""
        return bool(self.run and not (self.run.outcome and self.run.outcome.ok))

    @property
    def notes(self) -> tuple[str, ...]:
        """What its run left out or excused."""
        if (run := self.run) is None:
            return ()
        findings = (
            f"Finding, which fails nothing ({finding.why_harmless}): {finding}"
            for finding, _ in run.findings_by_fault()
            if not finding.fails
        )
        beyond = (
            f"Its kernel is not counted: {reason}."
            for reason in dict.fromkeys(run.kernels_left_out.values())
            if not run.kernel_files and reason != not_included(run.soc)
        )
        return (
            *findings,
            *beyond,
            *run.remarks,
            *(run.outcome.explanations if run.outcome else ()),
        )


def without_folders(text: str, *folders: Path | None) -> str:
    """For reports, which are read on other machines. Paths then start at the nearest folder."""
    for folder in sorted(filter(None, folders), key=lambda one: -len(one.parts)):
        if folder.name:
            text = text.replace(str(folder), folder.name)
    return text
