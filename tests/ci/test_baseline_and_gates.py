import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.ci.gates import missed_gates, shortfall
from opcov.history.baseline import baseline_for
from opcov.history.series import baselines
from opcov.records.counts import Count
from opcov.records.settings import load_settings
from opcov.support.errors import OpcovError
from opcov.support.events import Collected


@pytest.fixture
def judge(tmp_path):
    def baseline_and_misses(run, **flags):
        settings = load_settings(tmp_path, flags)
        baseline = baseline_for(run, settings, baselines(settings.artifacts, Collected()))
        return baseline, missed_gates(run, settings, baseline)

    return baseline_and_misses


@pytest.mark.parametrize(
    "other",
    [{"options": {"flags": "-fno-exceptions"}}, {"test_label": "other.cpp"}, {"suite": "unit"}],
)
def test_an_incomparable_run_is_no_baseline(copy_run, judge, other):
    wanted = copy_run(50)
    copy_run(90, **other)
    baseline, _ = judge(copy_run(60))
    assert (baseline.run.id, baseline.label) == (wanted.id, f"run {wanted.id} (test mine.cpp)")


def test_an_untracked_test_is_not_compared_with_itself(copy_run, judge):
    whole = copy_run(97, test_sha256="whole")
    with pytest.raises(OpcovError, match="nothing to compare"):
        judge(whole, fail_on_drop="HEAD")
    for _ in range(2):  # Running it again does not make the drop go away.
        baseline, missed = judge(copy_run(47, test_sha256="cut"), fail_on_drop="HEAD")
        assert baseline.run.id == whole.id
        assert (
            missed[0]
            == "Lines dropped from 97/100 97.00% at HEAD (test mine.cpp) to 47/100 47.00%."
        )


def test_the_change_shown_is_the_one_that_the_gate_judges(copy_run, judge, real_run):
    committed = copy_run(90, test_sha256="first")
    edited = real_run.operator_revision.model_copy(update={"dirty": True})
    copy_run(20, operator_revision=edited)
    baseline, missed = judge(copy_run(84, operator_revision=edited), fail_on_drop="HEAD")
    assert (baseline.run.id, len(missed)) == (committed.id, 3)


def test_a_commits_own_run_passes_against_that_commit(copy_run, judge, real_run):
    run = copy_run(50, revision=real_run.operator_revision)
    assert judge(run, fail_on_drop="HEAD")[1] == []


def test_a_near_miss_shows_its_decimals():
    assert shortfall("Lines", Count(hit=65, total=159), 40.88) is None
    expected = "Lines: 56/137 40.876% is under 40.88%."
    assert shortfall("Lines", Count(hit=56, total=137), 40.88) == expected
    assert shortfall("Lines", Count(hit=1, total=2), 100) == "Lines: 1/2 50.00% is under 100%."


@given(st.integers(0, 10**6), st.integers(1, 10**6), st.integers(0, 4))
def test_a_missed_gate_reads_as_true(hit, missing, places):
    count = Count(hit=hit, total=hit + missing)
    floor = round(float(count.percent), places)
    message = shortfall("Lines", count, floor)
    assert bool(message) == (count.percent < Fraction(str(floor)))
    if message:
        shown, limit = map(Fraction, re.findall(r"([\d.]+)%", message))
        assert shown < limit
