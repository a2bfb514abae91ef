"""The change that is shown and the gates that judge it, as a team meets them."""

from tiny_project import PASSING, commit, git

MORE = PASSING + "Classify(2); Tile(0, 1);"


def test_a_cut_in_an_untracked_test_is_a_drop(project):
    project.write_test(MORE)
    project.measure()
    project.write_test(PASSING)
    assert "Lines dropped" in project.measure("--fail-on-drop", "HEAD", expect=1).text


def test_a_test_that_its_repository_does_not_hold_yet_is_told_to_be_committed(project):
    project.test.unlink()
    git(project.folder, "init", "-q")
    commit(project.folder, "Add the settings")
    project.write_test(MORE)
    assert "commit the test" in project.measure("--fail-on-drop", "HEAD", expect=2).stderr
    commit(project.folder, "Add the test")
    project.measure()
    project.write_test(PASSING)
    assert "Lines dropped" in project.measure("--fail-on-drop", "HEAD", expect=1).text


def test_a_run_of_another_test_is_neither_a_rise_nor_a_drop(project):
    project.write_test(MORE)
    project.measure()
    project.write_test('Classify(1); puts("[PASS] one");')
    project.test.rename(project.folder / "other.cpp")
    assert "Change since" not in project("measure", "--test", "other.cpp").text
    project.write_test(PASSING)
    text = project.measure("--fail-on-drop", "HEAD", expect=1).stderr
    (change,) = (line for line in text.splitlines() if "Change since" in line)
    assert "(test mine.cpp)" in change and " -3 " in change and " +" not in change
