"""`opcov gaps`"""

import argparse
import dataclasses
from pathlib import Path, PurePosixPath
from typing import get_args

from opcov.records.runs import Run
from opcov.search.gaps.analysis import Analysis, Gap, Kind, analyse, by_function
from opcov.search.results import CASES_FILE
from opcov.stages.coverage import coverage
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console
from opcov.support.errors import OpcovError

_HEADINGS: dict[Kind, str] = {
    "line": "Lines not run",
    "decision": "Decisions not taken",
    "exception": "Exception edges",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exceptions", action="store_true", help="list exception edges too; they are only counted"
    )
    parser.add_argument(
        "--reachable", action="store_true", help="list only the gaps that a known case reaches"
    )


def main(call: Invocation) -> Outcome:
    run = coverage(call.settings, call.profile())
    if not run.files:
        raise OpcovError(
            f"No code of {run.operator} is instrumented on {run.target}, so there are no gaps.",
            "Measure it with --target npu or --target simulator.",
        )
    analysis = analyse(run, call.settings.artifacts)
    wanted = [gap for gap in analysis.gaps if gap.call or not call.args.reachable]
    listed = [gap for gap in wanted if gap.kind != "exception" or gap.call or call.args.exceptions]
    _show_gaps(listed)
    _show_summary(run, analysis, call.settings.artifacts)
    return Outcome(
        {
            "run": run.id,
            "target": run.target,
            "searched": analysis.search is not None,
            "total": {kind: analysis.tally()[kind] for kind in get_args(Kind)},
            "reachable": {kind: analysis.reachable()[kind] for kind in get_args(Kind)},
            "gaps": [
                dataclasses.asdict(gap) | {"call": gap.call and gap.call.model_dump()}
                for gap in wanted
            ],
        }
    )


def _show_gaps(gaps: list[Gap]) -> None:
    for path, functions in by_function(gaps).items():
        console.say(path, "bold")
        for function, own in functions.items():
            console.say(f"  {function or '(no function)'}", "cyan")
            shown = None
            for gap in own:
                if gap.line != shown:
                    console.say(f"  {gap.line:>6}  {gap.source}")
                shown = gap.line
                console.say(f"{'':>12}{_what(gap)}{_reach(gap)}", "green" if gap.call else "dim")
    calls = dict.fromkeys(gap.call for gap in gaps if gap.call)
    if calls:
        console.say("The cases named above", "bold")
    for call in calls:
        console.say(f"  {call.name}")
        console.say(f"      {{{call.arguments}}}", "dim")


def _what(gap: Gap) -> str:
    if gap.kind == "line":
        return "line not run"
    noun = "decision" if gap.kind == "decision" else "exception edge"
    return f"{noun}{'s' * (gap.size > 1)} {', '.join(map(str, gap.branches))} not taken"


def _reach(gap: Gap) -> str:
    if gap.call:
        when = "" if gap.alone else ", after the cases before it"
        return f"; this case reaches it{when}: {gap.call.name}"
    return "; not reached by search" if gap.reach == "not_reached" else ""


def _show_summary(run: Run, analysis: Analysis, artifacts: Path) -> None:
    def cells(path: str | None) -> list[str]:
        tally, reachable = analysis.tally(path), analysis.reachable(path)
        return [
            f"{tally[kind]}{f' ({reachable[kind]} reachable)' if reachable[kind] else ''}"
            for kind in _HEADINGS
        ]

    console.table(
        f"Gaps of {run.title} on {run.target} ({run.soc}, {run.compiler})",
        ["File", *(f">{heading}" for heading in _HEADINGS.values())],
        [[PurePosixPath(file.path).name, *cells(file.path)] for file in run.files],
        totals=[["Total", *cells(None)]],
    )
    if run.partial:
        console.warn("The run is partial: the test did not reach its end.")
    search = analysis.search
    if search is None:
        console.say(
            f"No search was run for these sources and {run.compiler}. "
            "`opcov search` finds out which gaps a case can reach.",
            "yellow",
        )
        return
    console.say(
        f"The search tried {search.candidates:,} calls on host; what it missed is not proven "
        f"unreachable. Its cases: {search.searched.folder(artifacts) / CASES_FILE}"
    )
    if unmatched := sum(gap.size for gap in analysis.gaps if gap.reach == "not_searched"):
        console.say(f"{unmatched} gaps have no mark: host compiles their lines to other branches.")
