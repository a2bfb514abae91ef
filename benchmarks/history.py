"""`opcov history` over 1,000 runs against 100."""

import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from overhead import OPCOV, medians, timed, verdict

from opcov.records.runs import Revision, newest_runs


def copies(run, artifacts, count):
    for index in range(count):
        when = run.created + timedelta(hours=index)
        revision = Revision(commit=f"{index:040x}", subject="A commit", committed=when, depth=index)
        name = f"{when:%Y%m%d-%H%M%S-%f}"
        run.save(id=name, folder=artifacts / "runs" / name, created=when, revision=revision)
    return lambda: timed(OPCOV, "history", "--artifacts", artifacts)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed(OPCOV, "measure", cwd=folder)
        (run,) = newest_runs(folder / "artifacts", print)
        few, many = medians(copies(run, folder / "few", 100), copies(run, folder / "many", 1000))
    return 0 if verdict("history, 1,000 runs to 100", many, few, 12 * few) else 1


if __name__ == "__main__":
    sys.exit(main())
