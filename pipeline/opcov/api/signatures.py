"""The aclnn calls that an operator's headers declare."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from opcov.support import storage

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

Kind = Literal[
    "input",
    "output",
    "inout",
    "input_list",
    "output_list",
    "inout_list",
    "scalar",
    "scalar_list",
    "int",
    "float",
    "bool",
    "dtype",
    "int_array",
    "float_array",
    "bool_array",
    "string",
]

_FIRST_PHASE = re.compile(r"(acl\w+)GetWorkspaceSize")
_EXPORT_MACRO = re.compile(rb"\b[A-Z_]+(?=\s+aclnnStatus\b)")
_HEADER_PLACES = ("op_api/acl*.h", "op_host/op_api/acl*.h", "op_host/acl*.h")
_OUTPUT_NAME = re.compile(r"(?!gradOut|dOut)(y|out|\w+Out(put)?)(Optional)?")
_LISTS = ("CMakeLists.txt", "op_host/CMakeLists.txt")
_KINDS: dict[str, Kind] = {
    "aclTensor*": "input",
    "aclTensorList*": "input_list",
    "aclScalar*": "scalar",
    "aclScalarList*": "scalar_list",
    "aclIntArray*": "int_array",
    "aclFloatArray*": "float_array",
    "aclBoolArray*": "bool_array",
    "aclDataType": "dtype",
    "char*": "string",
    "bool": "bool",
    "float": "float",
    "double": "float",
}
_INTEGER = re.compile(r"u?int(8|16|32|64)_t|size_t|((unsigned|signed|long|short|int) ?)+")
_WRITTEN: dict[tuple[Kind, str], Kind] = {
    ("input", "output"): "output",
    ("input", "inout"): "inout",
    ("input_list", "output"): "output_list",
    ("input_list", "inout"): "inout_list",
}


@dataclass(frozen=True)
class Declared:
    name: str
    c_type: str
    kind: Kind


@dataclass(frozen=True)
class Signature:
    api: str
    header: str
    parameters: tuple[Declared, ...]
    """Without the workspace size and the executor."""
    problem: str = ""
    """Why no case can call it."""


def operator_signatures(folder: Path) -> list[Signature]:
    """An API that is generated from the OpDef has no header before the build, only a manual."""
    headers = (header for place in _HEADER_PLACES for header in sorted(folder.glob(place)))
    if declared := [signature for header in headers for signature in read_signatures(header)]:
        return declared
    lists = (path for path in map(folder.joinpath, _LISTS) if path.is_file())
    if not any(re.search(rb"ACLNNTYPE\s+aclnn\b", path.read_bytes()) for path in lists):
        return []
    documented = (
        one for page in sorted(folder.glob("docs/aclnn*.md")) for one in _documented(page)
    )
    return [one for one in documented if one.api.lower() == f"aclnn{folder.name.replace('_', '')}"]


def read_signatures(header: Path) -> list[Signature]:
    """The declarations are ASCII, so the encoding of the comments does not matter."""
    return _declared(storage.read_bytes(header), lambda _: header.name)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def _documented(page: Path) -> list[Signature]:
    from markdown_it import MarkdownIt

    blocks = (token.content for token in MarkdownIt().parse(storage.read_text(page)))
    prototypes = (block for block in blocks if block.lstrip().startswith("aclnnStatus"))
    return [
        signature
        for prototype in prototypes
        for signature in _declared(f"{prototype};".encode(), lambda api: f"{snake_case(api)}.h")
    ]


def _declared(source: bytes, header_of: Callable[[str], str]) -> list[Signature]:
    tree = cpp_parser().parse(_EXPORT_MACRO.sub(b"", source))
    return [
        _signature(named[1], header_of(named[1]), parameters)
        for name, parameters in _functions(tree.root_node)
        if (named := _FIRST_PHASE.fullmatch(name))
    ]


@functools.cache
def cpp_parser() -> "Parser":
    import tree_sitter_cpp
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_cpp.language()))


def _text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _functions(root: "Node") -> Iterator[tuple[str, list["Node"]]]:
    pending = [root]
    while pending:
        node = pending.pop()
        parameters = node.child_by_field_name("parameters")
        if node.type == "function_declarator" and parameters:
            name = _text(node.child_by_field_name("declarator"))
            yield name, [child for child in parameters.named_children if child.type != "comment"]
        else:
            pending += reversed(node.named_children)


def _parameter(node: "Node", place: int) -> tuple[str, str]:
    """Its name and its type. A `const` after the star says nothing about the argument."""
    qualifier = "const " if any(_text(child) == "const" for child in node.children) else ""
    c_type = qualifier + " ".join(_text(node.child_by_field_name("type")).split())
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type != "identifier":
        c_type += "&" if "reference" in declarator.type else "*"
        declarator = declarator.child_by_field_name("declarator")
    return _text(declarator) or f"argument{place}", c_type


def _signature(api: str, header: str, nodes: list["Node"]) -> Signature:
    *given, size, executor = [("", "")] * (2 - len(nodes)) + [
        _parameter(node, place) for place, node in enumerate(nodes, 1)
    ]
    if (size[1], executor[1]) != ("uint64_t*", "aclOpExecutor**"):
        return Signature(api, header, (), "it does not end with a workspace size and an executor")
    declared = []
    for name, c_type in given:
        bare = c_type.removeprefix("const ")
        kind = "int" if _INTEGER.fullmatch(bare) else _KINDS.get(bare)
        if kind is None:
            return Signature(api, header, (), f"its parameter `{name}` has the type {c_type}")
        declared.append(Declared(name, c_type, kind))
    written = _written(api, declared)
    parameters = (
        Declared(one.name, one.c_type, _WRITTEN[one.kind, written[one]]) if one in written else one
        for one in declared
    )
    return Signature(api, header, tuple(parameters))


def _written(api: str, declared: list[Declared]) -> dict[Declared, str]:
    """The tensors that a call writes. `const` alone does not tell: many outputs have it.

    By CANN's convention, the name of a tensor that is changed in place ends in `Ref`, and the
    outputs come last, after any attributes.
    """
    tensors = [one for one in declared if one.kind in ("input", "input_list")]
    written = {one: "inout" for one in tensors if re.search(r"Ref(Optional)?$", one.name)}
    in_place = api.startswith("aclnnInplace")
    if in_place and tensors and not written:
        written[tensors[0]] = "inout"
    for one in reversed(declared):
        if one not in tensors and "output" in written.values():
            break
        if one not in tensors or one in written:
            continue
        is_writable = not in_place and not one.c_type.startswith("const ")
        if written and (one == tensors[0] or not (is_writable or _OUTPUT_NAME.fullmatch(one.name))):
            break
        written[one] = "output"
    return written
