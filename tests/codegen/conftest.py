import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from opcov.codegen.program import render_program
from opcov.supervision.output import OutputReader
from opcov.support.events import Collected
from opcov.targets.host.target import HostTarget


@dataclass
class Output:
    status: int
    text: str

    @property
    def results(self):
        reader = OutputReader()
        reader.feed(self.text.encode())
        reader.finish()
        return reader.results

    @property
    def failures(self):
        return {result.name: result.detail for result in self.results if result.verdict == "FAIL"}


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Compiles C++14 against the host runtime, and returns `run(**environment)`."""
    home = tmp_path_factory.mktemp("toolkit")
    HostTarget(home, home, jobs=2).prepare(home, Collected())
    toolkit, mixer = home / "toolkit", Path(__file__).parents[1] / "fixtures/mixer/op_api"
    folders = (toolkit / "include", toolkit / "include/aclnnop", toolkit / "pkg_inc", mixer)
    includes = [f"-I{folder}" for folder in folders]
    command = ["g++", "-shared", "-fPIC", mixer / "mixer.cpp", *includes, "-o", "libmixer.so"]
    subprocess.run(command, cwd=home, check=True)
    environment = {**os.environ, "LD_LIBRARY_PATH": f"{toolkit}/lib64:{home}"}

    def build(source):
        folder = tmp_path_factory.mktemp("program")
        (folder / "test.cpp").write_text(source)
        flags = ["-std=c++14", "-pedantic", "-Wall", "-Wextra", "-Werror"]
        libraries = ["-lmixer", "-lopapi_math", "-lascendcl", "-lnnopbase"]
        command = ["g++", "test.cpp", *flags, *includes, f"-L{toolkit}/lib64", f"-L{home}"]
        subprocess.run([*command, *libraries], cwd=folder, env=environment, check=True)

        def run(*words, **changes):
            env = {**environment, "ASCEND_SLOG_PRINT_TO_STDOUT": "0", **changes}
            done = subprocess.run(
                [folder / "a.out", *words], env=env, capture_output=True, text=True
            )
            return Output(done.returncode, done.stdout)

        return run

    return build


@pytest.fixture(scope="session")
def program(compiled, bundled):
    return lambda operator, suite: compiled(
        render_program(bundled(operator), suite.description, suite.cases)
    )


@pytest.fixture(scope="session")
def bad_device(tmp_path_factory):
    """A library to preload, which spoils the device as bad_device.cpp describes."""
    library = tmp_path_factory.mktemp("device") / "bad_device.so"
    source = Path(__file__).with_name("bad_device.cpp")
    subprocess.run(["g++", "-shared", "-fPIC", source, "-o", library, "-ldl"], check=True)
    return str(library)
