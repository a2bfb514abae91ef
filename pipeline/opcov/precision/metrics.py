"""The five metrics, gathered block by block."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from opcov.precision.blocks import Block
from opcov.precision.formats import Array

Position = tuple[int, ...]
_SAFE_SUMS = (1e-200, 1e200)


@dataclass(frozen=True)
class Metrics:
    """None stands for a figure that is not defined, such as the cosine of a zero vector.

    An unmatched NaN or infinity makes the three maxima infinite. The mean, the cosine and
    PSNR cover the finite pairs.
    """

    size: int
    max_abs: float
    max_abs_at: Position | None
    max_rel: float | None
    max_rel_at: Position | None
    max_ulp: float
    max_ulp_at: Position | None
    mean_abs: float | None
    cosine: float | None
    psnr: float | None
    peak: float
    matched_specials: int
    unmatched_specials: int
    off_zero: int
    """Non-zero elements whose reference is zero. `max_rel` leaves them out."""


class _Maximum:
    def __init__(self) -> None:
        self.value: float = 0
        self.index: int | None = None

    def offer(self, value: float, index: int) -> None:
        if value > self.value:
            self.value, self.index = value, index

    def scan(self, values: Array, start: int) -> None:
        index = int(values.argmax())
        self.offer(plain_number(values[index]), start + index)


class Tally:
    def __init__(self, shape: Position) -> None:
        self._shape = shape
        self._absolute, self._relative, self._ulp = _Maximum(), _Maximum(), _Maximum()
        self._peak = self._error_sum = 0.0
        self._specials = self._unmatched = self._off_zero = 0
        # Decimals, because squares of fp64 values leave the range of fp64.
        self._cross = self._actual_energy = self._expected_energy = self._error_energy = Decimal()

    def add(self, block: Block) -> None:
        if block.special is not None and block.unmatched is not None:
            self._specials += int(block.special.sum())
            self._unmatched += int(block.unmatched.sum())
            if block.unmatched.any():
                for maximum in (self._absolute, self._relative, self._ulp):
                    maximum.offer(math.inf, block.start + int(block.unmatched.argmax()))
        self._absolute.scan(block.error, block.start)
        self._relative.scan(block.relative, block.start)
        self._ulp.scan(block.ulp, block.start)
        if not block.magnitude.min():
            self._off_zero += int(np.count_nonzero(block.error[block.magnitude == 0]))
        self._peak = max(self._peak, float(block.magnitude.max()))
        self._error_sum += float(block.error.sum())
        self._cross += _dot(block.actual, block.expected)
        self._actual_energy += _dot(block.actual, block.actual)
        self._expected_energy += _dot(block.expected, block.expected)
        self._error_energy += _dot(block.error, block.error)

    def result(self, peak: float | None = None) -> Metrics:
        size = math.prod(self._shape)
        finite = size - self._specials
        peak = self._peak if peak is None else peak
        only_zero_references = self._off_zero and not self._peak and not self._unmatched
        return Metrics(
            size=size,
            max_abs=self._absolute.value,
            max_abs_at=self._position(self._absolute),
            max_rel=None if only_zero_references else self._relative.value,
            max_rel_at=self._position(self._relative),
            max_ulp=self._ulp.value if math.isinf(self._ulp.value) else int(self._ulp.value),
            max_ulp_at=self._position(self._ulp),
            mean_abs=self._error_sum / finite if finite else None,
            cosine=self._cosine(),
            psnr=self._psnr(peak, finite) if finite else None,
            peak=peak,
            matched_specials=self._specials - self._unmatched,
            unmatched_specials=self._unmatched,
            off_zero=self._off_zero,
        )

    def _position(self, maximum: _Maximum) -> Position | None:
        return None if maximum.index is None else position(maximum.index, self._shape)

    def _cosine(self) -> float | None:
        norms = (self._actual_energy * self._expected_energy).sqrt()
        return max(-1.0, min(1.0, float(self._cross / norms))) if norms else None

    def _psnr(self, peak: float, count: int) -> float | None:
        if not self._error_energy:
            return math.inf
        if not peak:
            return None
        return 20 * math.log10(peak) - 10 * float((self._error_energy / count).log10())


def position(index: int, shape: Position) -> Position:
    return tuple(int(axis) for axis in np.unravel_index(index, shape))


def plain_number(value: np.number) -> float:
    """A Python number. It is an int where a float would drop the last digits of one."""
    if value.dtype.kind == "u" or (value.dtype == np.longdouble and value.is_integer()):  # type: ignore[attr-defined]
        return int(value)
    return float(value)


def _dot(first: Array, second: Array) -> Decimal:
    if first.dtype.kind == "c":
        first, second = first.view(np.float64), second.view(np.float64)
    # Not np.dot: BLAS would start threads for every block.
    total = float(np.einsum("i,i", first, second))
    if _SAFE_SUMS[0] < abs(total) < _SAFE_SUMS[1]:
        return Decimal(total)
    scales = [float(np.abs(values).max()) for values in (first, second)]
    if not all(scales):
        return Decimal()
    if math.inf in scales:
        return Decimal("inf")
    scaled = float(np.einsum("i,i", first / scales[0], second / scales[1]))
    return Decimal(scaled) * Decimal(scales[0]) * Decimal(scales[1])
