"""`opcov doctor`"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from opcov.coverage.counter_files import GccVersion
from opcov.coverage.counting import find_gcov
from opcov.projects.kinds import named_checkout
from opcov.records.settings import WHERE, TargetName
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.job import chosen_target
from opcov.support import console
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TARGETS
from opcov.targets.machine import CONTEST_GCC
from opcov.targets.target import Target

SHARED = (*WHERE, "suite")


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    """What was found, or how to get it."""
    required: bool = True


def main(call: Invocation) -> Outcome:
    findings = examine(
        named_checkout(call.settings), unit_tests=call.settings.suite in ("unit", "all")
    )
    ready = {
        target: all(check.ok or not check.required for check in checks)
        for target, checks in findings.items()
    }
    for target, checks in findings.items():
        console.table(
            f"{target}: {'ready' if ready[target] else 'not ready'}",
            ["Needs", "State", "Found, or what to do"],
            [[check.name, _state(check), check.detail] for check in checks],
        )
    chosen = chosen_target(call.settings, call.profiles()[0])
    console.say(f"The target here is {chosen}, which is {'' if ready[chosen] else 'not '}ready.")
    targets = {
        target: {"ready": ready[target], "checks": [vars(check) for check in checks]}
        for target, checks in findings.items()
    }
    return Outcome({"target": chosen, "targets": targets}, ok=ready[chosen])


def examine(checkout: Path | None, *, unit_tests: bool = False) -> dict[TargetName, list[Check]]:
    return {
        name: [
            *(_check(need, probe) for need, probe in target.needs(checkout).items()),
            _check("g++ and gcov", partial(_compiler, target)),
            *(
                _check(f"{need} (unit tests)", probe, required=unit_tests)
                for need, probe in target.unit_needs(checkout).items()
            ),
        ]
        for name, target in TARGETS.items()
    }


def _check(name: str, probe: Callable[[], str], *, required: bool = True) -> Check:
    try:
        return Check(name, True, probe(), required)
    except OpcovError as error:
        return Check(name, False, f"{error.cause} {error.next_step}".strip(), required)


def _compiler(target: type[Target]) -> str:
    compiler, release = target.gcc()
    version = GccVersion(*release)
    shift = f"; totals differ a little from those of GCC {CONTEST_GCC}"
    matches = version.major == CONTEST_GCC
    return f"{version}: {compiler}, {find_gcov(version)}{'' if matches else shift}"


def _state(check: Check) -> str:
    return "ok" if check.ok else "MISSING" if check.required else "optional"
