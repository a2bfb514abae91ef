"""A cold sweep of generated operators: how it grows, and what a Ray cluster adds."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import OPCOV, timed, verdict

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/fixtures"))

from generated_operators import write_checkout
from ray_cluster import ADDRESS, cluster, what_is_missing

SWEEP = ["measure", "--op", "all", "--jobs", "2"]
NOISE = 1.1


def checkout(folder, count):
    write_checkout(folder, count)
    subprocess.run(["git", "init", "-q", folder], check=True)
    return folder


def on_two_nodes(root):
    with cluster() as ray:
        ray.add_node(f"--address={ADDRESS}")
        began = time.perf_counter()
        child = ray.start(root, "opcov", *SWEEP, "--cluster", ADDRESS)
        output = child.communicate()
        assert child.returncode == 0, output
        return time.perf_counter() - began


def main():
    print(f"{len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        timed(OPCOV, *SWEEP, cwd=checkout(folder / "warm-up", 10))
        few, many = (timed(OPCOV, *SWEEP, cwd=checkout(folder / str(n), n)) for n in (30, 300))
        met = [verdict("300 operators against 30", many, few, 10 * NOISE * few)]
        if missing := what_is_missing():
            print(f"The cluster was not measured: {missing}.")
            return 1
        there = on_two_nodes(checkout(folder / "cluster", 300))
        met.append(verdict("300 on two Ray workers", there, many, 1.3 * many))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
