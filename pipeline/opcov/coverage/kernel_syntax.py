"""The statements that a kernel's source has for one chip, whichever of them were compiled.

gcov knows only the templates that were instantiated, so its totals would grow with the tests.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from opcov.coverage import syntax
from opcov.coverage.syntax import span_of
from opcov.support.text import short_name, without_direct_launches

OTHER_CHIP, CUBE_CORES = "it is compiled for another chip", "it is for the Cube cores"

_DIRECTIVE = re.compile(rb"\s*#\s*(\w*)(.*)", re.DOTALL)
_INCLUDED = re.compile(r'\s*["<](.+?)[">]')
_OF_A_CHIP = re.compile(r"__(?:CCE|NPU|DAV)_\w+|ASCENDC_CPU_DEBUG")
_COMPARISONS: dict[type, Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# Ascend C's own keywords, such as __aicore__ and __VEC_SCOPE__, which the parser does not know.
_KEYWORD = re.compile(
    rb"\b(?:LAUNCH_BOUND|__launch_bounds__|__(?:in|out|inout)_pipe__)\s*\([^()\n]*\)"
    rb"|\b__(?!attribute__)(?:[a-z]\w*|VEC_SCOPE)__\b|\b__tiling_data_ptr__\b"
)
_BARE_CONDITION = re.compile(rb"\bif[ \t]+(ASCEND_IS_\w+)")
_ON_CUBE = re.compile(rb"\(\s*(?:ASCEND_IS_(?:AIC|NOT_AIV)|[\w:]*g_coreType\s*==\s*[\w:]*AIC)\s*\)")
# Of a jump, only the decision before it is left.
_NO_CODE = re.compile(
    rb"(?:break|continue|goto)\b|"
    rb"\(\s*void\s*\)\s*\w+\s*;|(?:KERNEL_TASK_TYPE|REGISTER_(?:NONE_)?TILING|ENABLE_DETERMINISTIC"
    rb"|ASCENDC_(?:DEBUG_)?ASSERT|ASSERT\b|KERNEL_LOG)"
)
_NO_CHOICE = re.compile(rb"\(\s*(?:true|false|0|1)\s*\)")
_DECIDING = ("if_statement", "for_statement", "for_range_loop", "while_statement", "do_statement")


@dataclass(frozen=True, eq=False)
class Statement:
    """A simple one, or the head of a branch or a loop."""

    lines: tuple[int, ...]
    block: range
    """The lines of the statements beside it, as far as they are compiled together."""
    outermost: bool
    """Whether the block is all of its function."""
    body: range | None = None
    """What follows if its condition is true. None if it decides nothing at run time."""


@dataclass(eq=False)
class Function:
    name: str
    span: range
    statements: list[Statement] = field(default_factory=list)


class KernelSource:
    def __init__(self, source: bytes, macros: Mapping[str, int]) -> None:
        self.includes: list[str] = []
        self.left_out: dict[int, str] = {}
        """Lines that cannot run on this chip's vector cores, each with the reason."""
        self.functions: list[Function] = []
        """Lambdas come after the function that holds them."""
        self._arms: dict[int, range] = {}
        lines = syntax.without_comments(b"\n".join(source.splitlines())).split(b"\n")
        self._text = self._preprocessed(lines, macros)
        text = without_direct_launches(b"\n".join(self._text))
        plain = _KEYWORD.sub(b"", _BARE_CONDITION.sub(rb"if constexpr (\1)", text))
        for node in syntax.functions_in(syntax.parse(plain)):
            # The compiler computes these, so they never run.
            if not syntax.CONSTANT.search((node.text or b"").partition(b"(")[0]):
                self._add(node, _name(node))

    def _preprocessed(self, lines: list[bytes], macros: Mapping[str, int]) -> list[bytes]:
        """Without directives and other chips' code. What depends on a dtype or a key stays."""
        kept = [b""] * len(lines)
        nest: list[_Conditional] = []
        for number, line, directive in _logical_lines(lines):
            live = all(one.holds is not False for one in nest)
            if directive is None:
                if live:
                    kept[number - 1] = line
                    if nest:
                        nest[-1].lines.append(number)
                elif line.strip():
                    self.left_out[number] = OTHER_CHIP
                continue
            word, rest = directive
            if word in ("if", "ifdef", "ifndef"):
                nest.append(_Conditional())
            elif word in ("elif", "else", "endif") and nest:
                arm = range(nest[-1].start, number)
                self._arms |= dict.fromkeys(nest[-1].lines, arm)
                if word == "endif":
                    nest.pop()
                    continue
            else:
                if word == "include" and live and (name := _INCLUDED.match(rest)):
                    self.includes.append(name[1])
                continue
            forms = {"ifdef": f"defined {rest}", "ifndef": f"!defined {rest}", "else": "1"}
            nest[-1].enter(number, _holds(forms.get(word, rest), macros))
        return kept

    def _add(self, node: Node, name: str) -> None:
        function, body = Function(name, span_of(node)), node.child_by_field_name("body")
        self.functions.append(function)
        waiting = [(body, True)] if body else []
        while waiting:
            parent, outermost = waiting.pop()
            parts = syntax.statements_in(parent) if parent.type in syntax.GROUPS else [parent]
            for part in parts:
                if part.type in syntax.GROUPS:
                    waiting.append((part, False))
                    continue
                lines, inner, decides = self._own_lines(part, name)
                waiting += [(one, False) for one in inner]
                if lines:
                    block, arm = _extent(parts), self._arms.get(lines[0])
                    if in_arm := bool(arm and arm.start > function.span.start):
                        block = _overlap(block, arm or block)
                    then = _inside(inner[0]) if decides else None
                    function.statements.append(
                        Statement(lines, block, outermost and not in_arm, then)
                    )

    def _own_lines(self, node: Node, name: str) -> tuple[tuple[int, ...], list[Node], bool]:
        """A statement's lines of code, the statements in it, and whether it chooses among them."""
        if node.type in syntax.SIMPLE:
            if not syntax.does_something(node) or _NO_CODE.match(node.text or b""):
                return (), [], False
            own = set(span_of(node))
            for one in _lambdas(node):
                self._add(one, name)
                own -= set(span_of(one.child_by_field_name("body") or one)[1:])
            return self._with_code(sorted(own)), [], False
        inner, condition = syntax.statements_in(node), node.child_by_field_name("condition")
        text = (condition and condition.text) or b""
        if inner and _ON_CUBE.fullmatch(text):
            self.left_out |= dict.fromkeys(_inside(inner[0]), CUBE_CORES)
            return (), inner[1:], False
        constant = any(child.type == "constexpr" for child in node.children)
        if not inner or constant or node.type in ("try_statement", "catch_clause"):
            return (), inner, False
        always = _NO_CHOICE.fullmatch(text) or not (text or node.type == "for_range_loop")
        lines = () if always else self._with_code(list(syntax.head_of(node, inner[0])))
        return lines, inner, node.type in _DECIDING

    def _with_code(self, numbers: list[int]) -> tuple[int, ...]:
        return tuple(n for n in numbers if self._text[n - 1].strip(b" \t{}();"))


@dataclass
class _Conditional:
    """An #if and its alternatives, while one of them is being read."""

    start: int = 0
    holds: bool | None = None
    settled: bool = False
    lines: list[int] = field(default_factory=list)

    def enter(self, number: int, holds: bool | None) -> None:
        self.start, self.lines = number, []
        self.holds = False if self.settled else holds
        self.settled = self.settled or holds is True


def _logical_lines(lines: list[bytes]) -> Iterator[tuple[int, bytes, tuple[str, str] | None]]:
    """A directive comes once, as its word and the rest of all its lines."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if not _DIRECTIVE.match(line):
            yield number, line, None
            continue
        parts = [line.rstrip()]
        while parts[-1].endswith(b"\\"):
            parts[-1:] = parts[-1][:-1], next(numbered, (0, b""))[1].rstrip()
        word, rest = _DIRECTIVE.findall(b" ".join(parts))[0]
        yield number, line, (word.decode(), rest.decode("latin-1"))


def _holds(condition: str, macros: Mapping[str, int]) -> bool | None:
    """None unless the chip decides it."""
    text = re.sub(r"defined\s*(?:\(\s*(\w+)\s*\)|(\w+))", r"defined(\1\2)", condition)
    text = re.sub(r"!(?!=)", " ~", text.replace("&&", " and ").replace("||", " or "))
    try:
        value = _value(ast.parse(text.strip(), mode="eval").body, macros)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return None if value is None else bool(value)


def _value(node: ast.expr, macros: Mapping[str, int]) -> int | None:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name) if _OF_A_CHIP.fullmatch(name):
            return macros.get(name, 0)
        case ast.Call(ast.Name("defined"), [ast.Name(name)]) if _OF_A_CHIP.fullmatch(name):
            return name in macros
        case ast.UnaryOp(ast.Invert(), operand):
            return None if (value := _value(operand, macros)) is None else not value
        case ast.Compare(left, [how], [right]) if type(how) in _COMPARISONS:
            first, second = _value(left, macros), _value(right, macros)
            known = first is not None and second is not None
            return _COMPARISONS[type(how)](first or 0, second or 0) if known else None
        case ast.BoolOp(how, operands):
            values, decisive = [_value(one, macros) for one in operands], isinstance(how, ast.Or)
            if any(value is not None and bool(value) == decisive for value in values):
                return decisive
            return None if None in values else not decisive
    return None


def _name(function: Node) -> str:
    signature = syntax.signature_of(function)
    return short_name(syntax.text_of(signature and signature.child_by_field_name("declarator")))


def _lambdas(statement: Node) -> Iterator[Node]:
    if b"]" in (statement.text or b""):
        yield from syntax.outermost(statement, lambda node: node.type == "lambda_expression")


def _extent(statements: list[Node]) -> range:
    return range(span_of(statements[0]).start, span_of(statements[-1]).stop)


def _inside(body: Node) -> range:
    """Without the braces, which may share their lines with a condition."""
    inner = syntax.statements_in(body) if body.type in syntax.GROUPS else [body]
    return _extent(inner) if inner else range(0)


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))
