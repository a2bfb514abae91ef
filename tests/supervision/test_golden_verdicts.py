"""What a golden's word on a launch does to the case around it."""

import pytest

from opcov.supervision.output import OutputReader

MATCH = "[opcov] values match the golden\n"
LACKS = "[opcov] values unchecked: the golden needs torch\n"
UNJUDGED = "[UNVERIFIED] written, but no reference checks the values\n"
NO_REFERENCE = "the kernel ran, with no reference: the golden needs torch"


@pytest.mark.parametrize(
    ("printed", "cases"),
    [
        (MATCH, [("PASS", True, "matches the golden")]),
        (LACKS, [("UNVERIFIED", False, NO_REFERENCE)]),
        (f"{MATCH}[PASS] a\n[PASS] b\n", [("PASS", True, "a"), ("PASS", False, "b")]),
        (f"{MATCH}[FAIL] a\n", [("FAIL", False, "a")]),
        (f"{LACKS}[PASS] a\n", [("PASS", False, "a")]),
        (f"Test case 1: a\n{MATCH}{UNJUDGED}", [("PASS", True, "matches the golden")]),
        (f"Test case 1: a\n{LACKS}{MATCH}{UNJUDGED}", [("UNVERIFIED", False, NO_REFERENCE)]),
        (
            f"{MATCH}[opcov] not modelled: Sort\n",
            [("UNVERIFIED", False, "launched Sort, which has no model")],
        ),
    ],
)
def test_it_judges_only_what_the_test_does_not(printed, cases):
    reader = OutputReader()
    reader.feed(printed.encode())
    reader.finish()
    assert [(case.verdict, case.verified, case.detail) for case in reader.results] == cases
    assert reader.verified == sum(verified for _, verified, _ in cases)
