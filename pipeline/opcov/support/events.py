"""How work below the command line tells what it is doing, without printing."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol


class Events(Protocol):
    """The `console` module is one."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def progress(self, text: str) -> contextlib.AbstractContextManager[Callable[[str], None]]:
        """Announce a long step. The function that it yields updates the step's status."""


@dataclass
class Collected:
    """Events kept for later, as of a job among many."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def warn(self, text: str) -> None:
        self.warnings.append(text)

    @contextlib.contextmanager
    def progress(self, text: str) -> Iterator[Callable[[str], None]]:
        self.notes.append(text)
        yield lambda status: None
