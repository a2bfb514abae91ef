"""The files that a build read, by content: a date says nothing, and a link is followed."""

import os
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from opcov.checkout import build_inputs
from opcov.coverage.counter_files import files_ending
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import resources, storage

Digests = dict[str, str | None]
_DOWNLOADED = ("build", "third_party")


def listed(ws: Workspace) -> set[str]:
    tests = suite_of(ws).compiled_tests()
    folders = [*ws.project.source_folders(ws.profile.directory), *filter(Path.is_dir, tests)]
    files = {str(test) for test in tests if not test.is_dir()}
    return files | build_inputs.listed_inputs(ws.root, folders, ws.job.artifacts)


def all_read(ws: Workspace) -> set[str]:
    depfiles = [ws.build / name for name in files_ending(ws.build, ".d")]
    if not depfiles:  # CMake before 3.20 keeps none, so any source may have been read.
        return build_inputs.listed_inputs(ws.root, [ws.root], ws.job.artifacts)
    paths = {path for file in depfiles for path in build_inputs.read_by_compiler(file, ws.build)}
    return {path for path in paths if not path.startswith(build_inputs.COMPILERS_OWN)}


def gather(ws: Workspace) -> Digests:
    # The toolkit and the compiler are part of the configuration, with their headers.
    elsewhere = tuple(f"{folder}/" for folder in (ws.build, ws.target.opp.parent))
    read = {path for path in all_read(ws) if not path.startswith(elsewhere)}
    return {path: storage.file_digest(Path(path)) for path in sorted(read | listed(ws))}


def changed(ws: Workspace, inputs: Digests) -> list[str]:
    return storage.changed_files(inputs, ws.root) + sorted(listed(ws) - inputs.keys())


def findable(ws: Workspace, inputs: Digests, names: Iterable[str]) -> tuple[str, ...]:
    """Headers by these names wherever the compiler may look, and sources that a glob may take."""
    read = own_paths(ws, inputs)
    beside = {ws.root / folder for folder in set(map(os.path.dirname, read))}
    above = {up for folder in beside for up in folder.parents if up.is_relative_to(ws.root)}
    usual = [f for layer in ("api", "tiling", "shape") for f in ws.project.include_folders(layer)]
    flags = shlex.split(" ".join(ws.target.options().values()))
    headers = build_inputs.findable(
        names, [*beside, *above, *usual, *build_inputs.search_folders(flags, ws.build)]
    )
    globbed = {f"{ws.root}/{p}".rpartition("/")[0] for p in read if p.endswith(".cpp")}
    sources = (f"{f}/{n}" for f in globbed for n in build_inputs.listing(f) if n.endswith(".cpp"))
    return tuple(sorted({*headers, *sources}))


def in_checkout(ws: Workspace, inputs: Mapping[str, str | None]) -> Digests:
    """By path from the checkout's root."""
    return {path: inputs[str(ws.root / path)] for path in own_paths(ws, inputs)}


def own_paths(ws: Workspace, paths: Iterable[str]) -> list[str]:
    """Without what merely lies in the checkout: downloads, build output, our work and runtime."""
    guests = [ws.root / name for name in _DOWNLOADED]
    guests += [ws.job.artifacts, resources.cache_folder(), resources.HOSTKIT]
    guests += [ws.job.opbase or ws.build, ws.job.devkit or ws.build]
    foreign = tuple(f"{guest}/" for guest in guests if not ws.root.is_relative_to(guest))
    return relative_paths(ws.root, (path for path in paths if not path.startswith(foreign)))


def relative_paths(root: Path, paths: Iterable[str]) -> list[str]:
    start = f"{root}/"
    return [path.removeprefix(start) for path in paths if path.startswith(start)]
