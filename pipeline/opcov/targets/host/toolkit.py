"""The runtime, compiled into a relocatable folder that is laid out like CANN's toolkit.

Tests see include/, operators also pkg_inc/, and both link against lib64/.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from opcov.checkout.build_inputs import tree_fingerprint
from opcov.support import resources, storage
from opcov.support.resources import HOSTKIT, SAMPLE
from opcov.targets.host.compiling import Builder, Unit

STAND_INS = "stand_in_inc"
"""Holds the headers of atvoss, for which a user's opbase can take over."""
ROWS_PROGRAM = "bin/test_aclnn_rows"
"""Launches kernel rows. Its name is of the form by which a test program is supervised."""
_FLAGS = (
    *("-std=c++17", "-fPIC", "-pthread", "-fno-semantic-interposition"),
    # A fused multiply-add would make results depend on the CPU.
    "-ffp-contract=off",
    *("-D_GLIBCXX_USE_CXX11_ABI=0", "-Wall", "-Wextra", "-Wno-missing-field-initializers"),
)
_LEVELS = {"kernels": "-O2", "stock": "-O0", "rows": "-O0"}
_LIBRARY_OF = {"acl": "ascendcl", "stock": "opapi_math", "rows": ROWS_PROGRAM}
_NEEDS = {"ascendcl": [], "nnopbase": ["ascendcl", "dl"], "opapi_math": ["nnopbase", "ascendcl"]}


@cache
def platforms() -> dict[str, dict[str, Any]]:
    return dict(storage.read_yaml(HOSTKIT / "platforms.yaml")["platforms"])


@cache
def fingerprint() -> str:
    """Of all that the runtime is compiled from."""
    stock = {file.parent for file in _stock_files("*.cpp")}
    trees = "".join(map(tree_fingerprint, (HOSTKIT, SAMPLE / "common", *sorted(stock))))
    # The runtime starts the machine that runs kernels, which is built apart.
    interface = HOSTKIT.parent / "aicore/include/opcov/launch.h"
    return storage.digest(trees.encode() + interface.read_bytes())


def build_toolkit(folder: Path, compiler: Path, jobs: int, say: Callable[[str], None]) -> None:
    objects = folder / "objects"
    for part in ("include", "pkg_inc", STAND_INS, "lib64", "bin", "objects"):
        storage.remove_tree(folder / part)
    builder = Builder(compiler, objects, {"T": folder, "P": resources.PACKAGE}, jobs, say)
    _gather_headers(folder)
    _write_tables(objects)
    socs = dict.fromkeys(platform["soc"] for platform in platforms().values())
    (folder / "socs.txt").write_text("".join(f"{soc}\n" for soc in socs))

    units = dict(_units(folder))
    builder.compile(list(units))
    for library, needs in _NEEDS.items():
        name = f"lib{library}.so"
        builder.link(
            f"../lib64/{name}",
            [unit for unit, owner in units.items() if owner == library],
            [
                *("-shared", "-pthread", f"-Wl,-soname,{name},--no-undefined,-rpath,$ORIGIN"),
                *("-L../lib64", *(f"-l{need}" for need in needs)),
            ],
        )
    builder.link(
        f"../{ROWS_PROGRAM}",
        [unit for unit, owner in units.items() if owner == ROWS_PROGRAM],
        ["-pthread", "-Wl,-rpath,$ORIGIN/../lib64", "-L../lib64", "-lnnopbase", "-lascendcl"],
    )
    storage.remove_tree(objects)


def _gather_headers(folder: Path) -> None:
    for tree in (*HOSTKIT.glob("*/include"), *HOSTKIT.glob("*/pkg_inc")):
        for header in filter(Path.is_file, tree.rglob("*")):
            place = folder / _home_of(tree) / header.relative_to(tree)
            storage.write_atomically(place, header.read_text("utf-8"))
    for header in _stock_files("aclnn_*.h"):
        shutil.copyfile(header, folder / "include/aclnnop" / header.name)
    for aliases in HOSTKIT.glob("*/aliases.txt"):
        for line in aliases.read_text("utf-8").splitlines():
            if line.strip() and not line.startswith("#"):
                name, *targets = line.split()
                place = folder / _home_of(aliases.with_name("pkg_inc")) / name
                storage.write_atomically(place, "".join(f'#include "{t}"\n' for t in targets))


def _home_of(tree: Path) -> str:
    return STAND_INS if tree == HOSTKIT / "atvoss/pkg_inc" else tree.name


def _stock_files(pattern: str) -> list[Path]:
    """The sample's operators that have a kernel model also serve as the toolkit's own."""
    files = sorted(SAMPLE.glob(f"math/*/op_api/{pattern}"))
    models = {model.stem for model in HOSTKIT.glob("kernels/src/models/*.cpp")}
    return [file for file in files if file.parent.parent.name in models]


def _write_tables(folder: Path) -> None:
    """The YAML files, as C++ initialisers."""
    rows = (
        ", ".join(f".{name} = {json.dumps(value)}" for name, value in {"key": key, **row}.items())
        for key, row in platforms().items()
    )
    storage.write_atomically(folder / "platforms.inc", "".join(f"{{{row}}},\n" for row in rows))
    operators = storage.read_yaml(HOSTKIT / "kernels/faults.yaml")["operators"]
    names = sorted({fault["name"] for faults in operators.values() for fault in faults})
    storage.write_atomically(
        folder / "faults.inc", "".join(f"{json.dumps(name)},\n" for name in names)
    )


def _units(folder: Path) -> Iterator[tuple[Unit, str]]:
    """A folder's sources are one unit, so that the standard headers are parsed once."""
    includes = [*(folder / part for part in ("include", "pkg_inc", STAND_INS, "objects")), HOSTKIT]
    for place in sorted({source.parent for source in HOSTKIT.glob("*/src/**/*.cpp")}):
        parts = place.relative_to(HOSTKIT).parts
        sources, seen = sorted(place.glob("*.cpp")), includes
        if parts == ("stock", "src"):
            sources += _stock_files("*.cpp")
            seen = [*includes, SAMPLE, SAMPLE / "common/inc"]
        flags = (
            *(*_FLAGS, _LEVELS.get(parts[0], "-O1"), *(f"-I{include}" for include in seen)),
            *(*(word for source in sources for word in ("-include", str(source))), "-xc++"),
        )
        unit = Unit(Path(os.devnull), f"{'-'.join(parts)}.o", flags, shared=True)
        yield unit, _LIBRARY_OF.get(parts[0], "nnopbase")
