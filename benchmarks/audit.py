"""`opcov audit` on two cores beside one, with the bundled Cumsum suite. See docs/search.md."""

import os
import sys
import tempfile

from timing import OPCOV, medians, timed, verdict

WANTED_SPEED_UP = 1.6
SUITE = ("--repo", "sample", "--op", "cumsum", "--cases", "builtin")


def main() -> int:
    if len(os.sched_getaffinity(0)) < 2:
        print("This benchmark needs two cores.")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        timed(OPCOV, "measure", *SUITE, cwd=folder)
        one, two = medians(
            lambda: timed(OPCOV, "audit", *SUITE, "--jobs", "1", cwd=folder),
            lambda: timed(OPCOV, "audit", *SUITE, "--jobs", "2", cwd=folder),
            rounds=3,
        )
    return 0 if verdict("audit on two cores", two, one, one / WANTED_SPEED_UP) else 1


if __name__ == "__main__":
    sys.exit(main())
