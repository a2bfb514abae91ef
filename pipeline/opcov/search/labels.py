"""The cases and findings of a search: their names and notes."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple, get_args

from opcov.api.description import Description
from opcov.cases import writer
from opcov.cases.model import ANY_STATUS, Case
from opcov.cases.rules import Ruling
from opcov.search.cover import added_goals
from opcov.search.engine import ApiEngine, Observed
from opcov.search.goals import Goals
from opcov.search.results import EXPECTATIONS, Call, Needs, parameters_of
from opcov.search.triage import Fault, Place
from opcov.support.text import counted

GROUP = "覆盖率搜索"
"""Groups are shown in the contest report, which is in Chinese."""
_MAX_ARGUMENTS_LENGTH = 600
_MAX_OUTLINE = 4
_ADDRESS = re.compile(r"0x0*[1-9a-f][0-9a-f]{6,}")
_MEANINGS = {
    "integer-divide-by-zero": "integer division by zero",
    "null-pointer-use": "use of a null pointer",
    "signed-integer-overflow": "signed integer overflow",
    "hang": "no return within a second",
    "exit": "the operator ends the process",
}


class Labelled(NamedTuple):
    case: Case
    call: Call
    observed: Observed


def suite_cases(
    engine: ApiEngine, suite: Sequence[Observed], reached: int, earlier: int
) -> list[Labelled]:
    """In their file, `earlier` cases come before these, and have `reached` some goals."""
    labelled: list[Labelled] = []
    for place, (observed, gain) in enumerate(zip(suite, added_goals(suite, reached), strict=True)):
        case = engine.codec.decode(observed.candidate, observed.status or 0)
        name = f"search {earlier + place + 1}: {_outline(case)}"
        if any(other.candidate == observed.candidate for other in suite[:place]):
            name += " again"
        note = f"{gain_of(engine.goals, gain)}; {_plan(observed)}"
        case = dataclasses.replace(case, name=name, group=GROUP, note=note)
        labelled.append(described(engine.codec.description, case, observed))
    return labelled


def open_case(engine: ApiEngine, observed: Observed, number: int) -> Case:
    """One that expects no status in particular."""
    case = engine.codec.decode(observed.candidate)
    name = f"change {number}: {_outline(case)}"
    return dataclasses.replace(case, name=name, status=ANY_STATUS, plan=False, recorded=False)


def of_fault(engine: ApiEngine, fault: Fault) -> Labelled:
    case, fields = engine.codec.decode(fault.observed.candidate), fault_fields(fault)
    case = dataclasses.replace(
        case,
        name=_outline(case),
        note=fields["note"],
        status=ANY_STATUS,
        plan=False,
        recorded=False,
    )
    return described(engine.codec.description, case, fault.observed, fields)


def fault_fields(fault: Fault) -> dict[str, Any]:
    """Those of a `Call`."""
    crash, check, place = fault.crash, fault.diagnosis.check, fault.diagnosis.place
    what = _MEANINGS.get(check, check.replace("-", " "))
    if crash.signal_name:
        what = f"{crash.signal_name} ({what})"
    elif crash.message:
        what = crash.message[0].lower() + _ADDRESS.sub("…", crash.message[1:])
    return {
        "note": f"{what} in {_shown(place)}" if place else what,
        "kind": crash.kind,
        "signal": crash.signal_name,
        "check": check,
        "callers": fault.diagnosis.callers,
        "needs": get_args(Needs)[fault.observed.oddity],
        "valid": crash.in_tiling and not fault.observed.oddity,
        **_placed(place),
    }


def cut(text: str) -> str:
    return text if len(text) <= _MAX_ARGUMENTS_LENGTH else f"{text[:_MAX_ARGUMENTS_LENGTH]}…"


def of_mismatch(
    engine: ApiEngine, observed: Observed, ruling: Ruling, place: Place | None
) -> Labelled:
    silent = ruling.status is None
    case = engine.codec.decode(observed.candidate, (observed if silent else ruling).status or 0)
    says = "is silent" if silent else f"says {ruling.status}"
    reason = f" (`{ruling.field}`: {ruling.why})" if ruling.why else ""
    case = dataclasses.replace(
        case,
        name=_outline(case),
        note=f"{case.api} returns {observed.status} where the documentation {says}{reason}",
        plan=case.plan or (silent and not observed.status),
    )
    fields = {"kind": "undocumented" if silent else "mismatch", "documented_status": ruling.status}
    return described(engine.codec.description, case, observed, fields | _placed(place))


def described(
    description: Description,
    case: Case,
    observed: Observed,
    fields: Mapping[str, object] | None = None,
) -> Labelled:
    bare = dataclasses.replace(case, name="", group="", note="", known=(), found_by="")
    written = writer.case_fields(description, bare)
    for key in ("name", *(EXPECTATIONS if observed.crash else ())):
        written.pop(key, None)
    call = Call(
        name=case.name,
        arguments=cut(writer.one_line(written)),
        parameters=parameters_of(written),
        note=case.note,
        api=case.api,
        status=observed.status,
        route=observed.route,
        tiling_key=observed.tiling_key if observed.tiling_key != -1 else None,
        needs=get_args(Needs)[observed.oddity],
    )
    return Labelled(case, Call.model_validate({**dict(call), **(fields or {})}), observed)


def _placed(place: Place | None) -> dict[str, object]:
    return {"place": _shown(place), **place._asdict()} if place else {}


def _shown(place: Place) -> str:
    return f"{place.function} at {PurePosixPath(place.file).name}:{place.line}"


def _outline(case: Case) -> str:
    tensors = list(dict.fromkeys(f"{t.dtype} {list(t.shape)}" for t in case.all_tensors.values()))
    nulls = [f"null {name}" for name, argument in case.args.items() if argument is None]
    return " ".join([case.api, *tensors[:_MAX_OUTLINE], *nulls])


def gain_of(goals: Goals, gain: int) -> str:
    lines, _, taken = (count.hit for count in goals.counts(gain).each())
    first = next(goals.among(gain & goals.masks["lines"] or gain & goals.scored), None)
    if first is None:
        return "fills the executor cache"
    place = f"from {PurePosixPath(first.path).name}:{first.line}"
    return f"adds {counted(lines, 'line')}, {counted(taken, 'branch', 'branches')} {place}"


def _plan(observed: Observed) -> str:
    if observed.status:
        return "refused"
    if observed.route == "none":
        return "nothing to compute"
    key = f"tiling key {observed.tiling_key}" if observed.tiling_key != -1 else "no tiling key"
    return f"{observed.route}, {key}"
