"""Plots of error beside its bound, as SVG. The viewer's fonts draw the Chinese text."""

import io
import math
import re
import warnings

import matplotlib
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from opcov.precision.study.formula import formulas
from opcov.precision.study.records import Sample, Study
from opcov.precision.study.wording import SOURCES, figure
from opcov.support.text import visible

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "opcov", "text.parse_math": False}


def plotted(study: Study, scenario: str) -> list[Sample]:
    """Of the lengths tried for one input, only the longest. Exact results have no curve."""
    longest: dict[tuple[str, str], Sample] = {}
    for sample in sorted(study.samples, key=lambda sample: sample.shape[-1:]):
        errors = sample.errors
        if sample.scenario == scenario and errors and errors.curve and errors.max_abs:
            longest[sample.route, _label(sample)] = sample
    return [sample for sample in study.samples if sample in longest.values()]


def draw(study: Study, samples: list[Sample]) -> bytes:
    """One panel for each route. The same study gives the same bytes, whatever matplotlibrc says."""
    routes = list(dict.fromkeys(sample.route for sample in samples))
    series = list(dict.fromkeys(map(_label, samples)))
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # matplotlib only measures the text here, and the margins leave room for it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        width, height = max(6.4, 4.2 * len(routes)), 4.2 + 0.2 * len(series)
        page = Figure(figsize=(width, height))
        page.subplots_adjust(0.95 / width, 1 - 3.4 / height, 0.98, 1 - 0.65 / height, wspace=0.25)
        panels = page.subplots(1, len(routes), squeeze=False)[0]
        for route, panel in zip(routes, panels, strict=True):
            for sample in samples:
                if sample.route == route:
                    _trace(panel, sample, _COLOURS[series.index(_label(sample)) % len(_COLOURS)])
            _frame(panel, visible(route), formulas()[study.kind].axis_text)
        panels[0].set_ylabel("至此为止的最大绝对误差")
        stock = "，工具包自带的算子" if study.stock else ""
        page.suptitle(f"误差（实线）与理论界（虚线）：{SOURCES[study.target]}{stock}")
        image = io.BytesIO()
        page.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return image.getvalue()


def _frame(panel: Axes, title: str, across: str) -> None:
    panel.set(xscale="log", yscale="log", title=title, xlabel=across)
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: figure(value)))
        axis.set_minor_formatter(NullFormatter())
    panel.grid(alpha=0.25)
    panel.legend(fontsize=9, loc="upper left", bbox_to_anchor=(0, -0.2), frameon=False)


def _trace(panel: Axes, sample: Sample, colour: str) -> None:
    assert sample.errors
    curve, growth = sample.errors.curve, sample.errors.growth
    xs = [point.x or math.nan for point in curve]
    label = _label(sample) + ("" if growth is None else f"，斜率 {growth:.2f}")
    panel.plot(xs, [point.error or math.nan for point in curve], color=colour, label=label)
    panel.plot(xs, [point.bound or math.nan for point in curve], "--", color=colour, linewidth=1)


def _label(sample: Sample) -> str:
    return visible(f"{sample.dtype} {re.sub('×[0-9]+', '×n', sample.input)}")
