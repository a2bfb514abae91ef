"""Building and calling the C++ engine, which runs the installed operator in its own process."""

import json
import os
import re
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, TypeAdapter

from opcov.search.candidates import Candidate, Codec
from opcov.search.goals import Goals
from opcov.support import resources, storage, templating
from opcov.support.process import Command, capture, stream
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.sanitizers import SANITIZERS
from opcov.targets.host.target import HostTarget

_SOURCES = Path(__file__).parent / "engine"
_GENERIC = ("main", "launch")
_PROGRESS = b"@progress "
_SANITIZER_REPORT = -1
_SANITIZER_OPTIONS = {
    # The engine handles signals and names places itself, much faster.
    "ASAN_OPTIONS": "symbolize=0:detect_leaks=0:handle_segv=0:handle_sigfpe=0:handle_sigbus=0:"
    "detect_odr_violation=0:max_allocation_size_mb=1024:quarantine_size_mb=4:malloc_context_size=0",
    "UBSAN_OPTIONS": "symbolize=0",
}
_to_json = TypeAdapter[Any](Any).dump_json
_Hexadecimal = Annotated[int, BeforeValidator(lambda digits: int(digits, 16))]


@dataclass(frozen=True)
class Budget:
    seed: int
    candidates: int
    seconds: float
    """Of CPU time."""
    guided: bool = True


BUDGET = Budget(seed=0, candidates=500_000, seconds=20)


@dataclass(frozen=True)
class ShrinkTask:
    """A call, and what it must go on doing as it is made simpler. See engine/shrink.h."""

    candidate: Candidate
    site: int = 0
    status: int = 0
    goals: Sequence[int] = ()
    enough_elements: int = 0
    variant: int = 0


class Frame(storage.Model):
    library: str
    offset: int


class Crash(storage.Model):
    """A signal, an exit, a hang or a sanitizer's report. See engine/crash.h."""

    site: int
    signal: int
    near_null: bool
    after_gap: bool
    looping: bool
    in_tiling: bool
    guessed: bool
    check: str
    message: str
    callee_library: str
    callee: str
    frames: tuple[Frame, ...]

    @property
    def kind(self) -> Literal["crash", "hang", "sanitizer"]:
        if self.signal == _SANITIZER_REPORT:
            return "sanitizer"
        return "hang" if self.signal == signal.SIGALRM else "crash"

    @property
    def signal_name(self) -> str | None:
        return signal.Signals(self.signal).name if self.kind == "crash" and self.signal else None


class Progress(storage.Model):
    candidates: int
    accepted: int
    seconds: float
    reached: _Hexadecimal


class Suspect(storage.Model):
    """A call that crashed during the search. A lower `cost` is a simpler call."""

    candidate: Candidate
    cost: float
    crash: Crash


class Explored(storage.Model):
    kept: list[Candidate]
    samples: list[Candidate]
    boundaries: list[Candidate]
    suspects: list[Suspect]
    progress: Progress


class Observed(storage.Model):
    """What a call did. One that crashed has no status and no goals. See engine/cost.h."""

    candidate: Candidate
    oddity: int = 0
    elements: int = 0
    quirks: int = 0
    status: int | None = None
    """Negative if the engine or the host runtime, not the operator, ended the call."""
    route: str = "none"
    tiling_key: int = -1
    goals: _Hexadecimal = 0
    crash: Crash | None = None
    blocks: int = 0
    """This and the rest are known only of a launch; see engine/launch.h."""
    inferred: bool = False
    variant: int = 0
    tiling_digest: int = 0

    @property
    def answered(self) -> bool:
        return self.status is not None and self.status >= 0

    @property
    def plans(self) -> bool:
        """It is accepted, but too large to run."""
        return self.status == 0 and not self.candidate.launch


@dataclass(frozen=True)
class Installed:
    """One build of the operator, and how a test of it is started."""

    compiler: Path
    toolkit: Path
    vendor: Path
    environment: Mapping[str, str | None]
    sanitized: bool = False

    @cached_property
    def libraries(self) -> dict[str, Path]:
        """The operator's own, and those of the operators that it calls."""
        return {path.name: path for path in sorted(self.vendor.rglob("libc*.so"))}

    def defined_apis(self) -> set[str]:
        """A header may declare an API that this build, for this chip, does not have."""
        symbols = capture(Command(["nm", "-DC", "--defined-only", *self.libraries.values()])).stdout
        return set(re.findall(r" (acl\w+)GetWorkspaceSize\b", symbols))


class Engine:
    def __init__(
        self, operator: Installed, folder: Path, goals: Goals, space: object, *sources: str
    ) -> None:
        self.operator, self.folder, self.goals = operator, folder, goals
        self.set_space(space)
        self._link(sources)

    def set_space(self, space: object) -> None:
        self.space, goals = space, self.goals
        setup = {"space": space, "goal_count": len(goals.each), "objects": goals.objects()}
        storage.write_atomically(self.folder / "setup", _to_json(setup))

    def explore(
        self,
        budget: Budget,
        seeds: Sequence[Candidate],
        *,
        keep: bool = False,
        samples: int = 0,
        variants: Sequence[int] = (),
        switches: Mapping[str, str] | None = None,
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> Explored:
        """It can `keep` the simplest call for each path, and so many `samples` of the others."""

        def on_lines(block: bytes) -> None:
            for line in block.splitlines():
                if line.startswith(_PROGRESS):
                    on_progress(Progress.model_validate_json(line.removeprefix(_PROGRESS)))

        request = {"budget": budget, "seeds": seeds, "keep": keep, "samples": samples}
        request |= {"variants": variants, "favoured": self.goals.near(self.goals.favoured)}
        return Explored.model_validate_json(self._call("explore", request, switches, on_lines)[0])

    def replay(
        self,
        candidates: Sequence[Candidate],
        mode: Literal["steady", "in_sequence", "alone"] = "steady",
        sites: Sequence[int] = (),
        check: str = "",
        switches: Mapping[str, str] | None = None,
    ) -> list[Observed]:
        """Undefined behaviour ends a call at its own one of `sites`, or if it fails `check`."""
        request = {"mode": mode, "candidates": candidates, "sites": sites, "check": check}
        lines = self._call("replay", request, switches) if candidates else ()
        pairs = zip(candidates, map(json.loads, lines), strict=True)
        return [Observed(**{"candidate": candidate, **said}) for candidate, said in pairs]

    def shrink(self, tasks: Sequence[ShrinkTask]) -> list[Candidate]:
        lines = self._call("shrink", tasks) if tasks else ()
        return list(map(Candidate.model_validate_json, lines))

    def reached_by_loading(self) -> int:
        return int(json.loads(self._call("load")[0])["goals"], 16)

    def _call(
        self,
        mode: str,
        request: object = None,
        switches: Mapping[str, str] | None = None,
        on_lines: Callable[[bytes], None] = lambda block: None,
    ) -> list[bytes]:
        (self.folder / "input").write_bytes(_to_json(request, exclude_defaults=True))
        environment = {
            **self.operator.environment,
            # An operator that calls exit() must not add to the scored counters.
            "GCOV_PREFIX": os.fspath(self.folder / "counters"),
            **dict.fromkeys(("OPCOV_HOST_TRACE", "OPCOV_HOST_POSE", "OPCOV_HOST_FAIL_CALL")),
            **_SANITIZER_OPTIONS,
            # The address sanitizer refuses to start unless it is loaded first.
            **({"LD_PRELOAD": None} if self.operator.sanitized else {}),
            **(switches or {}),
        }
        command = Command(["./engine", mode, "setup", "input", "output"], self.folder, environment)
        if stream(command, self.folder / "engine.log", on_lines=on_lines).status:
            raise HostTarget.failure("The search engine failed.", self.folder / "engine.log")
        return (self.folder / "output").read_bytes().splitlines()

    def _link(self, sources: Sequence[str]) -> None:
        """The engine's generic part is compiled once, and linked with each operator."""
        operator, toolkit = self.operator, self.operator.toolkit
        includes = [_SOURCES, operator.vendor / "op_api/include"]
        includes += [toolkit / part for part in ("include", "include/aclnnop", "pkg_inc")]
        runpaths = dict.fromkeys(library.parent for library in operator.libraries.values())
        places = {"T": toolkit, "P": resources.PACKAGE}
        builder, log = Builder(operator.compiler, self.folder, places), self.folder / "engine.log"
        # The engine's arithmetic on extreme sizes may wrap: such candidates are then refused.
        flags: tuple[str, ...] = (
            "-std=c++17",
            "-O2",
            "-fwrapv",
            "-fPIC",
            "-D_GLIBCXX_USE_CXX11_ABI=0",
        )
        flags += (f"-I{toolkit}/include", f"-I{toolkit}/pkg_inc", f"-I{resources.HOSTKIT}")
        units = [Unit(_SOURCES / f"{n}.cpp", f"{n}.o", flags, shared=True) for n in _GENERIC]
        try:
            builder.compile(units)
            builder.link(
                "engine",
                units,
                [
                    *("-std=c++17", *(f"-I{include}" for include in includes), *sources),
                    # The sanitizers must find the engine's hooks.
                    *([SANITIZERS, "-rdynamic"] if operator.sanitized else []),
                    # The runtime would load the tiling later, but its counters are needed at once.
                    "-Wl,--no-as-needed,--allow-shlib-undefined",
                    *map(str, operator.libraries.values()),
                    *(word for runpath in runpaths for word in ("-Xlinker", f"-rpath={runpath}")),
                    *(f"-L{toolkit}/lib64", "-lnnopbase", "-lascendcl", "-ldl"),
                ],
            )
        except BuildError as error:
            storage.write_atomically(log, error.cause)
            cause = "The search engine did not compile against the operator."
            raise HostTarget.failure(cause, log) from None
        builder.discard_shared()


class ApiEngine(Engine):
    def __init__(
        self, operator: Installed, folder: Path, goals: Goals, codec: Codec, space: object
    ) -> None:
        self.codec, headers = codec, sorted({api.header for api in codec.apis})
        calls = templating.render("search/calls.cpp.j2", headers=headers, calls=codec.signatures)
        storage.write_atomically(folder / "calls.cpp", calls)
        super().__init__(operator, folder, goals, space, "calls.cpp")

    def with_failing_calls(self, candidates: Sequence[Candidate]) -> list[tuple[str, int]]:
        """Runtime functions, each with the goals that were reached when it failed."""
        rows = map(json.loads, self._call("fail", candidates))
        return [(row["function"], int(row["goals"], 16)) for row in rows]

    def poses(self) -> list[str]:
        """The chips that the runtime can pose as."""
        return list(map(json.loads, self._call("poses")))
