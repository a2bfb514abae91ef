"""What a gtest program reports: its XML at the end, and its progress on the console."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from opcov.records.runs import CaseResult, Verdict
from opcov.support.logs import output_text

_MAX_DETAIL = 2000
_PROGRESS = re.compile(
    rb"\[ RUN      \] (?P<case>.*)|\[ +(?P<end>OK|FAILED|SKIPPED) +\] (?P<ended>.*)"
    rb"|\[-{10}\] \d+ tests? from (?P<suite>.*?)(?:, where TypeParam = .*| \(\d+ ms total\))?\n"
    # From the host runtime.
    rb"|\[opcov\] (?:(?P<stand_in>stand-in tiler)|not modelled: (?P<unmodelled>.+))"
)
_ENDINGS: dict[bytes, Verdict] = {b"OK": "PASS", b"FAILED": "FAIL", b"SKIPPED": "SKIP"}


class Progress:
    """How far one start of a program got. Names are bytes, as a filter must repeat them."""

    def __init__(self) -> None:
        self.finished: dict[bytes, Verdict] = {}
        self.running: bytes | None = None
        self.suite: bytes | None = None
        self.used_stand_in: set[str] = set()
        self.unmodelled: dict[str, str] = {}
        """For a case, the function that it called and `host` lacks."""

    def feed(self, block: bytes) -> None:
        for step in _PROGRESS.finditer(block):
            if step["case"]:
                self.running = step["case"]
            elif step["suite"]:
                self.suite = step["suite"]
            elif self.running and step["stand_in"]:
                self.used_stand_in.add(case_name(self.running))
            elif self.running and step["unmodelled"]:
                self.unmodelled[case_name(self.running)] = output_text(step["unmodelled"])
            elif self.running and (step["ended"] or b"").startswith(self.running):
                self.finished[self.running], self.running = _ENDINGS[step["end"]], None


def case_name(printed: bytes) -> str:
    """As the XML has it, which holds no control characters."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", output_text(printed))


def read_report(path: Path) -> list[CaseResult] | None:
    """None unless the program wrote all of it."""
    try:
        # gtest declares UTF-8, but copies whatever bytes a name or a message holds.
        text = "\n".join(map(case_name, path.read_bytes().split(b"\n")))
        return list(_results(ElementTree.fromstring(text)))
    except (FileNotFoundError, ElementTree.ParseError):
        return None


def _results(report: ElementTree.Element) -> Iterator[CaseResult]:
    for suite in report.iter("testsuite"):
        for case in suite.iter("testcase"):
            verdict: Verdict = "PASS"
            messages = case.findall("failure")
            if messages:
                verdict = "FAIL"
            elif case.get("result") in ("skipped", "suppressed"):
                verdict, messages = "SKIP", case.findall("skipped")
            detail = "\n".join(message.get("message", "").strip() for message in messages)
            yield CaseResult(
                number=None,
                name=f"{suite.get('name')}.{case.get('name') or '(set-up or tear-down)'}",
                verdict=verdict,
                detail="disabled" if case.get("status") == "notrun" else detail[:_MAX_DETAIL],
                seconds=float(case.get("time", 0)),
            )
