"""Scoring a recorded run from the files that it keeps."""

from pathlib import Path

from opcov.coverage import counting
from opcov.coverage.counter_files import check_pair, files_ending
from opcov.coverage.counting import Counted, count_object
from opcov.coverage.kernel_scoring import score_kernels
from opcov.coverage.lines import LINES_FILE, SOURCES, Files, LineData, merged
from opcov.coverage.run_files import note_digests, write_reports
from opcov.records.counts import Count, Counts
from opcov.records.runs import Run, ScoredFile
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.locks import locked


def _objects(run: Run) -> tuple[ScoredFile, ...]:
    return run.files + run.unscored


def check_counters(run: Run) -> Path:
    """Raise unless the run's counters can be trusted. Returns the gcov that reads them."""
    if run.pruned:
        raise OpcovError(f"Run {run.id} was pruned: only its figures are left.", "Measure again.")
    # A kernel's gtests reach no host code that counts.
    tests_a_kernel = run.suite == "unit" and run.outcome and run.outcome.launches
    if not (tests_a_kernel or any(file.counters_sha256 for file in _objects(run))):
        stop = f" {run.outcome.stop.description}" if run.outcome and run.outcome.stop else ""
        raise OpcovError(
            f"Run {run.id} left no counters (.gcda) at all, so there is no score.{stop}",
            "The test must call the operator and end by returning or exit(), not _exit().",
        )
    (tool,) = {_check_file(run, file) for file in _objects(run)}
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
    return counting.find_gcov(version)


def score(run: Run) -> Run:
    """Always from the counters, never from figures stored earlier."""
    if not _objects(run):
        return run
    tool = check_counters(run)
    scored = [file.path for file in run.files]
    headers = set(files_ending(run.folder / SOURCES, "")) - {file.path for file in _objects(run)}
    files = []
    lines: Files = {}
    for file in _objects(run):
        found = count_object(run.gcno(file), {file.path, *headers})
        counts, calls = Counts(), Count()
        if own := found.get(file.path):
            counts, calls = counting.checked(tool, run.gcno(file), file.path, own)
        files.append(file.replace(counts=counts, calls=calls))
        for path, counted in ({file.path: Counted()} | found).items():
            lines[path] = merged(lines.get(path, ()), counted.lines)
    kernels = score_kernels(run.folder, run.soc, run.outcome)
    data = LineData(
        kernels=kernels.lines,
        files={path: lines[path] for path in scored},
        others={path: lines[path] for path in sorted(lines) if path not in scored},
    )
    with locked(run.folder):
        storage.write_atomically(run.folder / LINES_FILE, data.model_dump_json())
        run = run.save(
            files=tuple(files[: len(scored)]),
            unscored=tuple(files[len(scored) :]),
            kernel_files=kernels.files,
            kernels_left_out=kernels.left_out,
        )
        write_reports(run, data)
        note_digests(run.folder)
    return run
