"""A job on a cluster's worker, in a copy of the user's files that is this job's alone."""

import contextlib
import functools
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path

from opcov import __version__
from opcov.checkout.fingerprint import tree_fingerprint
from opcov.records.identity import INPUTS
from opcov.records.runs import MANIFEST
from opcov.scheduling import parcel
from opcov.scheduling.tasks import Done, Task, attempt
from opcov.stages.job import Job
from opcov.stages.measuring import measure
from opcov.support import cache, resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import devices


@functools.cache
def release() -> str:
    """The version, with a digest that tells two builds of one version apart."""
    trees = (resources.PACKAGE, resources.PATCHES, resources.TEMPLATES)
    digest = storage.digest("".join(map(tree_fingerprint, trees)).encode())
    return f"{__version__} ({digest[:8]})"


def work(
    index: int, job: str, sender: str, package: str, files: parcel.Parcel
) -> Done[parcel.Parcel]:
    """`sender` is the same for one user's commands, so that their builds here are kept.

    `package` is where opcov's own data is on that user's machine.
    """
    arguments = (Job.model_validate_json(job), sender, Path(package), files)
    return attempt(index, Task("", _measure, arguments))


def _measure(
    job: Job, sender: str, package: Path, files: parcel.Parcel, events: Events
) -> parcel.Parcel:
    device = "".join(filter(str.isdigit, os.environ.get(devices.VISIBLE, "")))
    with _free_copy(f"{sender}-copy{device}") as copy:
        parcel.synchronise(files, copy)
        moved = job.model_copy(update={"folder": copy / job.folder.relative_to("/")})
        moved.folder.mkdir(parents=True, exist_ok=True)
        if device:  # Jobs on one server share its toolkit.
            moved = moved.with_options(vendor=f"{job.options.vendor}_npu{device}")
        try:
            folder = measure(moved, events)
        except OpcovError as error:
            error.next_step += f"\nThe paths are those of the worker {os.uname().nodename}."
            raise
        for record in (folder / MANIFEST, folder / INPUTS):
            text = record.read_text("utf-8").replace(_in_json(copy), "")
            text = text.replace(_in_json(resources.PACKAGE), _in_json(package))
            storage.write_atomically(record, text)
        packed = parcel.pack(folder.rglob("*"), folder)
        storage.remove_tree(folder)
        return packed


@contextlib.contextmanager
def _free_copy(name: str) -> Iterator[Path]:
    for number in itertools.count():
        with cache.work_folder("worker", f"{name}-{number}") as copy:
            if copy:
                yield copy.resolve()
                return


def _in_json(path: Path) -> str:
    return json.dumps(str(path), ensure_ascii=False)[1:-1]
