"""Tests that call an installed package: the examples, a test file, cases, or a project's script."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from opcov.projects import examples
from opcov.records.profiles import Layer
from opcov.records.runs import TestOutcome
from opcov.stages import calls, driving
from opcov.stages.subject import Subject
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import TestCall
from opcov.support import resources
from opcov.support.errors import NothingToRunError
from opcov.support.process import stream


@dataclass(frozen=True)
class SystemSuite:
    ws: Workspace
    packaged: bool = True

    def scored_files(self) -> Mapping[str, Layer]:
        return self.ws.profile.scored_files()

    def compiled_tests(self) -> list[Path]:
        return []

    def commands(self) -> Mapping[str, str]:
        ws = self.ws
        run = {"run": self._run_command()}
        if not ws.project.has_sources:
            return run
        install = str(calls.install_call(ws, Path("PACKAGE")))
        pattern = ws.project.package_pattern(ws.vendor_name)
        return {
            "build": str(calls.build_call(ws)),
            "install": install.replace("PACKAGE", pattern, 1),
        } | run

    def compile(self, log: Path) -> int:
        return stream(calls.build_call(self.ws), log).status

    def subject(self) -> Subject:
        ws, test = self.ws, self.ws.settings.test
        if ws.generated or test:
            subject = ws.generated or Subject.of_file(Path(str(test)))
            if not ws.settings.keep_examples:
                return subject
            # The test takes the place of the main example, unless it is an example itself.
            found = self._examples()
            replaced = subject.origin if subject.origin in found else self._main_example()
            return subject.model_copy(update={"others": tuple(p for p in found if p != replaced)})
        found = sorted(self._examples(), key=lambda path: path != self._main_example())
        if not found:
            raise NothingToRunError(
                f"{ws.profile.name} builds, but has no example for {ws.soc_family} in {ws.root}.",
                "Give --test or --cases, or try --suite unit.",
            )
        return Subject.of_file(found[0], tuple(found[1:]))

    def execute(self, subject: Subject, folder: Path) -> TestOutcome:
        ws = self.ws
        with ws.target.launching_kernels(folder) as env:
            return driving.drive(
                ws, subject.source, folder, origin=subject.origin, others=subject.others, env=env
            )

    def _run_command(self) -> str:
        source = Path(f"{self.ws.program.name}.cpp")
        return str(calls.example_call(self.ws) or calls.standalone_test_call(self.ws, source))

    def _sources(self) -> Path:
        return resources.SAMPLE if self.ws.sample else self.ws.root

    def _main_example(self) -> Path:
        return examples.main_example(self._sources(), self.ws.profile)

    def _examples(self) -> list[Path]:
        anywhere = self.ws.traits.builds_in_checkout
        found = examples.find_examples(self._sources(), self.ws.profile, anywhere=anywhere)
        return examples.run_on(self.ws.soc_family, self._sources(), found)


@dataclass(frozen=True)
class ProjectScript(SystemSuite):
    """A standalone project's own tests, whose programs we know nothing about."""

    def subject(self) -> Subject:
        return Subject.of_file(self.ws.root / "build.sh")

    def execute(self, subject: Subject, folder: Path) -> TestOutcome:
        ws = self.ws
        call = TestCall(calls.suite_call(ws), ws.settings.timeout, ws.vendor, own_suite=True)
        return driving.supervise(ws, call, folder)

    def _run_command(self) -> str:
        return str(calls.suite_call(self.ws))
