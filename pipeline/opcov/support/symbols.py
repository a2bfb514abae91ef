"""C++ function names as a reader wants them."""

import re

_NOISE = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]| \[clone [^]]*\]")
_OPERATOR = re.compile(r"\boperator\s*(?:\(\)|[^\w\s(]+|[\w :*&\[\]]+)")
_INNERMOST = re.compile(r"<[^<>()]*>|\([^<>()]*\)|\{[^{}]*\}")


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
