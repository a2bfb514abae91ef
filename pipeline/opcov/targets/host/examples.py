"""The test programs that `host`'s driver keeps, so that an unchanged one is not compiled again.

The driver makes whichever of examples/N.o and examples/N is missing, for its Nth test.
Deciding is left to us, since starting Python there would cost more than the rest of its work.
"""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opcov.checkout import build_inputs
from opcov.projects.folder_tests import FolderTest
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.process import Command
from opcov.support.symbols import LINE_TABLES
from opcov.targets.host.compiling import Builder, Unit
from opcov.targets.target import Example


class _Compiled(storage.Record):
    recipe: str
    headers: dict[str, str | None]
    included: list[str]
    findable: list[str]
    object_sha256: str | None
    linked: dict[str, str | None]
    """The program and the package's libraries."""


@contextlib.contextmanager
def reused(
    example: Example, call: Command, build: Path, operator: Path, tools: str
) -> Iterator[Command]:
    """The driver's call for the example and its others. `tools` tells their versions."""
    began, origin = time.time_ns(), example.origin or example.copy
    tests = [(example.source, origin), *((path.read_bytes(), path) for path in example.others)]
    programs = (
        _Program(
            build / "examples" / str(number),
            path,
            operator,
            example.vendor,
            recipe=storage.digest(source + ascii((path, str(call), tools)).encode()),
        )
        for number, (source, path) in enumerate(tests)
    )
    outdated = [program for program in programs if not program.keep_what_is_current()]
    # The user's own file where possible, so that a compiler's errors point at it.
    same = storage.file_digest(origin) == storage.digest(example.source)
    flags = [f"--example={path}" for path in (origin if same else example.copy, *example.others)]
    flags += ["--keep_compiled", *([] if same else [f"--example_dir={origin.parent}"])]
    try:
        yield call.with_flags(*flags)
    finally:
        for program in outdated:
            program.remember(began)


def folder_program(
    builder: Builder, test: FolderTest, toolkit: Path, vendor: Path, link_flags: list[str]
) -> Path:
    """Its objects are shared, since an operator's tests differ in few of their sources."""
    api, link = vendor / "op_api", builder.folder / "aclnnop"
    link.unlink(missing_ok=True)
    link.symlink_to(api / "include")
    folders = (*test.include_folders, api / "include", builder.folder, toolkit / "include")
    folders += (toolkit / "include/aclnnop",)
    flags = (*LINE_TABLES, "-w", *(f"-I{folder}" for folder in folders))
    units = [Unit(source, f"{source.name}.o", flags, shared=True) for source in test.sources]
    builder.compile(units)
    libraries = (f"-L{api}/lib", f"-L{toolkit}/lib64", "-lcust_opapi", "-lascendcl", "-lnnopbase")
    name = "test_aclnn_folder"  # Of the form by which a test program is supervised.
    builder.link(name, units, [*link_flags, *libraries, "-pthread", f"-Wl,-rpath-link,{api}/lib"])
    builder.discard_shared()
    return builder.folder / name


@dataclass(frozen=True)
class _Program:
    path: Path
    origin: Path
    operator: Path
    vendor: Path
    recipe: str

    def keep_what_is_current(self) -> bool:
        """Returns whether that is everything."""
        stale = ["", ".o", ".json"]
        with contextlib.suppress(FileNotFoundError, OpcovError):
            known = storage.load_record(self._file(".json"), _Compiled)
            if (
                known.recipe == self.recipe
                and not storage.changed_files(known.headers, self.operator)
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
        source, *read = build_inputs.read_by_compiler(self._file(".read"), self.path.parents[1])
        headers = [path for path in read if not path.startswith(build_inputs.COMPILERS_OWN)]
        files = [self.origin, *map(Path, headers)]
        if all(path.exists() and path.stat().st_ctime_ns < began_ns for path in files):
            names = build_inputs.included_names([Path(source), *files])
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
        build = self.path.parents[1]
        folders: list[str | Path] = [
            *(self.origin.parent, *self.operator.glob("*")),
            *(self.vendor / "op_api/include", build / "vendor_include"),
            *build_inputs.search_folders([], build),
            *map(os.path.dirname, headers),
        ]
        return build_inputs.findable(names, folders)

    def _linked(self) -> dict[str, str | None]:
        files = (self._file(""), *self.vendor.glob("op_api/lib/libcust_*.so"))
        return {path.name: storage.file_digest(path) for path in files}

    def _file(self, suffix: str) -> Path:
        return self.path.with_suffix(suffix)
