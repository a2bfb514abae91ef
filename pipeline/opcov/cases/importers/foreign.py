"""What the importers share: matching a call as another tool describes it to one of our APIs."""

import dataclasses
import math
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opcov.api import fields
from opcov.api.description import TENSOR_LISTS, TENSORS, Api, Description
from opcov.api.dtypes import ALL_DTYPES, Category
from opcov.cases.builder import ADD_PLAN, DOCUMENTED, build_case, check_runnable
from opcov.cases.guesses import with_likely_outputs
from opcov.cases.model import Case

Fields = dict[str, Any]
IGNORED, GUESSED = "<ignored>", "<guessed>"
"""Keys beside a row's fields: its inputs that the API lacks, and the outputs to guess."""

# A kernel and its API often call one attribute by different names.
_SYNONYMS = (("dim", "dims", "axis", "axes"), ("keep_dim", "keep_dims"))
_LIMITS = {"float16": 65504, "bfloat16": 3.38e38, "float32": 3.4e38, "complex64": 3.4e38}


@dataclass(frozen=True)
class Row:
    place: str
    name: str
    operator: str
    """The operator's or the API's name."""
    read: Callable[[Api], Fields]
    """The keys of our own case files. Raises ValueError if the row is no call of that API."""
    names_its_api: bool = True
    """If not, it describes a kernel, which may serve several APIs."""
    chips: tuple[str, ...] = ()
    """Those that it is for. A leading `-` excludes one."""
    of_a_framework: bool = False
    """It tests a function of PyTorch or the like."""


@dataclass(frozen=True)
class Imported:
    case: Case
    caveats: tuple[str, ...]
    """How it differs from its row."""


def to_case(description: Description, row: Row, **extra: Any) -> Imported:
    name, written = _call(description, row)
    api, guessed = description.apis[name], written.pop(GUESSED, ())
    caveats = [f"ignored `{key}`, which {name} does not take" for key in written.pop(IGNORED, ())]
    status = {"status": DOCUMENTED} if api.documented else {}
    given = {"name": row.name, "api": name, **status, **written, **extra}
    case = with_likely_outputs(api, build_case(description, given | {"plan": True}), guessed)
    if not (given.get("plan") or case.status):
        try:
            check_runnable(api, case)
            case = dataclasses.replace(case, plan=False)
        except fields.FieldError as error:
            if not error.problem.endswith(ADD_PLAN):
                raise
            problem = error.problem.removesuffix(ADD_PLAN).removesuffix(".")
            caveats.append(f"only the first phase is called, as `{error.field}`: {problem}")
    return Imported(dataclasses.replace(case, plan=case.plan and not case.status), tuple(caveats))


def _call(description: Description, row: Row) -> tuple[str, Fields]:
    """Of the API that it names, else the first of `api.yaml` that fits, else the only one."""
    named = description.find_api(row.operator)
    if row.names_its_api and not named:
        raise ValueError(description.why_not(row.operator))
    others = [name for name, api in description.apis.items() if name != named and not api.in_place]
    candidates = [named] if row.names_its_api else [named, *others]
    fitting, problems = {}, []
    for name in filter(None, candidates):
        api = description.apis[name]
        try:
            fitting[name] = _complete(api, row.read(api))
        except ValueError as error:
            problems.append(str(error) if name == named else f"as a call of {name}, {error}")
        if name in fitting and (name == named or api.documented):
            return name, fitting[name]
    if len(fitting) > 1:
        raise ValueError(f"it could be a call of {' or '.join(fitting)}.")
    if not fitting:
        raise ValueError(problems[0] if problems else "no API of the operator fits it.")
    return fitting.popitem()


def _complete(api: Api, written: Fields) -> Fields:
    for name, parameter in api.parameters.items():
        follows = parameter.kind in ("output", "dtype") or parameter.optional
        if name not in written and not follows and parameter.default is None:
            raise ValueError(f"it gives no value for the parameter `{name}`.")
    return written


def parameter_named(api: Api, attribute: object) -> str | None:
    spellings = [attribute]
    for group in _SYNONYMS:
        if fields.word(attribute).replace("_", "") in (name.replace("_", "") for name in group):
            spellings += group
    return next(filter(None, map(api.find, spellings)), None)


def with_attributes(api: Api, written: Fields, attributes: Mapping[str, Any]) -> Fields:
    """One that names a tensor gives its values, and one that names a scalar its value."""
    written = dict(written)
    for attribute, value in attributes.items():
        if not (name := parameter_named(api, attribute)):
            raise ValueError(f"the API has no parameter {fields.shown(attribute)}.")
        kind = api.parameters[name].kind
        if kind in (*TENSORS, *TENSOR_LISTS) and not isinstance(written.get(name), dict):
            raise ValueError(f"{fields.shown(attribute)} gives values to a tensor that it lacks.")
        if kind in TENSORS:
            written[name] |= {"values": flat(value) if isinstance(value, list) else value}
        elif kind == "scalar" and value is not None:
            written[name] = written.get(name, {}) | {"value": value}
        elif not kind.endswith(("_array", "_list")) and isinstance(value, list) and len(value) == 1:
            written[name] = value[0]
        else:
            written[name] = value
    return written


def flat(values: Any) -> list[Any]:
    return [x for item in values for x in flat(item)] if isinstance(values, list) else [values]


def kernel_call(
    api: Api, inputs: Sequence[Any], outputs: Sequence[Any], attributes: Mapping[str, Any]
) -> Fields:
    """A kernel takes as further input tensors some numbers that its API takes as attributes."""
    reads = api.named("input", "inout", "input_list", "inout_list")
    writes = api.named("output", "output_list")
    names = filter(None, (parameter_named(api, attribute) for attribute in attributes))
    numbers = sum(api.parameters[name].kind in ("int", "int_array", "scalar") for name in names)
    needed = [name for name in reads if not api.parameters[name].optional]
    outputs_fit = len(outputs) in (0, len(api.outputs))
    if not (len(needed) <= len(inputs) <= len(reads) + numbers and outputs_fit):
        raise ValueError(
            f"it has {len(inputs)} inputs and {len(outputs)} outputs, "
            f"and the API takes {len(reads)} and {len(api.outputs)}."
        )
    given = dict(zip(reads, inputs, strict=False))
    given |= {name: one for name, one in zip(api.outputs, outputs, strict=False) if name in writes}
    return with_attributes(api, given, attributes)


def draws_for(name: str) -> random.Random:
    """Seeded by the name, so that a case keeps its values when others are added."""
    return random.Random(name.encode(errors="replace"))


def range_ends(bounds: Any) -> list[float]:
    ends = [fields.real(end) for end in fields.items(bounds)]
    if len(ends) not in (1, 2):
        raise ValueError(f"{fields.shown(bounds)} is not a range of values.")
    return ends[:1] if repr(ends[0]) == repr(ends[-1]) else sorted(ends)


def uniform(bounds: Any, seed: int) -> Any:
    """Our pattern for a range, or one value. An infinite end is as far as the dtype reaches."""
    ends = range_ends(bounds)
    if len(ends) == 1:
        return ends[0]
    return {"random": [_within(end, sys.float_info.max) for end in ends], "seed": seed}


def drawn(bounds: Any, dtype: str, draws: random.Random) -> float:
    """One value of that dtype from a range."""
    ends, kind = range_ends(bounds), ALL_DTYPES[dtype]
    if kind.category >= Category.FLOAT:
        if len(ends) == 1:
            return ends[0]
        low, high = (_within(end, _LIMITS.get(dtype, sys.float_info.max / 2)) for end in ends)
        value = draws.uniform(low, high)
        return round(value, 3) if low < round(value, 3) < high else value
    if len(ends) == 1:
        return int(bool(ends[0])) if dtype == "bool" else kind.wrap(fields.integer(ends[0] // 1))
    low, high = max(ends[0], kind.lowest), min(ends[1], kind.highest)
    if not low <= high or math.ceil(low) > math.floor(high):
        raise ValueError(f"{dtype} holds no value of {fields.shown(bounds)}.")
    return draws.randint(math.ceil(low), math.floor(high))


def _within(end: float, limit: float) -> float:
    return math.copysign(limit, end) if math.isinf(end) else end


def one_tolerance(tolerances: Sequence[Fields], key: str) -> Fields:
    if any(tolerance != tolerances[0] for tolerance in tolerances):
        raise fields.FieldError(key, "differs between the outputs, and a case has one tolerance.")
    return {"tolerance": tolerances[0]} if tolerances and tolerances[0] else {}


def required(entry: Mapping[str, Any], key: str) -> Any:
    if entry.get(key) is None:
        raise fields.FieldError(key, "is missing.")
    return entry[key]


def listed(entry: Mapping[str, Any], key: str) -> list[Fields]:
    with fields.field(key):
        return [fields.mapping(item) for item in fields.items(entry.get(key) or [])]
