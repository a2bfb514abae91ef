"""The API side of the runtime, seen from an operator's own code."""

import json
import os
import platform
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from opcov.projects.ops_math.repository import Repository
from opcov.support import resources
from opcov.targets.host.recipe import Recipe

HERE = Path(__file__).parent
FLAGS = ["-std=c++17", "-fPIC", "-D_GLIBCXX_USE_CXX11_ABI=0"]


def includes(toolkit):
    return [f"-I{toolkit / 'include'}", f"-I{toolkit / 'pkg_inc'}"]


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("g++-11"),
    reason="the counts are those of GCC 11 on x86_64",
)
def test_each_macro_has_the_toolkits_branches(toolkit, tmp_path):
    source = HERE / "api_macros.cpp"
    scored = ["-O2", "-ftrapv", "-fstack-protector-all", "--coverage", "-fprofile-update=atomic"]
    build = ["g++-11", *FLAGS, *scored, *includes(toolkit), "-c", source, "-o", "macros.o"]
    subprocess.run(build, cwd=tmp_path, check=True)
    report = json.loads(subprocess.check_output(["gcov-11", "-bjt", "macros.o"], cwd=tmp_path))
    (lines,) = (file["lines"] for file in report["files"] if file["file"] == str(source))
    counted = {line["line_number"]: len(line["branches"]) for line in lines}
    pinned = {
        number: int(found[1])
        for number, text in enumerate(source.read_text().splitlines(), 1)
        if (found := re.search(r"// (\d+)$", text))
    }
    assert {number: counted.get(number) for number in pinned} == pinned
    assert (len(counted), sum(counted.values())) == (33, 136)


@pytest.fixture(scope="module")
def contract(toolkit, tmp_path_factory):
    program, libraries = tmp_path_factory.mktemp("api") / "contract", toolkit / "lib64"
    link = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lnnopbase", "-lascendcl"]
    source = HERE / "api_contract.cpp"
    flags = [*FLAGS, *includes(toolkit), f"-I{resources.HOSTKIT}", "-pthread"]
    flags.append("-DOPCOV_KERNEL_USES_CUBE=true")
    subprocess.run(["g++", *flags, source, "-o", program, *link], check=True)

    def run(part, **switches):
        variables = {**os.environ, "OPCOV_HOST_SOC": "ascend950", **switches}
        return subprocess.run([program, part], env=variables, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    "part",
    [
        *("arguments", "refusals", "failures", "poses", "generated", "scalars", "built-ins"),
        *("blocks", "no-api", "contexts", "written", "cores"),
    ],
)
def test_the_runtime_keeps_its_contract(contract, part):
    done = contract(part)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("checked\n")


def test_a_kernel_without_a_model_is_named_and_so_is_what_derives_from_it(contract):
    done = contract("unmodelled")
    assert done.returncode == 0, done.stdout
    named, read = "[opcov] not modelled: Halves", "[opcov] read the output of Halves"
    lines = [line for line in done.stdout.splitlines() if line]
    assert lines == ["launch", named, read, read, read, "derive", named, "overwrite", "checked"]


def test_a_generated_api_refuses_a_chip_that_its_op_def_lacks(contract):
    done = contract("other-chip", OPCOV_HOST_SOC="ascend910b")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("task", "marked"), [("MIX_AIC_1_2", True), ("MIX_AIV_1_0", False)])
def test_an_op_def_is_told_whether_its_kernel_uses_the_cube(tmp_path, task, marked):
    kernel = tmp_path / "math/x/op_kernel/arch35/x.cpp"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(f"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_{task});")
    definition = tmp_path / "math/x/op_host/x_def.cpp"
    definition.parent.mkdir()
    definition.write_text("OP_ADD(X);")
    unit = Recipe(Repository(tmp_path), tmp_path).measured(definition, "def", "math/x")
    assert ("-DOPCOV_KERNEL_USES_CUBE=true" in unit.flags) == marked


def test_host_code_that_follows_a_device_address_crashes_and_is_told_why(contract):
    done = contract("peek")
    assert done.returncode == -signal.SIGSEGV
    assert done.stderr.startswith("pinned 0\n\n[opcov] host code read or wrote device memory")


def test_the_trace_holds_the_whole_record_of_a_launch(contract, tmp_path):
    def vector(length, dtype="DT_FLOAT"):
        formats = {"format": "ND", "origin_format": "ND"}
        return {"dtype": dtype, **formats, "shape": [length], "storage_shape": [length]}

    trace = tmp_path / "trace.jsonl"
    assert contract("record", OPCOV_HOST_TRACE=str(trace)).returncode == 0
    (launch,) = json.loads(trace.read_text())["launches"]
    assert launch == {
        "type": "Halves",
        "chip": "ascend950",
        "route": "aicore",
        "generated_api": True,
        "inputs": [[vector(3), vector(4)], vector(1, "DT_INT32") | {"data": "02000000"}, None],
        "outputs": [vector(2), vector(5)],
        "attributes": ['a "b"\n', [2], 0.25],
        "tiling": {
            "key": 7,
            "blocks": 3,
            "workspaces": [600, 400],
            "data": "efbe",
            "stand_in": False,
        },
    }


def test_the_switches_do_what_the_calls_do(contract):
    assert "Ascend310P 0" in contract("report", OPCOV_HOST_POSE="ascend310p").stdout
    assert "Ascend950 561101" in contract("report", OPCOV_HOST_FAIL_CALL="1").stdout


@pytest.mark.parametrize("switch", ["OPCOV_HOST_POSE", "OPCOV_HOST_FAIL_CALL"])
def test_a_mistyped_switch_stops_the_program(contract, switch):
    done = contract("report", **{switch: "nonsense"})
    assert done.returncode == 2 and switch in done.stderr
