"""Register and SIMT kernels on 64 cores beside NumPy, in CPU time, with checks and coverage on."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import medians, verdict

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/fixtures"))
from kernel_runner import Kernels, Out

COUNT, ROW = 1 << 20, 1024
# For each kernel, NumPy's way and the fewest elements a second.
WORK = {
    "add_in_registers": (np.add, 5_000_000),
    "add": (np.add, 5_000_000),
    "transpose": (lambda a, b: a.reshape(-1, ROW).T.ravel(), 200_000),
    "reverse_rows": (lambda a, b: a.reshape(-1, ROW)[:, ::-1].ravel(), 200_000),
}


def milliseconds(work):
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def compare(kernels, name, numpy, rate):
    a, b, out = np.random.default_rng(0).random((3, COUNT), np.float32)

    def launch():
        if not kernels.run(name, a, b, Out(out), COUNT, blocks=64).clean:
            sys.exit(f"{name} has a finding.")

    ours, baseline = medians(
        lambda: milliseconds(launch), lambda: milliseconds(lambda: numpy(a, b)), rounds=5
    )
    np.testing.assert_array_equal(out, numpy(a, b))
    return verdict(f"{name}, 1M floats", ours, baseline, 1000 * COUNT / rate, "ms")


def main():
    with tempfile.TemporaryDirectory() as folder:
        kernels = Kernels(Path(__file__).with_suffix(".cpp"), Path(folder), 3510, counters=True)
        met = [compare(kernels, name, *work) for name, work in WORK.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
