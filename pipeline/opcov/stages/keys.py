"""Every key that says whether a build, a run or an experiment is current or comparable."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field

from opcov.checkout.build_inputs import listed_inputs
from opcov.records import upgrades
from opcov.records.jobs import Job
from opcov.records.runs import Run
from opcov.records.settings import EXAMPLES
from opcov.stages import inputs
from opcov.stages.build_tree import BuildRecord
from opcov.stages.suites import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.targets import machine
from opcov.targets.kinds import ON_CPU
from opcov.targets.target import Target

_LISTS = ("CMakeLists.txt", "op_host/CMakeLists.txt")
_HEADERS = (".h", ".hpp", ".inc")
_TEST_FILES = (".cpp", ".cmake", "CMakeLists.txt", ".py", *_HEADERS)


@dataclass(frozen=True)
class Setup:
    """All that could change a run's figures, but for the files whose changes history shows."""

    operator: str
    target: str
    soc: str
    compiler: str
    toolkit: str
    tree: str
    suite: str
    test: str
    options: tuple[str, ...]
    scored_files: tuple[str, ...]

    @classmethod
    def of(cls, run: Run) -> "Setup":
        options = run.options | ({"fault": run.fault} if run.fault else {})
        return cls(
            operator=run.operator,
            target=run.target,
            soc=run.soc,
            compiler=f"{run.compiler} {run.machine}",
            toolkit=run.toolkit,
            tree="the sample" if run.sample else "a checkout",
            suite=run.suite,
            test=base_test(run),
            options=spelled(options),
            scored_files=tuple(file.path for file in run.files),
        )

    def differences(self, other: "Setup") -> str:
        return ", ".join(
            f"{name.replace('_', ' ')} ({_shown(value)} and {_shown(getattr(other, name))})"
            for name, value in vars(self).items()
            if value != getattr(other, name)
        )

    def __str__(self) -> str:
        place = f"{self.operator} in {self.tree} on {self.target}"
        return ", ".join([place, self.soc, self.compiler, *self.options, f"test {self.test}"])


def base_test(run: Run) -> str:
    """The test's name without the case files that top it up: they extend it as an edit would."""
    first, *added = run.test_name.split(" + ")
    if run.test_origin.suffix.lower() not in (".cpp", ".cc", ".cxx"):
        return run.test_name
    return " + ".join([first, *(name for name in added if name == EXAMPLES)])


def spelled(options: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in sorted(options.items()))


def comparable(one: Run, other: Run) -> bool:
    return Setup.of(one) == Setup.of(other)


def build_key(run: Run) -> str:
    """Equal for runs of one build, whatever their tests: a study of that build fits them all."""
    return run.build or _digest(replace(Setup.of(run), test=""), run.sources)


def of_build(ws: Workspace, built: BuildRecord, toolkit: str) -> str:
    """`build_key` of the runs that this build gives. It holds no path."""
    job, target = ws.job, ws.target
    what = (job.profile.name, job.soc, job.suite, job.tiling, built.sources)
    how = (target.name, machine.gcc_release(target.compiler), target.options(), job.fault)
    return _digest(what, how, toolkit)


class ExperimentRecord(storage.Record):
    """What a search or an audit stores of the build that it ran on."""

    build_key: str = ""
    """Empty in format 1."""
    inputs: dict[str, str | None] = Field(default_factory=dict)
    toolkit: str

    def fits_build(self, run: Run, sources: str) -> bool:
        """Another target reads other files, so those that both read decide."""
        if not self.build_key:
            return upgrades.experiment_fits(run, ON_CPU, sources, self.toolkit)
        if run.target == ON_CPU:
            return self.build_key == build_key(run)
        return all(self.inputs.get(path, sha) == sha for path, sha in run.inputs().sources.items())


def run_options(ws: Workspace, *, generated: bool) -> dict[str, str]:
    options = ws.target.options()
    if generated and ws.job.tolerances != "bound":
        options["tolerances"] = ws.job.tolerances
    return options | ({"only": ws.job.only} if ws.job.only else {})


def has_setup(run: Run, ws: Workspace, *, generated: bool) -> bool:
    """Whether a run of the job would have this one's setup, the test and the scored files aside."""
    job, setup = ws.job, (run.operator, run.target, run.soc, run.suite, run.sample)
    release = ".".join(map(str, machine.gcc_release(ws.target.compiler) or ()))
    tools = (f"GCC {release}", ws.target.toolkit(), run_options(ws, generated=generated))
    same_tools = (run.compiler, run.toolkit, run.options) == tools
    return same_tools and setup == (job.profile.name, job.target, job.soc, job.suite, job.sample)


def sources(ws: Workspace, read: inputs.Digests) -> str:
    return storage.digest(json.dumps(inputs.in_checkout(ws, read)).encode())


def configuration(ws: Workspace) -> str:
    """All that a build depends on, besides the files that the compiler reads."""
    suite, job, target = suite_of(ws), ws.job, ws.target
    return _digest(
        *(ws.profile.name, dict(suite.scored_files()), suite.packaged, job.soc, job.tiling),
        *(ws.vendor_name, ws.root, target.toolkit(), target.opp, target.options()),
        machine.compiler_identity(target.compiler),
        # CMake's cache would keep the old mapping of SoCs to directories.
        [storage.file_digest(ws.root / ws.profile.directory / name) for name in _LISTS],
    )


def for_resuming(jobs: Sequence[Job], target: Target | None) -> Iterator[str]:
    """A run knows the files that it read. These add the ones that it would now read too."""
    compiler = target and machine.compiler_identity(target.compiler)
    tools = target and (target.toolkit(), target.options(), compiler)
    headers: dict[Path, str] = {}
    for job in jobs:
        parts: list[object] = [job.replace(cores=None).model_dump_json(), tools]
        if checkout := job.checkout:
            if checkout not in headers:
                listed = listed_inputs(checkout, [checkout], job.artifacts)
                headers[checkout] = _digest(sorted(p for p in listed if p.endswith(_HEADERS)))
            tests = [checkout / job.profile.directory / part for part in ("tests", "examples")]
            files = sorted(p for t in tests for p in t.rglob("*") if p.name.endswith(_TEST_FILES))
            parts += [headers[checkout], [(path, storage.file_digest(path)) for path in files]]
        yield _digest(parts)[:24]


def _digest(*parts: object) -> str:
    return storage.digest(ascii(parts).encode())


def _shown(value: object) -> str:
    return (" ".join(value) or "none") if isinstance(value, tuple) else str(value)
