"""What a command measures: the operators, `--op changed` among them, and a change's chips."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from opcov.checkout.changes import COMPILED, Changes, changes_since
from opcov.projects import discovery
from opcov.projects.kinds import named_checkout, project_at
from opcov.projects.project import Affected, Sources
from opcov.records.kernels import not_included
from opcov.records.profiles import Profile, is_inside, soc_family
from opcov.records.runs import Run, SuiteName
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError
from opcov.support.iterables import by_key
from opcov.targets import machine
from opcov.targets.kinds import ON_CPU, TARGETS

# Those of `host`. The first is the only one of its architecture.
_SOCS = ("ascend950", "ascend910_93", "ascend910b")
_ASKS_FOR_THE_CHIP = re.compile(rb"(?i)NpuArch|SocVersion|IsRegBase")
_OTHER_SUITES_TESTS = {"system": "tests", "unit": "examples", "st": "ut"}


@dataclass(frozen=True)
class Scope:
    profiles: list[Profile]
    affected: dict[str, Affected] = field(default_factory=dict)
    """Under `--op changed`, why each operator's folder is among them."""
    dropped: Collection[str] = ()
    """Folders that the change took out of the build, although their sources are still there."""

    def needs(self, directory: str, suite: SuiteName) -> bool:
        return suite == "unit" or not (
            directory in self.affected and self.affected[directory].only_unit
        )

    def owns_a_change(self, directory: str) -> bool:
        return directory in self.affected and self.affected[directory].owner

    def by_reason(self) -> dict[str, list[str]]:
        return by_key((one.reason, one.directory) for one in self.affected.values())


def profiles_for(settings: Settings) -> list[Profile]:
    return scope_of(settings).profiles


def changes_for(settings: Settings) -> Changes | None:
    """None without --since."""
    if not settings.since:
        return None
    if (root := named_checkout(settings)) is None:
        raise OpcovError("--since needs a checkout with commits.", "Name one with --repo.")
    outputs = [folder for folder in (settings.artifacts, settings.reports) if folder]
    return changes_since(root, settings.since, outputs)


def scope_of(settings: Settings, changes: Changes | None = None) -> Scope:
    if settings.op != ("changed",):
        return Scope(discovery.chosen_profiles(settings))
    root = named_checkout(settings)
    if root is None or settings.since is None:
        raise OpcovError(
            "--op changed needs a checkout, and a commit to compare it with.",
            "Run it in the checkout with --since REF, such as --since origin/master.",
        )
    changes = changes or changes_since(root, settings.since, [settings.artifacts])
    project = project_at(root)
    target = TARGETS[settings.target or ("npu" if machine.has_ascend() else ON_CPU)]
    dropped = project.dropped_by(changes.paths)
    found = {
        one.directory: one
        for one in project.affected_by(changes.paths, target.driver_folders)
        if one.directory not in dropped
        and not (one.only_unit and settings.suite in ("system", "st"))
    }
    profiles = discovery.profiles_at(settings, list(found))
    return Scope(profiles, {p.directory: found[p.directory] for p in profiles}, dropped)


def asks_for_the_chip(source: Path) -> bool:
    return bool(_ASKS_FOR_THE_CHIP.search(source.read_bytes()))


@dataclass(frozen=True)
class Chips:
    """The chips that one operator's changes need, besides the one that it was measured on."""

    changes: Changes
    measured: str
    sources: dict[str, Sources]

    @classmethod
    def of(cls, changes: Changes, directory: str, soc: str) -> "Chips":
        socs = dict.fromkeys((*_SOCS, soc_family(soc)))
        read = project_at(changes.root).read([(directory, one) for one in socs])
        return cls(changes, soc_family(soc), dict(zip(socs, read, strict=True)))

    def that_compile(self, suite: SuiteName, run: Run | None) -> list[str]:
        """As few as compile the changed files that the measured chip does not."""
        # The patch can give a chip a folder that its CMake file does not.
        built = {PurePosixPath(file.path).parent.name for file in run.files} if run else set()
        left = {
            path
            for path in self.changes.paths
            if not path.endswith(".md")
            and _OTHER_SUITES_TESTS[suite] not in PurePosixPath(path).parts
            and not self._is_for(self.measured, path)
            and not any(name.startswith("arch") and f"/{name}/" in path for name in built)
        }
        needed = []
        for soc in _SOCS:
            if own := {path for path in left if self._is_for(soc, path)}:
                needed.append(soc)
                left -= own
        other = self._with_a_changed_kernel(run) if suite != "unit" else None
        return list(dict.fromkeys(filter(None, [*needed, other])))

    def _with_a_changed_kernel(self, run: Run | None) -> str | None:
        """The other architecture's chip, if the run's own kernel leaves out a changed source."""
        if run is None or run.options.get("kernels") == "off":
            return None
        own = str(PurePosixPath(self.sources[_SOCS[0]].directory, "op_kernel"))
        seen = {file.path for file in run.kernel_files}
        seen |= {p for p, why in run.kernels_left_out.items() if why != not_included(run.soc)}
        has_kernel = bool(seen)
        if not any(
            is_inside(path, own) and (path in run.kernels_left_out or not has_kernel)
            for path in self.changes.lines.keys() - seen
        ):
            return None
        for soc in _SOCS[:0:-1] if self.measured == _SOCS[0] else _SOCS[:1]:
            if any(f'"{soc}"'.encode() in p.read_bytes() for p in self.sources[soc].layers["def"]):
                return soc
        return None

    def that_may_run(self, uncovered: Collection[str]) -> str | None:
        """The other architecture, if a file with changed lines that never ran asks for the chip."""
        other = _SOCS[1] if self.measured == _SOCS[0] else _SOCS[0]
        sources = self.sources[other]
        for path in uncovered:
            is_own = is_inside(path, sources.directory) and any(sources.layers.values())
            compiled = self._is_for(other, path) or (is_own and not path.endswith(COMPILED))
            if compiled and asks_for_the_chip(self.changes.root / path):
                return other
        return None

    def _is_for(self, soc: str, path: str) -> bool:
        sources = self.sources.get(soc)
        if sources is None or not is_inside(path, sources.directory):
            return False
        listed = any(self.changes.root / path in layer for layer in sources.layers.values())
        return listed or sources.tiling_directory in Path(path).parts
