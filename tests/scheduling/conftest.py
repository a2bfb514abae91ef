import pytest
from generated_operators import write_checkout
from tiny_project import commit, git


@pytest.fixture(scope="session")
def fleet(tmp_path_factory):
    """A checkout of three small operators. Operator n covers n more lines than the first."""
    root = tmp_path_factory.mktemp("fleet") / "ops 算子"
    write_checkout(root, 3)
    git(root, "init", "-q")
    commit(root, "Add the operators")
    return root


@pytest.fixture(scope="session")
def alone(fleet, opcov, tmp_path_factory):
    """Each operator's counts when it is measured by itself."""
    folder = tmp_path_factory.mktemp("alone")
    return {
        name: opcov(folder, "measure", "--repo", fleet, "--op", name, "--json").json["total"]
        for name in ("op0", "op1", "op2")
    }
