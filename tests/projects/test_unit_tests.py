import pytest

from opcov.cli.doctor_command import examine
from opcov.projects.ops_math.repository import Repository
from opcov.projects.project import is_gtest, select_file
from opcov.records.profiles import Profile
from opcov.targets.host import unit_tools

FILES = [
    "op_api/test_aclnn_x.cpp",
    "op_host/op_api/test_aclnn_old.cpp",
    "op_host/test_x_infershape.cpp",
    "op_host/test_x_tiling.cpp",
    "op_host/arch35/test_x_tiling_arch35.cpp",
]
NEW = "add_all_modules_sources(COMPUTE_UNIT ascend950 TILING_DIR arch35)"
CALL = "add_modules_ut_sources(UT_NAME ${{{}}} MODE PRIVATE DIR ${{CMAKE_CURRENT_SOURCE_DIR}})\n"
OLD = {
    ".": "if(ENABLE_TEST)\nadd_subdirectory(tests)\nendif()",
    "tests": "add_subdirectory(ut/op_host)",
    "tests/ut/op_host": CALL.format("OP_INFERSHAPE_MODULE_NAME") + "add_subdirectory(op_api)",
    "tests/ut/op_host/op_api": f"if(UT_TEST_ALL)\n{CALL.format('OP_API_MODULE_NAME')}endif()",
}
EVERY_SUBFOLDER = CALL.format("OP_TILING_MODULE_NAME").replace("DIR})", "DIR}/*)")
X = Profile(name="x", title="X", directory="math/x")


def operator(root, lists):
    files = {f"tests/ut/{name}": "" for name in FILES} | {"op_host/arch35/x_tiling.cpp": ""}
    for name, text in (files | {f"{f}/CMakeLists.txt": text for f, text in lists.items()}).items():
        (root / "math/x" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "math/x" / name).write_text(text)
    return Repository(root)


@pytest.mark.parametrize(
    ("lists", "soc", "expected"),
    [
        ({".": NEW}, "ascend950", [0, 2, 3, 4]),
        ({".": NEW}, "ascend910b", [0, 2, 3]),
        (OLD, "ascend910b", [1, 2]),
        (OLD | {".": ""}, "ascend910b", []),
    ],
)
def test_tests_are_selected_by_the_operators_cmake_files(tmp_path, lists, soc, expected):
    repository = operator(tmp_path, lists)
    tests = repository.unit_tests(X, soc, None)
    chosen = tests.files
    paths = [tmp_path / "math/x/tests/ut" / name for name in FILES]
    wanted = {paths[index] for index in expected}
    assert set(chosen.get("op_api", [])) == {path for path in wanted if "aclnn" in path.name}
    assert set(chosen.get("op_host", [])) == {path for path in wanted if "aclnn" not in path.name}
    assert set(tests.unselected) == set(paths) - wanted


def test_ops_nn_reads_the_tests_folder_unasked(tmp_path):
    call = CALL.replace("UT_NAME", "HOSTNAME").format("OP_INFERSHAPE_MODULE_NAME")
    repository = operator(tmp_path, OLD | {".": "", "tests/ut/op_host": call})
    (tmp_path / "CMakeLists.txt").write_text("set(PKG_NAME nn)")
    (chosen,) = repository.unit_tests(X, "ascend950", None).files["op_host"]
    assert chosen.name == "test_x_infershape.cpp"


@pytest.mark.parametrize(
    ("family", "lists", "expected"),
    [
        ("nn", {".": "add_all_modules_sources()"}, [0, 1, 2, 3, 5]),
        ("cv", {".": NEW}, []),
        ("cv", OLD | {"tests/ut/op_host": EVERY_SUBFOLDER}, [5]),
    ],
)
def test_each_sibling_selects_by_its_own_rules(tmp_path, family, lists, expected):
    repository, tests = operator(tmp_path, lists), tmp_path / "math/x/tests/ut"
    names = [*FILES, "op_host/arch35/test_x_tiling.cpp"]
    (tests / names[-1]).touch()
    (tmp_path / "CMakeLists.txt").write_text(f"set(PKG_NAME {family})")
    chosen = repository.unit_tests(X, "ascend950", None).every_file
    assert set(chosen) == {tests / names[index] for index in expected}


@pytest.mark.parametrize(("lists", "soc"), [({".": NEW}, "ascend950"), (OLD, "ascend910b")])
def test_the_default_soc_is_one_that_compiles_the_tiling(tmp_path, lists, soc):
    assert operator(tmp_path, lists).unit_soc(X) == soc


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
def test_a_gtest_file_is_known_however_it_was_saved(tmp_path, encoding):
    test = tmp_path / "测试.cpp"
    test.write_bytes('#include <gtest/gtest.h>\r\n// 注释\r\n#include "aclnn_x.h"'.encode(encoding))
    assert select_file(test) == {"op_api": [test]}
    test.write_bytes("// #include <gtest/gtest.h> 注释".encode(encoding))
    assert not is_gtest(test)


def test_doctor_names_what_unit_tests_need_unless_the_checkout_has_it(tmp_path, monkeypatch):
    def advice():
        checks = examine(tmp_path, unit_tests=True)["host"]
        return " ".join(check.detail for check in checks if check.required and not check.ok)

    monkeypatch.setattr(unit_tools, "SYSTEM", ())
    assert "apt install googletest" in advice()
    assert "apt install nlohmann-json3-dev" in advice()
    for name in ("googletest-1.14.0/googletest/src/gtest-all.cc", "json/include/nlohmann/json.hpp"):
        (tmp_path / "third_party" / name).parent.mkdir(parents=True)
        (tmp_path / "third_party" / name).touch()
    assert "third_party" not in advice()
