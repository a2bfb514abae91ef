"""A sweep of generated operators: how it grows, what a repeat and Ray cost, and its size."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import OPCOV, timed, verdict

from opcov.support import cache, resources

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/fixtures"))

from generated_operators import write_checkout
from ray_cluster import ADDRESS, cluster, what_is_missing

SWEEP = ["measure", "--op", "all", "--jobs", "2"]
NOISE = 1.1
BYTES_PER_OPERATOR = 400e6 / 266  # Those of ops-math v9.0.0.


def checkout(folder, count):
    write_checkout(folder, count)
    subprocess.run(["git", "init", "-q", folder], check=True)
    return folder


def within(what, folder, allowed):
    size = 1024 * int(subprocess.check_output(["du", "-sk", folder]).split()[0])
    met = size <= allowed
    figures = f"{size / 1e6:6.0f} MB, allowed {allowed / 1e6:.0f} MB"
    print(f"{what:<36} {figures}  {'met' if met else 'MISSED'}")
    return met


def repeated(root, count=60):
    """Of copies of Cumsum, since the generated operators are too small for compiling to count."""
    shutil.copytree(resources.SAMPLE / "common", root / "common")
    for number in range(count):
        shutil.copytree(resources.SAMPLE / "math/cumsum", root / f"math/cumsum{number}")
    cold = timed(OPCOV, *SWEEP, cwd=root)
    small = within("artifacts/ after one sweep", root / "artifacts", count * BYTES_PER_OPERATOR)
    bounded = within("the cache", resources.cache_folder(), cache.LIMIT_BYTES)
    again = timed(OPCOV, *SWEEP, cwd=root)
    return [small, bounded, verdict(f"{count} unchanged operators", again, cold, cold / 12)]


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
        met += repeated(folder / "copies")
        if missing := what_is_missing():
            print(f"The cluster was not measured: {missing}.")
            return 1
        there = on_two_nodes(checkout(folder / "cluster", 300))
        met.append(verdict("300 on two Ray workers", there, many, 1.3 * many))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
