"""`build.sh -u` for `host`: a process of its own, so that no compiler outlives an interrupt."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from opcov.checkout.repository import Repository
from opcov.checkout.sources import read_sources
from opcov.checkout.unit_tests import PROGRAMS, Selection
from opcov.support import resources
from opcov.support.errors import OpcovError
from opcov.support.process import Command
from opcov.targets import Target, machine
from opcov.targets.host.compiling import Builder
from opcov.targets.host.libraries import Libraries
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.unit_build import MEASURED_FLAGS, UnitBuild


def build_call(target: Target, directory: str, soc: str, selection: Selection) -> Command:
    tests = [f"--{program}={path}" for program, paths in selection.items() for path in paths]
    argv = [sys.executable, "-m", __spec__.name, directory, soc, f"-j{target.jobs or 1}", *tests]
    package = {"PYTHONPATH": str(resources.PACKAGE.parent)}
    return Command(argv, target.home, {**target.environment(), **package})


def _build(flags: argparse.Namespace) -> None:
    repository = Repository(Path(os.environ["OPCOV_SOURCE_DIR"]))
    opbase = os.environ.get("OPCOV_OPBASE")
    recipe = Recipe(
        repository,
        Path(os.environ["ASCEND_HOME_PATH"]),
        (*MEASURED_FLAGS, *shlex.split(os.environ.get("OPCOV_EXTRA_CXXFLAGS", ""))),
        opbase=Path(opbase) if opbase else None,
    )
    compiler = machine.find_compiler("g++")
    builder = Builder(compiler, Path("build").absolute(), recipe.places, flags.j, _say)
    sources = read_sources(repository, flags.directory, flags.soc)
    selection = {program: paths for program in PROGRAMS if (paths := getattr(flags, program))}
    UnitBuild(Libraries(builder, recipe, flags.soc, [sources])).build(selection)


def _say(text: str) -> None:
    os.write(sys.stdout.fileno(), os.fsencode(f"{text}\n"))


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("directory")
    parser.add_argument("soc")
    parser.add_argument("-j", type=int)
    for program in PROGRAMS:
        parser.add_argument(f"--{program}", type=Path, action="append")
    try:
        _build(parser.parse_args())
    except OpcovError as error:
        _say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
