"""The test that a run is about: the user's file, a generated one or the checkout's example."""

import os
import re
from pathlib import Path

from pydantic import ConfigDict

from opcov.checkout import git
from opcov.records.profiles import Profile, case_files
from opcov.records.runs import EXAMPLES, CaseResult, TestOutcome
from opcov.records.settings import BUILTIN, Settings
from opcov.support import storage
from opcov.support.errors import OpcovError

_QUOTED_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]+)"')


DECLARED = "; declared: "
"""In the detail of an XFAIL, between what was seen and the user's reason."""


class DeclaredFailure(storage.Model):
    """Of a hand-written test, which knows nothing of declarations and still prints [FAIL]."""

    digest: str
    exit_status: int
    reason: str


def failure_digest(case: CaseResult) -> str:
    """Of all that was printed, so that another wrong value is another failure."""
    return storage.digest(ascii((case.name, case.detail)).encode())[:12]


class Subject(storage.Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    source: bytes
    origin: Path
    origin_sha256: str
    cases_yaml: str | None = None
    others: tuple[Path, ...] = ()
    """Further files of the test, such as the other examples."""
    declared: tuple[DeclaredFailure, ...] = ()

    @classmethod
    def of_file(cls, path: Path, others: tuple[Path, ...] = ()) -> "Subject":
        if path.suffix.lower() in (".yaml", ".yml", ".csv", ".json", ".xlsx"):
            raise OpcovError(f"{path.name} is not a C++ test.", "Give case files with --cases.")
        source = storage.read_bytes(path)
        return cls(source=source, origin=path, origin_sha256=storage.digest(source), others=others)

    def digests(self, settings: Settings) -> dict[str, str | None]:
        """Of each file that the test was made from, the headers beside it too."""
        pending = [self.origin, *self.others]
        if self.cases_yaml is not None or self.declared:
            pending += [settings.known_failures]
            pending += [path for path in settings.cases if isinstance(path, Path)]
        found: dict[str, str | None] = {}
        while pending:
            path = pending.pop()
            if str(path) not in found:
                found[str(path)] = storage.file_digest(path)
                names = _QUOTED_INCLUDE.findall(path.read_bytes()) if path.is_file() else []
                beside = ((path.parent / os.fsdecode(name)).resolve() for name in names)
                pending += filter(Path.is_file, beside)
        return found

    def with_declarations(self, outcome: TestOutcome) -> TestOutcome:
        """The outcome, in which each declared failure is an XFAIL."""
        declared = {failure.digest: failure for failure in self.declared}
        cases, met = list(outcome.cases), []
        for place, case in enumerate(cases if declared else ()):
            if case.verdict == "FAIL" and (failure := declared.get(failure_digest(case))):
                met.append(failure)
                detail = f"{case.detail}{DECLARED}{failure.reason}"
                cases[place] = CaseResult(**{**dict(case), "verdict": "XFAIL", "detail": detail})
        if not met:
            return outcome
        # Some tests return their number of failures, so a lower status is no news.
        expected = 0 < outcome.exit_status <= max(failure.exit_status for failure in met)
        failed = outcome.failed - len(met)
        changes = {"cases": cases, "failed": failed, "xfailed": outcome.xfailed + len(met)}
        return TestOutcome(
            **{**dict(outcome), **changes, "status_excused": expected and not failed}
        )


def named_test(settings: Settings, profile: Profile) -> Path | None:
    """The file behind --test, else the first behind --cases."""
    return settings.test or (case_files(settings, profile)[0] if settings.cases else None)


def test_name(settings: Settings) -> str:
    """What the options call the test, in words that hold in every clone."""
    names = [
        _in_repository(named, settings.folder) if isinstance(named, Path) else BUILTIN
        for named in dict.fromkeys((settings.test, *settings.cases))
        if named
    ]
    if settings.keep_examples or not names:
        names.append("unit tests" if settings.suite == "unit" else EXAMPLES)
    return " + ".join(names)


def _in_repository(path: Path, folder: Path) -> str:
    return os.path.relpath(path, git.repository_of(path.parent) or folder)
