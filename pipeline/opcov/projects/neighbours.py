"""The other operators that one needs: by its DEPENDENCIES, its launches and its examples."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from opcov.projects.index import LAUNCHES, SourceIndex
from opcov.projects.project import EXPERIMENTAL, Sources


class Neighbours:
    def __init__(self, index: SourceIndex, soc: str, own: Sequence[Sources]) -> None:
        self._index, self._project, self._soc = index, index.project, soc
        self._own = {operator.directory: operator for operator in own}
        self._known = dict(self._own)

    @property
    def lists(self) -> list[Path]:
        """The CMake files of every operator that was looked at so far."""
        return [path for operator in self._known.values() for path in operator.lists]

    def dependencies(self, operator: Sources) -> list[Sources]:
        """Deepest first, as upstream configures them.

        Never a measured operator: a second copy of its tiling would run in place of the first.
        """
        experimental = operator.directory.startswith(f"{EXPERIMENTAL}/")
        seen, found = {operator.directory, *self._own}, list[Sources]()

        def visit(sources: Sources) -> None:
            for name in sources.dependencies:
                directory = self._project.named(name, experimental=experimental)
                directory = directory or self._project.named(name)
                if directory and directory not in seen:
                    seen.add(directory)
                    (dependency,) = self._read([directory])
                    visit(dependency)
                    found.append(dependency)

        visit(operator)
        return found

    def launched(self, api: Iterable[Path], layer: str) -> list[Sources]:
        """Those whose tiling, or shape inference, these API sources or the examples run."""
        ours = {name for directory in self._own for name in self._index.registered(directory)}
        types = self._index.mentioned(api, LAUNCHES[layer]) - ours
        directories = set(filter(None, map(self._index.operator_of, types)))
        directories |= {operator.directory for operator in self.borrowed_generated}
        if layer == "shape":
            # A category's common/ may infer shapes for several of its operators.
            root = self._project.root
            shared = (str(host.parent.relative_to(root)) for host in root.glob("*/common/op_host"))
            directories |= {folder for folder in shared if self._index.registered(folder) & types}
        return self._read(sorted(directories - set(self._own)))

    @cached_property
    def borrowed_headers(self) -> list[Path]:
        """Other operators' API headers that the examples include. Some have no API of their own."""
        places = (
            self._project.root / directory / folder / name
            for name in self._foreign_includes
            for directory in self._project.operators
            for folder in ("op_host/op_api", "op_api")
        )
        return list({place.name: place for place in places if place.is_file()}.values())

    @cached_property
    def borrowed_generated(self) -> list[Sources]:
        """Other operators whose generated API the examples include, even indirectly."""
        written = {header.name for header in self.borrowed_headers}
        names = (name for name in self._foreign_includes if name not in written)
        types = (name.removeprefix("aclnn_").removesuffix(".h").replace("_", "") for name in names)
        inside = (str(path.relative_to(self._project.root)) for path in self.borrowed_headers)
        owners = [*map(self._index.operator_of, types), *map(self._project.owner, inside)]
        directories = set(filter(None, owners)) - set(self._own)
        return [operator for operator in self._read(sorted(directories)) if operator.generated]

    @cached_property
    def _foreign_includes(self) -> list[str]:
        folders = [self._project.root / directory for directory in self._own]
        examples = [path for f in folders for path in f.glob("examples/**/test_aclnn_*.cpp")]
        included = {Path(name).name for e in examples for name in self._index.include_names(e)}
        own = {header.name for operator in self._own.values() for header in operator.headers}
        own |= {f"aclnn_{Path(d).name}.h" for d, sources in self._own.items() if sources.generated}
        return sorted(name for name in included - own if name.startswith("aclnn_"))

    def _read(self, directories: list[str]) -> list[Sources]:
        new = [(directory, self._soc) for directory in directories if directory not in self._known]
        self._known.update((s.directory, s) for s in self._project.read(new))
        return [self._known[directory] for directory in directories]
