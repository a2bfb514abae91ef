"""Small pieces of a report's text."""

import itertools
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from opcov.api import fields
from opcov.cases import writer
from opcov.cases.model import Argument, Case, Scalar, Tensor, Text
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.search.results import Call
from opcov.support.text import visible

_LONGEST_RANGES = 12
_FOLDERS = re.compile(r"(?<![A-Za-z0-9_.:/)\]*])/(?:[^\s/\\:'\"`|<>]+/)+")
_COLOUR = re.compile(r"(?:\x1b|\\x1b)\[[0-?]*[ -/]*[@-~]")


def ranges(numbers: Iterable[int], most: int | None = _LONGEST_RANGES) -> str:
    """`1–3、7`"""
    pairs = enumerate(sorted(set(numbers)))
    runs = [[n for _, n in run] for _, run in itertools.groupby(pairs, lambda p: p[1] - p[0])]
    shown = "、".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs[:most])
    return shown + (" 等" if runs[:most] != runs else "")


def scrubber(run: Run, settings: Settings) -> Callable[[object], str]:
    """For text that a tool or a test printed: it drops colour codes, and all but a path's name."""
    known = {run.repo, run.test_origin.parent, settings.artifacts, settings.folder, Path.home()}
    roots = sorted((str(path) for path in known if len(path.parts) > 1), key=len, reverse=True)

    def scrub(value: object) -> str:
        text = _COLOUR.sub("", str(value))
        for root in roots:
            # A known folder may have spaces in its name, which end any other.
            text = text.replace(f"{root}/", "/…/").replace(root, "…")
        return _FOLDERS.sub("…/", text)

    return scrub


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def code(value: object, longest: int = 200, *, in_table: bool = False) -> str:
    """Any text as a code span that shows just that text."""
    text = cut(" ".join(visible(str(value)).split()), longest)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    text = f" {text} " if "`" in text or not text else text
    return fence + (text.replace("|", r"\|") if in_table else text) + fence


def call_of(found: Call, longest: int = 160, *, in_table: bool = False) -> str:
    return code(found_text(found), longest, in_table=in_table)


def found_text(found: Call) -> str:
    """A search's call, without what its case file expects of it."""
    if found.parameters is None:
        return found.arguments
    return f"{found.api}({writer.one_line(found.parameters)})"


def call_text(case: Case) -> str:
    return f"{case.api}({', '.join(f'{name}={spelled(arg)}' for name, arg in case.args.items())})"


def spelled(argument: Argument) -> str:
    if isinstance(argument, Tensor):
        return f"{argument.dtype}[{','.join(map(str, argument.shape))}]"
    if isinstance(argument, tuple):
        return f"[{','.join(map(spelled, argument))}]"
    if isinstance(argument, Text):
        return f'"{argument.value}"'
    if isinstance(argument, Scalar):
        return str(fields.plain(argument.value)).lower()
    return "null" if argument is None else str(argument).lower()
