"""Scoring a recorded run from the files that it keeps."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opcov.coverage import gcov
from opcov.coverage.counter_files import check_pair
from opcov.coverage.gcovr_reports import report_paths, write_reports
from opcov.coverage.lines import LINES_FILE, LineData
from opcov.records.runs import Run, ScoredFile
from opcov.support import console, storage
from opcov.support.errors import OpcovError


def changed_sources(run: Run) -> list[str]:
    return [f.path for f in run.files if storage.file_digest(run.repo / f.path) != f.sha256]


def check_counters(run: Run) -> Path:
    """Raise unless the run's counters can be trusted. Returns the gcov that reads them."""
    if run.pruned:
        raise OpcovError(f"Run {run.id} was pruned: only its figures are left.", "Measure again.")
    if not any(file.counters_sha256 for file in run.files):
        stop = f" {run.outcome.stop.description}" if run.outcome and run.outcome.stop else ""
        raise OpcovError(
            f"Run {run.id} left no counters (.gcda) at all, so there is no score.{stop}",
            "The test must call the operator and end by returning or exit(), not _exit().",
        )
    (tool,) = {_check_file(run, file) for file in run.files}
    return tool


def _check_file(run: Run, file: ScoredFile) -> Path:
    gcno, gcda = run.gcno(file), run.gcda(file) if file.counters_sha256 else None
    for path in (gcno, gcda):
        if path and not path.exists():
            raise OpcovError(f"{path} is missing.", "Run `opcov run` again.")
    version = check_pair(gcno, gcda)
    if storage.file_digest(run.gcda(file)) != file.counters_sha256:
        raise OpcovError(
            f"{run.gcda(file)} is stale: it is not the file that run {run.id} wrote.",
            "Run `opcov run` again.",
        )
    return gcov.find_gcov(version)


def _counted(run: Run, file: ScoredFile, tool: Path) -> ScoredFile:
    counts, calls = gcov.read_summary(tool, run.gcno(file), file.path)
    return file.model_copy(update={"counts": counts, "calls": calls})


def score(run: Run) -> Run:
    """Always from the counters, never from figures stored earlier."""
    if not run.files:
        return run
    tool = check_counters(run)
    with storage.locked(run.folder), ThreadPoolExecutor(1) as pool:
        # gcovr reads the checkout's sources, and is silently wrong if they have changed.
        wanted = not report_paths(run) and not changed_sources(run)
        reports = pool.submit(write_reports, run, tool) if wanted else None
        files = tuple(_counted(run, file, tool) for file in run.files)
        lines = {file.path: gcov.read_lines(tool, run.gcno(file), file.path) for file in files}
        storage.save_record(run.folder / LINES_FILE, LineData(files=lines))
        if reports and (problem := reports.result()):
            console.warn(problem)
        return run.save(files=files)
