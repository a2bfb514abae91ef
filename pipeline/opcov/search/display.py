"""What `search` prints."""

from collections.abc import Callable, Sequence
from pathlib import Path

from opcov.checkout.changes import Changes
from opcov.records.counts import METRICS, Counts, add_up
from opcov.search import results
from opcov.search.campaign import Search
from opcov.search.results import Call, Launches, SearchResult
from opcov.search.sweeping import Searched
from opcov.support import console
from opcov.support.text import counted

Reproduction = Callable[[Searched, Call], str]
"""Gives the command that shows a finding."""
_MORE_COLUMNS = (">Tiling by rows", ">Kernel lines", ">Findings", ">Causes")
_NEEDS = {"ordinary": "", "null": ", with a null argument", "extreme": ", with an extreme size"}


def show_search(found: Search, total: Counts, test: Path | None) -> None:
    result, launches = found.result, found.result.launches
    tried = result.candidates + (launches.candidates if launches and found.cases_yaml else 0)
    console.say(f"Tried {tried:,} candidates in {result.seconds:.1f} s of CPU time.")
    where = f"on host ({result.searched.soc}, {result.searched.compiler})"
    metrics = [f">{label}" for label in METRICS.values()]
    if found.cases_yaml:
        planned = sum(case.plan for case in found.added)
        refused = sum(bool(case.status) for case in found.added)
        console.table(
            f"Coverage of {f'{test.name} and the suite' if test else 'the suite'} {where}",
            [">Given", ">Added to run", ">To be refused", ">To plan only", *metrics],
            [[found.given, len(found.added) - planned - refused, refused, planned, *total.each()]],
        )
    if never := [api for api, accepted in result.accepted.items() if not accepted]:
        console.warn(
            f"No call of {', '.join(never)} was accepted. A valid one in --cases, or in an "
            "example, gives the search a place to start."
        )
    if launches:
        parts = {"Shape inference and tiling": launches.total, "Kernel": launches.kernel_total}
        console.table(
            f"Coverage of {counted(launches.kept, 'kernel row')} {where}",
            ["Code", *metrics],
            [[name, *counts.each()] for name, counts in parts.items() if counts],
        )
        _show_launches(launches)


def _show_launches(launches: Launches) -> None:
    if never := [name for name, accepted in launches.accepted.items() if not accepted]:
        console.warn(
            f"No launch of {', '.join(never)} was accepted. A valid row in tests/st, or a tiling "
            "test, gives the search a place to start."
        )
    if launches.kernel_runs:
        left = counted(launches.kernels_passed_over, "further pair")
        more = f" {left} of dtypes and key did not run; a longer search compiles more."
        console.say(
            f"The kernel ran {counted(launches.kernel_runs, 'time')}, compiled in "
            f"{counted(launches.kernels_compiled, 'form')}."
            + (more if launches.kernels_passed_over else "")
        )
    for explanation in launches.explanations:
        console.note(explanation)


def show_findings(searched: Searched, reproduction: Reproduction) -> None:
    result = searched.result
    assert result
    for finding in result.findings:
        _show_finding(finding.name.partition(":")[0], finding, reproduction(searched, finding))
    if result.findings:
        console.say(
            f"{_by_cause(result.findings)} They are not added to the suite. "
            f"Their bug reports: {result.folder / results.REPORTS_FILE}"
        )
    if result.apart:
        console.say("Listed apart, since their launches may not be valid", "bold")
    for one in result.apart:
        console.say(f"{one.name.partition(':')[0]} ({one.kind}): {one.note}")
        console.say(
            f"  {one.arguments}\n  But {one.doubt}.\n  {reproduction(searched, one)}", "dim"
        )
    for note in result.gone:
        console.say(f"Gone since the last search: {note}", "green")
    for fault in result.runtime_faults:
        console.note(f"A fault of the host runtime, not of the operator: {fault.note}")
        console.note(f"  {fault.arguments}")


def _by_cause(findings: Sequence[Call]) -> str:
    causes, valid = ({x.cause for x in findings if x.valid or every} for every in (True, False))
    found = f"{counted(len(findings), 'finding')} from about {counted(len(causes), 'cause')}"
    return f"{found}, {len(valid)} with a valid call."


def show_sweep(swept: Sequence[Searched], reproduction: Reproduction) -> None:
    def figures(*each: SearchResult) -> list[object]:
        answers = [answer for result in each for answer in result.accepted.values()]
        launches = [result.launches for result in each if result.launches]
        host = [one.total for one in launches]
        kernels = [one.kernel_total for one in launches if one.kernel_total]
        return [
            f"{sum(answers)}/{len(answers)}",
            *add_up(result.total for result in each).each()[::2],
            *(add_up(parts).lines if parts else "-" for parts in (host, kernels)),
            sum(len(result.findings) for result in each),
            sum(len({one.cause for one in result.findings}) for result in each),
        ]

    searched = [(one, one.result) for one in swept if one.result]
    every = [result for _, result in searched]
    for one, result in searched:
        for finding in result.findings:
            _show_finding(one.title, finding, reproduction(one, finding))
    console.table(
        "Search on host",
        ["Operator", "SoC", ">APIs accepted", ">Lines", ">Branches taken", *_MORE_COLUMNS],
        [[one.profile.directory, its.searched.soc, *figures(its)] for one, its in searched],
        totals=[[f"{len(every)} operators", "", *figures(*every)]],
    )
    if idle := [one.title for one in swept if one.idle]:
        console.say(
            f"{len(idle)} operators have no API or OpDef to search: {', '.join(idle)}", "dim"
        )
    for one in swept:
        if not (one.result or one.idle):
            console.say(f"{one.title} could not be searched. {one.problem}", "red")


def _show_finding(title: str, finding: Call, reproduction: str) -> None:
    style = "yellow" if finding.kind in ("mismatch", "undocumented") else "red"
    needs = _NEEDS[finding.needs] if style == "red" else ""
    age = {None: "", True: ", new", False: ", also at the merge base"}[finding.new]
    style = "yellow" if finding.new is False else style
    console.say(f"{title} ({finding.kind}{needs}{age}): {finding.note}", style)
    console.say(f"  {finding.arguments}")
    console.say(f"  {reproduction}", "dim")


def show_verdict(every: Sequence[Searched], changes: Changes) -> None:
    findings = [finding for one in every if one.result for finding in one.result.findings]
    new = sum(bool(finding.new) for finding in findings)
    broken = sum(not (one.result or one.idle) for one in every)
    text = f"{counted(new, 'new finding')} since {changes.ref}"
    text += f"; the merge base has {len(findings) - new} more" if len(findings) > new else ""
    text += f"; {counted(broken, 'operator')} could not be searched" if broken else ""
    failed = new or broken
    word, style = ("FAILED", "bold red") if failed else ("PASSED", "bold green")
    console.say(f"\n{word}: {text}.", style)
