"""The ways in which a case fails, as the generated program names them."""

import re
from dataclasses import dataclass
from typing import Any

from opcov.api import fields
from opcov.records.runs import Stop

STOPS = ("hang", "crash")
WHILE_PLANNING = " while planning"
TOO_TIGHT = "tolerance tighter than the dtype allows"
"""Fails a case, but is no fault of the operator's, so it cannot be declared."""
_OBSERVED = (
    r"all zeros|never written|wrote outside the output|wrong values(?: #[0-9a-f]{8})?"
    r"|status -?\d+ (?:while planning|while running)"
)
OWN_CHECK = "own check with exit status "
"""A hand-written test's [FAIL], of which only that test knows more."""
FINDING = "finding "
"""Before the kind of a finding in the kernel."""
_DECLARABLE = re.compile(
    rf"{_OBSERVED}|(?:{'|'.join(STOPS)})(?:{WHILE_PLANNING})?|{OWN_CHECK}\d{{1,3}}"
    rf"|{FINDING}[a-z]+"
)


@dataclass(frozen=True)
class Known:
    """A failure that the user has declared."""

    symptom: str
    reason: str


def forbids_launch(known: Known) -> bool:
    return known.symptom.startswith(STOPS)


def forbids_call(known: Known) -> bool:
    return forbids_launch(known) and known.symptom.endswith(WHILE_PLANNING)


def stop_symptom(stop: Stop) -> str:
    return "hang" if stop.reason == "timeout" else "crash"


def observed_symptom(detail: str) -> str | None:
    """The symptom with which the detail of a verdict line starts."""
    found = re.match(_OBSERVED, detail.strip())
    return found[0] if found else None


def kind(symptom: str) -> str:
    """Without the digest of a wrong output."""
    return symptom.partition(" #")[0]


def read_symptom(value: object) -> str:
    symptom = " ".join(fields.word(value).split())
    if not _DECLARABLE.fullmatch(symptom):
        raise ValueError(f"{fields.shown(value)} is not a symptom; docs/cases.md lists them.")
    return symptom


def read_reason(value: object) -> str:
    if not (reason := fields.text(value).strip()):
        raise ValueError("a known failure needs a reason.")
    return reason


def read_known(value: Any) -> tuple[Known, ...]:
    entries = (fields.mapping(entry, ["symptom", "reason"]) for entry in fields.items(value))
    return tuple(
        Known(read_symptom(entry.get("symptom", "")), read_reason(entry.get("reason", "")))
        for entry in entries
    )
