"""The operators that a change can affect, and why."""

import itertools
import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from opcov.checkout.changes import COMPILED
from opcov.projects.index import LAUNCHES, SourceIndex
from opcov.projects.project import EXPERIMENTAL, PROGRAMS, PROSE, Affected, Program, Project
from opcov.support.iterables import by_key, reachable

_BUILD_FILES = ("CMakeLists.txt", ".cmake")
# Top-level folders that no operator's build reads.
_APART = ("docs", "examples", "tests", "torch_extension", EXPERIMENTAL)
_Users = dict[Path, set[Path]]


def affected_operators(
    project: Project, changed: Sequence[str], driver_folders: Sequence[str] = ()
) -> list[Affected]:
    """The owners of the changed files come first. `changed` holds deleted paths too.

    `driver_folders` are those of the checkout's own that the target's driver runs programs from.
    An experimental operator counts only for changes in its own folder, as `all` leaves it out.
    """
    code = [path for path in changed if not path.endswith(PROSE)]
    found: dict[str, Affected] = {}
    for path in code:
        if owner := project.owner(path):
            name = path.removeprefix(f"{owner}/")
            found.setdefault(owner, Affected(owner, f"its {name} changed", owner=True))
    outside = [path for path in code if not project.owner(path)]
    others = (
        *(_reached(project, code) if code else ()),
        *_built_by(project, outside, driver_folders),
        *_tested_by(project, outside),
    )
    for one in others:
        found.setdefault(one.directory, one)
    return sorted(found.values(), key=lambda one: (not one.owner, one.directory))


def dropped_from_the_build(project: Project, changed: Sequence[str]) -> list[str]:
    """Operators whose CMake files changed, and now compile none of the API or shape inference."""
    folders = {_operator_folder(path) for path in changed if path.endswith(_BUILD_FILES)}
    patterns = ("op_api/*.cpp", "op_host/op_api/*.cpp", "op_host/*_infershape*.cpp")
    with_sources = [
        folder
        for folder in sorted(filter(None, folders))
        if any(any((project.root / folder).glob(pattern)) for pattern in patterns)
    ]
    socs = ("ascend910b", "ascend950")
    read = project.read([(folder, soc) for folder in with_sources for soc in socs])
    built = {one.directory for one in read if one.problem or any(one.layers.values())}
    return [folder for folder in with_sources if folder not in built]


def _operator_folder(path: str) -> str | None:
    """Where an operator that held this path would be, whether or not it is still there."""
    parts = PurePosixPath(path).parts
    depth = 3 if parts[0] == EXPERIMENTAL else 2
    if len(parts) <= depth or parts[depth - 2] in (*_APART, "cmake", "common", "scripts"):
        return None
    return "/".join(parts[:depth])


def _built_by(
    project: Project, paths: list[str], driver_folders: Sequence[str]
) -> Iterator[Affected]:
    """There is no telling what a change to the build does, so all that it builds is measured."""
    for path in paths:
        top = path.partition("/")[0]
        is_shared = path.endswith(_BUILD_FILES) and not _operator_folder(path)
        if top == "scripts":
            is_shared = top in driver_folders
        if top in ("build.sh", "cmake") or (is_shared and top not in _APART):
            own = [d for d in project.operators if d.startswith(f"{top}/")]
            yield from (Affected(d, f"{path} builds it") for d in own or project.operators)


def _tested_by(project: Project, paths: list[str]) -> Iterator[Affected]:
    """The unit tests' framework is compiled into each operator's programs."""
    first: dict[Program, str] = {}
    for path in paths:
        if path.startswith("tests/ut/"):
            part, slash, _ = path.removeprefix("tests/ut/").partition("/")
            for program in PROGRAMS:
                if not slash or part in (program, "common"):
                    first.setdefault(program, path)
    for program, path in first.items():
        for directory in project.operators:
            if any((project.root / directory).glob(f"tests/ut/**/{program}/**/test_*.cpp")):
                yield Affected(directory, f"its unit tests use {path}", only_unit=True)


def _reached(project: Project, paths: list[str]) -> Iterator[Affected]:
    """Breadth first, so that each reason is the shortest."""
    root = project.root
    origins = {root / path: path for path in paths}
    users, operators = _users(project, set(origins)), set(project.operators)
    pending = deque(origins)
    while pending:
        used = pending.popleft()
        for user in sorted(users.get(used, set()) - origins.keys()):
            origins[user] = origin = origins[used]
            pending.append(user)
            if (directory := os.path.relpath(user, root)) in operators:
                own = used.is_relative_to(user)
                subject = f"its {used.relative_to(user)}" if own else "it"
                yield Affected(directory, f"{subject} depends on {origin}")


def _users(project: Project, changed: set[Path]) -> _Users:
    """For each file, the files and the operators' folders that need it directly."""
    index, root = SourceIndex(project), project.root
    users: _Users = defaultdict(set)
    host = {d: index.host_sources(d) for d in project.operators}
    apis = index.api_sources(project.operators)
    sources = [*apis, *(path for paths in host.values() for path in paths), *index.common_sources]
    examples = [path for d in host for path in (root / d).glob("examples/**/test_aclnn_*.cpp")]
    tests = [
        p for d in host for one in PROGRAMS for p in (root / d).glob(f"tests/ut/{one}/**/*.cpp")
    ]

    # Reading all the kernels takes a second, and none includes a host source.
    wanted = any("op_kernel" in path.parts or path.suffix not in COMPILED for path in changed)
    kernels = {d: index.kernel_sources(d) for d in host if wanted}

    files = reachable(itertools.chain(sources, examples, tests, *kernels.values()), index.includes)
    _add_includes(index, files, changed, users)
    for source in (*sources, *examples, *tests):
        if owner := project.owner(str(source.relative_to(root))):
            users[source].add(root / owner)
        for header in index.includes(source):
            if _implements(source, header, root):
                users[source].add(header)
    for directory, entries in kernels.items():
        host[directory] += entries
        for entry in entries:
            users[entry].add(root / directory)
    _add_apis_of_examples(index, apis, examples, users)
    _add_unreadable(root, files, changed, users, host)

    by_type = {Path(directory).name.replace("_", ""): directory for directory in host}
    for source in apis:
        for name in index.mentioned([source], f"(?:{'|'.join(LAUNCHES.values())})"):
            for launched in host.get(index.operator_of(name) or by_type.get(name.lower(), ""), []):
                users[launched].add(source)
    by_name = {Path(directory).name: directory for directory in host}
    for operator in project.read([(d, "") for d in project.operators]):
        for name in operator.dependencies:
            for source in host.get(by_name.get(name, ""), []):
                users[source].add(root / operator.directory)
    return users


def _add_includes(index: SourceIndex, files: set[Path], changed: set[Path], users: _Users) -> None:
    by_name = by_key((path.name, path) for path in changed)
    for file in files:
        for header in index.includes(file):
            users[header].add(file)
        for name in index.include_names(file):
            for path in by_name.get(name.rpartition("/")[2], ()):
                places = index.places(file, name)
                # When a whole include folder has moved, no place leads to the old file.
                lost = str(path).endswith(f"/{name}") and not any(map(Path.exists, (path, *places)))
                if lost or path in places:
                    users[path].add(file)


def _add_unreadable(
    root: Path, files: set[Path], changed: set[Path], users: _Users, host: dict[str, list[Path]]
) -> None:
    """What no include shows: links, submodules, deleted sources and operators' CMake files."""
    real_root = root.resolve()
    for file in files:
        if (real := file.resolve()).is_relative_to(real_root):
            users[root / real.relative_to(real_root)].add(file)
    for path in changed:
        name = str(path.relative_to(root))
        folder = _operator_folder(name)
        if path.is_dir():
            users[path] |= {file for file in files if file.is_relative_to(path)}
        elif {"tests", "examples"} & set(PurePosixPath(name).parts) or name.startswith(
            EXPERIMENTAL
        ):
            continue
        elif folder and name.endswith(_BUILD_FILES):
            host.setdefault(folder, []).append(path)
        elif name.endswith(COMPILED) and not path.exists():
            users[path] |= {f for f in files if f.suffix == ".h" and _implements(path, f, root)}
            if folder and "op_host" in path.parts and "op_api" not in path.parts:
                host.setdefault(folder, []).append(path)


def _add_apis_of_examples(
    index: SourceIndex, apis: list[Path], examples: list[Path], users: _Users
) -> None:
    """An example includes installed headers, which may be another operator's."""
    by_header = {f"{source.stem}.h": source for source in apis}
    for example in examples:
        for name in index.include_names(example):
            if source := by_header.get(Path(name).name):
                users[source].add(example)


def _implements(source: Path, header: Path, root: Path) -> bool:
    """Whether those who include the header call into the source."""
    if source.stem.replace("_", "") == header.stem.replace("_", ""):
        return True
    if source.name.startswith(("aclnn_", "test_")):
        return False
    common = root / "common"
    both_common = source.is_relative_to(common) and header.is_relative_to(common)
    return both_common or source.parent == header.parent
