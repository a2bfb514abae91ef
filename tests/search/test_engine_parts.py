"""Builds and runs engine_test.cpp."""

import subprocess
from pathlib import Path

from opcov.search import engine
from opcov.support import resources, storage
from opcov.support.cache import built_once
from opcov.targets import machine
from opcov.targets.host import unit_tools


def test_the_parts_of_the_engine(googletest, tmp_path):
    gtest = unit_tools.find_googletest(None) / "googletest"
    compiler = machine.find_compiler("g++")
    command = [compiler, "-std=c++17", "-fwrapv", "-pthread", f"-I{gtest}", f"-I{gtest}/include"]
    sources = [gtest / "src/gtest-all.cc", gtest / "src/gtest_main.cc"]

    def build(folder):
        subprocess.run([*command, "-c", *sources], cwd=folder, check=True)

    inputs = [machine.compiler_identity(compiler), storage.file_digest(gtest / "src/gtest.cc")]
    objects = built_once("engine-gtest", inputs, build).glob("*.o")
    headers = [Path(engine.__file__).with_suffix(""), resources.HOSTKIT]
    headers += [resources.HOSTKIT / part / "include" for part in ("acl", "opbase")]
    command += [*(f"-I{folder}" for folder in headers), Path(__file__).with_name("engine_test.cpp")]
    subprocess.run([*command, *objects, "-ldl", "-o", tmp_path / "tests"], check=True)
    done = subprocess.run([tmp_path / "tests"], capture_output=True, text=True)
    assert done.returncode == 0 and "[       OK ] Worker." in done.stdout, done.stdout
