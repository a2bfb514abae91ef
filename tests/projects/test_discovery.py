"""Operators and their sources, read off small checkouts."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.checkout.build_inputs import read_depfile, write_depfile
from opcov.projects.discovery import chosen_profiles
from opcov.projects.index import Neighbours, SourceIndex
from opcov.projects.ops_math.affected import affected_operators
from opcov.projects.ops_math.repository import Repository
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError

FOR_950 = "COMPUTE_UNIT ascend910_93 ascend950 TILING_DIR arch32 arch35"
ENTER_SUBFOLDERS = """
file(GLOB FOLDERS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/*)
foreach(FOLDER ${FOLDERS})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${FOLDER}/CMakeLists.txt")
    add_subdirectory(${FOLDER})
  endif()
endforeach()
"""
MATH = {
    "common/inc/external/aclnn_kernels/pad.h": "",
    "common/inc/op_host/sizes.h": "",
    "common/src/op_host/sizes.cpp": '#include "op_host/sizes.h"',
    "math/join/CMakeLists.txt": f"add_all_modules_sources(OPTYPE join ACLNNTYPE aclnn {FOR_950})",
    "math/join/README.md": "",
    "math/join/op_api/aclnn_join.cpp": '#include "math/fill/op_api/fill.h"\n#include "gone.h"',
    "math/join/op_host/op_api/stale.cpp": "",
    "math/join/op_host/join_def.cpp": "",
    "math/join/op_host/join_infershape.cpp": "",
    "math/join/op_host/arch35/join_tiling.cpp": '#include "../../op_kernel/keys.h"',
    "math/join/op_kernel/keys.h": "",
    "math/fill/CMakeLists.txt": "\ufeffadd_all_modules_sources()\r\n",
    "math/fill/op_api/aclnn_fill.cpp": '#include "fill.h"\n// #include "aclnn_kernels/pad.h"',
    "math/fill/op_api/fill.cpp": '#include "fill.h"\nADD_TO_LAUNCHER_LIST_AICORE(\n  FillV2, x);',
    "math/fill/op_api/fill.h": "",
    "math/fill_v2/CMakeLists.txt": "add_all_modules_sources(OPTYPE fill_v2 ACLNNTYPE aclnn)",
    "math/fill_v2/op_host/fill_v2_def.cpp": 'AddConfig("ascend910b");',
    "math/fill_v2/op_host/fill_v2_tiling.cpp": '#include "op_host/sizes.h"',
    "conversion/pad/CMakeLists.txt": ENTER_SUBFOLDERS,
    "conversion/pad/op_host/CMakeLists.txt": "add_modules_sources(DEPENDENCIES fill_v2)",
    "conversion/pad/op_host/op_api/pad.cpp": '#include "aclnn_kernels/pad.h"',
    "conversion/pad/tests/CMakeLists.txt": 'message(FATAL_ERROR "tests are not read")',
    "experimental/math/join/CMakeLists.txt": "add_all_modules_sources()",
    "experimental/math/join/op_host/join_tiling.cpp": '#include "op_host/sizes.h"',
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "算子 [a;b]", MATH)


def chosen(root, op=(), folder="."):
    return chosen_profiles(Settings(op=list(op), folder=root / folder))


def test_scored_files_are_those_that_cmake_compiles(root):
    (join,) = chosen(root, ["join"])
    assert (join.host_soc, join.soc) == ("ascend950", "ascend910_93")
    assert Repository(root).with_scored_files(join, "ascend950", None).scored == {
        "api": ("op_api/aclnn_join.cpp",),
        "host": ("op_host/arch35/join_tiling.cpp", "op_host/join_infershape.cpp"),
    }
    unmapped = Repository(root).with_scored_files(join, "ascend910_9362", None)
    assert unmapped.scored["host"] == ("op_host/join_infershape.cpp",)
    assert "1 tiling source in op_host/arch35. `--soc ascend950`" in unmapped.remarks[-1]
    assert len(Repository(root).with_scored_files(join, "ascend910b", "arch35").scored["host"]) == 2


def test_all_has_operators_with_one_layer_and_no_experimental_ones(root):
    found = {
        p.directory: Repository(root).with_scored_files(p, p.host_soc, None)
        for p in chosen(root, ["all"])
    }
    assert list(found) == ["conversion/pad", "math/fill", "math/fill_v2", "math/join"]
    assert found["conversion/pad"].scored == {"api": ("op_host/op_api/pad.cpp",)}
    assert found["math/fill_v2"].scored == {"host": ("op_host/fill_v2_tiling.cpp",)}
    assert [p.host_soc for p in found.values()][1:3] == ["ascend910_93", "ascend910b"]


@pytest.mark.parametrize(
    ("op", "folder", "directory"),
    [
        (["FillV2"], ".", "math/fill_v2"),
        (["math/fill/"], ".", "math/fill"),
        (["math/join"], "experimental", "math/join"),
        (["experimental/math/join"], ".", "experimental/math/join"),
        ([], "math/join/op_host/arch35", "math/join"),
        ([], "experimental/math/join", "experimental/math/join"),
        ([], "math", "math/cumsum"),
    ],
)
def test_ways_to_name_an_operator(root, op, folder, directory):
    (profile,) = chosen(root, op, folder)
    assert profile.directory == directory
    assert profile.experimental == directory.startswith("experimental")


def test_a_namesake_is_mentioned_and_gets_no_bundled_files(root):
    assert "`--op experimental/math/join`" in chosen(root, ["join"])[0].remarks[0]
    write(root, {"math/polar/CMakeLists.txt": "", "math/polar/op_api/polar.cpp": ""})
    assert chosen(root, ["polar"])[0].companion("cases.yaml")
    assert chosen(root, ["math/polar"])[0].companion("cases.yaml") is None


@pytest.mark.parametrize(("typo", "meant"), [("jion", "join"), ("math/fil", "math/fill")])
def test_an_unknown_operator_gets_a_suggestion(root, typo, meant):
    with pytest.raises(OpcovError, match=f"Did you mean `{meant}`"):
        chosen(root, [typo])


def test_a_broken_operator_costs_only_itself(root):
    write(root, {"math/fill/CMakeLists.txt": "if(\n"})
    repository = Repository(root)
    read = repository.read([(directory, "ascend950") for directory in repository.operators])
    assert [bool(sources.problem) for sources in read] == [False, True, False, False]
    assert read[3].generated == {root / "math/join/op_host/join_def.cpp": "aclnn"}
    with pytest.raises(OpcovError, match=r"math/fill/CMakeLists.txt:1"):
        repository.sources("math/fill", "ascend950")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_the_targets_of_the_host_layers_exist_and_no_others(root, encoding):
    lists = """# 切分
    if (TARGET ${OPHOST_NAME}_tiling_obj)
      target_sources(${OPHOST_NAME}_tiling_obj PRIVATE ${CMAKE_CURRENT_LIST_DIR}/op_api/fill.cpp)
    endif()
    if(NOT TARGET ophost_math_opapi_obj)
      message(FATAL_ERROR "no API; none at all")
    elseif(TARGET fill_cases_obj)
      message(FATAL_ERROR "tests are built")
    endif()
    """
    (root / "math/fill/CMakeLists.txt").write_text(lists, encoding, newline="\r\n")
    sources = Repository(root).sources("math/fill", "ascend950")
    assert sources.layers["tiling"] == [root / "math/fill/op_api/fill.cpp"]


def test_reading_an_operator_writes_and_starts_nothing(root):
    lists = """
    file(WRITE ${CMAKE_CURRENT_SOURCE_DIR}/written "")
    execute_process(COMMAND touch started)
    include(${CMAKE_SOURCE_DIR}/cmake/absent.cmake)
    add_kernel_sources(KERNEL_SRC a.cpp)
    if("${ASCEND_COMPUTE_UNIT}" STREQUAL ascend950)
      target_sources(${OPHOST_NAME}_tiling_obj PRIVATE op_api/fill.cpp)
    endif()
    """
    write(root, {"math/fill/CMakeLists.txt": lists})
    before = set(root.rglob("*"))
    newer, older = Repository(root).read([("math/fill", "ascend950"), ("math/fill", "x")])
    assert newer.checked().layers["tiling"] == [root / "math/fill/op_api/fill.cpp"]
    assert not older.layers["tiling"]
    assert set(root.rglob("*")) == before


def test_the_kernels_own_list_is_read_though_the_operators_does_not_enter_it(root):
    call = "add_kernel_sources(KERNEL_SRC arch35/fill.cpp)"
    write(root, {"math/fill/op_kernel/CMakeLists.txt": call})
    sources = Repository(root).sources("math/fill", "ascend950")
    assert list(sources.kernel_settings["KERNEL_SRC"]) == ["arch35/fill.cpp"]


@pytest.mark.parametrize(("family", "on_another"), [("nn", 1), ("math", 2)])
def test_a_chips_own_examples_choose_it_and_run_as_build_sh_runs_them(tmp_path, family, on_another):
    files = {
        "build.sh": "",
        "CMakeLists.txt": f"set(PKG_NAME {family})",
        "cmake/func.cmake": "",
        "norm/rms/CMakeLists.txt": "add_all_modules_sources(OPTYPE rms)",
        "norm/rms/op_api/rms.cpp": "",
        "norm/rms/examples/test_aclnn_rms.cpp": "",
        "norm/rms/examples/arch35/test_aclnn_rms_wide.cpp": "",
    }
    root = write(tmp_path, files)
    (rms,) = chosen(root, ["rms"])
    assert rms.host_soc == "ascend950"
    found = Repository(root).examples(rms, anywhere=True)
    ran = [len(Repository(root).run_on(soc, found)) for soc in ("ascend950", "ascend910_93")]
    assert ran == [2, on_another]


@pytest.mark.parametrize(
    ("kind", "soc"), [("aclnn", "ascend310p"), ("aclnn_exclude", "ascend910_93")]
)
def test_a_generated_api_gets_a_chip_that_its_op_def_names(root, kind, soc):
    files = {
        "math/blend/CMakeLists.txt": f"add_all_modules_sources(OPTYPE blend ACLNNTYPE {kind})",
        "math/blend/op_host/blend_def.cpp": 'AICore().AddConfig("ascend310p");',
    }
    (blend,) = chosen(write(root, files), ["blend"])
    assert blend.host_soc == soc


def test_a_sibling_has_its_own_categories_and_rules(tmp_path):
    call = (
        "add_modules_sources(HOSTNAME ${OPHOST_NAME} MODE PRIVATE DIR ${CMAKE_CURRENT_SOURCE_DIR})"
    )
    files = {
        "build.sh": "",
        "CMakeLists.txt": "set(PKG_NAME nn)",
        "cmake/func.cmake": "",
        "cmake/variables.cmake": "set(OPAPI_INCLUDE\n  ${C_SEC}\n  ${OPS_NN_DIR}/common/stub\n)",
        "common/stub/x.h": "",
        "activation/elu/CMakeLists.txt": call,
        "activation/elu/op_api/elu.cpp": "",
        "norm/common/op_host/CMakeLists.txt": call,
        "norm/rms/op_host/CMakeLists.txt": call,
        "norm/rms/op_host/op_tiling/arch35/split.cpp": "",
    }
    root = write(tmp_path, files)
    scored = [
        Repository(root).with_scored_files(p, "ascend950", None).scored
        for p in chosen(root, ["all"])
    ]
    assert scored == [
        {"api": ("op_api/elu.cpp",)},
        {"host": ("op_host/op_tiling/arch35/split.cpp",)},
    ]
    assert Repository(root).include_folders("api") == [root / "common/stub", root]


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("math/join/README.md", ""),
        ("docs/guide.txt", ""),
        ("math/join/op_kernel/keys.h", "join"),
        ("math/join/op_api/gone.h", "join"),
        ("math/fill/op_api/aclnn_fill.cpp", "fill"),
        ("math/fill/op_api/fill.cpp", "fill join"),
        ("common/inc/external/aclnn_kernels/pad.h", "pad"),
        ("math/fill_v2/op_host/fill_v2_tiling.cpp", "fill_v2 pad fill join"),
        ("common/src/op_host/sizes.cpp", "pad fill fill_v2 join"),
        ("experimental/math/join/op_host/join_tiling.cpp", "join"),
        ("cmake/func.cmake", "pad fill fill_v2 join"),
        ("math/CMakeLists.txt", "fill fill_v2 join"),
        ("math/fill_v2/CMakeLists.txt", "fill_v2 pad fill join"),
        ("scripts/package.py", ""),
        ("tests/ut/common/faker.cpp", "join"),
        ("tests/ut/op_kernel/main.cpp", ""),
        ("common/inc/op_host/tested.h", "join"),
        ("moved/include/gone.h", "join"),
        ("common/inc/external", "pad"),
        ("common/src/op_host/deleted.cpp", "pad fill fill_v2 join"),
        ("math/fill_v2/op_host/deleted_tiling.cpp", "fill_v2 pad fill join"),
    ],
)
def test_a_change_reaches_those_who_include_call_or_launch_it(root, path, names):
    test = {"math/join/tests/ut/op_host/test_join_tiling.cpp": '#include "op_host/tested.h"'}
    write(root, test | {"common/inc/op_host/tested.h": ""})
    found = affected_operators(Repository(root), [path])
    assert [Path(one.directory).name for one in found] == names.split()


@pytest.mark.parametrize(
    ("path", "include"),
    [
        ("math/fill/op_kernel/arch35/part.h", "../../fill/arch35/part.h"),
        ("math/fill/op_kernel/arch35/part.h", "../../../fill/op_kernel/arch35/part.h"),
        ("common/inc/op_kernel/part.h", "../inc/part.h"),
        ("common/include/kernel/part.h", "part.h"),
    ],
)
@pytest.mark.parametrize("deleted", [False, True])
def test_a_kernels_header_reaches_the_kernels_that_include_it(root, path, include, deleted):
    kernel = {"join.cpp": '#include "arch35/a.h"', "arch35/a.h": f'#include "{include}"'}
    write(root, {f"math/join/op_kernel/{name}": text for name, text in kernel.items()})
    write(root, {} if deleted else {path: ""})
    found = {one.directory: one.reason for one in affected_operators(Repository(root), [path])}
    assert found.pop("math/join") == f"its op_kernel/join.cpp depends on {path}"
    assert found.keys() <= {"math/fill"}


def test_a_kernel_reaches_those_who_launch_it(root):
    write(root, {"math/fill_v2/op_kernel/fill_v2.cpp": ""})
    found = affected_operators(Repository(root), ["math/fill_v2/op_kernel/fill_v2.cpp"])
    assert {"math/fill_v2", "math/fill"} <= {one.directory for one in found}


def test_each_affected_operator_has_its_reason(root):
    (root / "math/join/op_kernel/keys.h").unlink()
    (root / "math/join/op_kernel/keys.h").symlink_to("../../fill/op_kernel/keys.h")
    write(root, {"math/fill/op_kernel/keys.h": ""})
    found = affected_operators(Repository(root), ["math/fill/op_kernel/keys.h"])
    assert [one.reason for one in found] == [
        "its op_kernel/keys.h changed",
        "its op_host/arch35/join_tiling.cpp depends on math/fill/op_kernel/keys.h",
    ]


def test_a_called_operator_brings_no_second_copy_of_the_measured_one(root):
    repository = Repository(root)
    pad, fill = (repository.sources(d, "") for d in ("conversion/pad", "math/fill_v2"))
    assert Neighbours(SourceIndex(repository), "", [pad]).dependencies(pad) == [fill]
    assert Neighbours(SourceIndex(repository), "", [fill]).dependencies(pad) == []


@given(st.lists(st.text("a中 #$:;.", min_size=1).map(lambda name: Path("/", name, "x.h"))))
def test_a_depfile_keeps_any_path(tmp_path_factory, files):
    path = tmp_path_factory.getbasetemp() / "any.d"
    write_depfile(path, "x.o", files)
    assert read_depfile(path) == files
