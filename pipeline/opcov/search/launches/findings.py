"""The findings of launches: whether one is valid, its smallest launch, and whether it recurs."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import cast

from opcov.cases.kernel_rows import ANY_ENDING
from opcov.records.findings import Finding
from opcov.search import labels
from opcov.search.candidates import Candidate
from opcov.search.cover import price_of
from opcov.search.engine import Observed, ShrinkTask
from opcov.search.goals import bits
from opcov.search.harness import Harness
from opcov.search.launches.api import ApiLaunches
from opcov.search.launches.codec import LaunchEngine
from opcov.search.launches.kernels import Kernels, Ran
from opcov.search.launches.model import PLAIN_FORMATS, Cells, Launch, meaning
from opcov.search.results import HOST_KINDS, Call, FindingKind
from opcov.search.triage import Fault, fails_again
from opcov.support.iterables import by_key

_JUDGED_LAUNCHES = 6
_SHARES_OF_BOUNDARIES = (0, 0.05, 0.1, 0.1, 0.25, 0.5)
_MOST_SHRUNK = 16
_SECONDS_TO_CONFIRM = 30
_NO_API_CALL = "no call of the API was found that makes this launch"
_NOT_INFERRED = "no shape inference gives its outputs' shapes"


@dataclass(frozen=True)
class Sighting:
    observed: Observed
    ran: Ran
    finding: Finding
    doubt: str = ""


@dataclass(frozen=True)
class Validity:
    """Each doubt is a reason why a launch may be one that no caller is allowed to make."""

    launcher: LaunchEngine
    api: ApiLaunches | None
    known: Sequence[Launch]
    """Those of the operator's own tests."""

    def of_crash(self, fault: Fault) -> str:
        launch, api = self.launcher.launch(fault.observed), self._guard(fault.observed)
        if api:
            return "" if api.crashes_with(fault.observed) else _NO_API_CALL
        if fault.crash.in_tiling and launch.is_empty:
            return "a caller may skip the tiling of a launch whose outputs are empty"
        return _NOT_INFERRED if fault.crash.guessed else _format_doubt(launch)

    def of_sighting(self, one: Sighting) -> str:
        launch, api = self.launcher.launch(one.observed), self._guard(one.observed)
        kind = one.finding.kind
        if kind in HOST_KINDS:
            return "a device may not stop where `host` does"
        if "does not compile" in one.finding.message:
            return "g++ stands in for the kernel's compiler"
        if api and not api.makes(one.observed):
            return _NO_API_CALL
        if api and kind in ("unwritten", "values") and not api.starts_with(one.observed):
            return "the API may have prepared the output in an earlier launch"
        if not api and not one.observed.inferred:
            return _NOT_INFERRED
        by_shapes = "" if api else _format_doubt(launch) or self._ignored_shape(one.observed)
        return by_shapes or ("" if one.ran.result.verified else _data_doubt(launch, kind))

    def _guard(self, observed: Observed) -> ApiLaunches | None:
        op_type = self.launcher.codec.op_defs[observed.candidate.api].type
        return self.api if self.api and self.api.guards(op_type) else None

    def _ignored_shape(self, observed: Observed) -> str:
        """Host code that never looks at a shape has not accepted it."""
        launch, slots = self.launcher.launch(observed), observed.candidate.arguments
        first = next((group[0] for group in launch.inputs if group), None)
        lead = first.shape if first and first.values is None else None
        usual = single_numbers(self.known)
        odd = [
            (at, slot)
            for at, slot in enumerate(slots)
            if slot.kind == "tensor" and not slot.null and slot.parameter < len(launch.inputs)
            if slot.shape != lead and (slot.parameter, slot.shape) not in usual
        ]
        if not odd:
            return ""
        changed = [
            observed.candidate.replace(
                arguments=(*slots[:at], one.replace(shape=_longer(one.shape)), *slots[at + 1 :])
            )
            for at, one in odd
        ]
        # Unset fields of tiling data may hold addresses, which are the same only within one replay.
        unchanged, *others = self.launcher.replay([observed.candidate, *changed])
        for (_, slot), other in zip(odd, others, strict=True):
            if other.status == 0 and other.tiling_digest == unchanged.tiling_digest:
                return f"host code ignores the shape of {launch.op_def.inputs[slot.parameter].name}"
        return ""


def single_numbers(launches: Sequence[Launch]) -> set[tuple[int, tuple[int, ...]]]:
    """The place and shapes of each input that never has more than one element."""
    given = [(at, one) for x in launches for at, group in enumerate(x.inputs) for one in group]
    larger = {at for at, one in given if one.count > 1}
    return {(at, one.shape) for at, one in given if one.count and at not in larger}


def _longer(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(length + 1 for length in shape or (1,))


def _format_doubt(launch: Launch) -> str:
    blocked = next((t.format for t in launch.tensors if t.format not in ("ND", *PLAIN_FORMATS)), "")
    return blocked and f"its shapes may not be ones that {blocked} can have"


def _data_doubt(launch: Launch, kind: str) -> str:
    """Indices are all 0, which is in range, but repeats."""
    for one, group in launch.named_inputs():
        if not group or group[0].values is not None or kind in ("launch", "sync"):
            continue
        if meaning(one) == "sizes":
            return f"the data of {one.name} may not fit the shapes"
        if meaning(one) == "indices" and any(not tensor.count for tensor in launch.tensors):
            return f"no value of {one.name} is in range of an empty tensor"
        if meaning(one) == "indices" and kind in ("race", "values", "unwritten"):
            return f"the values of {one.name} repeat"
    return ""


def of_crashes(faults: Sequence[Fault], validity: Validity) -> Iterator[Call]:
    for fault in faults:
        launch = validity.launcher.launch(fault.observed)
        row = launch.row(status=ANY_ENDING)
        call = _call(launch, row, fault.observed).replace(**labels.fault_fields(fault))
        yield call.replace(doubt=validity.of_crash(fault))


def of_kernels(
    runs: Sequence[tuple[Observed, Ran]], kernels: Kernels, validity: Validity
) -> Iterator[Call]:
    """One for each place, on the smallest valid launch that shows it with plain data."""
    launcher = validity.launcher
    first = _best([one for pair in runs for one in _sightings(*pair)], validity)
    valid = [one for one in first.values() if not one.doubt]
    tasks = [task for one in valid[:_MOST_SHRUNK] for task in _shrinking(one.observed, launcher)]
    smaller = [x for x in launcher.replay(list(dict.fromkeys(launcher.shrink(tasks)))) if x.variant]
    tried = {x.candidate: x for x in (*(one.observed for one in valid), *smaller)}.values()
    ran = kernels.run([launcher.launch(one).row() for one in tried], _SECONDS_TO_CONFIRM)
    again = [one for pair in zip(tried, ran, strict=False) for one in _sightings(*pair)]
    # The first launch has been judged, and must not be crowded out by smaller, invalid ones.
    second = _best([one for one in again if one.finding.signature in first], validity)
    for signature, one in first.items():
        chosen = one
        if not one.doubt:
            same = (
                x for x in again if (x.observed, x.finding.signature) == (one.observed, signature)
            )
            unsure = replace(one, doubt="it does not show with plain, positive data")
            best = second.get(signature)
            chosen = best if best and not best.doubt else next(same, unsure)
        yield _labelled(launcher.launch(chosen.observed), chosen)


def _sightings(observed: Observed, ran: Ran) -> Iterator[Sighting]:
    findings = [one for one in ran.result.findings if not one.called]
    if ran.result.stopped and not findings:
        message, kernel = ran.result.detail.removesuffix("."), ran.row["op_name"]
        findings.append(Finding(kind="crash", kernel=kernel, message=message))
    # Each of the others spoils values too. Not so a missing flag, since `host` keeps the order.
    spoilt = any(one.kind not in ("values", "sync") for one in findings)
    yield from (Sighting(observed, ran, x) for x in findings if not (spoilt and x.kind == "values"))


def _best(sightings: Sequence[Sighting], validity: Validity) -> dict[str, Sighting]:
    """By signature, the cheapest one with no doubt, or else the cheapest."""
    api, ordered = validity.api, sorted(sightings, key=lambda one: _cost(one.observed))
    groups = by_key((one.finding.signature, one) for one in ordered)
    if api:
        api.ask_for([one.observed for one in ordered])
    best = {}
    for signature, group in groups.items():
        made = [one for one in group if api and api.makes(one.observed)]
        step = len(group) // _JUDGED_LAUNCHES + 1
        for one in (*made[:_JUDGED_LAUNCHES], *group[::step]):
            judged = replace(one, doubt=validity.of_sighting(one))
            if signature not in best or not judged.doubt:
                best[signature] = judged
            if not judged.doubt:
                break
    return best


def _cost(observed: Observed) -> tuple[int, int, float]:
    return observed.quirks, observed.elements, price_of(observed)


def _shrinking(observed: Observed, launcher: LaunchEngine) -> Iterator[ShrinkTask]:
    """A launch is too slow to try each step, so tiling keeps some of the boundaries instead."""
    first = len(launcher.goals.each)
    boundaries, draws = [bit for bit in bits(observed.goals) if bit >= first], random.Random(0)
    for share in _SHARES_OF_BOUNDARIES:
        kept = draws.sample(boundaries, round(share * len(boundaries)))
        yield ShrinkTask(observed.candidate, goals=kept, variant=observed.variant)


def _labelled(launch: Launch, one: Sighting) -> Call:
    found, other = one.finding, one.finding.other
    place = f"{PurePosixPath(found.file).name}:{found.line}" if found.file else None
    note = found.message + (f", in {found.call}" if found.call else "")
    note += f" at {place}" if place else ""
    if other and other.file:
        note += f"; the other access is at {PurePosixPath(other.file).name}:{other.line}"
    return _call(launch, one.ran.row, one.observed).replace(
        kind=cast(FindingKind, found.kind),
        check=found.kind,
        note=note,
        place=place,
        file=found.file,
        line=found.line,
        function=found.call or None,
        signature=found.signature,
        valid=True,
        doubt=one.doubt,
    )


def _call(launch: Launch, row: Cells, observed: Observed) -> Call:
    return Call(
        name=row["testcase_name"],
        arguments=labels.cut(str(launch)),
        parameters=None,
        row=row,
        api=launch.op_def.type,
        route="aicore",
        tiling_key=observed.tiling_key % 2**64 if observed.tiling_key != -1 else None,
    )


def candidate_of(call: Call, launcher: LaunchEngine) -> Candidate | None:
    """None if the finding's row no longer fits the OpDef."""
    with contextlib.suppress(ValueError):
        return launcher.codec.encode(Launch.of_row(call.row or {}, launcher.codec.op_defs))
    return None


def recurring(harness: Harness, calls: Sequence[Call]) -> list[bool]:
    """Whether each of these findings of launches shows in this build, which may be another's."""
    launcher = harness.launcher
    if launcher is None or not calls:
        return [False] * len(calls)
    kernels = Kernels(harness.ws, launcher)
    rows = {one.row["testcase_name"]: one.row for one in calls if one.row and one.signature}
    ran = kernels.run(list(rows.values()) if kernels else [], _SECONDS_TO_CONFIRM * len(rows))
    results = {one.row["testcase_name"]: one.result for one in ran}

    def recurs(call: Call) -> bool:
        if not call.signature:
            engines = filter(None, [launcher, harness.sanitized_launcher])
            candidate = candidate_of(call, launcher)
            return bool(candidate and fails_again(candidate, call.check or "", *engines))
        result = results.get((call.row or {})["testcase_name"])
        kinds = [one.kind for one in result.findings] if result else []
        return call.kind in kinds or bool(result and result.stopped and call.kind in HOST_KINDS)

    return list(map(recurs, calls))
