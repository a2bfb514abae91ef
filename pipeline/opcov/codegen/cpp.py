"""Values and users' text as C++."""

import math
import re
import textwrap
from collections.abc import Iterable

from opcov.api import fields
from opcov.api.dtypes import ALL_DTYPES, DTYPES
from opcov.cases.arguments import FORMATS

WIDTH = 100
_TAG = re.compile(
    r"\[(\s*(?:PASS(?:ED)?|X?FAIL(?:ED)?|PLAN|OK|UNVERIFIED|opcov)\s*)\]", re.IGNORECASE
)
_IRREGULAR = {"float32": "FLOAT", "float64": "DOUBLE", "bfloat16": "BF16"}
_EVERY_TOOLKITS_FORMATS = ("ND", "NCHW", "NHWC", "HWCN", "NCL", "NCDHW", "NDHWC", "NC1HWC0")


def printed(text: str) -> str:
    """Users' text as the program prints it: on one line, and never taken for a verdict."""
    one_line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return _TAG.sub(r"(\1)", one_line)


def string(text: str) -> str:
    """A literal that holds exactly this text."""
    escaped = re.sub(r'["\\]|(?<=\?)\?', r"\\\g<0>", text)
    octal = (c if c.isprintable() else "".join(f"\\{b:03o}" for b in c.encode()) for c in escaped)
    return f'"{"".join(octal)}"'


def comment(text: str, indent: str = "") -> list[str]:
    # A backslash at the end of a line would make the next line a comment too.
    safe = printed(" ".join(text.split())).replace("\\", "⧵").replace("??/", "?? /")
    start = f"{indent}// "
    return textwrap.wrap(safe, WIDTH, initial_indent=start, subsequent_indent=start)


def camel_case(name: str) -> str:
    return re.sub(r"[\W_]+(.?)", lambda found: found[1].upper(), name, flags=re.ASCII)


def number(value: fields.Number) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, complex):
        return braces([number(value.real), number(value.imag)])
    if isinstance(value, int):
        return "INT64_MIN" if value == -(2**63) else f"{value}{'UL' if value >= 2**63 else ''}"
    if math.isfinite(value):
        return repr(value)
    return repr(value).replace("inf", "INFINITY").replace("nan", "NAN")


def braces(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def numbers(values: Iterable[fields.Number]) -> str:
    return braces(map(number, values))


def dtype_word(name: str) -> str:
    """As it follows `ACL_` or `DT_`."""
    return _IRREGULAR.get(name, name.upper())


def dtype(name: str) -> str:
    """Older toolkits have no names for the newer types."""
    if name in DTYPES:
        return f"ACL_{dtype_word(name)}"
    return f"aclDataType({ALL_DTYPES[name].code}) /* {name} */"


def layout(name: str) -> str:
    if name in _EVERY_TOOLKITS_FORMATS:
        return f"ACL_FORMAT_{name}"
    return f"aclFormat({FORMATS[name]}) /* {name} */"


def constants() -> dict[str, int]:
    """Those that `dtype` and `layout` name, for a program that has no toolkit."""
    formats = {layout(name): FORMATS[name] for name in _EVERY_TOOLKITS_FORMATS}
    return {dtype(name): one.code for name, one in DTYPES.items()} | formats


def wrapped(pieces: Iterable[str], indent: str) -> str:
    """As many pieces on a line as fit. A long piece is broken between its numbers."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1] + piece) < WIDTH:
            lines[-1] += piece
            continue
        first, *rest = _breakable(piece) if len(indent + piece) >= WIDTH else [piece]
        lines.append((indent + "    " if lines else indent) + first)
        for part in rest:
            if len(lines[-1] + part) < WIDTH - 1:
                lines[-1] += " " + part
            else:
                lines.append(f"{indent}        {part}")
    return "\n".join(lines)


def _breakable(piece: str) -> list[str]:
    return re.findall(r'(?:"(?:\\.|[^"\\])*"|[^ "]|(?<!,) )+', piece)
