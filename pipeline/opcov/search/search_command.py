"""`opcov search`"""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from opcov.ci.affected import profiles_for
from opcov.codegen.generator import chosen_cases
from opcov.records.counts import METRICS, Counts, add_up
from opcov.records.profiles import Profile
from opcov.records.settings import BUILDING, BUILTIN, Settings
from opcov.scheduling.tasks import Done, Task, run_tasks, worker_count
from opcov.search import results
from opcov.search.campaign import BUDGET, Search, search, sweep_one
from opcov.search.engine import Budget
from opcov.search.harness import open_harness
from opcov.search.results import Call, SearchResult
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, switch
from opcov.targets.kinds import ON_CPU

SHARED = (*BUILDING, "test", "cases", "timeout", "since", "output")
_SEAL = b"# Digest of the text above, by which `opcov search` tells whether it was edited: "
_FOR_MEASURE = {"repo", "soc", "artifacts", "opbase", "vendor"}
_NEEDS = {"ordinary": "", "null": ", with a null argument", "extreme": ", with an extreme size"}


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
    _show_search(found, total, settings.test)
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
    _show_sweep(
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


def _show_search(found: Search, total: Counts, test: Path | None) -> None:
    result = found.result
    console.say(f"Tried {result.candidates:,} candidates in {result.seconds:.1f} s of CPU time.")
    planned = sum(case.plan for case in found.added)
    refused = sum(bool(case.status) for case in found.added)
    what = f"{test.name} and the suite" if test else "the suite"
    console.table(
        f"Coverage of {what} on host ({result.searched.soc}, {result.searched.compiler})",
        [">Given", ">Added to run", ">To be refused", ">To plan only"]
        + [f">{label}" for label in METRICS.values()],
        [[found.given, len(found.added) - planned - refused, refused, planned, *total.each()]],
    )
    if never := [api for api, accepted in result.accepted.items() if not accepted]:
        console.warn(
            f"No call of {', '.join(never)} was accepted. A valid one in --cases, or in an "
            "example, gives the search a place to start."
        )
    for finding in result.findings:
        _show_finding(finding.name.partition(":")[0], finding, result.folder)
    if result.findings:
        reports = result.folder / results.REPORTS_FILE
        console.say(f"These are not added to the suite. Their bug reports: {reports}")
    for note in result.gone:
        console.say(f"Gone since the last search: {note}", "green")
    for fault in result.runtime_faults:
        console.note(f"A fault of the host runtime, not of the operator: {fault.note}")
        console.note(f"  {fault.arguments}")


def _show_sweep(
    searched: Mapping[str, SearchResult], others: Mapping[str, Done[SearchResult]]
) -> None:
    def accepted(*each: SearchResult) -> str:
        answers = [answer for result in each for answer in result.accepted.values()]
        return f"{sum(answers)}/{len(answers)}"

    every = list(searched.values())
    total = add_up(result.total for result in every)
    findings = sum(len(result.findings) for result in every)
    for title, result in searched.items():
        for finding in result.findings:
            _show_finding(title, finding, result.folder)
    console.table(
        "Search on host",
        ["Operator", "SoC", ">APIs accepted", ">Lines", ">Branches taken", ">Findings"],
        [
            [title, one.searched.soc, accepted(one), *one.total.each()[::2], len(one.findings)]
            for title, one in searched.items()
        ],
        totals=[[f"{len(every)} operators", "", accepted(*every), *total.each()[::2], findings]],
    )
    if idle := [title for title, one in others.items() if one.idle]:
        console.say(f"{len(idle)} operators have no API to call: {', '.join(idle)}", "dim")
    for title, one in others.items():
        if not one.idle:
            console.say(f"{title} could not be searched. {one.problem}", "red")


def _show_finding(title: str, finding: Call, folder: Path) -> None:
    style = "yellow" if finding.kind in ("mismatch", "undocumented") else "red"
    needs = _NEEDS[finding.needs] if style == "red" else ""
    console.say(f"{title} ({finding.kind}{needs}): {finding.note}", style)
    console.say(f"  {finding.arguments}")
    console.say(f"  {folder / str(finding.reproducer)}", "dim")
