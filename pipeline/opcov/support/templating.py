"""Rendering the jinja2 templates."""

import functools
import re
from pathlib import Path
from typing import Any

import jinja2
import jinja2.sandbox

from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.support.text import visible

# An underscore between letters is plain in Markdown, and file names are full of them.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")


def md(value: object) -> str:
    """Users' text as one line of Markdown that shows just that text."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", visible(" ".join(str(value).split())))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.sandbox.SandboxedEnvironment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.j2"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["md"] = md
    return environment


def preload(name: str) -> None:
    """So that forked processes need not each compile it."""
    _environment().get_template(name)


def render(name: str, /, **values: Any) -> str:
    return _environment().get_template(name).render(values)


def render_file(path: Path, /, **values: Any) -> str:
    """Render a user's template, which may extend or include the bundled ones."""
    try:
        return _environment().from_string(storage.read_text(path)).render(values)
    except (jinja2.TemplateError, ArithmeticError, TypeError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise OpcovError(
            f"The template {path}{line} failed: {error}",
            f"Correct it. Its variables are: {', '.join(sorted(values))}.",
        ) from None
