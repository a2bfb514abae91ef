"""The `opcov` command: parse, call, and turn the result into an exit status."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from opcov import __version__
from opcov.cli import commands
from opcov.support import errors


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in commands.COMMANDS:
        _top_parser().parse_args(words or ["--help"])
    from opcov.cli.flags import command_parser

    given = command_parser(words[0]).parse_intermixed_args(words[1:])
    return execute(words[0], vars(given), Path.cwd())


def execute(name: str, given: Mapping[str, Any], folder: Path, *, alone: bool = True) -> int:
    from opcov.cli import flags, suggestions
    from opcov.records.settings import from_folder, load_settings
    from opcov.stages.invocation import Invocation
    from opcov.support import console, storage

    # Leave by the same door as Ctrl-C, so that the checkout is restored at once.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # As under nohup.
            signal.signal(ending, signal.default_int_handler)
    shared = {key: value for key, value in given.items() if key in flags.shared(name)}
    model = flags.own_options(name)
    own = {key: value for key, value in given.items() if key in model.model_fields}
    as_json = "json" in shared
    complete = partial(suggestions.completed, typed=shared)
    try:
        settings = load_settings(folder, shared)
        as_json = settings.json_output
        if (settings.dry_run or "dry_run" in given) and "dry_run" not in flags.shared(name):
            raise errors.OpcovError(f"`{name}` has no dry run.", "Use --dry-run with the stages.")
        options = from_folder(storage.validate(model, own, "Command line"), folder)
        call = Invocation(settings, options, frozenset(shared), alone)
        # With --json, stdout holds one object, whatever a library may print.
        stdout = contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout)
        with stdout, console.rewriting(complete):
            outcome = commands.module(name).main(call)
        if as_json:
            console.print_json(outcome.data)
        if not outcome.complete:
            return errors.COULD_NOT_WORK
        return errors.SUCCESS if outcome.ok else errors.BAD_VERDICT
    except KeyboardInterrupt:
        console.error("Interrupted.")
        return errors.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return errors.COULD_NOT_WORK
    except errors.EXPECTED as error:
        message = complete(errors.explain(error))
    console.error(message)
    if as_json:
        console.print_json({"ok": False, "problems": [message]})
    return errors.COULD_NOT_WORK


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "opcov",
        usage="opcov COMMAND [OPTIONS]",
        description=f"Build, run and score tests of CANN operators.\n\n{commands.listing()}",
        epilog="`opcov COMMAND --help` lists that command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"opcov {__version__}")
    parser.add_argument("command", choices=commands.COMMANDS, help=argparse.SUPPRESS)
    return parser
