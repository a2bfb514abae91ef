"""Reading verdicts out of what test programs print, in bounded memory."""

import re
from collections import Counter
from dataclasses import dataclass, field

from opcov.records.findings import FINDING_MARK, MATCH, UNCHECKED, VALUES_MARK, Finding
from opcov.records.runs import CaseResult, Verdict
from opcov.supervision import forms
from opcov.supervision.launches import LaunchLog
from opcov.supervision.messages import add_errors
from opcov.support.logs import output_text

MAX_KEPT_RESULTS = 50_000
_MAX_KERNELS = 100
_ENDING_BYTES = 2000
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_STAMP = re.compile(r"^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] ")
_STARTED = "[opcov] started "  # From rescue.cpp.
_EXAMPLE = "[opcov] example "  # From host's driver, as is the next.
_EXITED = re.compile(r"\[opcov\] exited (\d{1,3})")
_NOT_MODELLED = "[opcov] not modelled: "  # From the host runtime, as is the next.
_READ = "[opcov] read the output of "
_TILING = "[opcov] tiling of "
_MOST_TILINGS = 20
_NO_REFERENCE = "no reference checks the values"  # From generated tests and rows.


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
    read: bool = False
    """Whether that kernel's output was read."""
    ran_kernel: bool = False
    """A real kernel was launched under it, and there is something to say of that."""


@dataclass
class _Program:
    name: str = "the test"
    example: str = ""
    printed: Counter[Verdict] = field(default_factory=Counter)
    """Its own verdicts, before any became UNVERIFIED."""
    heading: _Heading | None = None
    title: str = ""
    unjudged_kernel: str | None = None
    """An unmodelled kernel that was launched since the last verdict."""
    any_kernel: str | None = None
    unjudged_read: bool = False
    """Whether such a kernel's output was read since the last verdict."""
    reads: int = 0
    """Of such outputs. Each can account for one failure that only a summary counts."""
    excused_failures: int = 0
    claimed: dict[Verdict, tuple[int, str]] = field(default_factory=dict)
    """The highest count that a summary gave, with its line."""
    listing_failures: bool = False
    findings: dict[str, Finding] = field(default_factory=dict)
    """Those since the last verdict, by signature."""
    values: str = ""
    """What the golden said of the launches since the last verdict: a match only if all were."""
    errors: list[str] = field(default_factory=list)
    """Those that were logged since the last verdict, as are the next."""
    tilings: list[str] = field(default_factory=list)

    def claim(self, verdict: Verdict, count: int, line: str) -> None:
        if count > self.claimed.get(verdict, (0, ""))[0]:
            self.claimed[verdict] = (count, line)

    def excuses(self, status: int, ending: str) -> bool:
        """Whether `status` is what a test returns for wrong values, and these had no model."""
        if status not in (1, 255, self.printed["FAIL"] % 256):
            return False
        if self.unjudged_kernel and forms.statuses_in(ending):
            return False  # A call was refused, and no verdict has judged that.
        return bool(self.excused_failures or (self.unjudged_kernel and self.unjudged_read))


@dataclass(frozen=True)
class BadExit:
    """A program's exit status that is not 0, and that no unverified case accounts for."""

    example: str
    status: int
    ending: str
    errors: tuple[str, ...]


class OutputReader:
    """Call `feed` with whole lines, and `finish` after the last."""

    def __init__(self, launches: LaunchLog | None = None) -> None:
        self._launches = launches or LaunchLog()
        self._findings_met: set[str] = set()
        self._kept_for_findings = 0
        self.tally: Counter[Verdict] = Counter()
        self.results: list[CaseResult] = []
        self.last_case: tuple[int | None, str] | None = None
        self.unmodelled: set[str] = set()
        self.bad_exits: list[BadExit] = []
        self.verified = 0
        self.unchecked: Counter[str] = Counter()
        """Launches of a real kernel that no golden checked, by the reason."""
        self._example = ""
        self._program = _Program()
        self._exited = self._any_status_excused = False
        self._ending = b""

    def feed(self, block: bytes) -> None:
        block = _COLOUR.sub(b"", block)
        end = 0
        while mark := forms.MARK.search(block, end):
            start = block.rfind(b"\n", 0, mark.start()) + 1
            before, end = end, block.find(b"\n", mark.end()) + 1 or len(block)
            self._remember(block[before:end])
            line, _, finding = output_text(block[start:end]).partition(FINDING_MARK)
            if finding:
                self._note_finding(finding.partition(":")[0])
            line, _, values = line.partition(VALUES_MARK)
            if values:
                self._note_values(values.strip())
            line, _, tiling = line.partition(_TILING)
            if tiling and len(self._program.tilings) < _MOST_TILINGS:
                self._program.tilings.append(tiling.strip())
            for statement in forms.statements(line):
                self._read(_shortened(statement))
        self._remember(block[end:])

    def finish(self, status: int = 0, *, stopped: bool = False) -> bool:
        """True if unverified cases alone account for the driver's exit `status`."""
        if not self._exited:
            self._end_program(status, stopped=stopped)
        # A test may have sent its output elsewhere.
        for unmet in self._launches.findings().keys() - self._findings_met:
            self._note_finding(unmet)
        self._record_findings()
        return bool(status) and self._any_status_excused and not (self.bad_exits or stopped)

    def _remember(self, text: bytes) -> None:
        add_errors(self._program.errors, text)
        self._ending = (self._ending + text[-_ENDING_BYTES:])[-_ENDING_BYTES:]

    def _read(self, line: str) -> None:
        program = self._program
        if line.startswith(_STARTED):
            self._end_program(0)
            self._program = _Program(line.removeprefix(_STARTED), self._example)
            self.last_case, self._exited, self._ending = None, False, b""
        elif line.startswith(_EXAMPLE):
            self._example = line.removeprefix(_EXAMPLE)
        elif exited := _EXITED.fullmatch(line):
            self._end_program(int(exited[1]))
            self._exited = True
        elif line.startswith(_NOT_MODELLED):
            self._launch(line.removeprefix(_NOT_MODELLED))
        elif line.startswith(_READ):
            program.unjudged_read, program.reads = True, program.reads + 1
        elif forms.RUNTIME_LOG.match(line):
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
        elif title := forms.TITLE.match(line):
            program.title = title[1]

    def _launch(self, kernel: str) -> None:
        program = self._program
        program.unjudged_kernel = program.any_kernel = kernel
        if program.heading and not program.heading.judged:
            program.heading.kernel = kernel
        if len(self.unmodelled) < _MAX_KERNELS:
            self.unmodelled.add(kernel)

    def _note_finding(self, finding_id: str) -> None:
        program, finding = self._program, self._launches.findings().get(finding_id)
        self._findings_met.add(finding_id)
        if finding:
            program.findings.setdefault(finding.signature, finding)
            if program.heading:
                program.heading.ran_kernel = True

    def _note_values(self, said: str) -> None:
        program = self._program
        if program.values in ("", MATCH):
            program.values = said
        if program.heading:
            program.heading.ran_kernel = True
        if said.startswith(UNCHECKED) and len(self.unchecked) < _MAX_KERNELS:
            self.unchecked[said.removeprefix(UNCHECKED)] += 1

    def _record_findings(self, *, or_values: bool = False) -> None:
        """Those that no verdict follows make a case of their own, as does a golden's word."""
        program = self._program
        if program.findings or (or_values and program.values):
            heading = program.heading or _Heading(None, program.name, groups=False)
            verdict, detail = self._by_golden() if or_values else ("UNVERIFIED", "no verdict")
            self._record(heading.number, heading.name, verdict, detail, printed="PASS")

    def _by_golden(self) -> tuple[Verdict, str]:
        """For a case that judges nothing itself."""
        said = self._program.values
        if said == MATCH:
            return "PASS", "matches the golden"
        if said.startswith(UNCHECKED):
            return "UNVERIFIED", f"the kernel ran, with no reference: {said[len(UNCHECKED) :]}"
        return "UNVERIFIED", "differs from the golden" if said else "no verdict"

    def _open(self, heading: re.Match[str]) -> None:
        # Many programs print a case's heading after its launch, so the kernel stays unjudged,
        # unless it was launched under an earlier heading that got no verdict.
        earlier = self._program.heading
        if earlier and earlier.kernel and not earlier.judged:
            self._record_unjudged("UNVERIFIED")
        if earlier and earlier.ran_kernel and not earlier.judged:
            self._record_findings(or_values=True)
        number = int(heading["number"]) if heading["number"] else None
        self._program.heading = _Heading(number, heading["name"].strip(), bool(heading["group"]))
        self.last_case = (number, self._program.heading.name)

    def _read_verdict(self, line: str) -> None:
        program, tag = self._program, forms.TAG.search(line)
        if tag is None or program.listing_failures:
            return
        verdict, detail = forms.VERDICTS[tag[1].upper()], line[tag.end() :].strip().lstrip(":： ")
        name, program.title = forms.case_name(line[: tag.start()], detail, program.title), ""
        number, kernel, read = None, program.unjudged_kernel, program.unjudged_read
        if heading := program.heading:
            read = heading.read = read or heading.read
            number, detail = heading.number, detail or heading.error
            name = f"{heading.name}: {name}" if heading.judged and name else heading.name
            kernel = heading.kernel = kernel or heading.kernel
            heading.judged, heading.error = True, ""
            program.heading = heading if heading.groups else None
        program.printed[verdict] += 1
        program.unjudged_kernel, program.unjudged_read = None, False
        refused = verdict != "PASS" and forms.statuses_in(line)
        # A case that failed without looking at the kernel's output would fail on a device too.
        if kernel and verdict != "PLAN" and not refused and (read or verdict != "FAIL"):
            self._record_unverified(number, name, verdict, kernel)
        elif verdict == "UNVERIFIED" and program.values and detail.endswith(_NO_REFERENCE):
            self._record(number, name, *self._by_golden())
        else:
            self._record(number, name, verdict, detail)

    def _end_program(self, status: int, *, stopped: bool = False) -> None:
        program, ending = self._program, self._ending.decode(errors="replace")
        for verdict, (count, line) in program.claimed.items():
            shown = program.printed[verdict]
            # A summary may count checks, not cases, so only failures add to those shown.
            if count > shown and (verdict == "FAIL" or not shown):
                self._record_unnamed(verdict, line, count - shown)
        excused = bool(status) and not stopped and program.excuses(status, ending)
        self._any_status_excused |= excused
        waiting = (program.heading and not program.heading.judged) or not program.printed
        silent_failure = excused and not program.excused_failures
        if status and not (excused or stopped):
            self.bad_exits.append(BadExit(program.example, status, ending, tuple(program.errors)))
        elif program.unjudged_kernel and not stopped and (waiting or silent_failure):
            self._record_unjudged("FAIL" if silent_failure else "PASS")
        self._record_findings(or_values=bool(waiting) and not (status or stopped))
        self._program = _Program()

    def _record_unnamed(self, verdict: Verdict, line: str, count: int) -> None:
        program, unverified = self._program, 0
        program.printed[verdict] += count
        if program.any_kernel and not forms.statuses_in(line):
            most = program.reads - program.excused_failures if verdict == "FAIL" else count
            unverified = max(0, min(count, most))
            self._record_unverified(None, program.name, verdict, program.any_kernel, unverified)
            program.unjudged_kernel = None
        self._record(None, program.name, verdict, line, count - unverified)

    def _record_unjudged(self, printed: Verdict) -> None:
        program = self._program
        heading = program.heading or _Heading(None, program.name, groups=False)
        self._record_unverified(heading.number, heading.name, printed, program.unjudged_kernel)
        program.unjudged_kernel, program.unjudged_read = None, False

    def _record_unverified(
        self, number: int | None, name: str, printed: Verdict, kernel: str | None, count: int = 1
    ) -> None:
        if printed == "FAIL":
            self._program.excused_failures += count
        reason = self._launches.why_unverified(kernel or "")
        why = f"whose kernel gave no values: {reason}" if reason else "which has no model"
        detail = f"launched {kernel}, {why}"
        self._record(number, name, "UNVERIFIED", detail, count, printed)

    def _record(
        self,
        number: int | None,
        name: str,
        verdict: Verdict,
        detail: str,
        count: int = 1,
        printed: Verdict | None = None,
    ) -> None:
        # Failures get room of their own, so that a flood of passes cannot push them out.
        room = MAX_KEPT_RESULTS // (1 if verdict == "PASS" else 5)
        findings = self._program.findings
        verified = bool(count) and verdict == "PASS" and self._program.values == MATCH
        self.verified += count if verified else 0
        if count:
            self._program.values = ""
        if count and (self.tally[verdict] < room or (findings and self._kept_for_findings < room)):
            self._kept_for_findings += bool(findings)
            result = CaseResult(
                number=number,
                name=name,
                verdict=verdict,
                detail=detail,
                printed=printed,
                example=self._program.example,
                verified=verified,
                findings=tuple(findings.values()),
                errors=tuple(self._program.errors) if verdict == "FAIL" else (),
                tilings=tuple(self._program.tilings),
            )
            findings.clear()
            self.results.append(result)
        if count:
            self._program.errors, self._program.tilings = [], []
        self.tally[verdict] += count


def _shortened(line: str) -> str:
    """A long line keeps its start and its first tag."""
    if len(line) > forms.MAX_LINE_CHARACTERS:
        tag, half = forms.TAG.search(line), forms.MAX_LINE_CHARACTERS // 2
        cut = tag.start() if tag else len(line)
        line = line[: min(cut, half)] + line[cut : cut + half]
    return _STAMP.sub("", line).strip()
