"""What gdb is taught about kernels. It runs in gdb's own Python, which cannot import opcov."""

import re
import struct
from typing import Any

import gdb  # type: ignore[import-untyped]

_NOT_THE_USERS = re.compile(r"^/usr/(include|lib)/|/targets/host/aicore/")
_MOST_OF_ONE_SIZE = 3


class Float16:
    def __init__(self, value: Any) -> None:
        self._bits, self._is_bfloat = int(value["bits"]), "BFloat16" in _name(value.type)

    def to_string(self) -> str:
        form, shift = ("<f", 16) if self._is_bfloat else ("<e", 0)
        raw = (self._bits << shift).to_bytes(struct.calcsize(form), "little")
        return f"{struct.unpack(form, raw)[0]:.5g}"


class Tensor:
    """`print` shows the elements. A global tensor that was given no size shows the first eight."""

    def __init__(self, value: Any) -> None:
        self._name = _name(value.type).partition("<")[0].removeprefix("AscendC::")
        element = value.type.strip_typedefs().template_argument(0)
        if self._name == "LocalTensor":
            at, self._size = value["view_"]["at"], int(value["view_"]["bytes"]) // element.sizeof
        else:
            at, self._size = (
                value["at_"],
                max(int(value["count_"].cast(gdb.lookup_type("long"))), 0),
            )
        self._first = at.cast(element.pointer())

    def to_string(self) -> str:
        return f"{self._name} of {self._size}" if self._size else self._name

    def children(self) -> Any:
        count = (self._size or 8) if int(self._first) else 0
        return ((f"[{index}]", self._first[index]) for index in range(count))

    def display_hint(self) -> str:
        return "array"


def _name(kind: Any) -> str:
    return str(kind.strip_typedefs().unqualified().tag or "")


def _printer(value: Any) -> Any:
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    name = _name(value.type)
    if name.startswith(("AscendC::LocalTensor<", "AscendC::GlobalTensor<")):
        return Tensor(value)
    return Float16(value) if name.startswith("opcov::aicore::Float16<") else None


class Core(gdb.Function):  # type: ignore[misc]
    """The index of the block that is running: break FILE:LINE if $core() == 2"""

    def invoke(self) -> Any:
        # The machine has no debug information. The index is a core's first member.
        return gdb.parse_and_eval("**(unsigned**)&'opcov::aicore::core'")


def start_session(quoted_root: str) -> None:
    for command in (
        f"directory {quoted_root}",
        # The tiling and the kernels are loaded only when a call needs them.
        "set breakpoint pending on",
        *(f"skip -rfunction ^{space}::" for space in ("std", "opcov", "AscendC", "gert")),
        *("set print elements 32", "set print frame-arguments scalars"),
        *("set print thread-events off", "set print inferior-events off"),
    ):
        gdb.execute(command, to_string=True)
    _stop_at_findings()


def _stop_at_findings() -> None:
    """A fault stops the kernel where it happens, with the kernel's own frame selected."""
    gdb.execute("break opcovOnFinding", to_string=True)
    point = gdb.breakpoints()[-1]
    point.silent = True

    def on_stop(event: Any) -> None:
        if point not in getattr(event, "breakpoints", ()):
            return
        message = gdb.parse_and_eval("*(const char**)&opcovFinding").string(errors="replace")
        gdb.write(f"\nA finding on core {int(gdb.parse_and_eval('$core()'))}: {message}.\n")
        frame = gdb.newest_frame()
        while frame and not _is_users(frame.find_sal().symtab):
            frame = frame.older()
        if frame:
            frame.select()
            gdb.execute("frame")

    gdb.events.stop.connect(on_stop)


def _is_users(source: Any) -> bool:
    return source is not None and not _NOT_THE_USERS.search(source.fullname())


def print_tiling(data: bytes) -> None:
    """As the struct of the nearest size among those that the kernel reads, or else declares."""
    copies = _structs("^opcov::aicore::TilingCopy<")
    read = [copy.template_argument(0).strip_typedefs() for copy in copies]
    named = [one for one in _structs("[Tt]iling") if not _name(one).startswith("opcov::")]
    fitting = [one for one in named if one.sizeof == len(data)]
    if all(one.sizeof != len(data) for one in read) and fitting:
        read = fitting
    distance = min((abs(one.sizeof - len(data)) for one in read), default=0)
    nearest = [one for one in read if abs(one.sizeof - len(data)) == distance]
    texts = (
        f"{one} {_fields(gdb.Value(data.ljust(one.sizeof, bytes(1)), one))}"
        + (f", which has {one.sizeof} bytes" if distance >= 8 else "")
        for one in nearest[:_MOST_OF_ONE_SIZE]
    )
    gdb.write(" or ".join(texts))


def _structs(pattern: str) -> list[Any]:
    listed = gdb.execute(f"info types -q {pattern}", to_string=True)
    found = []
    for name in dict.fromkeys(re.findall(r"(?m)^\d+:\t(?!typedef)(.+);$", listed)):
        symbol = gdb.lookup_global_symbol(name, gdb.SYMBOL_STRUCT_DOMAIN)
        symbol = symbol or gdb.lookup_static_symbol(name, gdb.SYMBOL_STRUCT_DOMAIN)
        if symbol and symbol.type.code == gdb.TYPE_CODE_STRUCT:
            found.append(symbol.type)
    return found


def _fields(value: Any) -> str:
    """gdb itself would show 8-bit numbers as characters, and each zero of a long array."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY:
        items = [_fields(value[index]) for index in range(kind.range()[1] + 1)]
        used = max((index + 1 for index, item in enumerate(items) if item != "0"), default=0)
        rest = [f"0 ({len(items) - used} times)"] if len(items) - used > 2 else items[used:]
        return f"[{', '.join([*items[:used], *rest])}]"
    if kind.code == gdb.TYPE_CODE_STRUCT and not _printer(value):
        members = (field for field in kind.fields() if hasattr(field, "bitpos"))
        return f"{{{', '.join(f'{field.name} = {_fields(value[field])}' for field in members)}}}"
    return str(int(value) if kind.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR) else value)


gdb.pretty_printers.append(_printer)
Core("core")
