"""The aclnn calls that an operator's headers declare, or that its build generates."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from tree_sitter import Node

from opcov.coverage.syntax import cpp_parser, outermost, text_of
from opcov.projects.kinds import project_at, project_of
from opcov.records.profiles import Profile
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.events import Collected
from opcov.targets.host.compiling import Builder
from opcov.targets.host.op_def import (
    ApiParameter,
    Attribute,
    GeneratedApi,
    OpDef,
    generated_apis,
    read_op_defs,
)
from opcov.targets.host.target import HostTarget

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
_DIRECTION = re.compile(r"@param\s*\[(in|out)\]\s*(\w+)", re.ASCII)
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
    aliases: tuple[str, ...] = ()
    default: str | None = None


@dataclass(frozen=True)
class Signature:
    api: str
    header: str
    parameters: tuple[Declared, ...]
    """Without the workspace size and the executor."""
    problem: str = ""
    """Why no case can call it."""


def operator_signatures(root: Path, profile: Profile) -> list[Signature]:
    """Those of its headers, then those that the build generates. A handwritten API wins."""
    folder = root / profile.directory
    headers = (header for place in _HEADER_PLACES for header in sorted(folder.glob(place)))
    declared = [signature for header in headers for signature in read_signatures(header)]
    taken = {signature.api for signature in declared}
    may_generate = project_of(root, profile).may_generate_api(profile.directory)
    generated = _generated(root, profile) if may_generate else []
    return declared + [signature for signature in generated if signature.api not in taken]


def read_signatures(header: Path) -> list[Signature]:
    """The declarations are ASCII, so the encoding of the comments does not matter."""
    source = _EXPORT_MACRO.sub(b"", storage.read_bytes(header))
    tree = cpp_parser().parse(source)
    return [
        _signature(named[1], header.name, parameters, _only_read(source, parameters))
        for name, parameters in _functions(tree.root_node)
        if (named := _FIRST_PHASE.fullmatch(name))
    ]


def op_defs_in(root: Path, files: Sequence[Path]) -> list[OpDef]:
    """The OpDefs of these `*_def.cpp` files, for a command that builds nothing else."""
    if not files:
        return []
    with tempfile.TemporaryDirectory(prefix="opcov-") as scratch:
        target = HostTarget(Path(scratch), root, os.cpu_count() or 1)
        target.prepare(target.home, Collected())
        recipe = target.recipe()
        builder = Builder(target.compiler, target.home / "build", recipe.places)
        return [op_def for file in files for op_def in read_op_defs(builder, recipe, file)]


def _generated(root: Path, profile: Profile) -> list[Signature]:
    try:
        sources = project_at(root).sources(profile.directory, profile.soc)
        files = [path for path, kind in sources.generated.items() if kind == "aclnn"]
        apis = (api for op_def in op_defs_in(root, files) for api in generated_apis(op_def))
        return [_of_generated(api) for api in apis]
    except OpcovError as error:
        lines = error.cause.strip().splitlines()
        first = next((line for line in lines if "error" in line), lines[0]).rstrip(".")
        return [Signature(f"aclnn{profile.title}", "", (), f"its OpDef cannot be read ({first})")]


def _of_generated(api: GeneratedApi) -> Signature:
    declared = [_declared(parameter) for parameter in api.parameters]
    # An OpDef that declares no output works in place.
    if declared and not api.op_def.outputs:
        first = declared[0]
        declared[0] = replace(first, kind=_WRITTEN.get((first.kind, "inout"), first.kind))
    return _callable(api.name, api.header, declared)


def _callable(api: str, header: str, declared: list[Declared]) -> Signature:
    if not any(one.kind in _WRITTEN.values() for one in declared):
        return Signature(api, header, (), "it writes to no tensor")
    return Signature(api, header, tuple(declared))


def _declared(parameter: ApiParameter) -> Declared:
    kind, declared = _kind(parameter.c_type), parameter.declared
    assert kind, "a generated API has only the types that we know"
    default = None
    if isinstance(declared, Attribute) and not declared.required and "*" not in parameter.c_type:
        default = str(declared.default)
    return Declared(
        name=parameter.name,
        c_type=parameter.c_type,
        kind=_WRITTEN.get((kind, parameter.role), kind),
        aliases=(declared.name,),
        default=default,
    )


def _kind(c_type: str) -> Kind | None:
    bare = c_type.removeprefix("const ")
    return "int" if _INTEGER.fullmatch(bare) else _KINDS.get(bare)


def _functions(root: Node) -> Iterator[tuple[str, list[Node]]]:
    for node in reversed(list(outermost(root, lambda one: one.type == "function_declarator"))):
        if parameters := node.child_by_field_name("parameters"):
            name = text_of(node.child_by_field_name("declarator"))
            yield name, [child for child in parameters.named_children if child.type != "comment"]


def _parameter(node: Node, place: int) -> tuple[str, str]:
    """Its name and its type. A `const` after the star says nothing about the argument."""
    qualifier = "const " if any(text_of(child) == "const" for child in node.children) else ""
    c_type = qualifier + " ".join(text_of(node.child_by_field_name("type")).split())
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type != "identifier":
        c_type += "&" if "reference" in declarator.type else "*"
        declarator = declarator.child_by_field_name("declarator")
    return text_of(declarator) or f"argument{place}", c_type


def _only_read(source: bytes, parameters: list[Node]) -> set[str]:
    """The names that the comment above a function marks `[in]`, if it tells outputs apart."""
    start = parameters[0].start_byte if parameters else 0
    comment = source[source.rfind(b";\n", 0, start) + 1 : start].decode(errors="replace")
    marked = {name: way for way, name in _DIRECTION.findall(comment)}
    names = {_parameter(node, 0)[0] for node in parameters[:-2]}
    if not any(marked.get(name) == "out" for name in names):
        return set()
    return {name for name, way in marked.items() if way == "in"}


def _signature(api: str, header: str, nodes: list[Node], only_read: set[str]) -> Signature:
    *given, size, executor = [("", "")] * (2 - len(nodes)) + [
        _parameter(node, place) for place, node in enumerate(nodes, 1)
    ]
    if (size[1], executor[1]) != ("uint64_t*", "aclOpExecutor**"):
        return Signature(api, header, (), "it does not end with a workspace size and an executor")
    declared = []
    for name, c_type in given:
        if (kind := _kind(c_type)) is None:
            return Signature(api, header, (), f"its parameter `{name}` has the type {c_type}")
        declared.append(Declared(name, c_type, kind))
    written = _written(api, declared, only_read)
    parameters = (
        Declared(one.name, one.c_type, _WRITTEN[one.kind, written[one]]) if one in written else one
        for one in declared
    )
    return _callable(api, header, list(parameters))


def _written(api: str, declared: list[Declared], only_read: set[str]) -> dict[Declared, str]:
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
        is_writable = (
            not in_place and not one.c_type.startswith("const ") and one.name not in only_read
        )
        if written and (one == tensors[0] or not (is_writable or _OUTPUT_NAME.fullmatch(one.name))):
            break
        written[one] = "output"
    return written
