"""A job on this machine: its target, its project, its place in the toolkit, and its locks."""

import contextlib
import itertools
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout.build_inputs import tree_fingerprint
from opcov.projects.kinds import is_known, project_of
from opcov.projects.project import Project
from opcov.records.jobs import Job
from opcov.records.profiles import Profile
from opcov.stages import latest
from opcov.stages.job import check_runnable
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Collected, Events
from opcov.targets.kinds import TARGETS
from opcov.targets.target import Target

INSTALL_RECORD = "opcov-install.json"


@dataclass(frozen=True)
class Workspace:
    job: Job
    profile: Profile
    """With the files that are scored."""
    target: Target
    project: Project
    original: Project
    """The sample itself, where `project` is its copy, which has no examples."""
    vendor_name: str
    vendor: Path
    """Where the package is installed."""
    events: Events
    side_job: bool
    """Work such as an audit, which leaves the current run current."""

    def mark(self, stage: str, run: str | None = None) -> None:
        """Withdraw the current run, or name the new one."""
        if not self.side_job:
            latest.point(self.job, stage, run)

    @property
    def root(self) -> Path:
        return self.project.root

    @property
    def work(self) -> Path:
        return self.job.work

    @property
    def build(self) -> Path:
        return self.target.home / "build"

    @property
    def logs(self) -> Path:
        return self.work / "logs"

    @property
    def program(self) -> Path:
        return self.build / f"test_aclnn_{self.profile.name}"


class InstallRecord(storage.Record):
    artifacts: Path
    """Tells our package from one that someone else's opcov installed."""
    package_sha256: str | None
    """None until the installer has finished."""
    libraries: dict[str, str | None]


def installed_in(vendor: Path) -> InstallRecord | None:
    try:
        return storage.load_record(vendor / INSTALL_RECORD, InstallRecord)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None


def loaded_for_everyone(opp: Path) -> list[str]:
    """The vendors in config.ini, which every user of the toolkit loads."""
    config = opp / "vendors/config.ini"
    text = config.read_text(errors="replace") if config.exists() else ""
    return re.findall(r"[\w.-]+", " ".join(re.findall(r"load_priority *=(.*)", text)))


def describe_workspace(
    job: Job, events: Events | None = None, *, side_job: bool = False
) -> Workspace:
    """Changes nothing on disk."""
    profile, target = job.profile, TARGETS[job.target].for_job(job)
    if job.checkout and not (job.root / profile.directory).is_dir():
        unknown = "" if is_known(job.root) else ", and is no kind of project that opcov knows"
        raise OpcovError(
            f"{job.root} has no {profile.directory}{unknown}.",
            "Name the root of a checkout that has this operator with --repo.",
        )
    project = project_of(job.root, profile)
    original = project_of(resources.SAMPLE, profile) if job.sample else project
    if job.has_sources:
        profile = original.with_scored_files(profile, job.soc, job.tiling)
    name, vendor = _free_vendor(job, project, target.opp)
    return Workspace(
        job, profile, target, project, original, name, vendor, events or Collected(), side_job
    )


@contextlib.contextmanager
def open_workspace(
    job: Job, events: Events | None = None, *, to_run: bool = True, side_job: bool = False
) -> Iterator[Workspace]:
    if to_run:
        check_runnable(job)
    ws = describe_workspace(job, events, side_job=side_job)
    storage.prepare_artifacts(job.artifacts)
    ws.work.mkdir(parents=True, exist_ok=True)
    with ws.target.claimed(ws.vendor, ws.events):
        if job.sample:
            _copy_sample(ws)
        ws.root.mkdir(exist_ok=True)
        yield ws


def _free_vendor(job: Job, project: Project, opp: Path) -> tuple[str, Path]:
    """A name and folder that config.ini does not list and nobody else uses: toolkits are shared."""
    listed, tried = loaded_for_everyone(opp), set()
    for number in itertools.count():
        name = f"{job.vendor}_opcov{number}" if number else job.vendor
        folder = opp / "vendors" / project.vendor_folder(job.profile, name)
        if folder in tried:
            break
        tried.add(folder)
        record = installed_in(folder)
        ours = record is not None and record.artifacts == job.artifacts
        if folder.name not in listed and (ours or not folder.exists()):
            return name, folder
    # The project fixes the folder's name, so the package goes outside the toolkit.
    return job.vendor, job.work / "opp/vendors" / folder.name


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
