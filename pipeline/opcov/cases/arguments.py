"""The arguments of a call: what a case gives, and defaults for the rest."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from opcov.cases import fields, rules
from opcov.cases.api import RESULT_POINTERS, SHARED_KEYS, Api, Description, Parameter
from opcov.cases.dtypes import DTYPES, dtype_name
from opcov.cases.model import Argument, Scalar, Tensor, dtype_of
from opcov.cases.patterns import read_pattern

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
}
"""With their values in aclFormat."""

_TENSOR_READERS: dict[str, Callable[[Any], Any]] = {
    "shape": fields.sizes,
    "dtype": dtype_name,
    "values": read_pattern,
    "strides": lambda value: None if fields.is_null(value) else fields.sizes(value),
    "offset": lambda value: fields.integer(value, lowest=0),
    "storage": lambda value: None if fields.is_null(value) else fields.integer(value, lowest=1),
    "format": lambda value: fields.choice(value, {name.lower(): name for name in FORMATS}),
}
_PLAIN_READERS: dict[str, Callable[[Any], Argument]] = {
    "int": fields.integer,
    "float": lambda value: float(fields.real(value)),
    "bool": fields.flag,
    "dtype": dtype_name,
}
# The defaults of a scalar depend on the inputs, and those of the output on everything else.
_ORDER = {"scalar": 1, "output": 2}
_MAX_ELEMENTS = 2**58


def read_arguments(
    description: Description, api: Api, given: Mapping[str, Any]
) -> dict[str, Argument]:
    shared = _tensor_fields({key: given[key] for key in SHARED_KEYS if key in given})
    shared.setdefault("dtype", DEFAULT_DTYPE)
    args: dict[str, Argument] = {}
    for name in sorted(api.parameters, key=lambda name: _ORDER.get(api.parameters[name].kind, 0)):
        parameter = api.parameters[name]
        if parameter.kind == "dtype" and name not in given and parameter.default is None:
            continue
        value = given.get(name, parameter.default)
        with fields.field(name):
            if parameter.kind in _PLAIN_READERS:
                args[name] = _PLAIN_READERS[parameter.kind](_required(value))
            elif name in given and fields.is_null(value):
                args[name] = None
            elif parameter.kind == "scalar":
                args[name] = _scalar(
                    parameter, value, dtype_of(args[api.inputs[0]]) or shared["dtype"]
                )
            elif parameter.kind == "output":
                args[name] = _tensor(_output_fields(api, args, shared), value, None)
            else:
                args[name] = _tensor(shared, value, description)
    output = args[api.output]
    output_dtype = output.dtype if isinstance(output, Tensor) else shared["dtype"]
    ordered = {name: args.get(name, output_dtype) for name in api.parameters}
    for name in RESULT_POINTERS:
        if name in given:
            if not fields.is_null(given[name]):
                raise fields.FieldError(name, "can only be `null`.")
            ordered[name] = None
    return ordered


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
    if filled_by:
        merged.setdefault("values", filled_by.default_values(shape))
    tensor = Tensor(**merged)
    if tensor.strides is not None and len(tensor.strides) != len(shape):
        raise fields.FieldError("strides", f"needs {len(shape)} numbers, one for each axis.")
    if max(math.prod(filter(None, shape)), tensor.stored_bytes) > _MAX_ELEMENTS:
        raise fields.FieldError("shape", "is too large to address with 64 bits.")
    if tensor.values:
        with fields.field("values"):
            tensor.values.check_fits(tensor.dtype, tensor.count)
    return tensor


def _output_fields(api: Api, args: rules.Arguments, shared: Mapping[str, Any]) -> dict[str, Any]:
    inputs = [arg for arg in args.values() if isinstance(arg, Tensor)]
    if not inputs:
        inputs = [Tensor(shared.get("shape", (1,)), shared["dtype"])]
    together = rules.broadcast(tensor.shape for tensor in inputs)
    asked_for = next((args[name] for name in api.named("dtype") if name in args), None)
    usual = api.parameters[api.output].dtype or rules.promoted_dtype(api, args)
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
        return Scalar(number, next(name for name in candidates if DTYPES[name].holds(number)))
    with fields.field("dtype"):
        dtype = dtype_name(given["dtype"])
        if not DTYPES[dtype].holds(number):
            raise ValueError(f"{dtype} cannot hold {fields.plain(number)}.")
    return Scalar(number, dtype)
