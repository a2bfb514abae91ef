"""Every opcov command as a nox session. A noxfile needs only to import this module."""

import argparse
import sys
from pathlib import Path

import nox

from opcov.cli import program as cli
from opcov.cli.options import COMMANDS
from opcov.support import errors

STAGES = ["build", "install", "run", "coverage"]
_USE_THE_RUN = ["report", "package", "gaps", "declare"]
# Failed cases block nothing, so nox's stop_on_first_error is too blunt.
_broken_stages: list[str] = []


def _register(name: str) -> None:
    def session(session: nox.Session) -> None:
        if _broken_stages and name in STAGES + _USE_THE_RUN:
            session.error(f"not run, since `{_broken_stages[0]}` could not do its work")
        status = errors.COULD_NOT_WORK
        try:
            status = cli.execute(name, _parse(name, session.posargs), Path(session.invoked_from))
        finally:
            if status == errors.COULD_NOT_WORK and name in ["patch", "measure", *STAGES]:
                _broken_stages.append(name)
        if status == errors.INTERRUPTED:
            raise KeyboardInterrupt
        if status:
            session.error(f"opcov {name} ended with status {status}")

    session.__doc__ = COMMANDS[name]
    nox.session(name=name, venv_backend="none", default=name in STAGES)(session)


def _parse(name: str, words: list[str]) -> argparse.Namespace:
    """All sessions get the same words, so each passes over those meant for the others."""
    parser = cli.command_parser(name)
    args, unknown = parser.parse_known_intermixed_args(words)
    if not unknown:
        return args
    selected = sys.argv[1 : len(sys.argv) - len(words)]
    known = {flag for action in parser._actions for flag in action.option_strings}
    others_take_words = False
    for other in COMMANDS.keys() - {name}:
        for action in cli.command_parser(other)._actions:
            others_take_words |= other in selected and not action.option_strings
            for flag in set(action.option_strings) - known:
                known.add(flag)
                if action.nargs == 0:
                    parser.add_argument(flag, dest="ignored", action="store_true")
                else:
                    parser.add_argument(flag, dest="ignored", nargs=action.nargs)
    args, unknown = parser.parse_known_intermixed_args(words)
    if unknown and (not others_take_words or any(word.startswith("-") for word in unknown)):
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


for _name in [*STAGES, *(name for name in COMMANDS if name not in STAGES)]:
    _register(_name)
