"""Jobs on a Ray cluster that the user started. Ray places, retries and carries them."""

import contextlib
import logging
import os
import socket
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from opcov import __version__
from opcov.records.jobs import Job, Subject
from opcov.records.runs import MANIFEST, new_run_folder, run_in
from opcov.records.settings import Settings
from opcov.scheduling import transfer
from opcov.scheduling.tasks import Done, Task, attempt, followed
from opcov.scheduling.worker import release
from opcov.stages import latest
from opcov.stages.coverage import changed_sources, changed_tests
from opcov.stages.run import revisions
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets.kinds import TARGETS

_NPU = "NPU"
_CONNECT_SECONDS = 3
_RETRIES = 3
_HOW_TO_START = "Start it with `ray start --head`, as docs/sweeps.md shows."


def measure_on_cluster(
    jobs: Sequence[Job], settings: Settings, events: Events
) -> Iterator[Done[Path]]:
    if settings.device is not None:
        raise OpcovError("On a cluster, Ray picks each job's NPU.", "Drop --device.")
    if os.environ.get("OPCOV_EXTRA_CXXFLAGS") or os.environ.get("CXX"):
        events.warn("The workers use their own CXX and OPCOV_EXTRA_CXXFLAGS, not this shell's.")
    # A worker gives each job one core, and is not the machine for which a target was guessed.
    _, cores = TARGETS[jobs[0].target].share(1, 1) if jobs else (1, None)
    jobs = [job.replace(target_is_guess=False, cores=cores or job.cores) for job in jobs]
    with _joined(str(settings.cluster)) as ray:
        heading = f"Running {len(jobs)} jobs on {settings.cluster}"
        finished = _finished(ray, jobs, settings)
        yield from followed([job.title for job in jobs], heading, finished, events)


@contextlib.contextmanager
def _joined(address: str) -> Iterator[Any]:
    try:
        import ray
    except ImportError:
        raise OpcovError(
            "--cluster needs Ray.", 'Install opcov with its extra: ".[ray]".'
        ) from None
    # Ray would retry for minutes, and would start a cluster of its own for the name `local`.
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        if not place.hostname or not place.port:
            raise ValueError("it is not HOST:PORT or ray://HOST:PORT")
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        cause = f"Cannot join the cluster {address}: {_last_line(error)}"
        raise OpcovError(cause, _HOW_TO_START) from None
    try:
        yield ray
    finally:
        ray.shutdown()


def _last_line(error: Exception) -> str:
    """Ray's errors carry the other side's traceback."""
    return str(error).strip().rpartition("\n")[2]


def _finished(
    ray: Any, jobs: Sequence[Job], settings: Settings
) -> Iterator[Done[Path] | list[int]]:
    needs = [{_NPU: 1} if TARGETS[job.target].uses_npu else {} for job in jobs]
    _check_resources(ray, needs)
    files = ray.put(transfer.pack(_needed_files(jobs), Path("/")))
    place = f"{socket.gethostname()} {os.getuid()} {settings.artifacts}"
    sender = (storage.digest(os.fsencode(place))[:16], str(resources.PACKAGE))
    task = ray.remote(num_cpus=1, max_retries=_RETRIES)(_entry_point(release()))
    pending = {}
    for index, job in enumerate(jobs):
        placed = task.options(resources=needs[index])
        pending[placed.remote(index, job.model_dump_json(), sender, files)] = index
    while pending:
        yield []
        ready, _ = ray.wait(list(pending), timeout=1)
        if not ready:
            _check_resources(ray, needs)
        for reference in ready:
            index = pending.pop(reference)
            try:
                answer = ray.get(reference)
            except ray.exceptions.RayError as error:
                cause = _last_line(error)
                yield Done(index, problem=f"No worker finished it: {cause}\nSee Ray's logs.")
                continue
            if isinstance(answer, str):
                raise OpcovError(answer, f"Install this same opcov {__version__} on every worker.")
            yield _brought_home(jobs[index], answer)


def _entry_point(wanted: str) -> Callable[..., Any]:
    """Ray sends this function by value, so it also runs where opcov is another or absent."""

    def entry(index: int, job: str, sender: tuple[str, str], files: Any) -> Any:
        import socket

        try:
            from opcov.scheduling.worker import release, work
        except ImportError:
            return f"The worker {socket.gethostname()} has no opcov, or an older one."
        if release() != wanted:
            return f"The worker {socket.gethostname()} has opcov {release()}, not {wanted}."
        return work(index, job, *sender, files)

    return entry


def _check_resources(ray: Any, needs: list[dict[str, int]]) -> None:
    offered = ray.cluster_resources()
    if any(needs) and not offered.get(_NPU):
        raise OpcovError(
            "The cluster has no NPU.",
            "Start Ray on a server with the toolkit sourced, or use --target host.",
        )
    if not offered.get("CPU"):
        raise OpcovError("The cluster has no worker with a CPU to offer.", _HOW_TO_START)


def _needed_files(jobs: Sequence[Job]) -> set[Path]:
    trees, files = set(), set()
    for job in jobs:
        trees |= {tree for tree in (job.checkout, job.opbase, job.devkit) if tree}
        if subject := job.generated or (job.test and Subject.of_file(job.test)):
            files |= set(map(Path, subject.digests()))
        if job.profile.folder:
            files |= set(job.profile.folder.glob("*.yaml"))
    files = {path for path in files if not path.is_relative_to(resources.PACKAGE)}
    return files.union(*(transfer.tree_files(tree, jobs[0].artifacts) for tree in trees))


def _brought_home(job: Job, done: Done[transfer.PackedFiles]) -> Done[Path]:
    if done.value is None:
        return cast(Done[Path], done)
    stored = attempt(done.index, Task(job.title, _store, (job, done.value)))
    return replace(stored, seconds=done.seconds, warnings=done.warnings + stored.warnings)


def _store(job: Job, files: transfer.PackedFiles, events: Events) -> Path:
    """As a local run would be: with this machine's clock, and the commits that git knows here."""
    folder = new_run_folder(job.artifacts)
    transfer.unpack({name: packed for name, packed in files.items() if name != MANIFEST}, folder)
    transfer.unpack({MANIFEST: files[MANIFEST]}, folder)
    run = run_in(folder)
    edited = bool(changed_sources(run, job.profile) or changed_tests(run))  # In the meantime.
    of_test, of_operator = (
        one and one.replace(dirty=one.dirty or edited)
        for one in revisions(job, run.test_origin, [file.path for file in run.files], events)
    )
    run.save(id=folder.name, revision=of_test, operator_revision=of_operator)
    latest.point(job, "run", folder.name)
    return folder
