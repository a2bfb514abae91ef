"""A search's findings in order and by cause, and the files that a search leaves."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from opcov.api.description import Description
from opcov.cases import writer
from opcov.cases.model import Case
from opcov.codegen import snippets
from opcov.search import results
from opcov.search.labels import Labelled
from opcov.search.launches.model import Cells, table
from opcov.search.results import HOST_KINDS, Call, FindingKind, Needs, SearchResult
from opcov.support import storage, templating
from opcov.support.iterables import reachable
from opcov.support.owned import Ledger
from opcov.targets.host.sanitizers import SANITIZERS

_OF_THE_DOCUMENTATION = ("mismatch", "undocumented")


class Ranked(NamedTuple):
    call: Call
    of_api: Labelled | None = None


def ranked(
    of_calls: Sequence[Labelled], of_launches: Sequence[Call]
) -> tuple[list[Ranked], tuple[Call, ...]]:
    """The findings, valid ones first and those of one cause together; and those with a doubt."""
    known = {one.call.identity for one in of_calls if one.call.kind in HOST_KINDS}
    every = [Ranked(one.call, one) for one in of_calls]
    every += (Ranked(one) for one in of_launches if one.identity not in known)
    every.sort(key=lambda one: _rank(one.call))
    findings = _numbered([one for one in every if not one.call.doubt], "finding")
    apart = _numbered([one for one in every if one.call.doubt], "apart")
    return findings, tuple(one.call.replace(valid=False) for one in apart)


def _rank(call: Call) -> tuple[object, ...]:
    if call.kind in _OF_THE_DOCUMENTATION:
        return (True,)
    kinds = get_args(Needs).index(call.needs), get_args(FindingKind).index(call.kind)
    return False, not call.valid, *kinds, call.file or "", call.line or 0


def _numbered(found: Sequence[Ranked], word: str) -> list[Ranked]:
    calls = [one.call for one in found]

    def alike(place: int) -> list[int]:
        return [n for n, other in enumerate(calls) if _share_a_cause(calls[place], other)]

    causes: dict[int, int] = {}
    for place in range(len(calls)):
        if place not in causes:
            cause = max(causes.values(), default=0) + 1
            causes |= dict.fromkeys(sorted(reachable([place], alike)), cause)
    numbered = []
    for number, (place, cause) in enumerate(causes.items(), 1):
        call, of_api = found[place]
        name = f"{word} {number}: {call.row['testcase_name'] if call.row else call.name}"
        reproducer = f"{word}_{number}.{'csv' if call.row else 'cpp'}"
        numbered.append(Ranked(call.replace(name=name, reproducer=reproducer, cause=cause), of_api))
    return numbered


def _share_a_cause(one: Call, other: Call) -> bool:
    """The same fault for the same arguments, or in one function, is mostly one missing check."""
    if one.kind in _OF_THE_DOCUMENTATION:
        return one is other
    if (one.check, one.needs, one.valid) != (other.check, other.needs, other.valid):
        return False
    # In a kernel, `function` is the call of Ascend C.
    same_function = one.function and (one.file, one.function) == (other.file, other.function)
    return bool(same_function) or one.arguments == other.arguments


def store(
    result: SearchResult,
    description: Description | None,
    suite: Sequence[Labelled],
    further: Sequence[Case],
    findings: Sequence[Ranked],
    rows: Sequence[Cells],
    artifacts: Path,
) -> None:
    """The record, the suite, and for each finding a reproducer and a bug report."""
    operator, folder, ledger = result.searched.operator, result.folder, Ledger(artifacts)
    files = {str(one.reproducer): table([one.row]) for one in result.apart if one.row}
    reports, cases = [], []
    for call, of_api in findings:
        report = templating.render(
            "search/bug_report.md.j2", call=call, result=result, sanitizers=SANITIZERS
        )
        reports.append(f"## {templating.md(call.name)}\n\n{report}")
        if of_api and description:
            cases.append(dataclasses.replace(of_api.case, name=call.name))
            files[str(call.reproducer)] = snippets.reproducer(
                description, cases[-1], report.strip()
            )
        elif call.row:
            files[str(call.reproducer)] = table([call.row | {"remark": call.note}])
    failing = {one.row["testcase_name"]: one.row for one in result.findings if one.row}
    if description:
        files[results.CASES_FILE] = writer.to_yaml(description, [s.case for s in suite], operator)
    if description and further:
        files[results.FURTHER_FILE] = writer.to_yaml(description, further, operator)
    if description and cases:
        files[results.FINDINGS_FILE] = writer.to_yaml(description, cases, operator)
    if rows:
        files[results.ROWS_FILE] = table(rows)
    if failing:
        files[results.FINDING_ROWS_FILE] = table(failing.values())
    if reports:
        files[results.REPORTS_FILE] = "\n".join(reports)
    optional = ("finding*", "apart_*", results.ROWS_FILE, results.FURTHER_FILE)
    old = {path for pattern in optional for path in folder.glob(pattern)}
    for stale in old - {folder / name for name in files}:
        ledger.remove(stale)
    for name, text in files.items():
        ledger.write_keeping_edits(folder / name, text)
    storage.save_record(folder / results.RESULT_FILE, result)
