import pytest

from opcov.targets.supervision.output import OutputReader


def read(text):
    reader = OutputReader()
    reader.feed(text.encode() if isinstance(text, str) else text)
    return reader


@pytest.mark.parametrize(
    ("text", "passed", "failed"),
    [
        ("[PASS] a\n[FAIL] b\n[SKIP] c\n[WARN] d\n", 1, 1),
        ("[2026-04-25 10:00:00] [Mul_Test] [FAIL] 未拦截\n", 0, 1),
        ("\x1b[31m[FAIL]\x1b[0m red\r\n", 0, 1),
        ("[ RUN      ] a\n[       OK ] a\n[  FAILED  ] b, ret=1\n[  PASSED  ] 1 test.\n", 1, 1),
        ("[PASS] a\nSummary: [PASS] 1 [FAIL] 0\n[PASS]: 1, [FAIL]: 0\n[FAIL] 0\n", 1, 0),
        ("Each case prints [PASS]/[FAIL]\nSummary: 0 passed, 0 failed\n", 0, 0),
        ("[FAIL] 3 elements differ\n[FAIL] 2\n[PASS] 1d\n", 1, 2),
        ("[PASS] quotes [FAIL] in its name", 1, 0),
        ("x" * 5000 + "[FAIL] late\n", 0, 1),
        (b"\xff\xfe[PASS] \xb2\xe2\n", 1, 0),
    ],
)
def test_verdicts_are_counted_in_the_forms_that_programs_print(text, passed, failed):
    tally = read(text).tally
    assert (tally["PASS"], tally["FAIL"]) == (passed, failed)


def test_a_bare_tag_belongs_to_the_case_that_started():
    reader = read("Test case 7: 长序列\n  Max error: 1\n  [FAIL]\nTest case 8: next\n")
    assert [(r.number, r.name, r.verdict) for r in reader.results] == [(7, "长序列", "FAIL")]
    assert reader.last_case == (8, "next")
