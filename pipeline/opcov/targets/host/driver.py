"""All that `host` compiles, in a process of its own, so that no compiler outlives an interrupt.

kit/build.sh checks its flags, and passes them on in full.
"""

import argparse
import gzip
import os
import platform
import shlex
import shutil
import sys
import tarfile
from pathlib import Path

from opcov.projects.kinds import project_at
from opcov.projects.project import PROGRAMS
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.targets import machine
from opcov.targets.host import compile_commands, debugger, sanitizers
from opcov.targets.host.compiling import Builder
from opcov.targets.host.devkit import checked_devkit
from opcov.targets.host.kernels.package import KernelPackage
from opcov.targets.host.libraries import Libraries
from opcov.targets.host.opbase import find_opbase
from opcov.targets.host.recipe import COUNTERS, Recipe
from opcov.targets.host.toolkit import build_toolkit
from opcov.targets.host.unit_build import MEASURED_FLAGS, UnitBuild


def _unit_tests(flags: argparse.Namespace) -> None:
    builder, recipe = _tools(flags.j, MEASURED_FLAGS)
    sources = recipe.project.sources(flags.unit, flags.soc)
    selection = {program: paths for program in PROGRAMS if (paths := getattr(flags, program))}
    kernel = recipe.project.kernel_tests(flags.unit, flags.soc) if flags.op_kernel else None
    with compile_commands.written_after(builder, recipe, [sources]):
        UnitBuild(Libraries(builder, recipe, flags.soc, [sources])).build(selection, kernel)


def _package(flags: argparse.Namespace) -> None:
    builder, recipe = _tools(flags.j, ("-O2", *(COUNTERS if flags.cov == "ON" else ())))
    project = recipe.project
    operators = []
    for name in flags.ops.split(","):
        directory = project.named(name, experimental=flags.experimental == "ON")
        if directory is None:
            raise OpcovError(f"Specified ops {name} not found in {project.root}")
        operators.append(project.sources(directory, flags.soc, flags.tiling_dir or None))

    wanted = not os.environ.get("OPCOV_NO_KERNELS")
    kernels = KernelPackage(builder, recipe, flags.soc, flags.j) if wanted else None
    with compile_commands.written_after(builder, recipe, operators):
        stage = Libraries(builder, recipe, flags.soc, operators, kernels).build()
    compile_commands.keep_api_headers(builder.folder, stage / "op_api/include")
    name = f"cann-ops-{project.name}-{flags.vendor}_linux-{platform.machine()}.run"
    _pack(stage, f"{flags.vendor}_{project.name}", Path("build_out", name))


def _tools(jobs: int, measured_flags: tuple[str, ...]) -> tuple[Builder, Recipe]:
    project = project_at(Path(os.environ["OPCOV_SOURCE_DIR"]).absolute())
    named, devkit = os.environ.get("OPCOV_OPBASE"), os.environ.get("OPCOV_DEVKIT")
    if os.environ.get("OPCOV_SANITIZERS"):
        measured_flags += sanitizers.FLAGS
    if os.environ.get("OPCOV_DEBUG"):
        measured_flags += debugger.FLAGS
    recipe = Recipe(
        project,
        Path(os.environ["ASCEND_HOME_PATH"]).absolute(),
        (*measured_flags, *shlex.split(os.environ.get("OPCOV_EXTRA_CXXFLAGS", ""))),
        opbase=find_opbase(project.root, Path(named).absolute()) if named else None,
        devkit=checked_devkit(Path(devkit).absolute()) if devkit else None,
    )
    compiler = machine.find_compiler("g++")
    return Builder(compiler, Path("build").absolute(), recipe.places, jobs, _say), recipe


def _pack(stage: Path, vendor: str, package: Path) -> None:
    """Dates and owners are fixed, so that the same libraries give the same package."""

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.mtime = member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    scripts, archive = resources.HOSTKIT / "driver", stage.with_suffix(".tar")
    (stage / "scripts").mkdir()
    shutil.copyfile(scripts / "uninstall.sh", stage / "scripts/uninstall.sh")
    with tarfile.open(archive, "w") as tar:
        tar.add(stage, ".", filter=anonymous)
    installer = (scripts / "installer.sh").read_bytes().replace(b"@VENDOR@", vendor.encode())
    storage.write_atomically(package, installer + gzip.compress(archive.read_bytes(), 1, mtime=0))
    archive.unlink()
    storage.remove_tree(stage)
    package.chmod(0o755)


def _say(text: str) -> None:
    """The driver's output is the build's log."""
    os.write(sys.stdout.fileno(), os.fsencode(f"{text}\n"))


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("-j", type=int)
    for name in ("toolkit", "unit", "ops", "soc", "vendor", "cov", "experimental", "tiling_dir"):
        parser.add_argument(f"--{name}")
    for program in PROGRAMS:
        parser.add_argument(f"--{program}", type=Path, action="append")
    parser.add_argument("--op_kernel", action="store_true")
    flags = parser.parse_args()
    try:
        if flags.toolkit:
            build_toolkit(
                Path(flags.toolkit).absolute(), machine.find_compiler("g++"), flags.j, _say
            )
        elif flags.unit:
            _unit_tests(flags)
        else:
            _package(flags)
    except OpcovError as error:
        _say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
