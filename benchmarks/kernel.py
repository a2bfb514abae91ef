"""A real kernel under `measure`, with checks and coverage on: its launch, and the loop of edits."""

import json
import os
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import OPCOV, medians, timed, verdict

from opcov.records.runs import newest_runs
from opcov.support import resources
from opcov.targets.host.target import host_compiler

COMPILER = host_compiler()
KERNEL = "math/blend/op_kernel/blend.cpp"
MEASURE = (OPCOV, "measure", "--op", "blend")
LARGE, SMALL = 1 << 24, 1 << 22


def adding_checkout(folder):
    """The sample, with a Blend that only adds."""
    repo = shutil.copytree(resources.SAMPLE, folder, ignore=shutil.ignore_patterns("golden.py"))
    steps = r"Sub\(out, second, first, count\);.*?Add\(out, out, first, count\);"
    text = (repo / KERNEL).read_text()
    (repo / KERNEL).write_text(re.sub(steps, "Add(out, first, second, count);", text, flags=re.S))
    return repo


def launch(repo, elements):
    """The median launch in seconds, and the program's peak memory in MB."""
    test = repo / f"add_{elements}.cpp"
    program = Path(__file__).with_name("launch_add.cpp").read_text()
    test.write_text(f"#define ELEMENTS {elements}\n{program}")
    timed(*MEASURE, "--test", test, cwd=repo)
    run = next(newest_runs(repo / "artifacts", print))
    if not (run.kernel_total and run.kernel_total.lines.hit):
        sys.exit("The kernel did not run with counters.")
    log = (run.folder / "run.log").read_text()
    seconds = statistics.median(map(float, re.findall(r"seconds (\S+)", log)))
    return seconds, int(re.findall(r"kilobytes (\d+)", log)[0]) / 1024


def numpy_add():
    first, second, out = (np.full(LARGE, value, np.float32) for value in (1, 2, 0))

    def once():
        began = time.perf_counter()
        np.add(first, second, out=out)
        return time.perf_counter() - began

    return medians(once)[0]


def launches(repo):
    (small, _), (large, megabytes) = launch(repo, SMALL), launch(repo, LARGE)
    baseline, tensors = numpy_add(), 3 * 4 * LARGE / 2**20
    return [
        verdict("add 16M floats", 1000 * large, 1000 * baseline, 10_000 * baseline, "ms"),
        verdict("  against 4M", 1000 * large, 1000 * small, 1250 * small * LARGE / SMALL, "ms"),
        verdict("  memory, against the tensors", megabytes, tensors, 2 * tensors + 200, "MB"),
    ]


def bare_compile(repo):
    """Each variant that the example launches, with the flags that opcov used."""
    seconds = 0
    for note in repo.glob("artifacts/work/*/kernels/Blend/*.cpp.o.inputs"):
        (_, source, *flags), *_ = json.loads(note.read_text())
        seconds += timed(COMPILER, *flags, "-c", source, "-o", "bare.o", cwd=repo.parent)
    return seconds


def edits(repo):
    original = (repo / KERNEL).read_text()

    def ours():
        edit = f"  TPipe pipe;\n  const int64_t edited = {time.time_ns()};"
        (repo / KERNEL).write_text(original.replace("  TPipe pipe;", edit))
        return timed(*MEASURE, cwd=repo)

    ours()
    measured, baseline = medians(ours, lambda: bare_compile(repo), rounds=5)
    return verdict("edit a kernel, measure", measured, baseline, baseline + 2)


def main():
    print(f"{COMPILER}, {len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = launches(adding_checkout(folder / "add"))
        met.append(edits(shutil.copytree(resources.SAMPLE, folder / "blend")))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
