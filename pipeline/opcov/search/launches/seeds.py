"""The launches that a search starts from: plain ones, and those of the operator's own tests."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tree_sitter import Node

from opcov.cases.kernel_rows import is_kernel_table, read_kernel_table
from opcov.cases.model import Text
from opcov.coverage.syntax import cpp_parser, text_of
from opcov.goldens.checking import typed
from opcov.projects.goldens import st_files
from opcov.records.profiles import Profile
from opcov.search.launches.codec import Definition
from opcov.search.launches.model import Launch, Operand, Side
from opcov.search.seeds import Layout, Mentions, Reader, arguments_of
from opcov.search.space import AXIS_NAME
from opcov.support.errors import OpcovError
from opcov.support.text import snake_case
from opcov.targets.host import op_def as declared
from opcov.targets.host.op_def import Attribute, OpDef

_MOST_ROWS = 200
_PLAIN_SHAPES = ((4, 6), (8,), (2, 3, 4, 6), (2, 4, 4))
_PLAIN_COMBINATIONS = 4
_TEST_SOURCES = ("tests/ut/**/*tiling*.cpp", "tests/ut/**/*infershape*.cpp")


def own_launches(
    op_defs: Sequence[OpDef], folder: Path, profile: Profile, soc: str
) -> list[Launch]:
    """What cannot be read is passed over."""
    launches, rows = [], []
    for path in filter(is_kernel_table, st_files(folder)):
        with contextlib.suppress(OpcovError):
            rows += read_kernel_table(path, profile, soc)[0]
    for row in rows[:: len(rows) // _MOST_ROWS + 1]:
        with contextlib.suppress(ValueError):
            launches.append(Launch.of_row(row.cells, op_defs))
    for path in sorted(path for pattern in _TEST_SOURCES for path in folder.glob(pattern)):
        launches += launches_in_test(op_defs, path.read_bytes())
    return launches


def usual_constants(op_def: OpDef, launches: Sequence[Launch]) -> Iterator[int]:
    """Host code may read an input without declaring it, and then its tests give the values."""
    for place, one in enumerate(op_def.inputs):
        given = [t for x in launches if x.op_def.type == op_def.type for t in x.inputs[place]]
        if one.value_dependent or 2 * sum(t.values is not None for t in given) > len(given):
            yield place


def plain_launches(definition: Definition) -> Iterator[Launch]:
    """All operands have one shape, or all but the first are single numbers."""
    op_def, combinations = definition.op_def, definition.combinations[:_PLAIN_COMBINATIONS]
    operands, inputs = (*op_def.inputs, *op_def.outputs), len(op_def.inputs)
    attributes = tuple(_attribute(one, None) for one in op_def.attributes)
    for combination, shape, alike in itertools.product(combinations, _PLAIN_SHAPES, (True, False)):
        groups: list[tuple[Operand, ...]] = []
        for place, (one, (dtype, form)) in enumerate(zip(operands, combination, strict=True)):
            operand = Operand(dtype, shape if alike or not 0 < place < inputs else (1,), form)
            if place in definition.constants:
                values = (0,) if _is_axis(one.name) else shape if alike else (1,)
                operand = Operand(dtype, (len(values),), form, values)
            absent = one.presence == "optional" and not alike
            groups.append(() if absent else (operand,) * (2 if one.presence == "dynamic" else 1))
        yield Launch(op_def, tuple(groups[:inputs]), tuple(groups[inputs:]), attributes)


def launches_in_test(op_defs: Sequence[OpDef], source: bytes) -> Iterator[Launch]:
    reader = _ParaReader()
    with contextlib.suppress(RecursionError):
        reader.read(cpp_parser().parse(source).root_node)
    for name, inputs, outputs, *rest in (one for one in reader.paras if len(one) > 2):
        op_def = next((one for one in op_defs if [Text(one.type)] == name), op_defs[0])
        others = [list(_leaves(one)) for one in rest]
        counts = [one[0] for one in others if len(one) == 1 and isinstance(one[0], tuple)]
        listed = next((one for one in others if one and isinstance(one[0], Text)), [])
        yield Launch(
            op_def,
            _dealt(list(_tensors(inputs)), op_def.inputs, counts[:1]),
            _dealt(list(_tensors(outputs)), op_def.outputs, counts[1:2]),
            _attributes(op_def, listed),
        )


def completed(op_def: OpDef, given: Sequence[Any]) -> tuple[Any, ...]:
    """The attributes, with defaults for those that are None, missing or of another type."""
    return tuple(map(_attribute, op_def.attributes, itertools.chain(given, itertools.repeat(None))))


def _attribute(one: Attribute, value: Any) -> Any:
    for given in (value, None if one.required else one.default):
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if given is not None:
                return typed(one, given)
    return typed(one, "" if "string" in one.type else int(not _is_axis(one.name)))


def _is_axis(name: str) -> bool:
    return bool(AXIS_NAME.search(snake_case(name)))


class _ParaReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self.paras: list[list[Mentions]] = []
        """What each argument of each `TilingContextPara` or `InfershapeContextPara` mentions."""

    def read(self, node: Node | None) -> Mentions:
        made, listed = None, None
        if node and node.type == "init_declarator" and node.parent:
            made, listed = (
                node.parent.child_by_field_name("type"),
                node.child_by_field_name("value"),
            )
        elif node and node.type == "call_expression":
            made, listed = node.child_by_field_name("function"), node
        if listed and text_of(made).endswith("ContextPara"):
            self.paras.append([self.read(one) for one in arguments_of(listed)])
            return []
        return super().read(node)


def _leaves(mentions: Sequence[Any]) -> Iterator[Any]:
    """Without the braces, except those around plain numbers."""
    for one in mentions:
        if isinstance(one, tuple) and not all(isinstance(item, int | float) for item in one):
            yield from _leaves(one)
        else:
            yield one


def _tensors(mentions: Mentions) -> Iterator[Operand]:
    """Each is written as its shapes, dtype and format, and for a constant `true` and values."""
    leaves = [None, *_leaves(mentions), None, None, None]
    for place, dtype in enumerate(leaves):
        if not isinstance(dtype, str):
            continue
        before, _, form, constant, values = leaves[place - 1 : place + 4]
        written = before if isinstance(before, tuple) else _PLAIN_SHAPES[0]
        # A graph has -1 for a length that it does not know yet.
        shape = tuple(int(length) if length >= 0 else 2 for length in written)
        values = (values,) if isinstance(values, int | float) else values
        yield Operand(
            dtype,
            shape,
            form.name if isinstance(form, Layout) else "ND",
            values if constant is True and isinstance(values, tuple) else None,
        )


def _dealt(
    tensors: list[Operand], operands: Sequence[declared.Operand], told: Sequence[tuple[int, ...]]
) -> Side:
    """Unless the test `told` how many each operand has, the lists share what is left over."""
    lists = [one.presence == "dynamic" for one in operands]
    spare = max(len(tensors) - len(operands), 0) // max(sum(lists), 1)
    counts: Sequence[int] = [1 + spare * is_list for is_list in lists]
    if told and len(told[0]) == len(operands) and sum(told[0]) == len(tensors):
        counts = [max(int(count), 0) for count in told[0]]
    left = iter(tensors)
    dealt = (tuple(itertools.islice(left, count)) for count in counts)
    return tuple(
        group if is_list else group[:1] for group, is_list in zip(dealt, lists, strict=True)
    )


def _attributes(op_def: OpDef, leaves: Sequence[Any]) -> tuple[Any, ...]:
    """The framework goes by their order, so tests need not spell their names right."""
    plain = [one.value if isinstance(one, Text) else one for one in leaves]
    plain = [list(one) if isinstance(one, tuple) else one for one in plain]
    following = {name: value for name, value in itertools.pairwise(plain) if isinstance(name, str)}
    in_pairs = len(plain) % 2 == 0 and all(isinstance(name, str) for name in plain[::2])
    by_name = [following.get(one.name) for one in op_def.attributes]
    return completed(op_def, plain[1::2] if in_pairs else by_name)
