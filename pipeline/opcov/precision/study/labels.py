"""Short descriptions of a case's input, for tables and legends in any language."""

from opcov.api import fields
from opcov.cases.model import Scalar, Tensor
from opcov.precision import formats
from opcov.precision.study.plan import Plan, Probe

_SHOWN_NUMBERS = 6
_DISTRIBUTIONS = {"random": "U", "normal": "N", "mixed": "±logU"}


def short_name(dtype: str) -> str:
    return formats.dtype_name(formats.parse_dtype(dtype))


def describe_input(plan: Plan, probe: Probe) -> str:
    """The values, and the switches that are on."""
    parts: list[str] = []
    for role, name in plan.roles.items():
        argument = probe.case.args.get(name)
        if isinstance(argument, Tensor):
            other_type = argument.dtype != probe.output.dtype
            values = describe_values(argument, min(argument.count, probe.studied))
            values += f" ({short_name(argument.dtype)})" if other_type else ""
            if parts and parts[-1].endswith(f"={values}") and probe.output.count > _SHOWN_NUMBERS:
                parts[-1] = parts[-1].replace("=", f"、{name}=", 1)
                continue
            parts.append(values if len(plan.formula.operands) == 1 else f"{name}={values}")
        elif isinstance(argument, Scalar) and argument.value != plan.formula.operands.get(role):
            parts.append(f"{name}={_number(argument.value)}")
        elif argument is True:
            parts.append(name)
    return ", ".join(parts)


def describe_values(tensor: Tensor, count: int) -> str:
    """As lists are written in Python: `[1, 2]×3` repeats, and `[9]+[1]×5` does not repeat the 9."""
    assert tensor.values
    kind, numbers, first = tensor.values.kind, tensor.values.numbers, tensor.values.first[:count]
    parts, count = [_listed(first)] if first else [], count - len(first)
    if kind not in ("constant", "literal", "repeat"):
        return "+".join([*parts, f"{_DISTRIBUTIONS.get(kind, kind)}({_joined(numbers)})"])
    times, rest = divmod(count, len(numbers))
    if times:
        parts.append(_listed(numbers) + (f"×{times}" if times > 1 else ""))
    return "+".join([*parts, _listed(numbers[:rest])] if rest else parts)


def _listed(numbers: tuple[fields.Number, ...]) -> str:
    if len(numbers) > _SHOWN_NUMBERS:
        return f"[{_joined(numbers[:2])}, …, {_number(numbers[-1])}]"
    return f"[{_joined(numbers)}]"


def _joined(numbers: tuple[fields.Number, ...]) -> str:
    return ", ".join(map(_number, numbers))


def _number(value: fields.Number) -> str:
    short = f"{value:g}"
    written = short if isinstance(value, float) and float(short) == value else repr(value)
    return written.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
