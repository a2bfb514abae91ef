"""Coverage counts. They are stored and added; percentages are derived last."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from opcov.records.settings import Metric
from opcov.support import storage

METRICS: dict[Metric, str] = {
    "lines": "Lines",
    "branches_executed": "Branches executed",
    "branches_taken": "Branches taken",
}
KERNEL_LINES = "Kernel lines"
METRIC_COLUMNS = [f">{label}" for label in METRICS.values()]


class Count(storage.Model):
    hit: int = 0
    total: int = 0

    @classmethod
    def of(cls, reached: Sequence[bool]) -> "Count":
        return cls(hit=sum(reached), total=len(reached))

    @property
    def percent(self) -> Fraction:
        return Fraction(100 * self.hit, self.total or 1)

    @property
    def percent_text(self) -> str:
        """Never shows 0% or 100% unless that is true."""
        if not self.total:
            return "-"
        shown = float(self.percent)
        return f"{min(max(shown, 0.01), 99.99) if 0 < self.hit < self.total else shown:.2f}%"

    @property
    def complete(self) -> bool | None:
        """None if there is nothing to count."""
        return self.hit == self.total if self.total else None

    def __add__(self, other: "Count") -> "Count":
        return Count(hit=self.hit + other.hit, total=self.total + other.total)

    def __str__(self) -> str:
        return f"{self.hit}/{self.total} {self.percent_text:>7}"


class Counts(storage.Model):
    lines: Count = Count()
    branches_executed: Count = Count()
    branches_taken: Count = Count()

    def of(self, metric: Metric) -> Count:
        count: Count = getattr(self, metric)
        return count

    def each(self) -> list[Count]:
        return [self.of(metric) for metric in METRICS]


def add_up(parts: Iterable[Counts]) -> Counts:
    parts = list(parts)
    return Counts(**{m: sum((part.of(m) for part in parts), Count()) for m in METRICS})
