"""What `opcov gaps` prints."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from opcov.records.runs import Run
from opcov.search.gaps.analysis import NOT_COMPILED, Analysis, Gap, by_function, tally
from opcov.search.results import CASES_FILE, Cause, CauseKind
from opcov.support import console

_CAUSES: dict[CauseKind, str] = {
    "input": "a known case reaches it",
    "chip": "reached on another chip",
    "failure": "reached when a runtime call fails",
    "log_level": "reached at another log level",
    "inlined_copy": "in the uncalled copy of an inlined function",
    "unknown": "not reached by search, cause unknown",
}
_FUNCTIONS_OF_A_FILE = 5


def show_summary(run: Run, gaps: Sequence[Gap], in_kernel: Sequence[Gap]) -> None:
    _show_table(f"Gaps of {run.title} on {run.target} ({run.soc}, {run.compiler})", gaps)
    if causes := Counter(gap.cause.kind for gap in gaps if gap.cause and gap.kind == "line"):
        console.say("Why lines were not run", "bold")
        for kind, count in causes.most_common():
            console.say(f"  {count:>6}  {_CAUSES[kind]}")
    if in_kernel:
        _show_table("Gaps of its kernel", in_kernel)
    if count := sum(gap.what == NOT_COMPILED for gap in in_kernel):
        console.say(f"{count} of these lines need a dtype or a tiling key that no case had.")
    if run.partial:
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


def show_gaps(heading: str, gaps: Sequence[Gap]) -> None:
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


def show_search(run: Run, analysis: Analysis) -> None:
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
