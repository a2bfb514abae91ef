"""Upstream's compiler flags and object paths. gcov's totals depend on every one of the flags."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from opcov.projects.project import Project
from opcov.support import resources
from opcov.support.symbols import LINE_TABLES
from opcov.targets.host.compiling import CHECKOUT, Unit
from opcov.targets.host.devkit import installed_headers, library_unit
from opcov.targets.host.opbase import include_folders
from opcov.targets.host.toolkit import STAND_INS

COUNTERS = ("-fprofile-arcs", "-ftest-coverage", "-fprofile-update=atomic")
# Line tables let a crash be traced to its source line; they change no count.
_EVERY_LAYER = (
    *("-std=c++17", "-fPIC", "-ftrapv", "-fstack-protector-all", *LINE_TABLES),
    "-D_GLIBCXX_USE_CXX11_ABI=0",
)
_HIDDEN = ("-fvisibility=hidden", "-fvisibility-inlines-hidden", "-fno-strict-aliasing")
_TARGETS = {"api": "opapi", "tiling": "tiling", "shape": "infer", "def": "opdef"}
_CUBE = re.compile(rb"KERNEL_TYPE_(AIC_ONLY|MIX_AIC_)|REGIST_MATMUL_OBJ|\bMatmul(Impl)?<|\bMmad\(")


@dataclass(frozen=True)
class Recipe:
    project: Project
    toolkit: Path
    own_flags: tuple[str, ...] = ("-O2", *COUNTERS)
    """For the sources that are measured."""
    first_includes: tuple[Path, ...] = ()
    """Searched ahead of the checkout and the toolkit."""
    more_includes: tuple[Path, ...] = ()
    """Searched last, by measured sources only."""
    opbase: Path | None = None
    devkit: Path | None = None

    @property
    def places(self) -> dict[str, Path]:
        opbase = {"O": self.opbase} if self.opbase else {}
        devkit = {"D": self.devkit, "H": installed_headers(self.devkit)} if self.devkit else {}
        return {
            CHECKOUT: self.project.root,
            "T": self.toolkit,
            "K": resources.HOSTKIT / "driver",
            **opbase,
            **devkit,
        }

    def flags(self, layer: str) -> tuple[str, ...]:
        """All but the optimisation level and the counters."""
        ours = [self.toolkit / part for part in ("include", "include/aclnnop", "pkg_inc")]
        theirs = self.project.include_folders(layer)
        in_upstreams_order = [*theirs, *ours] if layer == "api" else [*ours, *theirs]
        # opbase comes last: it supplies atvoss, but our log macros decide the totals.
        tilers = include_folders(self.opbase) if self.opbase else [self.toolkit / STAND_INS]
        folders = (*self.first_includes, *in_upstreams_order, *tilers)
        if self.devkit and layer != "api":
            folders = (installed_headers(self.devkit), *folders, self.devkit)
        particular = (*self.project.defines(layer), *(() if layer == "api" else _HIDDEN))
        return (*_EVERY_LAYER, *particular, *(f"-I{f}" for f in folders))

    @property
    def link_flags(self) -> tuple[str, ...]:
        """For a library or a program that holds measured sources."""
        libraries = self.toolkit / "lib64"
        return (
            *self.own_flags,
            *(f"-L{libraries}", "-Xlinker", "-rpath", "-Xlinker", str(libraries)),
            *("-lnnopbase", "-lascendcl"),
        )

    def measured(self, source: Path, layer: str, owner: str, under: str = ".") -> Unit:
        """`owner` is the operator whose folder creates the CMake target, built in `under`."""
        owner = self.project.object_owner(layer, owner)
        relative = os.path.relpath(source, self.project.root / owner).replace("../", "__/")
        target = f"CMakeFiles/ophost_{self.project.name}_{_TARGETS[layer]}_obj.dir"
        flags = (*self.flags(layer), *(f"-I{f}" for f in self.more_includes), *self.own_flags)
        output = Path(under, owner, target, f"{relative}.o")
        return Unit(source, str(output), (*flags, *_kernel_flags(source)))

    def shared(self, source: Path, layer: str) -> Unit:
        """Code that is linked but not measured."""
        if self.devkit and source.is_relative_to(self.devkit / "impl"):
            return library_unit(self.devkit, source, self.toolkit)
        root = self.project.root
        name = source.relative_to(root) if source.is_relative_to(root) else source.name
        flags = (
            *self.flags(layer),
            *(f"-I{folder}" for folder in self.project.folders_around(source)),
            *_kernel_flags(source),
            "-O0",
            "-w",
        )
        return Unit(source, f"shared/{layer}/{name}.o", flags, shared=True)


def _kernel_flags(source: Path) -> list[str]:
    """Tells an OpDef that its kernel runs on cube cores, which changes tiling's core count."""
    host = next((folder for folder in source.parents if folder.name == "op_host"), None)
    if not (host and source.is_file() and b"OP_ADD" in source.read_bytes()):
        return []
    kernel = host.with_name("op_kernel").rglob("*")
    files = (file for file in kernel if file.suffix in (".cpp", ".h") and file.is_file())
    uses_cube = any(_CUBE.search(file.read_bytes()) for file in files)
    return ["-DOPCOV_KERNEL_USES_CUBE=true"] if uses_cube else []
