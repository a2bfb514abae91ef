"""The operators that a change can affect, through includes and calls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from opcov.projects.graph import LAUNCHES, Graph
from opcov.projects.repository import Repository
from opcov.projects.sources import read_many

_PROSE = (".md", ".png", ".jpg", ".svg")


def affected_operators(repository: Repository, changed: Sequence[str]) -> list[str]:
    """`changed` holds paths from the root, deleted ones too.

    An experimental operator counts only for changes in its own folder, as `all` leaves it out.
    """
    code = [path for path in changed if not path.endswith(_PROSE)]
    own = {owner for path in code if (owner := repository.owner(path))}
    pending = [repository.root / path for path in code]
    users = _users(repository, set(pending)) if pending else {}
    reached = set(pending)
    while pending:
        new = users.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return sorted(own | {d for d in repository.operators if repository.root / d in reached})


def _users(repository: Repository, changed: set[Path]) -> dict[Path, set[Path]]:
    """For each file, the files and the operators' folders that need it directly."""
    graph, root = Graph(repository), repository.root
    users: dict[Path, set[Path]] = defaultdict(set)
    host = {d: graph.host_sources(d) for d in repository.operators}
    apis = graph.api_sources(repository.operators)
    sources = [*apis, *(path for paths in host.values() for path in paths), *graph.common_sources]

    examples = [path for d in host for path in (root / d).glob("examples/**/test_aclnn_*.cpp")]
    for path in graph.closure([*sources, *examples]):
        for header in (*graph.includes(path), *_deleted_includes(graph, path, changed)):
            users[header].add(path)
    for source in (*sources, *examples):
        if owner := repository.owner(str(source.relative_to(root))):
            users[source].add(root / owner)
        for header in graph.includes(source):
            if _implements(source, header, root):
                users[source].add(header)
    _add_apis_of_examples(graph, apis, examples, users)

    for source in apis:
        for name in graph.mentioned([source], f"(?:{'|'.join(LAUNCHES.values())})"):
            for launched in host.get(graph.operator_of(name) or "", []):
                users[launched].add(source)
    for operator in read_many(repository, [(d, "") for d in repository.operators]):
        for name in operator.dependencies:
            for source in host.get(repository.named(name) or "", []):
                users[source].add(root / operator.directory)
    return users


def _add_apis_of_examples(
    graph: Graph, apis: list[Path], examples: list[Path], users: dict[Path, set[Path]]
) -> None:
    """An example includes installed headers, which may be another operator's."""
    by_header = {f"{source.stem}.h": source for source in apis}
    for example in examples:
        for name in graph.include_names(example):
            if source := by_header.get(Path(name).name):
                users[source].add(example)


def _deleted_includes(graph: Graph, path: Path, changed: set[Path]) -> Iterator[Path]:
    names = {file.name for file in changed}
    for name in graph.include_names(path):
        if name.rpartition("/")[2] in names:
            yield from changed.intersection(graph.places(path, name))


def _implements(source: Path, header: Path, root: Path) -> bool:
    """Whether those who include the header call into the source."""
    if source.stem.replace("_", "") == header.stem.replace("_", ""):
        return True
    if source.name.startswith(("aclnn_", "test_")):
        return False
    common = root / "common"
    both_common = source.is_relative_to(common) and header.is_relative_to(common)
    return both_common or source.parent == header.parent
