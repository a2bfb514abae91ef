"""Reading verdicts out of what test programs print, in bounded memory."""

import re
from collections import Counter
from dataclasses import dataclass, field

from opcov.records.runs import CaseResult, Verdict
from opcov.supervision import forms
from opcov.supervision.statuses import STATUSES, statuses_in
from opcov.support.logs import output_text

MAX_KEPT_RESULTS = 50_000
_MAX_LINE_CHARACTERS = 600
_MAX_KERNELS = 100
_ENDING_BYTES = 2000
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_STAMP = re.compile(r"^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] ")
_STARTED = "[opcov] started "  # From rescue.cpp.
_NOT_MODELLED = "[opcov] not modelled: "  # From the host runtime.


@dataclass
class _Heading:
    number: int | None
    name: str
    groups: bool
    """Whether several verdicts may follow it."""
    judged: bool = False
    error: str = ""
    kernel: str | None = None
    """An unmodelled kernel that was launched under it."""


@dataclass
class _Program:
    name: str = "the test"
    printed: Counter[Verdict] = field(default_factory=Counter)
    """Its own verdicts, before any became UNVERIFIED."""
    heading: _Heading | None = None
    unjudged_kernel: str | None = None
    """An unmodelled kernel that was launched since the last verdict."""
    any_kernel: str | None = None
    claimed: dict[Verdict, tuple[int, str]] = field(default_factory=dict)
    """The highest count that a summary gave, with its line."""
    listing_failures: bool = False

    def claim(self, verdict: Verdict, count: int, line: str) -> None:
        if count > self.claimed.get(verdict, (0, ""))[0]:
            self.claimed[verdict] = (count, line)


class OutputReader:
    """Call `feed` with whole lines, and `finish` after the last."""

    def __init__(self) -> None:
        self.tally: Counter[Verdict] = Counter()
        self.results: list[CaseResult] = []
        self.last_case: tuple[int | None, str] | None = None
        self.unmodelled: set[str] = set()
        self._program = _Program()
        self._ending = b""

    @property
    def ending(self) -> str:
        return self._ending.decode(errors="replace")

    def feed(self, block: bytes) -> None:
        block = _COLOUR.sub(b"", block)
        self._ending = (self._ending + block[-_ENDING_BYTES:])[-_ENDING_BYTES:]
        end = 0
        while mark := forms.MARK.search(block, end):
            start = block.rfind(b"\n", 0, mark.start()) + 1
            end = block.find(b"\n", mark.end()) + 1 or len(block)
            self._read(_shortened(output_text(block[start:end])))

    def finish(self, status: int = 0, *, stopped: bool = False) -> bool:
        """True if unverified cases alone account for the last program's exit `status`."""
        program = self._program
        codes = {int(code) % 256 for code in STATUSES}
        # A refusal that a verdict has already judged does not explain the status a second time.
        judged = program.printed and not program.unjudged_kernel
        refused = status in codes or bool(status and not judged and statuses_in(self.ending))
        self._end_program(completed=not (stopped or refused))
        return bool(status and program.any_kernel and not (stopped or refused))

    def _read(self, line: str) -> None:
        program = self._program
        if line.startswith(_STARTED):
            self._end_program(completed=True)
            self._program, self.last_case = _Program(line.removeprefix(_STARTED)), None
        elif line.startswith(_NOT_MODELLED):
            self._launch(line.removeprefix(_NOT_MODELLED))
        elif forms.RUNTIME_LOG.match(line) or forms.is_legend(line):
            pass
        elif heading := forms.HEADING.match(forms.TAG.split(line, 1)[0]):
            self._open(heading)
            self._read_verdict(line)
        elif summary := forms.summary_in(line):
            program.listing_failures = "listed below" in line
            program.claim("PASS", summary.passed, line)
            program.claim("FAIL", summary.failed, line)
        elif forms.TAG.search(line):
            self._read_verdict(line)
        elif forms.admits_failure(line):
            program.claim("FAIL", 1, line)
        elif program.heading and line.startswith("Max error"):
            program.heading.error = line

    def _launch(self, kernel: str) -> None:
        program = self._program
        program.unjudged_kernel = program.any_kernel = kernel
        if program.heading and not program.heading.judged:
            program.heading.kernel = kernel
        if len(self.unmodelled) < _MAX_KERNELS:
            self.unmodelled.add(kernel)

    def _open(self, heading: re.Match[str]) -> None:
        # Many programs print a case's heading after its launch, so the kernel stays unjudged,
        # unless it was launched under an earlier heading that got no verdict.
        earlier = self._program.heading
        if earlier and earlier.kernel and not earlier.judged:
            self._record_unjudged()
        number = int(heading["number"]) if heading["number"] else None
        self._program.heading = _Heading(number, heading["name"].strip(), bool(heading["group"]))
        self.last_case = (number, self._program.heading.name)

    def _read_verdict(self, line: str) -> None:
        program, tag = self._program, forms.TAG.search(line)
        if tag is None or program.listing_failures:
            return
        verdict, detail = forms.verdict_of(tag), line[tag.end() :].strip().lstrip(":： ")
        number, name, kernel = None, _own_name(line[: tag.start()], detail), program.unjudged_kernel
        if heading := program.heading:
            number, detail = heading.number, detail or heading.error
            name = f"{heading.name}: {name}" if heading.judged and name else heading.name
            kernel = heading.kernel = kernel or heading.kernel
            heading.judged, heading.error = True, ""
            program.heading = heading if heading.groups else None
        program.printed[verdict] += 1
        program.unjudged_kernel = None
        if kernel and verdict != "PLAN" and not (verdict != "PASS" and statuses_in(line)):
            verdict, detail = "UNVERIFIED", _why_unverified(kernel)
        self._record(CaseResult(number=number, name=name, verdict=verdict, detail=detail))

    def _end_program(self, *, completed: bool) -> None:
        program = self._program
        for verdict, (count, line) in program.claimed.items():
            shown = program.printed[verdict]
            # A summary may count checks, not cases, so only failures add to those shown.
            if count > shown and (verdict == "FAIL" or not shown):
                self._record_unnamed(verdict, line, count - shown)
        waiting = program.heading and not program.heading.judged
        if completed and program.unjudged_kernel and (waiting or not program.printed):
            self._record_unjudged()
        self._program = _Program()

    def _record_unnamed(self, verdict: Verdict, line: str, count: int) -> None:
        program = self._program
        program.printed[verdict] += count
        if program.any_kernel and not statuses_in(line):
            verdict, line = "UNVERIFIED", _why_unverified(program.any_kernel)
            program.unjudged_kernel = None
        self._record(
            CaseResult(number=None, name=program.name, verdict=verdict, detail=line), count
        )

    def _record_unjudged(self) -> None:
        program = self._program
        heading = program.heading or _Heading(None, program.name, groups=False)
        detail = _why_unverified(program.unjudged_kernel)
        self._record(
            CaseResult(
                number=heading.number, name=heading.name, verdict="UNVERIFIED", detail=detail
            )
        )
        program.unjudged_kernel = None

    def _record(self, result: CaseResult, count: int = 1) -> None:
        # Failures get room of their own, so that a flood of passes cannot push them out.
        if self.tally[result.verdict] < MAX_KEPT_RESULTS // (1 if result.verdict == "PASS" else 5):
            self.results.append(result)
        self.tally[result.verdict] += count


def _own_name(before: str, after: str) -> str:
    """Most names follow the tag, but not in "x [FAIL]: 561103"."""
    return after if after and not (before.strip() and after.isdigit()) else before.strip()


def _why_unverified(kernel: str | None) -> str:
    return f"launched {kernel}, which has no model"


def _shortened(line: str) -> str:
    """A long line keeps its start and its first tag."""
    if len(line) > _MAX_LINE_CHARACTERS:
        tag, half = forms.TAG.search(line), _MAX_LINE_CHARACTERS // 2
        cut = tag.start() if tag else len(line)
        line = line[: min(cut, half)] + line[cut : cut + half]
    return _STAMP.sub("", line).strip()
