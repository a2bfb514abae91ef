"""From the files that a study's test program dumped to samples and fitted models."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from opcov.numerics import formats
from opcov.numerics.formats import FP32, FP64, Array
from opcov.numerics.identify import Identification, Observation, differences, identify
from opcov.numerics.study import figures
from opcov.numerics.study.labels import describe_input, short_name
from opcov.numerics.study.plan import Plan, Probe
from opcov.numerics.study.records import Fit, Sample, State, Summation
from opcov.numerics.study.sums import Sum, decimals, exactly, read_sum
from opcov.records.runs import TestOutcome

# A tie is exactly on the bound, which is itself computed in fp64.
_ON_THE_BOUND = 1 + 1e-9


def running_order(probes: Sequence[Probe]) -> list[Probe]:
    return sorted(probes, key=lambda probe: probe.risky)


def analyse(
    plan: Plan,
    probes: Sequence[Probe],
    tolerances: Mapping[str, tuple[float, float]],
    outcome: TestOutcome,
    dump: Path,
) -> tuple[tuple[Sample, ...], tuple[Fit, ...]]:
    places = {id(probe): place for place, probe in enumerate(running_order(probes), 1)}
    cases = [places[id(probe)] for probe in probes]
    results = {result.number: result for result in outcome.cases}
    unfinished = outcome.stop.description if outcome.stop else "the case did not end"
    samples = []
    by_route: dict[str, dict[str, list[Sum]]] = {route: {} for route in plan.routes}
    with exactly():
        # A case that was stopped may have dumped its output, but nothing has checked it.
        sums = [
            (probe, read_sum(plan, probe, dump / str(case)) if case in results else None)
            for probe, case in zip(probes, cases, strict=True)
        ]
        # On a route that returns zeros, a subnormal result of zero says nothing about flushing.
        dead = {
            probe.route for probe, seen in sums if seen and _is_zeros(seen) and not _in_bound(seen)
        }
        for number, (probe, seen) in enumerate(sums, 1):
            case, dtype = cases[number - 1], short_name(probe.output.dtype)
            result, errors = results.get(case), None
            state: State = "zeros" if seen else "missing"
            if seen and not (probe.route in dead and _is_zeros(seen)):
                # The program's verdict covers the rows that were not dumped.
                accepted = result and result.verdict == "PASS"
                state = "sound" if accepted and _in_bound(seen) else "deviates"
                contrast = plan.scenarios[probe.scenario].contrast
                errors = figures.measure(seen, tolerances.get(dtype), contrast=contrast)
                if _shows_rounding(seen):
                    by_route[probe.route].setdefault(dtype, []).append(seen)
            samples.append(
                Sample(
                    number=number,
                    case=case,
                    scenario=probe.scenario,
                    route=probe.route,
                    api=probe.case.api,
                    dtype=dtype,
                    shape=probe.output.shape,
                    input=describe_input(plan, probe),
                    state=state,
                    detail=result.detail if result else unfinished,
                    errors=errors,
                )
            )
        fits = (
            _fit(route, *group) for route, groups in by_route.items() for group in groups.items()
        )
        return tuple(samples), tuple(fits)


def _is_zeros(seen: Sum) -> bool:
    return not (seen.output != 0).any()


def _in_bound(seen: Sum) -> bool:
    return figures.share_of_bound(seen) <= _ON_THE_BOUND


def _shows_rounding(seen: Sum) -> bool:
    """Special and flushed values depend on the unit's modes, not on the order of the sum."""
    if any(formats.is_integer(values.dtype) for values in (seen.output, seen.operands[0].stored)):
        return False
    return bool(np.isfinite(seen.reference).all() and not seen.flushed.any())


def _fit(route: str, dtype: str, sums: list[Sum]) -> Fit:
    found: Identification[Summation]
    rows = [
        Observation(seen.operands[0].stored, seen.output, seen.scan.exclusive, seen.scan.reverse)
        for seen in sums
        if seen.scan
    ]
    if rows:
        scans = identify(rows)
        named = {figures.described(model): count for model, count in scans.differences.items()}
        found = Identification(scans.elements, named)
    else:
        found = _identify_elementwise(sums)
    return Fit(
        route=route,
        dtype=dtype,
        verdict=found.verdict,
        elements=found.elements,
        tried=len(found.differences),
        nearest=tuple(found.differences.items())[: len(found.fits) + 1],
    )


def _identify_elementwise(sums: list[Sum]) -> Identification[Summation]:
    """Is the product rounded before the addition, and to which type?"""
    dtype = sums[0].output.dtype

    def separately(seen: Sum, product_type: formats.DType) -> Array:
        first, second, scale = (decimals(operand.stored) for operand in seen.operands)
        product = formats.round_to((scale * second).astype(FP64), product_type)
        return formats.round_to((first + decimals(product)).astype(FP64), dtype)

    counts = {
        Summation(order="fused", accumulator=formats.dtype_name(dtype)): sum(
            differences(seen.nearest, seen.output) for seen in sums
        )
    }
    for product_type in dict.fromkeys((dtype, FP32 if dtype != FP64 else dtype)):
        model = Summation(order="separate", accumulator=formats.dtype_name(product_type))
        counts[model] = sum(
            differences(separately(seen, product_type), seen.output) for seen in sums
        )
    ranked = dict(sorted(counts.items(), key=lambda item: item[1]))
    return Identification(sum(seen.output.size for seen in sums), ranked)
