"""The calls that a search starts from: plain ones, and those of the operator's own tests."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opcov.api.description import Description, Parameter
from opcov.api.dtypes import DTYPES
from opcov.cases.loading import upstream_cases
from opcov.cases.model import Argument, Case, Scalar, Tensor, Text
from opcov.search.harvest import Mentions, calls_in
from opcov.search.wire import SLOTS, Slot

_TEST_SOURCES = ("examples/**/test_aclnn*.cpp", "tests/ut/**/test_aclnn*.cpp")
_MAX_ROWS = 200
_TENSOR = Tensor((4, 6), "float32")
_PLAIN: dict[Slot, Argument] = {
    Slot.TENSOR: _TENSOR,
    Slot.SCALAR: Scalar(1, "float32"),
    Slot.TENSOR_LIST: (_TENSOR, _TENSOR),
    Slot.SCALAR_LIST: (Scalar(1, "float32"),) * 2,
    Slot.INTEGERS: (1,),
    Slot.REALS: (1.0,),
    Slot.FLAGS: (True,),
    Slot.TEXT: Text(""),
    Slot.TYPE: "float32",
    Slot.INTEGER: 1,
    Slot.REAL: 0.5,
    Slot.FLAG: False,
}


def seed_cases(description: Description, operator: Path) -> list[Case]:
    rows = itertools.islice(upstream_cases(description, operator), _MAX_ROWS)
    return [*plain_cases(description), *harvested_cases(description, operator), *rows]


def plain_cases(description: Description) -> Iterator[Case]:
    """One for each API, so that none is left out."""
    for name, api in description.apis.items():
        yield Case("", name, {key: _argument(one, []) for key, one in api.parameters.items()})


def harvested_cases(description: Description, operator: Path) -> Iterator[Case]:
    for path in sorted(path for pattern in _TEST_SOURCES for path in operator.glob(pattern)):
        for written, mentions in calls_in(path.read_bytes()):
            name = description.find_api(written)
            parameters = description.apis[name].parameters if name else {}
            if name and len(parameters) == len(mentions):
                arguments = map(_argument, parameters.values(), mentions)
                yield Case("", name, dict(zip(parameters, arguments, strict=True)))


def _argument(parameter: Parameter, mentions: Mentions) -> Argument:
    """What the mentions make of this parameter, or else a plain value."""
    slot = SLOTS[parameter.kind]
    if mentions == [None] and parameter.is_pointer:
        return None
    items = [item for one in mentions for item in (one if isinstance(one, tuple) else [one])]

    def those(*kinds: type) -> list[Any]:
        return [item for item in items if isinstance(item, kinds)]

    numbers = [number for number in those(int, float) if abs(number) < 2**63]
    listed = next((one for one in mentions if isinstance(one, tuple)), None)
    options: list[Any] = []
    match slot:
        case Slot.TENSOR:
            options = those(Tensor)
        case Slot.TENSOR_LIST if members := tuple(those(Tensor)):
            options = [members]
        case Slot.SCALAR:
            named = [name for name in those(str) if name in DTYPES]
            usual = {bool: "bool", int: "int64", float: "float32"}
            options = [Scalar(n, next(iter(named), usual[type(n)])) for n in numbers]
        case Slot.INTEGERS | Slot.REALS | Slot.FLAGS if listed is not None:
            options = [tuple(numbers[: len(listed)])]
        case Slot.TEXT:
            options = those(Text)
        case Slot.TYPE:
            options = those(str)
        case Slot.INTEGER | Slot.REAL | Slot.FLAG:
            options = [
                {Slot.INTEGER: int, Slot.REAL: float, Slot.FLAG: bool}[slot](n) for n in numbers
            ]
    chosen: Argument = options[0] if options else _PLAIN[slot]
    return chosen
