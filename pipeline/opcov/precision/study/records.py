"""What a study found: `artifacts/studies/<id>/study.json`."""

import math
import secrets
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import PlainSerializer

from opcov.records.findings import Finding, Launches, Ran
from opcov.records.settings import TargetName
from opcov.support import storage

RECORD_FILE, CHAPTER_FILE, PROGRAM_FILE = "study.json", "precision.md", "program.cpp"

Verdict = Literal["matches bit for bit", "several fit", "none fits"]
State = Literal["sound", "deviates", "zeros", "missing"]
Figure = Annotated[
    float, PlainSerializer(lambda x: x if math.isfinite(x) else str(x), when_used="json")
]


class Scenario(storage.Model):
    title: str
    purpose: str
    """Markdown for the report, as is the principle."""
    principle: str = ""
    """The mathematics behind the errors, which holds on any target."""
    plot: bool = False
    contrast: bool = False
    """Also show what other methods would give."""
    bits: bool = False
    """Also show the bit patterns where the errors are largest."""


class Cause(storage.Model):
    kind: str
    figures: dict[str, Figure | int]


class Element(storage.Model):
    """Values are text, which keeps every digit of an exact result or a 64-bit integer."""

    index: int
    inputs: tuple[str, ...]
    output: str
    exact: str
    error: Figure
    bound: Figure


class Bits(storage.Model):
    role: Literal["input", "output", "nearest"]
    dtype: str
    value: Figure


class Point(storage.Model):
    x: float
    error: float
    bound: float


class Method(storage.Model):
    """An order of operations, and the type that holds the results between them."""

    order: str
    accumulator: str
    block: int | None = None
    inside: str | None = None

    @property
    def name(self) -> str:
        order = f"{self.inside} blocks of {self.block}" if self.block else self.order
        return f"{order} in {self.accumulator}"


class Alternative(storage.Model):
    model: Method
    last: Figure
    max_abs: Figure
    growth: float | None
    max_ulp: Figure | None = None


class Errors(storage.Model):
    max_abs: Figure
    mean_abs: Figure
    max_rel: Figure
    max_ulp: Figure
    cosine: float | None
    psnr: Figure | None
    size: int
    last: Figure
    misses: int | None
    """Elements outside the operator's published tolerance, if it has one for the dtype."""
    share_of_bound: Figure
    growth: float | None
    """The exponent p of error ~ length^p."""
    curve: tuple[Point, ...]
    worst: Element
    elements: tuple[Element, ...]
    """All of a short output; else the worst, and the last to be computed."""
    causes: tuple[Cause, ...]
    bits: tuple[Bits, ...]
    alternatives: tuple[Alternative, ...]


class Sample(storage.Model):
    number: int
    case: int
    """Its number in the test program, and in the names of its files under `dump/`."""
    scenario: str
    route: str
    api: str
    dtype: str
    shape: tuple[int, ...]
    input: str
    state: State
    detail: str
    """What the test program said."""
    errors: Errors | None = None
    """None if nothing came back, or only zeros: those are not rounding."""

    @property
    def flushed(self) -> bool:
        """A unit may flush subnormal results to zero, but that is no rounding within the bound."""
        causes = self.errors.causes if self.errors and self.state == "sound" else ()
        return any(cause.kind == "flushed" for cause in causes)


class Fit(storage.Model):
    route: str
    dtype: str
    verdict: Verdict
    elements: int
    tried: int
    nearest: tuple[tuple[Method, int], ...]
    """Every model that fits, then the best that does not, with its number of differences."""


class Study(storage.Record):
    format: int = 2
    id: str
    created: datetime
    operator: str
    kind: str
    target: TargetName
    soc: str
    repo: Path
    stock: bool
    fault: str | None
    routes: dict[str, str]
    tolerances: dict[str, tuple[float, float]]
    scenarios: dict[str, Scenario]
    samples: tuple[Sample, ...]
    fits: tuple[Fit, ...]
    build: str = ""
    """The `build_key` of the package that ran, or for the stock operator its toolkit."""
    plan_sha256: str = ""
    advice: str = ""
    launches: tuple[Launches, ...] = ()
    """On `host`, whether kernels or models gave the values."""
    findings: tuple[Finding, ...] = ()
    """In those kernels, each once. They are no rounding, so they change no sample."""

    def launched(self, ran: Ran) -> Counter[str]:
        """By operator type."""
        return sum((Counter({x.type: x.count}) for x in self.launches if x.ran == ran), Counter())

    def having(self, *states: State) -> list[Sample]:
        return [sample for sample in self.samples if sample.state in states]

    @property
    def within_bound(self) -> list[Sample]:
        return [sample for sample in self.having("sound") if not sample.flushed]

    @property
    def flushed(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.flushed]

    @property
    def passed(self) -> bool:
        return len(self.having("sound")) == len(self.samples)


def folder_of(artifacts: Path, study_id: str) -> Path:
    return artifacts / "studies" / Path(study_id).name


def new_folder(artifacts: Path, now: datetime) -> Path:
    folder = folder_of(artifacts, f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    storage.prepare_artifacts(artifacts)
    folder.mkdir(parents=True)
    return folder


def load_studies(artifacts: Path) -> list[Study]:
    """Newest first."""
    paths = (artifacts / "studies").glob(f"*/{RECORD_FILE}")
    studies = (storage.load_record(path, Study) for path in paths)
    return sorted(studies, key=lambda study: study.created, reverse=True)
