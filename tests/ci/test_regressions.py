"""MinMax has no model, so its example's failures are excused, as far as they may be."""

from xml.etree import ElementTree

import pytest

from opcov.ci.regressions import regressed
from opcov.records.runs import CaseResult

API = "math/min_max/op_api/aclnn_min_max.cpp"
MEASURING = "Measuring the merge base"


def test_a_case_that_passes_at_the_merge_base_has_no_excuse(checkout, opcov, tmp_path):
    words = ["measure", "--op", "min_max", "--since", "HEAD", "--json", "--reports", tmp_path]
    assert MEASURING not in opcov(checkout, *words).text  # Nothing changed.

    lines = (checkout / API).read_text().splitlines(keepends=True)
    (checkout / API).write_text("".join(line for line in lines if "given twice" not in line))
    done = opcov(checkout, *words, expect=1)
    assert MEASURING in done.text
    assert [done.json["tests"][key] for key in ("passed", "failed", "unverified")] == [1, 1, 1]
    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    failed = [case.get("name") for case in cases if case.find("failure") is not None]
    assert failed == ["a repeated axis is refused"]
    assert len(list(checkout.glob("artifacts/work/min_max-*"))) == 1

    (checkout / API).write_text("".join([*lines, "// Harmless.\n"]))
    done = opcov(checkout, *words)
    assert MEASURING not in done.text  # It is stored.
    assert done.json["tests"]["unverified"] == 1


@pytest.mark.parametrize(("name", "status"), [("test_aclnn_min_max_v2", 3), ("test_aclnn_z", 0)])
def test_each_example_runs_and_answers_for_its_own_status(checkout, opcov, name, status):
    example = checkout / f"math/min_max/examples/{name}.cpp"
    example.write_text(f"int main() {{ return {status}; }}")
    done = opcov(checkout, "measure", "--op", "min_max", "--json", expect=int(bool(status)))
    assert len(done.json["tests"]["examples"]) == 2
    assert (f"{name}.cpp exited with status" in done.text) == bool(status)


def cases(text):
    """Each word is NAME:VERDICT, or NAME:VERDICT:PRINTED."""
    fields = ([*word.split(":"), None][:3] for word in text.split())
    return [CaseResult(number=None, name=n, verdict=v, detail="", printed=p) for n, v, p in fields]


@pytest.mark.parametrize(
    ("before", "now", "same_tests", "places"),
    [
        ("a:PASS b:SKIP:FAIL", "b:SKIP:FAIL a:SKIP:FAIL", False, [1]),
        ("a:PASS", "a:SKIP", False, [0]),
        ("a:UNVERIFIED:PASS", "a:UNVERIFIED:FAIL", False, [0]),
        ("a:PASS", "a:UNVERIFIED:PASS", False, []),
        ("a:PASS", "a:XFAIL", False, []),
        ("a:PASS a:UNVERIFIED:FAIL", "a:PASS a:UNVERIFIED:FAIL", False, []),
        ("a:PASS", "new:UNVERIFIED:FAIL", False, []),
        ("a:PASS", "a,got=3:UNVERIFIED:FAIL", True, [0]),
    ],
)
def test_cases_are_paired_with_those_of_the_merge_base(before, now, same_tests, places):
    assert regressed(cases(now), cases(before), same_tests=same_tests) == places
