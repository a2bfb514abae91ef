import itertools
import json
import os
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest
from forked import run_opcov
from hypothesis import settings
from tiny_project import git

from opcov.api.description import load_description
from opcov.cases.loading import load_cases
from opcov.records.counts import Count, Counts
from opcov.records.profiles import Profile, read_profile
from opcov.records.runs import load_run
from opcov.support import resources
from opcov.targets.host import unit_tools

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
    # Under nohup or in the background, opcov would inherit that these are ignored.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", os.environ.get("OPCOV_TEST_CACHE", str(shared / "cache")))
        for name in [name for name in os.environ if name.startswith("ASCEND_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def opcov():
    """`opcov(folder, *words, expect=0, env={})` runs the real command; None expects anything."""

    def run(folder, *words, expect=0, env=None):
        changes = {name: str(value) for name, value in (env or {}).items()}
        done = run_opcov(folder, list(map(str, words)), os.environ | changes)
        result = Result(done.returncode, done.stdout, done.stderr)
        assert "Traceback" not in result.stderr, result.text
        assert expect is None or result.status == expect, result.text
        return result

    return run


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """One folder for searches and audits of the sample, so that each operator is built once."""
    return tmp_path_factory.mktemp("搜索 home")


@pytest.fixture(scope="session")
def googletest():
    if not unit_tools.find_googletest(None):
        pytest.skip("googletest is not installed")


@pytest.fixture
def project(tmp_path, opcov):
    from tiny_project import Project

    return Project(tmp_path, opcov)


@pytest.fixture
def edit(root):
    """Changes a file of the module's `root` until the test ends. With no `old`, all of it."""

    def edit(path, old, new):
        file = root / path
        assert old is None or file.read_text().count(old) == 1
        file.write_text(new if old is None else file.read_text().replace(old, new))

    yield edit
    git(root, "checkout", "--", "math")


@pytest.fixture(scope="session")
def real_run(tmp_path_factory, opcov):
    from tiny_project import Project

    project = Project(tmp_path_factory.mktemp("one-run"), opcov)
    return load_run(project.artifacts, project.measure().json["run"])


@pytest.fixture
def copy_run(real_run, tmp_path):
    """`copy_run(hit=3, total=9, **fields)` stores a variant of a real run under tmp_path."""
    numbers = itertools.count()

    def copy(hit=None, total=100, **fields):
        name = f"20260101-000000-{next(numbers):06}"
        folder = shutil.copytree(real_run.folder, tmp_path / "artifacts/runs" / name)
        if hit is not None:
            count = Count(hit=hit, total=total)
            counts = Counts(lines=count, branches_executed=count, branches_taken=count)
            fields["files"] = (real_run.files[0].model_copy(update={"counts": counts}),)
        return real_run.save(id=name, folder=folder, **fields)

    return copy


@pytest.fixture(scope="session")
def bundled():
    return lambda operator: read_profile(resources.OPERATORS / operator)


@pytest.fixture(scope="session")
def load(tmp_path_factory, bundled):
    """`load(text, operator, suffix)` reads a case file with that content."""
    folder = tmp_path_factory.mktemp("case-files")

    def read(text, operator="cumsum", suffix=".yaml"):
        path = folder / f"cases{suffix}"
        path.write_bytes(text.encode())
        return load_cases(path, bundled(operator))

    return read


@pytest.fixture(scope="session")
def mixer():
    """An operator that has a header and no file of ours."""
    return Profile(name="mixer", title="Mixer", directory="mixer")


@pytest.fixture(scope="session")
def mixing(mixer):
    return load_description(mixer, Path(__file__).with_name("fixtures"))
