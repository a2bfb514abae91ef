"""`opcov gaps`"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_args

from opcov.api.description import describe
from opcov.cases.native import parse_yaml_cases
from opcov.checkout.changes import changes_since
from opcov.ci.affected import profiles_for
from opcov.codegen import snippets
from opcov.codegen.jobs import job_for
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import WHICH_RUN, Settings
from opcov.search.gaps import display
from opcov.search.gaps.analysis import Analysis, Gap, Kind, analyse, kernel_gaps, tally
from opcov.search.results import CASES_FILE
from opcov.stages.coverage import coverage
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, switch

SHARED = (*WHICH_RUN, "since", "existing_build")
_FEW_GAPS = 20
_NEXT_CASES = 3


class Options(options.Options):
    file: str | None = option(None, "NAME", "list the gaps of the files whose path has this in it")
    function: str | None = option(None, "NAME", "list the gaps of this function")
    exceptions: bool = switch("also list the branches of macros and exceptions")
    reachable: bool = switch("list only the gaps that a known case reaches")


def main(call: Invocation[Options]) -> Outcome:
    if not (profiles := profiles_for(call.settings)):
        console.say(f"No operator is affected by the changes since {call.settings.since}.")
    return for_each([(one.name, partial(_gaps, call, one)) for one in profiles], console)


def _gaps(call: Invocation[Options], profile: Profile) -> Outcome:
    settings, chosen = call.settings, call.options
    run = coverage(settings, profile, console, lambda s, p: job_for(s, p, console))
    if not run.files:
        raise OpcovError(
            f"No code of {run.operator} is instrumented on {run.target}, so there are no gaps.",
            "Measure it with --target npu or --target simulator.",
        )
    narrowed = bool(chosen.file or chosen.function or settings.since)
    whole = analyse(run, settings.artifacts, unscored=narrowed)
    of_kernel = kernel_gaps(run, unscored=narrowed)
    kept = _narrowed(call, run, [*whole.gaps, *of_kernel])
    analysis = Analysis(tuple(gap for gap in kept if not gap.in_kernel), whole.search)
    in_kernel = [gap for gap in kept if gap.in_kernel]
    wanted = [gap for gap in kept if gap.call or not chosen.reachable]
    lines = [gap for gap in wanted if gap.kind == "line"]
    not_run = {(gap.path, gap.line) for gap in lines}
    branches = [gap for gap in wanted if (gap.path, gap.line) not in not_run]
    conditions = [gap for gap in branches if gap.conditions]
    others = [gap for gap in branches if not gap.conditions]
    asked = narrowed or chosen.reachable or chosen.exceptions
    if listed := asked or len(lines) + len(conditions) <= _FEW_GAPS:
        display.show_gaps("Lines not run", lines)
        display.show_gaps("Conditions not covered", conditions)
        display.show_gaps("Other branches", others if chosen.exceptions or chosen.reachable else [])
    display.show_summary(run, analysis.gaps, in_kernel)
    if not listed:
        console.say("--file NAME, --function NAME or --since REF lists gaps with their source.")
    offered = _offer(settings, profile, analysis)
    display.show_search(run, analysis)
    return Outcome(
        {
            "run": run.id,
            "target": run.target,
            "searched": analysis.search is not None,
            "total": {kind: analysis.tally()[kind] for kind in get_args(Kind)},
            "reachable": {kind: analysis.reachable()[kind] for kind in get_args(Kind)},
            "gaps": [_data(gap) for gap in wanted if not gap.in_kernel],
            "kernel_total": {kind: tally(in_kernel)[kind] for kind in ("line", "decision")},
            "kernel_gaps": [_data(gap) for gap in wanted if gap.in_kernel],
            **offered,
        }
    )


def _narrowed(call: Invocation[Options], run: Run, gaps: list[Gap]) -> list[Gap]:
    if part := call.options.file:
        part = part.replace("\\", "/").removeprefix("./")
        gaps = _those(
            gaps, part, "file", lambda gap: part in gap.path or part.endswith(f"/{gap.path}")
        )
    if function := call.options.function:
        name = function.rpartition("::")[2].lower()
        gaps = _those(gaps, function, "function", lambda gap: gap.function.lower() == name)
    if call.settings.since:
        changed = changes_since(run.repo, call.settings.since).lines
        gaps = [gap for gap in gaps if gap.line in changed.get(gap.path, ())]
    return gaps


def _those(gaps: Sequence[Gap], name: str, what: str, fits: Callable[[Gap], bool]) -> list[Gap]:
    if not (kept := list(filter(fits, gaps))):
        names = {
            gap.function if what == "function" else gap.path.rpartition("/")[2] for gap in gaps
        }
        hint = storage.did_you_mean(name, sorted(names))
        console.warn(f"No {what} named {name} has a gap.{hint}")
    return kept


def _offer(settings: Settings, profile: Profile, analysis: Analysis) -> dict[str, Any]:
    """Prints the next best cases, as C++ to paste into a test."""
    best = analysis.next_best(_NEXT_CASES)
    if not best or not analysis.search:
        return {"next_cases": [], "next_cases_cpp": None}
    description, path = describe(settings, profile), analysis.search.folder / CASES_FILE
    found = parse_yaml_cases(description, storage.read_text(path), str(path), profile.name)
    cases = {case.name: case for case in found}
    best = [(one, gain) for one, gain in best if one.name in cases]
    console.say("The next best cases", "bold")
    for one, gain in best:
        console.say(f"  +{gain['line']} lines, +{gain['decision']} decisions: {{{one.arguments}}}")
    code = snippets.pasteable(description, [cases[one.name] for one, _ in best])
    console.say("As C++, to paste into your test", "bold")
    console.say(code)
    console.say("`opcov search --test FILE` finds all that a test lacks.")
    return {
        "next_cases": [{"name": one.name, **gain} for one, gain in best],
        "next_cases_cpp": code,
    }


def _data(gap: Gap) -> dict[str, Any]:
    models = {
        "call": gap.call and gap.call.model_dump(exclude={"goals"}),
        "cause": gap.cause and gap.cause.model_dump(),
    }
    return {
        name: value for name, value in vars(gap).items() if name not in ("goals", "in_kernel")
    } | models
