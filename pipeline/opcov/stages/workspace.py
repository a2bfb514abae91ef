"""Everything that the stages need to know, and the locks that they hold."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from opcov.checkout import patching, permissions
from opcov.checkout.fingerprint import tree_fingerprint
from opcov.projects import examples
from opcov.projects.discovery import with_scored_files
from opcov.projects.project import Project, project_of
from opcov.records.findings import AcceptedFinding
from opcov.records.profiles import Profile
from opcov.records.runs import Moving
from opcov.records.settings import Settings
from opcov.stages import latest, vendors
from opcov.stages.selection import Selection, check_runnable, select
from opcov.stages.subject import Subject
from opcov.support import locks, resources, storage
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
    project: Project
    root: Path
    """The operator tree: the user's checkout or our copy of the sample."""
    work: Path
    vendor_name: str
    vendor: Path
    """Where the package is installed."""
    declared_tiling: str | None
    """The tiling directory that a declared patch maps the SoC to."""
    events: Events = field(default_factory=Collected)
    generated: Subject | None = None
    accepted: tuple[AcceptedFinding, ...] = ()
    backfilling: Moving | None = None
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
    def sample(self) -> bool:
        return self.selection.checkout is None and self.project.has_sources

    @property
    def soc_family(self) -> str:
        return patching.family(self.selection.soc)

    @property
    def build(self) -> Path:
        return self.target.home / "build"

    @property
    def logs(self) -> Path:
        return self.work / "logs"

    @property
    def program(self) -> Path:
        return self.build / f"test_aclnn_{self.profile.name}"


def describe_workspace(settings: Settings, profile: Profile) -> Workspace:
    """Changes nothing on disk."""
    selection = select(settings, profile)
    traits = TRAITS[selection.target]
    work, root = _folders(settings, selection)
    if traits.modelled:
        fault = settings.fault or os.environ.get("OPCOV_HOST_FAULT") or None
        settings = settings.model_copy(update={"fault": fault})
    target = target_for(settings, selection)
    project, profile = project_of(root, profile, modelled=traits.modelled)
    if selection.checkout and not (root / profile.directory).is_dir():
        raise OpcovError(
            f"{root} has no {profile.directory}.",
            "Name the root of a checkout that has this operator with --repo.",
        )
    declared = None
    if project.has_layers:
        if not settings.no_patch and selection.suite == "system":
            declared = patching.declared_directory(profile, selection.soc)
        sources = selection.checkout or resources.SAMPLE
        profile = with_scored_files(profile, sources, selection.soc, declared)
    name, vendor = vendors.choose(settings, project, target.opp, work)
    return Workspace(
        settings, profile, selection, target, project, root, work, name, vendor, declared
    )


@contextlib.contextmanager
def open_workspace(
    settings: Settings,
    profile: Profile,
    events: Events | None = None,
    *,
    generated: Subject | None = None,
    accepted: tuple[AcceptedFinding, ...] = (),
    to_run: bool = True,
    backfilling: Moving | None = None,
    side_job: bool = False,
) -> Iterator[Workspace]:
    """Take the locks, and finish the clean-up of any invocation that was killed."""
    if to_run:
        check_runnable(select(settings, profile), settings, profile)
    ws = replace(
        describe_workspace(settings, profile),
        events=events or Collected(),
        generated=generated,
        accepted=accepted,
        backfilling=backfilling,
        side_job=side_job,
    )
    storage.prepare_artifacts(settings.artifacts)
    ws.work.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as held:
        if ws.traits.builds_in_checkout:
            held.enter_context(_lock(ws, ws.root))
            held.enter_context(_lock(ws, locks.machine_wide(str(ws.vendor)), ws.vendor))
            _finish_clean_up(ws)
        else:
            held.enter_context(_lock(ws, ws.work))
            if ws.sample:
                _copy_sample(ws)
            ws.root.mkdir(exist_ok=True)
            if examples.are_swapped(ws.root):
                with _lock(ws, ws.root):
                    _finish_clean_up(ws)
        yield ws


def _folders(settings: Settings, selection: Selection) -> tuple[Path, Path]:
    work = settings.artifacts / "work" / selection.key
    return work, selection.checkout or work / "tree"


def target_for(settings: Settings, selection: Selection) -> Target:
    work, root = _folders(settings, selection)
    if not TRAITS[selection.target].modelled:
        return CannTarget(selection.target, root, work, settings.jobs)
    switches = {"OPCOV_HOST_SOC": selection.soc, "OPCOV_HOST_FAULT": settings.fault}
    jobs = settings.jobs or len(os.sched_getaffinity(0))
    kernels = not settings.no_kernels or selection.suite == "unit"
    return HostTarget(work, root, jobs, switches, settings.opbase, kernels)


def _lock(
    ws: Workspace, folder: Path, shown: Path | None = None
) -> contextlib.AbstractContextManager[None]:
    waiting = f"Waiting for another opcov that is using {shown or folder}"
    return locks.locked(folder, lambda: ws.events.note(waiting))


def _finish_clean_up(ws: Workspace) -> None:
    if examples.restore(ws.root, ws.events):
        ws.events.note("Restored the examples that an interrupted run had set aside.")
    permissions.restore(ws.root)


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
