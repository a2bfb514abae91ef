"""`opcov search`"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from opcov.checkout.changes import Changes
from opcov.ci.affected import changes_for, scope_of
from opcov.codegen.generator import chosen_cases
from opcov.records.profiles import Profile
from opcov.records.settings import BUILDING, BUILTIN
from opcov.search import display, results
from opcov.search.campaign import search
from opcov.search.engine import BUDGET, Budget
from opcov.search.gate import Gate
from opcov.search.harness import open_harness
from opcov.search.results import Call, SearchResult
from opcov.search.sweeping import Searched, planned, reproduction, sweep
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, switch
from opcov.support.owned import Ledger
from opcov.targets.kinds import ON_CPU

SHARED = (*BUILDING, "test", "cases", "timeout", "since", "reports", "output", "golden_python")
_SEAL = b"# Digest of the text above, by which `opcov search` tells whether it was edited: "
_SUITE_FILES = (results.CASES_FILE, results.ROWS_FILE)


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
    settings, changes = call.settings, changes_for(call.settings)
    reports = _reports_folder(call)
    scope = scope_of(settings, changes)
    if len(scope.profiles) == 1 and not settings.sweeping:
        searched, data = _one(call, scope.profiles[0], budget, changes)
        every = [searched]
    else:
        if typed := sorted(call.typed & {"test", "cases", "output"} if call.alone else ()):
            raise OpcovError(f"--{typed[0]} belongs to one operator.", "Name that one with --op.")
        every = sweep(settings, planned(settings, scope, changes), budget, changes, console)
        data = _many(call, every)
    if reports:
        from opcov.search.gate_reports import write_folder

        data["report_files"] = write_folder(reports, every, changes, console)
        console.say(f"Reports, starting with this summary: {data['report_files']['summary']}")
    if changes:
        display.show_verdict(every, changes)
    new = any(finding.new for one in every if one.result for finding in one.result.findings)
    return Outcome(data, ok=not new, complete=all(one.result or one.idle for one in every))


def _reports_folder(call: Invocation[Options]) -> Path | None:
    if not (named := call.settings.reports):
        return None
    from opcov.search.gate_reports import folder_for  # It is slow to import.

    # In opcov.yaml and under nox, the same folder is meant for `measure` too.
    return folder_for(named if call.alone and "reports" in call.typed else named / "search")


def _command(call: Invocation[Options], searched: Searched, finding: Call) -> str:
    return call.suggested("measure", **reproduction(searched, finding))


def _one(
    call: Invocation[Options], profile: Profile, budget: Budget, changes: Changes | None
) -> tuple[Searched, dict[str, Any]]:
    settings, force = call.settings, call.options.force
    destination = call.output(".yaml", ".yml") or call.path(f"search_{profile.name}.yaml")
    _check_destination(destination, force=force)
    given = chosen_cases(settings, profile, console).cases if settings.cases else ()
    with open_harness(settings, profile, console) as harness:
        covered = harness.covered_by(settings.test) if settings.test else None
        gate = Gate(settings, changes) if changes else None
        found = search(harness, budget, given, covered, gate=gate)
        total = harness.goals.counts(found.reached)
    result, searched = found.result, Searched(profile, result=found.result)
    measure = partial(call.suggested, "measure")
    # Rows have a default chip of their own.
    measure_rows = partial(measure, soc=result.searched.soc, suite="st")
    display.show_search(found, total, settings.test)
    display.show_findings(searched, partial(_command, call))
    output = destination if found.cases_yaml else None
    if found.cases_yaml:
        # Going on from its own earlier output, a search still holds nothing of the user's.
        own = set(settings.cases) <= ({BUILTIN} if force else {BUILTIN, destination})
        _check_destination(destination, force=force)  # It may have been edited meanwhile.
        text = found.cases_yaml.encode()
        storage.write_atomically(destination, storage.sealed(text, _SEAL) if own else text)
        command = measure(test=settings.test, cases=destination)
        console.say(f"Wrote {destination}. `{command}` runs it.")
    rows = destination.with_suffix(".csv") if found.rows_csv else None
    if rows:
        try:
            Ledger(settings.artifacts).write(rows, found.rows_csv, force=force)
        except OpcovError as error:
            console.warn(f"{error.cause} It was left as it is.")
            rows = result.folder / results.ROWS_FILE
        console.say(f"Wrote {rows}. `{measure_rows(cases=rows)}` runs it.")
    counts = {"cases": found.given + len(found.added), "added": len(found.added)}
    return searched, _data(result, output, rows) | counts | {"total": total.model_dump()}


def _many(call: Invocation[Options], every: Sequence[Searched]) -> dict[str, Any]:
    if every:
        display.show_sweep(every, partial(_command, call))
    else:
        console.say("No operator is affected, so there is nothing to search.")
    operators = [
        _data(one.result, *(_stored(one.result, name) for name in _SUITE_FILES))
        if one.result
        else {"operator": one.profile.name, "problems": [one.problem]}
        for one in every
    ]
    findings = [finding for operator in operators for finding in operator.get("findings", ())]
    return {"target": "host", "operators": operators, "findings": findings}


def _stored(result: SearchResult, name: str) -> Path | None:
    return result.folder / name if (result.folder / name).exists() else None


def _data(result: SearchResult, cases: Path | None, rows: Path | None) -> dict[str, Any]:
    def listed(calls: Sequence[Call]) -> list[dict[str, Any]]:
        return [
            one.model_dump(exclude={"goals"}) | {"reproducer": result.folder / str(one.reproducer)}
            for one in calls
        ]

    return {
        "target": "host",
        "operator": result.searched.operator,
        "soc": result.searched.soc,
        "output": cases or rows,
        "rows": rows,
        **result.model_dump(include={"seed", "candidates", "seconds", "total", "accepted", "gone"}),
        "files": {path: counts.model_dump() for path, counts in result.counts.items()},
        "launches": result.launches and result.launches.model_dump(),
        "findings": listed(result.findings),
        "findings_file": _stored(result, results.FINDINGS_FILE),
        "apart": listed(result.apart),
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
