"""Writing what a search found, without losing a file of the user's."""

from collections.abc import Sequence
from pathlib import Path

from opcov.api.description import Description
from opcov.cases import writer
from opcov.codegen import snippets
from opcov.search import results
from opcov.search.engine import SANITIZERS
from opcov.search.labels import Labelled
from opcov.search.results import SearchResult
from opcov.support import storage, templating
from opcov.support.errors import OpcovError
from opcov.support.owned import Ledger

_SEAL = b"# Digest of the text above, by which `opcov search` tells whether it was edited: "


def check_destination(path: Path, *, force: bool) -> None:
    if path.suffix.lower() not in (".yaml", ".yml") or path.is_dir():
        raise OpcovError(f"`search` writes a YAML case file, not {path}.", "End --output in .yaml.")
    present = storage.read_bytes(path) if path.exists() and not force else b""
    if present.strip() and not storage.is_sealed(present, _SEAL):
        raise OpcovError(
            f"{path} exists, and may hold work of yours.",
            "Choose another --output, or replace it with --force.",
        )


def write_cases(path: Path, text: str, *, replaceable: bool, force: bool) -> None:
    """A later search may replace the file only if it is `replaceable` and was not edited.

    The seal travels with the file, which users commit and copy to other machines.
    """
    check_destination(path, force=force)
    storage.write_atomically(path, storage.sealed(text.encode(), _SEAL) if replaceable else text)


def store(
    result: SearchResult,
    description: Description,
    suite: Sequence[Labelled],
    findings: Sequence[Labelled],
    artifacts: Path,
) -> None:
    """The record, the suite, and for each finding a reproducer and a bug report."""
    operator, folder, ledger = result.searched.operator, result.folder, Ledger(artifacts)
    files = {results.CASES_FILE: writer.to_yaml(description, [s.case for s in suite], operator)}
    reports = []
    for case, call, _ in findings:
        report = templating.render(
            "search/bug_report.md.j2", call=call, result=result, sanitizers=SANITIZERS
        )
        files[str(call.reproducer)] = snippets.reproducer(description, case, report.strip())
        reports.append(f"## {templating.md(call.name)}\n\n{report}")
    if findings:
        cases = [finding.case for finding in findings]
        files[results.FINDINGS_FILE] = writer.to_yaml(description, cases, operator)
        files[results.REPORTS_FILE] = "\n".join(reports)
    for stale in set(folder.glob("finding*")) - {folder / name for name in files}:
        ledger.remove(stale)
    for name, text in files.items():
        ledger.write_keeping_edits(folder / name, text)
    storage.save_record(folder / results.RESULT_FILE, result)
