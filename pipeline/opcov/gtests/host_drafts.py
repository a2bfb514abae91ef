"""Kernel rows as tests of tiling, and of shape and dtype inference."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from opcov.api.dtypes import ALL_DTYPES
from opcov.cases.importers.ttk import TtkTensor
from opcov.cases.model import Scalar
from opcov.codegen import cpp, snippets
from opcov.goldens import worker
from opcov.goldens.rows import Row
from opcov.gtests.drafts import INDENT, RECORDED, WIDTH, Answer, Draft, call, shape_traits

_MOST_CONSTANTS = 256
_MOST_WORDS = 128
"""Longer tiling data is mostly tables, which nobody would read in a test."""
_ATTRIBUTE_TYPES = {"bool": "bool", "int": "int64_t", "float": "float", "string": "std::string"}
_STATUSES = {
    0: "ge::GRAPH_SUCCESS",
    2**32 - 1: "ge::GRAPH_FAILED",
    50331649: "ge::GRAPH_PARAM_INVALID",
}
_DTYPE_NAMES = {dtype.code: name for name, dtype in ALL_DTYPES.items()}


@dataclass(frozen=True, kw_only=True)
class _RowDraft(Draft):
    accepted: bool | None
    """What its row expects, if it says."""

    def _hold_to_row(self, answer: Answer) -> None:
        """The framework fakes a chip, and a refusal for what that lacks must become no test."""
        if self.accepted == bool(answer.status):
            verdict = "refused" if answer.status else "accepted"
            raise ValueError(f"it is {verdict} there, which its row does not expect")


class TilingDraft(_RowDraft):
    kind = "tiling"
    probe = "opcov::RecordTiling<TilingInfo>(para);"

    def checks(self, answer: Answer, *, on_own_chip: bool) -> list[str]:
        self._hold_to_row(answer)
        if answer.status:
            return ["TilingInfo info;", f"EXPECT_FALSE(ExecuteTiling(para, info)); {RECORDED}"]
        if answer.from_stand_in:
            return ["TilingInfo info;", f"EXPECT_TRUE(ExecuteTiling(para, info)); {RECORDED}"]
        (key, blocks), workspaces, words = answer.values
        if 0 < len(words) <= _MOST_WORDS:
            sizes = cpp.numbers(size % 2**64 for size in workspaces)
            return [
                f"uint64_t expectTilingKey = {cpp.number(key % 2**64)}; {RECORDED}",
                *_tiling_data(words),
                f"std::vector<size_t> expectWorkspaces = {sizes}; {RECORDED}",
                "ExecuteTestCase(para, ge::GRAPH_SUCCESS, expectTilingKey, expectTilingData, "
                "expectWorkspaces);",
            ]
        sizes = f"std::vector<int64_t>({cpp.numbers(workspaces) if workspaces else ''})"
        return [
            "TilingInfo info;",
            "ASSERT_TRUE(ExecuteTiling(para, info));",
            f"EXPECT_EQ(info.tilingKey, {cpp.number(key)}); {RECORDED}",
            f"EXPECT_EQ(info.blockNum, {blocks % 2**64}U); {RECORDED}",
            f"EXPECT_EQ(info.workspaceSizes, {sizes}); {RECORDED}",
        ]

    def result(self, answer: Answer) -> list[str]:
        return [] if answer.from_stand_in else [f"key_{answer.values[0][0] % 2**64}"]


class ShapeDraft(_RowDraft):
    kind = "infershape"
    probe = "opcov::RecordShapes(para);"

    def checks(self, answer: Answer, *, on_own_chip: bool) -> list[str]:
        self._hold_to_row(answer)
        if answer.status:
            return [f"ExecuteTestCase(para, {_status(answer)}); {RECORDED}"]
        shapes = map(cpp.numbers, answer.values)
        return [
            *call("std::vector<std::vector<int64_t>> expected = {", shapes, f"}}; {RECORDED}"),
            "ExecuteTestCase(para, ge::GRAPH_SUCCESS, expected);",
        ]


class DtypeDraft(_RowDraft):
    kind = "infershape"
    probe = "opcov::RecordDtypes(kOpType, holder.GetContext());"

    def checks(self, answer: Answer, *, on_own_chip: bool) -> list[str]:
        made = f"InferDataType(holder.GetContext()), {_status(answer)}"
        if answer.status:
            return [f"EXPECT_EQ({made}); {RECORDED}"]
        if not set(answer.values[0]) <= _DTYPE_NAMES.keys():
            raise ValueError("dtype inference leaves an output without a known dtype")
        dtypes = (_dtype(_DTYPE_NAMES[code]) for code in answer.values[0])
        return [
            f"ASSERT_EQ({made});",
            *(
                f"EXPECT_EQ(holder.GetContext()->GetOutputDataType({place}), {dtype}); {RECORDED}"
                for place, dtype in enumerate(dtypes)
            ),
        ]


class Node:
    """A row's launch, as the framework describes one. A ValueError says why it cannot."""

    def __init__(self, row: Row) -> None:
        self._row, self._status = row, row.facts.cells.get("status", "")
        self._inputs: list[TtkTensor] = _present(row.inputs)
        self._outputs: list[TtkTensor] = _present(row.outputs)
        self.is_valid = not self._status
        self.ranks = tuple(len(one.shape or ()) for one in self._inputs)
        self._constants: list[str] = []
        variables = [
            cpp.camel_case(f"{declared.name}_value{number or ''}")
            for declared, operand in zip(row.op_def.inputs, row.inputs, strict=True)
            for number in range(len(_present([operand])))
        ]
        row.only_tiles = "a gtest has no kernel"
        self._addresses = list(map(self._constant, variables, self._inputs, row.host_values()))
        pairs = zip(row.op_def.attributes, row.attributes, strict=True)
        self._attributes = [(one.name, *_attribute(one.type, value)) for one, value in pairs]

    def tiling(self, chip: Sequence[str]) -> TilingDraft:
        """`chip` has the arguments that describe it."""
        last = ["CompileInfo()", *chip]
        setup = self._para("TilingContextPara", self._inputs, self._outputs, last)
        accepted = {"": True, "refused by tiling": False}.get(self._status)
        return TilingDraft(**self._common(self._inputs), setup=setup, accepted=accepted)

    def shapes(self, inputs: Sequence[TtkTensor] | None = None) -> ShapeDraft:
        expected = {"": True, "refused by shape inference": False}.get(self._status)
        given = inputs or self._inputs
        unknown = [replace(one, shape=(), ori_shape=None) for one in self._outputs]
        setup = self._para("InfershapeContextPara", given, unknown, [])
        draft = ShapeDraft(**self._common(given), setup=setup, accepted=expected)
        return replace(draft, origin="", accepted=None) if inputs else draft

    def dynamic_shapes(self) -> Iterator[ShapeDraft]:
        """As a graph has them before it runs: -1 for a length, and -2 for the rank."""
        varying = [place for place, address in enumerate(self._addresses) if not address]
        for chosen in dict.fromkeys([*((place,) for place in varying), tuple(varying)]):
            for hide in (_first_length, _every_length, _rank):
                inputs = list(self._inputs)
                for place in chosen:
                    shape = hide(inputs[place].shape or ())
                    inputs[place] = replace(inputs[place], shape=shape, ori_shape=None)
                yield self.shapes(inputs)

    def dtypes(self) -> DtypeDraft:
        counts = self._instance_counts()
        sizes = f"IONum({len(self._inputs)}, {len(self._outputs)})"
        setup = [
            "gert::OpInferDataTypeContextBuilder builder;",
            "builder.OpType(kOpType).OpName(kOpType);",
            f"builder.IOInstanceNum({', '.join(counts)});" if counts else f"builder.{sizes};",
        ]
        for place, one in enumerate(self._inputs):
            setup.append(f"builder.InputTensorDesc({place}, {_dtype(one.dtype)}, {_formats(one)});")
        for place, one in enumerate(self._outputs):
            setup.append(f"builder.OutputTensorDesc({place}, {_formats(one)});")
        for name, kind, value in self._attributes:
            typed = f"{kind.replace('std::string', 'ge::AscendString')}({value})"
            setup.append(f"builder.AppendAttr({typed}); {cpp.comment(name)[0]}")
        setup.append("auto holder = builder.Build();")
        traits = tuple(dict.fromkeys(one.dtype for one in self._inputs))
        return DtypeDraft(
            origin="",
            setup=setup,
            subject="dtype",
            traits=traits,
            oddity=len(traits) + bool(self._status),
            accepted=None,
        )

    def _common(self, inputs: Sequence[TtkTensor]) -> dict[str, Any]:
        data = [one for one, at in zip(inputs, self._addresses, strict=True) if not at]
        traits = [one.dtype for one in data]
        traits += [word for one in data for word in shape_traits(one.shape or ())]
        traits += [one.format.lower() for one in data if one.format != "ND"]
        distinct = tuple(dict.fromkeys(traits))
        oddity = len(distinct) + 2 * bool(self._status) + self._row.elements.bit_length() / 16
        return {"origin": self._row.facts.name, "traits": distinct, "oddity": oddity}

    def _para(
        self, name: str, inputs: Sequence[TtkTensor], outputs: Sequence[TtkTensor], last: list[str]
    ) -> list[str]:
        attributes = [
            f"OpAttr({cpp.string(attribute)}, AnyValue::CreateFrom<{kind}>({value}))"
            for attribute, kind, value in self._attributes
        ]
        lists = [
            [_tensor(*pair) for pair in zip(inputs, self._addresses, strict=True)],
            [_tensor(one, "") for one in outputs],
            *filter(None, [attributes]),
        ]
        lines = ["kOpType,"]
        for items in lists:
            rows = [f"{INDENT}{item}," for item in items]
            lines += [f"{{{items[0]}}},"] if len(items) == 1 else ["{", *rows, "},"]
        counts = [f"std::vector<uint32_t>{one}" for one in self._instance_counts()]
        lines += [", ".join(words) + "," for words in (counts, last) if words]
        lines[-1] = lines[-1].removesuffix(",") + ");"
        return [*self._constants, f"gert::{name} para(", *(INDENT + line for line in lines)]

    def _instance_counts(self) -> list[str]:
        """For the inputs and for the outputs, unless each is one tensor."""
        sides = [
            [len(_present([one])) for one in side] for side in (self._row.inputs, self._row.outputs)
        ]
        return [] if {*sides[0], *sides[1]} <= {1} else list(map(cpp.numbers, sides))

    def _constant(self, variable: str, tensor: TtkTensor, values: Any) -> str:
        """Declares the values that host code reads, and returns their address."""
        if values is None:
            return ""
        if len(values) > _MOST_CONSTANTS:
            raise ValueError(f"a constant input has more than {_MOST_CONSTANTS} values")
        stored = [snippets.stored_scalar(Scalar(one, tensor.dtype)) for one in values or [0]]
        items = (written for _, written in stored)
        self._constants += call(f"{stored[0][0]} {variable}[] = {{", items, "};")
        return variable


def _tiling_data(words: Sequence[int]) -> list[str]:
    """As the framework prints it."""
    text, start = "".join(f"{word} " for word in words), "std::string expectTilingData ="
    if len(INDENT + (line := f'{start} "{text}"; {RECORDED}')) <= WIDTH:
        return [line]
    *parts, last = textwrap.wrap(text, WIDTH - 2 * len(INDENT) - len('" ";'))
    return [f"{start} {RECORDED}", *(f'{INDENT}"{part} "' for part in parts), f'{INDENT}"{last} ";']


def _present(operands: Sequence[Any]) -> list[Any]:
    return [one for one in worker.flat(list(operands)) if one]


def _first_length(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (-1, *shape[1:])


def _every_length(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (-1,) * len(shape)


def _rank(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (-2,)


def _tensor(tensor: TtkTensor, address: str) -> str:
    storage = tensor.shape or ()
    shapes = map(cpp.numbers, (storage if tensor.ori_shape is None else tensor.ori_shape, storage))
    words = [cpp.braces(shapes), _dtype(tensor.dtype), _format(tensor.format)]
    return cpp.braces([*words, "true", address] if address else words)


def _dtype(name: str) -> str:
    return f"ge::DT_{cpp.dtype_word(name)}"


def _format(name: str) -> str:
    if not re.fullmatch(r"\w+", name, re.ASCII):
        raise ValueError("it has a format that is no name")
    return f"ge::FORMAT_{name}"


def _formats(tensor: TtkTensor) -> str:
    return f"{_format(tensor.ori_format or tensor.format)}, {_format(tensor.format)}"


def _attribute(kind: str, value: Any) -> tuple[str, str]:
    """Its type and its value, in C++."""
    if kind == "list_string":
        raise ValueError("the framework has no attribute that is a list of strings")
    if kind.startswith("list_"):
        inner = kind.removeprefix("list_")
        element, _ = _attribute(inner, [] if inner.startswith("list_") else 0)
        items = [_attribute(inner, one)[1] for one in value]
        return f"std::vector<{element}>", cpp.braces(items)
    return _ATTRIBUTE_TYPES[kind], cpp.string(value) if kind == "string" else cpp.number(value)


def _status(answer: Answer) -> str:
    return _STATUSES.get(answer.status, f"{answer.status}U")
