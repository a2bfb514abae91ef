"""The report's account of what the run left uncovered."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from opcov.contest.wording import ranges
from opcov.search.gaps.analysis import Analysis, Gap

_DETAILED_BLOCKS = 22
_LISTED_FUNCTIONS = 6


@dataclass(frozen=True)
class Block:
    """Lines of one file with one cause. A detailed block is also of one function."""

    gaps: list[Gap]
    cause: str
    detailed: bool

    @property
    def lines(self) -> str:
        return ranges((gap.line for gap in self.gaps), most=None)


def cause_of(gap: Gap) -> str:
    return "input" if gap.call else "unknown" if gap.reach == "not_reached" else "not_searched"


def line_blocks(analysis: Analysis) -> list[Block]:
    """Every uncovered line is in one. Past a page of them, the shortest are merged by file."""
    by_function: dict[tuple[str, str, str], list[Gap]] = defaultdict(list)
    for gap in analysis.gaps:
        if gap.kind == "line":
            by_function[gap.path, gap.function, cause_of(gap)].append(gap)
    longest = sorted(by_function, key=lambda key: -len(by_function[key]))[:_DETAILED_BLOCKS]
    rest: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for key, gaps in by_function.items():
        if key not in longest:
            rest[key[0], key[2]] += gaps
    blocks = [Block(gaps, key[2], True) for key, gaps in by_function.items() if key in longest]
    blocks += [Block(gaps, cause, False) for (_, cause), gaps in rest.items()]
    return sorted(blocks, key=lambda block: (block.gaps[0].path, not block.detailed))


def by_cause(gaps: Sequence[Gap], kind: str) -> dict[str, int]:
    counts: dict[str, int] = defaultdict(int)
    for gap in gaps:
        if gap.kind == kind:
            counts[cause_of(gap)] += gap.size
    return dict(sorted(counts.items(), key=lambda item: -item[1]))


def busiest_functions(analysis: Analysis) -> list[tuple[int, Gap]]:
    """Those with the most untaken decisions: how many, and the line that has the most."""
    functions: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for gap in analysis.gaps:
        if gap.kind == "decision":
            functions[gap.path, gap.function].append(gap)
    rows = [(sum(g.size for g in gs), max(gs, key=lambda g: g.size)) for gs in functions.values()]
    return sorted(rows, key=lambda row: -row[0])[:_LISTED_FUNCTIONS]
