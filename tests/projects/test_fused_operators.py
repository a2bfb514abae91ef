"""ops-transformer's layout, which vllm-ascend's csrc has too."""

import pytest
from tiny_project import commit, git

from opcov.cli.requests import _each_suite
from opcov.projects.discovery import chosen_profiles
from opcov.projects.index import Neighbours, SourceIndex
from opcov.projects.kinds import named_checkout
from opcov.projects.ops_math.repository import Repository
from opcov.records.settings import Settings
from opcov.stages.job import resolve
from opcov.support.errors import NothingToRunError
from opcov.targets.host.target import HostTarget

CSRC = {
    "build.sh": "",
    "CMakeLists.txt": """
set(PKG_NAME transformer)
set(SOC_VERSION_LIST ascend910b ascend950)
set(ARCH_DIRECTORY_LIST arch32 arch35)
""",
    "cmake/func.cmake": "",
    "cmake/variables.cmake": """
set(OP_TILING_INCLUDE ${OPS_TRANSFORMER_DIR}/common/include)
include_directories(${PROJECT_SOURCE_DIR}/utils/inc)
""",
    "common/include/sizes.h": "",
    "utils/inc/errors.h": "",
    "moe/route/op_host/CMakeLists.txt": """
add_op_to_compiled_list()
set(route_depends attention/common gone/away CACHE INTERNAL "")
target_sources(op_host_aclnnInner PRIVATE route_def.cpp)
add_ops_compile_options(OP_NAME Route OPTIONS --cce-auto-sync=off -DWIDE)
add_ops_compile_options(OP_NAME Route COMPUTE_UNIT Ascend950PR_9599 OPTIONS -DNEW)
add_modules_sources(OP_API_INDEPENDENT ON OP_API_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../api)
add_tiling_modules()
target_sources(${OPHOST_NAME}_tiling_obj PRIVATE fallback_route.cpp)
foreach(ARCH ${ARCH_DIRECTORY})
  target_sources(${OPHOST_NAME}_tiling_obj PRIVATE ${ARCH}/plan.cpp)
endforeach()
""",
    "moe/route/api/aclnn_route.cpp": "aclnnInnerCountTensorGetWorkspaceSize(x);",
    "moe/route/op_host/route_def.cpp": 'AddConfig("ascend310p");  // Not MC2()',
    "moe/route/op_host/fallback_route.cpp": "",
    "moe/route/op_host/arch22/plan.cpp": "",
    "moe/route/op_host/arch35/plan.cpp": "",
    "attention/common/op_host/CMakeLists.txt": "add_modules_sources()",
    "attention/common/op_host/shared_tiling.cpp": "",
    "attention/sparse/CMakeLists.txt": "add_subdirectory(count/op_host)",
    "attention/sparse/count/op_host/CMakeLists.txt": (
        "add_modules_sources_with_soc(OPTYPE count ACLNNTYPE aclnn_inner)"
    ),
    "attention/sparse/count/op_host/count_def.cpp": "",
    "attention/sparse/count/op_host/arch35/deep/count_tiling.cpp": "",
    "mc2/gather/op_host/CMakeLists.txt": "add_mc2_modules_sources(OPTYPE gather ACLNNTYPE aclnn)",
    "mc2/gather/op_host/gather_def.cpp": 'this->MC2().HcclGroup("group");',
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "plugin/csrc", CSRC)


def remarks(root, name):
    (profile,) = chosen_profiles(Settings(op=[name], folder=root))
    return " ".join(Repository(root).with_scored_files(profile, "ascend910b", None).remarks)


def test_the_operators_are_found_from_the_repositorys_root(root, tmp_path):
    (root.parent / "docs").mkdir()
    assert named_checkout(Settings(folder=root.parent / "docs")) == root
    assert named_checkout(Settings(repo=root.parent, folder=tmp_path)) == root
    every = chosen_profiles(Settings(op=["all"], folder=root.parent))
    assert [one.directory for one in every] == ["attention/sparse/count", "mc2/gather", "moe/route"]
    (typed,) = chosen_profiles(Settings(op=["csrc/moe/route"], folder=root.parent))
    assert (typed.directory, typed.host_soc) == ("moe/route", "ascend310p")
    assert Repository(root).owner("attention/sparse/count/op_host/x.h") == "attention/sparse/count"


@pytest.mark.parametrize(
    ("soc", "folder", "counting", "flags"),
    [("ascend910b", "arch22", 0, ["-DWIDE"]), ("ascend950", "arch35", 1, ["-DWIDE", "-DNEW"])],
)
def test_sources_and_kernel_options_follow_the_chip(root, soc, folder, counting, flags):
    project, operator = Repository(root), root / "moe/route"
    route = project.sources("moe/route", soc)
    assert route.layers["tiling"] == [operator / f"op_host/{folder}/plan.cpp"]
    assert route.layers["api"] == [operator / "api/aclnn_route.cpp"]
    assert route.generated == {operator / "op_host/route_def.cpp": "aclnn_inner"}
    assert route.kernel_settings_of == {
        "Route": {"OPTIONS": ["--cce-auto-sync=off", *flags], "AUTO_SYNC": ["false"]}
    }
    assert len(project.sources("attention/sparse/count", soc).layers["tiling"]) == counting


def test_an_operator_gets_its_includes_dependencies_and_others_inner_apis(root):
    project = Repository(root)
    assert project.include_folders("tiling")[:2] == [root / "common/include", root / "utils/inc"]
    route = project.sources("moe/route", "ascend910b")
    neighbours = Neighbours(SourceIndex(project), "ascend910b", [route])
    assert [one.directory for one in neighbours.dependencies(route)] == ["attention/common"]
    assert [one.directory for one in neighbours.borrowed_generated] == ["attention/sparse/count"]


def test_what_is_left_out_is_named(root):
    assert "graph engine calls it: fallback_route.cpp" in remarks(root, "route")
    assert "does not know" not in remarks(root, "route")
    lists = """
function(own_helper)
  target_sources(${OPHOST_NAME}_tiling_obj PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/plan.cpp)
endfunction()
add_subdirectory(op_host)
"""
    calls = """
own_helper()
set_property(GLOBAL PROPERTY x y)
Add_Fancy_Sources(x.cpp)
aux_source_directory(. more)
target_sources(extra PRIVATE plan.cpp)
if(FALSE)
  never_called()
endif()
"""
    files = {"CMakeLists.txt": lists, "op_host/CMakeLists.txt": calls, "op_host/plan.cpp": ""}
    write(root / "moe/odd", files)
    named = "call add_fancy_sources, aux_source_directory, target_sources(extra), which"
    assert named in remarks(root, "odd")
    first, again = Repository(root).read([("moe/odd", "ascend910b"), ("moe/odd", "ascend950")])
    assert first.layers["tiling"] == [root / "moe/odd/op_host/plan.cpp"]
    assert (again.layers, again.unknown_calls) == (first.layers, first.unknown_calls)


def test_host_refuses_a_multi_card_operator_by_name(root):
    settings = Settings(op=["gather"], folder=root, target="host")
    job = resolve(settings, *chosen_profiles(settings))
    with pytest.raises(NothingToRunError, match="gather is a multi-card operator"):
        HostTarget.for_job(job).package_build(job, Repository(root), "custom")
    assert not Repository(root).needs_several_cards("moe/route")


def test_unit_tests_that_opcov_does_not_build_are_never_the_default(root):
    write(root, {"tests/ut/main.cpp": "", "moe/route/tests/ut/test_route_tiling.cpp": ""})
    settings = Settings(op=["route"], folder=root)
    (chosen,) = _each_suite(settings, *chosen_profiles(settings))
    assert chosen.suite == "system"


def test_the_pull_request_command_passes_over_what_host_cannot_run(root, opcov):
    write(root, {"mc2/gather/tests/ut/op_host/test_gather_tiling.cpp": ""})
    git(root.parent, "init", "-q")
    commit(root.parent, "Start")
    write(root, {"mc2/gather/op_host/gather_tiling.cpp": "int blocks = 2;\n"})
    words = ("--op", "changed", "--since", "HEAD", "--suite", "all")
    said = opcov(root.parent, "measure", *words).text
    assert "gather is a multi-card operator" in said
    assert "does not build the unit tests" in said
