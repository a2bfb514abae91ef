"""Freeing the space of old runs while their figures stay."""

import time
from collections import Counter
from pathlib import Path

from opcov.history.series import Setup
from opcov.records.runs import MANIFEST, newest_runs
from opcov.support import console, storage

# A younger folder with no manifest may be a run in progress.
_ABANDONED_SECONDS = 24 * 3600


def prune(artifacts: Path, keep: int, protected: set[str]) -> list[str]:
    """Keep the newest `keep` runs of each setup whole. Returns the runs that were pruned."""
    seen: Counter[Setup] = Counter()
    pruned = []
    for run in newest_runs(artifacts, console.warn):
        seen[Setup.of(run)] += 1
        if seen[Setup.of(run)] <= keep or run.id in protected:
            continue
        # The test may exist nowhere else, and is small.
        kept = {run.folder / MANIFEST, run.test_source, run.cases_file}
        if bulky := [path for path in run.folder.iterdir() if path not in kept]:
            run.save(pruned=True)
            pruned.append(run.id)
        for path in bulky:
            storage.remove_tree(path) if path.is_dir() else path.unlink()
    for folder in artifacts.glob("runs/[0-9]*-*-*/"):
        abandoned = time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS
        if abandoned and not (folder / MANIFEST).exists():
            storage.remove_tree(folder)
    return pruned
