"""A job: one operator and one suite to measure, with every choice made."""

import os
import re
from pathlib import Path

from pydantic import ConfigDict

from opcov.records.findings import AcceptedFinding
from opcov.records.profiles import Profile, soc_family
from opcov.records.runs import CaseResult, Moving, SuiteName
from opcov.records.settings import SAMPLE, TargetName
from opcov.support import storage
from opcov.support.errors import OpcovError

DECLARED = "; declared: "
"""In the detail of an XFAIL, between what was seen and the user's reason."""
_QUOTED_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]+)"')


class DeclaredFailure(storage.Model):
    """Of a hand-written test, which knows nothing of declarations and still prints [FAIL]."""

    digest: str
    exit_status: int
    reason: str


def failure_digest(case: CaseResult) -> str:
    """Of all that was printed, so that another wrong value is another failure."""
    return storage.digest(ascii((case.name, case.detail)).encode())[:12]


class Subject(storage.Model):
    """The test that a run is about: the user's file, a generated one or the checkout's example."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    source: bytes
    origin: Path
    origin_sha256: str
    cases_yaml: str | None = None
    others: tuple[Path, ...] = ()
    """Further files of the test, such as the other examples."""
    made_from: tuple[Path, ...] = ()
    """The case files and declarations that went into it."""
    declared: tuple[DeclaredFailure, ...] = ()
    rows: tuple[dict[str, str], ...] = ()
    """The cells of kernel rows, which run after `source`, if there is one."""
    remarks: tuple[str, ...] = ()
    """What it leaves out."""

    @classmethod
    def of_file(cls, path: Path, *others: Path) -> "Subject":
        if path.suffix.lower() in (".yaml", ".yml", ".csv", ".json", ".xlsx"):
            raise OpcovError(f"{path.name} is not a C++ test.", "Give case files with --cases.")
        source = storage.read_bytes(path)
        return cls(source=source, origin=path, origin_sha256=storage.digest(source), others=others)

    def digests(self) -> dict[str, str | None]:
        """Of each file that the test was made from, the headers beside it too."""
        pending = [self.origin, *self.others, *self.made_from]
        found: dict[str, str | None] = {}
        while pending:
            path = pending.pop()
            if str(path) not in found:
                found[str(path)] = storage.file_digest(path)
                names = _QUOTED_INCLUDE.findall(path.read_bytes()) if path.is_file() else []
                beside = ((path.parent / os.fsdecode(name)).resolve() for name in names)
                pending += filter(Path.is_file, beside)
        return found


class Job(storage.Model):
    """`stages.job.resolve` makes one. Fields with no comment are the settings of their names."""

    profile: Profile
    namesake: str
    """As the profile that the user chose has it."""
    target: TargetName
    target_is_guess: bool
    soc: str
    suite: SuiteName
    checkout: Path | None
    """None for the sample, and for a job that has no sources."""
    has_sources: bool
    """False if the target runs its own version of the operator, so that nothing is built."""
    tiling: str | None
    """The tiling directory that a declared patch maps the SoC to."""
    script: tuple[str, ...]
    """The driver's flags for the project's own test script, if that is the test."""
    test: Path | None
    test_name: str
    case_files: tuple[Path, ...]
    keep_examples: bool
    only: str | None
    tolerances: str
    timeout: float
    fault: str | None
    kernels: bool
    sanitize: bool
    opbase: Path | None
    devkit: Path | None
    golden_python: str | None
    vendor: str
    device: int | None
    cores: int | None
    folder: Path
    artifacts: Path
    generated: Subject | None = None
    """The program made from the cases, or the test with its declared failures."""
    added_tests: tuple[Path, ...] = ()
    """Gtest files that run after the project's own."""
    accepted: tuple[AcceptedFinding, ...] = ()
    backfilling: Moving | None = None
    debug: bool = False
    """Built for a debugger, and never scored."""

    @property
    def title(self) -> str:
        return self.profile.name + ("" if self.suite == "system" else f" ({self.suite})")

    @property
    def soc_family(self) -> str:
        return soc_family(self.soc)

    @property
    def sample(self) -> bool:
        return self.checkout is None and self.has_sources

    @property
    def work(self) -> Path:
        """Jobs that can share a build have the same folder."""
        where = os.fsencode(f"{self.checkout}{self.namesake}")
        place = storage.digest(where)[:8] if self.checkout else SAMPLE
        suite = "-unit" if self.suite == "unit" else ""
        variant = ("-sanitized" if self.sanitize else "") + ("-debug" if self.debug else "")
        name = f"{self.profile.name}-{self.target}-{self.soc}-{place}{suite}{variant}"
        return self.artifacts / "work" / name

    @property
    def root(self) -> Path:
        """The operator tree: the user's checkout or our copy of the sample."""
        return self.checkout or self.work / "tree"
