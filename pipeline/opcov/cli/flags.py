"""From the typed fields of settings and options to argparse."""

import argparse
from collections.abc import Iterable, Mapping

from pydantic.fields import FieldInfo

from opcov.cli import commands
from opcov.records.settings import Settings
from opcov.support.options import Options

Fields = Mapping[str, FieldInfo]
SETTINGS: Fields = {
    field.alias or name: field
    for name, field in Settings.model_fields.items()
    if field.json_schema_extra
}


class _Once(argparse.Action):
    """argparse itself would keep the last of two values, in silence."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if (earlier := getattr(namespace, self.dest, value)) != value:
            parser.error(f"{flag} takes one value, and is given both {earlier!r} and {value!r}")
        setattr(namespace, self.dest, value)


def own_options(command: str) -> type[Options]:
    return getattr(commands.module(command), "Options", Options)


def shared(command: str) -> Fields:
    names = commands.module(command).SHARED
    return {name: SETTINGS[name] for name in (*names, "json")}


def is_argument(field: FieldInfo) -> bool:
    return _shape(field)["kind"] == "argument"


def command_parser(command: str, others: Iterable[Fields] = ()) -> argparse.ArgumentParser:
    """`others` are flags to accept as well, because they are meant for another nox session."""
    parser = argparse.ArgumentParser(
        f"opcov {command}",
        description=commands.summary(command),
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    fields = {**own_options(command).model_fields, **shared(command)}
    for name, field in fields.items():
        _add(parser, name, field)
    foreign = {
        name: field
        for group in others
        for name, field in group.items()
        if not is_argument(field) and (name not in fields or is_argument(fields[name]))
    }
    for name, field in foreign.items():
        action = "store_true" if _shape(field)["kind"] == "switch" else "store"
        parser.add_argument(spelled(name), dest="_ignored", action=action, help=argparse.SUPPRESS)
    return parser


def _shape(field: FieldInfo) -> Mapping[str, object]:
    assert isinstance(field.json_schema_extra, dict), "declare it with opcov.support.options"
    return field.json_schema_extra


def spelled(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add(parser: argparse.ArgumentParser, name: str, field: FieldInfo) -> None:
    kind, placeholder = _shape(field)["kind"], str(_shape(field).get("placeholder"))
    meaning = (field.description or "").replace("%", "%%")
    if kind == "argument":
        parser.add_argument(name, metavar=placeholder, help=meaning)
    elif kind == "switch":
        parser.add_argument(spelled(name), action="store_true", help=meaning)
    else:
        action: str | type[_Once] = "append" if kind == "repeatable" else _Once
        parser.add_argument(spelled(name), action=action, metavar=placeholder, help=meaning)
