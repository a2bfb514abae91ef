"""The contest report's analysis of gaps."""

from pathlib import Path

from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.search.gaps.analysis import Gap, analyse, by_function
from opcov.support import templating

_MAX_ROWS = 40


def gap_analysis(run: Run, profile: Profile, artifacts: Path) -> str:
    if not run.scored or run.pruned:
        return ""
    analysis = analyse(run, artifacts)
    lines = _blocks([gap for gap in analysis.gaps if gap.kind == "line"])
    decisions = [
        (path, function, sum(g.size for g in gaps), sum(g.size for g in gaps if g.call), gaps[0])
        for path, functions in by_function(
            [g for g in analysis.gaps if g.kind == "decision"]
        ).items()
        for function, gaps in functions.items()
    ]
    return templating.render(
        "report/gaps.md.j2",
        run=run,
        title=profile.title,
        analysis=analysis,
        blocks=sorted(lines, key=len, reverse=True)[:_MAX_ROWS]
        if len(lines) > _MAX_ROWS
        else lines,
        block_count=len(lines),
        decisions=sorted(decisions, key=lambda row: -row[2])[: _MAX_ROWS // 4],
        function_count=len(decisions),
    )


def _blocks(lines: list[Gap]) -> list[list[Gap]]:
    """Neighbouring lines of one function, about which the search says the same."""
    blocks: list[list[Gap]] = []
    for gap in lines:
        last = blocks[-1][-1] if blocks else None
        alike = last and (last.path, last.function, last.reach, last.call) == (
            gap.path,
            gap.function,
            gap.reach,
            gap.call,
        )
        if last and alike and gap.line - last.line <= 2:
            blocks[-1].append(gap)
        else:
            blocks.append([gap])
    return blocks
