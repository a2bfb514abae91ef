"""The kernels of a build: bound when it is made, and each compiled when a launch first needs it."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from opcov.checkout.depfile import read_depfile, write_depfile
from opcov.projects.sources import Sources
from opcov.support import resources, storage
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.kernels.binding import CONFIG, Kernel, find_kernels, lay_out_includes
from opcov.targets.host.kernels.diagnosis import diagnose
from opcov.targets.host.kernels.survey import UnreadableError
from opcov.targets.host.kernels.tiling_data import TilingStructs, tiling_structs
from opcov.targets.host.kernels.variants import ARCH_MACROS, Variants
from opcov.targets.host.recipe import Recipe

FOLDER = "kernels"
"""In the build folder, it describes them. Beside that, it holds what was compiled. In a run's
folder, it holds their counters."""
KEPT = "objects.json"


class Bound(storage.Model):
    """All that the launcher needs to compile one kernel. It lies in TYPE.json."""

    kernel: Kernel
    structs: TilingStructs
    measured: bool
    root: Path
    compiler: Path
    jobs: int
    has_opbase: bool

    def variants(self, build: Path, say: Callable[[str], None] = lambda line: None) -> Variants:
        builder = Builder(self.compiler, build.parent / FOLDER, {}, say=say)
        includes = build / FOLDER / "include"
        return Variants(builder, self.kernel, self.structs, includes, self.measured)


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
                root=self.recipe.repository.root,
                compiler=self.builder.compiler,
                jobs=self.jobs,
                has_opbase=self.recipe.opbase is not None,
            )
            for kernel in kernels
        )

    def write(self) -> None:
        """Raises if a measured kernel is not valid Ascend C."""
        build, root = self.builder.folder, self.recipe.repository.root
        if not self._bound:
            return
        folder = build / FOLDER
        first = min(self._bound, key=lambda bound: not bound.measured)
        lay_out_includes(folder / "include", self.recipe, first.kernel.directory)
        storage.write_atomically(folder / "launcher.sh", _launcher_script(folder))
        read = [root / CONFIG] if (root / CONFIG).exists() else []
        for bound in self._bound:
            storage.write_atomically(folder / f"{bound.kernel.type}.json", bound.model_dump_json())
            if bound.measured and bound.kernel.arch in ARCH_MACROS:
                read += self._check(bound)
        # So that an edit of a header elsewhere in the checkout makes the build stale.
        write_depfile(folder / "sources.d", FOLDER, read)

    def _check(self, bound: Bound) -> list[Path]:
        """Compiles one variant, so that a broken kernel fails even if no test launches it."""
        variants = bound.variants(self.builder.folder, self.builder.say)
        try:
            unit = variants.first_unit()
            if unit is None:
                return []
            variants.builder.compile([unit])
        except BuildError as error:
            diagnosis = diagnose(error.cause)
            if not diagnosis.lacks:
                raise
            lacks = ", ".join(diagnosis.lacks)
            self.builder.say(f"[WARNING] The kernel of {bound.kernel.type} needs {lacks}.")
            return []
        except UnreadableError:
            return []
        storage.write_atomically(
            self.builder.folder / FOLDER / f"{bound.kernel.type}.first", unit.output
        )
        read = map(Path.resolve, variants.builder.files_read(unit))
        return [path for path in read if not path.is_relative_to(variants.builder.folder)]


def _launcher_script(folder: Path) -> str:
    python = shlex.join([sys.executable, "-m", f"{__package__}.launcher"])
    return (
        f"cd {shlex.quote(str(folder))} && exec 3<&0 || exit\n"
        f"PYTHONPATH={shlex.quote(str(resources.PACKAGE.parent))} {python} <&3 &\n"
    )


class KernelObjects(storage.Record):
    """What a run keeps of its measured kernels, in kernels/objects.json."""

    objects: tuple[str, ...]
    """Each has a .gcno under kernels/, and a .gcda if it ran."""
    sources: dict[str, str]
    """The checkout's files among theirs, as the compiler named them and from the checkout's root.
    The run has a copy of each under sources/."""


@contextmanager
def running(build: Path, root: Path, run: Path) -> Iterator[dict[str, str]]:
    """The variables that let a test launch the build's kernels. Their counters go to the run."""
    described, compiled = build / FOLDER, build.parent / FOLDER
    for stale in compiled.glob("*/*.gcda"):
        stale.unlink()
    yield {"OPCOV_KERNELS": str(described)}
    objects = {
        (compiled / first.read_text()).with_suffix("") for first in described.glob("*.first")
    }
    objects |= {counters.with_suffix("") for counters in compiled.glob("*/*.gcda")}
    names, sources = [], {}
    for stem in sorted(one for one in objects if Path(f"{one}.gcno").exists()):
        names.append(str(stem.relative_to(compiled)))
        for file in filter(Path.exists, (Path(f"{stem}.gcno"), Path(f"{stem}.gcda"))):
            _copy(file, run / FOLDER / file.relative_to(compiled))
        for named in read_depfile(Path(f"{stem}.o.d")):
            real = Path(os.path.realpath(compiled / named))
            if real.is_relative_to(root) and not real.is_relative_to(build.parent / FOLDER):
                sources[str(named)] = str(real.relative_to(root))
    for path in set(sources.values()):
        _copy(root / path, run / "sources" / path)
    if names:
        kept = KernelObjects(objects=tuple(names), sources=sources)
        storage.save_record(run / FOLDER / KEPT, kept)


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
