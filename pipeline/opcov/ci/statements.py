"""Whether a line on which gcov is silent ran, judged by the syntax around it.

gcov lists only lines for which the compiler made code. That leaves out the later lines of a
statement, code that the compiler dropped or never saw, and code that it folded into other lines.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from opcov.coverage.lines import Line

_COMMENT_OR_STRING = re.compile(rb'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.DOTALL)
_WORD = re.compile(rb"[A-Za-z_]\w*")
# As in CHECK(ok, return FAILED), which the parser would stumble over.
_RETURN_AS_ARGUMENT = re.compile(rb"(,\s*)return\b(?!\s*\))")
_CONSTANT = re.compile(rb"\bconst(expr|eval)\b")
_CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_elifdef", "preproc_else")
_GROUPS = ("compound_statement", "case_statement", "labeled_statement", "else_clause")
_CONTROLS = (
    *("if_statement", "switch_statement", "try_statement", "catch_clause"),
    *("for_statement", "for_range_loop", "while_statement", "do_statement"),
)
_JUMPS = tuple(f"{word}_statement" for word in ("return", "throw", "break", "continue", "goto"))
_SIMPLE = ("expression_statement", "declaration", *_JUMPS)


def without_comments(source: bytes) -> bytes:
    """Every line keeps its number."""
    return _COMMENT_OR_STRING.sub(lambda found: found[1] or b"\n" * found[0].count(b"\n"), source)


def words(source: bytes) -> set[bytes]:
    return set(_WORD.findall(without_comments(source)))


def function_lines(source: bytes) -> set[int]:
    return {number for node in _functions(_parse(source)) for number in _span(node)}


def silent_lines(
    source: bytes,
    counted: Sequence[Line],
    changed: Collection[int],
    named_elsewhere: Callable[[], set[bytes]],
) -> list[Line]:
    """One for each changed statement that `counted` does not show on a changed line.

    `named_elsewhere` gives the words of the other files that can call this one's functions.
    """
    file = _File(source, {line.number: line for line in counted}, named_elsewhere)
    text = without_comments(source).split(b"\n")
    code = _Numbers(n for n in changed if n <= len(text) and text[n - 1].strip(b" \t\r{}"))
    found: dict[int, Line] = {}
    for span, dead in file.statements(code):
        for number in code.within(span):
            stand_in = file.counted.nearest(number, span)
            if stand_in is None:
                if dead:
                    found.setdefault(number, Line(number=number, hit=False, function=""))
                break
            if stand_in not in changed and stand_in not in found:
                line = file.lines[stand_in]
                found[stand_in] = Line(
                    number=number, hit=line.hit, count=line.count, function=line.function
                )
    by_number = {line.number: line for line in found.values() if line.number not in file.lines}
    return [by_number[number] for number in sorted(by_number)]


class _Numbers:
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


@dataclass
class _File:
    source: bytes
    lines: dict[int, Line]
    named_elsewhere: Callable[[], set[bytes]]

    def __post_init__(self) -> None:
        self.root = _parse(self.source)
        self.functions = list(_functions(self.root))
        self.counted = _Numbers(self.lines)
        self.hit = _Numbers(number for number, line in self.lines.items() if line.hit)

    def statements(self, wanted: _Numbers) -> Iterator[tuple[range, bool]]:
        """The lines of each statement, and whether it never ran if it has no counted line."""
        for function in self.functions:
            span, body = _span(function), function.child_by_field_name("body")
            if body is None or not wanted.meets(span):
                continue
            dead = not (self.hit.meets(span) or self._is_folded(function))
            # The parameters and a constructor's initialisers.
            yield range(span.start, _span(body).start + 1), False
            waiting = [(body, dead)]
            while waiting:
                node, dead = waiting.pop()
                if not wanted.meets(_span(node)):
                    continue
                if node.type in _SIMPLE:
                    yield _span(node), dead and _does_something(node)
                    continue
                parts = list(self._parts(node, dead))
                if node.type in _CONTROLS and parts:
                    yield _head(node, parts[0][0]), dead
                waiting += parts

    def _parts(self, node: Node, dead: bool) -> Iterator[tuple[Node, bool]]:
        """The statements directly in another, each with whether it is known not to have run."""
        span = _span(node)
        if node.type in _CONDITIONALS:
            other = node.child_by_field_name("alternative")
            own = range(span.start, _span(other).start) if other else span
            unseen = not self.hit.meets(own)
            if node.type == "preproc_else" and node.parent:
                # One branch was compiled. If none has lines, all of it may have been inlined.
                unseen = unseen and self.counted.meets(_span(node.parent))
            for part in _statements_in(node):
                yield part, dead or (unseen and part != other)
            return
        for part in _statements_in(node):
            if part.type in ("case_statement", "labeled_statement"):
                dead = dead and not self.hit.meets(span)
            yield part, dead or self._is_skipped(part, node)
            dead = dead or (part.type in _JUMPS and node.type not in _CONTROLS)

    def _is_skipped(self, part: Node, parent: Node) -> bool:
        span = _span(part)
        # A brace may share its line with a condition that ran.
        if part.type in _GROUPS and (inner := _statements_in(part)):
            span = range(_span(inner[0]).start, _span(inner[-1]).stop)
        if self.counted.meets(span):
            return part.type not in _CONDITIONALS and not self.hit.meets(span)
        # A condition that leaves no code is constant, and so has dropped the branch with none.
        head = parent.child_by_field_name("condition")
        return parent.type in _CONTROLS and head is not None and not self.counted.meets(_span(head))

    def _is_folded(self, function: Node) -> bool:
        """Whether a function with no code may have been computed by the compiler."""
        if self.counted.meets(_span(function)) or not _is_foldable(function):
            return False
        name = _name(function)
        return name is None or name.text in self._used_names

    @cached_property
    def _used_names(self) -> set[bytes | None]:
        """What live code names. The use of an overloaded name belongs to the one with code."""
        silent, with_code = defaultdict(list), set()
        for function in self.functions:
            name = _name(function)
            if self.hit.meets(_span(function)):
                with_code.add(name and name.text)
            elif name and _is_foldable(function):
                silent[name.text].append(function)
        unrun = {f.id for f in self.functions if _name(f) and not self.hit.meets(_span(f))}
        used = {*self.named_elsewhere(), *_mentions(self.root, unrun)}
        pending = list(used)
        while pending:
            for function in silent.pop(pending.pop(), ()):
                new = set(_mentions(function, ())) - used
                used |= new
                pending += new
        return used - with_code


def _parse(source: bytes) -> Node:
    plain = _RETURN_AS_ARGUMENT.sub(rb"\1", source)
    return Parser(Language(tree_sitter_cpp.language())).parse(plain).root_node


def _span(node: Node) -> range:
    row, column = node.end_point
    # A preprocessor line ends at the start of the next.
    return range(node.start_point[0] + 1, row + (2 if column else 1))


def _head(control: Node, body: Node) -> range:
    """The lines of a loop's or a branch's own condition."""
    if control.type == "do_statement":
        return _span(control.child_by_field_name("condition") or control)
    before = body.prev_sibling
    while before and before.type == "comment":
        before = before.prev_sibling
    return range(_span(control).start, _span(before or control).stop)


def _functions(root: Node) -> Iterator[Node]:
    """The outermost ones. `class EXPORT Name {}` parses as one too, but has no parameters."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type == "function_definition" and _signature(node):
            yield node
        else:
            waiting += node.named_children


def _statements_in(node: Node) -> list[Node]:
    kinds = (*_SIMPLE, *_CONTROLS, *_GROUPS, *_CONDITIONALS)
    start = node.child_by_field_name("initializer")
    return [part for part in node.named_children if part.type in kinds and part != start]


def _does_something(statement: Node) -> bool:
    if statement.type != "declaration":
        return statement.text != b";"
    initialised = any(part.type == "init_declarator" for part in statement.named_children)
    return initialised and not _CONSTANT.search(statement.text or b"")


def _is_foldable(function: Node) -> bool:
    body = function.child_by_field_name("body")
    if body is None or _CONSTANT.search((function.text or b"").partition(b"(")[0]):
        return True
    parts = _statements_in(body)
    return len(parts) <= 1 and all(part.type in _SIMPLE for part in parts)


def _signature(function: Node) -> Node | None:
    node: Node | None = function
    while node and node.type not in ("function_declarator", "operator_cast"):
        inner = node.child_by_field_name("declarator")
        node = inner or (node.named_children[0] if node.type == "reference_declarator" else None)
    return node


def _name(function: Node) -> Node | None:
    """None for what is called without being named, such as an operator, or is a macro's."""
    node = _signature(function) if function.child_by_field_name("type") else None
    while node and node.type not in ("identifier", "field_identifier"):
        node = node.child_by_field_name("declarator") or node.child_by_field_name("name")
    return node


def _mentions(root: Node, skipped: Collection[int]) -> Iterator[bytes | None]:
    """The names in use, apart from those that only declare a function."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in ("identifier", "field_identifier", "type_identifier"):
            yield node.text
        elif node.type == "preproc_arg":
            yield from words(node.text or b"")
        elif node.type == "function_declarator":
            waiting += node.children_by_field_name("parameters")
        elif node.id not in skipped:
            waiting += node.named_children
