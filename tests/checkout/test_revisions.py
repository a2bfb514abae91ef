"""The commit that a run is recorded at."""

import time

from tiny_project import commit, git

from opcov.checkout.git import remembering, revision_of


def test_a_remembered_status_never_hides_an_edit_of_what_was_read(tmp_path):
    ours, theirs = tmp_path / "ours.h", tmp_path / "theirs.h"
    ours.touch()
    theirs.touch()
    git(tmp_path, "init", "-q")
    commit(tmp_path, "Start")
    time.sleep(0.05)

    def dirty(read):
        return revision_of(tmp_path, [], tmp_path, read=[read]).dirty

    with remembering():
        assert not dirty(ours)
        theirs.write_text("edited")
        assert not dirty(ours)
        assert dirty(theirs)
    assert dirty(ours)
