"""What the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

SCRIPTS = Path(sys.executable).parent
OPCOV = SCRIPTS / "opcov"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def timed(*argv, cwd=None, **env):
    began = time.perf_counter()
    environment = {**os.environ, **{name: str(value) for name, value in env.items()}}
    subprocess.run(argv, cwd=cwd, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def medians(*jobs, rounds=7):
    """The jobs take turns, so that a busy moment hits all alike."""
    samples = [[job() for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def verdict(work, ours, baseline, allowed, unit="s"):
    met = ours <= allowed
    print(
        f"{work:<36} {ours:6.2f} {unit}, baseline {baseline:6.2f} {unit}, "
        f"ratio {ours / baseline:5.2f}, allowed {allowed:6.2f} {unit}  {'met' if met else 'MISSED'}"
    )
    return met
