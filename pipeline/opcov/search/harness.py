"""The operator as a search needs it: built on `host`, linked with the engine, with its seeds."""

import contextlib
import dataclasses
import os
import re
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from opcov.api.description import Description, load_description
from opcov.coverage.counter_files import check_pair
from opcov.records.profiles import Profile, is_inside
from opcov.records.settings import Settings
from opcov.search.candidates import Candidate, Codec
from opcov.search.engine import SANITIZERS, Engine, Installed
from opcov.search.goals import Goals
from opcov.search.results import Searched, result_folder
from opcov.search.seeds import plain_cases, seed_cases
from opcov.search.space import load_space
from opcov.search.triage import Place
from opcov.stages import calls, inputs
from opcov.stages.build import build, current_key
from opcov.stages.install import install, require_install, trial
from opcov.stages.job import experiment
from opcov.stages.workspace import Workspace, open_workspace
from opcov.supervision.execute import library_path
from opcov.support import storage
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.events import Events
from opcov.targets.host.compiling import BuildError
from opcov.targets.host.target import HostTarget
from opcov.targets.host.toolkit import platforms

# What tilings compare lengths with.
_CHIP_NUMBERS = ("arch", "vector_cores", "cube_cores", "unified_buffer", "l0c", "l2", "bias_table")
# Without -ftrapv, an overflow is reported like other undefined behaviour, and the call goes on.
_SANITIZED_FLAGS = ("-O0", "-fno-trapv", SANITIZERS, "-fno-sanitize=vptr")


@contextlib.contextmanager
def open_harness(settings: Settings, profile: Profile, events: Events) -> Iterator["Harness"]:
    with open_workspace(experiment(settings, profile), events, side_job=True) as ws:
        if not ws.job.has_sources:
            raise NothingToRunError(
                f"`host` runs none of the code of {profile.name}, so it has no coverage to search.",
                "Use its bundled cases (--cases builtin), or write a matrix.",
            )
        yield Harness(ws)


class Harness:
    def __init__(self, ws: Workspace) -> None:
        self._ws, self.profile, self.root, self.events = ws, ws.profile, ws.root, ws.events
        self.artifacts, self.soc = ws.job.artifacts, ws.job.soc
        try:
            described = load_description(ws.profile, ws.root)
        except OpcovError as error:
            if ws.profile.companion("api.yaml"):
                raise
            raise NothingToRunError(error.cause, error.next_step) from None
        space = load_space(ws.profile, described)
        build(ws)
        install(ws)
        self._built, self.declared = require_install(ws), list(described.apis)
        operator = self._installed(ws.vendor)
        description = self._defined(described, operator)
        scored = {path: self._built.objects[path] for path in ws.profile.scored_files()}
        chip = [platforms()[self.soc][name] for name in _CHIP_NUMBERS]
        encoded = space.encode(description.apis.values(), self._sources.values(), chip)
        goals = Goals(ws.build, scored)
        self.engine = Engine(operator, ws.work / "search", goals, Codec(description), encoded)

    @cached_property
    def plain_seeds(self) -> list[Candidate]:
        return self.engine.codec.encode_all(plain_cases(self.engine.codec.description))

    def seeds(self) -> list[Candidate]:
        codec = self.engine.codec
        return codec.encode_all(seed_cases(codec.description, self.root / self.profile.directory))

    @property
    def other_chips(self) -> list[str]:
        return [soc for soc in platforms() if soc != self.soc]

    def covered_by(self, test: Path) -> int:
        """Runs a test, and gives the goals that it reached."""
        ws = self._ws
        running = self.events.progress(f"Running {test.name} on host")
        with running, tempfile.TemporaryDirectory(dir=ws.work) as counters:
            source, env = storage.read_bytes(test), {"GCOV_PREFIX": counters}
            outcome = trial(ws, source, ws.work / "search" / "test", env=env, origin=test)
            covered = self.engine.goals.counted_in(Path(counters))
        if outcome.stop:
            self.events.warn(f"{test.name} did not reach its end. {outcome.stop.description}")
        return covered

    def sanitized_engine(self) -> Engine | None:
        ws, engine = self._ws, self.engine
        assert isinstance(ws.target, HostTarget)
        folder, what = ws.work / "sanitized", (self.profile.directory, ws.job.soc_family)
        try:
            vendor = ws.target.variant(folder, *what, ws.job.tiling, *_SANITIZED_FLAGS)
            operator = dataclasses.replace(self._installed(vendor), sanitized=True)
            return Engine(operator, folder, Goals(folder, {}), engine.codec, engine.space)
        except (BuildError, OpcovError) as error:
            storage.write_atomically(log := ws.logs / "sanitized.log", error.cause)
            self.events.warn(
                f"{self.profile.name} does not build with {SANITIZERS}, so faults that do not "
                f"crash were not looked for. Are libasan and libubsan installed? See {log}"
            )
            return None

    def definition(self, api: str) -> Place | None:
        function = f"{api}GetWorkspaceSize"
        for path in self.profile.scored_files():
            text = self._sources.get(path, "")
            if found := re.search(rf"aclnnStatus\s+{function}\s*\(", text):
                return Place(function, path, text.count("\n", 0, found.end()) + 1)
        return None

    def identity(self) -> dict[str, Any]:
        """The fields of a result that say what was searched."""
        ws, built, key = self._ws, self._built, current_key(self._ws)
        compiler = str(check_pair(ws.build / f"{next(iter(built.objects.values()))}.gcno", None))
        return {
            "searched": Searched(
                operator=ws.profile.name,
                soc=self.soc,
                sources=built.sources or "",
                compiler=compiler,
            ),
            "build_key": key,
            "inputs": inputs.in_checkout(ws, built.inputs),
            "toolkit": ws.target.toolkit(),
            "folder": result_folder(self.artifacts, ws.profile.name, key),
        }

    @cached_property
    def _sources(self) -> dict[str, str]:
        """The operator's own files that the build read."""
        read = inputs.in_checkout(self._ws, self._built.inputs)
        own = (path for path in read if is_inside(path, self.profile.directory))
        return {
            path: (self.root / path).read_bytes().decode(errors="replace")
            for path in own
            if path.endswith((".cpp", ".h")) and (self.root / path).is_file()
        }

    def _installed(self, vendor: Path) -> Installed:
        target = self._ws.target
        call = (
            calls.program_call(self._ws).with_env({"ASCEND_CUSTOM_OPP_PATH": str(vendor)}).command
        )
        environment = {**call.env, "LD_LIBRARY_PATH": os.pathsep.join(library_path(call, vendor))}
        return Installed(target.compiler, target.opp.parent, vendor, environment)

    def _defined(self, description: Description, operator: Installed) -> Description:
        defined = operator.defined_apis()
        apis = {name: api for name, api in description.apis.items() if name in defined}
        if not apis:
            raise NothingToRunError(
                f"The build of {self.profile.name} for {self.soc} defines none of the APIs that "
                f"its headers declare: {', '.join(description.apis)}.",
                "Check its CMakeLists.txt, or choose another --soc.",
            )
        return description.replace(apis=apis)
