"""One module per command, each with `add_arguments(parser)` and `main(call) -> Outcome`."""

import argparse
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Outcome:
    """`data` is what --json prints. `ok` is the verdict on work that was done."""

    data: Mapping[str, Any] = field(default_factory=dict)
    ok: bool = True


@dataclass(frozen=True)
class Invocation:
    settings: Settings
    args: argparse.Namespace
    """The command's own options."""

    def path(self, typed: str | Path) -> Path:
        """Relative paths start from where the user typed the command, under nox too."""
        return (self.settings.folder / Path(typed).expanduser()).resolve()

    def profiles(self) -> list[Profile]:
        from opcov.checkout.discovery import chosen_profiles

        return chosen_profiles(self.settings)

    def profile(self) -> Profile:
        first, *others = self.profiles()
        if others:
            raise OpcovError("This command takes one operator.", "Name one with --op.")
        return first
