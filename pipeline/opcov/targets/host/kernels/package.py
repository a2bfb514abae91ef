"""The kernels of a build: bound when it is made, and each compiled when a launch first needs it."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from opcov.checkout.build_inputs import read_depfile, write_depfile
from opcov.checkout.changes import SOURCE_SUFFIXES
from opcov.projects.project import Sources
from opcov.records.kernels import KEPT, KERNELS, KernelObjects, MeasuredKernel
from opcov.support import resources, storage
from opcov.targets.host import compile_commands, debugger
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.kernels.binding import CONFIG, Kernel, find_kernels, lay_out_includes
from opcov.targets.host.kernels.diagnosis import CUBE, Diagnosis, diagnose
from opcov.targets.host.kernels.survey import UnreadableError
from opcov.targets.host.kernels.tiling_data import TilingStructs, declared_room, tiling_structs
from opcov.targets.host.kernels.variants import ARCH_MACROS, Variants
from opcov.targets.host.opbase import how_to_get
from opcov.targets.host.recipe import Recipe

FOLDER = "kernels"
"""In the build folder, it describes them. Beside that, it holds what was compiled."""
_FIRST = "first-variants.json"
_OF_OPBASE = re.compile(r"the header (?:atvoss|op_kernel|op_common)/")
_COUNTERS = (".gcno", ".gcda")


class Bound(storage.Model):
    """All that the launcher needs to compile one kernel. It lies in TYPE.json."""

    kernel: Kernel
    structs: TilingStructs
    measured: bool
    root: Path
    compiler: Path
    jobs: int
    has_opbase: bool
    debug: bool = False

    def variants(self, build: Path, say: Callable[[str], None] = lambda line: None) -> Variants:
        builder = Builder(self.compiler, build.parent / FOLDER, {}, say=say)
        includes = build / FOLDER / "include"
        return Variants(builder, self.kernel, self.structs, includes, self.measured, self.debug)

    def without_opbase(self, diagnosis: Diagnosis) -> str:
        """Why the kernel did not compile, if it is for want of opbase."""
        if self.has_opbase or not any(map(_OF_OPBASE.match, diagnosis.lacks)):
            return ""
        return f"it includes opbase's headers, {how_to_get(self.root)}"


class _FirstVariants(storage.Record):
    """What the build made of its measured kernels."""

    kernels: tuple[MeasuredKernel, ...]
    objects: tuple[str, ...]


@dataclass
class KernelPackage:
    builder: Builder
    recipe: Recipe
    soc: str
    jobs: int
    _bound: list[Bound] = field(default_factory=list)

    def add(self, operator: Sources, tiling: Sequence[Unit], *, measured: bool) -> None:
        """`tiling` has been compiled. An operator that is only called may fail to be read."""
        soc = self.soc.encode()
        if not measured and not any(soc in path.read_bytes() for path in operator.layers["def"]):
            return
        try:
            kernels = find_kernels(self.builder, self.recipe, operator, self.soc)
        except BuildError:
            if measured:
                raise
            return
        objects = list(filter(Path.exists, (self.builder.folder / unit.output for unit in tiling)))
        self._bound += (
            Bound(
                kernel=kernel,
                structs=tiling_structs(kernel.type, objects),
                measured=measured,
                root=self.recipe.project.root,
                compiler=self.builder.compiler,
                jobs=self.jobs,
                has_opbase=self.recipe.opbase is not None,
                debug=debugger.VARIABLES in self.recipe.own_flags,
            )
            for kernel in kernels
        )

    def write(self) -> None:
        """Raises if a measured kernel is not valid Ascend C."""
        build, root = self.builder.folder, self.recipe.project.root
        if not self._bound:
            return
        folder = build / FOLDER
        first = min(self._bound, key=lambda bound: not bound.measured)
        lay_out_includes(folder / "include", self.recipe, first.kernel.directory)
        storage.write_atomically(folder / "launcher.sh", launcher_script(folder))
        read = [root / CONFIG] if (root / CONFIG).exists() else []
        kernels, objects = [], []
        for bound in self._bound:
            storage.write_atomically(folder / f"{bound.kernel.type}.json", bound.model_dump_json())
            if not bound.measured:
                continue
            variants = bound.variants(build, self.builder.say)
            compile_commands.describe_kernel(build, bound.kernel, variants.prelude())
            unit = self._check(bound, variants)
            kernels.append(_measured(bound, unit if isinstance(unit, str) else ""))
            if isinstance(unit, Unit):
                objects.append(unit.output.removesuffix(".o"))
                _note_room(folder, variants, unit)
                files = map(Path.resolve, variants.builder.files_read(unit))
                read += [path for path in files if not path.is_relative_to(variants.builder.folder)]
        storage.save_record(
            folder / _FIRST, _FirstVariants(kernels=tuple(kernels), objects=tuple(objects))
        )
        # So that an edit of a header elsewhere in the checkout makes the build stale.
        write_depfile(folder / "sources.d", FOLDER, read)

    def _check(self, bound: Bound, variants: Variants) -> Unit | str:
        """Compiles one variant, so that a broken kernel fails even if no test launches it.

        A text says why `host` cannot.
        """
        try:
            unit = variants.first_unit()
            if unit is None:
                return f"it needs {CUBE}"
            variants.builder.compile([unit])
        except BuildError as error:
            diagnosis = diagnose(error.cause)
            if not diagnosis.lacks:
                raise
            lacks = ", ".join(diagnosis.lacks)
            self.builder.say(f"[WARNING] The kernel of {bound.kernel.type} needs {lacks}.")
            return bound.without_opbase(diagnosis) or f"it needs {lacks}, which host lacks"
        except UnreadableError as error:
            return f"opcov cannot read `{error}` in its declaration of tiling keys"
        return unit


def _note_room(folder: Path, variants: Variants, first: Unit) -> None:
    """For `DeclaredRoom` in the runtime, which tiles before it has a kernel."""
    kernel, room = variants.kernel, declared_room(variants.builder.folder / first.output)
    if room and not variants.survey(kernel.combination() or ()).selects_structs:
        storage.write_atomically(folder / f"{kernel.type}.room", str(room))


def _measured(bound: Bound, beyond: str) -> MeasuredKernel:
    kernel = bound.kernel
    macros = (macro.partition("=") for macro in ARCH_MACROS[kernel.arch])
    return MeasuredKernel(
        type=kernel.type,
        source=str(kernel.source.relative_to(bound.root)),
        macros={"__NPU_ARCH__": kernel.arch} | {name: int(value or 1) for name, _, value in macros},
        beyond=beyond,
    )


def launcher_script(folder: Path) -> str:
    """The launcher runs in `folder`. A golden gets the user's own PYTHONPATH back."""
    python = shlex.join([sys.executable, "-m", "opcov.goldens.server"])
    return (
        f"cd {shlex.quote(str(folder))} && exec 3<&0 || exit\n"
        "OPCOV_USERS_PYTHONPATH=$PYTHONPATH "
        f"PYTHONPATH={shlex.quote(str(resources.PACKAGE.parent))} {python} <&3 &\n"
    )


@contextmanager
def running(build: Path, root: Path, run: Path) -> Iterator[dict[str, str]]:
    """The variables that let a test launch the build's kernels. Their counters go to the run."""
    for stale in (build.parent / FOLDER).glob("*/*.gcda"):
        stale.unlink()
    yield {"OPCOV_KERNELS": str(build / FOLDER)}
    keep(build, root, run)


def keep(build: Path, root: Path, run: Path) -> None:
    """Copies all that it takes to score the build's measured kernels into the folder `run`."""
    listed, compiled = build / FOLDER / _FIRST, build.parent / FOLDER
    first = storage.load_record(listed, _FirstVariants) if listed.exists() else None
    if first is None or not first.kernels:
        return
    ran = (str(path.relative_to(compiled).with_suffix("")) for path in compiled.glob("*/*.gcda"))
    names = sorted(name for name in {*first.objects, *ran} if (compiled / f"{name}.gcno").exists())
    copies: dict[str, Path] = {}
    # The compiler may have read a copy under this name.
    sources = {str(root / kernel.source): kernel.source for kernel in first.kernels}
    for name in names:
        copies |= {f"{KERNELS}/{name}{end}": compiled / f"{name}{end}" for end in _COUNTERS}
        for named in read_depfile(compiled / f"{name}.o.d"):
            real = Path(os.path.realpath(compiled / named))
            if real.is_relative_to(root) and not real.is_relative_to(compiled):
                sources[str(named)] = str(real.relative_to(root))
    own = (path for kernel in first.kernels for path in (root / kernel.folder).rglob("*"))
    paths = {str(path.relative_to(root)) for path in own if path.name.endswith(SOURCE_SUFFIXES)}
    copies |= {f"sources/{path}": root / path for path in {*paths, *sources.values()}}
    digests = {name: _copy(file, run / name) for name, file in copies.items() if file.is_file()}
    kept = KernelObjects(
        kernels=first.kernels, objects=tuple(names), sources=sources, digests=digests
    )
    storage.save_record(run / KEPT, kept)


def _copy(source: Path, destination: Path) -> str:
    content = source.read_bytes()
    storage.write_atomically(destination, content)
    return storage.digest(content)
