"""`opcov search`"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from opcov.ci.affected import profiles_for
from opcov.codegen.generator import chosen_cases
from opcov.records.counts import METRICS, Counts, add_up
from opcov.records.profiles import Profile
from opcov.records.settings import BUILDING, BUILTIN, Settings
from opcov.scheduling.tasks import Done, Task, run_tasks, worker_count
from opcov.search import results
from opcov.search.campaign import Search, search, sweep_one
from opcov.search.engine import BUDGET, Budget
from opcov.search.harness import open_harness
from opcov.search.results import Call, Launches, SearchResult
from opcov.stages.invocation import Invocation, Outcome
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, switch
from opcov.support.owned import Ledger
from opcov.support.text import counted
from opcov.targets.kinds import ON_CPU

SHARED = (*BUILDING, "test", "cases", "timeout", "since", "output", "golden_python")
_SEAL = b"# Digest of the text above, by which `opcov search` tells whether it was edited: "
_FOR_MEASURE = ("artifacts", "golden_python", "opbase", "repo", "soc", "vendor")
_SUITE_FILES = (results.CASES_FILE, results.ROWS_FILE)
_MORE_COLUMNS = (">Tiling by rows", ">Kernel lines", ">Findings", ">Causes")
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
        total = harness.goals.counts(found.reached)
    result, op = found.result, settings.op[0] if "op" in call.typed else None
    measure = partial(call.suggested, "measure", *_FOR_MEASURE, op=op)
    # Rows have a default chip of their own.
    measure_rows = partial(measure, soc=result.searched.soc, suite="st")

    def reproduction(finding: Call) -> str:
        file, sanitize = result.folder / str(finding.reproducer), finding.kind == "sanitizer"
        if finding.row:
            return measure_rows(cases=file, sanitize=sanitize)
        return measure(test=file, sanitize=sanitize)

    _show_search(found, total, settings.test)
    _show_findings(result, reproduction)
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
    return Outcome(_data(result, output, rows) | counts | {"total": total.model_dump()})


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
        _data(one.value, *(_stored(one.value, name) for name in _SUITE_FILES))
        if one.value
        else {"operator": profile.name, "problems": [one.problem]}
        for profile, one in rows
    ]
    findings = [finding for operator in operators for finding in operator.get("findings", ())]
    complete = all(one.value or one.idle for one in done)
    return Outcome(
        {"target": "host", "operators": operators, "findings": findings}, complete=complete
    )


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


def _show_search(found: Search, total: Counts, test: Path | None) -> None:
    result, launches = found.result, found.result.launches
    tried = result.candidates + (launches.candidates if launches and found.cases_yaml else 0)
    console.say(f"Tried {tried:,} candidates in {result.seconds:.1f} s of CPU time.")
    where = f"on host ({result.searched.soc}, {result.searched.compiler})"
    metrics = [f">{label}" for label in METRICS.values()]
    if found.cases_yaml:
        planned = sum(case.plan for case in found.added)
        refused = sum(bool(case.status) for case in found.added)
        console.table(
            f"Coverage of {f'{test.name} and the suite' if test else 'the suite'} {where}",
            [">Given", ">Added to run", ">To be refused", ">To plan only", *metrics],
            [[found.given, len(found.added) - planned - refused, refused, planned, *total.each()]],
        )
    if never := [api for api, accepted in result.accepted.items() if not accepted]:
        console.warn(
            f"No call of {', '.join(never)} was accepted. A valid one in --cases, or in an "
            "example, gives the search a place to start."
        )
    if launches:
        parts = {"Shape inference and tiling": launches.total, "Kernel": launches.kernel_total}
        console.table(
            f"Coverage of {counted(launches.kept, 'kernel row')} {where}",
            ["Code", *metrics],
            [[name, *counts.each()] for name, counts in parts.items() if counts],
        )
        _show_launches(launches)


def _show_launches(launches: Launches) -> None:
    if never := [name for name, accepted in launches.accepted.items() if not accepted]:
        console.warn(
            f"No launch of {', '.join(never)} was accepted. A valid row in tests/st, or a tiling "
            "test, gives the search a place to start."
        )
    if launches.kernel_runs:
        left = counted(launches.kernels_passed_over, "further pair")
        more = f" {left} of dtypes and key did not run; a longer search compiles more."
        console.say(
            f"The kernel ran {counted(launches.kernel_runs, 'time')}, compiled in "
            f"{counted(launches.kernels_compiled, 'form')}."
            + (more if launches.kernels_passed_over else "")
        )
    for explanation in launches.explanations:
        console.note(explanation)


def _show_findings(result: SearchResult, reproduction: Callable[[Call], str]) -> None:
    for finding in result.findings:
        _show_finding(finding.name.partition(":")[0], finding, reproduction(finding))
    if result.findings:
        console.say(
            f"{_by_cause(result.findings)} They are not added to the suite. "
            f"Their bug reports: {result.folder / results.REPORTS_FILE}"
        )
    if result.apart:
        console.say("Listed apart, since their launches may not be valid", "bold")
    for one in result.apart:
        console.say(f"{one.name.partition(':')[0]} ({one.kind}): {one.note}")
        console.say(f"  {one.arguments}\n  But {one.doubt}.\n  {reproduction(one)}", "dim")
    for note in result.gone:
        console.say(f"Gone since the last search: {note}", "green")
    for fault in result.runtime_faults:
        console.note(f"A fault of the host runtime, not of the operator: {fault.note}")
        console.note(f"  {fault.arguments}")


def _by_cause(findings: Sequence[Call]) -> str:
    causes, valid = ({x.cause for x in findings if x.valid or every} for every in (True, False))
    found = f"{counted(len(findings), 'finding')} from about {counted(len(causes), 'cause')}"
    return f"{found}, {len(valid)} with a valid call."


def _show_sweep(
    searched: Mapping[str, SearchResult], others: Mapping[str, Done[SearchResult]]
) -> None:
    def figures(*each: SearchResult) -> list[object]:
        answers = [answer for result in each for answer in result.accepted.values()]
        launches = [result.launches for result in each if result.launches]
        host = [one.total for one in launches]
        kernels = [one.kernel_total for one in launches if one.kernel_total]
        return [
            f"{sum(answers)}/{len(answers)}",
            *add_up(result.total for result in each).each()[::2],
            *(add_up(parts).lines if parts else "-" for parts in (host, kernels)),
            sum(len(result.findings) for result in each),
            sum(len({one.cause for one in result.findings}) for result in each),
        ]

    every = list(searched.values())
    for title, result in searched.items():
        for finding in result.findings:
            _show_finding(title, finding, str(result.folder / str(finding.reproducer)))
    console.table(
        "Search on host",
        ["Operator", "SoC", ">APIs accepted", ">Lines", ">Branches taken", *_MORE_COLUMNS],
        [[title, one.searched.soc, *figures(one)] for title, one in searched.items()],
        totals=[[f"{len(every)} operators", "", *figures(*every)]],
    )
    if idle := [title for title, one in others.items() if one.idle]:
        console.say(
            f"{len(idle)} operators have no API or OpDef to search: {', '.join(idle)}", "dim"
        )
    for title, one in others.items():
        if not one.idle:
            console.say(f"{title} could not be searched. {one.problem}", "red")


def _show_finding(title: str, finding: Call, reproduction: str) -> None:
    style = "yellow" if finding.kind in ("mismatch", "undocumented") else "red"
    needs = _NEEDS[finding.needs] if style == "red" else ""
    console.say(f"{title} ({finding.kind}{needs}): {finding.note}", style)
    console.say(f"  {finding.arguments}")
    console.say(f"  {reproduction}", "dim")
