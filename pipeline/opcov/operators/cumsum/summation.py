"""Models of how a kernel may compute a running sum. Each maps one row to its scan."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from opcov.precision import formats
from opcov.precision.bounds import usual_accumulator
from opcov.precision.formats import FP32, FP64, Array, DType

RowScan = Callable[[Array], Array]

BLOCK_SIZES = tuple(2**power for power in range(3, 13))
_CUBE_BLOCK = 256
_CUBE_GROUP = 4
_CORES = 64
_ON_ONE_CORE = {2: 2048, 4: 4096}
"""The longest row that the 950's tiling does not split, by the bytes of an element."""


def sequential(rows: Array) -> Array:
    if not formats.is_bf16(rows.dtype):
        return np.add.accumulate(rows, axis=-1, dtype=rows.dtype)
    # NumPy 1 crashes when it accumulates a type that ml_dtypes defines.
    return np.array([*itertools.accumulate(rows.T)], rows.dtype).reshape(rows.T.shape).T


def sklansky(rows: Array) -> Array:
    """Each round doubles the block, adding its left half's last value to its right half."""
    length = rows.shape[-1]
    sums = _padded(rows, 1 << (length - 1).bit_length())
    for level in range((length - 1).bit_length()):
        halves = sums.reshape(-1, 2, 1 << level)
        halves[:, 1] += halves[:, 0, -1:]
    return sums[..., :length]


def blocked(row: Array, size: int, inside: RowScan = sequential) -> Array:
    """Scan each block from zero, then add the previous block's last output."""
    sums = inside(_padded(row, size).reshape(-1, size))
    sums[1:] += sequential(sums[:-1, -1])[:, np.newaxis]
    return sums.ravel()[: row.size]


def across_cores(row: Array) -> Array:
    """The 950's kernel on a single row. Each core scans its share in fp32 and stores it, and
    the shares are then joined as in a Sklansky scan, with a store after each round."""
    cores = _CORES if row.size > _ON_ONE_CORE[row.itemsize] else 1
    share = -(-row.size // cores)
    sums = sklansky(_padded(row.astype(FP32), share * cores).reshape(cores, share))
    for level in range(cores.bit_length() - 1):
        sums = formats.round_to(sums, row.dtype).astype(FP32)
        halves = sums.reshape(-1, 2, share << level)
        halves[:, 1] += halves[:, 0, -1:]
    return formats.round_to(sums, row.dtype).ravel()[: row.size]


def _padded(rows: Array, multiple: int) -> Array:
    zeros = np.zeros((*rows.shape[:-1], -rows.shape[-1] % multiple), rows.dtype)
    return np.concatenate([rows, zeros], axis=-1)


def cube(row: Array) -> Array:
    """The Cube unit in fp32, as fitted to errors measured on an Ascend 910_93."""
    subnormal = np.abs(row) < formats.limits(FP32).smallest_normal
    return blocked(
        np.where(subnormal, FP32.type(0), row),
        _CUBE_BLOCK,
        partial(np.apply_along_axis, _groups_rounded_once, -1),
    )


def _groups_rounded_once(row: Array) -> Array:
    sums, values, carried = np.empty_like(row), row.tolist(), 0.0
    for start in range(0, row.size, _CUBE_GROUP):
        terms = [carried]
        for index, value in enumerate(values[start : start + _CUBE_GROUP], start):
            terms.append(value)
            sums[index] = _sum_rounded_to_odd(terms)
        carried = float(sums[index])
    return sums


def _sum_rounded_to_odd(terms: list[float]) -> float:
    """An fp64 value that rounds to fp32 as the exact sum does."""
    if not math.isfinite(sum(terms)):
        return sum(terms)
    total = math.fsum(terms)
    rest = math.fsum([*terms, -total])
    is_even = total / math.ulp(total) % 2 == 0
    return math.nextafter(total, math.copysign(math.inf, rest)) if rest and is_even else total


@dataclass(frozen=True)
class Model:
    order: str
    accumulator: DType
    block: int | None = None
    inside: str = "sequential"

    def scan(self, row: Array, *, exclusive: bool = False, reverse: bool = False) -> Array:
        step = -1 if reverse else 1
        if self.order == "cores":
            # This kernel shifts its input, and not its output.
            with np.errstate(all="ignore"):
                return across_cores(_shifted(row[::step]) if exclusive else row[::step])[::step]
        scan = (
            partial(blocked, size=self.block, inside=_ORDERS[self.inside])
            if self.block
            else _ORDERS[self.order]
        )
        with np.errstate(all="ignore"):
            sums = formats.round_to(scan(row[::step].astype(self.accumulator)), row.dtype)
        return (_shifted(sums) if exclusive else sums)[::step]


def _shifted(row: Array) -> Array:
    return np.concatenate([np.zeros_like(row[:1]), row[:-1]])


_ORDERS: dict[str, RowScan] = {"sequential": sequential, "sklansky": sklansky, "cube": cube}


def candidates(dtype: DType, length: int) -> list[Model]:
    """The models worth trying on rows of up to this length."""
    simple = ("sequential", "sklansky")
    models = []
    for accumulator in dict.fromkeys((dtype, usual_accumulator(dtype))):
        models += [Model(order, accumulator) for order in simple]
        models += [
            Model("blocked", accumulator, size, inside)
            for inside in simple
            for size in BLOCK_SIZES
            # Up to three Sklansky blocks, joined, are just a Sklansky scan.
            if size * (3 if inside == "sklansky" else 1) < length
        ]
    if dtype == FP64:
        return models
    if length > _ON_ONE_CORE[dtype.itemsize]:
        models.append(Model("cores", dtype))
    # Narrower values summed in fp64 come out as good as exact, so one order stands for all.
    return [*models, Model("sequential", FP64), Model("cube", FP32)]
