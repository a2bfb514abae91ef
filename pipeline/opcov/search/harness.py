"""The operator as a search needs it: built on `host`, linked with the engines, with its seeds."""

import contextlib
import dataclasses
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from opcov.api.description import Description, load_description
from opcov.coverage.counter_files import check_pair
from opcov.records.profiles import Profile, is_inside
from opcov.records.settings import Settings
from opcov.search.candidates import Candidate, Codec
from opcov.search.engine import ApiEngine, Installed, Progress
from opcov.search.goals import Goals
from opcov.search.launches.codec import Definition, LaunchCodec, LaunchEngine
from opcov.search.launches.model import PLAIN_FORMATS, Launch
from opcov.search.launches.seeds import own_launches, usual_constants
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
from opcov.targets.host.op_def import GENERATED, OpDef
from opcov.targets.host.sanitizers import FLAGS, SANITIZERS, address_library
from opcov.targets.host.target import HostTarget
from opcov.targets.host.toolkit import platforms

# What tilings compare lengths with.
_CHIP_NUMBERS = ("arch", "vector_cores", "cube_cores", "unified_buffer", "l0c", "l2", "bias_table")
# Enough for several tiles on each core.
_LAUNCHED_ELEMENTS = 1 << 22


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
    """`engine` calls the operator's APIs, and `launcher` its OpDefs. It may lack either."""

    def __init__(self, ws: Workspace, *, launches: bool = True) -> None:
        self.ws, self.profile, self.root, self.events = ws, ws.profile, ws.root, ws.events
        self.artifacts, self.soc = ws.job.artifacts, ws.job.soc
        sources = ws.original.sources(ws.profile.directory, ws.job.soc_family, ws.job.tiling)
        self._launches = launches and bool(sources.layers["def"] and ws.profile.scored.get("host"))
        described, no_api = None, None
        try:
            described = load_description(ws.profile, ws.root)
        except OpcovError as error:
            if ws.profile.companion("api.yaml"):
                raise
            no_api = NothingToRunError(error.cause, error.next_step)
        if no_api and not self._launches:
            raise no_api
        self._space = load_space(ws.profile, described)
        build(ws)
        install(ws)
        self._built, self.declared = require_install(ws), list(described.apis if described else ())
        self._operator = self._installed(ws.vendor)
        scored = {path: self._built.objects[path] for path in ws.profile.scored_files()}
        self.goals = Goals(ws.build, scored)
        self.engine = self._api_engine(described) if described else None
        if not (self.engine or self.launcher):
            raise no_api or NothingToRunError(
                f"The build of {self.profile.name} for {self.soc} defines none of the APIs that "
                f"its headers declare: {', '.join(self.declared)}.",
                "Check its CMakeLists.txt, or choose another --soc.",
            )

    @cached_property
    def launcher(self) -> LaunchEngine | None:
        if not self._op_defs:
            return None
        engine = LaunchEngine(self._operator, self.ws.work / "search" / "launches", self.goals)
        scored = self.profile.scored_files()
        host = "".join(text for path, text in self._sources.items() if scored.get(path) == "host")
        formats = [name for name in PLAIN_FORMATS if re.search(rf"\bFORMAT_{name}\b", host)]
        definitions = []
        for op_def in self._op_defs:
            registered = engine.registered(op_def.type)
            constants = {*registered.constants, *usual_constants(op_def, self.launches)}
            one = Definition(op_def, registered, frozenset(constants), formats)
            if (registered.shapes or registered.tiling) and op_def.outputs and one.combinations:
                definitions.append(one)
        if not definitions:
            return None
        codec = LaunchCodec(definitions)
        common = self._space.common(self._sources.values(), self._chip, _LAUNCHED_ELEMENTS)
        return engine.define(codec, codec.space(self._space, common))

    @cached_property
    def launches(self) -> list[Launch]:
        """Those of the operator's own rows and unit tests."""
        folder = self.root / self.profile.directory
        return own_launches(self._op_defs, folder, self.profile, self.soc)

    @property
    def is_handwritten(self) -> bool:
        """A generated API checks no more than the OpDef says."""
        apis = self.engine.codec.apis if self.engine else ()
        return any(not (self.ws.build / GENERATED / api.header).exists() for api in apis)

    @cached_property
    def plain_seeds(self) -> list[Candidate]:
        assert self.engine is not None
        return self.engine.codec.encode_all(plain_cases(self.engine.codec.description))

    def seeds(self) -> list[Candidate]:
        assert self.engine is not None
        codec = self.engine.codec
        return codec.encode_all(seed_cases(codec.description, self.root / self.profile.directory))

    @contextlib.contextmanager
    def exploring(self, title: str) -> Iterator[Callable[[Progress], None]]:
        """It yields the function that shows an engine's progress."""

        def show(progress: Progress) -> None:
            lines, _, taken = self.goals.counts(progress.reached).each()
            tried = f"{progress.seconds:5.1f} s, {progress.candidates:,} candidates"
            update(f"{tried}: {lines.hit} lines, {taken.hit} branches taken")

        with self.events.progress(title) as update:
            yield show

    @property
    def other_chips(self) -> list[str]:
        return [soc for soc in platforms() if soc != self.soc]

    def covered_by(self, test: Path) -> int:
        """Runs a test, and gives the goals that it reached."""
        ws = self.ws
        running = self.events.progress(f"Running {test.name} on host")
        with running, tempfile.TemporaryDirectory(dir=ws.work) as counters:
            source, env = storage.read_bytes(test), {"GCOV_PREFIX": counters}
            outcome = trial(ws, source, ws.work / "search" / "test", env=env, origin=test)
            covered = self.goals.counted_in(Path(counters))
        if outcome.stop:
            self.events.warn(f"{test.name} did not reach its end. {outcome.stop.description}")
        return covered

    @cached_property
    def sanitized_engine(self) -> ApiEngine | None:
        if not (self.engine and (operator := self._sanitized)):
            return None
        folder, engine = self.ws.work / "sanitized", self.engine
        return ApiEngine(operator, folder, Goals(folder, {}), engine.codec, engine.space)

    @cached_property
    def sanitized_launcher(self) -> LaunchEngine | None:
        if not (self.launcher and (operator := self._sanitized)):
            return None
        folder, plain = self.ws.work / "sanitized" / "launches", self.launcher
        return LaunchEngine(operator, folder, Goals(folder, {})).define(plain.codec, plain.space)

    @cached_property
    def _sanitized(self) -> Installed | None:
        ws = self.ws
        assert isinstance(ws.target, HostTarget)
        folder, what = ws.work / "sanitized", (self.profile.directory, ws.job.soc_family)
        try:
            address_library(ws.target.compiler)
            vendor = ws.target.variant(folder, *what, ws.job.tiling, *FLAGS)
            return dataclasses.replace(self._installed(vendor), sanitized=True)
        except OpcovError as error:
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
        ws, built, key = self.ws, self._built, current_key(self.ws)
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
        read = inputs.in_checkout(self.ws, self._built.inputs)
        own = (path for path in read if is_inside(path, self.profile.directory))
        return {
            path: (self.root / path).read_bytes().decode(errors="replace")
            for path in own
            if path.endswith((".cpp", ".h")) and (self.root / path).is_file()
        }

    def _installed(self, vendor: Path) -> Installed:
        target = self.ws.target
        call = calls.program_call(self.ws).with_env({"ASCEND_CUSTOM_OPP_PATH": str(vendor)}).command
        environment = {**call.env, "LD_LIBRARY_PATH": os.pathsep.join(library_path(call, vendor))}
        return Installed(target.compiler, target.opp.parent, vendor, environment)

    def _api_engine(self, description: Description) -> ApiEngine | None:
        defined = self._operator.defined_apis()
        apis = {name: api for name, api in description.apis.items() if name in defined}
        if not apis:
            return None
        space = self._space.encode(apis.values(), self._sources.values(), self._chip)
        codec = Codec(description.replace(apis=apis))
        return ApiEngine(self._operator, self.ws.work / "search", self.goals, codec, space)

    @property
    def _chip(self) -> list[int]:
        return [platforms()[self.soc][name] for name in _CHIP_NUMBERS]

    @cached_property
    def _op_defs(self) -> list[OpDef]:
        ws = self.ws
        assert isinstance(ws.target, HostTarget)
        every = ws.target.op_defs(ws.job, ws.work / "rows") if self._launches else []
        return [one.on(ws.job.soc_family) for one in every]
