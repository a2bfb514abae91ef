"""Compiling and linking. An object is current while the compiler would read the same again."""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from opcov.checkout import build_inputs
from opcov.support import cache, storage
from opcov.support.errors import OpcovError
from opcov.support.process import UNTRANSLATED, Command, capture
from opcov.targets import machine
from opcov.targets.host.precompiled import with_precompiled

CHECKOUT = "R"
"""Its name among a builder's places."""
_Digests = dict[str, str | None]


@dataclass(frozen=True)
class Unit:
    source: Path
    output: str
    """The object's path in the build folder. Its depfile is this plus `.d`."""
    flags: tuple[str, ...]
    shared: bool = False
    """Compiled once for each user. An object with counters cannot be: it names their path."""


class _Inputs(NamedTuple):
    """What a compilation depended on, by portable paths."""

    digests: _Digests
    names: list[str]
    """Of the headers that it may have looked for."""
    findable: str
    """A digest of the places where such headers lay."""


class BuildError(OpcovError):
    """`cause` holds the compiler's or the linker's own words."""


class Builder:
    def __init__(
        self,
        compiler: Path,
        folder: Path,
        places: Mapping[str, Path],
        jobs: int = 1,
        say: Callable[[str], None] = lambda line: None,
    ) -> None:
        """`places` names the trees whose location does not matter to a shared object."""
        self.compiler, self.folder, self.say = compiler, folder, say
        self.jobs = jobs
        self._places = sorted(
            ((f"\0{name}", str(path)) for name, path in places.items()), key=lambda p: -len(p[1])
        )
        self.identity = machine.compiler_identity(compiler)
        self.asked: list[Unit] = []
        """All that it was given to compile, whatever came of that."""
        self._fetched: dict[Path, Unit] = {}
        self._digests: _Digests = {}
        folder.mkdir(parents=True, exist_ok=True)

    def compile(self, units: Sequence[Unit]) -> None:
        if errors := self.try_compile(units):
            raise BuildError("".join(errors.values()))

    def try_compile(self, units: Sequence[Unit]) -> dict[Unit, str]:
        """Goes on after a failure, and returns the compiler's words for each."""
        self.asked += units
        largest_first = sorted(set(units), key=lambda unit: -unit.source.stat().st_size)
        with ThreadPoolExecutor(self.jobs) as pool:
            errors = dict(zip(largest_first, pool.map(self._attempt, largest_first), strict=True))
        return {unit: error for unit in units if (error := errors[unit])}

    def link(self, output: str, units: Sequence[Unit], flags: Sequence[str]) -> None:
        (self.folder / output).parent.mkdir(parents=True, exist_ok=True)
        self._run(["-o", output, *(unit.output for unit in units), *flags])

    def files_read(self, unit: Unit) -> list[Path]:
        """Except the system's headers."""
        depfile = self.folder / f"{unit.output}.d"
        return list(map(Path, build_inputs.read_by_compiler(depfile, self.folder)))

    def discard_shared(self) -> None:
        """Call it once they are linked. The cache still has them."""
        while self._fetched:
            self._fetched.popitem()[0].unlink(missing_ok=True)

    def _attempt(self, unit: Unit) -> str | None:
        target = self.folder / unit.output
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._fetch(unit, target) if unit.shared else self._refresh(unit, target)
        except BuildError as error:
            return error.cause
        return None

    def _refresh(self, unit: Unit, target: Path) -> None:
        note, command = Path(f"{target}.inputs"), [self.identity, str(unit.source), *unit.flags]
        products = [target, Path(f"{target}.d"), target.with_suffix(".gcno")]
        with contextlib.suppress(FileNotFoundError, ValueError):
            built_by, made, stored = json.loads(note.read_bytes())
            inputs = _Inputs(*stored)
            whole = made == list(map(storage.file_digest, products))
            if built_by == command and whole and self._now(unit, *inputs[:2]) == inputs:
                return
        self._fetched.pop(target, None)
        for stale in (note, *products, target.with_suffix(".gcda")):
            stale.unlink(missing_ok=True)
        inputs = self._compile(unit)
        made = list(map(storage.file_digest, products))
        storage.write_atomically(note, json.dumps([command, made, inputs]))

    def _fetch(self, unit: Unit, target: Path) -> None:
        """What a unit reads is known only once it is compiled, so a mismatch extends the key."""
        if self._fetched.get(target) == unit and target.exists():
            return
        key = [self.identity, *map(self._portable, (str(unit.source), *unit.flags))]
        self._fetched.pop(target, None)
        while target not in self._fetched:
            with cache.borrowed("objects", key, partial(self._fill, unit)) as entry:
                inputs = _Inputs(*json.loads((entry / "inputs.json").read_bytes()))
                if target in self._fetched:
                    return
                if (now := self._now(unit, *inputs[:2])) == inputs:
                    target.write_bytes(zlib.decompress((entry / "object.o").read_bytes()))
                    files = map(Path, map(self._local, inputs.digests))
                    build_inputs.write_depfile(Path(f"{target}.d"), unit.output, files)
                    self._fetched[target] = unit
                key.append(json.dumps(now))

    def _fill(self, unit: Unit, entry: Path) -> None:
        target, inputs = self.folder / unit.output, self._compile(unit, self._neutral_paths())
        (entry / "object.o").write_bytes(zlib.compress(target.read_bytes(), 1))
        (entry / "inputs.json").write_text(json.dumps(inputs))
        self._fetched[target] = unit

    def _neutral_paths(self) -> list[str]:
        """A crash is placed from the checkout's root, and in other trees by an absolute path."""
        names = {place: name[1:] for name, place in self._places} | {str(self.folder): CHECKOUT}
        return [
            f"-ffile-prefix-map={place}={'.' if names[place] == CHECKOUT else f'/{names[place]}'}"
            for place in sorted(names, key=len)  # The last one that fits wins.
        ]

    def _compile(self, unit: Unit, more_flags: Sequence[str] = ()) -> _Inputs:
        self.say(f"Building CXX object {unit.output}")
        flags = [
            *with_precompiled(self.compiler, unit.source, unit.flags, self.folder),
            *more_flags,
        ]
        began = time.time_ns()
        # Not -MMD, which passes over what -isystem and CPLUS_INCLUDE_PATH supply.
        depfile = f"{unit.output}.d"
        self._run([*flags, "-MD", "-MF", depfile, "-c", str(unit.source), "-o", unit.output])
        read = [
            p for p in self.files_read(unit) if not str(p).startswith(build_inputs.COMPILERS_OWN)
        ]
        read += [self.folder / flag[1:] for flag in unit.flags if flag.startswith("@")]
        build_inputs.write_depfile(self.folder / depfile, unit.output, read)
        files = {self._portable(str(path)): path for path in read}
        inputs = self._now(unit, files, build_inputs.included_names(read))
        for name, path in files.items():
            if path.stat().st_ctime_ns > began or storage.file_digest(path) != inputs.digests[name]:
                inputs.digests[name] = "edited meanwhile"
        return inputs

    def _run(self, arguments: Sequence[str]) -> None:
        done = capture(Command([self.compiler, *arguments], self.folder, UNTRANSLATED))
        if done.status:
            raise BuildError(done.stderr or f"{self.compiler} ended with status {done.status}.\n")
        if done.stderr:
            self.say(done.stderr.rstrip())

    def _now(self, unit: Unit, files: Iterable[str], names: list[str]) -> _Inputs:
        paths = {file: self._local(file) for file in files}
        for file, path in paths.items():
            if file not in self._digests:
                self._digests[file] = storage.file_digest(Path(path))
        beside = map(os.path.dirname, paths.values())
        found = build_inputs.findable(
            names, [*build_inputs.search_folders(unit.flags, self.folder), *beside]
        )
        places = storage.digest(ascii(sorted(map(self._portable, found))).encode())
        return _Inputs({file: self._digests[file] for file in paths}, names, places)

    def _portable(self, text: str) -> str:
        for name, place in self._places:
            text = text.replace(place, name)
        return text

    def _local(self, text: str) -> str:
        for name, place in self._places:
            text = text.replace(name, place)
        return text
