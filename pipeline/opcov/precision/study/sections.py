"""What the precision chapter says about one scenario: its rows, and what they show."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from typing import NamedTuple

from opcov.precision import formats
from opcov.precision.study.causes import GENERAL
from opcov.precision.study.formula import Formula
from opcov.precision.study.records import Bits, Element, Errors, Sample, Scenario
from opcov.precision.study.wording import figure

Measured = Sequence[tuple[Sample, Errors]]
_SHOWN_EVIDENCE = 2
_PAST_RANGE = {"wrapped": "回绕", "overflowed": "上溢"}
_SHOWN_BY_THE_TABLE = ("exact", "rounded_once", "rounded_repeatedly")
_TRENDS = ((1.5, "快于线性"), (0.75, "接近线性"), (0.25, "慢于线性"), (-math.inf, "几乎不增长"))


class Row(NamedTuple):
    """The error and the bound are both those of the element at `place`."""

    place: str
    output: str
    exact: str
    error: str
    bound: str


def row(sample: Sample, errors: Errors) -> Row:
    worst, shown = errors.worst, errors.elements
    kinds = {cause.kind for cause in errors.causes}
    # What the type prescribes past its range is no error, though it is not the exact value.
    past_range = next((word for kind, word in _PAST_RANGE.items() if kind in kinds), "0")
    error = figure(worst.error, 3) if worst.error else past_range
    flushed = sample.flushed and worst.error > worst.bound
    bound = "被清零" if flushed else figure(worst.bound, 3) if worst.error else "—"
    if len(shown) == errors.size > 1:
        outputs, exact = (f"[{', '.join(side)}]" for side in zip(*map(_values, shown), strict=True))
        return Row(str(worst.index) if worst.error else "—", outputs, exact, error, bound)
    return Row(str(worst.index), *_values(worst), error, bound)


def _values(element: Element) -> tuple[str, str]:
    """The exact value gets the digits that show the error, and no more."""
    exact, output = Decimal(element.exact), _plain(element.output)
    if not exact.is_finite() or element.exact.lstrip("-").isdigit():
        return output, _plain(element.exact)
    if not element.error and Decimal(element.output).is_finite():
        return output, output
    apart = exact.adjusted() - Decimal(element.error).adjusted() if element.error < math.inf else 0
    short = exact.normalize(Context(prec=min(max(apart + 2, 9), 20) if element.error else 9))
    return output, f"{short:f}" if -5 < short.adjusted() < 16 else _plain(f"{short:e}")


def _plain(number: str) -> str:
    return number.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def numbers(samples: Iterable[Sample]) -> str:
    return "用例 " + "、".join(str(sample.number) for sample in samples)


def observations(
    measured: Measured, formula: Formula, scenario: Scenario, whole: bool
) -> list[tuple[str, str]]:
    """Each a name, and the evidence for it in these outputs."""
    found = [
        *_causes(measured, formula, bool(scenario.principle) and not whole),
        ("增长阶（误差 ∝ nᵖ）", _growth(measured) if scenario.plot else ""),
    ]
    found += [("类型之比", _type_ratios(measured)), ("平均误差之比", _switch_ratios(measured))]
    return [(name, text) for name, text in found if text]


def _causes(
    measured: Measured, formula: Formula, scenario_explains: bool
) -> Iterator[tuple[str, str]]:
    for kind, explanation in {**GENERAL, **formula.causes}.items():
        if kind in _SHOWN_BY_THE_TABLE and scenario_explains:
            continue
        by_evidence: dict[str, list[Sample]] = {}
        for sample, errors in measured:
            for cause in errors.causes:
                if cause.kind == kind:
                    by_evidence.setdefault(explanation.spelled(cause.figures), []).append(sample)
        entries = list(by_evidence.items())
        parts = [
            f"{numbers(samples)}{evidence and '，'}{evidence}"
            for evidence, samples in entries[:_SHOWN_EVIDENCE]
        ]
        if rest := [one for _, samples in entries[_SHOWN_EVIDENCE:] for one in samples]:
            parts.append(f"另见{numbers(sorted(rest, key=lambda one: one.number))}")
        if parts:
            principle = explanation.principle and f"。{explanation.principle.removesuffix('。')}"
            yield explanation.name, "；".join(parts) + principle


def _growth(measured: Measured) -> str:
    trends: dict[str, list[tuple[Sample, float]]] = {}
    for sample, errors in measured:
        if errors.growth is not None and errors.curve:
            trend = next(name for least, name in _TRENDS if errors.growth >= least)
            trends.setdefault(trend, []).append((sample, errors.growth))
    return "；".join(
        f"{numbers(s for s, _ in alike)} {trend}（p = {'、'.join(figure(p) for _, p in alike)}）"
        for trend, alike in trends.items()
    )


def _type_ratios(measured: Measured) -> str:
    def call(sample: Sample) -> object:
        return sample.route, sample.input, sample.shape

    return "；".join(
        f"{other.dtype} 的最大误差是 fp32 的 {figure(round(more.max_abs / errors.max_abs))} 倍"
        f"（{numbers([other, base])}）"
        for base, errors in measured
        if base.dtype == "fp32" and errors.curve and errors.max_abs
        for other, more in measured
        if other.dtype in ("fp16", "bf16") and call(other) == call(base)
    )


def _switch_ratios(measured: Measured) -> str:
    """Cases that differ from another only in a switch that is on."""

    def call(sample: Sample) -> object:
        return sample.route, sample.dtype, sample.shape

    return "；".join(
        f"{numbers([other])} 是{numbers([base])} 的 {figure(more.mean_abs / errors.mean_abs, 3)} 倍"
        for base, errors in measured
        if errors.mean_abs and not base.input.rpartition(", ")[2].isidentifier()
        for other, more in measured
        if other.input.startswith(f"{base.input}, ") and call(other) == call(base)
    )


def contrasted(measured: Measured) -> Measured:
    """The longest cases of the first route, where another method would make a difference."""
    first = [(s, e) for s, e in measured if e.alternatives and s.route == measured[0][0].route]
    longest = max((errors.size for _, errors in first), default=0)
    return [
        (s, e) for s, e in first if e.size == longest and any(a.max_abs for a in e.alternatives)
    ]


def bit_rows(measured: Measured) -> list[tuple[Sample, Bits, str, tuple[str, str, str]]]:
    """For each dtype, the values where its largest error arose."""
    by_error = sorted(measured, key=lambda entry: entry[1].max_abs)
    worst = {sample.dtype: (sample, errors) for sample, errors in by_error}
    rows = []
    for sample, errors in sorted(worst.values(), key=lambda entry: entry[0].number):
        for bits in errors.bits:
            stored = bits.value, formats.parse_dtype(bits.dtype)
            rows.append((sample, bits, formats.hex_bits(*stored), formats.bit_fields(*stored)))
    return rows
