import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.supervision.output import OutputReader

UNREAD = "[opcov] not modelled: Sort\n"
LAUNCH = f"{UNREAD}[opcov] read the output of Sort\n"
SECOND = "[opcov] started second\n"


def read(text):
    reader = OutputReader()
    reader.feed(text.encode() if isinstance(text, str) else text)
    reader.finish()
    return reader


def verdicts(text):
    return [(result.name, result.verdict) for result in read(text).results]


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
        ("[PASS] no newline [FAIL] next\r[PASS] third", 2, 1),
        ("[PASS] a bad dtype: expected [FAIL], got [FAIL]", 1, 0),
        ("[FAIL] it must print [PASS]/[FAIL]", 0, 1),
        ("[PASS] " + "x" * 5000 + "[FAIL] late\n", 1, 1),
        ("x" * 5000 + "[FAIL] late\n", 0, 1),
        (b"\xff\xfe[PASS] \xb2\xe2\n", 1, 0),
    ],
)
def test_verdicts_are_counted_in_the_forms_that_programs_print(text, passed, failed):
    tally = read(text).tally
    assert (tally["PASS"], tally["FAIL"]) == (passed, failed)


@pytest.mark.parametrize("line", ["[PASS] a [FAIL] b", "a [PASS] b [FAIL]"])
def test_each_verdict_on_a_line_keeps_its_name(line):
    assert verdicts(line) == [("a", "PASS"), ("b", "FAIL")]


@given(st.lists(st.tuples(st.sampled_from(["PASS", "FAIL"]), st.sampled_from(["\n", " ", ""]))))
def test_missing_newlines_lose_no_verdict(printed):
    text = "".join(f"[{verdict}] row{end}" for verdict, end in printed)
    assert verdicts(text) == [("row", verdict) for verdict, _ in printed]


def test_a_bare_tag_belongs_to_the_case_that_started():
    reader = read("Test case 7: 长序列\n  Max error: 1\n  [FAIL]\nTest case 8: next\n")
    assert [(r.number, r.name, r.verdict) for r in reader.results] == [(7, "长序列", "FAIL")]
    assert reader.last_case == (8, "next")


@pytest.mark.parametrize(
    ("text", "passed", "failed"),
    [
        ("[\033[31mFAIL\033[0m] x\n[\033[1;32mPASS\033[0m] y\n", 1, 1),
        ("x [FAIL]: 561103\n", 0, 1),
        ("x [FAIL]: 0\n[FAIL]: 561103\n", 0, 2),
        ("[Fail] a\n【FAIL】b\n[失败] c\n[通过] d\n[pass] e\n", 2, 3),
        ("[PASS]: 6, [FAIL]: 3\n", 6, 3),
        ("[PASS] a\n[FAIL] b\nSummary: 1 passed, 3 failed\n", 1, 3),
        ("Results: 6 PASSED 3 FAILED 9 TOTAL\n", 6, 3),
        ("===== Summary: PASS=6 FAIL=3 =====\n", 6, 3),
        ("TOTAL: 9, PASS: 6, SKIP: 0, FAIL: 3\n", 6, 3),
        ("Cumsum tests: 6 passed, 3 failed, 2 declared failures\n", 6, 3),
        ("Total: 9\nPassed: 6\nFailed: 3\n", 6, 3),
        ("TOTAL FAILED = 256\n", 0, 256),
        ("总计: 9, 通过: 6, 失败: 3\n", 6, 3),
        ("[PASS] a\ncase b ... FAIL\n", 1, 1),
        ("[FAIL] a\nSome tests FAILED!\n", 0, 1),
        ("[  FAILED  ] a (0 ms)\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] a\n", 0, 1),
        ("[PASS] a: 6 passed, 3 failed within the test's tolerance\n", 1, 0),
        ("aclnnAdd failed: 161002\nfailed: 161002\nExpected: FAIL\n[PASS] refused\n", 1, 0),
        ("elements: 997 passed, 3 failed\n[PASS] close enough\n", 1, 0),
        ("[ERROR] OP(12,test):2026-01-01 check FAILED\n[PASS] refused\n", 1, 0),
        ("[XFAIL] a\nSummary: 0 passed, 0 failed, 1 declared failures\n", 0, 0),
        (b"\xb2[FAIL] after a stray byte\n", 0, 1),
    ],
)
def test_no_failure_reads_as_success_and_no_success_as_failure(text, passed, failed):
    tally = read(text).tally
    assert (tally["PASS"], tally["FAIL"]) == (passed, failed)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_chinese_names_are_read_in_either_encoding(encoding):
    text = "测试用例 3：长序列\n  [PASS]\n[FAIL] 未拦截空指针\n"
    assert verdicts(text.encode(encoding)) == [("长序列", "PASS"), ("未拦截空指针", "FAIL")]


def test_a_test_heading_names_its_cases_and_keeps_their_error():
    text = "[TEST] long\n  Max error: 0.5\n[PASS]\n[TEST] two\n[PASS] Max error: 0\n[FAIL] sync\n"
    assert [(r.name, r.detail) for r in read(text).results] == [
        ("long", "Max error: 0.5"),
        ("two", "Max error: 0"),
        ("two: sync", "sync"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{LAUNCH}[FAIL] a\n[PASS] refused\n[FAIL] b\n", "UNVERIFIED PASS FAIL"),
        (f"Test case 1: a\n{LAUNCH}[PASS]\nTest case 2: b\n[PASS]\n", "UNVERIFIED PASS"),
        (f"{LAUNCH}Test case 1: headed after its launch\n[FAIL]\n", "UNVERIFIED"),
        (f"Test case 1: no verdict\n{LAUNCH}Test case 2: b\n[PASS]\n", "UNVERIFIED PASS"),
        (
            f"[TEST] a\n{LAUNCH}[PASS] ran\n[FAIL] values\n[TEST] b\n[FAIL]\n",
            "UNVERIFIED " * 2 + "FAIL",
        ),
        (f"{LAUNCH}[FAIL] the next call gave 161002\n", "FAIL"),
        (f"{LAUNCH}[FAIL] a\nSummary: 0 passed, 1 failed\n", "UNVERIFIED"),
        (f"{LAUNCH}result[0] is: 1\n[opcov] started second\n[PASS] b\n", "UNVERIFIED PASS"),
        (f"{LAUNCH}Summary: 0 passed, 2 failed\n", "UNVERIFIED FAIL"),
        (f"{UNREAD}[FAIL] not refused\n{UNREAD}[PASS] it ran\n", "FAIL UNVERIFIED"),
        ("  [UNVERIFIED] there is no reference\nSummary: 0 passed, 0 failed\n", "UNVERIFIED"),
    ],
)
def test_only_cases_that_launched_an_unmodelled_kernel_are_unverified(text, expected):
    assert [verdict for _, verdict in verdicts(text)] == expected.split()


@pytest.mark.parametrize(
    ("text", "status", "excused"),
    [
        (f"{LAUNCH}[FAIL] values\n", 1, True),
        (f"{LAUNCH}wrong result\n", 1, True),
        (f"{LAUNCH}[FAIL] values\n[PASS] refused with 161002\n", 1, True),
        (f"{LAUNCH}aclnnSort failed. ERROR: 161002\n", 1, False),
        (LAUNCH, 161002 % 256, False),
        (f"{LAUNCH}[opcov] started second\nwrong result\n", 1, False),
        ("wrong result\n", 1, False),
        (f"{UNREAD}not refused\n", 1, False),
        (f"{LAUNCH}[FAIL] values\n", 7, False),
        (f"{LAUNCH}[FAIL] a\n{LAUNCH}[FAIL] b\n", 2, True),
        (f"{LAUNCH}[PASS] it ran\n", 1, False),
        (f"{LAUNCH}[FAIL] values\n[opcov] exited 1\n{SECOND}[opcov] exited 0\n", 1, True),
        (f"[opcov] exited 1\n{SECOND}{LAUNCH}[FAIL] values\n[opcov] exited 1\n", 1, False),
    ],
)
def test_only_a_value_check_of_unverified_cases_excuses_the_exit_status(text, status, excused):
    reader = OutputReader()
    reader.feed(text.encode())
    assert reader.finish(status) is excused


@given(
    st.integers(0, 999),
    st.integers(0, 999),
    st.sampled_from(["{} passed, {} failed", "PASS={} FAIL={}", "[PASS] {} [FAIL] {}"]),
)
def test_a_summary_gives_its_own_counts(passed, failed, form):
    tally = read(f"Summary: {form.format(passed, failed)}\n").tally
    assert (tally["PASS"], tally["FAIL"]) == (passed, failed)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize(
    "log",
    [
        "[PASS] sum  maxAbsErr=0 @pos=0",
        "sum      [PASS]  max_error=0 max_index=0",
        "Case: sum\n  shape=[2]\n  result   : [FAIL] mismatch at 3",
        "== test #2: sum\n[PASS]",
        "用例 3：sum\n  结果：[通过]",
        "Test case 4: sum\n  [PASS] fine",
        "[Cumsum_Test] [PASS] sum",
        "(3/10) [PASS] sum",
    ],
)
def test_a_case_is_named_as_its_author_meant(log, encoding):
    reader = OutputReader()
    reader.feed(f"{log}\n[PASS] next\n".encode(encoding))
    assert [case.name for case in reader.results] == ["sum", "next"]


def logged(text, subject="Sort"):
    return f"[ERROR] OP(host): [sort.cpp:7][{subject}] {text}\n"


def test_a_failed_case_has_the_first_errors_that_were_logged_in_it():
    refusal = logged("expected") + "[PASS] a\n"
    errors = logged("k is 0") * 2 + logged("tiling failed", 561002) + logged("c") + logged("d")
    cases = read(f"{refusal}{errors}[FAIL] b\n[FAIL] c\n").results
    wanted = ("sort.cpp:7: k is 0", "tiling failed", "sort.cpp:7: c")
    assert [case.errors for case in cases] == [(), wanted, ()]


def test_an_error_from_a_toolkit_loses_its_stamp():
    line = "[ERROR] OP(71,test):2026-04-25-10:00:00.1 [sort.cpp:7][NNOP][Check] k is 0\n"
    assert read(f"{line}[FAIL] a\n").results[0].errors == ("[sort.cpp:7][NNOP][Check] k is 0",)


def test_an_exit_with_no_verdict_has_the_errors():
    (bad,) = read(logged("k is 0") + "[opcov] exited 3\n").bad_exits
    assert bad.errors == ("sort.cpp:7: k is 0",)


def test_neither_the_operators_log_nor_its_tiling_data_is_a_verdict():
    tiling = "Sort: key 1, data {pass = 2, fail = 1} [FAIL]"
    (case,) = read(f"{logged('check FAILED')}[opcov] tiling of {tiling}\n[PASS] a\n").results
    assert (case.verdict, case.tilings) == ("PASS", (tiling,))
