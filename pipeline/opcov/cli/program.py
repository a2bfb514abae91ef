"""The `opcov` command: parse, call, and turn the result into an exit status."""

import argparse
import contextlib
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from opcov.cli import options
from opcov.support import errors


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in options.COMMANDS:
        _top_parser().parse_args(words or ["--help"])
    # Leave by the same door as Ctrl-C, so that the checkout is restored at once.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    name = words[0]
    if name in ("coverage", "measure"):
        from opcov.coverage.gcovr_process import warm_up

        with contextlib.suppress(OSError, errors.OpcovError):  # It fails again where it matters.
            warm_up()
    # Imported modules are no garbage, and searching them for some is a tenth of a short command.
    gc.set_threshold(100_000)
    args = command_parser(name).parse_intermixed_args(words[1:])
    gc.freeze()
    return execute(name, args, Path.cwd())


def command_parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"opcov {name}", description=options.COMMANDS[name], allow_abbrev=False
    )
    if add_arguments := getattr(_module(name), "add_arguments", None):
        add_arguments(parser)
    options.add_shared_options(parser)
    return parser


def execute(name: str, args: argparse.Namespace, folder: Path) -> int:
    from opcov.records.settings import load_settings
    from opcov.stages.invocation import Invocation
    from opcov.support import console

    flags = {key: value for key, value in vars(args).items() if key in options.SHARED_KEYS}
    if "fail_under" in flags:
        flags["fail_under"] = dict(pair for gate in flags["fail_under"] for pair in gate.items())
    as_json = "json" in flags
    try:
        settings = load_settings(folder, flags)
        as_json = settings.json_output
        console.reserve_stdout(as_json)
        if settings.dry_run and not getattr(_module(name), "HAS_DRY_RUN", False):
            raise errors.OpcovError(f"`{name}` has no dry run.", "Use --dry-run with the stages.")
        outcome = _module(name).main(Invocation(settings, args))
        if as_json:
            console.print_json(outcome.data)
        return errors.SUCCESS if outcome.ok else errors.BAD_VERDICT
    except KeyboardInterrupt:
        console.error("Interrupted.")
        return errors.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return errors.COULD_NOT_WORK
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        message = f"{error.strerror or error}{place}.\nCheck the path, its rights and free space."
    except UnicodeEncodeError as error:
        message = f"This locale cannot spell {error.object!a}.\nSet LC_ALL=C.UTF-8."
    except errors.OpcovError as error:
        message = str(error)
    console.error(message)
    if as_json:
        console.print_json({"ok": False, "problems": [message]})
    return errors.COULD_NOT_WORK


def _module(name: str) -> ModuleType:
    (path,) = Path(__file__).parents[1].glob(f"*/{name}_command.py")
    return importlib.import_module(f"opcov.{path.parent.name}.{path.stem}")


def _top_parser() -> argparse.ArgumentParser:
    from opcov import __version__

    parser = argparse.ArgumentParser(
        "opcov",
        description="Build, run and score tests of CANN operators.",
        epilog="`opcov COMMAND --help` lists the options, which follow the command.",
    )
    parser.add_argument("--version", action="version", version=f"opcov {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in options.COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
