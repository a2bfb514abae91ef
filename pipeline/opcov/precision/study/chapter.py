"""The precision chapter: whole as a study's own page, and shorter in the contest report."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from opcov.precision import dot, formats
from opcov.precision.formats import FP32, Rounding
from opcov.precision.study import records, sections, wording
from opcov.precision.study.formula import formulas
from opcov.precision.study.records import Study
from opcov.records import upgrades
from opcov.records.runs import Run
from opcov.stages.keys import build_key
from opcov.support import templating
from opcov.targets.kinds import TARGETS, is_rehearsal

_ASSETS = "assets"


@dataclass(frozen=True)
class Chapter:
    text: str
    pictures: dict[str, bytes]
    """By the link that the text has for them."""


def studies_for(run: Run, artifacts: Path) -> list[Study]:
    """The one to analyse comes first. A model's study never stands in for a device's."""
    newest: dict[bool, Study] = {}
    for study in records.load_studies(artifacts):
        if _fits(study, run):
            newest.setdefault(study.stock, study)
    # Where our package returns zeros, the stock operator still has rounding to analyse.
    return sorted(newest.values(), key=lambda study: (bool(study.having("zeros")), study.stock))


def _fits(study: Study, run: Run) -> bool:
    setting = (study.operator, study.target, study.soc, study.fault)
    if setting != (run.operator, run.target, run.soc, run.fault):
        return False
    if study.build:
        return study.build == (run.toolkit if study.stock else build_key(run))
    return upgrades.study_fits(run, study.repo, stock=study.stock)


def render(
    studies: Sequence[Study],
    assets: str = _ASSETS,
    *,
    whole: bool = False,
    stored: Path | None = None,
) -> Chapter:
    """`stored` is the first study's folder, whose pictures need not be drawn again."""
    study, pictures, parts = studies[0], {}, []
    for name, scenario in study.scenarios.items():
        samples = [sample for sample in study.samples if sample.scenario == name]
        link = ""
        if picture := _picture(study, name, stored):
            link = f"{assets}/precision-{name}.svg"
            pictures[link] = picture
        if samples:
            parts.append((scenario, samples, [(s, s.errors) for s in samples if s.errors], link))
    dtypes = map(formats.parse_dtype, dict.fromkeys(sample.dtype for sample in study.samples))
    text = templating.render(
        "report/precision.md.j2",
        study=study,
        studies=studies,
        target=TARGETS[study.target],
        rehearsal=is_rehearsal(study.target),
        source=wording.SOURCES[study.target],
        formula=formulas()[study.kind],
        parts=parts,
        floats={
            formats.dtype_name(t): formats.limits(t) for t in dtypes if not formats.is_integer(t)
        },
        whole=whole,
        dot=_dot_product() if whole else None,
        wording=wording,
        figure=wording.figure,
        in_chinese=wording.in_chinese,
        sections=sections,
    )
    return Chapter(text, pictures)


def _picture(study: Study, scenario: str, stored: Path | None) -> bytes | None:
    if not study.scenarios[scenario].plot:
        return None
    if stored and (path := stored / _ASSETS / f"precision-{scenario}.svg").is_file():
        return path.read_bytes()
    from opcov.precision.study import plots

    drawn = plots.plotted(study, scenario)
    return plots.draw(study, drawn) if drawn else None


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
