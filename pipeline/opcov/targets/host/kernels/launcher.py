"""Serves one test program: compiles the kernels that it launches, and words their findings.

kit/launcher/src/requests.cpp is the other end. goldens/server.py is the program, which runs in
the build's folder of kernels.
"""

import contextlib
import json
import os
import re
import socket
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pydantic

from opcov.records.findings import FINDING_MARK, Access, Finding
from opcov.support import locks
from opcov.support.errors import EXPECTED, explain
from opcov.targets.host.compiling import BuildError
from opcov.targets.host.kernels import library
from opcov.targets.host.kernels.binding import Combination, TensorType
from opcov.targets.host.kernels.diagnosis import CUBE, diagnose
from opcov.targets.host.kernels.package import Bound
from opcov.targets.host.kernels.reports import LaunchReport, MachineFinding, Place
from opcov.targets.host.kernels.survey import UnreadableError
from opcov.targets.host.kernels.tiling_data import declared_room
from opcov.targets.host.kernels.tiling_fields import TilingFields

_PAST_TILING = "what follows the tiling data"  # From arguments.cpp.
_FAULTED = "a fault ended it"


class TensorRecord(pydantic.BaseModel):
    dtype: str
    format: str
    origin_format: str
    shape: tuple[int, ...]
    storage_shape: tuple[int, ...]
    strides: tuple[int, ...] = ()
    """Of a view, which the kernel reads in place."""


class TilingRecord(pydantic.BaseModel):
    key: int
    blocks: int
    data: str


class LaunchRecord(pydantic.BaseModel):
    """The part of a launch record that is needed here."""

    type: str
    chip: str
    generated_api: bool = False
    inputs: list[TensorRecord | list[TensorRecord] | None]
    outputs: list[TensorRecord | list[TensorRecord] | None]
    attributes: list[Any]
    tiling: TilingRecord


class Operator:
    """`compile`, `fields`, `report` and `refuse` answer the requests of those names."""

    def __init__(self, bound: Bound, build: Path) -> None:
        self.bound, self._kernel = bound, bound.kernel
        self._variants = bound.variants(build)
        self._fields = TilingFields(self._variants)
        self._libraries: dict[str, Path | BuildError] = {}
        self._reports: dict[str, tuple[list[Finding], str]] = {}

    def compile(self, launch: LaunchRecord) -> str:
        kernel = self._kernel
        if len(launch.inputs) > len(kernel.inputs) or len(launch.outputs) > len(kernel.outputs):
            return "it was launched with more tensors than its OpDef declares"
        if (combination := self._combination(launch)) is None:
            return "its OpDef does not list this combination of dtypes"
        dtypes = ", ".join(dict.fromkeys(one.dtype.lower() for one in combination))
        try:
            return self._library(combination, launch, dtypes)
        except BuildError as error:
            return self._not_compiled(error.cause, dtypes)
        except UnreadableError as error:
            return f"opcov cannot read `{error}` in its declaration of tiling keys"
        except OSError as error:
            sys.exit(explain(error))

    def fields(self, launch: LaunchRecord) -> str:
        combination, tiling = self._combination(launch), launch.tiling
        return self._fields.named(combination, tiling.key, tiling.data) if combination else ""

    def report(self, launch: LaunchRecord, detail: dict[str, Any]) -> str:
        """A fault tends to recur in many launches, and finding its lines is slow."""
        known = json.dumps([detail, len(launch.tiling.data)])
        if known not in self._reports:
            report = LaunchReport.model_validate(detail)
            self._reports[known] = self.findings(report, len(launch.tiling.data) // 2)
        findings, reason = self._reports[known]
        for finding in findings:
            _publish(finding)
        return reason or _FAULTED

    def findings(self, report: LaunchReport, tiling_bytes: int = 0) -> tuple[list[Finding], str]:
        """And what host lacks, if that ended the launch."""
        findings = [self._placed(report, found, tiling_bytes) for found in report.findings]
        lack = report.lack and self._placed(report, report.lack, tiling_bytes)
        return findings, f"host lacks {lack.message}{lack.at}" if lack else ""

    def report_values(self, detail: dict[str, Any], output: str, byte: int, message: str) -> None:
        report = LaunchReport.model_validate(detail)
        place = report.place(report.writer(output, byte), self.bound.root)
        _publish(self._finding("values", message, self._access(place)))

    def refuse(self, launch: LaunchRecord) -> str:
        return self._refuse(
            f"tiling asks for {launch.tiling.blocks} blocks, which no device starts"
        )

    def _combination(self, launch: LaunchRecord) -> Combination | None:
        absent = [None] * (len(self._kernel.inputs) - len(launch.inputs))
        operands = [*launch.inputs, *absent, *launch.outputs]
        return self._kernel.combination([*map(_type_of, operands)])

    def _library(self, combination: Combination, launch: LaunchRecord, dtypes: str) -> str:
        variants, key = self._variants, launch.tiling.key
        instance = variants.survey(combination).instance(key)
        if instance is None:
            return self._refuse(f"tiling chose the key {key}, which has no kernel for {dtypes}")
        if instance.cube:
            return f"it needs {CUBE}"
        unit = variants.unit(combination, key, instance)
        if unit.output not in self._libraries:
            what = f"the kernel of {self._kernel.type} for {dtypes}"
            what += f", key {key}" if instance.arguments else ""
            variants.builder.say = lambda line: log("OPCOV_PAUSE_LOG", f"note Compiling {what}")
            try:
                with locks.locked(unit.source.parent):
                    variants.builder.compile([unit])
                    self._libraries[unit.output] = variants.link(unit, self._aicore)
            except BuildError as error:
                unit.source.with_suffix(".log").write_text(error.cause, "utf-8")
                self._libraries[unit.output] = error
        if isinstance(made := self._libraries[unit.output], BuildError):
            raise made
        if launch.generated_api and not variants.survey(combination).selects_structs:
            size, room = len(launch.tiling.data) // 2, declared_room(made)
            if room and size > room:
                return self._refuse(
                    f"tiling wrote {size} bytes, but the structs that the kernel declares "
                    f"give it room for {room}"
                )
        return f"{'+' if self._kernel.auto_sync else '-'}{made}"

    @cached_property
    def _aicore(self) -> Path:
        def announce() -> None:
            log("OPCOV_PAUSE_LOG", "note Compiling the machine that runs kernels, once")

        try:
            return library.built_library(self.bound.compiler, self.bound.jobs, announce)
        except EXPECTED as error:
            # The fault is not the kernel's, and must not pass as a gap. Our end fails the run.
            sys.exit(f"The machine that runs kernels did not build: {explain(error)}")

    def _not_compiled(self, output: str, dtypes: str) -> str:
        diagnosis = diagnose(output)
        if reason := self.bound.without_opbase(diagnosis):
            return reason
        if diagnosis.lacks == (CUBE,):
            return f"it needs {CUBE}"
        if diagnosis.lacks:
            return f"host lacks {', '.join(diagnosis.lacks)}"
        place, error = None, diagnosis.error
        if found := re.fullmatch(r"(.+?):(\d+): (.*)", error):
            place, error = Place(Path(found[1]).resolve(), int(found[2]), 0, ""), found[3]
        return self._refuse(f"the kernel does not compile for {dtypes}: {error}", place)

    def _refuse(self, message: str, place: Place | None = None) -> str:
        where = self._access(place)
        _publish(self._finding("launch", message, where and where.without_core()))
        return "a device would refuse the launch"

    def _placed(self, report: LaunchReport, found: MachineFinding, size: int) -> Finding:
        folder = self.bound.root
        kind, message = found.kind, found.message
        if _PAST_TILING in message:
            effect = message.rpartition(", and ")[2]
            kind = "launch"
            message = f"it reads more than the {size} bytes that tiling wrote, and {effect}"
        place, other = (self._access(report.place(at, folder)) for at in (found.place, found.other))
        return self._finding(kind, message, place, other)

    def _finding(
        self, kind: str, message: str, place: Access | None, other: Access | None = None
    ) -> Finding:
        return Finding(
            kind=kind,
            kernel=self._kernel.type,
            called=not self.bound.measured,
            message=message,
            other=other,
            **dict(place or Access()),
        )

    def _access(self, place: Place | None) -> Access | None:
        if place is None:
            return None
        root, code = self.bound.root, ""
        with contextlib.suppress(OSError, IndexError):
            code = place.file.read_bytes().split(b"\n")[place.line - 1].decode(errors="replace")
        file = place.file.relative_to(root) if place.file.is_relative_to(root) else place.file
        code = " ".join(code.split())[:200]
        return Access(file=str(file), line=place.line, core=place.core, call=place.call, code=code)


def _type_of(operand: TensorRecord | list[TensorRecord] | None) -> TensorType | None:
    tensor = next(iter(operand), None) if isinstance(operand, list) else operand
    if tensor is None:
        return None
    # The runtime prints this one dtype under another name than its constant has.
    return TensorType(tensor.dtype.removeprefix("DT_").replace("BFLOAT16", "BF16"), tensor.format)


def _publish(finding: Finding) -> None:
    """The line in the test's output tells to which case the finding in the log belongs."""
    log("OPCOV_LAUNCH_LOG", f"finding\t{finding.id}\t{finding.model_dump_json()}")
    os.write(sys.stdout.fileno(), f"{FINDING_MARK}{finding.id}: {finding}\n".encode())


def log(variable: str, line: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("ab", buffering=0) as file:
            file.write(f"{line}\n".encode())


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """The time that this takes is not the test's."""
    log("OPCOV_PAUSE_LOG", "pause")
    try:
        yield
    finally:
        log("OPCOV_PAUSE_LOG", "resume")


class Launcher:
    def __init__(self) -> None:
        self._operators: dict[str, Operator] = {}
        self._seen: set[tuple[Any, ...]] = set()

    def serve(self) -> None:
        channel = socket.socket(fileno=sys.stdin.fileno())
        # A test that crashes or runs out of time may leave in the middle of a request.
        with contextlib.suppress(ConnectionError):
            for line in channel.makefile("rb"):
                asked = json.loads(line)
                try:
                    answer = self.answer(asked["request"], asked["launch"], asked["detail"])
                except EXPECTED as error:
                    answer = explain(error)
                channel.sendall(os.fsencode(answer.replace("\n", " ")) + b"\0")

    def answer(self, request: str, record: Any, detail: Any) -> str:
        launch = LaunchRecord.model_validate(record)
        operator = self.operator(launch.type)
        if request == "report":
            return operator.report(launch, detail)
        if request == "refuse":
            return operator.refuse(launch)
        if request == "fields":
            with paused():
                return operator.fields(launch)
        variant = (launch.type, launch.tiling.key, *map(_type_of, launch.inputs + launch.outputs))
        with contextlib.nullcontext() if variant in self._seen else paused():
            self._seen.add(variant)
            return operator.compile(launch)

    def operator(self, op_type: str) -> Operator:
        if op_type not in self._operators:
            bound = Bound.model_validate_json(Path(f"{op_type}.json").read_bytes())
            self._operators[op_type] = Operator(bound, Path.cwd().parent)
        return self._operators[op_type]
