"""`opcov perf CSV --baseline CSV`"""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from opcov.perf.calls import Grouping
from opcov.perf.results import Result, judge, labels, read_trace, save
from opcov.perf.timings import DEFAULT_GATE, Timing
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options
from opcov.support.options import argument, option

SHARED = ("op", "artifacts")
_Percent = Annotated[float, BeforeValidator(lambda text: str(text).removesuffix("%"))]


class Options(options.Options):
    csv: Path = argument("CSV", "op_summary_*.csv, OpBasicInfo.csv, or its PROF folder")
    baseline: Path | None = option(None, "CSV", "the same for the implementation to compare with")
    gate: _Percent = option(
        DEFAULT_GATE,
        "PERCENT",
        "exit 1 if a case has less of the baseline's speed (default: 95)",
        ge=2,
        allow_inf_nan=False,
    )
    only: str = option("", "TEXT", "keep the launches whose name holds this text")
    launches: int | None = option(None, "N", "launches per call (default: inferred)", gt=0)
    baseline_launches: int | None = option(None, "N", "the same for the baseline", gt=0)
    ends_with: str = option("", "KERNEL", "the kernel that ends a call; several with commas")


def main(call: Invocation[Options]) -> Outcome:
    args = call.options
    last_kernels = tuple(args.ends_with.replace(",", " ").split())
    ours = read_trace(args.csv, args.only, Grouping(args.launches, last_kernels))
    grouping = Grouping(args.baseline_launches, last_kernels, "--baseline-launches")
    theirs = read_trace(args.baseline, args.only, grouping) if args.baseline else None
    result = judge(ours, theirs, args.gate, call.settings.op, console)
    _show(result)
    save(result, call.settings.artifacts)
    if result.doubts:
        console.say("\n".join(["These profiles give no verdict.", *result.doubts]), "red")
        console.say("Profile the same work at one clock speed; --only leaves other operators out.")
    return Outcome(result.model_dump(mode="json"), result.passed is not False, not result.doubts)


def _time(timing: Timing) -> tuple[str, str]:
    return f"{timing.calls} x {len(timing.kernels)}", f"{timing.median_us:.2f}"


def _row(timing: Timing) -> tuple[str, ...]:
    rates = timing.elements_per_second, timing.bytes_per_second
    return timing.label, *_time(timing), *(f"{rate / 1e9:.4g}" if rate else "" for rate in rates)


def _show(result: Result) -> None:
    columns = ["Case", ">Launches", ">us", ">Gelem/s", ">GB/s"]
    if result.baseline:
        columns += [">Base launches", ">Base us", ">Speed-up", "Verdict"]
    rows = [
        (
            *_row(case.measured),
            *_time(case.baseline),
            f"{case.speedup:.2f}",
            "none" if result.doubts else "PASS" if case.passed else "FAIL",
        )
        for case in result.cases
    ]
    unjudged = ("", "", "", "no baseline") if result.baseline else ()
    rows += [(*_row(timing), *unjudged) for timing in result.without_baseline]
    console.table("Median device time per call (launches: calls x launches in each)", columns, rows)
    for case in result.cases:
        if case.measured.name != case.baseline.name:
            console.say(f"{case.name} is compared with {case.baseline.label}.")
        if case.measured.calls != case.baseline.calls:
            console.warn(
                f"{case.name}: the files hold different numbers of calls. Check the grouping."
            )
    if result.only_in_baseline:
        console.warn(f"Only in the baseline: {labels(result.only_in_baseline)}")
    if result.passed is not None:
        reached = sum(case.passed for case in result.cases)
        console.say(
            f"{'PASS' if result.passed else 'FAIL'}: {reached} of {len(result.cases)} case(s) "
            f"reach {result.gate:g}% of the baseline's speed.",
            "green" if result.passed else "red",
        )
