"""What makes up for the fields and files that earlier releases did not store.

`storage.Record` opens every earlier format, and gives each field that it lacks its default.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from opcov.records.settings import BUILTIN, EXAMPLES

if TYPE_CHECKING:
    from opcov.records.runs import Run

OLD_PAGES = ("index.css", "index.js", "index.functions.html", f"index.*.{'?' * 32}.html")
"""The rest of the HTML report of a run in format 1."""


def test_name(origin: Path, operator: str) -> str:
    """Format 1 recorded only the test's file."""
    if origin.parent.parts[-3:] == ("opcov", "operators", operator):
        return BUILTIN
    return EXAMPLES if origin.parent.name == "examples" else origin.name


def experiment_fits(run: "Run", target: str, sources: str, toolkit: str) -> bool:
    """For a search or an audit in format 1, which had no build key. One with no sources called
    the stock operator, which no checkout changes."""
    return sources in (run.sources, "") and (target != run.target or toolkit == run.toolkit)


def study_fits(run: "Run", repo: Path, *, stock: bool) -> bool:
    """A study in format 1 recorded no build, so it is trusted only for a run that is as old."""
    return stock or (repo == run.repo and not run.test_label)
