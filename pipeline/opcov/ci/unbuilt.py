"""What a source's syntax says about lines on which gcov is silent."""

import re
from collections.abc import Callable, Collection, Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from opcov.coverage.lines import Line

_COMMENT_OR_STRING = re.compile(rb'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.DOTALL)


def without_comments(source: bytes) -> bytes:
    """Every line keeps its number."""
    return _COMMENT_OR_STRING.sub(lambda found: found[1] or b"\n" * found[0].count(b"\n"), source)


def function_lines(source: bytes) -> set[int]:
    return {number for _, span in _functions(source) for number in span}


def dropped_lines(
    source: bytes, counted: Collection[int], is_used: Callable[[bytes], bool]
) -> Iterator[Line]:
    """The statements of functions that nothing names, for which the compiler made no code.

    A function with no code that is named elsewhere may just have been folded into its caller.
    """
    for function, span in _functions(source):
        body, name = function.child_by_field_name("body"), _name(function)
        if function.has_error:
            continue
        if body and name and not any(number in counted for number in span) and not is_used(name):
            starts = {node.start_point[0] + 1 for node in _within(body) if _is_statement(node)}
            for number in sorted(starts):
                yield Line(number=number, hit=False, function=name.decode(errors="replace"))


def _functions(source: bytes) -> Iterator[tuple[Node, range]]:
    tree = Parser(Language(tree_sitter_cpp.language())).parse(source)
    for node in _within(tree.root_node):
        if node.type == "function_definition":
            yield node, range(node.start_point[0] + 1, node.end_point[0] + 2)


def _within(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += node.named_children


def _name(function: Node) -> bytes | None:
    """None for what is called without being named, such as an operator, or is a macro's."""
    node: Node | None = function if function.child_by_field_name("type") else None
    while node and node.type not in ("identifier", "field_identifier"):
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or (node.named_children[0] if node.type == "reference_declarator" else None)
    return node.text if node else None


def _is_statement(node: Node) -> bool:
    return node.type != "compound_statement" and node.type.endswith(("_statement", "declaration"))
