"""A suite says what runs, which objects count, and how the verdicts are read."""

import os
import platform
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Protocol

from opcov.projects.folder_tests import FolderTest, tests_in
from opcov.projects.goldens import golden_files
from opcov.projects.project import Program, Project, UnitTests, select_file
from opcov.records.jobs import Subject
from opcov.records.profiles import Layer
from opcov.records.runs import TestOutcome
from opcov.stages import calls, rows
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import RUN_LOG, TestCall
from opcov.supervision.gtest import first_with_cases, run_gtest
from opcov.support import storage
from opcov.support.errors import NothingToRunError
from opcov.support.logs import output_text
from opcov.support.process import Command
from opcov.support.text import as_glob, some


class Suite(Protocol):
    @property
    def packaged(self) -> bool:
        """Whether its build makes a package, which must be installed."""

    def scored_files(self) -> Mapping[str, Layer]:
        """By path from the checkout's root."""

    def compiled_tests(self) -> list[Path]:
        """The test files and folders that go into the build itself."""

    def commands(self) -> Mapping[str, str]:
        """For `build`, `install` and `run`, the call that does that stage by hand."""

    def build_call(self) -> Command:
        """It leaves the .gcno files and depfiles under build/."""

    def subject(self) -> Subject: ...

    def execute(self, subject: Subject, folder: Path) -> TestOutcome: ...

    def first_program(self, subject: Subject, folder: Path) -> AbstractContextManager[Command]:
        """The first that `execute` would run, compiled and ready to be started by hand."""


def suite_of(ws: Workspace) -> Suite:
    if ws.job.script:
        return ProjectScript(ws)
    if ws.job.suite != "unit":
        return SystemSuite(ws)
    if not ws.job.has_sources:
        cause = f"{ws.profile.name} has no unit tests on {ws.target.name}."
        raise NothingToRunError(cause, "Drop --suite.")
    project = ws.project if ws.root.exists() else ws.original  # A dry run copies no sample.
    tests = project.unit_tests(ws.profile, ws.job.soc_family, ws.job.test)
    for added in map(select_file, ws.job.added_tests):
        joined = {one: [*tests.files.get(one, ()), *paths] for one, paths in added.items()}
        tests = replace(tests, files=tests.files | joined)
    with_kernels = ws.target.launches_kernels and ws.job.kernels
    return UnitSuite(ws, tests if with_kernels else replace(tests, kernel=None))


@dataclass(frozen=True)
class SystemSuite:
    """Tests that call an installed package: the examples, a test file, cases or rows."""

    ws: Workspace
    packaged: bool = True

    def scored_files(self) -> Mapping[str, Layer]:
        return self.ws.profile.scored_files()

    def compiled_tests(self) -> list[Path]:
        return []

    def commands(self) -> Mapping[str, str]:
        ws, run = self.ws, str(self._run_call())
        if not ws.job.has_sources:
            return {"run": run}
        pattern = ws.project.package_pattern(ws.vendor_name)
        install = str(calls.install_call(ws, Path("PACKAGE"))).replace("PACKAGE", pattern, 1)
        return {"build": str(self.build_call()), "install": install, "run": run}

    def build_call(self) -> Command:
        ws, tiling = self.ws, self.ws.job.tiling
        call = ws.target.package_build(ws.job, ws.project, ws.vendor_name)
        return call.with_flags(*ws.target.tiling_flags(tiling)) if tiling else call

    def subject(self) -> Subject:
        ws, subject = self.ws, self._test()
        files = (path for test in self._folder_tests() for path in test.files)
        subject = subject.replace(made_from=(*subject.made_from, *files))
        if not (ws.target.launches_kernels and ws.job.kernels):
            return subject
        goldens = golden_files(ws.original.root / ws.profile.directory)
        return subject.replace(made_from=(*subject.made_from, *goldens))

    def execute(self, subject: Subject, folder: Path) -> TestOutcome:
        ws, outcomes, folder_tests = self.ws, [], self._folder_tests()
        ws.target.prepare(ws.logs, ws.events)
        with ws.target.launching_kernels(folder) as env:
            if subject.source or not (subject.rows or folder_tests):
                source, origin = subject.source, subject.origin
                with calls.as_example(ws, source, folder, origin, subject.others) as call:
                    outcomes.append(calls.supervise(ws, call, folder, env))
            if folder_tests:
                from opcov.stages.folder_runs import run_folder_tests

                outcomes += run_folder_tests(ws, folder_tests, folder, env)
            if subject.rows:
                outcomes += rows.run_rows(ws, subject.rows, folder, env)
        return rows.joined(outcomes)

    @contextmanager
    def first_program(self, subject: Subject, folder: Path) -> Iterator[Command]:
        ws, folder_tests = self.ws, self._folder_tests()
        with ws.target.launching_kernels(folder) as env:
            if subject.source or not (subject.rows or folder_tests):
                if subject.others:
                    ws.events.note(f"This is {subject.origin.name}. --only chooses another one.")
                program = calls.compiled_example(ws, subject.source, folder, subject.origin)
            elif folder_tests:
                from opcov.stages.folder_runs import folder_program

                program = folder_program(ws, folder_tests[0], folder)
            else:
                program = ws.target.rows_call(ws.job, subject.rows, folder).with_flags("1")
            yield program.with_env({**calls.test_environment(ws), **env})

    def _test(self) -> Subject:
        ws, job, main = self.ws, self.ws.job, self.ws.original.main_example(self.ws.profile)
        file = job.test if job.test and not job.test.is_dir() else None
        if subject := job.generated or (file and Subject.of_file(file)):
            if not job.keep_examples:
                return subject
            # The test takes the place of the main example, unless it is an example itself.
            found = self._examples()
            replaced = subject.origin if subject.origin in found else main
            return subject.replace(others=tuple(path for path in found if path != replaced))
        if job.suite == "st":
            cause = f"{ws.profile.name} builds, but has no case files in tests/st."
            raise NothingToRunError(cause, "Drop --suite.")
        examples = self._examples() if job.keep_examples or not job.test else []
        if found := [path for path in examples if self._is_chosen(path.name)]:
            return Subject.of_file(*sorted(found, key=lambda path: path != main))
        if folder_tests := self._folder_tests():
            return _folder_subject(folder_tests[0].folder)
        unit = ", or try --suite unit" if ws.project.builds_unit_tests else ""
        if names := [path.name for path in examples] + [t.name for t in self._every_folder_test()]:
            raise NothingToRunError(
                f"No example's or test's name matches `{job.only}`.",
                f"Choose from {some(names)}, or add --cases FILE{unit}.",
            )
        raise NothingToRunError(
            f"{ws.profile.name} builds, but has no example for {job.soc_family} in {ws.root}.",
            f"`opcov search` finds tests. Or give --test or --cases{unit}.",
        )

    def _is_chosen(self, name: str) -> bool:
        return fnmatchcase(name, as_glob(self.ws.job.only or "*"))

    def _folder_tests(self) -> list[FolderTest]:
        return [test for test in self._every_folder_test() if self._is_chosen(test.name)]

    def _every_folder_test(self) -> list[FolderTest]:
        ws, job = self.ws, self.ws.job
        tests = tests_in(job.test) if job.test and job.test.is_dir() else []
        if job.keep_examples or not (job.test or job.generated or job.suite == "st"):
            tests += ws.original.folder_tests(ws.profile)
        return list(dict.fromkeys(tests))

    def _run_call(self) -> Command:
        source = Path(f"{self.ws.program.name}.cpp")
        return calls.example_call(self.ws) or calls.standalone_test_call(self.ws, source)

    def _examples(self) -> list[Path]:
        ws = self.ws
        return ws.original.run_on(ws.job.soc_family, ws.target.examples(ws.original, ws.profile))


def _folder_subject(folder: Path) -> Subject:
    return Subject(source=b"", origin=folder, origin_sha256="")


class ProjectScript(SystemSuite):
    """A project's own test script, whose programs we know nothing about."""

    def subject(self) -> Subject:
        return Subject.of_file(self.ws.root / "build.sh")

    def execute(self, subject: Subject, folder: Path) -> TestOutcome:
        call = TestCall(self._run_call(), self.ws.job.timeout, self.ws.vendor, own_script=True)
        return calls.supervise(self.ws, call, folder, {})

    def _run_call(self) -> Command:
        ws = self.ws
        return ws.target.driver(*ws.job.script).with_env(calls.test_environment(ws))


@dataclass(frozen=True)
class UnitSuite:
    """The project's gtests. They need no package and no device."""

    ws: Workspace
    tests: UnitTests
    packaged: bool = False

    def scored_files(self) -> Mapping[str, Layer]:
        return self.tests.scored

    def compiled_tests(self) -> list[Path]:
        return [
            *self.tests.every_file,
            *(self.ws.root / self.ws.profile.directory).glob("tests/ut"),
        ]

    def commands(self) -> Mapping[str, str]:
        programs = (f"build/{self.ws.project.unit_program(one)}" for one in self.tests.files)
        return {"build": str(self.build_call()), "run": "; ".join(programs)}

    def build_call(self) -> Command:
        """Also with no tests, so that the sources' lines count."""
        return self.ws.target.unit_build(self.ws.job, self.tests)

    def subject(self) -> Subject:
        if self.tests.kernel and not self.tests.files:
            return Subject.of_file(*self.tests.kernel.files)
        if not self.tests.files:
            raise NothingToRunError(
                " ".join([f"{self.ws.profile.name} has no unit tests.", *self._passed_over()]),
                "Add one under tests/ut, name a gtest file with --test, or try --suite system.",
            )
        return Subject.of_file(*self.tests.every_file)

    def execute(self, subject: Subject, folder: Path) -> TestOutcome:
        ws, job = self.ws, self.ws.job
        programs = self._programs()
        run = partial(
            run_gtest,
            compiler=ws.target.compiler,
            timeout=job.timeout,
            folder=folder,
            only=job.only or "",
        )
        if self.tests.kernel is None:
            outcome = run(programs)
        else:
            with ws.target.kernel_gtests(job, ws.project, folder) as kernel:
                if command := kernel.command:
                    programs.append(replace(command, env={**self._environment, **command.env}))
                if not programs:
                    why = kernel.judged(TestOutcome(), "").explanations
                    raise NothingToRunError(" ".join(why), "Try --suite system.")
                outcome = run(programs)
                outcome = kernel.judged(outcome, output_text((folder / RUN_LOG).read_bytes()))
        return outcome.replace(
            explanations=(*outcome.explanations, *self._passed_over()),
            unselected=tuple(str(path.relative_to(ws.root)) for path in self.tests.unselected),
        )

    @contextmanager
    def first_program(self, subject: Subject, folder: Path) -> Iterator[Command]:
        ws, programs = self.ws, self._programs()
        with ExitStack() as held:
            if self.tests.kernel:
                kernel = held.enter_context(ws.target.kernel_gtests(ws.job, ws.project, folder))
                if command := kernel.command:
                    programs.append(replace(command, env={**self._environment, **command.env}))
            yield first_with_cases(programs, ws.job.only or "")

    def _programs(self) -> list[Command]:
        """Tests look for their data from build/, which upstream has in the checkout's root."""
        ws, tests = self.ws, Path(self.ws.profile.directory, "tests/ut")
        storage.remove_tree(ws.work / tests)
        if (ws.root / tests).is_dir():
            sources = shutil.ignore_patterns("*.cpp", "*.h", "op_kernel")
            shutil.copytree(ws.root / tests, ws.work / tests, symlinks=True, ignore=sources)
        return list(map(self._program, self.tests.files))

    def _program(self, program: Program) -> Command:
        ws = self.ws
        path = ws.build / ws.project.unit_program(program)
        if not path.exists():
            cause = f"The build exited with 0 but left no {path}."
            raise ws.target.failure(cause, ws.logs / "build.log")
        preloads = unit_preloads(ws.project, ws.target.opp.parent, program)
        return Command([path], path.parent, {**self._environment, **preloads})

    @property
    def _environment(self) -> dict[str, str | None]:
        ws = self.ws
        return {
            **ws.target.environment(),
            **calls.test_environment(ws, stock=True),
            "OPCOV_HOST_ANNOUNCE_STAND_IN": "1",
            "BUILD_PATH": str(ws.build),  # ops-cv's tests find their library by it.
        }

    def _passed_over(self) -> list[str]:
        names, soc = ", ".join(path.name for path in self.tests.unselected), self.ws.job.soc_family
        return [f"For {soc}, the operator's CMake files do not select {names}."] if names else []


def unit_preloads(project: Project, toolkit: Path, program: Program) -> dict[str, str]:
    name = project.unit_preload(program)
    library = toolkit / f"{platform.machine()}-linux/lib64/{name}"
    if not (name and library.exists()):
        return {}
    return {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {library}".strip()}
