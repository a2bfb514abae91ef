"""The precision chapter of the contest report."""

import math
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from opcov.numerics import dot, formats
from opcov.numerics.formats import FP32, Rounding
from opcov.numerics.study import records
from opcov.numerics.study.records import Bits, Cause, Sample, Study
from opcov.records.runs import Run
from opcov.support import storage, templating


def chapter(run: Run, artifacts: Path) -> tuple[str, dict[str, Path]]:
    """The text, and its pictures by the name it links under `assets/`.

    Only a study of the run's own target counts, so a model never stands in for a device.
    """
    newest: dict[bool, Study] = {}
    for study in records.load_studies(artifacts):
        if _fits(study, run):
            newest.setdefault(study.stock, study)
    if not newest:
        return "", {}
    # Where our package returns zeros, the stock operator still has rounding to analyse.
    main, *others = sorted(newest.values(), key=lambda study: bool(study.having("zeros")))
    return render(main, artifacts, others)


def _fits(study: Study, run: Run) -> bool:
    setting = (study.operator, study.target, study.soc, study.fault)
    same_code = study.stock or study.repo == run.repo
    return same_code and setting == (run.operator, run.target, run.soc, run.fault)


def render(
    study: Study, artifacts: Path, others: Sequence[Study] = ()
) -> tuple[str, dict[str, Path]]:
    pictures = _pictures(study, records.folder_of(artifacts, study.id) / "assets")
    sections = [
        (scenario, samples, _causes(samples), _bit_rows(samples), pictures.get(name))
        for name, scenario in study.scenarios.items()
        if (samples := [sample for sample in study.samples if sample.scenario == name])
    ]
    dtypes = map(formats.parse_dtype, dict.fromkeys(sample.dtype for sample in study.samples))
    text = templating.render(
        "report/precision.md.j2",
        study=study,
        others=others,
        sections=sections,
        floats={
            formats.dtype_name(t): formats.limits(t) for t in dtypes if not formats.is_integer(t)
        },
        dot=_dot_product(),
        figure=figure,
    )
    return text, {path.name: path for path in pictures.values()}


def figure(value: float | None, digits: int = 4) -> str:
    if value is None:
        return "—"
    value = float(value)
    if not math.isfinite(value):
        return str(value)
    if value.is_integer() and abs(value) < 1e7:
        return str(int(value))
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def _pictures(study: Study, folder: Path) -> dict[str, Path]:
    from opcov.numerics import plots

    paths = {}
    for name in study.scenarios:
        if samples := plots.plotted(study, name):
            paths[name] = folder / f"precision-{name}.png"
            if not paths[name].is_file():
                storage.write_atomically(paths[name], plots.draw(study, samples))
    return paths


def _causes(samples: list[Sample]) -> dict[str, list[tuple[Cause, list[Sample]]]]:
    """By kind, each piece of evidence with the samples that show it."""
    grouped: dict[str, dict[str, tuple[Cause, list[Sample]]]] = {}
    for sample in samples:
        for cause in sample.errors.causes if sample.errors else ():
            of_kind = grouped.setdefault(cause.kind, {})
            of_kind.setdefault(repr(cause), (cause, []))[1].append(sample)
    return {kind: list(of_kind.values()) for kind, of_kind in grouped.items()}


def _bit_rows(samples: list[Sample]) -> list[tuple[Sample, Bits, str, tuple[str, str, str]]]:
    """For each dtype, the values where its largest error arose."""
    worst: dict[str, tuple[float, Sample, tuple[Bits, ...]]] = {}
    for sample in samples:
        errors = sample.errors
        if errors and errors.bits and errors.max_abs > worst.get(sample.dtype, (-1,))[0]:
            worst[sample.dtype] = errors.max_abs, sample, errors.bits
    rows = []
    for _, sample, values in worst.values():
        for bits in values:
            stored = bits.value, formats.parse_dtype(bits.dtype)
            rows.append((sample, bits, formats.hex_bits(*stored), formats.bit_fields(*stored)))
    return rows


def _dot_product() -> dict[str, object]:
    exact = sum(dot.products(*dot.EXAMPLE))

    def result(method: dot.Method, mode: Rounding) -> tuple[str, float]:
        value = dot.dot(*dot.EXAMPLE, method, mode)
        ulps = float(Fraction(value) - exact) / formats.spacing(float(exact), FP32)
        return formats.hex_bits(value, FP32), ulps

    return {
        "vectors": dot.EXAMPLE,
        "exact": float(exact),
        "condition": float(sum(map(abs, dot.products(*dot.EXAMPLE))) / exact),
        "rows": {mode.name: [result(method, mode) for method in dot.METHODS] for mode in Rounding},
    }
