"""Short descriptions of a case, for tables and legends."""

from opcov.cases import fields
from opcov.cases.model import Scalar, Tensor
from opcov.numerics import formats
from opcov.numerics.study.plan import Plan, Probe

_SHOWN_NUMBERS = 6


def short_name(dtype: str) -> str:
    return formats.dtype_name(formats.parse_dtype(dtype))


def describe_input(plan: Plan, probe: Probe) -> str:
    parts = []
    for role, name in plan.roles.items():
        argument = probe.case.args.get(name)
        if isinstance(argument, Tensor):
            own_type = (
                f" ({short_name(argument.dtype)})" if argument.dtype != probe.output.dtype else ""
            )
            values = _pattern(argument) + own_type
            parts.append(values if role == "input" else f"{name}={values}")
        elif isinstance(argument, Scalar) and (role != "scale" or argument.value != 1):
            parts.append(f"{name}={_number(argument.value)}")
        elif argument is True:
            parts.append(name)
    return ", ".join(parts)


def _number(value: fields.Number) -> str:
    short = f"{value:g}"
    written = short if isinstance(value, float) and float(short) == value else repr(value)
    return written.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def _pattern(tensor: Tensor) -> str:
    assert tensor.values
    kind, numbers = tensor.values.kind, [*map(_number, tensor.values.numbers)]
    listed = [*map(_number, tensor.values.first), *numbers]
    if kind not in ("constant", "literal", "repeat"):
        return f"{kind}({', '.join(numbers)})"
    if len(listed) == tensor.count == 1:
        return listed[0]
    more = len(listed) > _SHOWN_NUMBERS or len(listed) < tensor.count
    return f"[{', '.join(listed[:_SHOWN_NUMBERS])}{', …' if more else ''}]"
