"""The syntax of a C++ source: its parser, its functions and its statements."""

import functools
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

CONSTANT = re.compile(rb"\bconst(expr|eval)\b")
CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_elifdef", "preproc_else")
GROUPS = ("compound_statement", "case_statement", "labeled_statement", "else_clause")
CONTROLS = (
    *("if_statement", "switch_statement", "try_statement", "catch_clause"),
    *("for_statement", "for_range_loop", "while_statement", "do_statement"),
)
JUMPS = tuple(f"{word}_statement" for word in ("return", "throw", "break", "continue", "goto"))
SIMPLE = ("expression_statement", "declaration", *JUMPS)
_COMMENT_OR_STRING = re.compile(rb'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.DOTALL)
_WORD = re.compile(rb"[A-Za-z_]\w*")
# As in CHECK(ok, return FAILED), which the parser would stumble over.
_RETURN_AS_ARGUMENT = re.compile(rb"(,\s*)return\b(?!\s*\))")


def without_comments(source: bytes) -> bytes:
    """Every line keeps its number."""
    return _COMMENT_OR_STRING.sub(lambda found: found[1] or b"\n" * found[0].count(b"\n"), source)


def words(source: bytes) -> set[bytes]:
    return set(_WORD.findall(without_comments(source)))


class Numbers:
    def __init__(self, numbers: Iterable[int]) -> None:
        self._sorted = sorted(numbers)

    def within(self, span: range) -> list[int]:
        return self._sorted[self._place(span.start) : self._place(span.stop)]

    def meets(self, span: range) -> bool:
        return self._place(span.start) < self._place(span.stop)

    def nearest(self, number: int, span: range) -> int | None:
        """The last in the span up to `number`, else the first after it."""
        place = max(self._place(number + 1) - 1, self._place(span.start))
        return self._sorted[place] if self.meets(span) else None

    def _place(self, number: int) -> int:
        return bisect_left(self._sorted, number)


@functools.cache
def cpp_parser() -> Parser:
    return Parser(Language(tree_sitter_cpp.language()))


def parse(source: bytes) -> Node:
    return cpp_parser().parse(_RETURN_AS_ARGUMENT.sub(rb"\1", source)).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def outermost(root: Node, fits: Callable[[Node], object]) -> Iterator[Node]:
    """From the last to the first."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if fits(node):
            yield node
        else:
            waiting += node.named_children


def span_of(node: Node) -> range:
    row, column = node.end_point
    # A preprocessor line ends at the start of the next.
    return range(node.start_point[0] + 1, row + (2 if column else 1))


def head_of(control: Node, body: Node) -> range:
    """The lines of a loop's or a branch's own condition."""
    if control.type == "do_statement":
        return span_of(control.child_by_field_name("condition") or control)
    before = body.prev_sibling
    while before and before.type == "comment":
        before = before.prev_sibling
    return range(span_of(control).start, span_of(before or control).stop)


def functions_in(root: Node) -> Iterator[Node]:
    """The outermost ones. `class EXPORT Name {}` parses as one too, but has no parameters."""
    return outermost(root, lambda node: node.type == "function_definition" and signature_of(node))


def statements_in(node: Node) -> list[Node]:
    kinds = (*SIMPLE, *CONTROLS, *GROUPS, *CONDITIONALS)
    start = node.child_by_field_name("initializer")
    return [part for part in node.named_children if part.type in kinds and part != start]


def does_something(statement: Node) -> bool:
    if statement.type != "declaration":
        return statement.text != b";"
    initialised = any(part.type == "init_declarator" for part in statement.named_children)
    return initialised and not CONSTANT.search(statement.text or b"")


def signature_of(function: Node) -> Node | None:
    node: Node | None = function
    while node and node.type not in ("function_declarator", "operator_cast"):
        inner = node.child_by_field_name("declarator")
        node = inner or (node.named_children[0] if node.type == "reference_declarator" else None)
    return node


def name_of(function: Node) -> Node | None:
    """None for what is called without being named, such as an operator, or is a macro's."""
    node = signature_of(function) if function.child_by_field_name("type") else None
    while node and node.type not in ("identifier", "field_identifier"):
        node = node.child_by_field_name("declarator") or node.child_by_field_name("name")
    return node
