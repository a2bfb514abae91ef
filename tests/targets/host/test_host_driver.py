"""build.sh, the package and the runtime, as a test program meets them."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from opcov.support import resources

API = "build/math/abs/CMakeFiles/ophost_math_opapi_obj.dir/__/cumsum/op_api"
TILING = "build/math/cumsum/CMakeFiles/ophost_math_tiling_obj.dir/op_host/arch35"
SCORED = [
    f"{API}/aclnn_cumsum.cpp",
    f"{API}/cumsum.cpp",
    f"{TILING}/cumsum_tiling.cpp",
    f"{TILING}/cumsum_tiling_ascendc_arch35.cpp",
    f"{TILING}/cumsum_tiling_ascendc_int_arch35.cpp",
]
CUST = ("cust", "--vendor_name=custom")


@pytest.fixture
def fresh(installed):
    for path in installed.built(".gcda"):
        (installed.work / path).unlink()
    return installed


def test_the_example_writes_counters_at_the_contest_paths(fresh):
    output = fresh.example("cumsum", *CUST)
    assert "Summary: 6 passed, 0 failed\nrun test_aclnn_cumsum, execute samples success" in output
    assert "tiling key 1001" in output
    assert fresh.built(".gcda") == [f"{name}.gcda" for name in SCORED]
    assert not list(fresh.source.rglob("*.gc*"))


def test_the_stock_operator_leaves_the_package_alone(fresh):
    assert "Summary: 6 passed" in fresh.example("cumsum")
    assert fresh.built(".gcda") == []


def test_runtime_contract_trace_and_threaded_counters(fresh, tmp_path):
    fresh.add_example("contract", Path(__file__).with_name("runtime_contract.cpp").read_text())
    shutil.copy(Path(__file__).with_name("contract.h"), fresh.source / "math/contract/examples")
    trace = tmp_path / "trace"
    output = fresh.example("contract", *CUST, OPCOV_HOST_TRACE=trace, ASCEND_SLOG_PRINT_TO_STDOUT=0)
    assert "[INFO]" not in output
    calls = [json.loads(line) for line in trace.read_text().splitlines()]
    assert [(c["route"], c["tiling_key"], c["cache_hit"], c["accepted"]) for c in calls[:5]] == [
        ("aicore", 1001, False, True),
        ("aicore", 1001, True, True),
        ("aicpu", None, False, True),
        ("aicpu", None, False, True),
        ("none", None, False, False),
    ]
    gcov = fresh.target.compiler.with_name(fresh.target.compiler.name.replace("g++", "gcov"))
    assert re.search(r" 4000: +\d+:CumsumSplit", fresh.run(gcov, "-t", f"{SCORED[4]}.gcda"))


def test_an_unchanged_tree_compiles_nothing_and_gives_the_same_package(installed):
    (package,) = installed.work.glob("build_out/*.run")
    before = package.read_bytes()
    assert "Building" not in installed.package()
    assert package.read_bytes() == before


def test_installing_puts_the_vendor_first_and_uninstalling_removes_it(installed, tmp_path):
    config = tmp_path / "vendors/config.ini"
    config.parent.mkdir()
    config.write_text("load_priority=other_math,custom_math\n")
    installed.install(ASCEND_OPP_PATH=tmp_path)
    assert config.read_text() == "load_priority=custom_math,other_math\n"
    installed.run("bash", tmp_path / "vendors/custom_math/scripts/uninstall.sh")
    assert config.read_text() == "load_priority=other_math\n"
    assert list(config.parent.iterdir()) == [config]

    installed.install(f"--install-path={tmp_path}/a b")
    script = tmp_path / "a b/vendors/custom_math/bin/set_env.bash"
    shown = installed.run("bash", "-c", 'source "$0" && echo "$ASCEND_CUSTOM_OPP_PATH"', script)
    assert shown == f"{script.parent.parent}\n"


def test_tiling_follows_the_operators_own_cmake_lists(bench):
    bench.map_tiling("arch32", "arch35")
    bench.package()
    bench.map_tiling('"arch35" "arch35" "arch35" ', '"arch32" "arch32" "arch32" ')
    assert "Building" not in bench.package()
    assert bench.built(".gcno") == [f"{name}.gcno" for name in SCORED[:2]]
    assert "libcust_opmaster_rt2.0.so" in bench.install(expect=1)
    assert "Install the package" in bench.example("cumsum", *CUST, expect=1)
    assert "SUCCESS" in bench.install("--force")

    bench.map_tiling('"arch32" "arch35"', '"arch35"')
    assert "COMPUTE_UNIT has 4 entries" in bench.package(expect=1)
    assert not list(bench.work.glob("build_out/*"))


def test_other_operators_primitives_are_linked_and_a_missing_symbol_is_named(bench):
    operator = bench.source / "experimental/math/probe"
    (operator / "op_api").mkdir(parents=True)
    (operator / "CMakeLists.txt").write_text("add_all_modules_sources()\nadd_kernel_sources(a)\n")
    (bench.source / "cmake").mkdir()
    (bench.source / "cmake/func.cmake").write_text("macro(add_kernel_sources)\nendmacro()\n")
    (operator / "op_api/aclnn_probe.cpp").write_text(
        '#include "math/helper/op_api/helper.h"\nint Probe() { return Helper() + Extra(); }\n'
    )
    helper = bench.source / "math/helper/op_api"
    helper.mkdir(parents=True)
    (helper.parent / "CMakeLists.txt").write_text("add_all_modules_sources()\n")
    (helper / "helper.h").write_text("int Helper();\nint Extra();\n")
    (helper / "helper.cpp").write_text("int Helper() { return 1; }\n")

    assert "Specified ops probe not found" in bench.package("--ops=probe", expect=1)
    output = bench.package("--ops=probe", "--experimental", expect=1)
    assert re.findall("host runtime supply the (.*)", output) == ["symbol Extra()"]
    bench.package("--ops=probe", "--experimental", OPCOV_EXTRA_CXXFLAGS="-DExtra=Helper")
    assert bench.built(".gcno") == [
        "build/experimental/CMakeFiles/ophost_math_opapi_obj.dir/math/probe/op_api"
        "/aclnn_probe.cpp.gcno"
    ]


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("int main() { return 7; }", 7, "Start compile and run examples file"),
        ("int main() { __builtin_abort(); }", 134, "Aborted"),
        ('#include "acl/acl_prof.h"', 1, "supply the header acl/acl_prof.h"),
        ("int main() { aclrtRare(); }", 1, "supply the name aclrtRare"),
    ],
)
def test_a_bad_example_ends_the_run_with_its_status(bench, source, status, message):
    bench.add_example("probe", source)
    output = bench.example("probe", expect=status)
    assert message in output
    assert "samples success" not in output


def test_examples_are_found_as_upstream_finds_them(bench):
    bench.add_example("probe", "int main() {}")
    for copy in ["backup", "scripts", "experimental/math"]:
        shutil.copytree(bench.source / "math/probe", bench.source / copy / "probe")
    assert bench.example("probe").count("samples success") == 2
    assert bench.example("probe", "--experimental").count("samples success") == 1
    assert "ERROR: absent does not have eager examples" in bench.example("absent", expect=1)
    assert "soc only support" in bench.package("--soc=ascend1", expect=1)


def test_a_colon_in_the_toolkits_path_is_refused(bench, tmp_path):
    (tmp_path / "a:b").symlink_to(bench.toolkit)
    assert "without ':'" in bench.package(expect=1, ASCEND_HOME_PATH=tmp_path / "a:b")


def test_switches_are_honoured_or_stop_the_program(bench):
    bench.add_example(
        "chip",
        '#include "acl/acl.h"\n#include "opcov/host.h"\n'
        "int main() { opcovHostSetCache(1); __builtin_puts(aclrtGetSocName()); }",
    )
    platforms = yaml.safe_load((resources.HOSTKIT / "platforms.yaml").read_text())["platforms"]
    assert platforms["ascend910_93"]["name"] in bench.example("chip")
    program = bench.work / "build/test_aclnn_chip"
    for key, platform in platforms.items():
        assert bench.run(program, OPCOV_HOST_SOC=key).strip() == platform["name"]
    for switch, value, choice in [
        ("SOC", "typo", "ascend950"),
        ("SUM", "typo", "sklansky"),
        ("FAULT", "typo", "lost-carry"),
        ("FAULT", "zeros@typo", "aicpu"),
    ]:
        output = bench.run(program, expect=2, **{f"OPCOV_HOST_{switch}": value})
        assert re.search(f"'typo'.*{choice}", output)


def test_named_examples_run_where_they_lie(fresh, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/helper.h").write_text("#define STATUS 0\n")
    copy = tmp_path / "a copy.cpp"
    copy.write_text(
        '#include "../op_api/aclnn_cumsum.h"\n#include "helper.h"\n'
        "int main() { return __cplusplus == 201402L ? STATUS : 9; }"
    )
    flags = [f"--example={copy}", f"--example_dir={tmp_path / 'own'}", "--std=c++14"]
    output = fresh.example("cumsum", *CUST, *flags)
    assert output.startswith("[PASS] check ascend950")
    assert re.findall("examples file: (.*)", output) == [str(copy)]


def test_only_a_package_puts_the_operators_headers_on_the_path(fresh):
    fresh.add_example("bare", '#include "aclnn_cumsum.h"\nint main() {}')
    assert "samples success" in fresh.example("bare", *CUST)
    assert "supply the header aclnn_cumsum.h" in fresh.example("bare", expect=1)


def test_the_installer_follows_a_set_custom_path_and_touches_other_vendors(installed, tmp_path):
    (tmp_path / "vendors/other_math").mkdir(parents=True, mode=0o755)
    installed.install(ASCEND_CUSTOM_OPP_PATH=tmp_path)
    assert (tmp_path / "vendors/custom_math/op_api").is_dir()
    assert (tmp_path / "vendors/other_math").stat().st_mode & 0o777 == 0o750
