import shutil

import pytest
from tiny_project import commit, git

from opcov.support import resources


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    root = shutil.copytree(resources.SAMPLE, tmp_path_factory.mktemp("pull") / "ops")
    git(root, "init", "-q")
    commit(root, "Start")
    return root


@pytest.fixture
def checkout(committed):
    """The sample as a repository. Its builds are kept from test to test."""
    yield committed
    git(committed, "checkout", "--", "math")
    git(committed, "clean", "-fdq", "math")
