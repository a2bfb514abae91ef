"""Everything that the stages need to know, and the lock that they hold."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from opcov.checkout import examples, patching, permissions
from opcov.checkout.discovery import with_scored_files
from opcov.checkout.fingerprint import source_signatures, tree_fingerprint
from opcov.records.profiles import Profile
from opcov.records.runs import Moving
from opcov.records.settings import Settings
from opcov.stages import latest
from opcov.stages.selection import Selection, check_runnable, select
from opcov.support import console, resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Collected, Events
from opcov.targets import Target
from opcov.targets.cann import CannTarget
from opcov.targets.host.target import HostTarget
from opcov.targets.kinds import TRAITS, Traits


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    profile: Profile
    selection: Selection
    target: Target
    root: Path
    """The operator tree: the user's checkout or our copy of the sample."""
    work: Path
    backfilling: Moving | None = None
    events: Events = field(default_factory=Collected)
    side_job: bool = False
    """Work such as an audit, which leaves the current run current."""

    def mark(self, stage: str, run: str | None = None) -> None:
        """Withdraw the current run, or name the new one. A past commit's is never current."""
        if not self.backfilling and not self.side_job:
            latest.point(self.settings.artifacts, self.selection, stage, run)

    @property
    def traits(self) -> Traits:
        return TRAITS[self.target.name]

    @property
    def stand_in(self) -> bool:
        """True if `host` runs its own version of the call, and none of the operator's code."""
        return self.target.name == "host" and self.profile.host == "stock"

    @property
    def sample(self) -> bool:
        return self.selection.checkout is None and not self.stand_in

    @property
    def standalone(self) -> bool:
        return self.profile.layout == "standalone"

    @property
    def build(self) -> Path:
        return self.target.home / "build"

    @property
    def logs(self) -> Path:
        return self.work / "logs"

    @property
    def vendor(self) -> Path:
        name = self.profile.vendor_folder or f"{self.settings.vendor}_math"
        return self.target.opp / "vendors" / name

    @property
    def program(self) -> Path:
        return self.build / f"test_aclnn_{self.profile.name}"

    @cached_property
    def signatures(self) -> dict[str, str]:
        """Of each file that the build reads. Taken once, until `forget_sources`."""
        operator = self.root / self.profile.directory
        return source_signatures(self.root, operator, self.settings.artifacts)

    @property
    def sources(self) -> str:
        return storage.digest(json.dumps(self.signatures).encode())

    def forget_sources(self) -> None:
        vars(self).pop("signatures", None)


def describe_workspace(settings: Settings, profile: Profile) -> Workspace:
    """Changes nothing on disk."""
    selection = select(settings, profile)
    work = settings.artifacts / "work" / selection.key
    root = selection.checkout or work / "tree"
    target: Target
    if selection.target == "host":
        fault = settings.fault or os.environ.get("OPCOV_HOST_FAULT") or None
        settings = settings.model_copy(update={"fault": fault})
        switches = {"OPCOV_HOST_SOC": selection.soc, "OPCOV_HOST_FAULT": fault}
        target = HostTarget(work, root, settings.jobs or len(os.sched_getaffinity(0)), switches)
    else:
        target = CannTarget(selection.target, root, work, settings.jobs)
    if selection.target == "host" and profile.host == "stock":
        plain = {"directory": f"math/{profile.name}", "layout": "ops-math", "experimental": False}
        profile = profile.model_copy(update={**plain, "scored": {}})
    elif selection.checkout:
        if not (root / patching.lists_path(profile)).is_file():
            raise OpcovError(
                f"{root} has no {patching.lists_path(profile)}.",
                "Name the root of a checkout that has this operator with --repo.",
            )
        if profile.layout == "ops-math" and not profile.scored:
            directory = patching.wanted_directory(root, profile, selection.soc)
            profile = with_scored_files(profile, root, directory)
    return Workspace(settings, profile, selection, target, root, work)


@contextlib.contextmanager
def open_workspace(
    settings: Settings,
    profile: Profile,
    events: Events = console,
    *,
    to_run: bool = True,
    backfilling: Moving | None = None,
    side_job: bool = False,
) -> Iterator[Workspace]:
    """Take the checkout's lock, and finish the clean-up of any invocation that was killed."""
    ws = replace(
        describe_workspace(settings, profile),
        events=events,
        backfilling=backfilling,
        side_job=side_job,
    )
    if to_run:
        check_runnable(ws.selection, ws.settings, profile)
    ws.work.mkdir(parents=True, exist_ok=True)
    waiting = f"Waiting for another opcov that is using {ws.root}"
    with storage.locked(ws.selection.checkout or ws.work, lambda: console.note(waiting)):
        if ws.sample:
            _copy_sample(ws)
        ws.root.mkdir(exist_ok=True)
        if examples.restore(ws.root):
            console.note("Restored the examples that an interrupted run had set aside.")
        permissions.restore(ws.root)
        yield ws


def _copy_sample(ws: Workspace) -> None:
    if not (resources.SAMPLE / ws.profile.directory).is_dir():
        raise OpcovError(f"The sample has no {ws.profile.name}.", "Name a checkout with --repo.")
    stamp, current = ws.work / "sample.sha256", tree_fingerprint(resources.SAMPLE)
    if ws.root.is_dir() and stamp.exists() and stamp.read_text() == current:
        return
    stamp.unlink(missing_ok=True)
    storage.remove_tree(ws.root)
    # Without examples: were artifacts/ inside a checkout, its build.sh would run them.
    skip = shutil.ignore_patterns("examples")
    shutil.copytree(resources.SAMPLE, ws.root, ignore=skip, copy_function=shutil.copyfile)
    storage.write_atomically(stamp, current)
