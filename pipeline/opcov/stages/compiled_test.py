"""The test programs that `host`'s driver keeps, so that an unchanged one is not compiled again.

The driver makes whichever of examples/N.o and examples/N is missing, for its Nth test.
Deciding is left to us, since starting Python there would cost more than the rest of its work.
"""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import includes
from opcov.checkout.fingerprint import read_by_compiler
from opcov.records.identity import changed_files
from opcov.stages import calls
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.targets import machine

FLAG = "--keep_compiled"


class _Compiled(storage.Record):
    recipe: str
    headers: dict[str, str | None]
    included: list[str]
    findable: list[str]
    object_sha256: str | None
    linked: dict[str, str | None]
    """The program and the package's libraries."""


@contextlib.contextmanager
def reused(ws: Workspace, tests: Sequence[tuple[bytes, Path]], *, stock: bool) -> Iterator[None]:
    """Around a call of the driver with `FLAG`, for these sources, each with its origin."""
    began = time.time_ns()
    how = (
        str(calls.example_call(ws, stock=stock)),
        ws.target.toolkit(),
        machine.compiler_identity(ws.target.compiler),
    )
    programs = (
        _Program(ws, number, origin, storage.digest(source + ascii((origin, how)).encode()))
        for number, (source, origin) in enumerate(tests)
    )
    outdated = [program for program in programs if not program.keep_what_is_current()]
    try:
        yield
    finally:
        for program in outdated:
            program.remember(began)


@dataclass(frozen=True)
class _Program:
    ws: Workspace
    number: int
    origin: Path
    recipe: str

    def keep_what_is_current(self) -> bool:
        """Returns whether that is everything."""
        stale = ["", ".o", ".json"]
        with contextlib.suppress(FileNotFoundError, OpcovError):
            known = storage.load_record(self._file(".json"), _Compiled)
            if (
                known.recipe == self.recipe
                and not changed_files(known.headers, self.ws.root)
                and known.findable == self._findable(known.included, list(known.headers))
            ):
                if known.linked == self._linked() and self._file("").exists():
                    return True
                if known.object_sha256 == storage.file_digest(self._file(".o")):
                    stale.remove(".o")
        for suffix in stale:
            self._file(suffix).unlink(missing_ok=True)
        return False

    def remember(self, began_ns: int) -> None:
        if not self._file("").exists() or not self._file(".read").exists():
            return
        # The first is the test itself, which may be a copy.
        source, *read = read_by_compiler(self._file(".read"), self.ws.build)
        headers = [path for path in read if not path.startswith(includes.COMPILERS_OWN)]
        files = [self.origin, *map(Path, headers)]
        if all(path.exists() and path.stat().st_ctime_ns < began_ns for path in files):
            names = includes.included_names([Path(source), *files])
            compiled = _Compiled(
                recipe=self.recipe,
                headers={path: storage.file_digest(Path(path)) for path in headers},
                included=names,
                findable=self._findable(names, headers),
                object_sha256=storage.file_digest(self._file(".o")),
                linked=self._linked(),
            )
            storage.save_record(self._file(".json"), compiled)

    def _findable(self, names: list[str], headers: list[str]) -> list[str]:
        ws = self.ws
        folders: list[str | Path] = [
            *(self.origin.parent, *(ws.root / ws.profile.directory).glob("*")),
            *(ws.vendor / "op_api/include", ws.build / "vendor_include"),
            *includes.search_folders([], ws.build),
            *map(os.path.dirname, headers),
        ]
        return includes.findable(names, folders)

    def _linked(self) -> dict[str, str | None]:
        files = (self._file(""), *self.ws.vendor.glob("op_api/lib/libcust_*.so"))
        return {path.name: storage.file_digest(path) for path in files}

    def _file(self, suffix: str) -> Path:
        return self.ws.build / "examples" / f"{self.number}{suffix}"
