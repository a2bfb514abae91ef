"""The engine as a program: its generic part, compiled once, linked with one operator's calls."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opcov.api.description import Description
from opcov.checkout.fingerprint import tree_fingerprint
from opcov.search.wire import SLOTS
from opcov.support import storage, templating
from opcov.support.cache import built_once
from opcov.support.process import UNTRANSLATED, Command, capture, stream
from opcov.targets import machine
from opcov.targets.diagnosis import failure_of
from opcov.targets.kinds import MODEL

_SOURCES = Path(__file__).parent / "engine"
SANITIZERS = "-fsanitize=address,undefined"
# The members of `Passed` in engine/call.h, in the order of wire.Slot.
_MEMBERS = (
    *("tensor", "scalar", "tensors", "scalars", "integers", "reals", "flags", "text"),
    *("type", "integer", "real", "flag"),
)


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


def link_engine(operator: Installed, description: Description, folder: Path) -> None:
    """Leaves the program `engine` in `folder`."""
    apis = description.apis
    source = templating.render(
        "search/calls.cpp.j2",
        headers=sorted({api.header for api in apis.values()}),
        calls={
            name: [_MEMBERS[SLOTS[parameter.kind]] for parameter in api.parameters.values()]
            for name, api in apis.items()
        },
    )
    storage.write_atomically(folder / "calls.cpp", source)
    toolkit = operator.toolkit
    includes = [_SOURCES, operator.vendor / "op_api/include", toolkit / "include/aclnnop"]
    runpaths = dict.fromkeys(library.parent for library in operator.libraries.values())
    _compile(
        operator,
        folder,
        *(f"-I{include}" for include in (*includes, toolkit / "pkg_inc")),
        *("calls.cpp", _generic_part(operator, folder), "-o", "engine"),
        # The sanitizers must find the engine's hooks.
        *([SANITIZERS, "-rdynamic"] if operator.sanitized else []),
        # The runtime would load the tiling later, but its counters are looked up at the start.
        "-Wl,--no-as-needed,--allow-shlib-undefined",
        *operator.libraries.values(),
        *(word for runpath in runpaths for word in ("-Xlinker", f"-rpath={runpath}")),
        *(f"-L{toolkit}/lib64", "-lnnopbase", "-lascendcl", "-ldl"),
    )


def _generic_part(operator: Installed, logs: Path) -> Path:
    def build(folder: Path) -> None:
        # The engine's arithmetic on extreme sizes may wrap: such candidates are then refused.
        flags = ("-O2", "-fwrapv", "-fPIC", "-c")
        _compile(operator, logs, *flags, _SOURCES / "main.cpp", "-o", folder / "engine.o")

    interface = [operator.toolkit / "include" / part for part in ("acl", "aclnn", "opcov")]
    trees = map(tree_fingerprint, (_SOURCES, *interface))
    inputs = [*trees, machine.compiler_identity(operator.compiler), os.uname().machine]
    return built_once("search", inputs, build) / "engine.o"


def _compile(operator: Installed, folder: Path, *flags: str | Path) -> None:
    argv = [operator.compiler, "-std=c++17", f"-I{operator.toolkit}/include", *flags]
    log = folder / "engine.log"
    if stream(Command(argv, folder, {**operator.environment, **UNTRANSLATED}), log).status:
        raise failure_of("The search engine did not compile against the operator.", log, MODEL)
