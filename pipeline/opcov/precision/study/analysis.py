"""From the files that a study's test program dumped to samples and fitted models."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path

import numpy as np

from opcov.cases.model import Scalar, Tensor
from opcov.precision import formats
from opcov.precision.formats import Array
from opcov.precision.study import figures
from opcov.precision.study.exact import Operand, Solved, exactly
from opcov.precision.study.formula import Given, identify
from opcov.precision.study.labels import describe_input, short_name
from opcov.precision.study.plan import Plan, Probe
from opcov.precision.study.records import Fit, Sample, State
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
    by_route: dict[str, dict[str, list[tuple[Solved, Given]]]] = {
        route: {} for route in plan.routes
    }
    with exactly():
        # A case that was stopped may have dumped its output, but nothing has checked it.
        solved = [
            (probe, _read_dump(plan, probe, dump / str(case)) if case in results else None)
            for probe, case in zip(probes, cases, strict=True)
        ]
        # On a route that returns zeros, a subnormal result of zero says nothing about flushing.
        dead = {
            probe.route
            for probe, seen in solved
            if seen and _is_zeros(seen) and not _in_bound(seen)
        }
        for number, (probe, seen) in enumerate(solved, 1):
            case, dtype = cases[number - 1], short_name(probe.output.dtype)
            result, errors = results.get(case), None
            state: State = "zeros" if seen else "missing"
            if seen and not (probe.route in dead and _is_zeros(seen)):
                # The program's verdict covers the rows that were not dumped.
                accepted = result and result.verdict in ("PASS", "UNVERIFIED")
                state = "sound" if accepted and _in_bound(seen) else "deviates"
                errors = figures.measure(seen, plan, probe, tolerances.get(dtype))
                if _shows_rounding(seen):
                    by_route[probe.route].setdefault(dtype, []).append((seen, probe.given))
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
            identify(plan.formula, route, group)
            for route, groups in by_route.items()
            for group in groups.values()
        )
        return tuple(samples), tuple(fits)


def _is_zeros(seen: Solved) -> bool:
    return not (seen.output != 0).any()


def _in_bound(seen: Solved) -> bool:
    return figures.share_of_bound(seen) <= _ON_THE_BOUND


def _shows_rounding(seen: Solved) -> bool:
    """Special and flushed values depend on the unit's modes, not on the method."""
    if any(formats.is_integer(values.dtype) for values in (seen.output, seen.operands[0].stored)):
        return False
    return bool(np.isfinite(seen.reference).all() and not seen.flushed.any())


def _read_dump(plan: Plan, probe: Probe, dump: Path) -> Solved | None:
    """`dump` is the start of the names of the case's files. None if they are not all there."""

    def read(name: str, tensor: Tensor) -> Array:
        path = dump.with_name(f"{dump.name}.{name}.bin")
        values = np.frombuffer(path.read_bytes(), formats.parse_dtype(tensor.dtype))
        shape = probe.shape if tensor.shape == probe.output.shape else tensor.shape
        return values[: probe.studied].reshape(shape)

    def spread(values: Array) -> Array:
        return np.broadcast_to(values, probe.shape).ravel()

    def operand(role: str, default: float | None) -> Operand:
        argument = probe.given(role)
        if isinstance(argument, Tensor):
            stored = read(f"input.{plan.roles[role]}", argument)
            written = _written(argument, stored.size)
        else:
            number = argument if isinstance(argument, float) else default or 0
            scalar = argument if isinstance(argument, Scalar) else Scalar(number, "float64")
            stored = formats.round_to(scalar.value, formats.parse_dtype(scalar.dtype))
            written = np.array([Decimal(repr(scalar.value))], object)
        return Operand(
            spread(stored), None if written is None else spread(written.reshape(stored.shape))
        )

    try:
        output = read("output", probe.output).ravel()
        operands = tuple(operand(*entry) for entry in plan.formula.operands.items())
    except (FileNotFoundError, ValueError):
        return None
    return plan.formula.solve(operands, output, probe.given)


def _written(tensor: Tensor, count: int) -> Array | None:
    pattern = tensor.values
    if pattern is None or pattern.kind not in ("constant", "literal", "repeat"):
        return None
    first, cycle = (
        np.array([Decimal(repr(n)) for n in part], object)
        for part in (pattern.first, pattern.numbers)
    )
    return np.concatenate([first, np.resize(cycle, count)])[:count]
