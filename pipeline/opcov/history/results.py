"""What became of each operator and suite that a command was asked to measure."""

from dataclasses import dataclass

from opcov.records.runs import Run, SuiteName

SUITE_TITLES: dict[SuiteName, str] = {"system": "System tests", "unit": "Unit tests"}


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
    missed_gates: tuple[str, ...] = ()
    findings: int | None = None
    """Of the last search. None if there was none."""

    @property
    def scored_run(self) -> Run | None:
        """The run, if it has line data."""
        run = self.run
        return run if run and any(file.counts for file in run.files + run.unscored) else None
