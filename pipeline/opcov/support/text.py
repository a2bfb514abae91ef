"""Text as a reader wants it: users' own made safe to show, and C++ names made short."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NOISE = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]| \[clone [^]]*\]")
_OPERATOR = re.compile(r"\boperator\s*(?:\(\)|[^\w\s(]+|[\w :*&\[\]]+)")
_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_DIRECT_LAUNCH = re.compile(rb"(?<![\w:])[\w:]+(?:<[^<>;]*>)?\s*<<<[^<;]*>>>\s*\([^;]*\)")
_INNERMOST = re.compile(r"<[^<>()]*>|\([^<>()]*\)|\{[^{}]*\}")


def visible(text: str) -> str:
    """Control characters spelled out, so that they act on no terminal and break no XML."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def command_line(command: str, folder: Path, **flags: object) -> str:
    """A command of opcov's, to be typed in `folder`. Flags with no value are left out."""
    words = ["opcov", command]
    for name, value in flags.items():
        shown = os.path.relpath(value, folder) if isinstance(value, Path) else str(value)
        words += flag_words(name, value is True or shown) if value else []
    return shlex.join(words)


def flag_words(name: str, value: object = True) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    if value is True:
        return [flag]
    # Apart from its flag, such a value would pass for another flag.
    return [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def as_glob(pattern: str) -> str:
    """For --only: text without `*` or `?` may stand anywhere in a name."""
    return pattern if {"*", "?"} & set(pattern) else f"*{pattern}*"


def some(names: Sequence[str], most: int = 5) -> str:
    shown, more = ", ".join(names[:most]), len(names) - most
    return f"{shown} and {more} more" if more > 0 else shown


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def snake_case(op_type: str) -> str:
    """As CANN names an operator's files: `NLLLoss` is `nll_loss`."""
    return re.sub(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op_type).lower()


def code_in(source: Path) -> str:
    """C++ without its comments. Names are ASCII, so the encoding does not matter."""
    return _COMMENT.sub(r"\1", source.read_text("latin-1")) if source.is_file() else ""


def without_direct_launches(kernel: bytes) -> bytes:
    """`entry<<<...>>>(...)` is not C++, and no call through an API reaches it. The lines stay."""
    if b"<<<" not in kernel:
        return kernel
    return _DIRECT_LAUNCH.sub(lambda found: b"\n" * found[0].count(b"\n"), kernel)


def short_name(demangled: str) -> str:
    """`void ns::Tiler<float>::Split(long) const` is `Split`. A lambda has its function's name."""
    name = _NOISE.sub("", demangled).partition("::{lambda")[0]
    if found := _OPERATOR.search(name):
        return found[0]
    removed = 1
    while removed:
        name, removed = _INNERMOST.subn("", name)
    words = [word for word in name.split() if word not in ("const", "volatile", "&", "&&")]
    return words[-1].rpartition("::")[2] if words else demangled
