"""The forms in which test programs print headings, verdicts, summaries and CANN's statuses."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from opcov.records.runs import Verdict

MAX_LINE_CHARACTERS = 600
VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(("PASS", "PASSED", "OK", "通过"), "PASS"),
    **dict.fromkeys(("FAIL", "FAILED", "失败"), "FAIL"),
    "XFAIL": "XFAIL",
    "PLAN": "PLAN",
    "UNVERIFIED": "UNVERIFIED",
}
TAG = re.compile(
    r"[\[【] *((?i:pass(?:ed)?|fail(?:ed)?)|XFAIL|PLAN|OK|UNVERIFIED|通过|失败) *[\]】]"
)
_MARKS = (
    *("PASS", "Pass", "pass", "FAIL", "Fail", "fail", "OK", "PLAN", "UNVERIFIED", "通过", "失败"),
    *("RUN", "CASE", "TEST", "Test c", "Test C", "用例", "Max error", "[opcov]"),
)
_ENCODED_MARKS = {mark.encode(encoding) for mark in _MARKS for encoding in ("utf-8", "gbk")}
_TITLE_WORDS = (b"Case", b"case", b"Test", b"test")
_COLON = b"|".join(colon.encode(encoding) for colon in ":：" for encoding in ("utf-8", "gbk"))
MARK = re.compile(
    b"|".join(
        [
            *map(re.escape, sorted(_ENCODED_MARKS)),
            *(rb"%b[^\w\n]{0,3}\d{0,9} {0,40}(?:%b)" % (word, _COLON) for word in _TITLE_WORDS),
        ]
    )
)
"""A line that holds none of these says nothing about a case, so it is never decoded."""

HEADING = re.compile(
    r"^[\s=*#>-]*(?:(?:Test case|测试用例) *#?(?P<number>\d{1,9})? *[:：]"
    r"|\[ *(?:RUN|CASE|(?P<group>TEST))[ \d]*\])\s*(?P<name>.*)",
    re.I,
)
TITLE = re.compile(r"\W*(?:case|test|用例)\W{0,3}\d*\s*[:：]\s*(.+)", re.I)
"""Names the next verdict, unless that names itself. Unlike a heading, it promises no verdict."""
MAX_ERROR = re.compile(
    r"(?:(?:max[a-z _]{0,16}|\babs[a-z]{0,5}[ _]?)(?:err|diff)[a-z_]*|(?:最大|绝对)\w{0,4}误差)"
    r"[\s:：=(]{0,24}(\d+(?:\.\d*)?(?:e[-+]?\d+)?|inf|-?nan)",
    re.I,
)
RUNTIME_LOG = re.compile(r"\[(?:DEBUG|INFO|WARNING|ERROR|EVENT)\] ?\w+\((?:\d+|host\))")

_PASSED = r"pass(?:ed|es)?|通过|成功"
_FAILED = r"fail(?:ed|ures?|s)?|失败"
_ABOUT_A_RUN = r"summary|total|results?|tests?|cases?|汇总|总计|合计|结果|测试|用例"
_FILLER = rf"{_ABOUT_A_RUN}|{_PASSED}|{_FAILED}|skip(?:ped)?|count|listed below|out|of|[个条数共]"
# Six digits are a status, such as 561103, and no count.
_NUMBER = r"(?<![\da-z_.])(\d{1,5})(?!\.?\d|%)"
_LABEL = r"(?<![a-z_])(?:{})(?![a-z_])"
_COUNT_AFTER = _LABEL + r"(?: ?(?:tests?|cases?|count|用例|数))* *[\]】]? *[:：=]? *" + _NUMBER
_COUNT_BEFORE = _NUMBER + r" *(?:tests? |cases? |[个条] ?)?[\[【]?" + _LABEL
_COUNTS_AFTER, _COUNTS_BEFORE = (
    [re.compile(form.replace("{}", label), re.I) for label in (_PASSED, _FAILED)]
    for form in (_COUNT_AFTER, _COUNT_BEFORE)
)
# What may stand before a tag without naming the case.
_NO_NAME = re.compile(r"\[[^][]*\]|results?|status|verdict|test|case|结果|判定|用例|[\W\d]", re.I)
_NAME_OF_A_CASE = re.compile(r" *[1-9]\d*| *[^\d\s:：=].*")
_LABEL_FIRST = re.compile(rf"\D*(?:{_PASSED}|{_FAILED}|total)", re.I)
_SUMMARY_WORDS = re.compile(rf"{_FILLER}|[\W\d_]", re.I)
_NAMES_A_RUN = re.compile(_ABOUT_A_RUN, re.I)
_EXPECTED = re.compile(r"expect|预期|期望", re.I)
_QUOTES_A_TAG = re.compile(r"(?:expect(?:s|ed)?|预期|期望|got|actual|实际)[ :：=]{0,3}$", re.I)
_LEGEND = re.compile(rf"{TAG.pattern} */ *{TAG.pattern}")
_ENDS_IN_FAILURE = re.compile(r"(?<![\w/])FAIL(?:ED)?\W*$|^\W*FAIL(?:ED)?(?![\w/])")
_WHOLE_TEST = re.compile(r"\W*(?:(?:test|测试) ?(?:(pass(?:ed)?|通过)|fail(?:ed)?|失败))\W*", re.I)
# What a script that compares two files prints. Some report single errors that they then tolerate.
_SCRIPT_FAILED = re.compile(r"\bfail|result error|not pass|失败|[不未]通过|不一致", re.I)
_SCRIPT_PASSED = re.compile(r"\bpass(?:ed)?\b|通过|一致", re.I)
STATUSES = {
    "161001": "a required argument was a null pointer",
    "161002": "an argument was invalid: check dtypes, shapes and attributes",
    "361001": "a call into the device runtime failed",
    "561002": "tiling failed for this shape and dtype",
    "561003": "no kernel was found for this SoC and dtype; is the package installed?",
    "561103": "an internal step returned null, often for a dtype that it does not support",
    "507018": "an AI CPU kernel failed; some shared servers give this for every AI CPU call",
    "507035": "a vector core failed; this has been seen with the patch, on broadcast inputs",
}


@dataclass(frozen=True)
class Summary:
    passed: int
    failed: int


def case_name(before: str, after: str, title: str) -> str:
    """From the text around a verdict's tag, which may be mere figures, a status or "result:"."""
    before = before.strip()
    if _NO_NAME.sub("", before):
        return before
    if title:
        return title
    if not after or (before and after.isdigit()):
        return before
    figures = MAX_ERROR.search(after)
    return (figures and after[: figures.start()].strip(" ,，(（")) or after


def statements(line: str) -> list[str]:
    """A line, cut so that each verdict stands alone: a test may have left out a newline."""
    line = _LEGEND.sub("", line)  # As in "each case prints [PASS]/[FAIL]".
    tags = list(TAG.finditer(line))
    if len(tags) < 2 or summary_in(line[:MAX_LINE_CHARACTERS]):
        return [line]
    names_come_first = not line[tags[-1].end() :].strip()
    cuts = [
        one.end() if names_come_first else following.start()
        for one, following in itertools.pairwise(tags)
        if not _QUOTES_A_TAG.search(line, one.end(), following.start())
    ]
    return [line[start:end] for start, end in itertools.pairwise([0, *cuts, len(line)])]


def summary_in(line: str) -> Summary | None:
    """What "[PASS]: 6, [FAIL]: 3", "6 passed, 3 failed" or "TOTAL FAILED = 3" counts."""
    if whole := _WHOLE_TEST.fullmatch(line):
        return Summary(1, 0) if whole[1] else Summary(0, 1)
    tag = TAG.match(line)
    if tag and _NAME_OF_A_CASE.fullmatch(line, tag.end()):
        return None
    after, before = _counts(_COUNTS_AFTER, line), _counts(_COUNTS_BEFORE, line)
    if after == before == (None, None):
        return None
    # In "6 passed 3 failed" the 3 also follows a label. The reading with more counts wins, and
    # else the one that the line starts with.
    readings = (after, before) if _LABEL_FIRST.match(line) else (before, after)
    passed, failed = min(readings, key=lambda counts: counts.count(None))
    only_counts = not _SUMMARY_WORDS.sub("", line)
    both = passed is not None and failed is not None
    if only_counts or (both and _NAMES_A_RUN.search(line)):
        return Summary(passed or 0, failed or 0)
    return None


def script_verdict(lines: Sequence[str]) -> tuple[Verdict | None, str]:
    """With the line that gives it. A failure anywhere outweighs a pass."""
    found: dict[Verdict | None, str] = {}
    for line in (line[:MAX_LINE_CHARACTERS] for line in lines):
        summary = summary_in(line)
        if summary.failed if summary else _SCRIPT_FAILED.search(line):
            return "FAIL", line
        if summary.passed if summary else _SCRIPT_PASSED.search(line):
            found["PASS"] = line
        elif line.startswith("[ERROR]"):
            found.setdefault("FAIL", line)
    verdict: Verdict | None = "PASS" if "PASS" in found else next(iter(found), None)
    return verdict, found.get(verdict, "")


def admits_failure(line: str) -> bool:
    """As in "case 3 ... FAIL" or "Some tests FAILED!", which a [FAIL] may well repeat."""
    return bool(_ENDS_IN_FAILURE.search(line)) and not _EXPECTED.search(line)


def _counts(forms: list[re.Pattern[str]], line: str) -> tuple[int | None, ...]:
    found = (form.search(line) for form in forms)
    return tuple(int(match[1]) if match else None for match in found)


def statuses_in(text: str) -> list[str]:
    numbers = set(re.findall(r"(?<![\d.])\d{6}(?!\.?\d)", text))
    return [code for code in STATUSES if code in numbers]
