"""`opcov gaps`"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath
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
from opcov.search.gaps.analysis import NOT_COMPILED, Analysis, Gap, Kind, by_function, tally
from opcov.search.gaps.together import left_by_all
from opcov.search.results import CASES_FILE, Cause, CauseKind
from opcov.stages.coverage import coverage_of_suites
from opcov.stages.invocation import Invocation, Outcome, for_each
from opcov.stages.latest import current_runs
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, switch
from opcov.support.text import some

SHARED = (*WHICH_RUN, "since", "existing_build")
_FEW_GAPS = 20
_NEXT_CASES = 3
_CAUSES: dict[CauseKind, str] = {
    "input": "a known case reaches it",
    "chip": "reached on another chip",
    "failure": "reached when a runtime call fails",
    "log_level": "reached at another log level",
    "row": "reached by a kernel row, with no API",
    "inlined_copy": "in the uncalled copy of an inlined function",
    "unknown": "not reached by search, cause unknown",
}
_FUNCTIONS_OF_A_FILE = 5


class Options(options.Options):
    file: str | None = option(None, "NAME", "list the gaps of the files whose path has this in it")
    function: str | None = option(None, "NAME", "list the gaps of this function")
    exceptions: bool = switch("also list the branches of macros and exceptions")
    reachable: bool = switch("list only the gaps that a known case reaches")


def main(call: Invocation[Options]) -> Outcome:
    if not (profiles := profiles_for(call.settings)):
        console.say(f"No operator is affected by the changes since {call.settings.since}.")
    if call.settings.op == ("all",):
        profiles = _measured(call.settings, profiles)
    return for_each([(one.name, partial(_gaps, call, one)) for one in profiles], console)


def _measured(settings: Settings, profiles: Sequence[Profile]) -> list[Profile]:
    """One line speaks for the others, of which a repository may have hundreds."""
    measured = [profile for profile in profiles if current_runs(settings, profile)]
    if not measured:
        raise OpcovError(f"{settings.artifacts} has no finished run.", "Run `opcov measure`.")
    if others := [profile.name for profile in profiles if profile not in measured]:
        console.warn(f"Left out for want of a finished run: {some(others)}.")
    return measured


def _gaps(call: Invocation[Options], profile: Profile) -> Outcome:
    settings, chosen = call.settings, call.options
    runs = coverage_of_suites(settings, profile, console, lambda s, p: job_for(s, p, console))
    run = runs[0]
    if not run.files:
        raise OpcovError(
            f"No code of {run.operator} is instrumented on {run.target}, so there are no gaps.",
            "Measure it with --target npu or --target simulator.",
        )
    narrowed = bool(chosen.file or chosen.function or settings.since)
    whole = left_by_all(runs, settings.artifacts, unscored=narrowed)
    kept = _narrowed(call, run, list(whole.gaps))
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
        _show_gaps("Lines not run", lines)
        _show_gaps("Conditions not covered", conditions)
        _show_gaps("Other branches", others if chosen.exceptions or chosen.reachable else [])
    _show_summary(runs, analysis.gaps, in_kernel)
    if not listed:
        console.say("--file NAME, --function NAME or --since REF lists gaps with their source.")
    offered = _offer(settings, profile, analysis)
    _show_search(run, analysis)
    return Outcome(
        {
            "run": run.id,
            "runs": [one.id for one in runs],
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
    if settings.test:
        console.say("`opcov search` finds all that this test lacks.")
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


def _show_summary(runs: Sequence[Run], gaps: Sequence[Gap], in_kernel: Sequence[Gap]) -> None:
    run, chips = runs[0], ", ".join(dict.fromkeys(one.soc for one in runs))
    _show_table(f"Gaps of {run.title} on {run.target} ({chips}, {run.compiler})", gaps)
    if len(runs) > 1:
        tests = "; ".join(dict.fromkeys(one.test_name for one in runs))
        console.say(f"These runs count together: {tests}. --suite takes one alone.")
    if causes := Counter(gap.cause.kind for gap in gaps if gap.cause and gap.kind == "line"):
        console.say("Why lines were not run", "bold")
        for kind, count in causes.most_common():
            console.say(f"  {count:>6}  {_CAUSES[kind]}")
    if in_kernel:
        _show_table("Gaps of its kernel", in_kernel)
    if count := sum(gap.what == NOT_COMPILED for gap in in_kernel):
        console.say(f"{count} of these lines need a dtype or a tiling key that no case had.")
    if any(one.partial for one in runs):
        console.warn("The run is partial: the test did not reach its end.")


def _show_table(title: str, gaps: Sequence[Gap]) -> None:
    """By file and function, the largest first."""

    def sizes(own: Iterable[Gap]) -> tuple[int, int, int]:
        own = list(own)
        missed, conditions = tally(own), sum(gap.conditions for gap in own)
        return missed["line"], conditions, missed["decision"] + missed["exception"] - conditions

    def cells(own: Sequence[Gap]) -> list[str]:
        pairs = zip(sizes(own), sizes(gap for gap in own if gap.call), strict=True)
        return [
            f"{missed} ({known} reachable)" if known else str(missed) for missed, known in pairs
        ]

    rows = []
    files = {path: [gap for gap in gaps if gap.path == path] for path in by_function(gaps)}
    for path in sorted(files, key=lambda path: sizes(files[path]), reverse=True):
        rows.append([PurePosixPath(path).name, *cells(files[path])])
        functions = sorted(
            by_function(files[path])[path].items(), key=lambda pair: sizes(pair[1]), reverse=True
        )
        shown = len(functions) if len(files) == 1 else _FUNCTIONS_OF_A_FILE
        rows += [[f"  {name or '(no function)'}", *cells(own)] for name, own in functions[:shown]]
        if rest := functions[shown:]:
            rows.append([f"  and {len(rest)} more", *cells([g for _, own in rest for g in own])])
    console.table(
        title,
        ["File and function", ">Lines not run", ">Branches of conditions", ">Other branches"],
        rows,
        totals=[["Total", *cells(gaps)]],
    )


def _show_gaps(heading: str, gaps: Sequence[Gap]) -> None:
    for path, functions in by_function(gaps).items():
        console.say(f"{heading} in {path}", "bold")
        for function, own in functions.items():
            console.say(f"  {function or '(no function)'}", "cyan")
            for (line, source), alike in itertools.groupby(own, lambda gap: (gap.line, gap.source)):
                console.say(f"  {line:>6}  {source}")
                for gap in alike:
                    if said := f"{'' if gap.kind == 'line' else gap.what}{_reach(gap)}".strip():
                        console.say(f"{'':>12}{said}", "green" if gap.call else "dim")
        console.say()


def _show_search(run: Run, analysis: Analysis) -> None:
    if (search := analysis.search) is None:
        console.say(
            f"No search was run for these sources and {run.compiler}. "
            "`opcov search` finds out which gaps a case can reach, and why others stay.",
            "yellow",
        )
        return
    console.say(
        f"The search tried {search.candidates:,} calls on host; what it missed is not proven "
        f"unreachable. Its cases: {search.folder / CASES_FILE}"
    )
    unmatched = (gap for gap in analysis.gaps if gap.reach == "not_searched")
    if count := sum(gap.size for gap in unmatched if gap.path in search.files):
        console.say(f"{count} gaps have no mark: host compiles their lines to other branches.")


def _reach(gap: Gap) -> str:
    if gap.call:
        when = "" if gap.alone else ", after the cases before it"
        return f" (reached by {gap.call.name}{when})"
    if gap.cause:
        return f" ({_cause(gap.cause)})"
    return " (not reached by search)" if gap.reach == "not_reached" else ""


def _cause(cause: Cause) -> str:
    return f"{_CAUSES[cause.kind]}: {cause.detail}" if cause.detail else _CAUSES[cause.kind]
