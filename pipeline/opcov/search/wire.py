"""Cases as the lines of integers that the engine reads and writes."""

import dataclasses
import functools
import struct
from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np

from opcov.cases import rules
from opcov.cases.api import RESULT_POINTERS, Api, Description
from opcov.cases.arguments import FORMATS
from opcov.cases.dtypes import DTYPES
from opcov.cases.model import ANY_REFUSAL, SUCCESS, Argument, Case, Scalar, Tensor
from opcov.search.space import Space, is_axis
from opcov.support.errors import OpcovError

MAX_ARGUMENTS = 12
_TENSOR, _SCALAR, _TYPE, _AXIS, _PLAIN = range(5)
_DTYPE_NAMES = {dtype.code: name for name, dtype in DTYPES.items()}
_FORMAT_NAMES = {code: name for name, code in FORMATS.items()}
_NO_TENSOR = Tensor((), "float32")

_Value = tuple[int, int, int]
"""A dtype's code, and 16 bytes as two integers."""


def words(value: Any) -> str:
    """A list is led by its length; a tuple is just its members. Text is already in this form."""
    if isinstance(value, list):
        return " ".join([str(len(value)), *map(words, value)])
    if isinstance(value, tuple):
        return " ".join(map(words, value))
    return str(int(value) if isinstance(value, bool) else value)


class Wire:
    def __init__(self, description: Description, space: Space) -> None:
        self.description, self.space = description, space
        self._apis = list(description.apis)
        self._scalars: dict[_Value, Scalar] = {}
        for name, api in description.apis.items():
            if len(api.parameters) > MAX_ARGUMENTS:
                raise OpcovError(
                    f"{name} is past the search's limit of {MAX_ARGUMENTS} parameters.",
                    "Write its cases by hand.",
                )

    def encode_space(self) -> str:
        space = self.space
        choices = [
            [
                [self._value(choice) for choice in space.choices(api, name)]
                for name in api.parameters
            ]
            for api in self.description.apis.values()
        ]
        limits = (space.max_rank, space.max_elements, space.run_elements)
        return words((*limits, list(space.sizes), [FORMATS[f] for f in space.formats], choices))

    def encode(self, case: Case) -> str:
        api = self.description.apis[case.api]
        arguments = [self._argument(api, name, case.args[name]) for name in api.parameters]
        nulls = (name in case.args for name in RESULT_POINTERS)
        return words((self._apis.index(case.api), not case.plan, *nulls, arguments))

    def decode(self, line: str) -> Case:
        numbers = map(int, line.split())
        name = self._apis[next(numbers)]
        api = self.description.apis[name]
        _, *nulls, _ = (next(numbers) for _ in range(4))
        args = {key: self._read(api, key, numbers) for key in api.parameters}
        args |= {key: None for key, null in zip(RESULT_POINTERS, nulls, strict=True) if null}
        return self.settle(Case("", name, args))

    def settle(self, case: Case) -> Case:
        """Give a call its input values, its documented status, and whether it only plans."""
        api = self.description.apis[case.api]
        args = dict(case.args)
        for name, tensor in case.tensors.items():
            if name in api.inputs:
                values = self.description.default_values(tensor.shape)
                args[name] = dataclasses.replace(tensor, values=values)
        status = rules.ruling(api, args).status
        large = any(tensor.count > self.space.run_elements for tensor in case.tensors.values())
        return dataclasses.replace(
            case,
            args=args,
            status=ANY_REFUSAL if status is None else status,
            plan=large and status == SUCCESS,
        )

    def _argument(self, api: Api, name: str, argument: Argument) -> str:
        tensor = argument if isinstance(argument, Tensor) else _NO_TENSOR
        storage = -1 if tensor.storage is None else tensor.storage
        view = (tensor.offset, storage, [*tensor.shape], [*(tensor.strides or ())])
        # A null still needs a value, since a mutation may bring the argument back.
        value = self._value(self.space.choices(api, name)[0] if argument is None else argument)
        return words((_kind(api, name), argument is None, value, FORMATS[tensor.format], view))

    def _value(self, argument: Argument) -> _Value:
        if isinstance(argument, Scalar):
            value = (DTYPES[argument.dtype].code, *_bits(argument.value, argument.dtype))
            self._scalars.setdefault(value, argument)
            return value
        if isinstance(argument, Tensor | str):
            return DTYPES[argument if isinstance(argument, str) else argument.dtype].code, 0, 0
        return 0, *_bits(argument, "float64" if isinstance(argument, float) else "int64")

    def _read(self, api: Api, name: str, numbers: Iterator[int]) -> Argument:
        kind, null, code, low, high, layout, offset, _ = (next(numbers) for _ in range(8))
        shape = tuple([next(numbers) for _ in range(next(numbers))])
        strides = tuple([next(numbers) for _ in range(next(numbers))])
        if null:
            return None
        if kind == _TENSOR:
            dtype = _DTYPE_NAMES[code]
            return Tensor(shape, dtype, None, strides or None, offset, format=_FORMAT_NAMES[layout])
        if kind == _SCALAR:
            return self._scalars[code, low, high]
        if kind == _TYPE:
            return _DTYPE_NAMES[code]
        if api.parameters[name].kind == "float":
            return float(struct.unpack("<d", struct.pack("<q", low))[0])
        return bool(low) if api.parameters[name].kind == "bool" else low


def _kind(api: Api, name: str) -> int:
    parameter = api.parameters[name]
    if parameter.is_tensor:
        return _TENSOR
    plain = _AXIS if is_axis(api, name) else _PLAIN
    return {"scalar": _SCALAR, "dtype": _TYPE}.get(parameter.kind, plain)


@functools.lru_cache(maxsize=4096, typed=True)
def _bits(number: Any, dtype: str) -> tuple[int, int]:
    with np.errstate(over="ignore"):
        stored = np.array(number, ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)
    low, high = struct.unpack("<2q", stored.tobytes().ljust(16, b"\0"))
    return low, high
