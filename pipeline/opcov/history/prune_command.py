"""`opcov prune`: freeing the space of old runs while their figures stay."""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from opcov.coverage.run_files import disposable_files
from opcov.history.commits import settled
from opcov.records.runs import MANIFEST, newest_runs
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.keys import Setup
from opcov.stages.latest import current_run_ids
from opcov.support import console, options
from opcov.support.events import Events

SHARED = ("artifacts",)
# A younger folder with no manifest may be a run in progress.
_ABANDONED_SECONDS = 24 * 3600
_RUN_ID = re.compile(r"\d{8}-\d{6}-\d{6}")


class Options(options.Options):
    keep: int = options.option(10, "N", "runs of each setup to leave whole (default: 10)", ge=0)


def main(call: Invocation[Options]) -> Outcome:
    artifacts = call.settings.artifacts
    pruned = prune(artifacts, call.options.keep, current_run_ids(artifacts), console)
    console.say(f"Pruned {len(pruned)} runs. Their figures and tests stay.")
    return Outcome({"pruned": pruned})


def prune(artifacts: Path, keep: int, protected: Collection[str], events: Events) -> list[str]:
    """Returns the runs that were pruned."""
    seen: Counter[object] = Counter()
    pruned = []
    for run in newest_runs(artifacts, events.warn):
        if run.folder.name != run.id or run.folder.is_symlink():
            continue  # Somebody's own copy of a run.
        # Counted apart, so that failures never push out the last good run.
        kind = Setup.of(run), run.scored, run.partial, not run.outcome or run.outcome.ok
        seen[kind] += 1
        if seen[kind] <= keep or run.id in protected:
            continue
        if bulky := disposable_files(run.folder, run):
            # The list of what it measured goes too, so its commit is decided now.
            settled(run).save(pruned=True)
            _delete(bulky, run.folder)
            pruned.append(run.id)
    for folder in artifacts.glob("runs/*"):
        if _is_abandoned(folder):
            _delete(disposable_files(folder, None), folder.parent)
    return pruned


def _is_abandoned(folder: Path) -> bool:
    return (
        bool(_RUN_ID.fullmatch(folder.name))
        and not folder.is_symlink()
        and not (folder / MANIFEST).exists()
        and time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS
    )


def _delete(files: list[Path], top: Path) -> None:
    """Also the folders below `top` that this leaves empty."""
    for path in files:
        path.unlink()
        with contextlib.suppress(OSError):
            for parent in path.relative_to(top).parents[:-1]:
                (top / parent).rmdir()
