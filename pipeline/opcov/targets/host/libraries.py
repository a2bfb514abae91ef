"""An operator's libraries, laid out as in an installed package."""

import platform
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from opcov.checkout.build_inputs import write_depfile
from opcov.projects.index import LAUNCHES, Neighbours, SourceIndex
from opcov.projects.project import Sources
from opcov.support import storage
from opcov.targets.host import op_def
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.devkit import LACKING_REMARK, library_sources
from opcov.targets.host.kernels import package
from opcov.targets.host.linking import Linker
from opcov.targets.host.opbase import STAND_IN_REMARK, how_to_get, mismatch, tiler_sources
from opcov.targets.host.recipe import Recipe

STAGE = "package"
REMARKS = "opcov-remarks.txt"
_TILING = "op_impl/ai_core/tbe/op_tiling"
# An object that holds one of these names, as symbols spell them, makes the run say so.
_REMARKS_BY_NAME = {
    b"4Base8stand_in": STAND_IN_REMARK,
    b"7AscendC8stand_in5Lacks": LACKING_REMARK,
    b"13matmul_tiling8stand_in": LACKING_REMARK,
    b"libophost_comm_legacy.so": (
        "host lacks the toolkit's libophost_comm_legacy.so. The checkout's code does without it, "
        "so it may take other routes than on an NPU."
    ),
}
_MACHINE = f"lib/linux/{platform.machine()}"


@dataclass
class Libraries:
    builder: Builder
    recipe: Recipe
    soc: str
    operators: list[Sources]
    kernels: package.KernelPackage | None = None
    _remarks: list[str] = field(default_factory=list)

    def build(self) -> Path:
        """Returns the folder that holds them."""
        stage = self.builder.folder / STAGE
        for stale in (STAGE, op_def.GENERATED, package.FOLDER, "left-out"):
            storage.remove_tree(self.builder.folder / stale)
        api = [*self.own_units("api"), *self.generated, *self._borrowed]
        tiling = self.own_units("tiling")
        # An OpDef may name the functions of both layers, so they share a library.
        scored = {unit.source for unit in tiling}
        declaring = (unit for unit in self.own_units("def") if unit.source not in scored)
        host = [*tiling, *self.own_units("shape"), *declaring]
        self.builder.compile([*api, *host])

        api = self.linker.complete(api, "api")
        api += self.from_ops_math(api)
        called = ["-Wl,--push-state,--no-as-needed", *self.called(api), "-Wl,--pop-state"]
        self._link("op_api/lib/libcust_opapi.so", api, "-Wl,-rpath,$ORIGIN", *called)
        if lent := [] if tiling else self._lenders:
            host += [self.recipe.shared(s, "shape") for one in lent for s in one.layers["shape"]]
        if tiling or lent:
            name = f"{_MACHINE}/libcust_opmaster_rt2.0.so"
            host = self.linker.complete([*host, *self.dependency_units()], "tiling")
            self._link(f"{_TILING}/{name}", host)
            (stage / _TILING / "liboptiling.so").symlink_to(name)
        elif host:
            host = self.linker.complete(host, "tiling")
            self._link(f"op_proto/{_MACHINE}/libcust_opsproto_rt2.0.so", host)

        (stage / "op_api/include").mkdir()
        made = (unit.source.with_suffix(".h") for unit in self.generated)
        written = (header for operator in self.operators for header in operator.headers)
        for header in (*made, *self.neighbours.borrowed_headers, *written):
            shutil.copyfile(header, stage / "op_api/include" / header.name)
        if self.kernels:
            for operator in self.operators:
                self.kernels.add(operator, [*tiling, *self.dependency_units()], measured=True)
            self._write_kernels(self.kernels)
        self.finish([*api, *host])
        return stage

    def _write_kernels(self, kernels: package.KernelPackage) -> None:
        try:
            kernels.write()
        except BuildError:
            opbase = self.recipe.opbase
            if opbase and (advice := mismatch(self.recipe.project.root, opbase)):
                self.builder.say(f"[ERROR] {advice}")
            raise

    def own_units(self, layer: str) -> list[Unit]:
        units = []
        for operator in self.operators:
            made = [self.builder.folder / op_def.GENERATED] if self.generated else []
            # Upstream has one target for a layer, so each operator's folders serve them all.
            dependencies = self.neighbours.dependencies(operator)
            folders = [f for one in (operator, *dependencies) for f in one.include_folders]
            recipe = replace(self.recipe, more_includes=(*folders, *made))
            owner, under = operator.directory, "."
            # Upstream configures dependencies first, and the first with tiling creates the target.
            first = [d for d in dependencies if d.layers[layer]]
            if layer in ("tiling", "shape") and first:
                owner, under = first[0].directory, "dependent-ops"
            units += [recipe.measured(s, layer, owner, under) for s in operator.layers[layer]]
        return units

    def dependency_units(self) -> list[Unit]:
        """Whole, since a tiling template registers itself and nothing names it."""
        others = (d for operator in self.operators for d in self.neighbours.dependencies(operator))
        sources = dict.fromkeys(source for other in others for source in other.layers["tiling"])
        own = {source for operator in self.operators for source in operator.layers["tiling"]}
        return [self.recipe.shared(source, "tiling") for source in sources if source not in own]

    def called(self, api: list[Unit], layers: Iterable[str] = LAUNCHES) -> list[str]:
        """Libraries with the shape inference and tiling of other operators that the API launches.

        A toolkit has them built in. One that does not build here is no fault of this operator's.
        """
        launched = [
            (other, layer)
            for layer in layers
            for other in self.neighbours.launched([unit.source for unit in api], layer)
            if other.layers[layer]
        ]
        others = {other.directory: other for other, _ in launched}
        wanted = {(one.directory, layer): self._units_of(one, layer) for one, layer in launched}
        errors = self.builder.try_compile([unit for units in wanted.values() for unit in units])
        libraries = []
        for (directory, layer), units in wanted.items():
            name = f"{directory}_{layer}".replace("/", "_")
            try:
                if words := "".join(errors.get(unit, "") for unit in units):
                    raise BuildError(words)
                path = f"op_api/lib/libcalled_{name}.so"
                self._link(path, self._shared_linker.complete(units, layer))
                libraries.append(f"{STAGE}/{path}")
                if self.kernels and layer == "tiling":
                    self.kernels.add(others[directory], units, measured=False)
            except BuildError as error:
                what = "tiling" if layer == "tiling" else "shape inference"
                self._leave_out(name, f"The {what} of {directory}, which it calls,", error.cause)
        return libraries

    def from_ops_math(self, api: list[Unit], stubs: Sequence[Unit] = ()) -> list[Unit]:
        """A sibling repository finds ops-math's primitives in the toolkit, and only at run time.

        Its unit tests fall back on `stubs` of its own, which are compiled.
        """
        lacking = {} if self.recipe.project.has_primitives else self.linker.missing_primitives(api)
        absent = self.linker.missing_primitives([*api, *stubs]) if lacking and stubs else lacking
        if stubbed := _names(lacking[raw] for raw in lacking.keys() - absent.keys()):
            self._remarks.append(f"host lacks {stubbed}. The checkout's own stubs stand in.")
        if not absent:
            return []
        names = _names(absent.values())
        self._remarks.append(f"host lacks {names}. A test that reaches one stops there.")
        return [op_def.generate_stoppers(self.builder, absent)]

    def finish(self, linked: list[Unit]) -> None:
        """Record the remarks. What an earlier configuration built must not linger."""
        folder = self.builder.folder
        kept = {(folder / unit.output).with_suffix("") for unit in linked}
        for path in list(folder.glob("**/CMakeFiles/ophost_*_obj.dir/**/*.cpp.*")):
            if path.with_name(f"{path.name.rpartition('.cpp.')[0]}.cpp") not in kept:
                path.unlink()
        write_depfile(folder / "lists.d", "build", self.neighbours.lists)
        remarks = list(self._remarks)
        for unit in linked:
            content = (folder / unit.output).read_bytes()
            remarks += [
                remark.format(advice=how_to_get(self.recipe.project.root))
                for name, remark in _REMARKS_BY_NAME.items()
                if name in content
            ]
        storage.write_atomically(folder / REMARKS, "\n".join(dict.fromkeys(remarks)))
        self.builder.discard_shared()

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self._index, self.soc, self.operators)

    @cached_property
    def linker(self) -> Linker:
        return replace(self._shared_linker, unit_for=self._unit_for)

    @property
    def _lenders(self) -> list[Sources]:
        """Dependencies that hold the tiling of a family of operators, such as a measured one."""
        ours = {name for one in self.operators for name in self._index.registered(one.directory)}
        return [
            other
            for operator in self.operators
            for other in self.neighbours.dependencies(operator)
            if ours & self._index.mentioned(other.layers["tiling"], "IMPL_OP_OPTILING")
        ]

    @cached_property
    def _index(self) -> SourceIndex:
        return SourceIndex(self.recipe.project)

    @cached_property
    def _shared_linker(self) -> Linker:
        tilers = tiler_sources(self.recipe.opbase) if self.recipe.opbase else []
        tilers += library_sources(self.recipe.devkit) if self.recipe.devkit else []
        directory, toolkit = self.operators[0].directory, self.recipe.toolkit
        return Linker(self.builder, self._index, toolkit, directory, self.recipe.shared, tilers)

    def _units_of(self, other: Sources, layer: str) -> list[Unit]:
        sources = list(other.layers[layer])
        if layer == "tiling":
            sources += [s for d in self.neighbours.dependencies(other) for s in d.layers[layer]]
            sources += other.layers["def"]
        return [self.recipe.shared(source, layer) for source in sources]

    def _unit_for(self, source: Path, layer: str) -> Unit:
        """common/ belongs to no operator, so each one that uses it measures it."""
        if source.is_relative_to(self.recipe.project.root / "common"):
            return self.recipe.measured(source, layer, "common")
        return self.recipe.shared(source, layer)

    @cached_property
    def generated(self) -> list[Unit]:
        operators = (*self.operators, *self.neighbours.borrowed_generated)
        return [u for o in operators for u in op_def.generate_apis(self.builder, self.recipe, o)]

    @property
    def _borrowed(self) -> list[Unit]:
        sources = (header.with_suffix(".cpp") for header in self.neighbours.borrowed_headers)
        units = [self.recipe.shared(source, "api") for source in sources if source.is_file()]
        if not self.neighbours.borrowed_generated:
            return units
        made = f"-I{self.builder.folder / op_def.GENERATED}"
        return [replace(unit, flags=(*unit.flags, made), shared=False) for unit in units]

    def _link(self, path: str, units: list[Unit], *flags: str) -> None:
        strict = ["-shared", f"-Wl,--no-undefined,-soname,{Path(path).name}"]
        self.builder.link(f"{STAGE}/{path}", units, [*strict, *flags, *self.recipe.link_flags])

    def _leave_out(self, name: str, subject: str, error: str) -> None:
        log = self.builder.folder / f"left-out/{name}.log"
        storage.write_atomically(log, error)
        self._remarks.append(f"{subject} does not build on host and was left out.")
        self.builder.say(f"[WARNING] {self._remarks[-1]} See {log}")


def _names(symbols: Iterable[str]) -> str:
    return ", ".join(sorted({name.partition("(")[0] for name in symbols}))
