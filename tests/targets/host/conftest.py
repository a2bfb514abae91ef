import os
import shutil
import subprocess

import pytest
from host_device import Device

from opcov.support import resources
from opcov.support.events import Collected
from opcov.targets.host.target import HostTarget

PACKAGE = ["--pkg", "--soc=ascend910_93", "--ops=cumsum", "--vendor_name=custom", "--cov"]


class Bench:
    """A copy of the sample and a work folder, driven through build.sh alone."""

    def __init__(self, folder):
        self.source, self.work = folder / "算子 tree", folder / "work 目录"
        shutil.copytree(resources.SAMPLE, self.source)
        self.work.mkdir()
        self.target = HostTarget(self.work, self.source, jobs=2)
        self.target.prepare(folder, Collected())
        self.toolkit = self.target.opp.parent
        self.operator = self.source / "math/cumsum"

    def run(self, *argv, expect=0, **variables):
        merged = {**os.environ, **self.target.driver().env, **variables}
        done = subprocess.run(
            argv,
            cwd=self.work,
            env={name: str(value) for name, value in merged.items() if value is not None},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == expect, done.stdout
        return done.stdout

    def driver(self, *flags, **options):
        return self.run("bash", resources.HOSTKIT / "build.sh", *flags, **options)

    def package(self, *flags, **options):
        return self.driver(*PACKAGE, *flags, **options)

    def install(self, *flags, **options):
        (installer,) = self.work.glob("build_out/cann-ops-math-*_linux-*.run")
        return self.run(installer, "--quiet", *flags, **options)

    def example(self, name, *flags, **options):
        return self.driver("--run_example", name, "eager", *flags, "--soc=ascend910_93", **options)

    def add_example(self, name, text):
        path = self.source / "math" / name / "examples" / f"test_aclnn_{name}.cpp"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def map_tiling(self, old, new):
        lists = self.operator / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace(old, new))

    def built(self, suffix):
        return sorted(str(path.relative_to(self.work)) for path in self.work.rglob(f"*{suffix}"))


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture(scope="session")
def installed(tmp_path_factory, isolated_machine):
    """The sample's Cumsum, built with its tiling and installed."""
    bench = Bench(tmp_path_factory.mktemp("installed"))
    bench.map_tiling("arch32", "arch35")
    assert "build package end" in bench.package()
    assert "SUCCESS" in bench.install()
    return bench


@pytest.fixture(scope="session")
def toolkit(tmp_path_factory, isolated_machine):
    return Bench(tmp_path_factory.mktemp("stock")).toolkit


@pytest.fixture(scope="module")
def device(toolkit):
    with Device(toolkit) as default:
        yield default
