"""Tiling data by field name. The compiler lays the kernel's structs out, and gdb reads them."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from opcov.support import locks
from opcov.targets.host import debugger
from opcov.targets.host.compiling import BuildError, Unit
from opcov.targets.host.kernels.binding import Combination
from opcov.targets.host.kernels.survey import UnreadableError
from opcov.targets.host.kernels.variants import Variants

# Each takes a start of gdb.
_MOST_NAMED = 10
_ONLY_TYPES = (debugger.VARIABLES, "-fno-profile-arcs", "-fno-test-coverage", "-fno-sanitize=all")


@dataclass
class TilingFields:
    variants: Variants
    _named: dict[tuple[Combination, int, str], str] = field(default_factory=dict)

    def named(self, combination: Combination, key: int, data: str) -> str:
        """`data` is hexadecimal. Empty if its struct is unknown."""
        asked = (combination, key, data)
        if asked not in self._named and len(self._named) < _MOST_NAMED and shutil.which("gdb"):
            texts = (self._read(unit, data) for unit in self._units(combination, key))
            self._named[asked] = next(filter(None, texts), "")
        return self._named.get(asked, "")

    def _units(self, combination: Combination, key: int) -> Iterator[Unit]:
        variants = self.variants
        with suppress(BuildError, UnreadableError):
            if instance := variants.survey(combination).instance(key):
                yield variants.unit(combination, key, instance)
        # A kernel that host cannot compile still has the structs that its tiling declares.
        declarations = variants.structs.declarations
        names = re.findall(r"OPCOV_DECLARES\((\w+)\)", declarations)
        copies = (f"template class opcov::aicore::TilingCopy<{name}>;" for name in names)
        yield variants.wrapper(f"{variants.kernel.type}/structs.cpp", declarations, *copies)

    def _read(self, unit: Unit, data: str) -> str:
        # The precompiled header has no debug information.
        flags = (flag for flag in unit.flags if not flag.startswith("-include"))
        typed = replace(unit, output=f"{unit.output}.types.o", flags=(*flags, *_ONLY_TYPES))
        builder = self.variants.builder
        builder.say = lambda line: None
        with locks.locked(unit.source.parent):
            if builder.try_compile([typed]):
                return ""
            return debugger.tiling_fields(builder.folder / typed.output, data)
