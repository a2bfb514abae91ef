"""compile_commands.json, from which clangd learns how to read the sources of a build."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from opcov.checkout.changes import SOURCE_SUFFIXES
from opcov.projects.project import Sources
from opcov.support import storage
from opcov.targets.host.compiling import Builder, Unit
from opcov.targets.host.kernels.binding import Kernel
from opcov.targets.host.recipe import Recipe
from opcov.targets.target import COMPILE_COMMANDS

FOLDER = "editor"
"""In the build folder, the headers that only an editor reads. They outlive a failed build."""
# Only these decide what the code means, and clang refuses some of the others.
_MEANING = ("-std=", "-D", "-U", "-I", "-i", "-fno-access-control", "-fsigned-char", "-w")


@contextmanager
def written_after(builder: Builder, recipe: Recipe, operators: Sequence[Sources]) -> Iterator[None]:
    """Even if the build in the block fails."""
    try:
        yield
    finally:
        _write(builder, recipe, [recipe.project.root / one.directory for one in operators])


def _write(builder: Builder, recipe: Recipe, operators: Sequence[Path]) -> None:
    """For the operators' own sources, kernels and examples, and whatever else was measured."""
    host = [
        unit
        for unit in builder.asked
        if not unit.shared or any(map(unit.source.is_relative_to, operators))
    ]
    examples = (unit for operator in operators for unit in _examples(builder, recipe, operator))
    flags = {path: unit.flags for unit in host for path in _headers_beside(unit.source)}
    flags |= {unit.source: unit.flags for unit in (*examples, *host)}
    for listed in (builder.folder / FOLDER).glob("*.json"):
        folder, kernel_flags = json.loads(listed.read_bytes())
        flags |= dict.fromkeys(_sources_in(Path(folder)), tuple(kernel_flags))
    entries = [
        {
            "directory": str(builder.folder),
            "file": str(path),
            "arguments": [str(builder.compiler), *_for_clang(own, path), "-c", str(path)],
        }
        for path, own in flags.items()
        if not path.is_relative_to(builder.folder)
    ]
    storage.write_atomically(builder.folder / COMPILE_COMMANDS, json.dumps(entries))


def describe_kernel(build: Path, kernel: Kernel, prelude: Unit) -> None:
    """`prelude` is all that precedes the kernel's source when that is compiled."""
    header = build / FOLDER / f"{kernel.type}.h"
    storage.write_atomically(header, prelude.source.read_bytes())
    folder = next(folder for folder in kernel.source.parents if folder.name == "op_kernel")
    described = [str(folder), [*prelude.flags, f"-include{header}"]]
    storage.write_atomically(header.with_suffix(".json"), json.dumps(described))


def keep_api_headers(build: Path, headers: Path) -> None:
    """Examples include them, and a package may never be installed."""
    storage.remove_tree(build / FOLDER / "aclnnop")
    shutil.copytree(headers, build / FOLDER / "aclnnop")


def _examples(builder: Builder, recipe: Recipe, operator: Path) -> Iterator[Unit]:
    roots = (builder.folder / FOLDER, recipe.toolkit / "include")
    flags = ("-std=c++17", *(f"-I{root / part}" for root in roots for part in ("", "aclnnop")))
    return (Unit(path, "", flags) for path in operator.glob("examples/**/test_aclnn_*.cpp"))


def _headers_beside(source: Path) -> Iterable[Path]:
    """Left to guess by their names, clangd may give a tiling's header the kernel's flags."""
    return source.parent.glob("*.h")


def _sources_in(folder: Path) -> Iterable[Path]:
    return (path for path in folder.rglob("*") if path.name.endswith(SOURCE_SUFFIXES))


def _for_clang(flags: Sequence[str], path: Path) -> list[str]:
    # clang would try to load GCC's precompiled header.
    kept = (f for f in flags if f.startswith(_MEANING) and not Path(f"{f[8:]}.gch").exists())
    return [*kept, "-xc++" if path.suffix in (".cpp", ".cc") else "-xc++-header"]
