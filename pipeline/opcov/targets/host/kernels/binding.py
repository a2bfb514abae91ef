"""Which kernel an operator has for a chip, and how upstream's build would compile it."""

import json
import re
from collections.abc import Sequence
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from opcov.projects.index import COMMON_KERNEL_HEADERS
from opcov.projects.project import EXPERIMENTAL, Sources
from opcov.support import storage
from opcov.targets.host.compiling import Builder, BuildError
from opcov.targets.host.op_def import OpDef, Operand, read_op_defs
from opcov.targets.host.recipe import Recipe
from opcov.targets.host.toolkit import platforms

CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
_MODES = {"high_performance": "-DHIGH_PERFORMANCE=1", "high_precision": "-DHIGH_PRECISION=1"}


class TensorType(NamedTuple):
    """Without `DT_` and `FORMAT_`."""

    dtype: str
    format: str


Combination = tuple[TensorType, ...]
"""One for each input and output."""


class Kernel(storage.Model):
    type: str
    op_def: OpDef
    directory: str
    source: Path
    entry: str
    arch: int
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    auto_sync: bool
    defines: tuple[str, ...]

    @property
    def operands(self) -> tuple[Operand, ...]:
        return (*self.inputs, *self.outputs)

    def combination(self, given: Sequence[TensorType | None] = ()) -> Combination | None:
        """The first that the OpDef lists with these dtypes, and if possible with these formats."""
        wanted = [*given, *[None] * len(self.operands)][: len(self.operands)]
        rows = max((len(one.dtypes) for one in self.operands if not one.any_dtype), default=1)
        fitting = [
            row
            for row in (self._row(index, wanted) for index in range(max(rows, 1)))
            if all(not a or a.dtype == b.dtype for a, b in zip(wanted, row, strict=True))
        ]
        return max(fitting, key=lambda row: sum(map(eq, row, wanted)), default=None)

    def _row(self, index: int, wanted: Sequence[TensorType | None]) -> Combination:
        def pick(listed: Sequence[str], any_goes: bool, given: str | None, usual: str) -> str:
            if given and (not listed or (any_goes and given in listed)):
                return given
            return listed[min(index, len(listed) - 1)] if listed else usual

        row: list[TensorType] = []
        dtypes: dict[str, str] = {}
        for one, given in zip(self.operands, wanted, strict=True):
            dtype = dtypes.get(one.dtype_follows) or pick(
                one.dtypes, one.any_dtype, given and given.dtype, "FLOAT"
            )
            dtypes.setdefault(one.name, dtype)
            form = pick(one.formats, one.any_format, given and given.format, "ND")
            row.append(TensorType(dtype, form))
        return tuple(row)


def arch_of(soc: str) -> int:
    return int(next(chip["arch"] for chip in platforms().values() if chip["soc"] == soc))


def find_kernels(builder: Builder, recipe: Recipe, operator: Sources, soc: str) -> list[Kernel]:
    """One for each OpDef that names the SoC and whose kernel file is in the checkout."""
    root, arch = recipe.project.root, arch_of(soc)
    folder = root / operator.directory / "op_kernel"
    # The contest's patch lends the 950's tiling to another chip, which has no kernel for it.
    borrowed = operator.tiling_directory == "arch35" and arch // 100 != 35
    if borrowed or not any(folder.rglob("*.cpp")):
        return []
    op_defs = (
        one for path in operator.layers["def"] for one in read_op_defs(builder, recipe, path)
    )
    found = (bind(one, operator, root, soc) for one in op_defs if soc in one.socs)
    return [kernel for kernel in found if kernel]


def bind(op_def: OpDef, operator: Sources, root: Path, soc: str) -> Kernel | None:
    config = op_def.socs[soc]
    cmake = operator.kernel_settings_of.get(op_def.type, operator.kernel_settings)
    folder = root / operator.directory / "op_kernel"
    names = (
        *cmake.get("KERNEL_SRC", ()),
        *(config.settings.get(key) for key in ("kernelSrc.value", "opFile.value")),
        *(op_def.snake_name, folder.parent.name),
    )
    files = (folder / f"{name.removesuffix('.cpp')}.cpp" for name in names if name)
    if (source := next(filter(Path.is_file, files), None)) is None:
        return None

    listed = _listed_settings(root, op_def.type, soc)
    options = cmake.get("OPTIONS") or listed.get("compile_options") or []
    mode = ",".join(cmake.get("IMPL_MODE", ())) or listed.get("impl_mode", "high_performance")
    defines = (*re.findall(r"(?<!\S)-D\S+", " ".join(options)), _MODES.get(mode.split(",")[0]))
    switched_off = [word.lower() for word in cmake.get("AUTO_SYNC", ())] == ["false"]

    return Kernel(
        type=op_def.type,
        op_def=op_def,
        directory=operator.directory,
        source=source,
        entry=config.settings.get("opInterface.value", op_def.snake_name),
        arch=arch_of(soc),
        inputs=op_def.on(soc).inputs,
        outputs=op_def.on(soc).outputs,
        auto_sync=not switched_off and listed.get("auto_sync") is not False,
        defines=tuple(filter(None, defines)),
    )


def _listed_settings(root: Path, op_type: str, soc: str) -> dict[str, Any]:
    """The operator's entry in the checkout's table. A value may be given for each SoC."""
    if not (root / CONFIG).is_file():
        return {}
    try:
        entries = [
            one for one in json.loads(storage.read_text(root / CONFIG)) if one["name"] == op_type
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise BuildError(f"{root / CONFIG}: error: not a list of operators: {error}\n") from None
    entry: dict[str, Any] = next(
        (one for one in entries if soc in one.get("compute_units", [soc])), {}
    )
    chosen = {k: v.get(soc) if isinstance(v, dict) else v for k, v in entry.items()}
    return {key: value for key, value in chosen.items() if value is not None}


def lay_out_includes(folder: Path, recipe: Recipe, directory: str) -> None:
    """Links that imitate an installed package, where each op_kernel/ has its operator's name."""
    root, opbase = recipe.project.root, recipe.opbase
    trees = (".", EXPERIMENTAL) if directory.startswith(f"{EXPERIMENTAL}/") else (EXPERIMENTAL, ".")
    kernels = [path for tree in trees for path in sorted((root / tree).glob("*/*/op_kernel"))]
    links = {path.parent.name: path for path in (*kernels, root / directory / "op_kernel")}
    links.pop("common", None)
    links["inc"] = root / "common/inc/op_kernel"
    links["common/cmct"] = root / "matmul/common/cmct"
    links |= {f"common/{path.name}": path for path in (root / COMMON_KERNEL_HEADERS).glob("*.*")}
    for part in ("pkg_inc", "include"):
        for name in ("atvoss", "op_kernel"):
            if opbase and (place := opbase / part / "op_common" / name).is_dir():
                links[f"common/{name}"] = place
    storage.remove_tree(folder)
    for real in include_folders(folder):
        real.mkdir(parents=True, exist_ok=True)
    for name, place in links.items():
        if place.exists():
            (folder / name).symlink_to(place)


def include_folders(folder: Path) -> list[Path]:
    """From these, `../sort/x.h` and `../../sort/x.h` lead where they would once installed."""
    return [folder / "common", folder / "common/_", folder / "common/_/_", folder / "common/_/_/_"]
