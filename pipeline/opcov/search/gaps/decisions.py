"""Untaken branches in the words of their source line.

gcov only numbers a line's branches. Where each of them leads says what it stands for.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from opcov.coverage.arcs import LineArcs, path_finder
from opcov.coverage.graphs import FlowGraph
from opcov.coverage.lines import Line

_STATEMENT = re.compile(r"\s*(?:\}\s*)?(?:else\s+)?(?:if|while|for)\s*\((.*)\)\s*\{?\s*(?://.*)?")
_MACRO = re.compile(r"\s*([A-Z][A-Z0-9_]{3,})\s*\(")
_NO_STATEMENT = re.compile(r"(?:[\s{}]|else\b)*(?://.*)?")
_MAX_HOPS = 4


class Decisions:
    """Of one source file."""

    def __init__(self, path: str, source: Sequence[str], graphs: Sequence[FlowGraph]) -> None:
        self._source, self._graphs, self._is_own = source, graphs, path_finder([path])

    def describe(self, line: Line, arcs: LineArcs | None, untaken: Collection[int]) -> str:
        if arcs is None or len(arcs.branches) != len(line.branches):
            return f"{len(untaken)} of its {len(line.branches)} branches not taken"
        by_block = defaultdict(list)
        for index, branch in enumerate(arcs.branches):
            if not branch.exceptional:
                by_block[branch.executed[0]].append(index)
        tests = [ways for ways in by_block.values() if len(ways) > 1]
        text = self._source[line.number - 1] if line.number <= len(self._source) else ""
        (conditions, joint), macro = _conditions(text, len(tests)), _MACRO.match(text)
        said, vague = [], Counter[str]()
        for place, ways in enumerate(tests):
            if not (missed := [way for way in ways if way in untaken]):
                continue
            condition = f"`{conditions[place]}`" if conditions else ""
            leads = {w: self._next_line(line.number, *arcs.branches[w].taken[0]) for w in ways}
            truth = self._true_way(line.number, leads, joint if place + 1 < len(tests) else "")
            targets = sorted({to for way in missed if (to := leads[way])})
            evaluated = any(line.branches[way].taken for way in ways)
            how = "went only one way" if evaluated else "never ran"
            if condition and evaluated and truth is not None:
                said.append(f"{condition} was never {'true' if truth in missed else 'false'}")
            elif condition:
                said.append(f"{condition} {how}")
            elif evaluated and targets and not macro and len(set(leads.values())) > 1:
                said.append(f"never went on to line {' or '.join(map(str, targets))}")
            else:
                vague[how] += 1
        where = f"in {macro[1]}" if macro else "on this line"
        for how, count in vague.items():
            which = f"{count} of the {len(tests)} tests" if len(tests) > 1 else "the test"
            said.append(f"{which} {where} {how}")
        return "; ".join(dict.fromkeys(said)) or "a call on this line never ran or returned"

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
