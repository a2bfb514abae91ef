"""Declaring the failures of a hand-written test."""

import pytest
from tiny_project import PASSING, TEAM, Project

ZEROS = 'puts("[FAIL] sum: got 0, expected 6"); puts("[FAIL] long: got 0");'


@pytest.fixture(scope="module")
def team(tmp_path_factory, opcov):
    project = Project(tmp_path_factory.mktemp("declared"), opcov)
    project.configure(TEAM + "test: mine.cpp")
    return project


def measured(team, body, expect):
    team.write_test(PASSING + body)
    tests = team.measure(expect=expect).json["tests"]
    return tests["failed"], tests["xfailed"]


def test_a_declaration_covers_that_failure_and_that_status_only(team):
    assert measured(team, ZEROS + "return 2;", 1) == (2, 0)
    said = team("declare", "--reason", "设备返回全零", "--symptom", "SUM").stdout
    assert "still prints [FAIL]" in said
    assert measured(team, ZEROS + "return 2;", 1) == (1, 1)
    team("declare", "--reason", "设备返回全零")
    assert measured(team, ZEROS + "return 2;", 0) == (0, 2)
    assert measured(team, ZEROS + "return 3;", 1) == (0, 2)
    assert "printed no [FAIL]" in team("declare", "--reason", "x", expect=1).stderr
    assert measured(team, ZEROS.replace("got 0,", "got 5,") + "return 2;", 1) == (1, 1)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('puts("Summary: 1 passed, 3 failed"); return 1;', "failures that it does not name"),
        ("abort();", "cannot skip the call"),
    ],
)
def test_a_refusal_gives_its_reason(team, body, reason):
    measured(team, body, 1)
    assert reason in team("declare", "--reason", "x", expect=1).stderr
