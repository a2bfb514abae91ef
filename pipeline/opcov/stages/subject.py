"""The test that a run is about: the user's file, a generated one or the checkout's example."""

from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import examples
from opcov.records.profiles import Profile, case_file
from opcov.records.settings import Settings
from opcov.stages.selection import chosen_target
from opcov.stages.workspace import Workspace
from opcov.support import resources, storage
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Subject:
    source: bytes
    origin: Path
    origin_sha256: str
    cases_yaml: str | None = None
    keep_others: bool = False

    @property
    def bundled(self) -> bool:
        return self.origin.is_relative_to(resources.PACKAGE)


def named_test(settings: Settings, profile: Profile) -> Path | None:
    """The file behind --test or --cases."""
    return case_file(settings, profile) if settings.cases else settings.test


def chosen_subject(ws: Workspace) -> Subject:
    settings, keep = ws.settings, ws.settings.keep_examples
    if settings.test:
        return _from_file(settings.test, keep_others=keep)
    if settings.cases or ws.stand_in:
        from opcov.cases.generator import generate_test

        test = generate_test(settings, ws.profile, chosen_target(settings, ws.profile))
        sha256 = storage.digest(test.origin.read_bytes())
        return Subject(test.program.encode(), test.origin, sha256, test.cases_yaml, keep)
    if ws.standalone:
        return _from_file(ws.root / "build.sh", keep_others=True)
    root = resources.SAMPLE if ws.sample else ws.root
    main = examples.main_example(root, ws.profile)
    found = [main] if main.is_file() else examples.find_examples(root, ws.profile)
    if not found:
        raise OpcovError(f"{ws.profile.name} has no example in {root}.", "Give --test or --cases.")
    return _from_file(found[0], keep_others=True)


def _from_file(path: Path, *, keep_others: bool) -> Subject:
    if path.suffix.lower() in (".yaml", ".yml", ".csv", ".json"):
        raise OpcovError(f"{path.name} is not a C++ test.", "Give case files with --cases.")
    source = storage.read_bytes(path)
    return Subject(source, path, storage.digest(source), keep_others=keep_others)
