"""The folder that --reports names."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from opcov.checkout import git
from opcov.ci.changed_lines import ChangedLines
from opcov.ci.junit import junit_xml
from opcov.ci.overview import Compared, overview_page
from opcov.coverage.annotated import annotated_page
from opcov.coverage.cobertura import cobertura
from opcov.coverage.lines import Files, load_line_data, merged
from opcov.history.results import Result
from opcov.records.counts import METRICS
from opcov.records.runs import Run
from opcov.support import templating
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.owned import Ledger

FILES = {
    "junit": "junit.xml",
    "cobertura": "cobertura.xml",
    "summary": "summary.md",
    "html": "index.html",
}
_PAGES = "operators"


def _ledger(folder: Path) -> Ledger:
    # Kept with the reports, which often outlive artifacts/.
    return Ledger(folder / ".opcov")


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise OpcovError(f"{folder} is a file.", "Give --reports a folder.")
    for name in FILES.values():
        _ledger(folder).check(folder / name, "Move it away, or give --reports another folder.")


def write_folder(
    folder: Path,
    results: Sequence[Result],
    suites: Sequence[Compared],
    changed: ChangedLines | None,
    missed_gates: Sequence[str],
    events: Events,
) -> dict[str, Path]:
    ledger = _ledger(folder)

    def write(name: str, content: str | bytes) -> None:
        if kept := ledger.write_keeping_edits(folder / name, content):
            events.warn(f"{folder / name} was edited, and is now {kept.name}.")

    pages: dict[str, str] = {}
    lines: Files = dict(changed.dropped) if changed else {}
    for name, run in _scored(results):
        data = load_line_data(run)
        write(name, annotated_page(run, data, changed.changes.lines if changed else None))
        pages[run.id] = name
        for path, found in data.every_file.items():
            lines[path] = merged(lines.get(path, ()), found)
    for page in set(folder.glob(f"{_PAGES}/*.html")) - {folder / name for name in pages.values()}:
        ledger.remove(page)
    links = {run: quote(name) for run, name in pages.items()}
    write(FILES["junit"], junit_xml(results))
    write(FILES["html"], overview_page(suites, links, changed, missed_gates))
    write(FILES["summary"], _summary(suites, changed, missed_gates))
    write(FILES["cobertura"], _cobertura(lines, [run for _, run in _scored(results)], folder))
    return {kind: folder / name for kind, name in FILES.items()}


def _scored(results: Sequence[Result]) -> Iterator[tuple[str, Run]]:
    for result in results:
        if run := result.scored_run:
            yield f"{_PAGES}/{result.folder.replace('/', '-')}-{result.suite}.html", run


def _summary(
    suites: Sequence[Compared], changed: ChangedLines | None, missed_gates: Sequence[str]
) -> str:
    return templating.render(
        "history/summary.md.j2",
        suites=suites,
        changed=changed,
        missed_gates=missed_gates,
        labels=list(METRICS.values()),
    )


def _cobertura(lines: Files, runs: list[Run], folder: Path) -> bytes:
    """Paths start at the repository's root, which may lie above the checkout's."""
    root = top = folder
    if runs and runs[0].repo.is_dir():
        root = top = runs[0].repo
        if not runs[0].sample:
            top = git.repository_of(root) or root
    return cobertura({str(root.relative_to(top) / path): lines[path] for path in lines}, top)
