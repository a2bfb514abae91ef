"""The checkout's gtest unit tests. They need no package and no device."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opcov.projects import unit_tests
from opcov.projects.repository import Repository
from opcov.projects.sources import Sources, read_sources
from opcov.projects.unit_tests import Selection
from opcov.records.profiles import Layer
from opcov.records.runs import TestOutcome
from opcov.stages import calls
from opcov.stages.subject import Subject
from opcov.stages.workspace import Workspace
from opcov.supervision.gtest import run_gtest
from opcov.support import resources
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.process import Command, stream
from opcov.targets.diagnosis import failure_of
from opcov.targets.host.driver import unit_build_call

_LAYERS: dict[str, Layer] = {"api": "api", "tiling": "host", "shape": "host"}


@dataclass(frozen=True)
class UnitSuite:
    ws: Workspace
    packaged: bool = False

    def scored_files(self) -> Mapping[str, Layer]:
        """All that CMake compiles for the SoC, whatever a profile lists for the contest."""
        root = self._repository.root
        return {
            str(path.relative_to(root)): layer
            for part, layer in _LAYERS.items()
            for path in self._sources.layers[part]
            if path.is_relative_to(root / self.ws.profile.directory)
        }

    def compiled_tests(self) -> list[Path]:
        return [*self._files, *(self.ws.root / self.ws.profile.directory).glob("tests/ut")]

    def commands(self) -> Mapping[str, str]:
        build = self._build_call()
        if not self.ws.traits.builds_in_checkout:
            return {"build": f"{len(self._files)} gtest files, for {self.ws.soc_family}"}
        programs = (f"build/{self._path_of(program)}" for program in self._selection)
        return {"build": str(build), "run": "; ".join(programs)}

    def compile(self, log: Path) -> int:
        """Also with no tests, so that the sources' lines count."""
        return stream(self._build_call(), log).status

    def subject(self) -> Subject:
        if not self._files:
            raise NothingToRunError(
                " ".join([f"{self.ws.profile.name} has no unit tests.", *self._passed_over()]),
                "Add one under tests/ut, name a gtest file with --test, or try --suite system.",
            )
        first, *others = self._files
        return Subject.of_file(first, tuple(others))

    def execute(self, subject: Subject, folder: Path) -> TestOutcome:
        ws = self.ws
        environment = {
            **ws.target.environment(),
            **calls.test_environment(ws, stock=True),
            "OPCOV_HOST_ANNOUNCE_STAND_IN": "1",
            "BUILD_PATH": str(ws.build),  # ops-cv's tests find their library by it.
        }
        programs = {program: ws.build / self._path_of(program) for program in self._selection}
        if absent := [path for path in programs.values() if not path.exists()]:
            cause = f"The build exited with 0 but left no {absent[0]}."
            raise failure_of(cause, ws.logs / "build.log", ws.target.name)
        commands = [
            Command([path], path.parent, {**environment, **calls.unit_preloads(ws, program)})
            for program, path in programs.items()
        ]
        only = ws.settings.only or ""
        outcome = run_gtest(commands, ws.target.compiler, ws.settings.timeout, folder, only)
        explanations = (*outcome.explanations, *self._passed_over())
        unselected = tuple(str(path.relative_to(ws.root)) for path in self._unselected)
        return outcome.model_copy(update={"explanations": explanations, "unselected": unselected})

    def _build_call(self) -> Command:
        ws = self.ws
        if not ws.traits.builds_in_checkout:
            directory = ws.profile.directory
            return unit_build_call(ws.target, directory, ws.soc_family, self._selection)
        if ws.settings.test:
            raise OpcovError(
                "build.sh chooses its unit tests itself, so it cannot be given one file.",
                "Drop --test, or use --target host.",
            )
        # With --noexec, since build.sh would stop at the first crash and lose its counters.
        return ws.target.driver(
            *("-u", "--cov", "--noexec", f"--soc={ws.soc_family}", f"--ops={ws.profile.name}"),
            *(f"--{program.replace('_', '')}" for program in self._built_programs),
            *(["--experimental"] if ws.profile.experimental else []),
            *([f"-j{ws.target.jobs}"] if ws.target.jobs else []),
        )

    @property
    def _built_programs(self) -> list[str]:
        """Upstream compiles a layer only for its program, so one without tests is asked for too."""
        layers = set(self.scored_files().values())
        wanted = {"op_api": "api" in layers, "op_host": "host" in layers}
        return [p for p in unit_tests.PROGRAMS if wanted[p] or p in self._selection]

    @cached_property
    def _unselected(self) -> list[Path]:
        if self.ws.settings.test:
            return []
        return unit_tests.unselected_tests(self._repository, self._sources, self._selection)

    def _passed_over(self) -> list[str]:
        if not self._unselected:
            return []
        names = ", ".join(path.name for path in self._unselected)
        return [f"For {self.ws.soc_family}, the operator's CMake files do not select {names}."]

    def _path_of(self, program: unit_tests.Program) -> str:
        return unit_tests.program_path(self._repository, program)

    @property
    def _files(self) -> list[Path]:
        return [path for paths in self._selection.values() for path in paths]

    @cached_property
    def _selection(self) -> Selection:
        if test := self.ws.settings.test:
            return unit_tests.select_file(test)
        return unit_tests.select_tests(self._repository, self._sources, self.ws.soc_family)

    @cached_property
    def _sources(self) -> Sources:
        return read_sources(self._repository, self.ws.profile.directory, self.ws.soc_family)

    @cached_property
    def _repository(self) -> Repository:
        # A dry run copies no sample.
        return Repository(self.ws.root if self.ws.root.exists() else resources.SAMPLE)
