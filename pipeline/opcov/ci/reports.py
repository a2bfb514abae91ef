"""The folder that --reports names, with its page of totals, maps and tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import squarify

from opcov.checkout import git
from opcov.ci.junit import junit_xml
from opcov.ci.summary import Summary
from opcov.coverage.annotated import annotated_page
from opcov.coverage.cobertura import cobertura_files
from opcov.coverage.lines import Files, Line, load_line_data, merged_files
from opcov.history.series import short
from opcov.history.sweeps import Row, Sweep
from opcov.records.counts import METRICS, Count
from opcov.support import templating
from opcov.support.errors import OpcovError
from opcov.support.events import Events
from opcov.support.owned import Ledger

FILES = {
    "junit": "junit.xml",
    "cobertura": "cobertura.xml",
    "lcov": "lcov.info",
    "summary": "summary.md",
    "html": "index.html",
}
_PAGES = "operators"
_PAGE, _SUMMARY = "history/overview.html.j2", "history/summary.md.j2"
_MAP_WIDTH, _MAP_HEIGHT = 1000, 300


def ledger_of(folder: Path) -> Ledger:
    # Kept with the reports, which often outlive artifacts/.
    return Ledger(folder / ".opcov")


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise OpcovError(f"{folder} is a file.", "Give --reports a folder.")
    for name in FILES.values():
        ledger_of(folder).check(folder / name, "Move it away, or give --reports another folder.")


def write_folder(folder: Path, summary: Summary, events: Events) -> dict[str, Path]:
    ledger, changed = ledger_of(folder), summary.changed
    written = set()

    def write(name: str, content: str | bytes) -> None:
        written.add(folder / name)
        if kept := ledger.write_keeping_edits(folder / name, content):
            events.warn(f"{folder / name} was edited, and is now {kept.name}.")

    links: dict[str, str] = {}
    lines: Files = dict(changed.inferred) if changed else {}
    marked = changed.changes.lines if changed else None
    for result in summary.results:
        if not (run := result.scored_run):
            continue
        name = f"{_PAGES}/{'-'.join(result.words)}.html"
        data = load_line_data(run)
        write(name, annotated_page(run, data, marked))
        links[run.id] = quote(name)
        kernels = data.kernels.every_file if data.kernels else {}
        lines = merged_files([lines, data.every_file, kernels])
    for unrun in filter(None, (result.unrun for result in summary.results)):
        # Only files that nothing ran: the other suite's flags give a file other lines.
        own = unrun.lines | (unrun.kernels.lines.files if unrun.kernels.lines else {})
        lines |= {path: found for path, found in own.items() if not lines.get(path)}
    write(FILES["junit"], junit_xml(summary.results, summary.notes))
    values = {**vars(summary), "labels": list(METRICS.values())}
    write(FILES["html"], templating.render(_PAGE, **values, links=links, tiles=tiles, short=short))
    write(FILES["summary"], templating.render(_SUMMARY, **values))
    # Paths start at the repository's root, which may lie above the checkout's.
    top = (git.repository_of(summary.root) or summary.root) if summary.root else folder
    start = (summary.root or top).relative_to(top)
    files = {str(start / path): found for path, found in lines.items()}
    write(FILES["lcov"], lcov(files))
    first, *more = cobertura_files(files, top, [str(start / path) for path in marked or ()])
    write(FILES["cobertura"], first)
    for number, document in enumerate(more, 2):
        write(f"cobertura-{number}.xml", document)
    for earlier in {*folder.glob(f"{_PAGES}/*.html"), *folder.glob("cobertura-*.xml")} - written:
        ledger.remove(earlier)
    return {kind: folder / name for kind, name in FILES.items()}


class Tile(NamedTuple):
    """Its place is in percent of the map."""

    row: Row
    lines: Count
    left: float
    top: float
    width: float
    height: float


def tiles(sweep: Sweep) -> list[Tile]:
    """One for each operator with lines, as large as its share of them."""
    sized = [(row, row.counts.lines) for row in sweep.rows if row.counts and row.counts.lines.total]
    sized.sort(key=lambda entry: -entry[1].total)
    if not sized:
        return []
    areas = squarify.normalize_sizes([lines.total for _, lines in sized], _MAP_WIDTH, _MAP_HEIGHT)
    scales = {"x": _MAP_WIDTH, "y": _MAP_HEIGHT, "dx": _MAP_WIDTH, "dy": _MAP_HEIGHT}
    return [
        Tile(*entry, *(round(100 * box[side] / scale, 3) for side, scale in scales.items()))
        for entry, box in zip(
            sized, squarify.squarify(areas, 0, 0, _MAP_WIDTH, _MAP_HEIGHT), strict=True
        )
    ]


def lcov(files: Files) -> str:
    """A tracefile, which editors show beside the source."""
    # The format cannot hold a name with a line break.
    named = {path: lines for path, lines in sorted(files.items()) if lines and "\n" not in path}
    return "".join(f"{row}\n" for path, lines in named.items() for row in _lcov_record(path, lines))


def _lcov_record(path: str, lines: tuple[Line, ...]) -> Iterator[str]:
    yield "TN:"
    yield f"SF:{path}"
    for line in lines:
        for number, branch in enumerate(line.branches):
            times = max(branch.count, int(branch.taken)) if line.hit else "-"
            yield f"BRDA:{line.number},0,{number},{times}"
    yield f"BRF:{sum(len(line.branches) for line in lines)}"
    yield f"BRH:{sum(branch.taken for line in lines for branch in line.branches)}"
    yield from (f"DA:{line.number},{max(line.count, int(line.hit))}" for line in lines)
    yield f"LF:{len(lines)}"
    yield f"LH:{sum(line.hit for line in lines)}"
    yield "end_of_record"
