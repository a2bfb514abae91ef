"""The pictures that a report links to: finding them, taking them along, or leaving them out."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference, unescapeAll

from opcov.support import storage

_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp"}
# A scheme of one letter is a Windows drive.
_ELSEWHERE = re.compile(r"#|//|(?!file:)[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_SPAN = r"(?P<ticks>`+)[^\n]*?(?P=ticks)"
# Some editors show a picture whose path has a bare space. Markdown does not.
_SPACED = r"[^()\s]+ [^()\n]{0,200}\.\w+"
_TARGET = rf"""<[^<>\n]*>|"[^"\n]*"|'[^'\n]*'|{_SPACED}(?=\))|(?:[^\s()>]|\([^\s()]*\))+"""
_DESTINATION = re.compile(rf"{_SPAN}|(?P<lead>\]\(\s*|\]:\s*|\b(?i:src)\s*=\s*)(?P<to>{_TARGET})")
_IMAGE = re.compile(
    rf"{_SPAN}|!\[(?P<alt>(?:[^\]\\\n]|\\.){{0,500}})\](?:\([^)\n]*\)|\[(?P<ref>[^\]\n]*)\])?"
    r"|<(?i:img)\b[^<>]*>"
)


@dataclass
class Illustrated:
    text: str
    pictures: dict[str, bytes]
    """By the link that the text has for them."""
    dead_links: list[str] = field(default_factory=list)


class _Verbatim(MarkdownIt):
    """Keeps every link, as it was written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


class _Tags(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.links += [value for name, value in attrs if value and name in ("src", "href")]


def parser() -> MarkdownIt:
    return _Verbatim("commonmark").enable("table")


def local_links(text: str) -> list[str]:
    return list(dict.fromkeys(link for link in _links(text) if link and not _ELSEWHERE.match(link)))


def _links(text: str) -> Iterator[str]:
    for block in parser().parse(text):
        for token in (block, *(block.children or ())):
            if token.type in ("html_block", "html_inline"):
                yield from _Tags(token.content).links
            elif token.type == "text":
                yield from re.findall(rf"!\[[^\[\]]*\]\(({_SPACED})\)", token.content)
            yield str(token.attrs.get("src") or token.attrs.get("href") or "")


def take_along(
    text: str, drawn: dict[str, bytes], folders: Sequence[Path], assets: str
) -> Illustrated:
    """Read each linked picture from the first folder that has it, and link it under `assets`."""
    result, moved = Illustrated(text, dict(drawn)), {}
    for link in local_links(text):
        if link in drawn:
            continue
        if path := _find(link, folders):
            content = storage.read_bytes(path)
            name = f"{assets}/{path.name}"
            # The pull request's file names are ASCII.
            plain = re.fullmatch(r"[A-Za-z0-9._-]+", path.name)
            if not plain or result.pictures.get(name, content) != content:
                name = f"{assets}/{storage.digest(content)[:12]}{path.suffix.lower()}"
            result.pictures[name], moved[link] = content, name
        else:
            result.dead_links.append(link)

    def relinked(found: re.Match[str]) -> str:
        written = found["to"] or ""
        link = written[1:-1] if written[:1] in ("<", '"', "'") else written
        new = moved.get(unescapeAll(link)) or moved.get(html.unescape(link))
        return found["lead"] + written.replace(link, new, 1) if new else found[0]

    result.text = _outside_code(text, _DESTINATION, relinked)
    linked = set(local_links(result.text))
    result.dead_links += [link for link, name in moved.items() if name not in linked]
    return result


def _find(link: str, folders: Sequence[Path]) -> Path | None:
    spelled = re.sub(r"(?i)^file://", "", link).replace("\\", "/")
    names = (spelled, unquote(re.split(r"[?#]", spelled)[0]))
    paths = (folder / name for folder in folders for name in names if len(name) < 255)
    return next((p for p in paths if p.suffix.lower() in _SUFFIXES and p.is_file()), None)


def without(text: str, links: Sequence[str], in_place: Callable[[str], str]) -> str:
    """`in_place` gives the text that stands for the picture with that link."""
    environment: dict[str, Any] = {}
    parser().parse(text, environment)

    def replaced(found: re.Match[str]) -> str:
        label = normalizeReference(found["ref"] or found["alt"] or "")
        defined = environment.get("references", {}).get(label, {}).get("href")
        link = next(iter(local_links(found[0])), defined)
        return in_place(link) if link in links else found[0]

    return _outside_code(text, _IMAGE, replaced)


def _outside_code(
    text: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]
) -> str:
    lines, parts, done = re.findall(r".*\n|.+", text), [], 0
    blocks = [t.map for t in parser().parse(text) if t.map and t.type in ("fence", "code_block")]
    for start, end in [*blocks, [len(lines)] * 2]:
        parts += [pattern.sub(replace, "".join(lines[done:start])), *lines[start:end]]
        done = end
    return "".join(parts)
