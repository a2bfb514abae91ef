"""A run's identity: all that could change its figures, and the questions that it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field

from opcov.records.runs import EXAMPLES, Run
from opcov.support import storage

INPUTS = "inputs.json"


class Inputs(storage.Record):
    """The digest of each file that went into a run. None stands for a file that was absent."""

    sources: dict[str, str | None]
    """What the build read, by path from the checkout's root."""
    tests: dict[str, str | None] = Field(default_factory=dict)
    """What the test was made from, by absolute path."""


@dataclass(frozen=True)
class Setup:
    """The identity without the files' contents. Their difference is what history shows."""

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
    return run.build or storage.digest(
        ascii((replace(Setup.of(run), test=""), run.sources)).encode()
    )


def inputs_of(run: Run) -> Inputs:
    """Format 1 recorded only the scored sources and the test."""
    if (run.folder / INPUTS).exists():
        return storage.load_record(run.folder / INPUTS, Inputs)
    return Inputs(
        sources={file.path: file.sha256 for file in run.files},
        tests={str(run.test_origin): run.test_origin_sha256},
    )


def read_alike(run: Run, sources: Mapping[str, str | None]) -> bool:
    """For a build on another target, which reads other files: do those that both read agree?"""
    return all(sources.get(path, known) == known for path, known in inputs_of(run).sources.items())


def changed_files(digests: Mapping[str, str | None], root: Path) -> list[str]:
    return [path for path, known in digests.items() if storage.file_digest(root / path) != known]


def _shown(value: object) -> str:
    return (" ".join(value) or "none") if isinstance(value, tuple) else str(value)
