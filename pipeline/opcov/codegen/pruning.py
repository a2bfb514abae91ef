"""Leaving out of a generated program the helpers that nothing in it uses."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from opcov.coverage.syntax import cpp_parser

_WORD = re.compile(rb"[A-Za-z_]\w*")
_NOT_CODE = re.compile(rb'//.*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'')
_CLASSES = ("class_specifier", "struct_specifier")


@dataclass(eq=False)
class _Helper:
    """A definition at the top level, or a member function."""

    names: set[bytes]
    start: int
    end: int
    members: list["_Helper"] = field(default_factory=list)


def used_parts(parts: Mapping[str, str], users: str) -> dict[str, str]:
    """`parts` with just the definitions that the code in `users` needs, directly or not.

    It goes by name alone, so it may keep too much, but never too little.
    """
    sources = {name: text.encode() for name, text in parts.items()}
    helpers = {name: list(_helpers(source)) for name, source in sources.items()}
    waiting = [(sources[name], helper) for name in parts for helper in helpers[name]]
    wanted, kept = _words(users.encode()), set()
    while reached := [entry for entry in waiting if entry[1].names & wanted]:
        for source, helper in reached:
            kept.add(helper)
            wanted |= _words(_without(source, helper.start, helper.end, helper.members))
            waiting += [(source, member) for member in helper.members]
        waiting = [entry for entry in waiting if entry[1] not in kept]
    pruned = {}
    for name, source in sources.items():
        unused = [
            one
            for helper in helpers[name]
            for one in (helper.members if helper in kept else [helper])
            if one not in kept
        ]
        text = _without(source, 0, len(source), unused).decode()
        pruned[name] = re.sub(r"\n\n+(?=\n|\Z|\};)", "\n", text) if kept & {*helpers[name]} else ""
    return pruned


def _words(code: bytes) -> set[bytes]:
    return set(_WORD.findall(_NOT_CODE.sub(b" ", code)))


def _without(source: bytes, start: int, end: int, cut: list[_Helper]) -> bytes:
    edges = [start, *(edge for helper in cut for edge in (helper.start, helper.end)), end]
    return b"".join(source[low:high] for low, high in zip(edges[::2], edges[1::2], strict=True))


def _helpers(source: bytes) -> Iterator[_Helper]:
    # The parser does not know the macro.
    for node in cpp_parser().parse(source.replace(b"HOT ", b"    ")).root_node.named_children:
        if names := _names(node):
            helper = _Helper(names, *_lines(source, node))
            body = node.child_by_field_name("body") if node.type in _CLASSES else None
            for member in body.named_children if body else ():
                is_function = member.type in ("function_definition", "template_declaration")
                if is_function and (own := _names(member) - names):
                    helper.members.append(_Helper(own, *_lines(source, member)))
            yield helper


def _names(node: Node) -> set[bytes]:
    """Empty for what cannot be left out by name, such as an operator."""
    if node.type == "template_declaration":
        return _names(node.named_children[-1])
    if node.type == "enum_specifier":
        return _words(node.text or b"") - {b"enum"}
    if node.type in ("identifier", "field_identifier", "type_identifier"):
        return {node.text or b""}
    if node.type == "reference_declarator":
        return _names(node.named_children[0])
    inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
    return _names(inner) if inner else set()


def _lines(source: bytes, node: Node) -> tuple[int, int]:
    """Its whole lines, with the comment above them."""
    start = source.rfind(b"\n", 0, node.start_byte) + 1
    while start:
        above = source.rfind(b"\n", 0, start - 1) + 1
        if not source[above:start].lstrip().startswith(b"//"):
            break
        start = above
    return start, source.index(b"\n", node.end_byte) + 1
