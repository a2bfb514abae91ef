"""Reading and editing the SoC-to-tiling-directory lists of an operator's CMakeLists.txt."""

import re
from collections.abc import Set
from dataclasses import dataclass

from opcov.support.errors import OpcovError

USUAL_CALLS = frozenset({"add_all_modules_sources"})
_SOCS, _DIRECTORIES = "COMPUTE_UNIT", "TILING_DIR"
_KEYWORD = re.compile(r"[A-Z][A-Z_]+")  # SoCs and folders are in lower case.
_TOKEN = re.compile(
    r"""(?P<comment>\#\[(?P<fence>=*)\[.*?\](?P=fence)\] | \#[^\r\n]*)
      | "(?:\\.|[^"\\])*" | [()] | [^\s()#"]+""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class UnpatchableError(OpcovError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, "Map the SoC by hand, or build as it is with --no-patch.")


@dataclass(frozen=True)
class _Word:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class _Call:
    name: str
    opening: int
    """The place just past its bracket."""
    arguments: list[_Word]


def calls_with_soc_lists(definitions: str) -> set[str]:
    """Of the commands defined in a checkout's CMake file, those that add an operator's sources
    and take SoC lists. ops-nn's add_modules_sources does, and ops-math's does not."""
    found, defined = set(), ""
    for call in _parse(definitions):
        if call.name in ("macro", "function") and call.arguments:
            defined = call.arguments[0].text.lower()
        elif call.name == "set" and {_SOCS, _DIRECTORIES} <= set(_texts(call)):
            found.add(defined)
    return {name for name in found if name.endswith("modules_sources")}


def calls_in(text: str) -> list[tuple[str, list[str]]]:
    """Each command in lower case, and its arguments without their quotes."""
    return [(call.name, [word.strip('"') for word in _texts(call)]) for call in _parse(text)]


def has_call(text: str, names: Set[str]) -> bool:
    return any(call.name in names for call in _parse(text))


def mapped_directory(text: str, soc: str, names: Set[str] = USUAL_CALLS) -> str | None:
    _, socs, directories = _lists(text, names)
    return next((d.text for s, d in zip(socs, directories, strict=True) if s.text == soc), None)


def map_soc(text: str, soc: str, directory: str, names: Set[str] = USUAL_CALLS) -> str:
    """The text with `soc` mapped to `directory`, and every other character as it was."""
    call, socs, directories = _lists(text, names)
    for listed, mapped in zip(socs, directories, strict=True):
        if listed.text == soc:
            return text[: mapped.start] + directory + text[mapped.end :]
    if not socs:
        if any(word.text in (_SOCS, _DIRECTORIES) for word in call.arguments):
            raise UnpatchableError(f"Its {_SOCS} list is empty.")
        end = call.arguments[-1].end if call.arguments else call.opening
        return f"{text[:end]} {_SOCS} {soc} {_DIRECTORIES} {directory}{text[end:]}"
    additions = [(socs[-1], soc), (directories[-1], directory)]
    for last, value in sorted(additions, key=lambda pair: -pair[0].start):
        text = _append(text, last, value)
    return text


def _append(text: str, last: _Word, value: str) -> str:
    before, after = text[: last.start], text[last.end :]
    if before.endswith(";"):
        return f"{before}{last.text};{value}{after}"
    quote = '"' if before.endswith('"') else ""
    own_line = re.search(r"\r?\n[ \t]*\Z", before.removesuffix(quote))
    return f"{before}{last.text}{quote}{own_line[0] if own_line else ' '}{quote}{value}{after}"


def _lists(text: str, names: Set[str]) -> tuple[_Call, list[_Word], list[_Word]]:
    calls = _parse(text)
    places = [index for index, call in enumerate(calls) if call.name in names]
    if not places:
        raise UnpatchableError(
            f"It does not call {' or '.join(sorted(names))}, so it has no SoC list."
        )
    if len(places) > 1:
        raise UnpatchableError(f"It calls {calls[places[0]].name} {len(places)} times.")
    call, earlier = calls[places[0]], calls[: places[0]]
    socs, directories = (_items(_after(call, key), earlier) for key in (_SOCS, _DIRECTORIES))
    if len(socs) != len(directories):
        raise UnpatchableError(
            f"It lists {len(socs)} SoCs but {len(directories)} tiling directories."
        )
    return call, socs, directories


def _after(call: _Call, keyword: str) -> list[_Word]:
    current, found = "", []
    for word in call.arguments:
        if _KEYWORD.fullmatch(word.text):
            current = word.text
        elif current == keyword:
            found.append(word)
    return found


def _items(words: list[_Word], earlier: list[_Call]) -> list[_Word]:
    """The list's items where they are written, following variables one step."""
    items = []
    for word in words:
        variable = re.fullmatch(r'"?\$\{(\w+)\}"?', word.text)
        for literal in _value(variable[1], earlier) if variable else [word]:
            if "$" in literal.text:
                raise UnpatchableError(f"Its list holds {literal.text}, which is computed.")
            items += [
                _Word(item[0], literal.start + item.start())
                for item in re.finditer(r'[^";]+', literal.text)
            ]
    return items


def _value(variable: str, earlier: list[_Call]) -> list[_Word]:
    sets = [c for c in earlier if c.name == "set" and _texts(c)[:1] == [variable]]
    edits = [c for c in earlier if c.name == "list" and _texts(c)[1:2] == [variable]]
    if len(sets) != 1 or edits:
        raise UnpatchableError(f"{variable} is not given by exactly one set().")
    return sets[0].arguments[1:]


def _texts(call: _Call) -> list[str]:
    return [word.text for word in call.arguments]


def _parse(text: str) -> list[_Call]:
    calls: list[_Call] = []
    depth, name = 0, ""
    for token in _TOKEN.finditer(text):
        if token["comment"]:
            continue
        if token[0] == "(":
            if depth == 0:
                calls.append(_Call(name.lower(), token.end(), []))
            depth += 1
        elif token[0] == ")":
            depth = max(depth - 1, 0)
        elif depth:
            calls[-1].arguments.append(_Word(token[0], token.start()))
        else:
            name = token[0].removeprefix("\ufeff")
    return calls
