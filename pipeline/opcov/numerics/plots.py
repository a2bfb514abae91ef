"""Plots of error beside its bound. Their text is ASCII, so they need no other font."""

import io
import math

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from opcov.numerics.study.records import Sample, Study

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_SOURCES = {"host": "CPU model, not an NPU", "simulator": "simulated", "npu": "measured on the NPU"}
_AXES = {
    "scan": ("number of terms summed", "largest absolute error so far"),
    "elementwise": ("|exact result|", "largest absolute error up to this size"),
}


def plotted(study: Study, scenario: str) -> list[Sample]:
    """Of the lengths tried for one input, only the longest. Exact results have no curve."""
    longest: dict[tuple[str, str, str], Sample] = {}
    for sample in sorted(study.samples, key=lambda sample: sample.shape[-1:]):
        errors = sample.errors
        if sample.scenario == scenario and errors and errors.curve and errors.max_abs:
            longest[sample.route, sample.dtype, sample.input] = sample
    chosen = [sample for sample in study.samples if sample in longest.values()]
    return chosen if study.scenarios[scenario].plot else []


def draw(study: Study, samples: list[Sample]) -> bytes:
    """A PNG with one panel for each route."""
    routes = list(dict.fromkeys(sample.route for sample in samples))
    # Whatever the user's matplotlibrc says, the same study gives the same bytes.
    with matplotlib.style.context("default"):
        figure = Figure(figsize=(max(6.4, 4.4 * len(routes)), 4.8), layout="constrained")
        panels = figure.subplots(1, len(routes), squeeze=False)[0]
        inputs = list(dict.fromkeys(map(_label, samples)))
        for route, panel in zip(routes, panels, strict=True):
            for sample in samples:
                if sample.route == route:
                    _trace(panel, sample, _COLOURS[inputs.index(_label(sample)) % len(_COLOURS)])
            panel.plot([], [], "--", color="grey", label="theoretical bound")
            panel.set(xscale="log", yscale="log", title=_ascii(route), xlabel=_AXES[study.kind][0])
            panel.grid(alpha=0.25)
            panel.legend(fontsize=8, loc="upper center", bbox_to_anchor=(0.5, -0.17), frameon=False)
        panels[0].set_ylabel(_AXES[study.kind][1])
        stock = ", stock operator" if study.stock else ""
        figure.suptitle(f"{study.operator}: {_SOURCES[study.target]}{stock}")
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()


def _trace(panel: Axes, sample: Sample, colour: str) -> None:
    assert sample.errors
    curve, growth = sample.errors.curve, sample.errors.growth
    xs = [point.x or math.nan for point in curve]
    label = _label(sample) + ("" if growth is None else f", slope {growth:.2f}")
    panel.plot(xs, [point.error or math.nan for point in curve], color=colour, label=label)
    panel.plot(xs, [point.bound or math.nan for point in curve], "--", color=colour, linewidth=1)


def _label(sample: Sample) -> str:
    return _ascii(f"{sample.dtype} {sample.input}")


def _ascii(text: str) -> str:
    return text.replace("…", "...").replace("$", r"\$").encode("ascii", "replace").decode()
