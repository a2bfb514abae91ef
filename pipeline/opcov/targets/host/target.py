"""The `host` target: our driver and CPU runtime."""

import contextlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path

from opcov import __version__
from opcov.checkout import journal
from opcov.projects.folder_tests import FolderTest
from opcov.projects.kinds import project_at
from opcov.projects.project import Project, UnitTests
from opcov.records.jobs import Job
from opcov.records.profiles import Profile, soc_family
from opcov.records.runs import Run
from opcov.support import resources, storage
from opcov.support.cache import built_once
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events
from opcov.support.process import Command
from opcov.targets import machine
from opcov.targets.host import debugger, examples, sanitizers, unit_tools
from opcov.targets.host.compiling import CHECKOUT, Builder, BuildError
from opcov.targets.host.devkit import BUILD_HINT, checked_devkit, devkit_version
from opcov.targets.host.kernels import gtests, package
from opcov.targets.host.libraries import REMARKS, Libraries
from opcov.targets.host.op_def import OpDef, read_op_defs
from opcov.targets.host.opbase import find_opbase, version_of
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.toolkit import ROWS_PROGRAM, build_toolkit, fingerprint, platforms
from opcov.targets.host.unit_tools import HOW_TO_GET
from opcov.targets.target import (
    FOLDER_TESTS,
    Example,
    KernelGtests,
    Needs,
    Target,
    Wording,
    found,
    in_turn,
    installed,
)

_HOST_LACKS = "`host` lacks {}. Check the name; if CANN has it, use --target npu or report the gap."
_HINTS = [
    BUILD_HINT,
    *((rf"fatal error: {header}: No such file", hint) for header, hint in HOW_TO_GET.items()),
    (
        rf"fatal error: (?!{'|'.join(HOW_TO_GET)})(\S+): No such file",
        _HOST_LACKS.format("the header {}"),
    ),
    (r"undefined (?:reference to|symbol:) [`'‘]?([^'’\n]+)", _HOST_LACKS.format("the symbol {}")),
    (r"error: .((?:acl|ACL_)\w+). (?:was not declared|does not name)", _HOST_LACKS.format("{}")),
]


def host_compiler() -> Path:
    """The contest's GCC if it is installed, since totals depend on the compiler."""
    return machine.find_compiler(f"g++-{machine.CONTEST_GCC}", "g++")


def gcc_version(compiler: Path) -> tuple[int, int]:
    version = machine.gcc_release(compiler)
    if version is None or version[0] < machine.CONTEST_GCC:
        raise OpcovError(
            f"{compiler} is not g++ {machine.CONTEST_GCC} or newer, which `host` needs.",
            "Install one (`apt install g++-11`) and name it in CXX.",
        )
    return version


def _check_one_card(job: Job, project: Project) -> None:
    if project.needs_several_cards(job.profile.directory):
        raise NothingToRunError(
            f"{job.profile.name} is a multi-card operator, and `host` has one card and no HCCL.",
            "Test it on NPUs.",
        )


@dataclass(frozen=True)
class HostTarget(Target):
    source: Path
    jobs: int
    switches: Mapping[str, str | None] = field(default_factory=dict)
    named_opbase: Path | None = None
    kernels: bool = True
    sanitize: bool = False
    devkit: Path | None = None

    name = "host"
    wording = Wording(
        "a CPU model, not an NPU",
        "CPU 模型",
        stock_zh="opcov 自带的实现",
        caveat="A host result predicts the NPU's coverage; it was not measured on one.",
    )
    startup_seconds = 120
    launches_kernels = True
    hints = _HINTS

    @classmethod
    def for_job(cls, job: Job) -> Target:
        switches = {"OPCOV_HOST_SOC": job.soc, "OPCOV_HOST_FAULT": job.fault}
        switches["OPCOV_GOLDEN_PYTHON"] = job.golden_python
        switches["OPCOV_DEBUG"] = "1" if job.debug else None
        switches["OPCOV_SHOW_TILINGS"] = "1" if job.only or job.debug else None
        cores = job.cores or len(os.sched_getaffinity(0))
        return cls(
            job.work, job.root, cores, switches, job.opbase, job.kernels, job.sanitize, job.devkit
        )

    @classmethod
    def runs_sources(cls, profile: Profile) -> bool:
        return profile.host != "stock"

    @classmethod
    def accept_sample(cls, refusal: OpcovError, *, asked: bool) -> None:
        if not asked and machine.has_ascend():
            raise refusal

    @classmethod
    def chosen_soc(cls, profile: Profile, named: str | None) -> str:
        """It tells some parts of one family apart, by their number of cores."""
        soc = named or profile.host_soc or profile.soc
        return soc if soc in platforms() else soc_family(soc)

    @classmethod
    def chosen_fault(cls, named: str | None) -> str | None:
        return named or os.environ.get("OPCOV_HOST_FAULT") or None

    @classmethod
    def spare_socs(cls) -> list[str]:
        return list(platforms())

    @classmethod
    def share(cls, cores: int, jobs: int) -> tuple[int, int]:
        workers = max(1, min(cores, jobs))
        return workers, cores // workers

    @classmethod
    def check(cls, job: Job, project: Project) -> None:
        if not project.lists_sources:
            raise OpcovError(
                f"`host` cannot build {job.profile.name}, which is a {project.layout} project.",
                "Use --target npu or --target simulator, on a machine with a CANN toolkit.",
            )
        if job.soc not in platforms():
            choices = f"Choose from: {', '.join(platforms())}."
            raise OpcovError(f"`host` has no SoC {job.soc}.", choices)
        checked_devkit(job.devkit)
        if job.sanitize:
            sanitizers.address_library(host_compiler())

    @classmethod
    def gcc(cls) -> tuple[Path, tuple[int, int]]:
        compiler = host_compiler()
        return compiler, gcc_version(compiler)

    @classmethod
    def needs(cls, checkout: Path | None) -> Needs:
        wheels = {
            name: "from its wheel" if find_spec(name) else None for name in ("cmake", "gcovr")
        }
        packages = {"bash": "bash", "tar": "tar", "nm": "binutils"}
        return {
            **{name: found(wheel, f"Run `pip install {name}`.") for name, wheel in wheels.items()},
            **{name: installed(of, shutil.which(name)) for name, of in packages.items()},
        }

    @classmethod
    def unit_needs(cls, checkout: Path | None) -> Needs:
        places = {
            "googletest": unit_tools.find_googletest(checkout),
            unit_tools.JSON_HEADER: unit_tools.find_json(checkout),
            "Python.h": unit_tools.find_python_headers(),
        }
        return {name: found(place, HOW_TO_GET[name]) for name, place in places.items()}

    @property
    def opp(self) -> Path:
        return self._prefix / "opp"

    @cached_property
    def compiler(self) -> Path:
        return host_compiler()

    def toolkit(self) -> str:
        return f"opcov host runtime {__version__} ({self._kit_fingerprint[:8]})"

    @cached_property
    def opbase(self) -> Path | None:
        return find_opbase(self.source, self.named_opbase)

    def options(self) -> dict[str, str]:
        chosen = {
            "OPCOV_EXTRA_CXXFLAGS": os.environ.get("OPCOV_EXTRA_CXXFLAGS", "").strip(),
            "kernels": "" if self.kernels else "off",
            "sanitize": "on" if self.sanitize else "",
            "opbase": version_of(self.opbase) if self.opbase else "",
            "devkit": devkit_version(self.devkit) if self.devkit else "",
        }
        return {name: value for name, value in chosen.items() if value}

    def remarks(self) -> list[str]:
        path = self.home / "build" / REMARKS
        return path.read_text("utf-8").splitlines() if path.exists() else []

    def recipe(self, *own_flags: str) -> Recipe:
        """For other builds of the checkout against this runtime, after `prepare`."""
        project = project_at(self.source)
        return Recipe(project, self._prefix, own_flags, opbase=self.opbase, devkit=self.devkit)

    def variant(
        self, folder: Path, directory: str, soc: str, overlay: str | None, *own_flags: str
    ) -> Path:
        """An operator's libraries built with other flags, laid out like an installed package."""
        recipe = self.recipe(*own_flags)
        builder = Builder(self.compiler, folder, recipe.places, self.jobs)
        sources = recipe.project.sources(directory, soc, overlay)
        return Libraries(builder, recipe, soc, [sources]).build()

    def environment(self) -> dict[str, str | None]:
        return {
            "ASCEND_HOME_PATH": str(self._prefix),
            "ASCEND_OPP_PATH": str(self.opp),
            "OPCOV_SOURCE_DIR": str(self.source),
            "OPCOV_PYTHON": sys.executable,
            "CXX": str(self.compiler),
            # A real toolkit's libraries have our libraries' names, so ours go first.
            "LD_LIBRARY_PATH": os.pathsep.join(
                filter(None, [str(self._prefix / "lib64"), os.environ.get("LD_LIBRARY_PATH")])
            ),
            "OPCOV_NO_KERNELS": None if self.kernels else "1",
            "OPCOV_SANITIZERS": sanitizers.SANITIZERS if self.sanitize else None,
            **(sanitizers.environment() if self.sanitize else {}),
            "OPCOV_KERNELS": None,
            "OPCOV_ROWS": None,
            **self.switches,
            "OPCOV_OPBASE": str(self.opbase) if self.opbase else None,
            "OPCOV_DEVKIT": str(self.devkit) if self.devkit else None,
        }

    def prepare(self, logs: Path, events: Events) -> None:
        runtime = self._cached_runtime(logs, events)
        self.opp.mkdir(parents=True, exist_ok=True)
        for entry in runtime.iterdir():
            link = self._prefix / entry.name
            if link != self.opp and link.resolve() != entry.resolve():
                # A package built for another runtime may not load, and would stop every test.
                storage.remove_tree(self.opp / "vendors")
                link.unlink(missing_ok=True)
                link.symlink_to(entry)

    def launching_kernels(self, run: Path) -> AbstractContextManager[Mapping[str, str]]:
        if not self.kernels:
            return nullcontext({})
        return package.running(self.home / "build", self.source, run)

    def op_defs(self, job: Job, folder: Path) -> list[OpDef]:
        """After `prepare`. They are compiled in `folder`."""
        recipe = self.recipe()
        builder = Builder(self.compiler, folder, recipe.places, self.jobs)
        sources = recipe.project.sources(job.profile.directory, job.soc_family, job.tiling)
        return [
            one for path in sources.layers["def"] for one in read_op_defs(builder, recipe, path)
        ]

    def rows_call(self, job: Job, rows: Sequence[Mapping[str, str]], folder: Path) -> Command:
        directory, op_defs = job.profile.directory, self.op_defs(job, folder)
        if not op_defs:
            raise NothingToRunError(
                f"{directory} has no OpDef for {job.soc_family}, which a kernel row needs.",
                "Try another --soc.",
            )
        table = {
            "folder": str(self.source / directory),
            "chip": job.soc,
            "op_defs": [one.model_dump(mode="json") for one in op_defs],
            "rows": rows,
        }
        storage.write_atomically(folder / "rows.json", json.dumps(table))
        described = self.home / "build" / package.FOLDER
        script = package.launcher_script(described if described.is_dir() else folder)
        changes = {"OPCOV_ROWS": str(folder), "ASCEND_SLOG_PRINT_TO_STDOUT": "1"}
        program = Command([self._prefix / ROWS_PROGRAM], folder, self.environment() | changes)
        if self.sanitize:
            program, script = sanitizers.preloaded(program, script, self.compiler)
        storage.write_atomically(folder / "launcher.sh", script)
        return program

    def folder_program(self, test: FolderTest, vendor: Path, folder: Path, logs: Path) -> Command:
        places = {CHECKOUT: test.folder, "T": self._prefix, "V": vendor, "B": folder}
        builder = Builder(self.compiler, folder, places, self.jobs)
        linked = [sanitizers.SANITIZERS] if self.sanitize else []
        try:
            program = examples.folder_program(builder, test, self._prefix, vendor, linked)
        except BuildError as error:
            storage.write_atomically(logs / "test.log", error.cause)
            raise self.failure(f"{test.folder} did not compile.", logs / "test.log") from None
        return Command([program], folder, self.environment() | {"ASCEND_SLOG_PRINT_TO_STDOUT": "1"})

    def kernel_gtests(
        self, job: Job, project: Project, run: Path
    ) -> AbstractContextManager[KernelGtests]:
        program = project.unit_program("op_kernel")
        return gtests.running(self.home / "build", program, self.source, job, run)

    def debugger(self) -> Callable[[Command], Command]:
        debugger.require_gdb()
        return partial(debugger.under_gdb, root=self.source, places=self.recipe().places)

    def driver(self, *flags: str) -> Command:
        script = resources.HOSTKIT / "build.sh"
        return Command(["bash", script, *flags], self.home, self.environment())

    @contextlib.contextmanager
    def claimed(self, vendor: Path, events: Events) -> Iterator[None]:
        with in_turn(self.home, events):
            if journal.are_swapped(self.source):
                with in_turn(self.source, events):
                    journal.restore(self.source, events)
            yield

    def package_build(self, job: Job, project: Project, vendor: str) -> Command:
        _check_one_card(job, project)
        return super().package_build(job.replace(cores=self.jobs), project, vendor)

    def tiling_flags(self, directory: str) -> list[str]:
        return [f"--tiling_dir={directory}"]

    def unit_build(self, job: Job, tests: UnitTests) -> Command:
        _check_one_card(job, project_at(self.source))
        flags = [f"--unit={job.profile.directory}", f"--soc={job.soc_family}", f"-j{self.jobs}"]
        flags += [f"--{program}={path}" for program, paths in tests.files.items() for path in paths]
        flags += ["--op_kernel"] if tests.kernel else []
        environment = {**self.environment(), "PYTHONPATH": str(resources.PACKAGE.parent)}
        summary = f"{len(tests.every_file)} gtest files, for {job.soc_family}"
        argv = [sys.executable, "-m", f"{__package__}.driver", *flags]
        return Command(argv, self.home, environment, summary)

    def keep_notes(self, gcno: Path, kept: Path) -> None:
        """The driver never writes into an existing file, so all runs of a build can share one."""
        try:
            kept.hardlink_to(gcno)
        except OSError:  # Not every file system has links.
            super().keep_notes(gcno, kept)

    def compact(self, vendor: Path) -> None:
        build = self.home / "build"
        for folder in (
            build / "shared",
            self.home / package.FOLDER,
            self.home / FOLDER_TESTS,
            vendor,
        ):
            storage.remove_tree(folder)
        for pattern in ("*.o", "*.o.inputs", "*.gcda"):
            for path in build.rglob(pattern):
                path.unlink()

    def placed(
        self, example: Example, call: Command, job: Job, project: Project, events: Events
    ) -> AbstractContextManager[Command]:
        tools = f"{self.toolkit()} {machine.compiler_identity(self.compiler)}"
        operator = self.source / job.profile.directory
        return examples.reused(example, call, self.home / "build", operator, tools)

    def quotable(self, commands: Iterable[str]) -> Iterable[str]:
        return ()

    @classmethod
    def doubts(cls, run: Run) -> list[str]:
        if platforms().get(run.soc, {}).get("calibrated"):
            return []
        return [f"The constants of {run.soc} are not calibrated against that chip."]

    @property
    def _prefix(self) -> Path:
        return self.home / "toolkit"

    @cached_property
    def _kit_fingerprint(self) -> str:
        return fingerprint()

    def _cached_runtime(self, logs: Path, events: Events) -> Path:
        def build(folder: Path) -> None:
            major, minor = gcc_version(self.compiler)
            events.note(f"Compiling the host runtime, once for GCC {major}.{minor}")
            try:
                build_toolkit(folder, self.compiler, self.jobs, lambda line: None)
            except BuildError as error:
                storage.write_atomically(logs / "runtime.log", error.cause)
                cause = "The host runtime did not compile."
                raise self.failure(cause, logs / "runtime.log") from None

        identity = machine.compiler_identity(self.compiler)
        return built_once("runtime", [self._kit_fingerprint, identity], build)
