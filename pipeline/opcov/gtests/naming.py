"""A test's name and comment, from the code that only it reaches and from what that logged."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from opcov.coverage import syntax
from opcov.gtests.drafts import Answer, Draft
from opcov.search.goals import Goal

_MOST_WORDS = 8
_MOST_TRAITS = 4
_LONGEST_QUOTE = 200
# What a message says of its own call, and the words that only join the others.
_NO_REASON = re.compile(r"\[[^\]]*\]|\([^)]*\)|(?i:\b(?:the|an?|is|are|of|aclnn\w+)\b)")


class Place(NamedTuple):
    function: str
    condition: str
    """Under which the line runs, as a clause."""


def place_of(root: Path, goals: Sequence[Goal]) -> Place | None:
    """Of the first that lies in a function, preferring one that runs under a condition."""
    places = list(filter(None, (_place(root / one.path, one.line) for one in goals)))
    return next((one for one in places if one.condition), next(iter(places), None))


def name_of(draft: Draft, answer: Answer, place: Place | None, chip: str) -> str:
    """`chip` is empty for the usual one."""
    traits, where = draft.traits[:_MOST_TRAITS], ["in", place.function] if place else []
    if draft.required:
        words = [draft.origin]
    elif answer.status:
        words = ["rejects", *(_reason(answer.error) or [*traits, *where])]
    else:
        words = [*traits, *draft.result(answer), *where]
    text = " ".join([draft.subject, *words, *(["on", chip.lower()] if chip else [])])
    name = "_".join(re.findall(r"[A-Za-z0-9]+", text))
    # gtest leaves out a test whose name starts with DISABLED_.
    return name if re.match(r"(?!DISABLED_)[A-Za-z]", name) else f"case_{name}".rstrip("_")


def comment_of(draft: Draft, answer: Answer, place: Place | None) -> str:
    sentences = [f"The case: {draft.origin}."] if draft.required else []
    if place:
        sentences.append(f"Covers {', '.join(filter(None, place))}.")
    if answer.status and answer.error:
        sentences.append(f"It logs: {_cut(answer.error)}")
    return " ".join(sentences)


def _reason(error: str) -> list[str]:
    said = _NO_REASON.sub(" ", error.rpartition("Reason:")[2])
    clauses = (re.findall(r"[A-Za-z0-9]+", part) for part in re.split(r"[,.;!](?:\s|$)", said))
    return next((words[:_MOST_WORDS] for words in clauses if len(words) > 1), [])


def _place(path: Path, line: int) -> Place | None:
    function = next((one for one in _functions(path) if line in syntax.span_of(one)), None)
    if function is None or not (name := syntax.text_of(syntax.name_of(function))):
        return None
    node, condition = function, ""
    while inner := next((one for one in node.named_children if line in syntax.span_of(one)), None):
        condition = _condition(node, inner) or condition
        node = inner
    return Place(name, condition)


def _condition(outer: Node, inner: Node) -> str:
    if outer.type == "case_statement" and (value := outer.child_by_field_name("value")):
        return f"for `{_cut(syntax.text_of(value))}`"
    test = outer.child_by_field_name("condition")
    if outer.type != "if_statement" or test is None or inner == test:
        return ""
    word = "unless" if inner.type == "else_clause" else "when"
    return f"{word} `{_cut(syntax.text_of(test)[1:-1])}`"


@functools.cache
def _functions(path: Path) -> list[Node]:
    return list(syntax.functions_in(syntax.parse(syntax.without_comments(path.read_bytes()))))


def _cut(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."
