"""What a gtest program reports: its XML at the end, and its progress on the console."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from opcov.records.runs import Verdict
from opcov.supervision.messages import add_errors
from opcov.support.logs import output_text

MAX_DETAIL = 2000
DISABLED = "disabled"
SET_UP = "(set-up or tear-down)"
_MAX_MESSAGES = 100
_PROGRESS = re.compile(
    rb"\[ RUN      \] (?P<case>.*)|\[ +(?P<end>OK|FAILED|SKIPPED) +\] (?P<ended>.*)"
    rb"|\[-{10}\] \d+ tests? from (?P<suite>.*?)(?:, where TypeParam = .*| \(\d+ ms total\))?\n"
    rb"|\[-{10}\] (?P<environment>Global test environment)|\[={10}\]"
    rb"|(?m:^(?P<place>.*:\d+|unknown file): (?:(?P<failure>Failure)|Skipped)$)"
    # From the host runtime.
    rb"|\[opcov\] (?:(?P<stand_in>stand-in tiler)|not modelled: (?P<unmodelled>.+))"
)
_ENDINGS: dict[bytes, Verdict] = {b"OK": "PASS", b"FAILED": "FAIL", b"SKIPPED": "SKIP"}
_NEVER_STARTED = ("1970-01-01", "1969-12-31")  # gtest gives the time 0, in the local zone.


@dataclass
class GtestResult:
    """One case, as gtest itself judged it."""

    name: str
    verdict: Verdict = "FAIL"
    messages: list[str] = field(default_factory=list)
    seconds: float | None = None
    started: bool = True


@dataclass
class Gaps:
    """What a case met, of all that `host` lacks, before its first failure."""

    stand_in: bool = False
    unmodelled: str = ""


class Progress:
    """How far one start of a program got. Names are bytes, as a filter must repeat them."""

    def __init__(self) -> None:
        self.finished: dict[bytes, GtestResult] = {}
        self.running: bytes | None = None
        self.test_suite: bytes | None = None
        self.gaps: dict[str, Gaps] = {}
        self.errors: dict[str, list[str]] = {}
        """What the operator logged, by case."""
        self.fixtures: dict[str, GtestResult] = {}
        """Failures outside any case, by suite. The global environments have the name ""."""
        self._case = GtestResult("")
        self._open: list[str] | None = None
        """The messages whose last one is still being printed."""

    def feed(self, block: bytes) -> None:
        end = 0
        for step in _PROGRESS.finditer(block):
            self._read_text(block[end : step.start()])
            self._open, end = None, step.end()
            self._advance(step)
        self._read_text(block[end:])

    def _advance(self, step: re.Match[bytes]) -> None:
        if step["case"]:
            self.running, self._case = step["case"], GtestResult(case_name(step["case"]))
        elif step["suite"] or step["environment"]:
            self.test_suite = step["suite"]
        elif step["place"] and (self.running or step["failure"]):
            messages = (self._case if self.running else self._fixture()).messages
            if len(messages) < _MAX_MESSAGES:
                messages.append(_text(step["place"]))
                self._open = messages
        elif self.running and (step["ended"] or b"").startswith(self.running):
            self._case.verdict = _ENDINGS[step["end"]]
            self.finished[self.running], self.running = self._case, None
        elif self.running and not self._case.messages and (step["stand_in"] or step["unmodelled"]):
            gaps = self.gaps.setdefault(self._case.name, Gaps())
            gaps.stand_in |= bool(step["stand_in"])
            gaps.unmodelled = gaps.unmodelled or _text(step["unmodelled"] or b"")

    def _fixture(self) -> GtestResult:
        suite = case_name(self.test_suite or b"")
        return self.fixtures.setdefault(suite, GtestResult(f"{suite or 'Environment'}.{SET_UP}"))

    def _read_text(self, text: bytes) -> None:
        if self.running:
            add_errors(self.errors.setdefault(self._case.name, []), text)
        # The console does not mark a message's end, so what the test prints next is part of it.
        if self._open and len(self._open[-1]) < MAX_DETAIL:
            self._open[-1] += _text(text[:MAX_DETAIL])


def case_name(printed: bytes) -> str:
    """As the XML has it, which holds no control characters."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", output_text(printed))


def read_report(path: Path) -> list[GtestResult] | None:
    """None unless the program wrote all of it."""
    try:
        # gtest declares UTF-8, but copies whatever bytes a name or a message holds.
        return list(_cases(ElementTree.fromstring(path.read_bytes().decode("latin-1"))))
    except (FileNotFoundError, ElementTree.ParseError):
        return None


def _cases(report: ElementTree.Element) -> Iterator[GtestResult]:
    for suite in report.iter("testsuite"):
        # The nameless one is an environment's failure, which `Progress` has.
        for element in (case for case in suite.iter("testcase") if case.get("name")):
            case = GtestResult(f"{_attribute(suite, 'name')}.{_attribute(element, 'name')}", "PASS")
            case.seconds = float(element.get("time", 0))
            case.started = not element.get("timestamp", "").startswith(_NEVER_STARTED)
            messages = element.findall("failure")
            if messages:
                case.verdict = "FAIL"
            elif element.get("result") in ("skipped", "suppressed"):
                case.verdict, messages = "SKIP", element.findall("skipped")
            case.messages = [_attribute(message, "message") for message in messages]
            if element.get("status") == "notrun":
                case.messages, case.started = [DISABLED], False
            yield case


def _attribute(element: ElementTree.Element, name: str) -> str:
    return _text(element.get(name, "").encode("latin-1"))


def _text(printed: bytes) -> str:
    return "\n".join(map(case_name, printed.split(b"\n")))
