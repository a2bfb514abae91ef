"""An operator's libraries, laid out as in an installed package."""

import platform
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from opcov.checkout.graph import LAUNCHES, Graph
from opcov.checkout.repository import EXPERIMENTAL
from opcov.checkout.sources import Sources, read_many
from opcov.support import storage
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.linking import Linker
from opcov.targets.host.opbase import STAND_IN_REMARK, tiler_sources
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.toolkit import STAND_INS

STAGE = "package"
_TILING = "op_impl/ai_core/tbe/op_tiling"
_MACHINE = f"lib/linux/{platform.machine()}"
REMARKS = "opcov-remarks.txt"


@dataclass
class Libraries:
    builder: Builder
    recipe: Recipe
    soc: str
    operators: list[Sources]
    remarks: list[str] = field(default_factory=list)

    def build(self) -> Path:
        """Returns the folder that holds them."""
        stage = self.builder.folder / STAGE
        storage.remove_tree(stage)
        own = {layer: self.own_units(layer) for layer in ("api", "tiling", "shape", "def")}
        errors = self.builder.try_compile([unit for units in own.values() for unit in units])
        for layer in ("shape", "def"):
            for unit in [unit for unit in own[layer] if unit in errors]:
                own[layer].remove(unit)
                self._leave_out(unit.source.name, errors.pop(unit))
        if errors:
            raise BuildError("".join(errors.values()))

        api = self.linker.complete([*own["api"], *self._apis_of_examples()], "api")
        called = ["-Wl,--push-state,--no-as-needed", *self.called(api), "-Wl,--pop-state"]
        used = self._link("op_api/lib/libcust_opapi.so", api, "-Wl,-rpath,$ORIGIN", *called)
        # An OpDef may name the functions of both layers, so they share a library.
        host = [*own["tiling"], *own["shape"], *own["def"]]
        if own["tiling"]:
            name = f"{_MACHINE}/libcust_opmaster_rt2.0.so"
            units = self.linker.complete([*host, *self.dependency_units()], "tiling")
            used += self._link(f"{_TILING}/{name}", units)
            (stage / _TILING / "liboptiling.so").symlink_to(name)
        elif host:
            units = self.linker.complete(host, "tiling")
            used += self._link(f"op_proto/{_MACHINE}/libcust_opsproto_rt2.0.so", units)

        (stage / "op_api/include").mkdir()
        for header in (*self._example_headers, *(h for o in self.operators for h in o.headers)):
            shutil.copyfile(header, stage / "op_api/include" / header.name)
        self._remove_all_but(used)
        if self.uses_stand_in(own["tiling"]):
            self.remarks.append(STAND_IN_REMARK)
        storage.write_atomically(self.builder.folder / REMARKS, "\n".join(self.remarks))
        return stage

    def uses_stand_in(self, compiled: list[Unit]) -> bool:
        read = (path for unit in compiled for path in self.builder.files_read(unit))
        stand_ins = self.recipe.toolkit / STAND_INS
        return any(path.is_relative_to(stand_ins) and "tiling" in path.name for path in read)

    def own_units(self, layer: str) -> list[Unit]:
        units = []
        for operator in self.operators:
            recipe = replace(self.recipe, more_includes=tuple(operator.include_folders))
            owner, under = operator.directory, "."
            # Upstream configures dependencies first, and the first with tiling creates the target.
            first = [d for d in self._dependencies(operator) if d.layers[layer]]
            if layer in ("tiling", "shape") and first:
                owner, under = first[0].directory, "dependent-ops"
            units += [recipe.measured(s, layer, owner, under) for s in operator.layers[layer]]
        return units

    def dependency_units(self) -> list[Unit]:
        """Whole, since a tiling template registers itself and nothing names it."""
        own = {operator.directory for operator in self.operators}
        others = [
            d for o in self.operators for d in self._dependencies(o) if d.directory not in own
        ]
        sources = dict.fromkeys(source for other in others for source in other.layers["tiling"])
        return [self.recipe.shared(source, "tiling") for source in sources]

    def called(self, api: list[Unit], layers: Iterable[str] = LAUNCHES) -> list[str]:
        """Libraries with the shape inference and tiling of other operators that the API launches.

        A toolkit has them built in. One that does not build here is no fault of this operator's.
        """
        own = {operator.directory for operator in self.operators}
        ours = {name for directory in own for name in self.graph.registered(directory)}
        wanted = {
            (directory, layer)
            for layer in layers
            for name in self.graph.mentioned([unit.source for unit in api], LAUNCHES[layer])
            if name not in ours and (directory := self.graph.operator_of(name))
            if directory not in own
        }
        self._read(sorted({directory for directory, _ in wanted}))
        libraries = []
        for directory, layer in sorted(wanted):
            other = self._known[directory]
            if not other.layers[layer]:
                continue
            parts = [other, *self._dependencies(other)] if layer == "tiling" else [other]
            sources = [source for part in parts for source in part.layers[layer]]
            sources += other.layers["def"] if layer == "tiling" else []
            units = [self.recipe.shared(source, layer) for source in sources]
            name = f"op_api/lib/libcalled_{Path(directory).name}_{layer}.so"
            try:
                self._link(name, self._shared_linker.complete(units, layer))
                libraries.append(f"{STAGE}/{name}")
            except BuildError as error:
                self._leave_out(f"{Path(directory).name}_{layer}", error.cause)
        return libraries

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.recipe.repository)

    @cached_property
    def linker(self) -> Linker:
        return replace(self._shared_linker, unit_for=self._unit_for)

    @cached_property
    def _shared_linker(self) -> Linker:
        tilers = tiler_sources(self.recipe.opbase) if self.recipe.opbase else []
        directory, toolkit = self.operators[0].directory, self.recipe.toolkit
        return Linker(self.builder, self.graph, toolkit, directory, self.recipe.shared, tilers)

    def _unit_for(self, source: Path, layer: str) -> Unit:
        """common/ belongs to no operator, so each one that uses it measures it."""
        if source.is_relative_to(self.recipe.repository.root / "common"):
            return self.recipe.measured(source, layer, "common")
        return self.recipe.shared(source, layer)

    def _apis_of_examples(self) -> list[Unit]:
        sources = (header.with_suffix(".cpp") for header in self._example_headers)
        return [self.recipe.shared(source, "api") for source in sources if source.is_file()]

    @cached_property
    def _example_headers(self) -> list[Path]:
        """Some operators are reached only through the API in another's folder."""
        repository = self.recipe.repository
        folders = [repository.root / operator.directory for operator in self.operators]
        examples = [path for f in folders for path in f.glob("examples/**/test_aclnn_*.cpp")]
        included = {Path(name).name for e in examples for name in self.graph.include_names(e)}
        own = {header.name for operator in self.operators for header in operator.headers}
        if any(operator.generated for operator in self.operators):
            return []
        places = (
            repository.root / directory / folder / name
            for name in sorted(included - own)
            if name.startswith("aclnn_")
            for directory in repository.operators
            for folder in ("op_host/op_api", "op_api")
        )
        return list({place.name: place for place in places if place.is_file()}.values())

    def _dependencies(self, operator: Sources) -> list[Sources]:
        """Deepest first, as upstream configures them."""
        repository, found = self.recipe.repository, dict[str, Sources]()
        experimental = operator.directory.startswith(f"{EXPERIMENTAL}/")
        seen = {operator.directory}

        def visit(sources: Sources) -> None:
            for name in sources.dependencies:
                directory = repository.named(name, experimental=experimental)
                directory = directory or repository.named(name)
                if directory and directory not in seen:
                    seen.add(directory)
                    self._read([directory])
                    visit(self._known[directory])
                    found[directory] = self._known[directory]

        visit(operator)
        return list(found.values())

    @cached_property
    def _known(self) -> dict[str, Sources]:
        return {operator.directory: operator for operator in self.operators}

    def _read(self, directories: list[str]) -> None:
        new = [(directory, self.soc) for directory in directories if directory not in self._known]
        self._known.update((s.directory, s) for s in read_many(self.recipe.repository, new))

    def _link(self, path: str, units: list[Unit], *flags: str) -> list[Unit]:
        strict = ["-shared", f"-Wl,--no-undefined,-soname,{Path(path).name}"]
        self.builder.link(f"{STAGE}/{path}", units, [*strict, *flags, *self.recipe.link_flags])
        return units

    def _leave_out(self, name: str, error: str) -> None:
        log = self.builder.folder / f"left-out/{name}.log"
        storage.write_atomically(log, error)
        self.remarks.append(f"{name} does not build on host, and was left out.")
        self.builder.say(f"[WARNING] {self.remarks[-1]} See {log}")

    def _remove_all_but(self, units: list[Unit]) -> None:
        """What an earlier configuration built, such as tiling no longer mapped, must not linger."""
        kept = {(self.builder.folder / unit.output).with_suffix("") for unit in units}
        for path in list(self.builder.folder.glob("**/CMakeFiles/ophost_*_obj.dir/**/*.cpp.*")):
            if path.with_name(f"{path.name.rpartition('.cpp.')[0]}.cpp") not in kept:
                path.unlink()
