"""A job on a cluster's worker, in a copy of the user's files that is this job's alone."""

import contextlib
import functools
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path

from opcov import __version__
from opcov.checkout.build_inputs import tree_fingerprint
from opcov.records.jobs import Job
from opcov.records.runs import INPUTS, MANIFEST
from opcov.records.settings import with_paths
from opcov.scheduling import transfer
from opcov.scheduling.tasks import Done, Task, attempt
from opcov.stages.measuring import measure
from opcov.support import cache, resources, storage
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.targets import machine


@functools.cache
def release() -> str:
    """The version, with a digest that tells two builds of one version apart."""
    trees = (resources.PACKAGE, resources.PATCHES, resources.TEMPLATES)
    digest = storage.digest("".join(map(tree_fingerprint, trees)).encode())
    return f"{__version__} ({digest[:8]})"


def work(
    index: int, job: str, sender: str, package: str, files: transfer.PackedFiles
) -> Done[transfer.PackedFiles]:
    """`sender` is the same for one user's commands, so that their builds here are kept.

    `package` is where opcov's own data is on that user's machine.
    """
    arguments = (Job.model_validate_json(job), sender, Path(package), files)
    return attempt(index, Task("", _measure, arguments))


def _measure(
    job: Job, sender: str, package: Path, files: transfer.PackedFiles, events: Events
) -> transfer.PackedFiles:
    device = "".join(filter(str.isdigit, os.environ.get(machine.VISIBLE, "")))
    with _free_copy(f"{sender}-copy{device}") as copy:
        transfer.synchronise(files, copy)

        def here(path: Path) -> Path:
            old, new = (package, resources.PACKAGE) if path.is_relative_to(package) else ("/", copy)
            return new / path.relative_to(old)

        moved = with_paths(job, here)
        moved.folder.mkdir(parents=True, exist_ok=True)
        if device:  # Jobs on one server share its toolkit.
            moved = moved.replace(vendor=f"{job.vendor}_npu{device}")
        try:
            folder = measure(moved, events)
        except OpcovError as error:
            error.next_step += f"\nThe paths are those of the worker {os.uname().nodename}."
            raise
        for record in (folder / MANIFEST, folder / INPUTS):
            text = record.read_text("utf-8").replace(_in_json(copy), "")
            text = text.replace(_in_json(resources.PACKAGE), _in_json(package))
            storage.write_atomically(record, text)
        packed = transfer.pack(folder.rglob("*"), folder)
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
