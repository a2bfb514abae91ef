"""What a kernel declares to its compiler, read from the marks that opcov/entry.h leaves.

As upstream, this takes the preprocessor's output, so a key must be a number or a macro.
"""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from opcov.targets.host.kernels.binding import Combination
from opcov.targets.host.kernels.library import HEADERS

_MARK = re.compile(r"@opcov\s+([^@]*)@")
_BITS = {"bool": 1, "byte": 8, "format": 8, "type": 8, "kernel_type": 8}
_CUBE_TASKS = (1, 5, 6, 7)
_RANGES, _LIST = 0, 1
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.BitOr: operator.or_,
    ast.LShift: lambda value, bits: value << min(bits, 64),
}


class UnreadableError(Exception):
    """A declaration holds something other than a number."""


@dataclass(frozen=True)
class _Parameter:
    name: str
    kind: str
    bits: int
    values: list[int]
    bound: int | None = None
    """What the operand that it follows requires."""

    def decode(self, code: int) -> int | None:
        if self.kind != "uint":
            return code
        return self.values[code] if code < len(self.values) else None

    def encode(self, value: int) -> int:
        return self.values.index(value) if self.kind == "uint" else value


@dataclass
class _Selection:
    values: dict[str, list[int]] = field(default_factory=dict)
    cube: bool = False


@dataclass(frozen=True)
class Instance:
    """The kernel for one key."""

    arguments: tuple[int | str, ...]
    """Of the entry's template. A type is given by the name of its dtype."""
    cube: bool


class Survey:
    def __init__(self, text: str, combination: Combination, input_count: int) -> None:
        self.record: str | None = None
        """The tiling data that the kernel registers, if it brings its own."""
        self.selects_structs = False
        """Its keys choose tiling structs, of which one variant does not show the largest."""
        self._operands = {"input": combination[:input_count], "output": combination[input_count:]}
        self._keys: list[int | None] = []
        self._cube_tasks: dict[int | None, bool] = {}
        self._parameters: list[_Parameter] = []
        self._selections: list[_Selection] = []
        for mark in _MARK.findall(text):
            kind, *words = filter(None, (word.strip().strip('"') for word in mark.split(",")))
            self._note(kind, words)

    def first_key(self) -> int | None:
        if not self._parameters:
            return next(filter(None, self._keys[:1]), 0)
        for selection in self._selections:
            key = shift = 0
            for one in self._parameters:
                allowed = selection.values.get(one.name, [])
                usable = [v for v in allowed if v in one.values and one.bound in (None, v)]
                if not usable:
                    break
                key |= one.encode(usable[0]) << shift
                shift += one.bits
            else:
                return key
        return None

    def instance(self, key: int) -> Instance | None:
        """None if upstream's build would make no kernel for this key."""
        cube = self._cube_tasks.get(key, self._cube_tasks.get(None, False))
        if not self._parameters:
            known = None in self._keys or key in (self._keys or [0])
            return Instance((), cube) if known else None
        arguments: list[int | str] = []
        selections = self._selections
        for one in self._parameters:
            key, code = divmod(key, 1 << one.bits)
            value = one.decode(code)
            selections = [s for s in selections if value in s.values.get(one.name, [])]
            if value is None or not selections or one.bound not in (None, value):
                return None
            cube |= one.kind == "kernel_type" and value in _CUBE_TASKS
            arguments.append(_dtype_named(value) if one.kind == "type" else value)
        return None if key else Instance(tuple(arguments), cube or selections[0].cube)

    def _note(self, kind: str, words: list[str]) -> None:
        if kind == "keys":
            self._keys += map(_number_or_none, words)
        elif kind == "task":
            key = _number_or_none(words[0])
            if key is not None or words[0] == "default":
                self._cube_tasks[key] = "_AIC_" in words[1]
        elif kind == "record":
            self.record = self.record or ", ".join(words)
        elif kind == "struct":
            self.selects_structs = True
        elif kind == "declaration":
            self._parameters = []
        elif kind == "selection":
            self._selections.append(_Selection())
        elif kind == "select_task":
            self._selections[-1].cube = _number(words[0]) in _CUBE_TASKS
        elif kind.startswith("select"):
            values = [_number(word) for word in words[1:] if not word.startswith(("in", "out"))]
            self._selections[-1].values[words[0]] = _expanded(values) if "uint" in kind else values
        elif kind == "uint":
            bits, *values = map(_number, words[1:])
            self._parameters.append(_Parameter(words[0], kind, bits, _expanded(values)))
        else:
            self._parameters.append(self._plain_parameter(kind, words[0], words[1:]))

    def _plain_parameter(self, kind: str, name: str, words: Sequence[str]) -> _Parameter:
        values, bound = [], None
        for word in words:
            side, _, index = word.partition(" ")
            if side not in self._operands:
                values.append(_number(word))
            elif kind in ("type", "format") and _number(index) < len(self._operands[side]):
                dtype, form = self._operands[side][_number(index)]
                bound = _constants().get(f"DT_{dtype}" if kind == "type" else f"FORMAT_{form}")
        return _Parameter(name, kind, _BITS[kind], values, bound)


def _expanded(words: list[int]) -> list[int]:
    """A list; or a count of ranges, the ends of each, and then perhaps a list."""
    form, *rest = words or [_LIST]
    if form == _LIST or not rest:
        return rest
    ends, listed = rest[1 : 1 + 2 * rest[0]], rest[1 + 2 * rest[0] :]
    ranges = [range(a, b + 1) for a, b in zip(ends[::2], ends[1::2], strict=False)]
    if any(one.stop - one.start > 1 << 20 for one in ranges):
        raise UnreadableError("a range of over a million values")
    return [*(value for one in ranges for value in one), *(() if form == _RANGES else listed)]


def _number_or_none(text: str) -> int | None:
    try:
        return _number(text)
    except UnreadableError:
        return None


def _number(text: str) -> int:
    def value(node: ast.expr) -> int:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.Name):
            return {"true": 1, "false": 0, **_constants()}[node.id.removeprefix("C_")]
        return int(ast.literal_eval(node))

    plain = re.sub(r"\w*::|(?<=\d)[uUlL]+\b", "", text)
    plain = re.sub(r"\b0+(?=\d)", "0o", plain)
    try:
        return value(ast.parse(plain, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, KeyError, ZeroDivisionError):
        raise UnreadableError(text) from None


def _dtype_named(number: int) -> str:
    names = (name for name, value in _constants().items() if value == number)
    return next(names, "").removeprefix("DT_")


@cache
def _constants() -> dict[str, int]:
    defined = re.findall(r"#define (\w+) (\d+)", (HEADERS / "kernel_type.h").read_text())
    return {name: int(value) for name, value in defined}
