"""A target supplies a driver script and an environment. The pipeline does the rest."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from opcov.records.settings import TargetName
from opcov.support.events import Events
from opcov.support.process import Command


class Target(Protocol):
    @property
    def name(self) -> TargetName: ...

    @property
    def home(self) -> Path:
        """Where the driver runs, and writes build/ and build_out/."""

    @property
    def opp(self) -> Path:
        """The toolkit folder that holds vendors/."""

    @property
    def compiler(self) -> Path: ...

    @property
    def jobs(self) -> int | None:
        """None leaves the number of compiler jobs to the driver."""

    @property
    def startup_seconds(self) -> float:
        """How long the driver may take, beyond the timeout, to get a test program going."""

    def toolkit(self) -> str:
        """A description, which changes whenever the toolkit does."""

    def options(self) -> dict[str, str]:
        """Whatever else changes the figures and is not at its default, such as compiler flags."""

    def remarks(self) -> list[str]:
        """What a reader must know about the figures of the last build."""

    def environment(self) -> Mapping[str, str | None]: ...

    def prepare(self, logs: Path, events: Events) -> None:
        """Make the toolkit ready. Quick when it already is."""

    def launching_kernels(self, run: Path) -> AbstractContextManager[Mapping[str, str]]:
        """The variables with which a test runs the checkout's own kernels, where that is a choice.

        What there is to keep of them then goes into the run's folder.
        """

    def driver(self, *flags: str) -> Command: ...
