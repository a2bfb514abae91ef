"""Gates for CI. They compare exact fractions: 79.996% is under 80%."""

import itertools
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from opcov.checkout import git
from opcov.ci.changed_lines import ChangedLines
from opcov.history.baseline import Baseline
from opcov.history.commits import belongs_to
from opcov.history.results import Result
from opcov.projects.kinds import named_checkout
from opcov.records.counts import KERNEL_LINES, METRICS, Count, Counts
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.stages.job import test_name
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TARGETS

_TEST_FILES = {
    "system": "examples/**/test_aclnn_*.cpp",
    "unit": "tests/ut/op_[ah]*/**/test_*.cpp",
    "st": "tests/st/**/*.csv",
}


def missed_gates(run: Run, settings: Settings, baseline: Baseline | None) -> list[str]:
    if not run.files and (settings.fail_under.keys() & METRICS or settings.fail_on_drop):
        raise OpcovError("This run has no coverage to hold to a gate.", "Drop the gate.")
    if "kernel_lines" in settings.fail_under and not TARGETS[run.target].launches_kernels:
        raise OpcovError(
            f"Kernels are not counted on {run.target}.", "Drop the gate, or use --target host."
        )
    missed = _under_floors(run.total, settings) + _kernel_under_floor(run.kernel_total, settings)
    if settings.fail_on_drop and baseline:
        missed += _drops(run.total, baseline)
    return missed


def missed_without_tests(
    result: Result, settings: Settings, stored: Sequence[Run], *, has_other_tests: bool
) -> list[str]:
    """An operator with no test counts as 0. If its other suite ran, the floors judge that one."""
    if not (result.idle and result.unrun):
        return []
    zero = result.unrun.counts
    missed = [] if has_other_tests else _under_floors(zero, settings)
    missed += _kernel_under_floor(result.kernel_counts, settings)
    if settings.fail_on_drop:
        missed += _lost_tests(result, zero, settings.fail_on_drop, settings, stored)
    return [f"No test ran. {text}" for text in missed]


def missed_by_changed_lines(changed: ChangedLines, settings: Settings) -> list[str]:
    floor = settings.fail_under.get("changed_lines")
    if floor is None:
        return []
    unmeasured = [
        f"Changed lines: {path} was not measured: {reason}."
        for path, reason in changed.unmeasured.items()
    ]
    return [*filter(None, [shortfall("Changed lines", changed.count, floor)]), *unmeasured]


def _under_floors(total: Counts, settings: Settings) -> list[str]:
    return [
        text
        for metric, label in METRICS.items()
        if (text := shortfall(label, total.of(metric), settings.fail_under.get(metric, 0)))
    ]


def _kernel_under_floor(total: Counts | None, settings: Settings) -> list[str]:
    floor = settings.fail_under.get("kernel_lines", 0)
    missed = shortfall(KERNEL_LINES, total.lines, floor) if total else None
    return [missed] if missed else []


def _drops(total: Counts, baseline: Baseline) -> list[str]:
    return [
        f"{label} dropped from {_apart(was, now.percent)} at {baseline.label} "
        f"to {_apart(now, was.percent)}."
        for label, was, now in zip(
            METRICS.values(), baseline.run.total.each(), total.each(), strict=True
        )
        if now.total and now.percent < was.percent
    ]


def _lost_tests(
    result: Result, zero: Counts, name: str, settings: Settings, stored: Sequence[Run]
) -> list[str]:
    """A commit with no stored run may have had no tests either, which git can tell."""
    root = named_checkout(settings)
    repository = git.repository_of(root) if root else None
    revision = git.describe(repository, name) if repository else None
    if root is None or revision is None:
        raise OpcovError(
            f"`{name}` is no commit of the operator's checkout.", "Check --fail-on-drop."
        )
    label = test_name(settings)
    for run in stored:
        same = (run.operator, run.suite, run.test_name) == (result.operator, result.suite, label)
        if same and settings.soc in (None, run.soc) and belongs_to(run, revision.commit):
            return _drops(zero, Baseline(run, name))
    tests = f":(glob){result.folder}/{_TEST_FILES[result.suite]}"
    listing = ("diff", "--relative", "--name-only", "--no-renames", "--diff-filter=D", "-z")
    deleted = git.output(root, "--no-literal-pathspecs", *listing, revision.commit, "--", tests)
    first = deleted.partition("\0")[0]
    return [f"Coverage dropped to 0, since {name} had {first}."] if first else []


def shortfall(label: str, count: Count, floor: float) -> str | None:
    exact = Decimal(str(floor))
    if not count.total or count.percent >= Fraction(exact):
        return None
    return f"{label}: {_apart(count, Fraction(exact))} is under {exact.normalize():f}%."


def _apart(count: Count, other: Fraction) -> str:
    """With as many decimals as it takes to tell the percentage from another."""
    places = next(n for n in itertools.count(2) if round(count.percent, n) != round(other, n))
    return f"{count.hit}/{count.total} {float(round(count.percent, places)):.{places}f}%"
