"""Rendering cases as one C++ file."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence

from opcov.cases import fields, rules
from opcov.cases.api import Api, Description
from opcov.cases.arguments import FORMATS
from opcov.cases.model import ANY_REFUSAL, Argument, Case, Scalar, Tensor
from opcov.cases.patterns import Pattern
from opcov.cases.symptoms import forbids_call
from opcov.cases.tolerances import Policy, Tolerance
from opcov.records.profiles import Profile
from opcov.support import resources, storage, templating

REFERENCE_FILE = "reference.cpp"
_WIDTH = 100
_INDENT = " " * len("     .arguments = {")
_SEAL = b"\n// Digest of the text above, by which opcov tells whether it was edited: "
_TAG = re.compile(r"\[(\s*(?:PASS(?:ED)?|X?FAIL(?:ED)?|PLAN|OK)\s*)\]", re.IGNORECASE)
_PASSED_AS = {
    "input": 'given.TensorOf("{}")',
    "output": 'given.TensorOf("{}")',
    "inout": 'given.TensorOf("{}")',
    "scalar": 'given.ScalarOf("{}")',
    "dtype": 'given.TypeOf("{}")',
    "int": 'given.call.Integer("{}")',
    "bool": 'given.call.Flag("{}")',
    "float": 'given.call["{}"].At(0).re',
}


def render_program(
    profile: Profile, description: Description, cases: Sequence[Case], template: str = "test"
) -> str:
    apis = {case.api: description.apis[case.api] for case in cases}
    source = templating.render(
        f"test/{template}.cpp.j2",
        title=profile.title,
        headers=sorted({api.header for api in apis.values()}),
        calls={
            name: [_PASSED_AS[parameter.kind].format(p) for p, parameter in api.parameters.items()]
            for name, api in apis.items()
        },
        rows=[_row(description, case) for case in cases],
        reference=storage.read_text(profile.require(REFERENCE_FILE)),
        parts={h.stem: storage.read_text(h) for h in (resources.TEMPLATES / "test").glob("*.h")},
    )
    return storage.sealed(source.encode(), _SEAL).decode()


def is_unedited(source: bytes) -> bool:
    """Whether this is a generated program, exactly as it was written."""
    return storage.is_sealed(source, _SEAL)


def limits(description: Description, case: Case) -> Tolerance | None:
    """The fixed limits that a case is held to, or None for the reference's bound."""
    chosen: Tolerance | Policy = case.tolerance or description.tolerance
    if isinstance(chosen, Tolerance):
        return chosen
    output = case.tensors.get(description.apis[case.api].output)
    return description.fixed_tolerances.get(output.dtype) if output and chosen == "fixed" else None


def printed(text: str) -> str:
    """Users' text as the program prints it: on one line, and never taken for a verdict."""
    one_line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return _TAG.sub(r"(\1)", one_line)


def _string(text: str) -> str:
    escaped = re.sub(r'["\\]|(?<=\?)\?', r"\\\g<0>", printed(text))
    return f'"{escaped}"'


def _comment(text: str) -> list[str]:
    # A backslash at the end of a line would make the next line a comment too.
    safe = printed(" ".join(text.split())).replace("\\", "⧵").replace("??/", "?? /")
    return textwrap.wrap(safe, _WIDTH, initial_indent="    // ", subsequent_indent="    // ")


def _constant(name: str) -> str:
    return f"k{name.capitalize()}"


def _number(value: fields.Number) -> str:
    if isinstance(value, complex):
        return f"Value({_number(value.real)}, {_number(value.imag)})"
    if isinstance(value, int):
        return "INT64_MIN" if value == -(2**63) else f"{value}{'UL' if value >= 2**63 else ''}"
    if math.isfinite(value):
        return repr(value)
    return repr(value).replace("inf", "kInf").replace("nan", "kNan")


def _braces(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def _numbers(values: Iterable[fields.Number]) -> str:
    return _braces(map(_number, values))


def _pattern(pattern: Pattern | None) -> str:
    if pattern is None:
        return "{}"
    members = [_constant(pattern.kind), _numbers(pattern.numbers)]
    if pattern.seed or pattern.step or pattern.first:
        members += [str(pattern.seed), repr(float(pattern.step))]
    return _braces([*members, _numbers(pattern.first)] if pattern.first else members)


def _argument(api: Api, name: str, argument: Argument) -> str:
    if argument is None:
        members = ["kNull"]
    elif isinstance(argument, Tensor):
        role = _constant(api.parameters[name].kind)
        members = [role, _constant(argument.dtype), _numbers(argument.shape)]
        viewed = argument.strides or argument.offset or argument.storage or argument.format != "ND"
        if argument.values or viewed:
            members.append(_pattern(argument.values))
        if viewed:
            view = [_numbers(argument.strides or ()), str(argument.offset)]
            members += [*view, str(FORMATS[argument.format])]
        if argument.storage:
            members.append(str(argument.storage))
    elif isinstance(argument, str):
        members = ["kAttribute", _constant(argument)]
    else:
        if isinstance(argument, Scalar):
            role, dtype, value = "kScalar", argument.dtype, argument.value
        else:
            assert isinstance(argument, int | float)
            role, value = "kAttribute", +argument
            dtype = {bool: "bool", int: "int64", float: "float64"}[type(argument)]
        members = [role, _constant(dtype), "{}", _pattern(Pattern("constant", (value,)))]
    return _braces([f'"{name}"', *members])


def _wrapped(argument: str) -> str:
    room = _WIDTH - len(_INDENT) - len("}},")
    if len(argument) <= room:
        return argument
    lines = textwrap.wrap(argument, room, break_long_words=False, break_on_hyphens=False)
    return f"\n{_INDENT} ".join(lines)


def _row(description: Description, case: Case) -> str:
    api = description.apis[case.api]
    # The program gives the first declaration as its reason for leaving a call out.
    known = sorted(case.known, key=lambda entry: not forbids_call(entry))
    members = []
    if case.launches:
        computed_in = rules.promoted_dtype(api, case.args) or case.tensors[api.output].dtype
        members.append(f".computed_in = {_constant(computed_in)}")
    if case.status:
        members.append(f".status = {'kAnyRefusal' if case.status == ANY_REFUSAL else case.status}")
    if known and forbids_call(known[0]):
        members.append(".extent = kNoCall")
    elif case.plan:
        members.append(".extent = kPlanOnly")
    if case.launches and (fixed := limits(description, case)):
        numbers = (repr(float(limit)) for limit in (fixed.atol, fixed.rtol, fixed.fraction))
        members.append(f".tolerance = {_braces([_constant(fixed.rule), *numbers])}")
    if known:
        pairs = (_braces([_string(entry.symptom), _string(entry.reason)]) for entry in known)
        members.append(f".known = {_braces(pairs)}")
    arguments = f",\n{_INDENT}".join(
        _wrapped(_argument(api, name, argument)) for name, argument in case.args.items()
    )
    head = [
        f".name = {_string(case.name)}",
        f'.api = "{case.api}"',
        f".arguments = {{{arguments}}}",
    ]
    return "\n".join([*_comment(case.note), "    {" + ",\n     ".join(head + members) + "},"])
