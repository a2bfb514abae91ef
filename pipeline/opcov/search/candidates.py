"""Calls as the engine holds them, and the corpus in which they wait for the next search."""

import dataclasses
import itertools
import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from opcov.api.description import RESULT_POINTERS, Description
from opcov.api.dtypes import ALL_DTYPES, Category
from opcov.api.fields import Number
from opcov.api.signatures import Kind
from opcov.cases import rules
from opcov.cases.arguments import FORMATS
from opcov.cases.model import SUCCESS, Argument, Case, Scalar, Tensor, Text
from opcov.support import storage

MAX_ARGUMENTS = 48
MAX_ITEMS = 32
FOUND_BY = "search"
# The engine's kind for each kind of parameter. It is also a member of `Passed` in engine/call.h.
KINDS: dict[Kind, str] = {
    "input": "tensor",
    "output": "tensor",
    "inout": "tensor",
    "input_list": "tensors",
    "output_list": "tensors",
    "inout_list": "tensors",
    "scalar": "scalar",
    "scalar_list": "scalars",
    "int_array": "integers",
    "float_array": "reals",
    "bool_array": "flags",
    "string": "text",
    "dtype": "type",
    "int": "integer",
    "float": "real",
    "bool": "flag",
}
_MEMBERS = {"tensors": "tensor", "scalars": "scalar"}
DTYPE_NAMES = {dtype.code: name for name, dtype in ALL_DTYPES.items()}
FORMAT_NAMES = {code: name for name, code in FORMATS.items()}


class RawNumber(storage.Model):
    """JSON has no NaN, so the two real parts are the bits of doubles."""

    whole: int = 0
    real: int = 0
    imaginary: int = 0

    @classmethod
    def of(cls, number: Number) -> "RawNumber":
        whole = ALL_DTYPES["int64"].wrap(int(number.real)) if math.isfinite(number.real) else 0
        return cls(whole=whole, real=bits_of(number.real), imaginary=bits_of(number.imag))


class _Recipe(storage.Model):
    rule: int = 0
    source: int = 0
    operand: int = 0
    variant: int = 0


class Slot(storage.Model):
    """An `Argument` of engine/candidate.h."""

    parameter: int = 0
    kind: str = "integer"
    null: bool = False
    copies: int = 1
    type: int = 0
    number: RawNumber = RawNumber()
    format: int = FORMATS["ND"]
    offset: int = 0
    rank: int = 1
    recipe: _Recipe = _Recipe()
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()
    storage: tuple[int, ...] = ()


class Candidate(storage.Model):
    """engine/candidate.h explains the fields. Each side refuses one that it does not know."""

    api: int
    launch: bool = True
    null_workspace_size: bool = False
    null_executor: bool = False
    conforms: bool = True
    arguments: tuple[Slot, ...] = ()


class Codec:
    """Between cases and candidates."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.names, self.apis = list(description.apis), list(description.apis.values())
        self.signatures = {
            name: [KINDS[parameter.kind] for parameter in api.parameters.values()]
            for name, api in description.apis.items()
        }

    def encode(self, case: Case) -> Candidate | None:
        """None for a call with longer arrays, or more distinct tensors, than the engine holds."""
        parameters = self.description.apis[case.api].parameters
        arguments = tuple(
            argument
            for place, (name, parameter) in enumerate(parameters.items())
            for argument in _encoded(place, KINDS[parameter.kind], case.args[name])
        )
        lengths = [len(items) for one in arguments for items in (one.shape, one.storage)]
        if len(arguments) > MAX_ARGUMENTS or max(lengths) > MAX_ITEMS:
            return None
        nulls = {f"null_{name}": name in case.args for name in RESULT_POINTERS}
        api = self.names.index(case.api)
        return Candidate(api=api, launch=not case.plan, arguments=arguments, **nulls)

    def encode_all(self, cases: Iterable[Case]) -> list[Candidate]:
        return list(filter(None, map(self.encode, cases)))

    def decode(self, candidate: Candidate, status: int = SUCCESS) -> Case:
        """With `status` as recorded behaviour, unless it is also the documented one."""
        name, args = self.names[candidate.api], self.arguments(candidate)
        plan = not candidate.launch and status == SUCCESS
        recorded = rules.ruling(self.apis[candidate.api], args).status != status
        return Case("", name, args, status, plan, recorded=recorded, found_by=FOUND_BY)

    def arguments(self, candidate: Candidate) -> dict[str, Argument]:
        parameters = self.apis[candidate.api].parameters
        groups = itertools.groupby(candidate.arguments, lambda one: one.parameter)
        args = {
            name: self._decoded(*group, filled=not parameter.kind.startswith("output"))
            for (name, parameter), (_, group) in zip(parameters.items(), groups, strict=True)
        }
        return args | {name: None for name in RESULT_POINTERS if getattr(candidate, f"null_{name}")}

    def _decoded(self, one: Slot, *members: Slot, filled: bool) -> Argument:
        if one.null:
            return None
        if one.kind in _MEMBERS:
            decoded = [(self._decoded(member, filled=filled), member.copies) for member in members]
            return tuple(member for member, copies in decoded for _ in range(copies))
        if one.kind != "tensor":
            return _plain(one)
        values = self.description.default_values(one.shape) if filled else None
        layout = one.strides or None, one.offset, FORMAT_NAMES[one.format]
        tensor = Tensor(one.shape, DTYPE_NAMES[one.type], values, *layout)
        if len(one.storage) == 1:
            return dataclasses.replace(tensor, storage=one.storage[0])
        return dataclasses.replace(tensor, storage_shape=one.storage or None)


class KeptFinding(storage.Model):
    candidate: Candidate
    check: str
    note: str


class _Stored(storage.Record):
    tried: int = 0
    candidates: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    seal: str = ""


class _Signed(Protocol):
    signatures: dict[str, list[str]]


class Corpus:
    """The calls that searches kept. It outlasts changes to the sources, but not to signatures."""

    def __init__(self, artifacts: Path, operator: str, soc: str, codec: _Signed) -> None:
        self.path, self._codec = artifacts / "search" / "corpus" / f"{operator}-{soc}.json", codec
        stored = storage.load_record(self.path, _Stored) if self.path.exists() else _Stored()
        if stored.seal != self._seal(stored.candidates + stored.findings):
            stored = _Stored()
        self.candidates = list(map(Candidate.model_validate_json, stored.candidates))
        self.findings = list(map(KeptFinding.model_validate_json, stored.findings))
        self.tried = stored.tried

    def save(self, kept: Sequence[Candidate], findings: Sequence[KeptFinding], tried: int) -> None:
        """It also keeps those earlier calls that a search of so many did not get to."""
        untried = self.candidates[max(tried - len(self.findings), 0) :]
        calls, found = (
            tuple(one.model_dump_json(exclude_defaults=True) for one in models)
            for models in ([*kept, *untried], findings)
        )
        seal = self._seal(calls + found)
        stored = _Stored(tried=self.tried + tried, candidates=calls, findings=found, seal=seal)
        storage.save_record(self.path, stored)

    def _seal(self, texts: Sequence[str]) -> str:
        """The engine trusts its input, so a corpus must be unchanged and fit the parameters."""
        return storage.digest("\n".join([repr(self._codec.signatures), *texts]).encode())


def _encoded(parameter: int, kind: str, value: Argument, **more: Any) -> Iterator[Slot]:
    fields = {"null": value is None, **({} if kind in _MEMBERS else _fields(kind, value)), **more}
    yield Slot(parameter=parameter, kind=kind, **fields)
    if kind in _MEMBERS:
        # A null list still needs a member, since a mutation may bring the list back.
        for member, run in itertools.groupby(value if isinstance(value, tuple) else [None]):
            null = member is None and value is not None
            yield from _encoded(parameter, _MEMBERS[kind], member, copies=len(list(run)), null=null)


def _fields(kind: str, value: Any) -> dict[str, Any]:
    match value:
        case None:
            return {"shape": [1]}
        case Tensor():
            return {
                "type": ALL_DTYPES[value.dtype].code,
                "format": FORMATS[value.format],
                "offset": value.offset,
                "shape": value.shape,
                "strides": value.strides or (),
                "storage": value.storage_shape or tuple(filter(None, [value.storage])),
            }
        case Scalar():
            return {"type": ALL_DTYPES[value.dtype].code, "number": RawNumber.of(value.value)}
        case Text():
            return {"shape": list(value.value.encode())}
        case str():
            return {"type": ALL_DTYPES[value].code}
        case tuple():
            return {"shape": [bits_of(item) if kind == "reals" else int(item) for item in value]}
    return {"number": RawNumber.of(value)}


def _plain(one: Slot) -> Argument:
    whole, real = one.number.whole, real_of(one.number.real)
    match one.kind:
        case "scalar":
            dtype = ALL_DTYPES[DTYPE_NAMES[one.type]]
            if dtype.category is Category.COMPLEX and one.number.imaginary:
                return Scalar(complex(real, real_of(one.number.imaginary)), dtype.name)
            number = real if dtype.category >= Category.FLOAT else dtype.wrap(whole)
            return Scalar(number, dtype.name)
        case "integers":
            return one.shape
        case "reals":
            return tuple(map(real_of, one.shape))
        case "flags":
            return tuple(map(bool, one.shape))
        case "text":
            return Text(bytes(one.shape).decode(errors="replace"))
        case "type":
            return DTYPE_NAMES[one.type]
    return {"real": real, "flag": bool(whole), "integer": whole}[one.kind]


def bits_of(real: float) -> int:
    return int(struct.unpack("<q", struct.pack("<d", real))[0])


def real_of(bits: int) -> float:
    return float(struct.unpack("<d", struct.pack("<q", bits))[0])
