"""What `opcov search` prints."""

from collections.abc import Mapping
from pathlib import Path

from opcov.records.counts import METRICS, Counts, add_up
from opcov.scheduling.tasks import Done
from opcov.search import results
from opcov.search.campaign import Search
from opcov.search.results import Call, SearchResult
from opcov.support import console

_NEEDS = {"ordinary": "", "null": ", with a null argument", "extreme": ", with an extreme size"}


def show_search(found: Search, total: Counts, test: Path | None) -> None:
    result = found.result
    console.say(f"Tried {result.candidates:,} candidates in {result.seconds:.1f} s of CPU time.")
    planned = sum(case.plan for case in found.added)
    refused = sum(bool(case.status) for case in found.added)
    what = f"{test.name} and the suite" if test else "the suite"
    console.table(
        f"Coverage of {what} on host ({result.searched.soc}, {result.searched.compiler})",
        [">Given", ">Added to run", ">To be refused", ">To plan only"]
        + [f">{label}" for label in METRICS.values()],
        [[found.given, len(found.added) - planned - refused, refused, planned, *total.each()]],
    )
    if never := [api for api, accepted in result.accepted.items() if not accepted]:
        console.warn(
            f"No call of {', '.join(never)} was accepted. A valid one in --cases, or in an "
            "example, gives the search a place to start."
        )
    for finding in result.findings:
        _show_finding(finding.name.partition(":")[0], finding, result.folder)
    if result.findings:
        reports = result.folder / results.REPORTS_FILE
        console.say(f"These are not added to the suite. Their bug reports: {reports}")
    for note in result.gone:
        console.say(f"Gone since the last search: {note}", "green")
    for fault in result.runtime_faults:
        console.note(f"A fault of the host runtime, not of the operator: {fault.note}")
        console.note(f"  {fault.arguments}")


def show_sweep(
    searched: Mapping[str, SearchResult], others: Mapping[str, Done[SearchResult]]
) -> None:
    def accepted(*each: SearchResult) -> str:
        answers = [answer for result in each for answer in result.accepted.values()]
        return f"{sum(answers)}/{len(answers)}"

    every = list(searched.values())
    total = add_up(result.total for result in every)
    findings = sum(len(result.findings) for result in every)
    for title, result in searched.items():
        for finding in result.findings:
            _show_finding(title, finding, result.folder)
    console.table(
        "Search on host",
        ["Operator", "SoC", ">APIs accepted", ">Lines", ">Branches taken", ">Findings"],
        [
            [title, one.searched.soc, accepted(one), *one.total.each()[::2], len(one.findings)]
            for title, one in searched.items()
        ],
        totals=[[f"{len(every)} operators", "", accepted(*every), *total.each()[::2], findings]],
    )
    if idle := [title for title, one in others.items() if one.idle]:
        console.say(f"{len(idle)} operators have no API to call: {', '.join(idle)}", "dim")
    for title, one in others.items():
        if not one.idle:
            console.say(f"{title} could not be searched. {one.problem}", "red")


def _show_finding(title: str, finding: Call, folder: Path) -> None:
    style = "yellow" if finding.kind in ("mismatch", "undocumented") else "red"
    needs = _NEEDS[finding.needs] if style == "red" else ""
    console.say(f"{title} ({finding.kind}{needs}): {finding.note}", style)
    console.say(f"  {finding.arguments}")
    console.say(f"  {folder / str(finding.reproducer)}", "dim")
