import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def text(self):
        return self.stdout + self.stderr


@pytest.fixture(scope="session", autouse=True)
def isolated_machine(tmp_path_factory):
    """No toolkit of the developer's, and one runtime cache for all test workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", os.environ.get("OPCOV_TEST_CACHE", str(shared / "cache")))
        for name in [name for name in os.environ if name.startswith("ASCEND_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def opcov():
    """`opcov(folder, *words, expect=0, env={})` runs the real command; None expects anything."""

    def run(folder, *words, expect=0, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "opcov", *map(str, words)],
            cwd=folder,
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            capture_output=True,
            text=True,
        )
        result = Result(done.returncode, done.stdout, done.stderr)
        assert "Traceback" not in result.stderr, result.text
        assert expect is None or result.status == expect, result.text
        return result

    return run


@pytest.fixture
def project(tmp_path, opcov):
    from tiny_project import Project

    return Project(tmp_path, opcov)
