"""Calls that stay out of the suite: crashes, hangs, and statuses that the documentation lacks."""

import dataclasses
import re
import shutil
import signal
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from opcov.cases import rules
from opcov.cases.model import (
    ANY_REFUSAL,
    INVALID_PARAMETER,
    NULL_POINTER,
    SUCCESS,
    Argument,
    Scalar,
)
from opcov.search.cover import greedy_cover, union
from opcov.search.engine import Engine, Manner, Observed, Stop
from opcov.search.shrinking import Holds, bulk, shrink
from opcov.support.process import Command, capture

Kind = Literal["crash", "hang", "mismatch", "undocumented"]
_MEANINGS = {
    signal.SIGFPE: "integer division by zero",
    signal.SIGSEGV: "invalid memory access",
    signal.SIGABRT: "abort, signed overflow or an uncaught exception",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    summary: str
    observed: Observed
    signal: str | None = None
    place: str | None = None


def stops(engine: Engine, pool: Sequence[Observed]) -> list[Finding]:
    """One for each place at which the operator crashed, and one for a hang in each library."""
    found = _simplest((_site(o.stop), o) for o in pool if o.stop)

    def stops_alike(site: Hashable) -> Holds:
        return lambda variant: bool(variant.stop and _site(variant.stop) == site)

    findings: dict[str, Finding] = {}
    for site, observed in found.items():
        holds = stops_alike(site)
        (smallest,) = shrink(engine, [(observed, holds)], manner=Manner.HASTY)
        (confirmed,) = engine.replay([smallest.case])
        finding = stop_finding(engine, confirmed if holds(confirmed) else observed)
        # The compiler copies one line to several places.
        findings.setdefault(finding.summary, finding)
    return list(findings.values())


def stop_finding(engine: Engine, observed: Observed) -> Finding:
    assert observed.stop
    number, place = observed.stop.signal, _place(engine, observed.stop)
    where = f" in {place}" if place else ""
    if number == signal.SIGALRM:
        return Finding("hang", f"no return within a second{where}", observed, None, place)
    if number == 0:
        return Finding("crash", "the operator ends the process", observed)
    known = signal.Signals(number)
    summary = f"{known.name} ({_MEANINGS.get(known) or signal.strsignal(known)}){where}"
    return Finding("crash", summary, observed, known.name, place)


def disagreements(engine: Engine, pool: Sequence[Observed], wanted: int) -> list[Finding]:
    """One for each API and pair of statuses, and any more that are needed to reach `wanted`."""
    odd = [observed for observed in pool if _disagrees(engine, observed)]
    by_rule = _simplest(
        ((o.case.api, o.case.status, o.status), o) for o in odd if o.case.status != ANY_REFUSAL
    )

    def disagrees_alike(original: Observed) -> Holds:
        statuses = original.case.status, original.status
        return lambda new: (new.case.status, new.status) == statuses and _disagrees(engine, new)

    kept = shrink(engine, [(one, disagrees_alike(one)) for one in by_rule.values()])
    kept += greedy_cover(odd, wanted & ~union(kept))
    return [_disagreement(engine, observed) for observed in kept]


def _disagrees(engine: Engine, observed: Observed) -> bool:
    case = observed.case
    if observed.stop or observed.as_documented:
        return False
    if (case.status, observed.status) != (NULL_POINTER, INVALID_PARAMETER) or not case.tensors:
        return True
    # With a null and a second fault, the documentation does not say which is reported.
    api, tensor = engine.wire.description.apis[case.api], next(iter(case.tensors.values()))
    without_nulls: dict[str, Argument] = {}
    for name, parameter in api.parameters.items():
        stand_in = tensor if parameter.is_tensor else Scalar(1, tensor.dtype)
        without_nulls[name] = stand_in if case.args[name] is None else case.args[name]
    return rules.ruling(api, without_nulls).status == SUCCESS


def _disagreement(engine: Engine, observed: Observed) -> Finding:
    case = observed.case
    ruling = rules.ruling(engine.wire.description.apis[case.api], case.args)
    returned = f"{case.api} returns {observed.status}"
    reason = f" (`{ruling.field}`: {ruling.why})" if ruling.why else ""
    if ruling.status is None:
        assert observed.status is not None
        seen = dataclasses.replace(case, status=observed.status, plan=not observed.status)
        summary = f"{returned} where the documentation is silent{reason}"
        return Finding("undocumented", summary, dataclasses.replace(observed, case=seen))
    summary = f"{returned} where the documentation says {ruling.status}{reason}"
    return Finding("mismatch", summary, observed)


def _simplest(keyed: Iterable[tuple[Hashable, Observed]]) -> dict[Hashable, Observed]:
    simplest: dict[Hashable, Observed] = {}
    for key, observed in sorted(keyed, key=lambda entry: bulk(entry[1].case)):
        simplest.setdefault(key, observed)
    return simplest


def _site(stop: Stop) -> Hashable:
    return stop._replace(offset=0) if stop.signal == signal.SIGALRM else stop


def _place(engine: Engine, stop: Stop) -> str | None:
    """The innermost line of a scored file, or else the function."""
    library = engine.libraries.get(stop.library)
    if library is None or not shutil.which("addr2line"):
        return None
    lines = capture(Command(["addr2line", "-Cfi", "-e", library, hex(stop.offset)])).stdout
    frames = re.findall(r"(.*)\n(.*):(\d+|\?).*\n", lines)
    scored = tuple(f"/{path}" for path in engine.operator.scored_files)
    for function, source, line in frames:
        if source.endswith(scored):
            return (
                f"{function.partition('(')[0] or function} at {PurePosixPath(source).name}:{line}"
            )
    return next((function for function, _, _ in frames if function != "??"), None)
