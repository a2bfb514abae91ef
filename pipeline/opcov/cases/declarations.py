"""Known failures: what a run showed, the user's reason, and nothing wider than that.

A declaration holds for one symptom of one call on one target. It lapses when the case changes.
"""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, PlainValidator

from opcov.api import fields
from opcov.cases import symptoms, writer
from opcov.cases.model import Case
from opcov.cases.symptoms import Known
from opcov.records.settings import TargetName
from opcov.support import locks, storage
from opcov.support.errors import OpcovError
from opcov.support.iterables import by_key

_HEADING = """\
# Failures that print [XFAIL] and do not fail a run. `opcov declare` adds; you may edit and delete.
format: 1
failures:
"""


class Declaration(storage.Model):
    case: str
    symptom: Annotated[str, PlainValidator(symptoms.read_symptom)]
    reason: Annotated[str, PlainValidator(symptoms.read_reason)]
    operator: Annotated[str, BeforeValidator(fields.word)]
    target: Annotated[TargetName, BeforeValidator(fields.word)]
    call: Annotated[str, BeforeValidator(fields.word)]
    """A digest of the case's API, arguments and expected status, or of what its test printed."""


class DeclarationsFile(storage.Record):
    failures: tuple[Declaration, ...] = ()


def call_digest(case: Case) -> str:
    arguments = {name: writer.argument_fields(argument) for name, argument in case.args.items()}
    call = json.dumps([case.api, arguments, case.status], sort_keys=True)
    return storage.digest(call.encode())[:12]


def read_declarations(path: Path) -> tuple[Declaration, ...]:
    return _parse(storage.read_text(path), path) if path.exists() else ()


def _parse(text: str, path: Path) -> tuple[Declaration, ...]:
    document = storage.parse_yaml(text, str(path), as_text=True) or {}
    if isinstance(document, dict):
        document = {key: value for key, value in document.items() if value != ""}
    return storage.validate(DeclarationsFile, document, str(path)).failures


def add_declarations(path: Path, wanted: Sequence[Declaration]) -> list[Declaration]:
    """Append those that are new, and return them. What the file holds stays, in UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with locks.locked(path.parent):
        stored = storage.read_bytes(path) if path.exists() else b""
        text = storage.decode(stored, path)
        present = _parse(text, path)
        seen = {_identity(declaration) for declaration in present}
        added = list({_identity(d): d for d in wanted if _identity(d) not in seen}.values())
        if added:
            tail = _appendix(text, path, (*present, *added), added)
            newline = "\r\n" if b"\r" in stored else "\n"
            if stored.decode(errors="ignore").encode() != stored:
                stored = text.replace("\n", newline).encode()
            storage.write_atomically(path, stored + tail.replace("\n", newline).encode())
    return added


def _identity(declaration: Declaration) -> Declaration:
    return declaration.replace(reason="")


def _appendix(
    text: str, path: Path, outcome: tuple[Declaration, ...], added: list[Declaration]
) -> str:
    """The text that, put after the user's own, makes the file read as `outcome`."""
    items = writer.block_list([declaration.model_dump() for declaration in added])
    last_item = [line for line in text.splitlines() if line.lstrip().startswith("- ")][-1:]
    indent = last_item[0].partition("-")[0] if last_item else "  "
    start = "" if text.endswith("\n") or not text else "\n"
    for heading in ("", _HEADING, "failures:\n"):
        tail = start + heading + "".join(f"{indent}{line}\n" for line in items)
        try:
            if _parse(text + tail, path) == outcome:
                return tail
        except OpcovError:
            continue
    raise OpcovError(
        f"Nothing can be appended to {path} as it is laid out.",
        "Make `failures:` its last key, with one `- ` entry after another below it.",
    )


def apply_declarations(
    cases: Sequence[Case], declarations: Sequence[Declaration]
) -> tuple[list[Case], list[Declaration]]:
    """The cases with their known failures, and the declarations that fit none of them."""
    by_call = by_key(((one.case, one.call), one) for one in declarations)
    applied, used = [], set()
    for case in cases:
        fitting = by_call.get((case.name, call_digest(case)), []) if by_call else []
        used.update(fitting)
        known = (*case.known, *(Known(entry.symptom, entry.reason) for entry in fitting))
        plan = case.plan or any(map(symptoms.forbids_launch, known))
        applied.append(dataclasses.replace(case, known=tuple(dict.fromkeys(known)), plan=plan))
    return applied, [declaration for declaration in declarations if declaration not in used]
