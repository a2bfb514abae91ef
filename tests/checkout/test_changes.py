import shlex
import subprocess

import pytest
from tiny_project import commit, git

from opcov.checkout.changes import changes_since
from opcov.support.errors import OpcovError

TEN = "".join(f"int line{number};\n" for number in range(1, 11))
ODD = ["a b.cpp", "算子.h", 'q"uote\\.cpp', "tab\t.cpp", "new\nline.cpp", "-x.cpp", "[a]*;.cpp"]


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "repo"
    (folder / "ops").mkdir(parents=True)
    git(folder, "init", "-q", "-b", "master")
    for name in ("kept.cpp", "old.cpp", "gone.cpp", *ODD):
        (folder / "ops" / name).write_text(TEN.replace("line", f"v{len(name)}{ord(name[0])}_"))
    commit(folder, "Start")
    git(folder, "switch", "-qc", "work")
    return folder


def append(path, text):
    path.write_bytes(path.read_bytes() + text)


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["core.quotePath=false", "diff.noprefix=true", "diff.renames=false", "color.ui=always"],
        ["diff.mnemonicPrefix=true", "diff.interHunkContext=9", "diff.external=false"],
    ],
)
def test_every_kind_of_change_since_the_merge_base(repo, settings):
    root = repo / "ops"
    git(repo, "switch", "-q", "master")
    append(root / "gone.cpp", b"int later_on_master;\n")
    commit(repo, "Move on")
    git(repo, "switch", "-q", "work")
    git(root, "mv", "old.cpp", "new.cpp")
    append(root / "new.cpp", "// 中文\n".encode("gbk"))
    (root / "gone.cpp").unlink()
    commit(repo, "Rename")
    lines = (root / "kept.cpp").read_text().splitlines()
    lines[1], lines[4:6] = "++ b/forged.cpp", ["diff --git a/x b/x", "@@ -1 +99,3 @@"]
    (root / "kept.cpp").write_text("\n".join(lines[:-2]) + "\n")
    for name in ODD:
        append(root / name, b"int added;")
    (root / "untracked.cpp").write_bytes(b"int a;\r\nint b;\r\n")
    (root / "out").mkdir()
    (root / "out/index.html").touch()
    (repo / "outside.cpp").write_text(TEN)
    for setting in settings:
        git(repo, "config", *setting.split("="))

    changes = changes_since(root, "master", [root / "out"])
    expected = {"kept.cpp": {2, 5, 6}, "new.cpp": {11}, "untracked.cpp": {1, 2}}
    assert changes.lines == expected | {name: {11} for name in ODD}
    assert set(changes.paths) == {*changes.lines, "old.cpp", "gone.cpp"}


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_is_told_the_command_that_mends_it(repo, tmp_path, branches):
    append(repo / "ops/kept.cpp", b"int added;\n")
    commit(repo, "Add")
    git(tmp_path, "clone", "-q", "--depth=1", branches, repo.as_uri(), "clone")
    clone = tmp_path / "clone"
    with pytest.raises(OpcovError, match="shallow") as refusal:
        changes_since(clone, "origin/master")
    subprocess.run(shlex.split(refusal.value.next_step.split("`")[1]), cwd=clone, check=True)
    assert changes_since(clone, "origin/master").lines == {"ops/kept.cpp": {11}}


@pytest.mark.parametrize("ref", ["nonsense", "--output=x", "master..work"])
def test_a_ref_that_is_no_commit_is_refused(repo, ref):
    with pytest.raises(OpcovError, match="has no commit"):
        changes_since(repo, ref)


def test_a_submodule_that_moved_is_a_change(repo):
    inner = repo / "ops/inner"
    inner.mkdir()
    git(inner, "init", "-q")
    (inner / "a.h").write_text("int first;\n")
    commit(inner, "Start")
    base = commit(repo, "Add a submodule")
    (inner / "a.h").write_text("int second;\n")
    commit(inner, "Move on")
    assert changes_since(repo, base).paths == ("ops/inner",)
