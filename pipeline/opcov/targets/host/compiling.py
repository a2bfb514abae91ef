"""Compiling and linking. An object is current while the files that it read are unchanged."""

import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from opcov.checkout.depfile import read_depfile, write_depfile
from opcov.support import storage
from opcov.support.cache import built_once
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
        self._jobs = jobs
        self._places = sorted(
            ((f"\0{name}", str(path)) for name, path in places.items()), key=lambda p: -len(p[1])
        )
        self._identity = machine.compiler_identity(compiler)
        self._digests: _Digests = {}
        folder.mkdir(parents=True, exist_ok=True)

    def compile(self, units: Sequence[Unit]) -> None:
        if errors := self.try_compile(units):
            raise BuildError("".join(errors.values()))

    def try_compile(self, units: Sequence[Unit]) -> dict[Unit, str]:
        """Goes on after a failure, and returns the compiler's words for each."""
        largest_first = sorted(set(units), key=lambda unit: -unit.source.stat().st_size)
        with ThreadPoolExecutor(self._jobs) as pool:
            errors = dict(zip(largest_first, pool.map(self._attempt, largest_first), strict=True))
        return {unit: error for unit in units if (error := errors[unit])}

    def link(self, output: str, units: Sequence[Unit], flags: Sequence[str]) -> None:
        (self.folder / output).parent.mkdir(parents=True, exist_ok=True)
        self._run(["-o", output, *(unit.output for unit in units), *flags])

    def files_read(self, unit: Unit) -> list[Path]:
        """Except the system's headers."""
        files = read_depfile(self.folder / f"{unit.output}.d")
        return [Path(os.path.normpath(self.folder / file)) for file in files]

    def _attempt(self, unit: Unit) -> str | None:
        target = self.folder / unit.output
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._fetch(unit, target) if unit.shared else self._refresh(unit, target)
        except BuildError as error:
            return error.cause
        return None

    def _refresh(self, unit: Unit, target: Path) -> None:
        note, command = Path(f"{target}.inputs"), [self._identity, str(unit.source), *unit.flags]
        products = [target, *([target.with_suffix(".gcno")] * ("-ftest-coverage" in unit.flags))]
        if all(path.exists() for path in (note, *products)):
            built_by, inputs = json.loads(note.read_bytes())
            if built_by == command and self._now(inputs) == inputs:
                return
        for stale in (note, *products, target.with_suffix(".gcda")):
            stale.unlink(missing_ok=True)
        storage.write_atomically(note, json.dumps([command, self._compile(unit)]))

    def _fetch(self, unit: Unit, target: Path) -> None:
        """What a unit reads is known only once it is compiled, so a mismatch extends the key."""
        key = [self._identity, *map(self._portable, (str(unit.source), *unit.flags))]
        compiled: list[Unit] = []
        while True:
            entry = built_once("objects", key, partial(self._fill, unit, compiled))
            inputs = json.loads((entry / "inputs.json").read_bytes())
            if compiled:
                return
            if self._now(inputs) == inputs:
                break
            key.append(json.dumps(self._now(inputs)))
        shutil.copyfile(entry / "object.o", target)
        files = (Path(self._local(name)) for name, digest in inputs.items() if digest)
        write_depfile(Path(f"{target}.d"), unit.output, files)

    def _fill(self, unit: Unit, compiled: list[Unit], entry: Path) -> None:
        inputs = self._compile(unit, self._neutral_paths())
        shutil.copyfile(self.folder / unit.output, entry / "object.o")
        (entry / "inputs.json").write_text(json.dumps(inputs))
        compiled.append(unit)

    def _neutral_paths(self) -> list[str]:
        """A crash is placed from the checkout's root, and in other trees by an absolute path."""
        names = {place: name[1:] for name, place in self._places} | {str(self.folder): CHECKOUT}
        return [
            f"-ffile-prefix-map={place}={'.' if names[place] == CHECKOUT else f'/{names[place]}'}"
            for place in sorted(names, key=len)  # The last one that fits wins.
        ]

    def _compile(self, unit: Unit, more_flags: Sequence[str] = ()) -> _Digests:
        self.say(f"Building CXX object {unit.output}")
        flags = [*with_precompiled(self.compiler, unit.flags), *more_flags]
        began = time.time_ns()
        files = ["-MMD", "-MF", f"{unit.output}.d", "-c", str(unit.source), "-o", unit.output]
        self._run([*flags, *files])
        read = self.files_read(unit)
        inputs = self._now([self._portable(str(path)) for path in (*read, *_rivals(unit, read))])
        for path in read:
            name = self._portable(str(path))
            if path.stat().st_ctime_ns > began or storage.file_digest(path) != inputs[name]:
                inputs[name] = "edited meanwhile"
        return inputs

    def _run(self, arguments: Sequence[str]) -> None:
        done = capture(Command([self.compiler, *arguments], self.folder, UNTRANSLATED))
        if done.status:
            raise BuildError(done.stderr or f"{self.compiler} ended with status {done.status}.\n")
        if done.stderr:
            self.say(done.stderr.rstrip())

    def _now(self, names: Sequence[str] | _Digests) -> _Digests:
        for name in names:
            if name not in self._digests:
                self._digests[name] = storage.file_digest(Path(self._local(name)))
        return {name: self._digests[name] for name in names}

    def _portable(self, text: str) -> str:
        for name, place in self._places:
            text = text.replace(place, name)
        return text

    def _local(self, text: str) -> str:
        for name, place in self._places:
            text = text.replace(name, place)
        return text


def _rivals(unit: Unit, read: Sequence[Path]) -> list[Path]:
    """Where a new header would be found ahead of one that was read."""
    folders = [flag[2:] for flag in unit.flags if flag.startswith("-I")]
    rivals = {
        f"{earlier}{str(path)[len(folder) :]}"
        for path in read
        for index, folder in enumerate(folders)
        if str(path).startswith(f"{folder}/")
        for earlier in folders[:index]
    }
    return [path for path in map(Path, sorted(rivals)) if not path.exists()]
