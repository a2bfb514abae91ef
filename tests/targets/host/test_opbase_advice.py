"""What opcov tells a user who has no opbase, or the wrong one."""

import shlex

from tiny_project import commit, git

from opcov.targets.host.opbase import how_to_get, mismatch


def pin(root, revision):
    file = root / "cmake/third_party/opbase.cmake"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f"# Once {'0' * 40}\nset(OPBASE_TAG_ID {revision})\n"
        "FetchContent_Declare(opbase\n  GIT_REPOSITORY https://example.org/opbase.git\n)\n"
    )


def test_the_command_clones_the_pinned_commit_to_where_opcov_looks(tmp_path):
    assert "git clone" not in how_to_get(tmp_path)
    pin(tmp_path, "a" * 40)
    assert how_to_get(tmp_path).split("`")[1] == (
        "git clone https://example.org/opbase.git third_party/opbase"
        f" && git -C third_party/opbase checkout {'a' * 40}"
    )


def test_following_the_advice_ends_a_mismatch(tmp_path):
    opbase = tmp_path / "my opbase"
    opbase.mkdir()
    git(opbase, "init", "-q")
    revisions = []
    for text in ("old", "new"):
        (opbase / "version").write_text(text)
        revisions.append(commit(opbase, text))
    assert mismatch(tmp_path, opbase) == ""
    pin(tmp_path, revisions[0])
    git(tmp_path, *shlex.split(mismatch(tmp_path, opbase).partition(": git ")[2]))
    assert (opbase / "version").read_text() == "old"
    assert mismatch(tmp_path, opbase) == ""
