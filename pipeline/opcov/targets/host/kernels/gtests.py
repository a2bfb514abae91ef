"""An operator's kernel gtests, which launch it themselves. aicore/gtest/ is the other end."""

import os
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from opcov.projects.project import KernelTests
from opcov.records.findings import Finding, Launches
from opcov.records.jobs import Job
from opcov.records.runs import CaseResult, TestOutcome
from opcov.support import storage
from opcov.support.process import Command
from opcov.targets.host.compiling import BuildError, Unit
from opcov.targets.host.kernels import library, package
from opcov.targets.host.kernels.diagnosis import CUBE, diagnose
from opcov.targets.host.kernels.launcher import Operator
from opcov.targets.host.kernels.package import Bound
from opcov.targets.host.kernels.reports import LaunchReport
from opcov.targets.host.toolkit import platforms
from opcov.targets.target import KernelGtests

SUPPORT = library.AICORE / "gtest/launches.cpp"
NOT_BUILT = f"{package.FOLDER}/gtests.log"
"""In the build folder, the compiler's words."""
_TO_ROOT = "../../../.."  # From where upstream runs the program.
_INCLUDES_KERNEL = re.compile(rb'(?m)^\s*#\s*include\s*["<][^">]*\.cpp[">]')
_INCLUDED = re.compile(rb'(?m)^\s*#\s*include\s*["<](?:\./)?([^">]+)')
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")


def compile_cases(build: Path, tests: KernelTests, more_flags: Sequence[str]) -> list[Unit]:
    """The tests and the kernel, with counters for the kernel. Objects have absolute paths."""
    bound = _measured(build)
    if bound is None:
        raise BuildError("host finds no kernel that it can run on this SoC")
    kernel, variants = bound.kernel, bound.variants(build)
    operator = bound.root / kernel.directory
    folder = operator / "tests/ut/op_kernel"
    text = _with_own_headers(tests.files, folder)
    sources = list(tests.files)
    if not _INCLUDES_KERNEL.search(text) and kernel.source not in sources:
        # Upstream adds the file that has the operator's name, whatever the OpDef says.
        sources += islice(operator.glob(f"op_kernel/**/{operator.name}.cpp"), 1)
    flags = (
        *("-DOPCOV_GTEST", "-D__CCE_KT_TEST__", "-fno-access-control", *tests.defines),
        *(f"-I{place}" for place in (folder, *(source.parent for source in sources))),
        *more_flags,
        # A test that finds its scripts by __FILE__ must find the copy.
        f"-fmacro-prefix-map={bound.root}={_TO_ROOT}",
    )
    tiling = list(_tiling_data(bound, tests, folder / f"{operator.name}_tiling.h", text))
    units = [
        variants.wrapper(f"{kernel.type}/gtest-{source.name}", *tiling, f"#include <{source.name}>")
        for source in sources
    ]
    units = [replace(unit, flags=(*unit.flags, *flags)) for unit in units]
    variants.builder.jobs = bound.jobs
    variants.builder.compile(units)
    return [replace(unit, output=str(variants.builder.folder / unit.output)) for unit in units]


def _with_own_headers(files: Sequence[Path], folder: Path) -> bytes:
    """The folder often has headers left over that nothing includes."""
    text, unread = b"\n".join(map(storage.read_bytes, files)), sorted(folder.glob("*.h"))
    while header := next(
        (one for one in unread if one.name.encode() in _INCLUDED.findall(text)), None
    ):
        unread.remove(header)
        text += b"\n" + storage.read_bytes(header)
    return text


def _tiling_data(bound: Bound, tests: KernelTests, own: Path, text: bytes) -> Iterator[str]:
    """What upstream puts before each file: the tests' own header, or else a generated one."""
    yield '#include "tikicpulib.h"'
    if own.is_file():
        yield f"#include <{own.name}>"
    elif any(flag.startswith("-DTestUtDefaultTilingStruct=") for flag in tests.defines):
        yield "#define OPCOV_TILING_DATA TestUtDefaultTilingStruct"
        yield "#undef REGISTER_TILING_DEFAULT\n#define REGISTER_TILING_DEFAULT(...)"
    elif bound.structs.default:
        for declaration, name in re.findall(
            r"(?s)(struct \S+ (\w+) .*?};)", bound.structs.declarations
        ):
            # Upstream generates only the default key's, so a test may have written the others.
            if not re.search(rf"struct\s+{name}\s*{{".encode(), text):
                yield declaration
        yield f"using OPCOV_TILING_DATA = {bound.structs.default};"


def _measured(build: Path) -> Bound | None:
    described = (build / package.FOLDER).glob("[A-Z]*.json")
    return next((Bound.model_validate_json(path.read_bytes()) for path in described), None)


@contextmanager
def running(build: Path, program: str, root: Path, job: Job, run: Path) -> Iterator[KernelGtests]:
    """The kernel's counters go to the run. Those of any tiling that the tests call are dropped."""
    bound = _measured(build)
    with package.running(build, root, run), tempfile.TemporaryDirectory() as name:
        if bound is None or not (build / program).exists():
            yield _NotBuilt(build / NOT_BUILT)
            return
        scratch, directory = Path(name), bound.kernel.directory
        # The tests' scripts write beside themselves.
        shutil.copytree(root / directory, scratch / directory, copy_function=shutil.copyfile)
        place = (scratch / "build" / program).parent
        place.mkdir(parents=True)
        chip, python = platforms()[job.soc], job.golden_python or sys.executable
        facts = (chip["arch"], chip["vector_cores"], chip["unified_buffer"])
        environment = {
            "OPCOV_GTEST_CHIP": " ".join(map(str, (*facts, int(bound.kernel.auto_sync)))),
            "OPCOV_GTEST_LAUNCHES": str(scratch / "launches"),
            "GCOV_PREFIX": str(scratch / "counters"),
            "GCOV_PREFIX_STRIP": "0",
            "PATH": os.pathsep.join([str(Path(python).parent), os.environ["PATH"]]),
        }
        command = Command([build / program], place, environment)
        yield _Built(command, Operator(bound, build), scratch / "launches")
        compiled = build.parent / package.FOLDER
        if (counters := Path(f"{scratch}/counters{compiled}")).exists():
            shutil.copytree(counters, compiled, dirs_exist_ok=True)


@dataclass
class _NotBuilt:
    log: Path
    command: None = None

    def judged(self, outcome: TestOutcome, output: str) -> TestOutcome:
        diagnosis = diagnose(storage.read_text(self.log))
        lacks = ", ".join(diagnosis.lacks) if ": " in diagnosis.error else ""
        why = f"host lacks {lacks}" if lacks else diagnosis.error
        said = f"The kernel's gtests were not run, since they do not build: {why}. See {self.log}"
        return outcome.replace(explanations=(*outcome.explanations, said))


@dataclass
class _Built:
    command: Command
    operator: Operator
    log: Path

    def judged(self, outcome: TestOutcome, output: str) -> TestOutcome:
        findings: dict[str, dict[str, Finding]] = defaultdict(dict)
        excuses, tally = _missing_modules(output), Counter[str]()
        for line in self.log.read_bytes().splitlines() if self.log.exists() else ():
            name, _, text = line.decode(errors="replace").rpartition("\t")
            lack = f"it needs {CUBE}"
            if text:
                report = LaunchReport.model_validate_json(text)
                report.library = Path(self.command.argv[0])
                found, lack = self.operator.findings(report)
                # Without its script's data, a kernel may well go wrong.
                findings[name] |= {one.id: one for one in found if name not in excuses}
            tally[lack] += 1
            if lack:
                excuses.setdefault(name, lack)

        def judge(case: CaseResult) -> CaseResult:
            if case.name in excuses and case.verdict in ("PASS", "FAIL"):
                detail = excuses[case.name]
                case = case.replace(verdict="UNVERIFIED", detail=detail, printed=case.verdict)
            return case.replace(findings=tuple(findings[case.name].values()))

        outcome, op_type = outcome.judged(judge), self.operator.bound.kernel.type
        return outcome.replace(
            exit_status=int(bool(outcome.failed)),
            finding_count=sum(len(case.findings) for case in outcome.cases),
            launches=tuple(
                Launches(type=op_type, ran="nothing" if why else "kernel", reason=why, count=count)
                for why, count in tally.items()
            ),
        )


def _missing_modules(output: str) -> dict[str, str]:
    """By case. Few tests look at their scripts' status."""
    cases = (part.partition("\n") for part in output.split("[ RUN      ] ")[1:])
    return {
        name: f"its script needs the Python module {missing[1]}"
        for name, _, printed in cases
        if (missing := _NO_MODULE.search(printed))
    }
