"""How often a kernel's statements ran, added up over the functions compiled from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from opcov.coverage.graphs import FlowGraph
from opcov.coverage.kernel_syntax import Function, KernelSource, Statement
from opcov.coverage.lines import Branch, Line
from opcov.coverage.syntax import Numbers


class Instance:
    """One compiled function's share of one source."""

    def __init__(self, graph: FlowGraph, followed: dict[int, int]) -> None:
        self._graph, self._followed, self._exits = graph, followed, graph.exits()
        self.counts: dict[int, int] = {}
        """By line, of its busiest block."""
        self._ending: dict[int, set[int]] = defaultdict(set)
        self._first_lines: dict[int, int] = {}

    def add(self, block: int, numbers: list[int]) -> None:
        count = self._times(self._exits[block])
        for number in numbers:
            self.counts[number] = max(self.counts.get(number, 0), count)
        self._first_lines.setdefault(block, numbers[0])
        self._ending[numbers[-1]].add(block)

    def outcomes(self, head: tuple[int, ...], body: range) -> tuple[int, int] | None:
        """How often the condition on these lines was true and false. None if it is constant."""
        arcs = self._graph.arcs
        blocks = sorted({block for number in head for block in self._ending.get(number, ())})
        ways = ([arc for arc in self._exits[block] if not arcs[arc].fake] for block in blocks)
        forks = [one for one in ways if len(one) > 1]
        if not forks:
            return None
        # With && and ||, the first fork is always passed, and any may lead to the body.
        targets = sorted(arcs[arc].target for arc in forks[-1])
        # A body with no code, such as a `break`, is the way that does not lead to the next block.
        then = next((b for b in targets if self._first_lines.get(b, 0) in body), targets[-1])
        true = self._times([arc for fork in forks for arc in fork if arcs[arc].target == then])
        return true, max(self._times(forks[0]) - true, 0)

    def _times(self, arcs: list[int]) -> int:
        return max(sum(self._followed.get(arc, 0) for arc in arcs), 0)


@dataclass
class Tally:
    """Of one source."""

    source: KernelSource
    _compiled: set[Statement] = field(default_factory=set)
    _times: Counter[Statement] = field(default_factory=Counter)
    _outcomes: Counter[tuple[Statement, int]] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._innermost = {n: one for one in self.source.functions for n in one.span}

    def add(self, instance: Instance, own: range) -> None:
        """`own` are the lines of the function itself. The others were inlined into it."""
        holders = (f for f in self.source.functions if own.start in f.span and own[-1] in f.span)
        itself = list(holders)[-1:] if own else []
        inlined = (self._innermost.get(n) for n in instance.counts if n not in own)
        counted = Numbers(instance.counts)
        for function in {*itself, *filter(None, inlined)}:
            for statement in function.statements:
                self._add(statement, function, instance, counted)

    def _add(self, one: Statement, function: Function, found: Instance, counted: Numbers) -> None:
        own = counted.within(range(one.lines[0], one.lines[-1] + 1))
        # A statement that leaves no code ran if the next one in its block did, or else the last.
        block = function.span if one.outermost else one.block
        own = own or counted.within(range(one.lines[0], block.stop))[:1]
        if not (own := own or counted.within(block)[-1:]):
            return
        self._compiled.add(one)
        times = max(found.counts[number] for number in own)
        self._times[one] += times
        if times and one.body is not None:
            entered = any(found.counts[number] for number in counted.within(one.body))
            constant = (times, 0) if entered else (0, times)
            outcomes = found.outcomes(one.lines, one.body) or constant
            self._outcomes.update({(one, way): count for way, count in enumerate(outcomes)})

    def lines(self) -> tuple[Line, ...]:
        counts: Counter[int] = Counter()
        names, branches = {}, defaultdict[int, list[Branch]](list)
        for function in self.source.functions:
            for one in function.statements:
                times = self._times[one]
                for number in one.lines:
                    counts[number], names[number] = max(counts[number], times), function.name
                ways = [self._outcomes[one, way] for way in (0, 1) if one.body is not None]
                branches[one.lines[0]] += (
                    Branch(taken=count > 0, count=count, executed=times > 0, exception=False)
                    for count in ways
                )
        return tuple(
            Line(number=n, hit=count > 0, count=count, function=names[n], branches=(*branches[n],))
            for n, count in sorted(counts.items())
        )

    def uncompiled(self) -> frozenset[int]:
        every = (one for function in self.source.functions for one in function.statements)
        compiled = {number for one in self._compiled for number in one.lines}
        return frozenset(number for one in every for number in one.lines) - compiled
