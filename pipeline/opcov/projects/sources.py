"""The host sources that upstream's CMake compiles for an operator and a SoC."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opcov.projects.cmake_script import SCRIPT_ROOT, calls_in, error_of, run_script
from opcov.projects.repository import Repository
from opcov.support.errors import OpcovError

_SCRIPT = Path(__file__).with_name("read_lists.cmake")
_KEYWORDS = {
    *("OPTYPE", "ACLNNTYPE", "DEPENDENCIES", "COMPUTE_UNIT", "TILING_DIR", "DISABLE_IN_OPP"),
    *("HOSTCPU", "HOSTNAME", "MODE", "DIR"),
    *("KERNEL_SRC", "COMPUTE_UNITS", "AUTO_SYNC", "IMPL_MODE", "OPTIONS", "SIMPLIFIED_KEY"),
}
_TARGET_LAYERS = {"opapi": "api", "tiling": "tiling", "infer|opsproto": "shape", "aclnn": "def"}


@dataclass
class Sources:
    """One operator's files, by absolute path."""

    directory: str
    layers: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    """Under `api`, `tiling`, `shape` (inference) and `def` (the OpDef)."""
    headers: list[Path] = field(default_factory=list)
    """The API's public headers."""
    generated: dict[Path, str] = field(default_factory=dict)
    """Each OpDef from which an API is generated, with `aclnn` or `aclnn_inner`."""
    dependencies: list[str] = field(default_factory=list)
    """The names of the operators that upstream builds along with this one."""
    include_folders: list[Path] = field(default_factory=list)
    lists: list[Path] = field(default_factory=list)
    """The CMake files that say all this."""
    tiling_directory: str | None = None
    """The folder of op_host/ that the SoC is mapped to."""
    kernel_settings: dict[str, list[str]] = field(default_factory=dict)
    """What `add_kernel_sources` says for the SoC, by keyword."""
    problem: str | None = None
    """Why CMake would refuse the operator."""

    def add(self, layer: str, files: Iterable[Path]) -> None:
        known = {path for paths in self.layers.values() for path in paths}
        self.layers[layer] += sorted(set(files) - known)

    def checked(self) -> "Sources":
        if self.problem:
            raise OpcovError(
                f"CMake refuses {self.directory}: {self.problem}", "Correct its CMakeLists.txt."
            )
        return self


def read_sources(
    repository: Repository, directory: str, soc: str, tiling_directory: str | None = None
) -> Sources:
    """`tiling_directory` stands in for the operator's own mapping, as the patch would."""
    return read_many(repository, [(directory, soc)], tiling_directory)[0].checked()


def read_many(
    repository: Repository,
    requests: Sequence[tuple[str, str]],
    tiling_directory: str | None = None,
) -> list[Sources]:
    """For each (operator, SoC), in one run of CMake. A broken operator has a `problem`."""
    found = []
    for (directory, soc), (calls, problem) in zip(
        requests, _run_cmake(repository, requests), strict=True
    ):
        sources = Sources(directory, problem=problem)
        for command, place, *words in calls:
            call = _Call(repository, Path(place), words)
            if command.endswith("modules_sources"):
                _add_modules(sources, call, soc, tiling_directory)
            elif command == "add_kernel_sources":
                if soc in (call.after("COMPUTE_UNITS") or [soc]):
                    sources.kernel_settings |= {w: call.after(w) for w in _KEYWORDS & {*words}}
            elif command == "include":
                sources.lists += map(call.path, words)
            else:
                _add_directly(sources, call, command)
        found.append(sources)
    return found


@dataclass(frozen=True)
class _Call:
    repository: Repository
    place: Path
    words: list[str]

    def path(self, word: str) -> Path:
        path = self.place / word
        if path.is_relative_to(SCRIPT_ROOT):
            path = self.repository.root / path.relative_to(SCRIPT_ROOT)
        return Path(os.path.normpath(path))

    def after(self, keyword: str) -> list[str]:
        current, values = "", []
        for word in self.words:
            if word in _KEYWORDS:
                current = word
            elif current == keyword:
                values.append(word)
        return values


def _add_modules(sources: Sources, call: _Call, soc: str, overlay: str | None) -> None:
    place = call.path(next(iter(call.after("DIR")), "."))
    host = place if place.name == "op_host" else place / "op_host"
    api = place / "op_api"
    if call.repository.family == "nn" and not api.is_dir():
        api = host / "op_api"
    sources.add("api", api.glob("*.cpp"))
    sources.headers += sorted([*api.glob("aclnn_*.h"), *api.glob("acl_*.h")])
    sources.dependencies += call.after("DEPENDENCIES")

    socs, folders = call.after("COMPUTE_UNIT"), call.after("TILING_DIR")
    if len(socs) != len(folders):
        sources.problem = (
            f"COMPUTE_UNIT has {len(socs)} entries, but TILING_DIR has {len(folders)}."
        )
        return
    # As upstream, a SoC missing from the list, or a missing folder, leaves its tiling out.
    mapped = overlay or (folders[socs.index(soc)] if soc in socs else None)
    sources.tiling_directory = mapped
    sources.add("tiling", host.glob("*_tiling*.cpp"))
    if mapped:
        sources.add("tiling", (host / mapped).glob("*_tiling*.cpp"))
    if call.repository.family in ("nn", "transformer"):
        sources.add("tiling", (host / "op_tiling").rglob("*.cpp"))
        sources.include_folders += [api, host, host.parent.parent]
    sources.add("shape", host.glob("*_infershape*.cpp"))

    for stem, kind in zip(call.after("OPTYPE"), call.after("ACLNNTYPE"), strict=False):
        definitions = sorted(host.glob(f"{stem}_def*.cpp"))
        sources.add("def", definitions)
        if kind in ("aclnn", "aclnn_inner"):
            sources.generated.update(dict.fromkeys(definitions, kind))


def _add_directly(sources: Sources, call: _Call, command: str) -> None:
    if command == "add_dependent_ops":
        sources.dependencies += call.words
        return
    target, *words = call.words or [""]
    paths = [call.path(word) for word in words]
    layer = next((v for k, v in _TARGET_LAYERS.items() if re.search(k, target)), None)
    if layer and command == "target_include_directories":
        sources.include_folders += filter(Path.is_dir, paths)
    elif layer:
        files = [path for path in paths if path.suffix in (".cpp", ".cc") and path.is_file()]
        sources.add(layer, files)
        if kind := re.search(r"(aclnn(?:_inner)?)(?:_obj)?$", target.replace("Inner", "_inner")):
            sources.generated.update(dict.fromkeys(files, kind[1]))


def _run_cmake(
    repository: Repository, requests: Sequence[tuple[str, str]]
) -> Iterator[tuple[list[list[str]], str | None]]:
    """Each request's calls and error. An error ends CMake, which starts again after it."""
    while requests:
        listed = ";".join(f"{directory}:{soc}" for directory, soc in requests[:1000])
        done = run_script(_SCRIPT, repository, {"REQUESTS": listed})
        answers = done.stdout.split("-- operator\n")[1:] or [""]
        for number, answer in enumerate(answers, 1):
            failed = done.status and number == len(answers)
            yield calls_in(answer), error_of(done) if failed else None
        requests = requests[len(answers) :]
