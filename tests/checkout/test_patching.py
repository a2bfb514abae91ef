import pytest
from tiny_project import commit, git

from opcov.checkout import git as repository
from opcov.checkout import patching
from opcov.checkout.cmake_lists import UnpatchableError
from opcov.records.profiles import Profile
from opcov.support.errors import OpcovError

LISTS = "add_all_modules_sources(COMPUTE_UNIT ascend950 TILING_DIR arch35 HOSTCPU TRUE)"
DEFINITION = "function(add_modules_sources)\n  set(multi OPTYPE {})\nendfunction()\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def operator(root, directory, lists=LISTS):
    write(root / directory / "CMakeLists.txt", lists)
    write(root / directory / "op_host/arch35/x_tiling.cpp", "")
    return Profile(name=directory.rpartition("/")[2], title="X", directory=directory)


@pytest.mark.parametrize(
    ("part", "listed"),
    [
        ("ascend910b3", "ascend910b"),
        ("ascend910b2c", "ascend910b"),
        ("ascend910_9391", "ascend910_93"),
        ("ascend310p3", "ascend310p"),
        ("ascend910b", "ascend910b"),
    ],
)
def test_a_part_is_listed_under_its_family(tmp_path, part, listed):
    profile = operator(tmp_path, "math/x", LISTS.replace(" HOSTCPU TRUE", ""))
    edit = patching.plan_patch(tmp_path, profile, part)
    assert f"ascend950 {listed} TILING_DIR arch35 arch35)" in edit.after.decode()


def test_a_list_ends_at_the_next_keyword(tmp_path):
    edit = patching.plan_patch(tmp_path, operator(tmp_path, "math/x"), "ascend910b")
    assert "ascend950 ascend910b TILING_DIR arch35 arch35 HOSTCPU TRUE)" in edit.after.decode()


def test_a_soc_that_the_checkout_does_not_know_is_not_listed(tmp_path):
    write(tmp_path / "build.sh", 'SUPPORT_COMPUTE_UNIT_SHORT=("ascend910b" "ascend950")\n')
    with pytest.raises(OpcovError, match="Choose from: ascend910b, ascend950"):
        patching.plan_patch(tmp_path, operator(tmp_path, "math/x"), "ascend901b")


def test_add_modules_sources_is_patched_where_the_checkout_gives_it_soc_lists(tmp_path):
    def plan(root, keywords):
        profile = operator(root, "activation/x", "add_subdirectory(op_host)")
        write(root / "cmake/func.cmake", DEFINITION.format(keywords))
        write(root / "activation/x/op_host/CMakeLists.txt", "add_modules_sources(OPTYPE x)")
        return patching.plan_patch(root, profile, "ascend910b")

    edit = plan(tmp_path / "nn", "COMPUTE_UNIT TILING_DIR")
    assert edit.path == "activation/x/op_host/CMakeLists.txt"
    assert edit.after.endswith(b"(OPTYPE x COMPUTE_UNIT ascend910b TILING_DIR arch35)")
    with pytest.raises(UnpatchableError, match="no SoC list"):
        plan(tmp_path / "transformer", "ACLNNTYPE")


def test_every_recorded_patch_is_reverted(tmp_path):
    profiles = [operator(tmp_path, directory) for directory in ("math/x", "my-ops/math/y")]
    for profile in profiles:
        patching.apply_patch(patching.plan_patch(tmp_path, profile, "ascend910b"))
    edits = patching.plan_every_revert(tmp_path)
    for edit in edits:
        patching.apply_revert(edit)
    assert [(tmp_path / edit.path).read_text() for edit in edits] == [LISTS, LISTS]
    assert patching.plan_every_revert(tmp_path) == []


def test_only_some_operators_have_a_declared_patch(tmp_path):
    assert patching.declared(operator(tmp_path, "math/cumsum"))
    assert not patching.declared(operator(tmp_path, "math/x"))


def test_a_checkout_that_git_refuses_is_named_with_the_remedy(tmp_path, monkeypatch):
    write(tmp_path / "file", "")
    git(tmp_path, "init", "-q")
    commit(tmp_path, "Start")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    warnings = []
    assert repository.revision_of(tmp_path, [], tmp_path, warnings.append) is None
    assert f"--add safe.directory {tmp_path}" in warnings[0]
    with pytest.raises(OpcovError, match="another user owns it"):
        repository.commits_in(tmp_path, "HEAD")
