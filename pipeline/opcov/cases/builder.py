"""From the fields that a user wrote to a complete case."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from opcov.api import fields
from opcov.api.description import CASE_KEYS, RESULT_POINTERS, SHARED_KEYS, Api, Description
from opcov.api.dtypes import ALL_DTYPES
from opcov.api.tolerances import read_tolerance
from opcov.cases import rules
from opcov.cases.arguments import read_arguments
from opcov.cases.model import STATUS_WORDS, Case
from opcov.cases.symptoms import Known, forbids_launch, read_known

DOCUMENTED = "documented"
REFUSED = "refused"
ADD_PLAN = " Add `plan: true`."
MAX_RUN_BYTES = 4 << 30
_MAX_STATUS_DIGITS = 9
_FINDERS = {name: name for name in ("builtin", "search")}
T = TypeVar("T")

COMMON_KEYS = (*CASE_KEYS, *SHARED_KEYS, *RESULT_POINTERS)


def build_case(description: Description, written: Mapping[str, Any]) -> Case:
    """Takes the keys of a case file. A ValueError names the field at fault."""
    given = overlay(written)

    def read(key: str, reader: Callable[[Any], T], default: T) -> T:
        with fields.field(key):
            return reader(given[key]) if key in given else default

    api_name = _choose_api(description, given)
    api = description.apis[api_name]
    for key in [key for key in given if key not in COMMON_KEYS]:
        if (name := api.find(key) or key) != key and name in given:
            raise fields.FieldError(key, f"is another name of `{name}`, which is given too.")
        given[name] = given.pop(key)
    of_any_api = dict.fromkeys(name for one in description.apis.values() for name in one.parameters)
    fields.check_keys(given, [*COMMON_KEYS, *of_any_api])
    if foreign := given.keys() & of_any_api.keys() - api.parameters.keys():
        raise fields.FieldError(min(foreign), f"{api_name} has no such parameter.")
    args = read_arguments(description, api, given)
    known: tuple[Known, ...] = read("known", read_known, ())
    case = Case(
        name=read("name", fields.text, "").strip(),
        api=api_name,
        args=args,
        status=_status(given.get("status", None if api.documented else 0), rules.ruling(api, args)),
        plan=read("plan", fields.flag, False) or any(map(forbids_launch, known)),
        tolerance=read("tolerance", read_tolerance, None),
        group=read("group", fields.text, "").strip(),
        note=read("note", fields.text, "").strip(),
        known=known,
        recorded=read("recorded", fields.flag, False),
        guessed=read("guessed", fields.flag, False),
        found_by=read("found_by", lambda value: fields.choice(value, _FINDERS), ""),
    )
    if case.launches:
        check_runnable(api, case)
    return case if case.name else dataclasses.replace(case, name=_default_name(case))


def overlay(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merge sets of fields; later ones win. `other.shape` is one field of `other`."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for path, value in fields.mapping(layer).items():
            key, dot, part = path.partition(".")
            update = {part: value} if dot else value
            earlier = merged.get(key)
            if dot and key not in COMMON_KEYS and _is_plain_number(earlier):
                earlier = {"value": earlier}
            whole = key in COMMON_KEYS and not dot
            if isinstance(update, Mapping) and isinstance(earlier, Mapping) and not whole:
                update = {**fields.mapping(earlier), **fields.mapping(update)}
            merged[key] = update
    return merged


def _is_plain_number(value: object) -> bool:
    return not isinstance(value, Mapping) and not fields.is_null(value)


def _choose_api(description: Description, given: Mapping[str, Any]) -> str:
    """Unless it is named: the first one that has the most of the parameters that are given."""
    if "api" not in given:
        apis, keys = description.apis, given.keys() - COMMON_KEYS
        return max(apis, key=lambda name: sum(bool(apis[name].find(key)) for key in keys))
    if name := description.find_api(given["api"]):
        return name
    raise fields.FieldError("api", description.why_not(given["api"]))


def _status(written: Any, ruling: rules.Ruling) -> int:
    """A slip of the pen must not turn a check of values into a check that the call is refused."""
    if written is None or fields.word(written) == DOCUMENTED:
        if ruling.status is None:
            raise fields.FieldError(ruling.field, f"{ruling.why}. Give the `status` you expect.")
        if ruling.status and written is None:
            raise fields.FieldError(
                ruling.field, f"{ruling.why}. If that is meant, add `status: {ruling.status}`."
            )
        return ruling.status
    code = fields.word(written).removesuffix(".0")
    if code in STATUS_WORDS:
        return STATUS_WORDS[code]
    if not code.isdecimal() or len(code) > _MAX_STATUS_DIGITS:
        problem = (
            f"{fields.shown(written)} is not a status code, `{DOCUMENTED}`, `refused` or `any`."
        )
        raise fields.FieldError("status", problem)
    return int(code)


def check_runnable(api: Api, case: Case) -> None:
    if fault := rules.uncomputable(api, case.args):
        name, why = fault
        raise fields.FieldError(name, f"{why}, so there is nothing to verify.{ADD_PLAN}")
    for name, tensor in case.all_tensors.items():
        if max(tensor.stored_bytes, tensor.count * ALL_DTYPES[tensor.dtype].size) > MAX_RUN_BYTES:
            problem = f"is past the limit of {MAX_RUN_BYTES >> 30} GiB.{ADD_PLAN}"
            raise fields.FieldError(f"{name}.shape", problem)
        if name.partition("[")[0] in api.outputs and tensor.may_overlap:
            raise fields.FieldError(f"{name}.strides", "make elements of the output overlap.")


def _default_name(case: Case) -> str:
    described = (f"{tensor.dtype} {list(tensor.shape)}" for tensor in case.all_tensors.values())
    return " ".join([case.api, *dict.fromkeys(described)])
