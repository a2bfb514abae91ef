"""The arguments of a call: what a case gives, and defaults for the rest."""

import dataclasses
import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from opcov.api import fields
from opcov.api.description import RESULT_POINTERS, SHARED_KEYS, Api, Description, Parameter
from opcov.api.dtypes import ALL_DTYPES, dtype_name
from opcov.api.patterns import read_pattern
from opcov.cases import rules
from opcov.cases.model import Argument, Scalar, Tensor, Text, each_member

DEFAULT_DTYPE = "float32"
FORMATS = {
    "ND": 2,
    "NCHW": 0,
    "NHWC": 1,
    "HWCN": 16,
    "NCL": 47,
    "NCDHW": 30,
    "NDHWC": 27,
    "NC1HWC0": 3,
    "FRACTAL_Z": 4,
    "FRACTAL_NZ": 29,
    "NC": 35,
    "NC1HWC0_C04": 12,
    "NDC1HWC0": 32,
    "FRACTAL_Z_3D": 33,
    "FRACTAL_NZ_C0_16": 50,
    "FRACTAL_NZ_C0_32": 51,
    "FRACTAL_NZ_C0_2": 52,
    "FRACTAL_NZ_C0_4": 53,
}
"""With their values in aclFormat."""

_TENSOR_READERS: dict[str, Callable[[Any], Any]] = {
    "shape": fields.sizes,
    "dtype": dtype_name,
    "values": read_pattern,
    "strides": lambda value: None if fields.is_null(value) else fields.sizes(value),
    "offset": lambda value: fields.integer(value, lowest=0),
    "storage": lambda value: None if fields.is_null(value) else fields.integer(value, lowest=1),
    "storage_shape": lambda value: None if fields.is_null(value) else fields.sizes(value),
    "format": lambda value: fields.choice(value, {name.lower(): name for name in FORMATS}),
}
_PLAIN_READERS: dict[str, Callable[[Any], Argument]] = {
    "int": fields.integer,
    "float": lambda value: float(fields.real(value)),
    "bool": fields.flag,
    "dtype": dtype_name,
    "string": lambda value: Text(fields.text(value)),
}
# The defaults of a scalar depend on the inputs, and those of the output on everything else.
_ORDER = {"scalar": 1, "scalar_list": 1, "output": 2, "output_list": 2}
_MAX_ELEMENTS = 2**58
MAX_MEMBERS = 4096


def read_arguments(
    description: Description, api: Api, given: Mapping[str, Any]
) -> dict[str, Argument]:
    shared = _tensor_fields({key: given[key] for key in SHARED_KEYS if key in given})
    shared.setdefault("dtype", DEFAULT_DTYPE)
    args: dict[str, Argument] = {}

    def read_one(kind: str, parameter: Parameter, value: Any) -> Argument:
        if kind == "int" and parameter.c_type:
            return _integer(parameter.c_type, value)
        if kind == "float" and isinstance(value, Mapping):  # As a scalar is written.
            value = _scalar(parameter, value, DEFAULT_DTYPE).value
        if kind in _PLAIN_READERS:
            return _PLAIN_READERS[kind](_required(value))
        if kind == "scalar":
            return _scalar(parameter, value, _first(args, shared).dtype)
        if kind == "output":
            return _tensor(_output_fields(api, parameter, args, shared), value, None)
        return _tensor(shared, value, description)

    def read_members(kind: str, parameter: Parameter, value: Any) -> Iterator[Argument]:
        if len(listed := fields.items(_required(value))) > MAX_MEMBERS:
            raise ValueError(f"is past the limit of {MAX_MEMBERS:,} members.")
        for place, member in enumerate(listed):
            with fields.field(str(place)):
                is_null = kind not in _PLAIN_READERS and fields.is_null(member)
                yield None if is_null else read_one(kind, parameter, member)

    for name in sorted(api.parameters, key=lambda name: _ORDER.get(api.parameters[name].kind, 0)):
        parameter = api.parameters[name]
        if parameter.kind == "dtype" and name not in given and parameter.default is None:
            continue
        value = given.get(name, parameter.default)
        kind, _, many = parameter.kind.partition("_")
        is_absent = parameter.optional and value is None
        with fields.field(name):
            if parameter.is_pointer and (is_absent or (name in given and _is_null(kind, value))):
                args[name] = None
            elif many:
                args[name] = tuple(read_members(kind, parameter, value))
            else:
                args[name] = read_one(kind, parameter, value)
    output_dtype = _first({api.output: args[api.output]}, shared).dtype
    ordered = {name: args.get(name, output_dtype) for name in api.parameters}
    for name in RESULT_POINTERS:
        if name in given:
            if not fields.is_null(given[name]):
                raise fields.FieldError(name, "can only be `null`.")
            ordered[name] = None
    return ordered


def with_default_values(description: Description, tensor: Tensor) -> Tensor:
    if tensor.values:
        return tensor
    return dataclasses.replace(tensor, values=description.default_values(tensor.shape))


def _is_null(kind: str, value: Any) -> bool:
    """`none` is a usual value of a string."""
    return value in (None, "null", "nullptr") if kind == "string" else fields.is_null(value)


def _integer(c_type: str, value: Any) -> int:
    """Within the range of its C type, which would otherwise wrap it in silence."""
    bare = c_type.removeprefix("const ")
    sized = re.fullmatch(r"(u?int\d+)_t", bare)
    dtype = sized[1] if sized else {"int": "int32", "size_t": "uint64"}.get(bare, "int64")
    number = fields.real(_required(value))
    if not ALL_DTYPES[dtype].holds(number):
        raise ValueError(f"{fields.shown(value)} is not a whole number that {dtype} holds.")
    return int(number)


def _tensors(args: rules.Arguments) -> list[Tensor]:
    return [member for _, member in each_member(args) if isinstance(member, Tensor)]


def _first(args: rules.Arguments, shared: Mapping[str, Any]) -> Tensor:
    return next(iter(_tensors(args)), Tensor(shared.get("shape", (1,)), shared["dtype"]))


def _required(value: Any) -> Any:
    if value is None:
        raise ValueError("is missing, and has no default.")
    return value


def _tensor_fields(given: Mapping[str, Any]) -> dict[str, Any]:
    read = {}
    for key, value in fields.mapping(given, list(_TENSOR_READERS)).items():
        with fields.field(key):
            read[key] = _TENSOR_READERS[key](value)
    return read


def _tensor(defaults: Mapping[str, Any], value: Any, filled_by: Description | None) -> Tensor:
    if value is not None and not isinstance(value, Mapping):
        raise ValueError("is a tensor in this API. Write {shape: [...]}, or name another `api`.")
    merged = {**defaults, **_tensor_fields(value or {})}
    with fields.field("shape"):
        shape = _required(merged.get("shape"))
    tensor = with_default_values(filled_by, Tensor(**merged)) if filled_by else Tensor(**merged)
    if tensor.strides is not None and len(tensor.strides) != len(shape):
        raise fields.FieldError("strides", f"needs {len(shape)} numbers, one for each axis.")
    if max(math.prod(filter(None, shape)), tensor.stored_bytes) > _MAX_ELEMENTS:
        raise fields.FieldError("shape", "is too large to address with 64 bits.")
    if tensor.values:
        with fields.field("values"):
            tensor.values.check_fits(tensor.dtype, tensor.count)
    return tensor


def _output_fields(
    api: Api, parameter: Parameter, args: rules.Arguments, shared: Mapping[str, Any]
) -> dict[str, Any]:
    outputs = api.named("output", "output_list")
    read = {name: argument for name, argument in args.items() if name not in outputs}
    inputs = _tensors(read) or [_first({}, shared)]
    together = fields.broadcast(tensor.shape for tensor in inputs)
    asked_for = next((args[name] for name in api.named("dtype") if name in args), None)
    usual = parameter.dtype or rules.promoted_dtype(api, args)
    return {
        "shape": inputs[0].shape if together is None else together,
        "dtype": asked_for or usual or inputs[0].dtype,
    }


def _scalar(parameter: Parameter, value: Any, input_dtype: str) -> Scalar:
    given = (
        fields.mapping(value, ["value", "dtype"])
        if isinstance(value, Mapping)
        else {"value": value}
    )
    number = fields.number(_required(given.get("value", parameter.default)))
    if "dtype" not in given:
        candidates = (parameter.dtype or input_dtype, "int64", "float32", "complex64")
        return Scalar(number, next(name for name in candidates if ALL_DTYPES[name].holds(number)))
    with fields.field("dtype"):
        dtype = dtype_name(given["dtype"])
        if not ALL_DTYPES[dtype].holds(number):
            raise ValueError(f"{dtype} cannot hold {fields.plain(number)}.")
    return Scalar(number, dtype)
