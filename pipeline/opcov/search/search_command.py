"""`opcov search`"""

import os
import shlex
from pathlib import Path
from typing import Any

from opcov.ci.affected import profiles_for
from opcov.codegen.generator import chosen_cases
from opcov.records.profiles import Profile
from opcov.records.settings import BUILDING, BUILTIN, Settings
from opcov.scheduling.tasks import Task, run_tasks, worker_count
from opcov.search import display, results
from opcov.search.campaign import BUDGET, search, sweep_one
from opcov.search.engine import Budget
from opcov.search.harness import open_harness
from opcov.search.results import SearchResult
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, switch
from opcov.targets.kinds import ON_CPU

SHARED = (*BUILDING, "test", "cases", "timeout", "since", "output")
_SEAL = b"# Digest of the text above, by which `opcov search` tells whether it was edited: "
_FOR_MEASURE = {"repo", "soc", "artifacts", "opbase", "vendor"}


class Options(options.Options):
    seed: int = option(BUDGET.seed, "N", "random seed", ge=0, lt=2**62)
    candidates: int = option(BUDGET.candidates, "N", "how many calls to try", gt=0, lt=2**62)
    seconds: float = option(BUDGET.seconds, "N", "CPU time to search each operator", gt=0, lt=1e9)
    force: bool = switch("replace a file that opcov did not generate")


def main(call: Invocation[Options]) -> Outcome:
    budget = Budget(call.options.seed, call.options.candidates, call.options.seconds)
    if call.settings.target not in (None, ON_CPU):
        console.warn(
            f"`search` runs on {ON_CPU}, not on {call.settings.target}. To run the cases that it "
            "finds there, give their file to `measure --cases`."
        )
    profiles = profiles_for(call.settings)
    if len(profiles) == 1 and not call.settings.sweeping:
        return _one(call, profiles[0], budget)
    if typed := sorted(call.typed & {"test", "cases", "output"} if call.alone else ()):
        raise OpcovError(f"--{typed[0]} belongs to one operator.", "Name that one with --op.")
    return _many(call.settings, profiles, budget)


def _one(call: Invocation[Options], profile: Profile, budget: Budget) -> Outcome:
    settings, force = call.settings, call.options.force
    destination = call.output(".yaml", ".yml") or call.path(f"search_{profile.name}.yaml")
    _check_destination(destination, force=force)
    given = chosen_cases(settings, profile, console).cases if settings.cases else ()
    with open_harness(settings, profile, console) as harness:
        covered = harness.covered_by(settings.test) if settings.test else None
        found = search(harness, budget, given, covered)
        total = harness.engine.goals.counts(found.reached)
    display.show_search(found, total, settings.test)
    # Going on from its own earlier output, a search still holds nothing of the user's.
    own = set(settings.cases) <= ({BUILTIN} if force else {BUILTIN, destination})
    _check_destination(destination, force=force)  # It may have been edited meanwhile.
    text = found.cases_yaml.encode()
    storage.write_atomically(destination, storage.sealed(text, _SEAL) if own else text)
    flags = {name: getattr(settings, name) for name in sorted(_FOR_MEASURE & call.typed)}
    flags |= {
        "op": settings.op[0] if "op" in call.typed else None,
        "test": settings.test,
        "cases": destination,
    }
    words = ["opcov", "measure"]
    for name, value in flags.items():
        shown = os.path.relpath(value, settings.folder) if isinstance(value, Path) else value
        words += [f"--{name}", shown] if value else []
    console.say(f"Wrote {destination}. `{shlex.join(words)}` runs it.")
    counts = {"cases": found.given + len(found.added), "added": len(found.added)}
    return Outcome(_data(found.result, destination) | counts | {"total": total.model_dump()})


def _many(settings: Settings, profiles: list[Profile], budget: Budget) -> Outcome:
    if not profiles:
        console.say("No operator is affected, so there is nothing to search.")
        return Outcome({"target": "host", "operators": [], "findings": []})
    each = settings.replace(test=None, cases=(), jobs=1)
    tasks = [Task(profile.directory, sweep_one, (each, profile, budget)) for profile in profiles]
    done = sorted(run_tasks(tasks, worker_count(settings.jobs), console), key=lambda one: one.index)
    rows = [(profiles[one.index], one) for one in done]
    display.show_sweep(
        {profile.directory: one.value for profile, one in rows if one.value},
        {profile.directory: one for profile, one in rows if not one.value},
    )
    operators = [
        _data(one.value, one.value.folder / results.CASES_FILE)
        if one.value
        else {"operator": profile.name, "problems": [one.problem]}
        for profile, one in rows
    ]
    findings = [finding for operator in operators for finding in operator.get("findings", ())]
    complete = all(one.value or one.idle for one in done)
    return Outcome(
        {"target": "host", "operators": operators, "findings": findings}, complete=complete
    )


def _data(result: SearchResult, cases: Path) -> dict[str, Any]:
    folder = result.folder
    findings = [
        finding.model_dump(exclude={"goals"}) | {"reproducer": folder / str(finding.reproducer)}
        for finding in result.findings
    ]
    return {
        "target": "host",
        "operator": result.searched.operator,
        "soc": result.searched.soc,
        "output": cases,
        **result.model_dump(include={"seed", "candidates", "seconds", "total", "accepted", "gone"}),
        "files": {path: counts.model_dump() for path, counts in result.counts.items()},
        "findings": findings,
        "findings_file": folder / results.FINDINGS_FILE if findings else None,
        "runtime_faults": [one.model_dump(exclude={"goals"}) for one in result.runtime_faults],
    }


def _check_destination(path: Path, *, force: bool) -> None:
    if path.suffix.lower() not in (".yaml", ".yml") or path.is_dir():
        raise OpcovError(f"`search` writes a YAML case file, not {path}.", "End --output in .yaml.")
    present = storage.read_bytes(path) if path.exists() and not force else b""
    if present.strip() and not storage.is_sealed(present, _SEAL):
        raise OpcovError(
            f"{path} exists, and may hold work of yours.",
            "Choose another --output, or replace it with --force.",
        )
