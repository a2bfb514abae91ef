"""A suite says what runs, which objects count, and how the verdicts are read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from opcov.records.profiles import Layer
from opcov.records.runs import TestOutcome
from opcov.stages.subject import Subject
from opcov.stages.system_suite import ProjectScript, SystemSuite
from opcov.stages.unit_suite import UnitSuite
from opcov.stages.workspace import Workspace
from opcov.support.errors import NothingToRunError


class Suite(Protocol):
    @property
    def packaged(self) -> bool:
        """Whether its build makes a package, which must be installed."""

    def scored_files(self) -> Mapping[str, Layer]:
        """By path from the checkout's root."""

    def compiled_tests(self) -> list[Path]:
        """The test files and folders that go into the build itself."""

    def commands(self) -> Mapping[str, str]:
        """For `build`, `install` and `run`, the call that does that stage by hand."""

    def compile(self, log: Path) -> int:
        """Leave the .gcno files and depfiles under build/, and return the exit status."""

    def subject(self) -> Subject: ...

    def execute(self, subject: Subject, folder: Path) -> TestOutcome: ...


def suite_of(ws: Workspace) -> Suite:
    named = ws.settings.test or ws.settings.cases
    if not named and ws.project.suite_flags(ws.soc_family, ws.settings.suite):
        return ProjectScript(ws)
    if ws.selection.suite == "system":
        return SystemSuite(ws)
    if ws.project.has_layers:
        return UnitSuite(ws)
    raise NothingToRunError(
        f"{ws.profile.name} has no unit tests on {ws.target.name}.", "Drop --suite."
    )
