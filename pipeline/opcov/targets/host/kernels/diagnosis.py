"""Whose fault it is that a kernel did not compile: the kernel's, or opcov's.

g++ goes on after an error with guesses, so only the first error decides.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opcov.targets.host.kernels.library import HEADERS

CUBE = "the Cube unit"
_OUR_CODE = HEADERS.parents[1]

_ERROR = re.compile(
    r"^(?P<file>[^\n]+?):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<text>.*)"
    r"(?:\n *\d+ \| (?P<code>.*))?",
    re.MULTILINE,
)
_UNDEFINED = re.compile(r"undefined reference to [`'](.+)'")
_MISSING_HEADER = re.compile(r"(.+): No such file or directory")
_TOOLKIT_HEADER = re.compile(
    r"(?:^|/)(?:\w+_api|lib|impl|interface|atvoss|ascendc|utils/(?:std|debug|base)|catlass)/"
    r"|^(?:op_kernel|op_common|graph|register|tiling)/|^kernel_(?:operator|struct|utils|log)"
)
_UNKNOWN_NAME = re.compile(
    r"'(?P<scope>[\w:]*::)?(?P<name>\w+)' (?:was not declared|has not been declared"
    r"|does not name a type|is not a (?:namespace-name|type|template|class))"
    r"|there are no arguments to '(?P<called>\w+)'"
)
_UNKNOWN_MEMBER = re.compile(
    r"'(?P<name>\w+)' (?:is not a member of|in (?:namespace|class)|has not been declared in)"
    r" '(?P<scope>[^']+)'(?: \{aka '(?P<alias>[^']+)')?"
    r"|'(?P<owner>.+)'\}? has no member named '(?P<member>\w+)'"
)
_NO_OVERLOAD = re.compile(
    r"(?:no matching function for call to|call of overloaded|too (?:many|few) arguments to"
    r" function) '(?:[^(]*(?:::| ))??(\w+)(?:<[^(]*>)?\("
)
_CUBE_NAME = re.compile(r"(?i)matmul|mmad|gemm|fixpipe|cube|^conv[23]d|^loaddata|nd2nz|nz2nd")
_CLANG_ONLY = re.compile(
    r"explicit specialization in non-namespace scope|sorry, unimplemented|changes meaning"
)


@dataclass(frozen=True)
class Diagnosis:
    error: str
    """The compiler's first error, with its place."""
    lacks: tuple[str, ...]
    """What opcov lacks. With nothing here, the kernel is wrong."""


def diagnose(output: str) -> Diagnosis:
    """`output` is all that a failed compile or link printed, in English."""
    output = re.sub("[\u2018\u2019]", "'", output)
    errors = list(_ERROR.finditer(output))
    if not errors:
        undefined = _UNDEFINED.search(output)
        if undefined is None:
            return Diagnosis(output.strip(), ("a working compiler for this kernel",))
        ours = re.match(r"opcov::|AscendC::|__tsan_", undefined[1])
        return Diagnosis(undefined[0], (undefined[1],) if ours else ())
    first = errors[0]
    error = f"{first['file']}:{first['line']}: {first['text']}"
    ends = [later.start() for later in errors[1:]] + [len(output)]
    lack = _lacking_name(first) or _lacking_form(first, output[first.end() : ends[0]])
    if lack is None:
        return Diagnosis(error, ())
    lacks = dict.fromkeys(filter(None, (lack, *map(_lacking_name, errors))))
    return Diagnosis(error, (CUBE,) if any(map(_CUBE_NAME.search, lacks)) else tuple(lacks))


def _lacking_name(error: re.Match[str]) -> str | None:
    text = error["text"]
    if header := _MISSING_HEADER.fullmatch(text):
        own = header[1].startswith(".")
        return f"the header {header[1]}" if not own and _TOOLKIT_HEADER.search(header[1]) else None
    if found := _UNKNOWN_MEMBER.search(text):
        name = found["name"] or found["member"]
        scope = found["alias"] or found["scope"] or found["owner"]
        known = name in _names() or f".{name}" in _names()
        return name if known and re.match(r"(?:const |class |struct )*AscendC\b", scope) else None
    if found := _UNKNOWN_NAME.search(text):
        name = found["name"] or found["called"]
        return name if name in (_names() if found["scope"] else _lacking()) else None
    # An unknown keyword or template makes a line look malformed.
    if re.match(r"expected |variable or field|ISO C\+\+ forbids|template argument", text):
        code = (error["code"] or "").partition("//")[0]
        if "<<<" in code:
            return "launches with <<<>>>"
        return next((n for n in re.findall(r"(?<![\w.])\w+", code) if n in _lacking()), None)
    return None


def _lacking_form(error: re.Match[str], notes: str) -> str | None:
    """A use of our headers that they refuse, and the real ones may take."""
    text = error["text"]
    if text.startswith("static assertion failed"):
        return None
    if _CLANG_ONLY.search(text):
        return f"clang's extensions to C++ ({text})"
    if (call := _NO_OVERLOAD.match(text)) and str(HEADERS) in notes:
        return f"this form of {call[1]}"
    if Path(error["file"]).is_relative_to(_OUR_CODE):
        return f"this use of its own headers ({text})"
    if "opcov::aicore::Float16" in text and re.search(r"ambiguous|\?:|operator|cast", text):
        return f"this use of a 16-bit float ({text})"
    if re.match(r"wrong number of template arguments", text) and str(HEADERS) in notes:
        return f"this form of a template ({text})"
    return None


@cache
def _names() -> frozenset[str]:
    _, _, names = Path(__file__).with_name("names.txt").read_text("utf-8").partition("\n")
    return frozenset(names.split())


@cache
def _lacking() -> frozenset[str]:
    """A name that our headers have is for the kernel to spell and qualify rightly."""
    code = "\n".join(header.read_text("utf-8") for header in HEADERS.rglob("*.h"))
    return _names() - set(re.findall(r"\w+", re.sub(r"//.*", "", code)))
