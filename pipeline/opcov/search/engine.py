"""Building and calling the C++ engine, which runs the installed operator in its own process."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from opcov.cases.model import Case
from opcov.checkout.fingerprint import tree_fingerprint
from opcov.search.goals import Goals
from opcov.search.wire import Wire, words
from opcov.support import resources, storage, templating
from opcov.support.process import Command, stream
from opcov.targets import Target, machine
from opcov.targets.diagnosis import failure_of
from opcov.targets.supervision.execute import library_path

_SOURCES = Path(__file__).parent / "engine"
_PROGRESS = b"@progress "
_MEMBERS = {"scalar": "scalar", "dtype": "type", "int": "integer", "bool": "flag", "float": "real"}


class Budget(NamedTuple):
    seed: int
    candidates: int
    seconds: float
    guided: bool = True


class Progress(NamedTuple):
    candidates: int
    seconds: float
    reached: int


class Manner(IntEnum):
    """See replay.h."""

    STEADY = 0
    IN_SEQUENCE = 1
    ALONE = 2
    HASTY = 3


class Stop(NamedTuple):
    signal: int
    library: str
    offset: int


@dataclass(frozen=True)
class Observed:
    """What a case did. One that stopped has no status and no goals."""

    case: Case
    status: int | None = None
    route: str = "none"
    tiling_key: int = -1
    goals: int = 0
    stop: Stop | None = None

    @property
    def as_documented(self) -> bool:
        return self.status == self.case.status


@dataclass(frozen=True)
class Installed:
    """The instrumented operator that the engine links."""

    target: Target
    vendor: Path
    scored_files: tuple[str, ...]
    test_call: Command
    """How a test is started; the engine gets the same environment."""


class Engine:
    def __init__(self, operator: Installed, folder: Path, goals: Goals, wire: Wire) -> None:
        self.operator, self.folder, self.goals, self.wire = operator, folder, goals, wire
        self.libraries = {p.name: p for p in sorted(operator.vendor.rglob("libcust_*.so"))}
        graphs = [f"\n/{name}\n{words(flows)}" for name, flows in goals.flows.items()]
        storage.write_atomically(self.folder / "graphs", words((len(goals.each), graphs)))
        self._link()

    def explore(
        self, budget: Budget, seeds: Sequence[Case], on_progress: Callable[[Progress], None]
    ) -> list[Case]:
        """The simplest call for each path and each crash that was found, and a sample of others."""

        def on_lines(block: bytes) -> None:
            for line in block.splitlines():
                if line.startswith(_PROGRESS):
                    _, candidates, seconds, reached = line.decode().split()
                    on_progress(Progress(int(candidates), float(seconds), _bit_set(reached)))

        request = (budget, self.wire.encode_space(), [self.wire.encode(case) for case in seeds])
        lines = self._call("explore", words(request), on_lines)
        return [self.wire.decode(line) for line in dict.fromkeys(lines)]

    def replay(self, cases: Sequence[Case], manner: Manner = Manner.STEADY) -> list[Observed]:
        request = (manner.value, [self.wire.encode(case) for case in cases])
        _, *lines = self._call("replay", words(request))
        return [_observed(case, line) for case, line in zip(cases, lines, strict=True)]

    def reached_by_loading(self) -> int:
        return _bit_set(self._call("replay", words((Manner.ALONE.value, [])))[0])

    def _call(
        self, mode: str, request: str, on_lines: Callable[[bytes], None] = lambda block: None
    ) -> list[str]:
        (self.folder / "input").write_text(request + "\n")
        program = self.operator.test_call
        environment = {
            **program.env,
            "LD_LIBRARY_PATH": os.pathsep.join(library_path(program, self.operator.vendor)),
            # An operator that calls exit() must not add to the scored counters.
            "GCOV_PREFIX": str(self.folder / "counters"),
            "OPCOV_HOST_TRACE": None,
        }
        argv = ["./engine", mode, "graphs", "input", "output"]
        self._run(Command(argv, self.folder, environment), "The search engine failed.", on_lines)
        return (self.folder / "output").read_text().splitlines()

    def _link(self) -> None:
        apis, toolkit = self.wire.description.apis, self.operator.target.opp.parent
        source = templating.render(
            "search/calls.cpp.j2",
            headers=sorted({api.header for api in apis.values()}),
            calls={
                name: [_MEMBERS.get(p.kind, "tensor") for p in api.parameters.values()]
                for name, api in apis.items()
            },
        )
        storage.write_atomically(self.folder / "calls.cpp", source)
        folders = [_SOURCES, self.operator.vendor / "op_api/include", toolkit / "include/aclnnop"]
        runpaths = dict.fromkeys(library.parent for library in self.libraries.values())
        self._compile(
            *(f"-I{folder}" for folder in folders),
            *("calls.cpp", str(self._object()), "-o", "engine"),
            # The runtime would load the tiling later, but its counters are looked up at the start.
            "-Wl,--no-as-needed",
            *self.libraries.values(),
            *(word for folder in runpaths for word in ("-Xlinker", f"-rpath={folder}")),
            *(f"-L{toolkit}/lib64", "-lnnopbase", "-lascendcl", "-ldl"),
        )

    def _object(self) -> Path:
        """The engine is the same for every operator, so it is compiled once for each compiler."""
        identity = [
            tree_fingerprint(_SOURCES),
            tree_fingerprint(resources.HOSTKIT / "include"),
            machine.compiler_identity(self.operator.target.compiler),
        ]
        folder = (
            resources.cache_folder() / f"search-{storage.digest(ascii(identity).encode())[:16]}"
        )
        folder.mkdir(parents=True, exist_ok=True)
        with storage.locked(folder):
            if not (folder / "engine.o").exists():
                self._compile("-O2", "-fPIC", "-c", _SOURCES / "main.cpp", "-o", folder / "new.o")
                (folder / "new.o").rename(folder / "engine.o")
        return folder / "engine.o"

    def _compile(self, *flags: str | Path) -> None:
        target = self.operator.target
        argv = [target.compiler, "-std=c++17", f"-I{target.opp.parent}/include", *flags]
        command = Command(argv, self.folder, {**target.environment(), "LC_ALL": "C"})
        self._run(command, "The search engine did not compile against the APIs in api.yaml.")

    def _run(
        self, command: Command, failure: str, on_lines: Callable[[bytes], None] = lambda block: None
    ) -> None:
        log = self.folder / "engine.log"
        if stream(command, log, on_lines=on_lines).status:
            raise failure_of(failure, log, "host")


def _bit_set(digits: str) -> int:
    return int(digits[::-1], 2)


def _observed(case: Case, line: str) -> Observed:
    kind, *rest = line.split()
    if kind == "stopped":
        return Observed(case, stop=Stop(int(rest[0]), rest[1], int(rest[2])))
    return Observed(case, int(rest[0]), rest[1], int(rest[2]), _bit_set(rest[3]))
