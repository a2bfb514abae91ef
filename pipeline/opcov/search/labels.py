"""Names and notes for the cases that a search found."""

import dataclasses
from collections.abc import Sequence
from pathlib import PurePosixPath

from opcov.cases import writer
from opcov.cases.api import Description
from opcov.cases.model import Case
from opcov.search.engine import Observed
from opcov.search.findings import Finding
from opcov.search.goals import Goals

GROUP = "覆盖率搜索"
"""Groups are shown in the contest report, which is in Chinese."""
_MAX_ARGUMENTS_LENGTH = 400


def labelled(
    goals: Goals, suite: Sequence[Observed], gains: Sequence[int], start: int, earlier: int
) -> list[Case]:
    """The cases of `suite` from `start` on. In their file, `earlier` cases come before them."""
    cases: list[Case] = []
    for place in range(start, len(suite)):
        observed = suite[place]
        repeats = any(other.case == observed.case for other in suite[:place])
        name = f"search {earlier + len(cases) + 1}: {_outline(observed.case)}"
        cases.append(
            dataclasses.replace(
                observed.case,
                name=f"{name} again" if repeats else name,
                group=GROUP,
                note=f"{_gain(goals, gains[place])}; {_plan(observed)}",
            )
        )
    return cases


def of_finding(finding: Finding, number: int) -> Case:
    case = finding.observed.case
    name = f"finding {number}: {case.name or _outline(case)}"
    return dataclasses.replace(case, name=name, note=finding.summary)


def arguments(description: Description, case: Case) -> str:
    """The call on one line, in the words of a case file."""
    bare = dataclasses.replace(case, name="", group="", note="", known=())
    written = writer.case_fields(description, bare)
    del written["name"]
    text = ", ".join(line[2:] for line in writer.block_list([written]))
    return text if len(text) <= _MAX_ARGUMENTS_LENGTH else f"{text[:_MAX_ARGUMENTS_LENGTH]}…"


def _outline(case: Case) -> str:
    tensors = dict.fromkeys(f"{t.dtype} {list(t.shape)}" for t in case.tensors.values())
    nulls = [f"null {name}" for name, argument in case.args.items() if argument is None]
    return " ".join([case.api, *tensors, *nulls])


def _gain(goals: Goals, gain: int) -> str:
    lines, _, taken = (count.hit for count in goals.counts(gain).each())
    first = next(goals.among(gain & goals.masks["lines"] or gain), None)
    place = f" from {PurePosixPath(first.path).name}:{first.line}" if first else ""
    return f"adds {lines} line{'s' * (lines != 1)}, {taken} branch{'es' * (taken != 1)}{place}"


def _plan(observed: Observed) -> str:
    if observed.status:
        return "refused"
    if observed.route == "none":
        return "nothing to compute"
    key = f"tiling key {observed.tiling_key}" if observed.tiling_key >= 0 else "no tiling key"
    return f"{observed.route}, {key}"
