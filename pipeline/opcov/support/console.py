"""The one place that prints. Text is never read as markup or as terminal codes."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from opcov.support.text import visible

_UNWRAPPED_WIDTH = 400
_rewrite: ContextVar[Callable[[str], str]] = ContextVar("rewrite", default=str)


@contextlib.contextmanager
def rewriting(rewrite: Callable[[str], str]) -> Iterator[None]:
    """Meanwhile, each result, remark and error goes through `rewrite` before it is printed."""
    earlier = _rewrite.set(rewrite)
    try:
        yield
    finally:
        _rewrite.reset(earlier)


def say(text: str = "", style: str = "") -> None:
    """A result."""
    _console(stderr=False).print(_plain(_rewrite.get()(text), style), soft_wrap=True)


def note(text: str, style: str = "dim") -> None:
    """Progress and remarks."""
    _console(stderr=True).print(_plain(_rewrite.get()(text), style), soft_wrap=True)


def warn(text: str) -> None:
    note(f"warning: {text}", "yellow")


def error(text: str) -> None:
    note(f"error: {text}", "red")


def table(
    title: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    totals: Iterable[Sequence[object]] = (),
) -> None:
    """A column whose heading starts with `>` is aligned right."""
    grid = Table(box=box.HORIZONTALS, pad_edge=False, collapse_padding=True)
    for heading in columns:
        grid.add_column(
            _plain(heading.removeprefix(">")),
            justify="right" if heading.startswith(">") else "left",
            overflow="fold",
        )
    for row in rows:
        grid.add_row(*(_plain(_rewrite.get()(str(cell))) for cell in row))
    grid.add_section()
    for row in totals:
        grid.add_row(*(_plain(str(cell), "bold") for cell in row))
    say(title, "bold")
    _console(stderr=False).print(grid)


@contextlib.contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """Announce a long step. The function it yields updates a status line on terminals."""
    note(text)
    terminal = _console(stderr=True)
    if not terminal.is_terminal:
        yield lambda update: None
        return
    # It has no thread of its own, since the scheduler forks meanwhile.
    with Live(console=terminal, auto_refresh=False, transient=True) as live:
        yield lambda update: live.update(_plain(update, "bold"), refresh=True)


def print_json(data: Mapping[str, Any]) -> None:
    print(json.dumps(data, indent=1, allow_nan=False, default=str), flush=True)


def _plain(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def _console(*, stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    return Console(file=stream, width=None if stream.isatty() else _UNWRAPPED_WIDTH)
