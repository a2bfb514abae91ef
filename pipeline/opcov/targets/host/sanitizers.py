"""GCC's address and undefined-behaviour sanitizers, for `--sanitize` and for searches."""

import os
import shlex
from pathlib import Path

from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

SANITIZERS = "-fsanitize=address,undefined"
# The optimiser would remove some faults, and -ftrapv would abort before an overflow is reported.
FLAGS = ("-O0", "-fno-trapv", SANITIZERS, "-fno-sanitize=vptr")
_DEFAULTS = {
    # The crash handler is preloaded, and so comes first. Few tests free all that they allocate.
    "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0:detect_odr_violation=0"
    ":allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1:report_error_type=1",
}
# They would exit with 1, which passes for wrong values and may be excused.
_STOPPING = "halt_on_error=1:abort_on_error=1:print_summary=1"


def environment() -> dict[str, str]:
    """The user's own options hold, as long as a report stops the test."""
    return {
        name: ":".join(filter(None, [defaults, os.environ.get(name), _STOPPING]))
        for name, defaults in _DEFAULTS.items()
    }


def address_library(compiler: Path) -> str:
    found = capture(Command([compiler, "-print-file-name=libasan.so"])).stdout.strip()
    if not Path(found).is_absolute():
        raise OpcovError(
            f"{compiler} has no libasan, which --sanitize needs.",
            "Install the libasan and libubsan of this GCC.",
        )
    return found


def preloaded(program: Command, helper_script: str, compiler: Path) -> tuple[Command, str]:
    """For a program that was linked without them. The helpers that it starts stay without."""
    library, others = address_library(compiler), os.environ.get("LD_PRELOAD", "")
    restored = f"LD_PRELOAD={shlex.quote(others)}\n{helper_script}"
    return program.with_env({"LD_PRELOAD": f"{library} {others}".strip()}), restored
