"""What helps to find a fault: gdb, clangd, a launch's tiling and the debug log."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from tiny_project import git, sample_checkout

KERNEL, TILING = "math/blend/op_kernel/blend.cpp", "math/blend/op_host/blend_tiling.cpp"
ROW = ("--op", "blend", "--suite", "st", "--only", "short_last")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return sample_checkout(tmp_path_factory.mktemp("debugging"))


def place(root, path, code):
    lines = enumerate((root / path).read_text().splitlines(), 1)
    (number,) = (number for number, line in lines if code in line)
    return f"{path.rpartition('/')[2]}:{number}"


def debug(root, words, *typed):
    done = subprocess.run(
        [sys.executable, "-m", "opcov", "run", "--debug", *words],
        cwd=root,
        input="".join(f"{line}\n" for line in typed),
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Python Exception" not in done.stderr
    return " ".join(done.stdout.split())


@needs("gdb")
def test_gdb_stops_in_the_tiling_and_in_one_cores_kernel(root):
    tiling, kernel = place(root, TILING, "SetBlockDim"), place(root, KERNEL, "Sub(out")
    said = debug(
        root,
        ROW,
        *(f"break {tiling}", f"break {kernel} if $core() == 2", "run", "print tiles"),
        *("continue", "print count", "print first", "continue"),
    )
    assert re.search(rf"TileBlend .*{tiling} .*\$1 = 3 .*Interpolate .*{kernel} ", said)
    assert re.search(rf"\$2 = {5001 - 2 * 2048} .*\$3 = LocalTensor of 2048 = {{-?\d\.\d+, ", said)
    assert "[PASS]" in said
    assert not list(root.glob("artifacts/runs/*"))


@needs("gdb")
def test_a_bad_access_stops_gdb_in_the_kernels_own_frame(root, edit):
    edit(KERNEL, "to, tile, Exactly(count)", "to, tile, Exactly(count + 1)")
    said = debug(root, ("--op", "blend"), "run", "print count")
    assert "A finding on core 0: it writes bytes 0 to 8195 of out" in said
    assert re.search(rf"{place(root, KERNEL, 'count + 1')} .*\$1 = 2048", said)


@needs("gdb")
def test_only_shows_tiling_data_by_name_and_the_debug_log_if_asked(root, edit, opcov):
    logged = 'OP_LOGD(context->GetNodeName(), "%ld tiles", tiles);\n  auto* tiling'
    edit(TILING, "auto* tiling", logged)

    def run(*words):
        done = opcov(root, "measure", *words, "--json", env={"ASCEND_GLOBAL_LOG_LEVEL": 0})
        return done.text, (root / "artifacts/runs" / done.json["run"] / "run.log").read_text()

    shown, log = run(*ROW)
    fields = "{elements = 5001, coreElements = 2048, tileElements = 2048, weight = 0.25}"
    assert f"key 0, blocks 3, workspace 0, 32 bytes of data: struct BlendTiling {fields}" in shown
    assert "3 tiles" in log
    shown, log = run("--op", "blend")
    assert "BlendTiling" not in shown
    assert "[DEBUG]" not in log


@needs("clangd")
def test_clangd_reads_host_and_kernel_even_after_a_failed_build(root, edit, opcov):
    def errors(path):
        command = ["clangd", f"--check={root / path}", "--compile-commands-dir=artifacts"]
        log = subprocess.run(command, cwd=root, capture_output=True, text=True).stderr
        assert "All checks completed" in log
        return re.findall(r"(?m)^E\[.*?\] (.*)", log)

    listed = root / "artifacts/compile_commands.json"
    listed.parent.mkdir(exist_ok=True)
    listed.write_text("damaged")
    edit(KERNEL, "Compute(count);", "Compute(cuont);")
    opcov(root, "build", "--op", "blend", expect=2)
    assert ["cuont" in error for error in errors(KERNEL)] == [True]
    git(root, "checkout", "--", "math")
    assert errors(KERNEL) == errors(TILING) == []
    opcov(root, "build", "--op", "blend")
    listed.unlink()
    opcov(root, "build", "--op", "blend")
    assert str(root / KERNEL) in {entry["file"] for entry in json.loads(listed.read_text())}


def test_only_a_cpu_run_can_be_debugged(project):
    assert "--target host" in project("run", "--debug", expect=2).text
