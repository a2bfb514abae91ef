"""Finding the sources that define what an operator's objects still lack.

Upstream compiles every operator's primitives for any package. This compiles only those in use.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from opcov.projects.index import SourceIndex
from opcov.projects.project import EXPERIMENTAL
from opcov.support.process import UNTRANSLATED, Command, capture
from opcov.targets.host.compiling import Builder, BuildError, Unit

_SYMBOL = re.compile(r"^[0-9a-f ]{16} (\w) (.+)$", re.MULTILINE)


class _Symbols(NamedTuple):
    defined: set[str]
    weak: set[str]
    needed: set[str]


@dataclass
class Linker:
    builder: Builder
    index: SourceIndex
    toolkit: Path
    directory: str
    """The operator being built. What CMake leaves out of its sources stays out."""
    unit_for: Callable[[Path, str], Unit]
    """How to compile a source that is found, given its layer."""
    more_sources: Sequence[Path] = ()
    _tables: dict[tuple[str, ...], _Symbols] = field(default_factory=dict)

    def complete(self, units: Sequence[Unit], layer: str) -> list[Unit]:
        """The units, compiled, and those that they need. The linker names what nothing defines."""
        self.builder.compile(units)
        chosen, tried = list(units), {unit.source for unit in units}
        errors: dict[Unit, str] = {}
        guesses: dict[Unit, set[str]] = {}
        while missing := self.missing(chosen):
            pool = [path for path in self._pool(chosen, layer) if path not in tried]
            batch = []
            for symbol in sorted(missing):
                if source := self._guess(symbol, pool):
                    batch.append(self.unit_for(source, layer))
                    guesses.setdefault(batch[-1], set()).add(symbol)
            if not batch:
                break
            tried.update(unit.source for unit in batch)
            errors.update(self.builder.try_compile(batch))
            for unit in dict.fromkeys(batch):
                if unit not in errors and (
                    supplied := self._symbols(unit.output).defined & missing
                ):
                    chosen.append(unit)
                    missing -= supplied
        if needed := [error for unit, error in errors.items() if guesses[unit] & missing]:
            raise BuildError("".join(needed))
        return chosen

    def missing(self, units: Sequence[Unit]) -> set[str]:
        tables = [self._symbols(unit.output) for unit in units]
        # The runtime's weak functions give way to a checkout's own, so those are looked for.
        strong = self._runtime.defined - self._runtime.weak
        defined = strong.union(*(table.defined for table in tables))
        wanted = {symbol for table in tables for symbol in table.needed} - defined
        return {symbol for symbol in wanted if not _from_the_system(symbol)}

    def missing_primitives(self, units: Sequence[Unit]) -> dict[str, str]:
        """The `l0op` functions that nothing defines, by their mangled names."""
        names = {symbol for symbol in self.missing(units) if symbol.startswith("l0op::")}
        names -= self._runtime.defined
        if not names:
            return {}
        command = ["nm", "--undefined-only", "--no-sort", *(unit.output for unit in units)]
        mangled, plain = (
            _SYMBOL.findall(capture(Command([*command, *flags], self.builder.folder)).stdout)
            for flags in ([], ["--demangle"])
        )
        return {
            raw: name for (_, raw), (_, name) in zip(mangled, plain, strict=True) if name in names
        }

    def _pool(self, units: Sequence[Unit], layer: str) -> Iterator[Path]:
        """The likeliest first: sources named like a header that was read, then its neighbours."""
        project = self.index.project
        read = {path for unit in units for path in self.builder.files_read(unit)}
        inside = [p.relative_to(project.root) for p in read if p.is_relative_to(project.root)]
        near = sorted({o for path in inside if (o := project.owner(str(path)))})
        if layer == "api":
            sources = [*self.index.api_sources(near), *self._every_api_source]
        else:
            sources = [path for owner in near for path in self.index.host_sources(owner)]
        own = project.root / self.directory
        sources = [*sources, *self.index.common_sources, *self.more_sources]
        stems, folders = {p.with_suffix("") for p in read}, {p.parent for p in read}
        yield from sorted(
            (path for path in dict.fromkeys(sources) if not path.is_relative_to(own)),
            key=lambda path: (path.with_suffix("") not in stems, path.parent not in folders),
        )

    def _guess(self, symbol: str, pool: Sequence[Path]) -> Path | None:
        *scopes, name = _name_of(symbol).split("::")
        if symbol.startswith(("vtable", "typeinfo", "VTT")):
            return next((path for path in pool if f"{name}::" in self.index.text(path)), None)
        found = [path for path in pool if self.index.defines(path, name, function="(" in symbol)]
        qualified = "::".join([*scopes[-1:], name])
        methods = (path for path in found if self.index.defines(path, qualified))
        return next(methods, None) or next(iter(found), None)

    @cached_property
    def _every_api_source(self) -> list[Path]:
        project = self.index.project
        experimental = self.directory.startswith(f"{EXPERIMENTAL}/")
        more = project.experimental_operators if experimental else []
        return self.index.api_sources([*project.linkable, *more])

    @cached_property
    def _runtime(self) -> _Symbols:
        libraries = (self.toolkit / "lib64" / name for name in ("libnnopbase.so", "libascendcl.so"))
        return self._symbols("--dynamic", *map(str, libraries))

    def _symbols(self, *words: str) -> _Symbols:
        if words not in self._tables:
            command = ["nm", "--demangle", "--extern-only", *words]
            listing = capture(Command(command, self.builder.folder, UNTRANSLATED)).stdout
            rows = _SYMBOL.findall(listing)
            self._tables[words] = _Symbols(
                defined={name for kind, name in rows if kind not in "Uvw"},
                weak={name for kind, name in rows if kind == "W"},
                needed={name for kind, name in rows if kind == "U"},
            )
        return self._tables[words]


def _from_the_system(symbol: str) -> bool:
    # Some operators declare their own functions, which start with a capital, as extern "C".
    in_c = symbol.isidentifier() and not symbol.startswith("acl") and not symbol[0].isupper()
    return in_c or symbol.startswith("operator ") or _name_of(symbol).startswith(("std::", "_"))


def _name_of(symbol: str) -> str:
    """`bool a::B<int>::f(int)` is `a::B::f`."""
    name, changes = symbol, 1
    while changes:
        name, changes = re.subn(r"<[^<>]*>|\[abi:\w+\]", "", name)
    return (name.partition("(")[0] or symbol).split()[-1]
