"""Building in the checkout, whose jobs share one build/ and so take turns."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import journal
from opcov.projects.project import Project, UnitTests
from opcov.records.jobs import Job
from opcov.records.profiles import Profile, soc_family
from opcov.support import locks, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.process import Command
from opcov.targets import machine
from opcov.targets.cann import toolkit
from opcov.targets.machine import SOURCE_THE_TOOLKIT
from opcov.targets.target import (
    Example,
    Needs,
    SinceBuild,
    Target,
    Wording,
    found,
    in_turn,
    installed,
)

_READ_BY_CMAKE = ("CXXFLAGS", "CFLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE")
_HINTS = [
    (
        r"(acl/acl\.h|libascendcl\.so|-lascendcl)\b.*(?:No such|cannot)",
        "{} was not found. " + f"{SOURCE_THE_TOOLKIT}.",
    ),
    (
        r"gitcode\.com|Could not resolve host",
        "build.sh downloads its third-party sources. "
        "Without a network, copy them into third_party/.",
    ),
]
_CLONE = "There is none with a build.sh. Clone ops-math, and name it with --repo."


@dataclass(frozen=True)
class CannTarget(Target):
    work: Path

    startup_seconds = 300  # build.sh configures every operator anew before it compiles the test.
    hints = _HINTS
    driver_folders = ("scripts",)

    @classmethod
    def for_job(cls, job: Job) -> Target:
        return cls(job.root, job.work)

    @classmethod
    def accept_sample(cls, refusal: OpcovError, *, asked: bool) -> None:
        if asked:
            raise OpcovError(
                f"The sample runs on host only, not on {cls.name}.", "Use --target host."
            )
        raise refusal

    @classmethod
    def share(cls, cores: int, jobs: int) -> tuple[int, None]:
        return 1, None

    @classmethod
    def check(cls, job: Job, project: Project) -> None:
        if reason := project.why_unmeasurable:
            cause = f"{job.profile.name} cannot be measured on {cls.name}: {reason}."
            raise OpcovError(cause, "Use --target host.")
        if job.fault:
            raise OpcovError("Seeded faults exist on `host` only.", "Drop --fault.")
        if job.sanitize:
            raise OpcovError("The sanitizers run on `host` only.", "Add --target host.")

    @classmethod
    def gcc(cls) -> tuple[Path, tuple[int, int]]:
        return machine.find_compiler("g++"), toolkit.gcc_version()

    @classmethod
    def needs(cls, checkout: Path | None) -> Needs:
        programs = ("cmake", "make", "gawk", "git")
        return {
            "toolkit": toolkit.found_toolkit,
            "checkout": found(
                checkout if checkout and (checkout / "build.sh").is_file() else None, _CLONE
            ),
            **{name: installed(name, toolkit.system_tool(name)) for name in programs},
            "python3": toolkit.found_python,
        }

    @property
    def opp(self) -> Path:
        """A dry run, the patch and a build made by hand need no toolkit."""
        home = machine.toolkit_home() or Path("/PATH/TO/TOOLKIT")
        return Path(os.environ.get("ASCEND_OPP_PATH") or home / "opp")

    @property
    def compiler(self) -> Path:
        return machine.find_compiler("g++")

    def toolkit(self) -> str:
        return toolkit.toolkit_description(toolkit.required_toolkit())

    def options(self) -> dict[str, str]:
        return {name: os.environ[name] for name in _READ_BY_CMAKE if os.environ.get(name)}

    def environment(self) -> dict[str, str | None]:
        active = os.environ.get("VIRTUAL_ENV")
        return {
            "PATH": os.pathsep.join([str(self.work / "bin"), *toolkit.driver_path()]),
            "VIRTUAL_ENV": None if active and toolkit.is_tool_venv(Path(active, "bin")) else active,
        }

    def prepare(self, logs: Path, events: Events) -> None:
        toolkit.required_toolkit()
        if not (self.home / "build.sh").is_file():
            raise OpcovError(
                f"{self.home} has no build.sh, which the {self.name} target runs.",
                "Name the checkout's root with --repo.",
            )
        toolkit.gcc_version()
        # Our cmake wheel may come first on PATH, and is too new for upstream's dependencies.
        links = self.work / "bin"
        storage.remove_tree(links)
        links.mkdir(parents=True)
        for tool in toolkit.WHEEL_TOOLS:
            if system := toolkit.system_tool(tool):
                (links / tool).symlink_to(system)

    @contextlib.contextmanager
    def claimed(self, vendor: Path, events: Events) -> Iterator[None]:
        with in_turn(self.home, events), in_turn(locks.machine_wide(str(vendor)), events, vendor):
            journal.restore(self.home, events)
            yield

    def driver(self, *flags: str) -> Command:
        return Command(["bash", "build.sh", *flags], self.home, self.environment())

    def overlooks(self, changes: SinceBuild) -> bool:
        """CMake keeps a cache, and make goes by dates and by the headers that it found before."""
        headers = [p for p in changes.appeared if not p.endswith((".cpp", "CMakeLists.txt"))]
        return bool(changes.reconfigured or changes.backdated or headers)

    def unit_build(self, job: Job, tests: UnitTests) -> Command:
        if job.test:
            raise OpcovError(
                "build.sh chooses its unit tests itself, so it cannot be given one file.",
                "Drop --test, or use --target host.",
            )
        return self.driver(*tests.flags, *([f"-j{job.cores}"] if job.cores else []))

    def examples(self, project: Project, profile: Profile) -> list[Path]:
        return project.examples(profile, anywhere=True)

    @contextlib.contextmanager
    def placed(
        self, example: Example, call: Command, job: Job, project: Project, events: Events
    ) -> Iterator[Command]:
        with journal.example_in_place(
            self.home,
            example.source,
            project.main_example(job.profile),
            self.examples(project, job.profile),
            events,
            origin=example.origin,
            keep_others=bool(example.others),
        ):
            yield call


class NpuTarget(CannTarget):
    name = "npu"
    wording = Wording("measured", "NPU 实测")
    uses_npu = True

    @classmethod
    def check(cls, job: Job, project: Project) -> None:
        super().check(job, project)
        if job.target_is_guess and machine.toolkit_home() is None:
            raise OpcovError(
                "This machine has an NPU, but no CANN toolkit is sourced.",
                f"{SOURCE_THE_TOOLKIT}, or use --target host.",
            )
        if job.target_is_guess and job.suite == "system" and not machine.npu_count():
            raise OpcovError(
                "A CANN toolkit is sourced, but this machine has no NPU (no /dev/davinci<N>).",
                "Use --target simulator or --target host, or --target npu just to build.",
            )

    @classmethod
    def needs(cls, checkout: Path | None) -> Needs:
        return {"NPU": toolkit.found_device, **super().needs(checkout)}

    def device(
        self, wanted: int | None, events: Events
    ) -> contextlib.AbstractContextManager[dict[str, str]]:
        return toolkit.claimed_device(wanted, events)


class SimulatorTarget(CannTarget):
    name = "simulator"
    wording = Wording("simulated", "仿真")
    example_flags = ("--simulator",)
    example_log_level = None  # build.sh picks one of its own.

    @classmethod
    def chosen_soc(cls, profile: Profile, named: str | None) -> str:
        return soc_family(named or profile.simulator_soc or profile.soc)

    @classmethod
    def needs(cls, checkout: Path | None) -> Needs:
        return {"simulator": toolkit.found_simulator, **super().needs(checkout)}
