"""A target builds, installs and runs. The stages ask it to, and never which one it is."""

import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from opcov.projects.folder_tests import FolderTest
from opcov.projects.project import Project, UnitTests
from opcov.records.jobs import Job
from opcov.records.profiles import Profile, soc_family
from opcov.records.runs import Run, TestOutcome
from opcov.records.settings import TargetName
from opcov.support import locks
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.logs import log_edges, output_text
from opcov.support.process import Command

Needs = dict[str, Callable[[], str]]
"""By name, a probe that says what it found, or raises an error that says how to get it."""
FOLDER_TESTS = "folder-tests"
"""In a job's work folder, the programs and the data of its tests that are folders."""
COMPILE_COMMANDS = "compile_commands.json"
"""A build may leave it in build/. Those of all builds are joined in the artifacts folder."""
_EDGE_BYTES = 1 << 19
_SHOWN_LINES = 12
_TELLING = re.compile(r"(?i)\berror\b ?[:\]]|undefined ref|CMake Error")
_ANYWHERE = [
    (r"No space left on device", "The disk is full. Free some space, with `opcov prune` too."),
    (r"(\S+): command not found", "Install {}; `opcov doctor` lists what else is missing."),
    (r"soc only support", "build.sh does not know this SoC. Check --soc."),
    (r"Specified ops.*not found", "The checkout has no such operator. Check --op and --repo."),
    (
        r"(?:does not|do not|doesn't) have \w+ examples",
        "The operator has no example. Give --test or --cases.",
    ),
    (
        r"unparsed param",
        "build.sh did not understand its arguments. Is this ops-math 8.5 or newer?",
    ),
    (r"Permission denied", "Something could not be written or run. Check the rights on that path."),
]


@dataclass(frozen=True)
class Wording:
    """How tables and reports describe a target's results. The contest's are in Chinese."""

    source: str
    source_zh: str
    stock_zh: str = "工具包自带的算子"
    caveat: str = ""
    """Stands beside figures that only predict those of a CANN toolkit."""


@dataclass(frozen=True)
class SinceBuild:
    """What has changed since the last build, besides files that look edited."""

    reconfigured: bool
    backdated: Sequence[str] = ()
    """Edited files that look no newer than that build."""
    appeared: Sequence[str] = ()


@dataclass(frozen=True)
class Example:
    """A test program's source, to be run as the operator's example."""

    source: bytes
    copy: Path
    origin: Path | None
    others: Sequence[Path]
    vendor: Path


class KernelGtests(Protocol):
    @property
    def command(self) -> Command | None:
        """None if they did not build."""

    def judged(self, outcome: TestOutcome, output: str) -> TestOutcome:
        """With what their launches showed. `output` is all that the programs printed."""


@dataclass(frozen=True)
class Target(ABC):
    """The class answers what is asked before a job exists, and `for_job` makes one that works."""

    home: Path
    """Where the driver runs, and writes build/ and build_out/."""

    name: ClassVar[TargetName]
    launches_kernels: ClassVar[bool] = False
    """Whether it can launch a kernel with no API, and count the kernel's lines."""
    wording: ClassVar[Wording]
    startup_seconds: ClassVar[float]
    """How long the driver may take, beyond the timeout, to get a test program going."""
    hints: ClassVar[Sequence[tuple[str, str]]]
    """Patterns in a driver's log, each with the next step."""
    uses_npu: ClassVar[bool] = False
    driver_folders: ClassVar[Sequence[str]] = ()
    """Those of a checkout from which the driver runs programs."""
    example_flags: ClassVar[Sequence[str]] = ()
    example_log_level: ClassVar[str | None] = "1"

    # Deciding on a job

    @classmethod
    @abstractmethod
    def for_job(cls, job: Job) -> "Target": ...

    @classmethod
    def runs_sources(cls, profile: Profile) -> bool:
        """False if it runs its own version of this operator."""
        return True

    @classmethod
    @abstractmethod
    def accept_sample(cls, refusal: OpcovError, *, asked: bool) -> None:
        """There is no checkout. `refusal` is for a user who did not ask for the sample."""

    @classmethod
    def chosen_soc(cls, profile: Profile, named: str | None) -> str:
        return soc_family(named or profile.soc)

    @classmethod
    def chosen_fault(cls, named: str | None) -> str | None:
        return named

    @classmethod
    def spare_socs(cls) -> Sequence[str]:
        """The chips on which opcov may start runs that nobody asked for."""
        return ()

    @classmethod
    @abstractmethod
    def share(cls, cores: int, jobs: int) -> tuple[int, int | None]:
        """How many jobs may run at once, and the cores of each if it has to be limited."""

    @classmethod
    @abstractmethod
    def check(cls, job: Job, project: Project) -> None:
        """Refuse what could not be measured, before anything is built."""

    # The machine

    @classmethod
    @abstractmethod
    def gcc(cls) -> tuple[Path, tuple[int, int]]:
        """The compiler and its release. Raises if that will not do."""

    @classmethod
    @abstractmethod
    def needs(cls, checkout: Path | None) -> Needs:
        """Apart from the compiler."""

    @classmethod
    def unit_needs(cls, checkout: Path | None) -> Needs:
        return {}

    @property
    @abstractmethod
    def opp(self) -> Path:
        """The toolkit folder that holds vendors/."""

    @property
    @abstractmethod
    def compiler(self) -> Path: ...

    @property
    def opbase(self) -> Path | None:
        """The checkout of opbase that it uses, if that is opcov's choice."""
        return None

    @abstractmethod
    def toolkit(self) -> str:
        """A description, which changes whenever the toolkit does."""

    @abstractmethod
    def options(self) -> dict[str, str]:
        """Whatever else changes the figures and is not at its default, such as compiler flags."""

    @abstractmethod
    def environment(self) -> Mapping[str, str | None]: ...

    @abstractmethod
    def prepare(self, logs: Path, events: Events) -> None:
        """Make the toolkit ready. Quick when it already is."""

    @abstractmethod
    def claimed(self, vendor: Path, events: Events) -> AbstractContextManager[None]:
        """Lock what a job writes to, and finish the clean-up of any that was killed."""

    # Building

    @abstractmethod
    def driver(self, *flags: str) -> Command: ...

    def package_build(self, job: Job, project: Project, vendor: str) -> Command:
        return self.driver(*project.package_flags(job.profile, job.soc_family, vendor, job.cores))

    def tiling_flags(self, directory: str) -> list[str]:
        """The driver's flags that map the SoC to this folder. With none, the patch has to."""
        return []

    def overlooks(self, changes: SinceBuild) -> bool:
        """Whether the driver would, if it built on the build/ that is there."""
        return False

    @abstractmethod
    def unit_build(self, job: Job, tests: UnitTests) -> Command: ...

    def keep_notes(self, gcno: Path, kept: Path) -> None:
        shutil.copyfile(gcno, kept)

    def compact(self, vendor: Path) -> None:  # noqa: B027 - most have nothing to delete.
        """Keep only what a run of this same build needs."""

    # Running

    def examples(self, project: Project, profile: Profile) -> list[Path]:
        return project.examples(profile)

    @abstractmethod
    def placed(
        self, example: Example, call: Command, job: Job, project: Project, events: Events
    ) -> AbstractContextManager[Command]:
        """For the length of the block, the command that it yields runs that example."""

    def device(self, wanted: int | None, events: Events) -> AbstractContextManager[dict[str, str]]:
        """The variables that give a test a device of its own."""
        return nullcontext({})

    def launching_kernels(self, run: Path) -> AbstractContextManager[Mapping[str, str]]:
        """The variables with which a test runs the checkout's own kernels, where that is a choice.

        What there is to keep of them then goes into the run's folder.
        """
        return nullcontext({})

    def rows_call(self, job: Job, rows: Sequence[Mapping[str, str]], folder: Path) -> Command:
        """Where it `launches_kernels`: the program that runs kernel rows from the one whose number
        is added to the call. It may write into `folder`."""
        raise OpcovError(
            f"{self.name} runs a kernel row only through an API.", "Use --target host."
        )

    def folder_program(self, test: FolderTest, vendor: Path, folder: Path, logs: Path) -> Command:
        """Compiles, in `folder`, the program of a test that is a folder."""
        raise OpcovError(f"{self.name} runs only tests that are one file.", "Use --target host.")

    def kernel_gtests(
        self, job: Job, project: Project, run: Path
    ) -> AbstractContextManager[KernelGtests]:
        """Where it `launches_kernels`. What there is to keep then goes into the run's folder."""
        raise OpcovError(f"{self.name} runs no gtests of kernels.", "Use --target host.")

    def debugger(self) -> Callable[[Command], Command]:
        """Turns a test program's command into one that starts it in a debugger."""
        raise OpcovError(f"--debug does not work on {self.name}.", "Use --target host.")

    # Reporting

    def quotable(self, commands: Iterable[str]) -> Iterable[str]:
        """Those that would repeat the run on another machine."""
        return commands

    def remarks(self) -> list[str]:
        """What a reader must know about the figures of the last build."""
        return []

    @classmethod
    def doubts(cls, run: Run) -> list[str]:
        """Why its figures may differ from a device's."""
        return []

    @classmethod
    def failure(cls, cause: str, log: Path) -> OpcovError:
        """With the telling lines of a driver's log, and a next step."""
        text = "\n".join(map(output_text, log_edges(log, _EDGE_BYTES).splitlines()))
        lines = [line[:300] for line in text.splitlines() if line.strip()]
        telling = filter(_TELLING.search, lines) if "CMake Error" not in text else ()
        # A header's error comes once for each source that includes it, each by its own path.
        distinct = {re.sub(r"^\S*/", "", line): line for line in telling}
        shown = list(distinct.values())[:_SHOWN_LINES] or lines[-_SHOWN_LINES:]
        hints = [
            hint.format(*match.groups())
            for pattern, hint in [*cls.hints, *_ANYWHERE]
            if (match := re.search(pattern, "\n".join(lines)))
        ]
        evidence = "".join(f"\n  | {line}" for line in shown)
        return OpcovError(cause + evidence, "\n".join([*hints, f"The whole log is {log}."]))


def in_turn(
    folder: Path, events: Events, shown: Path | None = None
) -> AbstractContextManager[None]:
    waiting = f"Waiting for another opcov that is using {shown or folder}"
    return locks.locked(folder, lambda: events.note(waiting))


def found(place: Path | str | None, next_step: str) -> Callable[[], str]:
    def probe() -> str:
        if not place:
            raise OpcovError(next_step)
        return str(place)

    return probe


def installed(package: str, place: Path | str | None) -> Callable[[], str]:
    return found(place, f"Install it (`apt install {package}`).")
