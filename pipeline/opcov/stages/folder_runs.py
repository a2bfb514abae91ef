"""Running a test that is a folder, in a copy: its script makes data, and another judges it."""

import re
import shutil
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opcov.projects.folder_tests import Call, FolderTest
from opcov.records.runs import CaseResult, TestOutcome, Verdict
from opcov.stages import calls, rows
from opcov.stages.workspace import Workspace
from opcov.supervision import forms
from opcov.supervision.execute import RUN_LOG, TestCall
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.support.logs import log_edges, output_text
from opcov.support.process import Command, capture, stream
from opcov.targets.target import FOLDER_TESTS

_SHOWN_BYTES = 1 << 18
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)")
_CAN_FAIL_SILENTLY = re.compile(rb"assert|exit\(|raise ")


def run_folder_tests(
    ws: Workspace, tests: Sequence[FolderTest], folder: Path, env: Mapping[str, str]
) -> list[TestOutcome]:
    python = ws.job.golden_python or _default_python()
    return [_Run(ws, test, folder, python, len(tests) == 1).outcome(env) for test in tests]


def folder_program(ws: Workspace, test: FolderTest, folder: Path) -> Command:
    """Ready to be started by hand, in a copy that has the test's data."""
    program = _Run(ws, test, folder, ws.job.golden_python or _default_python()).prepared()
    if isinstance(program, str):
        raise OpcovError(program, f"Its output is in {folder / RUN_LOG}.")
    return program


def _default_python() -> str:
    python = shutil.which("python3")
    return (
        python
        if python and not capture(Command([python, "-c", "import numpy"])).status
        else sys.executable
    )


@dataclass(frozen=True)
class _Said:
    status: int
    lines: list[str]

    @property
    def last(self) -> str:
        return self.lines[-1][: forms.MAX_LINE_CHARACTERS] if self.lines else "nothing"


@dataclass(frozen=True)
class _Run:
    ws: Workspace
    test: FolderTest
    run: Path
    python: str
    alone: bool = True

    def prepared(self) -> Command | str:
        """A text says why it cannot run."""
        ws, test = self.ws, self.test
        self._log(f"\n[opcov] {test.name}, in a copy of {test.folder}")
        try:
            program = ws.target.folder_program(test, ws.vendor, self._home, self._home)
        except OpcovError as error:
            if self.alone:
                raise
            self._log(str(error))  # The other tests still run.
            return " ".join(line.strip(" |") for line in error.cause.splitlines()[:2])
        if problem := self._make_data():
            return problem
        storage.remove_tree(self._copy)
        shutil.copytree(self._data, self._copy)
        command = replace(program, cwd=self._copy / test.runs_in).with_flags(*test.arguments)
        return command.with_env(calls.test_environment(ws))

    def outcome(self, env: Mapping[str, str]) -> TestOutcome:
        ws, command, copy = self.ws, self.prepared(), self._copy
        if isinstance(command, str):
            return rows.with_cases(TestOutcome(), [self._case("FAIL", command)])
        call = TestCall(command, ws.job.timeout, ws.vendor, announces_examples=False)
        outcome = calls.supervise(ws, call, self._home / "logs", env)
        rows.add_logs(self._home / "logs", self.run)
        case = self._judged(outcome, copy).replace(
            findings=tuple(finding for one in outcome.cases for finding in one.findings),
            stopped=outcome.stop is not None,
            frames=outcome.stop.frames if outcome.stop else (),
            errors=tuple(error for one in outcome.cases for error in one.errors),
            tilings=tuple(tiling for one in outcome.cases for tiling in one.tilings),
            seconds=outcome.seconds,
        )
        storage.remove_tree(copy)
        return rows.with_cases(outcome, [case])

    def _judged(self, outcome: TestOutcome, copy: Path) -> CaseResult:
        if outcome.stop:
            return self._case("FAIL", outcome.stop.description)
        if failed := next((one for one in outcome.cases if one.verdict == "FAIL"), None):
            return self._case("FAIL", failed.detail)
        if not outcome.ok:
            return self._case("FAIL", f"The program exited with status {outcome.exit_status}.")
        # No script is asked about the output of a kernel that did not run.
        if unrun := next(
            (one for one in outcome.cases if one.detail.startswith("launched ")), None
        ):
            return self._case("UNVERIFIED", unrun.detail).replace(printed=unrun.printed)
        judged = [self._verdict(call, copy) for call in self._judges(copy)]
        judged = judged or [self._case(one.verdict, one.detail) for one in outcome.cases]
        worst_first = sorted(judged, key=lambda one: (one.verdict != "FAIL", one.verdict == "PASS"))
        return next(iter(worst_first), None) or self._case("UNVERIFIED", "no verdict")

    def _judges(self, copy: Path) -> list[Call]:
        """A script that needs arguments, and has no run.sh to give them, gets the usual ones."""
        outputs, goldens = (
            sorted(str(path.relative_to(copy)) for path in copy.glob(f"output/{name}*.bin"))
            for name in ("output", "golden")
        )
        judges: list[Call] = []
        for script, *words in self.test.judges:
            wants_files = not words and b"argv[" in (copy / script).read_bytes()
            pairs = list(zip(outputs, goldens, strict=False)) if wants_files else []
            judges += [(script, *pair) for pair in pairs] or [(script, *words)]
        return judges

    def _verdict(self, call: Call, copy: Path) -> CaseResult:
        said, name = self._script(call, copy), Path(call[0]).name
        verdict, line = forms.script_verdict(said.lines)
        if said.status:
            return self._case("FAIL", f"{name}: {line if verdict == 'FAIL' else said.last}")
        if verdict:
            return self._case(verdict, f"{name}: {line}")
        if not said.lines and _CAN_FAIL_SILENTLY.search((copy / call[0]).read_bytes()):
            return self._case("PASS", f"{name} exited with 0")
        return self._case("UNVERIFIED", f"{name} gave no verdict. It last printed: {said.last}")

    def _make_data(self) -> str | None:
        """Returns why it could not. The data is kept while the test's files stay the same."""
        test, stamp = self.test, self._home / "data.sha256"
        files = [(path, storage.file_digest(path)) for path in test.files]
        key = storage.digest(ascii((files, test.makers, self.python)).encode())
        if stamp.exists() and stamp.read_text() == key:
            return None
        stamp.unlink(missing_ok=True)
        storage.remove_tree(self._data)
        for name in ("input", "output"):
            (self._data / name).mkdir(parents=True)
        for path in test.files:
            storage.write_atomically(self._data / path.relative_to(test.folder), path.read_bytes())
        for call in test.makers:
            if (said := self._script(call, self._data)).status:
                return f"{Path(call[0]).name} made no data: {said.last}"
        stamp.write_text(key)
        return None

    def _script(self, call: Call, folder: Path) -> _Said:
        # Without the last, torch would load torch_npu.
        changes = {"PYTHONDONTWRITEBYTECODE": "1", "TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}
        changes["PYTHONIOENCODING"] = "utf-8"
        command = Command(
            [self.python, resources.PACKAGE / "stages/seeded.py", *call], folder, changes
        )
        logs, timeout = self._home / "logs", self.ws.job.timeout
        storage.remove_tree(logs)
        logs.mkdir()
        deadline = time.monotonic() + timeout
        done = stream(command, logs / RUN_LOG, should_stop=lambda: time.monotonic() > deadline)
        rows.add_logs(logs, self.run)
        printed = map(output_text, log_edges(logs / RUN_LOG, _SHOWN_BYTES).splitlines())
        said = _Said(done.status, [line.strip() for line in printed if line.strip()])
        if done.stopped:
            return _Said(1, [f"it did not finish in {timeout:g} s"])
        if said.status and (missing := _NO_MODULE.match(said.last)):
            raise OpcovError(
                f"{self.test.folder / call[0]} needs {missing[1]}, which {self.python} lacks.",
                "Install it there, or name another interpreter with --golden-python.",
            )
        return said

    def _log(self, text: str) -> None:
        with (self.run / RUN_LOG).open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{text}\n")

    def _case(self, verdict: Verdict, detail: str) -> CaseResult:
        return CaseResult(number=None, name=self.test.name, verdict=verdict, detail=detail)

    @property
    def _home(self) -> Path:
        place = storage.digest(ascii((self.test.folder, self.test.name)).encode())[:8]
        return self.ws.work / FOLDER_TESTS / place

    @property
    def _copy(self) -> Path:
        return self._home / "copy"

    @property
    def _data(self) -> Path:
        return self._home / "data"
