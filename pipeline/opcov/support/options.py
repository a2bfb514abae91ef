"""Declaring options as typed fields. The program, nox and `opcov.yaml` all derive from these."""

from typing import Any

from pydantic import Field

from opcov.support import storage


class Options(storage.Model):
    """A command's own options. Fields of type Path arrive absolute."""


def option(default: Any, placeholder: str, meaning: str, /, **constraints: Any) -> Any:
    """`--name VALUE`. The constraints are pydantic's, such as `gt=0`."""
    shape = {"kind": "option", "placeholder": placeholder}
    return Field(default, description=meaning, json_schema_extra=dict(shape), **constraints)


def repeatable(default: Any, placeholder: str, meaning: str, /) -> Any:
    """`--name VALUE`, any number of times. The field's validator gets a list."""
    shape = {"kind": "repeatable", "placeholder": placeholder}
    return Field(default, description=meaning, json_schema_extra=dict(shape))


def switch(meaning: str, /, **constraints: Any) -> Any:
    return Field(False, description=meaning, json_schema_extra={"kind": "switch"}, **constraints)


def argument(placeholder: str, meaning: str, /) -> Any:
    """A required word that follows the command."""
    shape = {"kind": "argument", "placeholder": placeholder}
    return Field(description=meaning, json_schema_extra=dict(shape))
