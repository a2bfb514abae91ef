"""The reports in a run's own folder, made from nothing else."""

from collections.abc import Callable
from pathlib import Path

from opcov.coverage.annotated import annotated_page
from opcov.coverage.cobertura import cobertura, tracefile
from opcov.coverage.lines import SOURCES, LineData
from opcov.records.runs import Run
from opcov.support import storage

REPORTS = {
    "html": "coverage/index.html",
    "cobertura": "coverage/cobertura.xml",
    "json": "coverage/gcovr.json",
}


def report_paths(run: Run) -> dict[str, Path]:
    paths = {kind: run.folder / name for kind, name in REPORTS.items()}
    return {kind: path for kind, path in paths.items() if path.exists()}


def write_reports(run: Run, data: LineData) -> None:
    """Only those that are missing: a run's counters never change."""
    root = run.repo if run.repo.is_dir() else run.folder / SOURCES
    files = data.files | (data.kernels.files if data.kernels else {})
    makers: dict[str, Callable[[], str | bytes]] = {
        "html": lambda: annotated_page(run, data),
        "json": lambda: tracefile(files),
        "cobertura": lambda: cobertura(files, root),
    }
    for kind, make in makers.items():
        if kind not in report_paths(run):
            storage.write_atomically(run.folder / REPORTS[kind], make())
