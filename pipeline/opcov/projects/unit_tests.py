"""The gtest files that upstream's CMake selects for an operator."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from opcov.projects.cmake_script import SCRIPT_ROOT, calls_in, error_of, run_script
from opcov.projects.repository import Repository
from opcov.projects.sources import Sources, read_many
from opcov.support import storage
from opcov.support.errors import OpcovError

Program = Literal["op_api", "op_host"]
"""Upstream makes one program of the API's tests, and one of tiling's and shape inference's."""
PROGRAMS: tuple[Program, ...] = ("op_api", "op_host")
Selection = dict[Program, list[Path]]

_SCRIPT = Path(__file__).with_name("read_tests.cmake")
_SOCS = ("ascend910b", "ascend950", "ascend910_93")  # The first is build.sh's default.
_INCLUDE = rb'(?m)^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*[<"]'


def default_soc(repository: Repository, directory: str) -> str:
    """The one for which the checkout, unpatched, compiles most of the operator's tiling."""
    found = read_many(repository, [(directory, soc) for soc in _SOCS])
    sizes = [len(sources.layers["tiling"]) for sources in found]
    return _SOCS[sizes.index(max(sizes))]


def program_path(repository: Repository, program: Program) -> str:
    """Under build/."""
    return f"tests/ut/{program}/{repository.family}_{program}_ut"


def select_tests(repository: Repository, operator: Sources, soc: str) -> Selection:
    """Holds only the programs that have tests."""
    files: dict[Program, set[Path]] = {program: set() for program in PROGRAMS}
    for kind, folder, tiling_directory in _test_folders(repository, operator, soc):
        if kind == "api":
            files["op_api"].update(folder.glob("test_aclnn_*.cpp"))
        elif kind == "shape":
            files["op_host"].update(folder.glob("test_*_infershape.cpp"))
        elif kind == "tiling":
            files["op_host"].update(folder.glob("test_*_tiling.cpp"))
            files["op_host"].update((folder / tiling_directory).glob("test_*_tiling*.cpp"))
    return {program: sorted(paths) for program, paths in files.items() if paths}


def unselected_tests(repository: Repository, operator: Sources, chosen: Selection) -> list[Path]:
    """Host tests on disk that upstream's CMake passes over, for this SoC or for all."""
    tests = repository.root / operator.directory / "tests/ut"
    on_disk = {path for part in PROGRAMS for path in tests.glob(f"{part}/**/test_*.cpp")}
    return sorted(on_disk.difference(*chosen.values()))


def is_gtest(test: Path) -> bool:
    return test.is_file() and _includes(test, rb"g(test|mock)/")


def select_file(test: Path) -> Selection:
    """A file that the user named, in the program whose framework it needs."""
    if test.is_file() and not is_gtest(test):
        raise OpcovError(f"{test} does not include gtest.", "Run it without --suite unit.")
    calls_an_api = _includes(test, rb".*(op_api|aclnn|opdev/)")
    return {"op_api" if calls_an_api else "op_host": [test]}


def _includes(source: Path, pattern: bytes) -> bool:
    """Read as bytes, since the compiler takes comments in any encoding."""
    return bool(re.search(_INCLUDE + pattern, storage.read_bytes(source)))


def _test_folders(
    repository: Repository, operator: Sources, soc: str
) -> Iterator[tuple[str, Path, str]]:
    """Each kind of test, with its folder and the subfolder for this SoC's tiling."""
    for command, place, *words in _calls(repository, operator.directory, soc):
        after = dict(itertools.pairwise(words))
        if command == "add_all_modules_sources":
            tests = _local(repository, place) / "tests/ut"
            yield "api", tests / "op_api", ""
            yield "shape", tests / "op_host", ""
            yield "tiling", tests / "op_host", operator.tiling_directory or ""
        elif command == "add_modules_ut_sources" and "DIR" in after:
            folder = _local(repository, place, after["DIR"])
            if repository.family == "nn":  # It looks in the SoC's subfolder for every kind.
                yield after.get("HOSTNAME", ""), folder, ""
                yield after.get("HOSTNAME", ""), folder / (operator.tiling_directory or ""), ""
            else:
                yield after.get("UT_NAME", ""), folder, after.get("TILING_DIR", "")


def _calls(repository: Repository, directory: str, soc: str) -> list[list[str]]:
    done = run_script(_SCRIPT, repository, {"OPERATOR": directory, "ASCEND_COMPUTE_UNIT": soc})
    if done.status:
        raise OpcovError(
            f"CMake refuses the tests of {directory}: {error_of(done)}",
            "Correct that CMakeLists.txt.",
        )
    return calls_in(done.stdout)


def _local(repository: Repository, *parts: str) -> Path:
    return repository.root / os.path.relpath(Path(*parts), SCRIPT_ROOT)
