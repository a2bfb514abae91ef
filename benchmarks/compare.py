"""`compare` against the plain whole-array NumPy formulas: speed, memory and scaling."""

import math
import sys
import time
import tracemalloc
from collections.abc import Callable

import numpy as np

from opcov.precision.comparison import compare
from opcov.precision.formats import Array

SIZE = 16_000_000
MIN_SPEEDUP = 2
MAX_EXTRA_MB = 200
MAX_GROWTH_AT_TEN_TIMES = 12


def plain(actual: Array, expected: Array) -> tuple[float, ...]:
    """The five metrics with no verdict, no positions and no care for special values."""
    a, e = actual.astype(np.float64), expected.astype(np.float64)
    error, magnitude = np.abs(a - e), np.abs(e)
    bits = [side.view(np.int32).astype(np.int64) for side in (actual, expected)]
    first, second = (np.where(side < 0, -(side & 0x7FFFFFFF), side) for side in bits)
    return (
        error.max(),
        (error / magnitude).max(),
        np.abs(first - second).max(),
        a @ e / (np.linalg.norm(a) * np.linalg.norm(e)),
        10 * np.log10(magnitude.max() ** 2 / np.mean(error**2)),
    )


def ours(actual: Array, expected: Array) -> tuple[float | None, ...]:
    metrics = compare(actual, expected).metrics
    return metrics.max_abs, metrics.max_rel, metrics.max_ulp, metrics.cosine, metrics.psnr


def arrays(size: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    expected = random.standard_normal(size, np.float32)
    expected[expected == 0] = 1
    actual = random.standard_normal(size, np.float32)
    actual *= 1e-6
    actual += expected
    return actual, expected


def best_times(work: Callable[..., object], pair: tuple[Array, Array], rounds: int) -> Array:
    """Wall and CPU seconds."""
    samples = []
    for _ in range(rounds):
        wall, cpu = time.perf_counter(), time.process_time()
        work(*pair)
        samples.append((time.perf_counter() - wall, time.process_time() - cpu))
    return np.min(samples, axis=0)


def extra_megabytes(work: Callable[..., object], pair: tuple[Array, Array]) -> float:
    tracemalloc.start()
    work(*pair)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> int:
    pair = arrays(SIZE)
    figures = zip(ours(*pair), plain(*pair), strict=True)
    agree = all(one is not None and math.isclose(one, other) for one, other in figures)
    slow, fast = best_times(plain, pair, 5), best_times(ours, pair, 5)
    print(f"{SIZE:,} fp32 elements; the two agree: {agree}")
    for name, work, (wall, cpu) in (("plain", plain, slow), ("opcov", ours, fast)):
        print(
            f"  {name}: {wall:.3f} s wall, {cpu:.3f} s CPU, +{extra_megabytes(work, pair):.1f} MB"
        )
    large = arrays(10 * SIZE)
    speedup, growth = slow / fast, best_times(ours, large, 3) / fast
    memory = extra_megabytes(ours, large)
    print(f"Speed-up: {speedup[0]:.2f} wall, {speedup[1]:.2f} CPU (target {MIN_SPEEDUP})")
    print(f"Ten times the size: {growth[0]:.1f} x wall, {growth[1]:.1f} x CPU, +{memory:.1f} MB")
    met = min(speedup) >= MIN_SPEEDUP and growth[1] <= MAX_GROWTH_AT_TEN_TIMES
    return 0 if agree and met and memory <= MAX_EXTRA_MB else 1


if __name__ == "__main__":
    sys.exit(main())
