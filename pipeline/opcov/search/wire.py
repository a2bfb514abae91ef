"""Cases as the lines of integers that the engine reads and writes. See engine/candidate.h."""

import dataclasses
import itertools
import math
import struct
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple, NewType

from opcov.api.description import RESULT_POINTERS, Description
from opcov.api.dtypes import ALL_DTYPES, Category
from opcov.api.fields import Number
from opcov.api.signatures import Kind
from opcov.cases import rules
from opcov.cases.arguments import FORMATS
from opcov.cases.model import SUCCESS, Argument, Case, Scalar, Tensor, Text

Candidate = NewType("Candidate", str)
MAX_ARGUMENTS = 48
MAX_ITEMS = 32
FOUND_BY = "search"


class Slot(IntEnum):
    TENSOR, SCALAR, TENSOR_LIST, SCALAR_LIST, INTEGERS, REALS, FLAGS, TEXT = range(8)
    TYPE, INTEGER, REAL, FLAG = range(8, 12)


SLOTS: dict[Kind, Slot] = {
    "input": Slot.TENSOR,
    "output": Slot.TENSOR,
    "inout": Slot.TENSOR,
    "input_list": Slot.TENSOR_LIST,
    "output_list": Slot.TENSOR_LIST,
    "inout_list": Slot.TENSOR_LIST,
    "scalar": Slot.SCALAR,
    "scalar_list": Slot.SCALAR_LIST,
    "int_array": Slot.INTEGERS,
    "float_array": Slot.REALS,
    "bool_array": Slot.FLAGS,
    "string": Slot.TEXT,
    "dtype": Slot.TYPE,
    "int": Slot.INTEGER,
    "float": Slot.REAL,
    "bool": Slot.FLAG,
}
_MEMBERS = {Slot.TENSOR_LIST: Slot.TENSOR, Slot.SCALAR_LIST: Slot.SCALAR}
_DTYPE_NAMES = {dtype.code: name for name, dtype in ALL_DTYPES.items()}
_FORMAT_NAMES = {code: name for name, code in FORMATS.items()}
_INT64 = ALL_DTYPES["int64"]


class _Argument(NamedTuple):
    parameter: int
    slot: Slot
    null: bool = False
    copies: int = 1
    type: int = 0
    number: tuple[int, ...] = (0, 0, 0)
    format: int = FORMATS["ND"]
    offset: int = 0
    recipe: tuple[int, ...] = (0, 0, 0, 0)
    shape: list[int] = []  # noqa: RUF012
    strides: list[int] = []  # noqa: RUF012
    storage: list[int] = []  # noqa: RUF012


def words(value: Any) -> str:
    """A list is led by its length; a tuple is just its members. Text is already in this form."""
    if isinstance(value, list):
        return " ".join([str(len(value)), *map(words, value)])
    if isinstance(value, tuple):
        return " ".join(map(words, value))
    return str(int(value) if isinstance(value, int) else value)


def number_words(number: Number) -> tuple[int, int, int]:
    real = number.real
    whole = _INT64.wrap(int(real)) if math.isfinite(real) else 0
    return whole, _bits(real), _bits(number.imag)


class Wire:
    def __init__(self, description: Description) -> None:
        self.description = description
        self._apis = list(description.apis)

    def encode(self, case: Case) -> Candidate | None:
        """None for a call with longer arrays, or more distinct tensors, than the engine holds."""
        parameters = self.description.apis[case.api].parameters
        arguments = [
            argument
            for place, (name, parameter) in enumerate(parameters.items())
            for argument in _encoded(place, SLOTS[parameter.kind], case.args[name])
        ]
        lengths = [len(items) for one in arguments for items in (one.shape, one.storage)]
        if len(arguments) > MAX_ARGUMENTS or max(lengths) > MAX_ITEMS:
            return None
        nulls = (name in case.args for name in RESULT_POINTERS)
        return Candidate(words((self._apis.index(case.api), not case.plan, *nulls, arguments)))

    def encode_all(self, cases: Iterable[Case]) -> list[Candidate]:
        return list(filter(None, map(self.encode, cases)))

    def api_of(self, candidate: Candidate) -> str:
        return self._apis[int(candidate.partition(" ")[0])]

    def decode(self, candidate: Candidate, status: int = SUCCESS) -> Case:
        """With `status` as recorded behaviour, unless it is also the documented one."""
        numbers = map(int, candidate.split())
        _, launch, *nulls, count = itertools.islice(numbers, 5)
        name = self.api_of(candidate)
        api = self.description.apis[name]
        slots = [_read(numbers) for _ in range(count)]
        groups = (list(group) for _, group in itertools.groupby(slots, lambda one: one.parameter))
        args = {
            key: self._decoded(first, rest, filled=not parameter.kind.startswith("output"))
            for (key, parameter), (first, *rest) in zip(api.parameters.items(), groups, strict=True)
        }
        args |= {key: None for key, null in zip(RESULT_POINTERS, nulls, strict=True) if null}
        return Case(
            name="",
            api=name,
            args=args,
            status=status,
            plan=not launch and status == SUCCESS,
            recorded=rules.ruling(api, args).status != status,
            found_by=FOUND_BY,
        )

    def _decoded(self, one: _Argument, members: list[_Argument], *, filled: bool) -> Argument:
        if one.null:
            return None
        if one.slot in _MEMBERS:
            decoded = [(self._decoded(m, [], filled=filled), m.copies) for m in members]
            return tuple(member for member, copies in decoded for _ in range(copies))
        if one.slot is not Slot.TENSOR:
            return _plain(one)
        shape = tuple(one.shape)
        values = self.description.default_values(shape) if filled else None
        layout = tuple(one.strides) or None, one.offset, _FORMAT_NAMES[one.format]
        tensor = Tensor(shape, _DTYPE_NAMES[one.type], values, *layout)
        if len(one.storage) == 1:
            return dataclasses.replace(tensor, storage=one.storage[0])
        return dataclasses.replace(tensor, storage_shape=tuple(one.storage) or None)


def _encoded(parameter: int, slot: Slot, value: Argument) -> Iterator[_Argument]:
    if slot in _MEMBERS:
        yield _Argument(parameter, slot, value is None)
        # A null list still needs a member, since a mutation may bring the list back.
        for member, run in itertools.groupby(value if isinstance(value, tuple) else [None]):
            (one,) = _encoded(parameter, _MEMBERS[slot], member)
            yield one._replace(copies=len(list(run)), null=one.null and value is not None)
    else:
        yield _Argument(parameter, slot, value is None)._replace(**_fields(slot, value))


def _fields(slot: Slot, value: Any) -> dict[str, Any]:
    match value:
        case None:
            return {"shape": [1]}
        case Tensor():
            return {
                "type": ALL_DTYPES[value.dtype].code,
                "format": FORMATS[value.format],
                "offset": value.offset,
                "shape": list(value.shape),
                "strides": list(value.strides or ()),
                "storage": list(value.storage_shape or filter(None, [value.storage])),
            }
        case Scalar():
            return {"type": ALL_DTYPES[value.dtype].code, "number": number_words(value.value)}
        case Text():
            return {"shape": list(value.value.encode())}
        case str():
            return {"type": ALL_DTYPES[value].code}
        case tuple():
            return {"shape": [_bits(item) if slot is Slot.REALS else int(item) for item in value]}
    return {"number": number_words(value)}


def _read(numbers: Iterator[int]) -> _Argument:
    parameter, slot, null, copies, code, *fixed = itertools.islice(numbers, 14)
    shape, strides, storage = (list(itertools.islice(numbers, next(numbers))) for _ in range(3))
    head = parameter, Slot(slot), bool(null), copies, code, tuple(fixed[:3]), fixed[3], fixed[4]
    return _Argument(*head, tuple(fixed[5:]), shape, strides, storage)


def _plain(one: _Argument) -> Argument:
    whole, real = one.number[0], _real(one.number[1])
    match one.slot:
        case Slot.SCALAR:
            dtype = ALL_DTYPES[_DTYPE_NAMES[one.type]]
            if dtype.category is Category.COMPLEX and one.number[2]:
                return Scalar(complex(real, _real(one.number[2])), dtype.name)
            number = real if dtype.category >= Category.FLOAT else dtype.wrap(whole)
            return Scalar(number, dtype.name)
        case Slot.INTEGERS:
            return tuple(one.shape)
        case Slot.REALS:
            return tuple(map(_real, one.shape))
        case Slot.FLAGS:
            return tuple(map(bool, one.shape))
        case Slot.TEXT:
            return Text(bytes(one.shape).decode(errors="replace"))
        case Slot.TYPE:
            return _DTYPE_NAMES[one.type]
    return real if one.slot is Slot.REAL else bool(whole) if one.slot is Slot.FLAG else whole


def _bits(real: float) -> int:
    return int(struct.unpack("<q", struct.pack("<d", real))[0])


def _real(bits: int) -> float:
    return float(struct.unpack("<d", struct.pack("<q", bits))[0])
