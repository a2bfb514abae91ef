"""Which file includes, defines or launches what, and so which operators another one needs.

It is judged from the text alone.
"""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from opcov.projects.project import EXPERIMENTAL, Project, Sources
from opcov.support.text import code_in

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
_REGISTRATION = re.compile(r"\b(?:IMPL_OP\w*|OP_ADD)\s*\(\s*(\w+)")
_INNER_API = re.compile(r"\baclnnInner(\w+?)(?:Tensor)?GetWorkspaceSize\b")
LAUNCHES = {"shape": "INFER_SHAPE", "tiling": "ADD_TO_LAUNCHER_LIST_AICORE"}
"""The macro by which an API runs each layer of a kernel type."""
COMMON_KERNEL_HEADERS = "common/include/kernel"
"""In ops-transformer, every kernel includes these by their names alone."""
_FUNCTION_BODY = r"\s*\([^;{]*\{"
_VALUE = r"\s*[=\[({]"


class SourceIndex:
    """Remembers each file that it reads, so make a new one after an edit."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._texts: dict[Path, str] = {}
        self._includes: dict[Path, list[Path]] = {}

    def text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = code_in(path)
        return self._texts[path]

    def include_names(self, path: Path) -> list[str]:
        return _INCLUDE.findall(self.text(path))

    def places(self, path: Path, name: str) -> list[Path]:
        """Where the compiler looks for a header that `path` includes, in order."""
        places = [base / name for base in (path.parent, *self._folders)]
        if "op_kernel" in path.parts:
            places[1:1] = self._installed_places(path, name)
        return [Path(os.path.normpath(place)) for place in places]

    def _installed_places(self, kernel: Path, name: str) -> list[Path]:
        """A kernel is compiled once installed, where each op_kernel/ has its operator's name."""
        own = [folder / name for folder in kernel.parents if "op_kernel" in folder.parts]
        own.append(self.project.root / COMMON_KERNEL_HEADERS / name)
        first, _, rest = re.sub(r"^(\.\./)+", "", name).partition("/")
        return own + ([self._kernel_folders[first] / rest] if first in self._kernel_folders else [])

    def includes(self, path: Path) -> list[Path]:
        """The checkout's files that this one includes itself."""
        if path not in self._includes:
            names = self.include_names(path)
            found = (next(filter(Path.is_file, self.places(path, n)), None) for n in names)
            self._includes[path] = list(filter(None, found))
        return self._includes[path]

    def defines(self, path: Path, name: str, *, function: bool = True) -> bool:
        """Errs towards yes."""
        text = self.text(path)
        pattern = re.compile(re.escape(name) + (_FUNCTION_BODY if function else _VALUE))
        for match in pattern.finditer(text):
            before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
            if not re.search(r"[=(;.,?!]\s*\S*$|\w$|\breturn\b|->$|\(", before):
                return True
        return False

    def mentioned(self, paths: Iterable[Path], macro: str) -> set[str]:
        """The kernel types that are the first argument of a macro."""
        pattern = re.compile(rf"{macro}\s*\(\s*(\w+)")
        return {name for path in paths for name in pattern.findall(self.text(path))}

    def operator_of(self, kernel_type: str) -> str | None:
        """The operator that holds a kernel type's tiling and shape inference."""
        return self._by_name.get(kernel_type.lower()) or self._registered.get(kernel_type)

    def registered(self, directory: str) -> set[str]:
        host = self.project.root / directory / "op_host"
        files = [*host.glob("*_infershape*.cpp"), *host.glob("*_def*.cpp")]
        return {name for path in files for name in _REGISTRATION.findall(self.text(path))}

    def api_sources(self, directories: Iterable[str]) -> list[Path]:
        folders = ("op_api", "op_host/op_api")
        places = (self.project.root / d / folder for d in directories for folder in folders)
        return [path for place in places for path in sorted(place.glob("*.cpp"))]

    def host_sources(self, directory: str) -> list[Path]:
        """Tiling, shape inference and the OpDef, for every SoC."""
        host = self.project.root / directory / "op_host"
        return [p for p in sorted(host.rglob("*.cpp")) if not p.is_relative_to(host / "op_api")]

    def kernel_sources(self, directory: str) -> list[Path]:
        """For every SoC."""
        return sorted((self.project.root / directory / "op_kernel").rglob("*.cpp"))

    @cached_property
    def _kernel_folders(self) -> dict[str, Path]:
        root = self.project.root
        folders = {Path(d).name: root / d / "op_kernel" for d in self.project.linkable}
        return folders | {"inc": root / "common/inc/op_kernel"}

    @cached_property
    def common_sources(self) -> list[Path]:
        """Host code outside the operators. Stubs only pretend to define what they name."""
        root = self.project.root
        found = [*root.glob("common/src/**/*.cpp"), *root.glob("*/common/**/*.cpp")]
        skipped = {"framework", "op_graph", "op_kernel", "tests", "stub"}
        return sorted(path for path in found if not skipped & set(path.relative_to(root).parts))

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {Path(d).name.replace("_", ""): d for d in self.project.linkable}

    @cached_property
    def _registered(self) -> dict[str, str]:
        return {name: d for d in self.project.linkable for name in self.registered(d)}

    @cached_property
    def _folders(self) -> list[Path]:
        layers = map(self.project.include_folders, ("api", "tiling", "shape"))
        return list(dict.fromkeys(folder for folders in layers for folder in folders))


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
            for directory in self._project.linkable
            for folder in ("op_host/op_api", "op_api")
        )
        return list({place.name: place for place in places if place.is_file()}.values())

    @cached_property
    def borrowed_generated(self) -> list[Sources]:
        """Other operators whose generated API the examples or the API use, even indirectly."""
        written = {header.name for header in self.borrowed_headers}
        names = (name for name in self._foreign_includes if name not in written)
        types = (name.removeprefix("aclnn_").removesuffix(".h").replace("_", "") for name in names)
        inside = (str(path.relative_to(self._project.root)) for path in self.borrowed_headers)
        apis = [path for operator in self._own.values() for path in operator.layers["api"]]
        inner = (name for path in apis for name in _INNER_API.findall(self._index.text(path)))
        owners = [
            *map(self._index.operator_of, (*types, *inner)),
            *map(self._project.owner, inside),
        ]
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
