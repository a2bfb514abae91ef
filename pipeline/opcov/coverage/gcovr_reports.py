"""Deprecated."""

from opcov.coverage.run_reports import report_paths
from opcov.records.runs import Run

__all__ = ["differing_files", "report_paths"]


def differing_files(run: Run) -> list[str]:
    return []
