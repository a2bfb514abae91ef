"""The reports in a run's folder, and which files there are opcov's own and as it left them."""

from collections.abc import Callable
from pathlib import Path

from opcov.coverage.annotated import annotated_page
from opcov.coverage.cobertura import cobertura, tracefile
from opcov.coverage.lines import LINES_FILE, SOURCES, LineData
from opcov.records.kernels import KEPT, kernel_objects
from opcov.records.runs import INPUTS, RESULTS, Run
from opcov.records.upgrades import OLD_PAGES
from opcov.support import storage

REPORTS = {
    "html": "coverage/index.html",
    "cobertura": "coverage/cobertura.xml",
    "json": "coverage/gcovr.json",
}
_DIGESTS = "digests.json"
_FOR_READERS = (
    *(f"{name}.log" for name in ("build", "install", "run", "events", "runtime")),
    *(f"coverage/{name}" for name in ("cobertura.xml", "gcovr.json", "index.html")),
)
_FOR_OPCOV = (
    *(LINES_FILE, RESULTS, INPUTS, KEPT, "build/**/*.gcno", "build/**/*.gcda"),
    *(f"coverage/{name}" for name in (*OLD_PAGES, "summary.json")),
)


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


class _Digests(storage.Record):
    files: dict[str, str | None]


def note_digests(folder: Path) -> None:
    """Of the logs and reports, the first time that each is seen, so that a later edit shows."""
    known = _digests(folder)
    new = [name for name in _FOR_READERS if name not in known and (folder / name).exists()]
    if new:
        known |= {name: storage.file_digest(folder / name) for name in new}
        storage.save_record(folder / _DIGESTS, _Digests(files=known))


def disposable_files(folder: Path, run: Run | None) -> list[Path]:
    """All that a run's figures can do without. `run` is None if it never got a manifest."""
    known = _digests(folder)
    if run:
        known |= {f"{SOURCES}/{path}": digest for path, digest in run.inputs().sources.items()}
    kernels = kernel_objects(folder)
    known |= kernels.digests if kernels else {}
    copies = () if run else (f"{SOURCES}/**/*.cpp", f"{SOURCES}/**/*.h")
    named = [p for pattern in _FOR_READERS + _FOR_OPCOV + copies for p in folder.glob(pattern)]
    digests = {folder / name: digest for name, digest in known.items()}
    found = [
        path
        for path in dict.fromkeys([*named, *digests])
        if path.is_file()
        and path.resolve() == folder.resolve() / path.relative_to(folder)  # No link leads there.
        and (path not in digests or digests[path] == storage.file_digest(path))
    ]
    # The digests stay for as long as an edited file does, since they are what protects it.
    edited = any(path.exists() and path not in found for path in map(folder.joinpath, _FOR_READERS))
    return found if edited else [*found, *folder.glob(_DIGESTS)]


def _digests(folder: Path) -> dict[str, str | None]:
    path = folder / _DIGESTS
    return dict(storage.load_record(path, _Digests).files) if path.exists() else {}
