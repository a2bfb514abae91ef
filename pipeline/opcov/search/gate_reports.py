"""What `search --reports` writes: JUnit, a summary for a pull request, and the reproducers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from junitparser import Error, Failure, Skipped

from opcov.checkout.changes import Changes
from opcov.ci import junit
from opcov.ci.reports import FILES, check_folder, ledger_of
from opcov.search.results import Call
from opcov.search.sweeping import Searched, reproduction
from opcov.support import storage, templating
from opcov.support.events import Events
from opcov.support.text import command_line

_REPRODUCERS = "findings"


def folder_for(named: Path) -> Path:
    """The files have the names of `measure`'s, and must not replace those."""
    folder = named / "search" if (named / FILES["html"]).exists() else named
    check_folder(folder)
    return folder


def write_folder(
    folder: Path, every: Sequence[Searched], changes: Changes | None, events: Events
) -> dict[str, Path]:
    files: dict[str, bytes | str] = {}
    findings = []
    for one, result in ((one, one.result) for one in every if one.result):
        for finding in result.findings:
            name = f"{_REPRODUCERS}/{'-'.join(one.words)}/{finding.reproducer}"
            files[name] = storage.read_bytes(result.folder / str(finding.reproducer))
            command = command_line("measure", folder, **reproduction(one, finding, folder / name))
            findings.append((one.title, finding, command))
    old = [one for one in findings if one[1].new is False]
    new = [one for one in findings if one[1].new is not False]
    suites = (junit.suite(one.title, one.words, _verdicts(one)) for one in every)
    files[FILES["junit"]] = junit.document(suites)
    files[FILES["summary"]] = templating.render(
        "search/summary.md.j2", every=every, new=new, old=old, changes=changes
    )
    ledger = ledger_of(folder)
    for earlier in set(folder.glob(f"{_REPRODUCERS}/*/*")) - {folder / name for name in files}:
        ledger.remove(earlier)
    for name, content in files.items():
        if kept := ledger.write_keeping_edits(folder / name, content):
            events.warn(f"{folder / name} was edited, and is now {kept.name}.")
    return {kind: folder / FILES[kind] for kind in ("junit", "summary")}


def _verdicts(one: Searched) -> Iterator[junit.Entry]:
    result = one.result
    if result is None:
        yield "search", 0, junit.with_text(Skipped if one.idle else Error, one.problem)
        return
    yield "search", result.seconds, None
    for finding in (*result.findings, *result.apart):
        excuse = _excuse(finding)
        text = "\n".join(filter(None, [excuse, finding.note, finding.arguments]))
        name = f"{finding.kind} in {finding.place or finding.api}"
        yield name, 0, junit.with_text(Skipped if excuse else Failure, text)


def _excuse(finding: Call) -> str:
    if finding.doubt:
        return f"Its launch may not be valid: {finding.doubt}."
    return "The merge base has it too." if finding.new is False else ""
