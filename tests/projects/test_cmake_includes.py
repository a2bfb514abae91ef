"""An operator's CMakeLists.txt may take its lists from other files."""

import pytest

from opcov.projects.ops_math.repository import Repository
from opcov.support import storage
from opcov.support.errors import OpcovError

SOCS = "set(SOCS ascend950)\nset(DIRS arch35)\nexecute_process(COMMAND touch started)\n"
TILING = "math/fill/op_host/arch35/fill_tiling.cpp"


def read(root, include, files):
    lists = (
        f"include({include})\nadd_all_modules_sources(COMPUTE_UNIT ${{SOCS}} TILING_DIR ${{DIRS}})"
    )
    for name, text in {TILING: "", "math/fill/CMakeLists.txt": lists, **files}.items():
        storage.write_atomically(root / name, text)
    return Repository(root).sources("math/fill", "ascend950")


@pytest.mark.parametrize(
    ("include", "files"),
    [
        ("socs.cmake", {"math/fill/socs.cmake": SOCS}),
        ("${PROJECT_SOURCE_DIR}/cmake/socs.cmake OPTIONAL", {"cmake/socs.cmake": SOCS}),
        (
            "${CMAKE_CURRENT_LIST_DIR}/../a.cmake",
            {"math/a.cmake": "include(${CMAKE_CURRENT_LIST_DIR}/b.cmake)", "math/b.cmake": SOCS},
        ),
    ],
)
def test_an_included_file_is_followed_and_starts_nothing(tmp_path, include, files):
    sources = read(tmp_path, include, files)
    assert sources.layers["tiling"] == [tmp_path / TILING]
    assert sources.lists == [tmp_path / name for name in ("math/fill/CMakeLists.txt", *files)]
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(
    "include", ["GNUInstallDirs", "a.cmake OPTIONAL", "../../cmake/func.cmake"]
)
def test_modules_and_upstreams_own_machinery_are_passed_over(tmp_path, include):
    machinery = "macro(add_all_modules_sources)\nendmacro()\nmessage(FATAL_ERROR toolkit)"
    assert not read(tmp_path, include, {"cmake/func.cmake": machinery}).layers["tiling"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OpcovError, match=r"cannot find socs\.cmake"):
        read(tmp_path, "socs.cmake", {})
