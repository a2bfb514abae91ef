"""A case as one statement of the generated program."""

from collections.abc import Iterator

from opcov.api.description import Api, Description
from opcov.api.patterns import Pattern
from opcov.api.tolerances import Tolerance
from opcov.cases import rules
from opcov.cases.arguments import with_default_values
from opcov.cases.guesses import other_shapes
from opcov.cases.model import ANY_REFUSAL, ANY_STATUS, Argument, Case, Scalar, Tensor, Text, members
from opcov.cases.symptoms import forbids_call
from opcov.codegen import cpp

_ROLES = {"input": "Input", "output": "Output", "inout": "InOut"}
_ELEMENT_TYPES = {"int_array": "int64", "float_array": "float32", "bool_array": "bool"}


def statement(
    description: Description, case: Case, limits: Tolerance | None, *, verified: bool
) -> str:
    """`limits` are None for the reference's bound."""
    api = description.apis[case.api]
    steps = [f'suite.Case({cpp.string(cpp.printed(case.name))}, "{case.api}")']
    for name, argument in case.args.items():
        kind = api.parameters[name].kind if name in api.parameters else ""
        if kind in _ELEMENT_TYPES and isinstance(argument, tuple):
            elements = cpp.numbers(one for one in argument if isinstance(one, int | float))
            steps.append(f'.Array("{name}", {cpp.dtype(_ELEMENT_TYPES[kind])}, {elements})')
            continue
        for label, member in members(name, argument):
            if isinstance(member, Tensor) and not kind.startswith("output"):
                member = with_default_values(description, member)
            steps.append(_argument(kind.partition("_")[0], label, member, case.launches))
    if case.launches and verified:
        steps += _comparison(api, case, limits)
    if case.guessed:
        shapes = map(cpp.numbers, other_shapes(api, case))
        steps.append(f".OutputsMayAlsoBe({cpp.braces(shapes)})")
    steps += _expectations(case)
    return "\n".join([*cpp.comment(case.note, "  "), cpp.wrapped(steps, "  ") + ";"])


def _argument(kind: str, name: str, argument: Argument, with_data: bool) -> str:
    match argument:
        case Tensor():
            shape, dtype = cpp.numbers(argument.shape), cpp.dtype(argument.dtype)
            values = _pattern(argument.values) if argument.values and with_data else ""
            return f'.{_ROLES[kind]}("{name}", {dtype}, {shape}){values}{"".join(_view(argument))}'
        case Scalar(value, dtype):
            return f'.Scalar("{name}", {cpp.dtype(dtype)}, {cpp.number(value)})'
        case Text(text):
            return f'.Text("{name}", {cpp.string(text)})'
        case str():
            return f'.Type("{name}", {cpp.dtype(argument)})'
        case int() | float():
            return f'.{kind.capitalize()}("{name}", {cpp.number(argument)})'
    return f'.Null("{name}")'


def _pattern(pattern: Pattern) -> str:
    if pattern.kind in ("literal", "repeat"):
        step = "Values" if pattern.kind == "literal" else "Repeat"
        text = f".{step}({cpp.numbers(pattern.numbers)})"
    else:
        text = f".{pattern.kind.capitalize()}({', '.join(map(cpp.number, pattern.numbers))})"
    options = (
        pattern.seed and f".Seed({pattern.seed})",
        pattern.step and f".Step({pattern.step!r})",
        pattern.first and f".First({cpp.numbers(pattern.first)})",
    )
    return text + "".join(option for option in options if isinstance(option, str))


def _view(tensor: Tensor) -> Iterator[str]:
    if tensor.strides:
        yield f".Strides({cpp.numbers(tensor.strides)})"
    if tensor.offset:
        yield f".Offset({tensor.offset})"
    if tensor.storage_shape or tensor.storage:
        yield f".Storage({cpp.numbers(tensor.storage_shape or [tensor.storage or 0])})"
    if tensor.format != "ND":
        yield f".InFormat({cpp.layout(tensor.format)})"


def _comparison(api: Api, case: Case, limits: Tolerance | None) -> Iterator[str]:
    promoted, output = rules.promoted_dtype(api, case.args), case.tensors.get(api.output)
    if promoted and not (output and output.dtype == promoted):
        yield f".ComputedIn({cpp.dtype(promoted)})"
    if limits is None:
        return
    if limits.rule == "ascendoptest":
        yield f".WithinThreshold({limits.atol!r})"
    else:
        rounded = ".ThenRounded()" if limits.rule == "rounded" else ""
        yield f".Within({limits.atol!r}, {limits.rtol!r}){rounded}"
    if limits.fraction:
        yield f".ExceptAShareOf({limits.fraction!r})"


def _expectations(case: Case) -> Iterator[str]:
    if case.status:
        named = {ANY_REFUSAL: ".Refused()", ANY_STATUS: ".ReturnsAnything()"}
        yield named.get(case.status, f".Returns({case.status})")
    if case.recorded:
        yield ".AsRecorded()"
    # The program gives the first declaration as its reason for leaving a call out.
    known = sorted(case.known, key=lambda entry: not forbids_call(entry))
    if known and forbids_call(known[0]):
        yield ".NotCalled()"
    elif case.plan:
        yield ".PlanOnly()"
    for entry in known:
        yield f".Known({cpp.string(entry.symptom)}, {cpp.string(cpp.printed(entry.reason))})"
