"""The commands as nox sessions."""

import logging
import sys
from pathlib import Path
from typing import Any

import nox

from opcov.cli import commands, flags, program
from opcov.support import errors

STAGES = ["build", "install", "run", "coverage"]
_USE_THE_RUN = ["report", "package", "gaps", "declare"]


def register_all() -> None:
    # Failed cases block nothing, so nox's stop_on_first_error is too blunt.
    broken_stages: list[str] = []
    for name in dict.fromkeys([*STAGES, *commands.COMMANDS]):
        _register(name, broken_stages)


def _register(name: str, broken_stages: list[str]) -> None:
    def session(session: nox.Session) -> None:
        if broken_stages and name in STAGES + _USE_THE_RUN:
            session.error(f"not run, since `{broken_stages[0]}` could not do its work")
        status = errors.COULD_NOT_WORK
        logging.disable(logging.INFO)  # nox would print every library's debugging lines.
        try:
            words = session.posargs
            selected = commands.COMMANDS.keys() & sys.argv[1 : len(sys.argv) - len(words)]
            given = _parse(name, words, selected)
            status = program.execute(
                name, given, Path(session.invoked_from), alone=selected == {name}
            )
        finally:
            logging.disable(logging.NOTSET)
            if status == errors.COULD_NOT_WORK and name in ["patch", "measure", *STAGES]:
                broken_stages.append(name)
        if status == errors.INTERRUPTED:
            raise KeyboardInterrupt
        if status:
            session.error(f"opcov {name} ended with status {status}")

    session.__doc__ = commands.summary(name)
    nox.session(name=name, venv_backend="none", default=name in STAGES)(session)


def _parse(name: str, words: list[str], selected: set[str]) -> dict[str, Any]:
    """All sessions get the same words, so each passes over those meant for the others."""
    given, unknown = flags.command_parser(name, [flags.SETTINGS]).parse_known_intermixed_args(words)
    if unknown:
        others = {other: flags.own_options(other).model_fields for other in commands.COMMANDS}
        parser = flags.command_parser(name, [flags.SETTINGS, *others.values()])
        given, unknown = parser.parse_known_intermixed_args(words)
        takers = [f for other in selected - {name} for f in others[other].values()]
        meant_for_others = any(map(flags.is_argument, takers))
        if unknown and (not meant_for_others or any(word.startswith("-") for word in unknown)):
            parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    # A dry run must never become a real one for a session that has none.
    return vars(given) | ({"dry_run": True} if "--dry-run" in words else {})
