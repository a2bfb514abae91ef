"""What this machine has, and so which target is the default."""

import functools
import os
import re
import shutil
from pathlib import Path

from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

SOURCE_THE_TOOLKIT = "Run `source <toolkit>/set_env.sh` (often under /usr/local/Ascend)"
VISIBLE = "ASCEND_RT_VISIBLE_DEVICES"
CONTEST_GCC = 11
OLDEST_GCC = 9
"""build.sh takes 7.3, but the counters of anything older have a format that opcov cannot read."""
_READ_BY_GCC = (
    *("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH"),
    *("COMPILER_PATH", "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH"),
)


def npu_count() -> int:
    return len(list(Path("/dev").glob("davinci[0-9]*")))


def toolkit_home() -> Path | None:
    home = os.environ.get("ASCEND_HOME_PATH")
    return Path(home) if home else None


def has_ascend() -> bool:
    return npu_count() > 0 or toolkit_home() is not None


def find_compiler(*defaults: str) -> Path:
    """$CXX, else the first of `defaults` that is installed."""
    names = [os.environ["CXX"]] if os.environ.get("CXX") else defaults
    if found := next(filter(None, map(shutil.which, names)), None):
        return Path(found).absolute()
    raise OpcovError(
        f"There is no compiler named {' or '.join(names)}.",
        "Install g++ (`apt install g++`), or set CXX to one program.",
    )


@functools.cache
def gcc_release(compiler: Path) -> tuple[int, int] | None:
    """None for anything but a GCC that can compile C++."""
    macros = capture(Command([compiler, "-dM", "-E", "-x", "c++", os.devnull])).stdout
    parts = dict(re.findall(r"#define __(GNUC|GNUC_MINOR|clang)__ (\d+)", macros))
    if "clang" in parts or "GNUC" not in parts:
        return None
    return int(parts["GNUC"]), int(parts["GNUC_MINOR"])


def compiler_identity(compiler: Path) -> str:
    """The program, and all that reaches it through the environment."""
    status = compiler.stat()
    variables = "".join(f" {n}={os.environ[n]}" for n in _READ_BY_GCC if os.environ.get(n))
    return f"{compiler} {compiler.resolve()} {status.st_size} {status.st_mtime_ns}{variables}"
