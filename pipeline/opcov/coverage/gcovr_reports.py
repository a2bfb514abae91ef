"""Annotated HTML, Cobertura and JSON, by gcovr."""

import json
import re
import shlex
from pathlib import Path

from opcov.coverage.gcovr_process import run_gcovr
from opcov.records.runs import Run
from opcov.support import storage

REPORT_FOLDER = "coverage"
REPORTS = {"html": "index.html", "cobertura": "cobertura.xml", "json": "gcovr.json"}
_SUMMARY = "summary.json"
# The choices that bring gcovr nearest to gcov's summary, and let it read any count.
_FLAGS = [
    "--merge-lines",
    "--include-internal-functions",
    "--no-markers",
    "--merge-mode-functions=merge-use-line-min",
    "--gcov-suspicious-hits-threshold=0",
    "--gcov-ignore-parse-errors=negative_hits.warn",
    "--source-encoding=utf-8",
    "--no-html-syntax-highlighting",
    "--config=/dev/null",
]


def report_paths(run: Run) -> dict[str, Path]:
    paths = {kind: run.folder / REPORT_FOLDER / name for kind, name in REPORTS.items()}
    return {kind: path for kind, path in paths.items() if path.exists()}


def write_reports(run: Run, gcov: Path) -> str | None:
    """Returns what went wrong, if anything did. The score does not depend on it."""
    scratch = run.folder / f"{REPORT_FOLDER}.unfinished"
    storage.remove_tree(scratch)
    scratch.mkdir()
    done = run_gcovr(
        scratch,
        [
            *_FLAGS,
            f"--root={run.repo}",
            *(f"--filter={re.escape(str(run.repo / file.path))}$" for file in run.files),
            f"--gcov-executable={shlex.quote(str(gcov))}",
            f"--gcov-object-directory={scratch}",
            f"--html-title={run.title} on {run.target}, {run.soc}",
            f"--html-details={REPORTS['html']}",
            f"--cobertura={REPORTS['cobertura']}",
            f"--json={REPORTS['json']}",
            f"--json-summary={_SUMMARY}",
            str(run.folder / "build"),
        ],
    )
    if done.status:
        storage.remove_tree(scratch)
        return f"gcovr wrote no reports: {done.stderr.strip()[-500:]}"
    storage.remove_tree(run.folder / REPORT_FOLDER)
    scratch.rename(run.folder / REPORT_FOLDER)
    return None


def differing_files(run: Run) -> list[str]:
    """Files for which gcovr's reports show other counts than gcov's summary."""
    path = run.folder / REPORT_FOLDER / _SUMMARY
    if not path.exists():
        return []
    keys = ("line_covered", "line_total", "branch_covered", "branch_total")
    theirs = {
        f["filename"]: [f[key] for key in keys] for f in json.loads(path.read_bytes())["files"]
    }
    return [
        file.path
        for file in run.files
        if (ours := file.counts)
        and theirs.get(file.path)
        != [ours.lines.hit, ours.lines.total, ours.branches_taken.hit, ours.branches_taken.total]
    ]
