"""Running gtests that are not in the checkout yet, after the operator's own, in its unit build."""

import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from opcov.checkout.build_inputs import read_by_compiler
from opcov.coverage.graphs import read_graphs
from opcov.gtests.drafts import Answer
from opcov.records.runs import CaseResult
from opcov.search.goals import Goals
from opcov.stages import build_tree
from opcov.stages.build import build, require_build
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.logs import output_text
from opcov.support.process import Command, capture
from opcov.targets.host.target import HostTarget

_ANSWER = re.compile(r"(?m)^\[opcov\] answer (.*)$")
_ERROR = re.compile(r"(?m)^\[ERROR\] OP\(host\): (?:\[[^\]]*\])+ (.*)$")
_NOT_MODELLED = re.compile(r"\[opcov\] not modelled: (.+)")
_SIZE_QUERY = re.compile(r"AscendC::Get\w*Tmp")
_STAND_IN = "[opcov] stand-in tiler"
STAND_IN = "it reaches the stand-in for atvoss; name a checkout of opbase with --opbase"


class Recorder:
    def __init__(self, ws: Workspace, folder: Path) -> None:
        assert isinstance(ws.target, HostTarget)
        switches = {**ws.target.switches, "ASCEND_SLOG_PRINT_TO_STDOUT": "1"}
        self._ws, self.folder = replace(ws, target=replace(ws.target, switches=switches)), folder

    def run(self, files: Mapping[str, str]) -> tuple[CaseResult, ...]:
        """`files` has each one's name and text."""
        for name, text in files.items():
            storage.write_atomically(self.folder / name, text)
        added = tuple(self.folder / name for name in files)
        self._ws = ws = replace(self._ws, job=self._ws.job.replace(added_tests=added))
        build(ws)
        suite = suite_of(ws)
        with build_tree.fresh_counters(ws):
            return suite.execute(suite.subject(), ws.logs / "gtests").cases

    def goals(self, others: Collection[str]) -> Goals:
        """Of the operator's sources, and of those `others` that are compiled with counters."""
        ws, objects = self._ws, require_build(self._ws).objects
        chosen = {path: objects[path] for path in suite_of(ws).scored_files()}
        for stem in objects.values():
            read = set(read_by_compiler(ws.build / f"{stem}.o.d", ws.build))
            for path in sorted(set(others) - chosen.keys()):
                if str(ws.root / path) in read and read_graphs(
                    ws.build / f"{stem}.gcno", [Path(path).name]
                ):
                    chosen[path] = stem
        return Goals(ws.build, chosen)

    def answer_in(self, folder: Path) -> Answer:
        """That of the probe which left this folder. A ValueError says why none is to be trusted."""
        log = folder / "log"
        text = output_text(log.read_bytes()) if log.exists() else ""
        if _STAND_IN in text:
            raise ValueError(STAND_IN)
        if lacking := _NOT_MODELLED.search(text):
            raise ValueError(f"it reaches {lacking[1]}, which `host` lacks")
        answer, error = _ANSWER.search(text), _ERROR.search(text)
        # Only a process that ends well saves its counters.
        if not (answer and any(folder.rglob("*.gcda"))):
            raise ValueError("it crashes or hangs there")
        status, *lists = answer[1].split(";")
        values = [list(map(int, words.split())) for words in lists]
        return Answer(int(status), values, error[1] if error else "", self._asks_for_sizes)

    @cached_property
    def _asks_for_sizes(self) -> bool:
        libraries = self._ws.build.glob("tests/ut/op_host/*.so")
        return bool(_SIZE_QUERY.search(capture(Command(["nm", "-DCu", *libraries])).stdout))

    def reached(self, goals: Goals) -> int:
        """By the last run, apart from its probes."""
        return goals.counted_in(self._ws.build)


@contextmanager
def open_recorder(ws: Workspace) -> Iterator[Recorder]:
    with tempfile.TemporaryDirectory(dir=ws.work) as folder:
        yield Recorder(ws, Path(folder))
