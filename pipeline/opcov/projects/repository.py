"""The layout that ops-math shares with its siblings: ops-nn, ops-cv and ops-transformer."""

import glob
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

EXPERIMENTAL = "experimental"
_NOT_CATEGORIES = re.compile(
    rf"build.*|cmake|common|docs|examples|scripts|spack|tests|third_party|torch_.*|{EXPERIMENTAL}"
)
_OPERATOR_PARTS = ("op_api", "op_host", "op_kernel", "op_kernel_aicpu", "op_graph", "framework")
_INCLUDE_LISTS = {"api": "OPAPI_INCLUDE", "tiling": "OP_TILING_INCLUDE"}
_DEFINES = {
    "api": ("OP_LOG_LIBOPAPI_ONLY", "NN_ENABLE_DLOPEN_LEGACY"),
    "tiling": ("NN_ENABLE_DLOPEN_LEGACY",),
}
_USUAL_INCLUDES = (".", "common/inc", "common/inc/op_api", "common/inc/external")


@dataclass(frozen=True)
class Repository:
    """Operators are named by their folder's path from the root, such as `math/abs`."""

    root: Path

    @cached_property
    def family(self) -> str:
        """`math` for ops-math, `nn` for ops-nn, and so on."""
        named = re.search(r"set\(PKG_NAME (\w+)\)", self._read("CMakeLists.txt"))
        return named[1] if named else "math"

    @cached_property
    def operators(self) -> list[str]:
        return self._operators_in(".")

    @cached_property
    def experimental_operators(self) -> list[str]:
        return self._operators_in(EXPERIMENTAL)

    def defines(self, layer: str) -> list[str]:
        """Those of upstream's macros for a layer that differ between repositories and versions."""
        return [f"-D{name}" for name in _DEFINES.get(layer, ()) if name in self._functions]

    def named(self, name: str, *, experimental: bool = False) -> str | None:
        tree = EXPERIMENTAL if experimental else "."
        return next(iter(self._operators_in(tree, glob.escape(name))), None)

    def owner(self, path: str) -> str | None:
        """The operator in whose folder a file lies."""
        parts = Path(path).parts
        depth = 3 if parts[:1] == (EXPERIMENTAL,) else 2
        folder = "/".join(parts[:depth])
        return folder if len(parts) >= depth and self._is_operator(self.root / folder) else None

    def include_folders(self, layer: str) -> list[Path]:
        """Those inside the checkout that upstream gives to a layer's sources."""
        listed = re.search(
            rf"set\({_INCLUDE_LISTS.get(layer, 'OP_PROTO_INCLUDE')}\s([^)]*)",
            self._read("cmake/variables.cmake"),
        )
        own = re.findall(r"\$\{OPS_[A-Z]+_DIR\}/?([\w/]*)", listed[1]) if listed else []
        folders = dict.fromkeys(self.root / folder for folder in (*own, *_USUAL_INCLUDES))
        return [folder for folder in folders if folder.is_dir()]

    @cached_property
    def _functions(self) -> str:
        return self._read("cmake/func.cmake")

    def _operators_in(self, tree: str, pattern: str = "*") -> list[str]:
        folders = filter(self._is_operator, (self.root / tree).glob(f"*/{pattern}"))
        return sorted(str(folder.relative_to(self.root)) for folder in folders)

    def _is_operator(self, folder: Path) -> bool:
        category = folder.parent.name
        if category.startswith(".") or _NOT_CATEGORIES.fullmatch(category):
            return False
        lists = (folder / "CMakeLists.txt", folder / "op_host/CMakeLists.txt")
        return any(map(Path.is_file, lists)) and any((folder / p).is_dir() for p in _OPERATOR_PARTS)

    def _read(self, name: str) -> str:
        path = self.root / name
        return path.read_text(errors="replace") if path.is_file() else ""
