"""The report's account of what the run left uncovered."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from opcov.contest.wording import ranges
from opcov.coverage.lines import source_lines
from opcov.records.runs import Run
from opcov.search.gaps.analysis import Analysis, Gap
from opcov.search.results import Call, SearchResult
from opcov.support.iterables import by_key

_LISTED_FUNCTIONS = 5
_TILING_KEYS = range(4, 15)
_GUARD = re.compile(r"\s*(}\s*else\b|if\b|default\b|case\b|OP_CHECK)")


@dataclass(frozen=True)
class Block:
    """Lines of one file with one cause. A detailed block is also of one function."""

    gaps: list[Gap]
    detailed: bool

    @property
    def lines(self) -> str:
        return ranges((gap.line for gap in self.gaps), most=None)

    @property
    def details(self) -> list[str]:
        """The chips, failing calls or log levels with which its lines ran."""
        return list(dict.fromkeys(g.cause.detail for g in self.gaps if g.cause and g.cause.detail))


def cause_of(gap: Gap) -> str:
    return gap.cause.kind if gap.cause else "not_searched"


def guard_of(run: Run, gap: Gap) -> str:
    """A log statement says less about why it did not run than the condition above it."""
    if not gap.source.startswith("OP_LOG"):
        return ""
    above = source_lines(run, gap.path)[max(gap.line - 5, 0) : gap.line - 1]
    starts = [place for place, line in enumerate(above) if _GUARD.match(line)]
    return " ".join(above[starts[-1] :]) if starts else ""


def line_blocks(analysis: Analysis, most: int) -> dict[str, list[Block]]:
    """By cause. Every uncovered line is in one; past `most`, the shortest are merged by file."""
    lines = (gap for gap in analysis.gaps if gap.kind == "line")
    by_function = by_key(((cause_of(gap), gap.path, gap.function), gap) for gap in lines)
    longest = sorted(by_function, key=lambda key: -len(by_function[key]))[:most]
    blocks: dict[str, list[Block]] = defaultdict(list)
    rest: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for key, gaps in by_function.items():
        if key in longest:
            blocks[key[0]].append(Block(gaps, detailed=True))
        else:
            rest[key[:2]] += gaps
    for (cause, _), gaps in rest.items():
        blocks[cause].append(Block(gaps, detailed=False))
    return blocks


def by_cause(gaps: Sequence[Gap], kind: str) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for gap in gaps:
        if gap.kind == kind:
            counts[cause_of(gap)] += gap.size
    return dict(counts.most_common())


def busiest_functions(analysis: Analysis) -> list[tuple[Gap, dict[str, int]]]:
    """Those with the most untaken decisions: a gap in each, and their number by cause."""
    decisions = (gap for gap in analysis.gaps if gap.kind == "decision")
    functions = by_key(((gap.path, gap.function), gap) for gap in decisions)
    rows = [(gaps[0], by_cause(gaps, "decision")) for gaps in functions.values()]
    return sorted(rows, key=lambda row: -sum(row[1].values()))[:_LISTED_FUNCTIONS]


def tiling_keys(search: SearchResult) -> list[Call]:
    """The shortest call for each key, if there are enough keys for a table and not too many."""
    cases = (call for call in search.calls if call.kind == "case" and not call.status)
    calls = sorted(cases, key=lambda call: -len(call.arguments))
    shortest = {call.tiling_key: call for call in calls if call.tiling_key is not None}
    return [shortest[key] for key in sorted(shortest)] if len(shortest) in _TILING_KEYS else []
