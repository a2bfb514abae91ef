"""Untaken branches in the words of their source line.

gcov only numbers a line's branches. Where each of them leads says what it stands for.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from opcov.coverage.arcs import LineArcs, path_finder
from opcov.coverage.graphs import FlowGraph
from opcov.coverage.lines import Line

_STATEMENT = re.compile(r"\s*(?:\}\s*)?(?:else\s+)?(?:if|while|for)\s*\((.*)\)\s*\{?\s*(?://.*)?")
_MACRO = re.compile(r"\s*([A-Z][A-Z0-9_]{3,})\s*\(")
_NO_STATEMENT = re.compile(r"(?:[\s{}]|else\b)*(?://.*)?")
_CHECK = re.compile(r"CHECK|REQUIRE|ASSERT|_IF\b")
_DECIDES = re.compile(r"\b(?:if|while|for|switch|case)\b|&&|\|\||\?|[=!<>]=| [<>] ")
_ONE_WAY = "went only one way"
_MAX_HOPS = 4
_MAX_MACRO_LINES = 8


class Decisions:
    """Of one source file."""

    def __init__(
        self, path: str, source: Sequence[str], lines: Sequence[Line], graphs: Sequence[FlowGraph]
    ) -> None:
        self._source, self._lines, self._graphs = source, lines, graphs
        self._is_own = path_finder([path])

    def describe(
        self, line: Line, arcs: LineArcs | None, untaken: Collection[int]
    ) -> tuple[str, int]:
        """What did not happen, and how many of `untaken` belong to the line's own conditions."""
        text = self._source[line.number - 1] if line.number <= len(self._source) else ""
        macro = _MACRO.match(text)
        if arcs is None or len(arcs.branches) != len(line.branches):
            some = f"{len(untaken)} of its {len(line.branches)} branches not taken"
            return some, 0 if macro else len(untaken)
        by_block = defaultdict(list)
        for index, branch in enumerate(arcs.branches):
            if not branch.exceptional:
                by_block[branch.executed[0]].append(index)
        tests = [ways for ways in by_block.values() if len(ways) > 1]
        if macro:
            return self._in_macro(macro[1], line, tests, untaken)
        if not _DECIDES.search(text.partition("//")[0]):
            return "branches that the compiler made, or inlined here", 0
        conditions, joint = _conditions(text, len(tests))
        said = []
        for place, ways in enumerate(tests):
            if not (missed := [way for way in ways if way in untaken]):
                continue
            condition = f"`{conditions[place]}`" if conditions else ""
            leads = {w: self._next_line(line.number, *arcs.branches[w].taken[0]) for w in ways}
            truth = self._true_way(line.number, leads, joint if place + 1 < len(tests) else "")
            targets = sorted({to for way in missed if (to := leads[way])})
            evaluated = any(line.branches[way].taken for way in ways)
            if condition and evaluated and truth is not None:
                said.append(f"{condition} was never {'true' if truth in missed else 'false'}")
            elif evaluated and targets and not condition and len(set(leads.values())) > 1:
                said.append(f"never went on to line {' or '.join(map(str, targets))}")
            else:
                vague = "a part of the condition" if len(tests) > 1 else "the condition"
                said.append(f"{condition or vague} {_ONE_WAY if evaluated else 'never ran'}")
        return "; ".join(dict.fromkeys(said)) or "a call never ran or returned", len(untaken)

    def _in_macro(
        self, name: str, line: Line, tests: list[list[int]], untaken: Collection[int]
    ) -> tuple[str, int]:
        """A check tests its first argument. Other tests, such as a log's, are not the user's."""
        call = self._source[line.number - 1 : line.number - 1 + _MAX_MACRO_LINES]
        rest = " ".join(text.partition("//")[0].strip() for text in call).partition("(")[2]
        ends = (end.start() for end in re.finditer("[,)]", rest) if _balanced(rest[: end.start()]))
        operands = len(re.split(r"&&|\|\|", rest[: next(ends, None)])) if _CHECK.search(name) else 0
        missed = sum(way in untaken for ways in tests[:operands] for way in ways)
        if not missed:
            return f"branches inside {name}", 0
        taken = [sum(bool(line.branches[way].taken) for way in ways) for ways in tests]
        # A check that failed would have gone on to its log, and left the function.
        passed = next((one.hit for one in self._lines if one.number > line.number), False)
        if passed and not any(taken[operands:]) and (len(tests) > operands or max(taken) == 1):
            return "this check never failed", missed
        return f"a part of this check {_ONE_WAY}", missed

    def _true_way(self, number: int, leads: dict[int, int | None], joint: str) -> int | None:
        """Of a test's two ways, the one for true. `joint` ties it to a further operand."""
        body = self._body(number)
        rest = enumerate(self._source[body.stop - 1 :], body.stop)
        after = next((n for n, text in rest if not _NO_STATEMENT.fullmatch(text)), 0)
        further = {way for way, to in leads.items() if to is None}
        true = {way for way, to in leads.items() if to in body}
        false = {way for way, to in leads.items() if to == after}
        if joint:
            (true if joint == "&&" else false).update(further)
        ways = true or set(leads) - false
        return min(ways) if len(leads) == 2 and len(ways) == 1 else None

    def _next_line(self, number: int, place: int, arc: int) -> int | None:
        """The first other line that the arc leads to, or None if this line decides further."""
        graph = self._graphs[place]
        exits, block = graph.exits(), graph.arcs[arc].target
        for _ in range(_MAX_HOPS):
            here = (one for one in graph.locations if one.block == block)
            lines = [n for one in here if self._is_own(one.source) for n in one.lines]
            onward = [graph.arcs[way] for way in exits[block] if not graph.arcs[way].fake]
            if len(onward) < len(exits[block]):  # A call, which may also throw.
                onward = [way for way in onward if way.falls_through]
            if lines and lines[0] != number and (number not in lines or len(onward) == 1):
                return lines[0]
            if len(onward) != 1:
                return None
            block = onward[0].target
        return None

    def _body(self, number: int) -> range:
        """The lines that the statement on this line governs, by their indentation."""

        def depth(text: str) -> int:
            return len(text.expandtabs()) - len(text.expandtabs().lstrip())

        end = number
        for text in self._source[number:]:
            if text.strip() not in ("", "{") and depth(text) <= depth(self._source[number - 1]):
                break
            end += 1
        return range(number + 1, end + 1)


def _conditions(text: str, count: int) -> tuple[list[str], str]:
    """The operands of the line's condition and what joins them, if each has one test."""
    found = _STATEMENT.fullmatch(text)
    if not found or not _balanced(found[1]):
        return [], ""
    whole = found[1].split(";")[1] if found[1].count(";") == 2 else found[1]
    if count == 1 and not re.search(r"&&|\|\|", whole):
        return [whole.strip()], ""
    for joint, other in (("&&", "||"), ("||", "&&")):
        operands = [operand.strip() for operand in whole.split(joint)]
        if len(operands) == count and other not in whole and all(map(_balanced, operands)):
            return operands, joint
    return [], ""


def _balanced(text: str) -> bool:
    depth = 0
    for character in text:
        if (depth := depth + (character == "(") - (character == ")")) < 0:
            return False
    return depth == 0
