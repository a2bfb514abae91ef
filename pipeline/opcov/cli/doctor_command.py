"""`opcov doctor`"""

from opcov.cli.checkup import Check, examine
from opcov.projects.locate import named_checkout
from opcov.records.settings import WHERE
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.selection import chosen_target
from opcov.support import console

SHARED = (*WHERE, "suite")


def main(call: Invocation) -> Outcome:
    findings = examine(named_checkout(call.settings), unit_tests=call.settings.suite != "system")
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


def _state(check: Check) -> str:
    return "ok" if check.ok else "MISSING" if check.required else "optional"
