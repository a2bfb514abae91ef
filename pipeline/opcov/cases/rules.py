"""What an API's documentation says about a call. The operator's code is never asked."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from opcov.api import dtypes
from opcov.api.description import RESULT_POINTERS, Api, Description
from opcov.api.fields import Number, broadcast
from opcov.cases.model import (
    INVALID_PARAMETER,
    NULL_POINTER,
    SUCCESS,
    Argument,
    Case,
    Scalar,
    Tensor,
    dtype_of,
    each_member,
    members,
)

Arguments = Mapping[str, Argument]
_LARGEST = {
    "float16": 65504.0,
    "bfloat16": float.fromhex("0x1.fep127"),
    **dict.fromkeys(("float32", "complex64"), float.fromhex("0x1.fffffep127")),
}


class Ruling(NamedTuple):
    status: int | None
    """None where the documentation neither allows nor refuses the call."""
    field: str = ""
    why: str = ""


def expected_status(description: Description, case: Case) -> int | None:
    return ruling(description.apis[case.api], case.args).status


def ruling(api: Api, args: Arguments) -> Ruling:
    if not api.documented:
        return Ruling(None, "status", "no rules are given for this API")
    for name, why in _nulls(api, args):
        return Ruling(NULL_POINTER, name, why)
    checks = (_dtype_faults, _limit_faults, _shape_faults)
    for name, why in itertools.chain.from_iterable(check(api, args) for check in checks):
        return Ruling(INVALID_PARAMETER, name, why)
    for name, why in (*_unlisted_dtypes(api, args, api.parameters), *_storage_faults(args)):
        return Ruling(None, name, why)
    return Ruling(SUCCESS)


def uncomputable(api: Api, args: Arguments) -> tuple[str, str] | None:
    """The parameter, if any, that leaves the reference without a result, and why."""
    faults = (_nulls(api, args), _shape_faults(api, args)) if api.documented else ()
    results = ((name, "is a null pointer") for name in RESULT_POINTERS if name in args)
    opaque = (
        (name, f"{one.dtype} is a type for which opcov makes no data")
        for name, one in each_member(args)
        if isinstance(one, Tensor | Scalar) and one.dtype not in dtypes.DTYPES
    )
    return next(itertools.chain(results, *faults, _storage_faults(args), opaque), None)


def _nulls(api: Api, args: Arguments) -> Iterator[tuple[str, str]]:
    for name, argument in args.items():
        if argument is None and name in api.parameters and api.parameters[name].optional:
            continue
        for label, member in members(name, argument):
            if member is None:
                yield label, "is a null pointer"


def promoted_dtype(api: Api, args: Arguments) -> str | None:
    """The type that the operator computes in, if it promotes its inputs."""
    operands = [args.get(name) for name in api.rules.promote or ()]
    match operands:
        case [Tensor() as tensor, Scalar() as scalar] | [Scalar() as scalar, Tensor() as tensor]:
            return dtypes.promote_with_scalar(tensor.dtype, scalar.dtype)
        case [Tensor() | Scalar() as first, Tensor() | Scalar() as second]:
            return dtypes.promote(first.dtype, second.dtype)
    return None


def _unlisted_dtypes(api: Api, args: Arguments, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        listed = api.parameters[name].dtypes
        for label, member in members(name, args[name]):
            if listed and member is not None and dtype_of(member) not in listed:
                yield label, f"{dtype_of(member)} is not among its documented dtypes"


def _dtype_faults(api: Api, args: Arguments) -> Iterator[tuple[str, str]]:
    rules = api.rules
    yield from _unlisted_dtypes(api, args, rules.supported)
    for first, second in itertools.pairwise(n for n in rules.same_dtype if args[n] is not None):
        if dtype_of(args[first]) != dtype_of(args[second]):
            yield second, f"its dtype differs from that of `{first}`"
    if rules.not_all_bool and all(dtype_of(args[name]) == "bool" for name in rules.not_all_bool):
        yield rules.not_all_bool[-1], f"cannot be bool when `{rules.not_all_bool[0]}` is"
    if not rules.promote:
        return
    promoted = promoted_dtype(api, args)
    if promoted is None:
        yield rules.promote[1], f"has no common dtype with `{rules.promote[0]}`"
        return
    for name in rules.cast_to_promoted:
        source = str(dtype_of(args[name]))
        # A whole number may scale booleans.
        if not dtypes.can_cast(source, "int64" if promoted == "bool" else promoted):
            yield name, f"{source} cannot be cast to {promoted}"
    for name in rules.within_promoted:
        scalar = args[name]
        if isinstance(scalar, Scalar) and not _is_within(scalar.value, promoted):
            yield name, f"is outside the range allowed for {promoted}"
    if not dtypes.can_cast(promoted, str(dtype_of(args[api.output]))):
        yield api.output, f"{promoted} cannot be cast to its dtype"


def _is_within(value: Number, dtype: str) -> bool:
    described = dtypes.ALL_DTYPES[dtype]
    if described.category <= dtypes.Category.INTEGER:
        return 0 <= value.real <= described.highest
    largest = _LARGEST.get(dtype, math.inf)
    return not any(largest < abs(part) < math.inf for part in (value.real, value.imag))


def _limit_faults(api: Api, args: Arguments) -> Iterator[tuple[str, str]]:
    max_rank = api.rules.max_rank
    for name, argument in each_member(args):
        if isinstance(argument, Tensor) and max_rank and len(argument.shape) > max_rank:
            yield name, f"has more than {max_rank} axes"
        value = argument.value if isinstance(argument, Scalar) else argument
        if name in api.rules.nonzero and value == 0:
            yield name, "is 0"


def _storage_faults(args: Arguments) -> Iterator[tuple[str, str]]:
    for name, argument in each_member(args):
        if isinstance(argument, Tensor) and 0 < (argument.storage_length or 0) < argument.span:
            yield name, "reaches outside its storage"


def _shape_faults(api: Api, args: Arguments) -> Iterator[tuple[str, str]]:
    rules = api.rules
    shapes = {name: arg.shape for name, arg in args.items() if isinstance(arg, Tensor)}
    for first, second in itertools.pairwise(n for n in rules.same_shape if n in shapes):
        if shapes[first] != shapes[second]:
            yield second, f"its shape differs from that of `{first}`"
    if rules.broadcast:
        together = broadcast(shapes[name] for name in rules.broadcast if name in shapes)
        if together is None:
            yield rules.broadcast[-1], "the shapes do not broadcast"
        elif together != shapes.get(api.output, together):
            yield api.output, f"its shape is not the broadcast shape {list(together)}"
    if rules.axis:
        name, tensor = rules.axis
        axis, rank = args[name], max(len(shapes[tensor]), 1)
        if isinstance(axis, int) and not -rank <= axis < rank:
            yield name, f"{axis} is not an axis from {-rank} to {rank - 1}"
