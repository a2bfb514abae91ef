"""Reading the inputs and the output that a study's test program dumped for one case."""

from decimal import Decimal
from pathlib import Path

import numpy as np

from opcov.cases.model import Scalar, Tensor
from opcov.precision import formats
from opcov.precision.formats import Array
from opcov.precision.study.exact import Operand, Solved
from opcov.precision.study.plan import Plan, Probe


def read_case(plan: Plan, probe: Probe, dump: Path) -> Solved | None:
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
