"""Whether a line on which gcov is silent ran, judged by the syntax around it.

gcov lists only lines for which the compiler made code. That leaves out the later lines of a
statement, code that the compiler dropped or never saw, and code that it folded into other lines.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from opcov.coverage.lines import Line
from opcov.coverage.syntax import (
    CONDITIONALS,
    CONSTANT,
    CONTROLS,
    GROUPS,
    JUMPS,
    SIMPLE,
    Numbers,
    does_something,
    functions_in,
    head_of,
    name_of,
    parse,
    span_of,
    statements_in,
    without_comments,
    words,
)
from opcov.support.iterables import reachable


def function_lines(source: bytes) -> set[int]:
    return {number for node in functions_in(parse(source)) for number in span_of(node)}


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
    code = Numbers(n for n in changed if n <= len(text) and text[n - 1].strip(b" \t\r{}"))
    found: dict[int, Line] = {}
    for span, dead in file.statements(code):
        for number in code.within(span):
            nearest = file.counted.nearest(number, span)
            if nearest is None:
                if dead:
                    found.setdefault(number, Line(number=number, hit=False, function=""))
                break
            if nearest not in changed and nearest not in found:
                line = file.lines[nearest]
                found[nearest] = Line(
                    number=number, hit=line.hit, count=line.count, function=line.function
                )
    by_number = {line.number: line for line in found.values() if line.number not in file.lines}
    return [by_number[number] for number in sorted(by_number)]


def lines_that_count(source: bytes, counted: Collection[int], changed: Collection[int]) -> set[int]:
    """Those of gcov's lines that are changed, or that lie in a changed statement."""
    file = _File(source, {n: Line(number=n, hit=False, function="") for n in counted}, set)
    code = Numbers(changed)
    spans = (span for span, _ in file.statements(code) if code.meets(span))
    return {n for span in spans for n in file.counted.within(span)} | (set(counted) & set(changed))


@dataclass
class _File:
    source: bytes
    lines: dict[int, Line]
    named_elsewhere: Callable[[], set[bytes]]

    def __post_init__(self) -> None:
        self.root = parse(self.source)
        self.functions = list(functions_in(self.root))
        self.counted = Numbers(self.lines)
        self.hit = Numbers(number for number, line in self.lines.items() if line.hit)

    def statements(self, wanted: Numbers) -> Iterator[tuple[range, bool]]:
        """The lines of each statement, and whether it never ran if it has no counted line."""
        for function in self.functions:
            span, body = span_of(function), function.child_by_field_name("body")
            if body is None or not wanted.meets(span):
                continue
            dead = not (self.hit.meets(span) or self._is_folded(function))
            # The parameters and a constructor's initialisers.
            yield range(span.start, span_of(body).start + 1), False
            waiting = [(body, dead)]
            while waiting:
                node, dead = waiting.pop()
                if not wanted.meets(span_of(node)):
                    continue
                if node.type in SIMPLE:
                    yield span_of(node), dead and does_something(node)
                    continue
                parts = list(self._parts(node, dead))
                if node.type in CONTROLS and parts:
                    yield head_of(node, parts[0][0]), dead
                waiting += parts

    def _parts(self, node: Node, dead: bool) -> Iterator[tuple[Node, bool]]:
        """The statements directly in another, each with whether it is known not to have run."""
        span = span_of(node)
        if node.type in CONDITIONALS:
            other = node.child_by_field_name("alternative")
            own = range(span.start, span_of(other).start) if other else span
            unseen = not self.hit.meets(own)
            if node.type == "preproc_else" and node.parent:
                # One branch was compiled. If none has lines, all of it may have been inlined.
                unseen = unseen and self.counted.meets(span_of(node.parent))
            for part in statements_in(node):
                yield part, dead or (unseen and part != other)
            return
        for part in statements_in(node):
            if part.type in ("case_statement", "labeled_statement"):
                dead = dead and not self.hit.meets(span)
            yield part, dead or self._is_skipped(part, node)
            dead = dead or (part.type in JUMPS and node.type not in CONTROLS)

    def _is_skipped(self, part: Node, parent: Node) -> bool:
        span = span_of(part)
        # A brace may share its line with a condition that ran.
        if part.type in GROUPS and (inner := statements_in(part)):
            span = range(span_of(inner[0]).start, span_of(inner[-1]).stop)
        if self.counted.meets(span):
            return part.type not in CONDITIONALS and not self.hit.meets(span)
        # A condition that leaves no code is constant, and so has dropped the branch with none.
        head = parent.child_by_field_name("condition")
        return (
            parent.type in CONTROLS and head is not None and not self.counted.meets(span_of(head))
        )

    def _is_folded(self, function: Node) -> bool:
        """Whether a function with no code may have been computed by the compiler."""
        if self.counted.meets(span_of(function)) or not _is_foldable(function):
            return False
        name = name_of(function)
        return name is None or name.text in self._used_names

    @cached_property
    def _used_names(self) -> set[bytes | None]:
        """What live code names. The use of an overloaded name belongs to the one with code."""
        silent, with_code = defaultdict(list), set()
        for function in self.functions:
            name = name_of(function)
            if self.hit.meets(span_of(function)):
                with_code.add(name and name.text)
            elif name and _is_foldable(function):
                silent[name.text].append(function)
        unrun = {f.id for f in self.functions if name_of(f) and not self.hit.meets(span_of(f))}
        used = {*self.named_elsewhere(), *_mentions(self.root, unrun)}
        inside = {name: {m for f in silent[name] for m in _mentions(f, ())} for name in silent}
        return reachable(used, lambda name: inside.get(name, ())) - with_code


def _is_foldable(function: Node) -> bool:
    body = function.child_by_field_name("body")
    if body is None or CONSTANT.search((function.text or b"").partition(b"(")[0]):
        return True
    parts = statements_in(body)
    return len(parts) <= 1 and all(part.type in SIMPLE for part in parts)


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
