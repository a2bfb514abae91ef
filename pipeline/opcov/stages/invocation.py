"""What a command gets and gives back.

A command is a module `FEATURE/NAME_command.py` with `SHARED`, the settings that it takes as flags;
`Options`, a model of its own flags if it has any; and `main(call) -> Outcome`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from typing_extensions import TypeVar

from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events
from opcov.support.text import command_line


@dataclass(frozen=True)
class Outcome:
    """`data` is what --json prints. `ok` is the verdict on work that was done."""

    data: Mapping[str, Any] = field(default_factory=dict)
    ok: bool = True
    complete: bool = True
    """False if some of the work could not be done."""


OwnOptions = TypeVar("OwnOptions", default=Any, covariant=True)


@dataclass(frozen=True)
class Invocation(Generic[OwnOptions]):
    settings: Settings
    options: OwnOptions
    typed: frozenset[str] = frozenset()
    """The settings that were given as flags."""
    alone: bool = True
    """False under nox, where a flag may be meant for another session."""

    def output(self, *suffixes: str) -> Path | None:
        """`output` is shared, so a page must not land on the file meant for `generate`."""
        output = self.settings.output
        if output is None or output.suffix.lower() in suffixes:
            return output
        if self.alone and "output" in self.typed:
            raise OpcovError(
                f"--output {output.name} does not end in {' or '.join(suffixes)}.",
                "Give it that ending, which says what this command writes.",
            )
        return None

    def path(self, typed: str | Path) -> Path:
        """Relative paths start from where the user typed the command, under nox too."""
        return (self.settings.folder / Path(typed).expanduser()).resolve()

    def suggested(self, command: str, **flags: object) -> str:
        """For a message. As that is printed, the command gains the flags that were typed."""
        return command_line(command, self.settings.folder, **flags)

    def profiles(self) -> list[Profile]:
        from opcov.projects.discovery import chosen_profiles

        return chosen_profiles(self.settings)

    def profile(self) -> Profile:
        first, *others = self.profiles()
        if others:
            raise OpcovError("This command takes one operator.", "Name one with --op.")
        return first


def for_each(works: Sequence[tuple[str, Callable[[], Outcome]]], events: Events) -> Outcome:
    """Each operator's name and work. One operator's failure does not stop the others."""
    if len(works) == 1:
        return works[0][1]()
    outcomes = []
    for operator, work in works:
        try:
            outcomes.append(work())
        except OpcovError as error:
            events.warn(f"No result for {operator}. {error}")
            data = {"operator": operator, "problems": [str(error)]}
            outcomes.append(Outcome(data, complete=isinstance(error, NothingToRunError)))
    return Outcome(
        {"operators": [outcome.data for outcome in outcomes]},
        ok=all(outcome.ok for outcome in outcomes),
        complete=all(outcome.complete for outcome in outcomes),
    )
