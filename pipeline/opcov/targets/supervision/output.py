"""Reading verdicts out of a test's output, in bounded memory."""

import re
from collections import Counter

from opcov.records.runs import CaseResult, Verdict

MAX_KEPT_RESULTS = 50_000
_MAX_LINE_BYTES = 600
_MAX_EXAMPLES = 1000

_TAG = r"\[ *(PASS|PASSED|FAIL|FAILED|XFAIL|PLAN|OK) *\]"
_VERDICTS: dict[str, Verdict] = {
    "PASS": "PASS",
    "PASSED": "PASS",
    "OK": "PASS",
    "FAIL": "FAIL",
    "FAILED": "FAIL",
    "XFAIL": "XFAIL",
    "PLAN": "PLAN",
}
# Each starts with a literal, which keeps the search through a gigabyte of logs quick.
_MARKS = [
    re.compile(pattern.encode())
    for pattern in (
        r"\[ *(?:PASS|FAIL|XFAIL|PLAN|OK *\]|RUN|CASE)",
        r"Test [Cc]ase",
        r"TEST CASE",
        r"测试用例",
        r"Start compile and run",
    )
]
_DECORATION = re.compile(r"^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] |\x1b\[[0-9;]*m")
_EXAMPLE = re.compile(r"Start compile and run examples? file: *(.+)")
_CASE = re.compile(
    r"^[\s=*#>-]*(?:(?:Test case|测试用例) *#?(\d+)? *[:：]|\[ *(?:RUN|CASE)[ \d]*\])\s*(.*)", re.I
)
# "[FAIL] 0", "[PASS]: 12, [FAIL]: 0" and "[ PASSED ] 3 tests." count cases; they are not cases.
_TALLY = re.compile(
    rf"{_TAG} *(?:[:：=] *\d+ *(?:$|[,，\[])|0 *(?:$|[,，\[])|\d+ tests?\b|/ *{_TAG})"
)
_SUMMARY = re.compile(r"^\W*(?:summary|total|汇总|总计)\b", re.I)


class OutputReader:
    def __init__(self) -> None:
        self.examples: list[str] = []
        self.tally: Counter[Verdict] = Counter()
        self.results: list[CaseResult] = []
        self.open_case: tuple[int | None, str] | None = None
        """The case that has started and has no verdict yet."""
        self.last_case: tuple[int | None, str] | None = None

    def feed(self, block: bytes) -> None:
        lines: dict[int, int] = {}
        for pattern in _MARKS:
            position = 0
            while mark := pattern.search(block, position):
                start = block.rfind(b"\n", 0, mark.start()) + 1
                lines[start] = min(mark.start(), lines.get(start, len(block)))
                position = block.find(b"\n", mark.end()) + 1 or len(block)
        for start, first_mark in sorted(lines.items()):
            end = block.find(b"\n", start) + 1 or len(block)
            self._read(_shortened(block[start:end], first_mark - start))

    def _read(self, line: str) -> None:
        if example := _EXAMPLE.match(line):
            if len(self.examples) < _MAX_EXAMPLES:
                self.examples.append(example[1])
            self.open_case = self.last_case = None
            return
        tags = list(re.finditer(_TAG, line))
        before = line[: tags[0].start()] if tags else line
        if case := _CASE.match(before):
            self.open_case = self.last_case = (int(case[1]) if case[1] else None, case[2].strip())
        if not tags or _TALLY.search(line) or (len(tags) > 1 and _SUMMARY.match(line)):
            return
        verdict, detail = _VERDICTS[tags[0][1]], line[tags[0].end() :].strip()
        number, name = self.open_case or (None, detail or before.strip())
        self.open_case = None
        self.tally[verdict] += 1
        # Failures get room of their own, so that a flood of passes cannot push them out.
        if self.tally[verdict] <= MAX_KEPT_RESULTS // (1 if verdict == "PASS" else 5):
            self.results.append(
                CaseResult(number=number, name=name, verdict=verdict, detail=detail)
            )


def _shortened(line: bytes, first_mark: int) -> str:
    """A long line keeps its start and its first tag."""
    if len(line) > _MAX_LINE_BYTES:
        tag = re.compile(_TAG.encode()).search(line, first_mark)
        cut = tag.start() if tag else len(line)
        line = line[: min(cut, _MAX_LINE_BYTES // 2)] + line[cut : cut + _MAX_LINE_BYTES // 2]
    return _DECORATION.sub("", line.decode(errors="replace")).strip()
