"""The calls that a search starts from: plain ones, and those of the operator's own tests.

Tests are read loosely, with no compiler: an expression stands for the numbers, lists, dtypes and
tensors that it mentions, and a name for what it was last given.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tree_sitter import Node

from opcov.api.description import Description, Parameter
from opcov.api.dtypes import DTYPES, dtype_name
from opcov.cases.arguments import FORMATS
from opcov.cases.loading import upstream_cases
from opcov.cases.model import Argument, Case, Scalar, Tensor, Text
from opcov.coverage.syntax import cpp_parser, text_of
from opcov.search.candidates import KINDS

Mentions = list[Any]
"""Numbers, tuples for braced lists, dtypes' names, `Layout`, `Text`, `Tensor`, and None."""
_LITERALS: dict[str, Mentions] = {"true": [True], "false": [False], "null": [None]}
_NUMBER = re.compile(r"[-+]?(?:\d{1,19}(?![\d.e])|(\d*\.?\d*(?:e[-+]?\d+)?))", re.I)
_MAX_MENTIONS = 64
_TEST_SOURCES = ("examples/**/test_aclnn*.cpp", "tests/ut/**/test_aclnn*.cpp")
_MAX_ROWS = 200
_TENSOR = Tensor((4, 6), "float32")
_PLAIN: dict[str, Argument] = {
    "tensor": _TENSOR,
    "scalar": Scalar(1, "float32"),
    "tensors": (_TENSOR, _TENSOR),
    "scalars": (Scalar(1, "float32"),) * 2,
    "integers": (1,),
    "reals": (1.0,),
    "flags": (True,),
    "text": Text(""),
    "type": "float32",
    "integer": 1,
    "real": 0.5,
    "flag": False,
}


@dataclass(frozen=True)
class Layout:
    name: str


def seed_cases(description: Description, operator: Path) -> list[Case]:
    rows = itertools.islice(upstream_cases(description, operator), _MAX_ROWS)
    return [*plain_cases(description), *cases_in_tests(description, operator), *rows]


def plain_cases(description: Description) -> Iterator[Case]:
    """One for each API, so that none is left out."""
    for name, api in description.apis.items():
        yield Case("", name, {key: _argument(one, []) for key, one in api.parameters.items()})


def cases_in_tests(description: Description, operator: Path) -> Iterator[Case]:
    for path in sorted(path for pattern in _TEST_SOURCES for path in operator.glob(pattern)):
        reader = Reader()
        with contextlib.suppress(RecursionError):
            reader.read(cpp_parser().parse(path.read_bytes()).root_node)
        for written, mentions in reader.calls:
            name = description.find_api(written)
            parameters = description.apis[name].parameters if name else {}
            if name and len(parameters) == len(mentions):
                arguments = map(_argument, parameters.values(), mentions)
                yield Case("", name, dict(zip(parameters, arguments, strict=True)))


def _argument(parameter: Parameter, mentions: Mentions) -> Argument:
    """What the mentions make of this parameter, or else a plain value."""
    kind = KINDS[parameter.kind]
    if mentions == [None] and parameter.is_pointer:
        return None
    items = [item for one in mentions for item in (one if isinstance(one, tuple) else [one])]

    def those(*kinds: type) -> list[Any]:
        return [item for item in items if isinstance(item, kinds)]

    numbers = [number for number in those(int, float) if abs(number) < 2**63]
    listed = next((one for one in mentions if isinstance(one, tuple)), None)
    options: list[Any] = []
    match kind:
        case "tensor":
            options = those(Tensor)
        case "tensors" if members := tuple(those(Tensor)):
            options = [members]
        case "scalar":
            named = [name for name in those(str) if name in DTYPES]
            usual = {bool: "bool", int: "int64", float: "float32"}
            options = [Scalar(n, next(iter(named), usual[type(n)])) for n in numbers]
        case "integers" | "reals" | "flags" if listed is not None:
            options = [tuple(numbers[: len(listed)])]
        case "text":
            options = those(Text)
        case "type":
            options = those(str)
        case "integer" | "real" | "flag":
            options = list(map({"integer": int, "real": float, "flag": bool}[kind], numbers))
    chosen: Argument = options[0] if options else _PLAIN[kind]
    return chosen


def arguments_of(node: Node) -> list[Node]:
    listed = node.child_by_field_name("arguments") or node
    return [child for child in listed.named_children if child.type != "comment"]


class Reader:
    def __init__(self) -> None:
        self.calls: list[tuple[str, list[Mentions]]] = []
        """Each first-phase call's API, and what each of its arguments mentions."""
        self._names: dict[str, Mentions] = {}

    def read(self, node: Node | None) -> Mentions:
        if node is None:
            return []
        field = node.child_by_field_name
        match node.type:
            case "true" | "false" | "null":
                return _LITERALS[node.type]
            case "number_literal":
                return _number(text_of(node))
            case "string_content":
                return [Text(text_of(node))]
            case "identifier":
                return self._named(text_of(node))
            case "initializer_list":
                return [tuple(self._all(node.named_children))]
            case "field_expression":
                return self.read(field("argument"))
            case "subscript_expression":
                return _first_item(self.read(field("argument")))
            case "call_expression":
                return self._call(node)
            case "init_declarator":
                value = self.read(field("value"))
                made = text_of(node.parent and node.parent.child_by_field_name("type"))
                return self._assign(field("declarator"), _made_by(made, value))
            case "assignment_expression":
                return self._assign(field("left"), self.read(field("right")))
            case "for_range_loop":
                self._assign(field("declarator"), _first_item(self.read(field("right"))))
                return self.read(field("body"))
        return self._all(node.named_children)

    def _all(self, nodes: list[Node]) -> Mentions:
        return [mention for node in nodes for mention in self.read(node)][:_MAX_MENTIONS]

    def _named(self, name: str) -> Mentions:
        if layout := re.fullmatch(r"(?:ACL_)?FORMAT_(\w+)", name):
            return [Layout(layout[1])] if layout[1] in FORMATS else []
        if name.startswith(("ACL_", "DT_")):
            with contextlib.suppress(ValueError):
                return [dtype_name(name)]
        return self._names.get(name, [])

    def _assign(self, target: Node | None, value: Mentions) -> Mentions:
        if name := re.match(r"[*&\s]*(\w+)", text_of(target)):
            self._names[name[1]] = value
        return []

    def _call(self, node: Node) -> Mentions:
        function, arguments = node.child_by_field_name("function"), arguments_of(node)
        if function and function.type == "field_expression":
            return [] if text_of(function).endswith("size") else self.read(function)
        name = text_of(function)
        if name.endswith("GetWorkspaceSize"):
            self.calls.append((name, [self.read(argument) for argument in arguments[:-2]]))
        elif name == "OP_API_UT" and arguments:
            passed = [self.read(one) for group in arguments[1:] for one in arguments_of(group)]
            self.calls.append((text_of(arguments[0]), passed))
        mentions = _made_by(name, self._all(arguments))
        # As in CreateAclTensor(data, shape, &address, dtype, &tensor).
        if "Tensor" in name and arguments and text_of(arguments[-1]).startswith("&"):
            self._assign(arguments[-1], mentions)
        return mentions


def _number(text: str) -> Mentions:
    found = _NUMBER.match(text)
    with contextlib.suppress(ValueError):
        return [float(found[0]) if found[1] else int(found[0])] if found else []
    return []


def _first_item(mentions: Mentions) -> Mentions:
    return list(mentions[0][:1]) if mentions and isinstance(mentions[0], tuple) else mentions


def _made_by(function: str, mentions: Mentions) -> Mentions:
    """A function with `Tensor` in its name makes one, of the last list before the dtype."""
    if "Tensor" not in function or "List" in function or "<aclTensor" in function:
        return mentions
    dtypes = [place for place, mention in enumerate(mentions) if isinstance(mention, str)]
    before = mentions[: dtypes[0]] if dtypes else mentions
    shapes = [
        mention
        for mention in before
        if isinstance(mention, tuple) and all(type(size) is int and size >= 0 for size in mention)
    ]
    if not shapes or isinstance(mentions[0], Tensor):
        return mentions
    layout = next((mention.name for mention in mentions if isinstance(mention, Layout)), "ND")
    return [Tensor(shapes[-1], mentions[dtypes[0]] if dtypes else "float32", format=layout)]
