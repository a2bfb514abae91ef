"""`opcov perf CSV --baseline CSV`"""

import argparse
import math
from collections.abc import Sequence
from datetime import datetime, timezone
from pathlib import Path

from opcov.numerics.perf import msprof, timings
from opcov.numerics.perf.calls import Grouping, group_calls
from opcov.numerics.perf.timings import Result, Timing
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, storage
from opcov.support.errors import OpcovError

_SUSPICIOUS_SPREAD = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("profile", metavar="CSV", help="op_summary_*.csv, OpBasicInfo.csv, or its PROF folder")
    add("--baseline", metavar="CSV", help="the same for the implementation to compare with")
    add(
        "--gate",
        metavar="PERCENT",
        type=_percent,
        default=timings.DEFAULT_GATE,
        help="exit 1 if a case has less of the baseline's speed (default: 95)",
    )
    add("--only", metavar="TEXT", help="keep the launches whose name holds this text")
    add("--launches", metavar="N", type=_count, help="launches per call (default: inferred)")
    add("--baseline-launches", metavar="N", type=_count, help="the same for the baseline")
    add("--ends-with", metavar="KERNEL", help="the kernel that ends a call; several with commas")


def _percent(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not 2 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"give a percentage from 2 up, such as 95, not {text}")
    return value


def _count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a number from 1 up, not {text}")
    return int(text)


def main(call: Invocation) -> Outcome:
    args = call.args
    profile = msprof.locate(call.path(args.profile))
    measured = _read(profile, args, args.launches, "--launches")
    baseline_file = msprof.locate(call.path(args.baseline)) if args.baseline else None
    baseline = (
        _read(baseline_file, args, args.baseline_launches, "--baseline-launches")
        if baseline_file
        else []
    )
    cases, unpaired, unused = timings.pair(measured, baseline, args.gate)
    if baseline and not cases:
        raise OpcovError(
            f"No case is in both files.\nMeasured: {_labels(measured)}\n"
            f"Baseline: {_labels(baseline)}",
            "Profile the same shapes. If several kernels make one call, say how many with "
            "--launches or --baseline-launches; --only leaves other operators out.",
        )
    result = Result(
        created=datetime.now(timezone.utc),
        operators=call.settings.op,
        profile=profile,
        baseline=baseline_file,
        gate=args.gate,
        passed=all(case.passed for case in cases) if baseline else None,
        cases=tuple(cases),
        without_baseline=tuple(unpaired),
        only_in_baseline=tuple(unused),
    )
    _show(result)
    storage.save_record(timings.result_path(call.settings.artifacts), result)
    return Outcome(result.model_dump(mode="json"), result.passed is not False)


def _read(path: Path, args: argparse.Namespace, per_call: int | None, option: str) -> list[Timing]:
    wanted = (args.only or "").lower()
    launches = [launch for launch in msprof.read_launches(path) if wanted in launch.name.lower()]
    if not launches:
        raise OpcovError(f"No launch in {path} has `{args.only}` in its name.", "Check --only.")
    last_kernels = tuple((args.ends_with or "").replace(",", " ").split())
    found = timings.summarise(
        group_calls(launches, Grouping(per_call, last_kernels, option), str(path))
    )
    for timing in found:
        if timing.max_us > _SUSPICIOUS_SPREAD * timing.min_us:
            console.warn(
                f"{path.name}: calls of {timing.label} took {timing.min_us:.2f} to "
                f"{timing.max_us:.2f} us. Unless that is warm-up, they may be different cases."
            )
    return found


def _labels(found: Sequence[Timing]) -> str:
    return "; ".join(timing.label for timing in found[:8]) + ("; ..." if len(found) > 8 else "")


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
            "PASS" if case.passed else "FAIL",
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
        console.warn(f"Only in the baseline: {_labels(result.only_in_baseline)}")
    if result.baseline:
        reached = sum(case.passed for case in result.cases)
        console.say(
            f"{'PASS' if result.passed else 'FAIL'}: {reached} of {len(result.cases)} case(s) "
            f"reach {result.gate:g}% of the baseline's speed.",
            "green" if result.passed else "red",
        )
