"""gdb: for `run --debug`, and to give the fields of tiling data their names."""

import os
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

VARIABLES = "-g2"
"""With this flag, a debugger knows an object's types and variables."""
FLAGS = ("-O0", VARIABLES)
_SCRIPT = Path(__file__).with_name("gdb_script.py")


def require_gdb() -> None:
    if not shutil.which("gdb"):
        raise OpcovError("--debug needs gdb.", "Install it (`apt install gdb`).")


def under_gdb(program: Command, root: Path, places: Mapping[str, Path]) -> Command:
    """Shared objects name their sources from `root`, or from the name of one of the `places`."""
    commands = [
        *(f"set substitute-path /{name} {_quoted(place)}" for name, place in places.items()),
        f"python start_session({_quoted(root)!a})",
    ]
    # What the test needs preloaded would also get into gdb.
    if preloaded := program.env.get("LD_PRELOAD"):
        commands.append(f"set exec-wrapper env LD_PRELOAD={shlex.quote(preloaded)}")
    options = (word for command in commands for word in ("-ex", command))
    started = replace(program, argv=["gdb", "-q", "-x", _SCRIPT, *options, "--args", *program.argv])
    return started.with_env({"LD_PRELOAD": os.environ.get("LD_PRELOAD")})


def tiling_fields(compiled: Path, data: str) -> str:
    """`data` is hexadecimal, and `compiled` has `VARIABLES`. Empty if it has no such struct."""
    script = f"print_tiling(bytes.fromhex({data[: 1 << 16]!r}))"
    argv: list[str | Path] = ["gdb", "-batch", "-nx", "-x", _SCRIPT, "-ex", f"python {script}"]
    return capture(Command([*argv, compiled], env={"LD_PRELOAD": None})).stdout.strip()


def _quoted(path: Path) -> str:
    return '"{}"'.format(str(path).replace("\\", "\\\\").replace('"', '\\"'))
