"""`opcov search`"""

import argparse

from opcov.cases.generator import chosen_suite
from opcov.records.counts import METRICS
from opcov.records.settings import BUILTIN
from opcov.search import output, results
from opcov.search.campaign import Search, prepare, search
from opcov.search.engine import Budget, Progress
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.workspace import open_workspace
from opcov.support import console
from opcov.support.errors import OpcovError

CANDIDATES = 500_000
SECONDS = 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="random seed (default: 0)")
    parser.add_argument(
        "--candidates",
        metavar="N",
        type=int,
        default=CANDIDATES,
        help=f"how many calls to try (default: {CANDIDATES:,})",
    )
    parser.add_argument(
        "--seconds",
        metavar="N",
        type=float,
        default=SECONDS,
        help=f"stop trying after this long (default: {SECONDS})",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace a file that opcov did not generate"
    )


def main(call: Invocation) -> Outcome:
    settings, profile, force = call.settings, call.profile(), call.args.force
    budget = _budget(call.args)
    destination = settings.output or call.path(f"search_{profile.name}.yaml")
    output.check_destination(destination, force=force)
    given = chosen_suite(settings, profile).cases if settings.cases else ()
    if settings.test:
        console.note(
            f"`search` extends case files only, so it does not count {settings.test.name}."
        )
    on_host = settings.model_copy(update={"target": "host", "fault": None})
    with open_workspace(on_host, profile, side_job=True) as ws:
        engine = prepare(ws)
        with console.progress(f"Searching {profile.name} on host, seed {budget.seed}") as update:
            best = 0

            def show(progress: Progress) -> None:
                nonlocal best
                lines, _, taken = engine.goals.counts(progress.reached).each()
                text = (
                    f"{progress.seconds:5.1f} s, {progress.candidates:,} candidates: "
                    f"{lines.hit} lines, {taken.hit} branches taken"
                )
                update(text)
                if lines.hit > best:
                    console.note(text)
                best = lines.hit

            found = search(ws, engine, budget, given, show)
    _show(found, budget, len(given), ws.sample)
    own = settings.cases in (None, BUILTIN)
    output.write_cases(destination, found.cases_yaml, replaceable=own, force=force)
    console.say(f"Wrote {destination}. `opcov measure --cases {destination.name}` runs it.")
    result = found.result
    return Outcome(
        {
            "target": "host",
            "operator": profile.name,
            "output": destination,
            "cases": len(given) + len(found.added),
            "added": len(found.added),
            **result.model_dump(include={"seed", "candidates", "seconds", "total"}),
            "findings": [finding.model_dump() for finding in result.findings],
            "findings_file": found.folder / results.FINDINGS_FILE if result.findings else None,
        }
    )


def _budget(args: argparse.Namespace) -> Budget:
    if not (0 <= args.seed < 2**63 and 0 < args.candidates < 2**63 and 0 < args.seconds < 1e9):
        raise OpcovError(
            "--seed, --candidates or --seconds is out of range.",
            "Give a seed of 0 or more, and a positive number of candidates and of seconds.",
        )
    return Budget(args.seed, args.candidates, args.seconds)


def _show(found: Search, budget: Budget, given: int, sample: bool) -> None:
    result = found.result
    console.say(f"Tried {result.candidates:,} candidates in {result.seconds:.1f} s.")
    if result.candidates < budget.candidates:
        console.say(
            f"Time ran out; --candidates {result.candidates} repeats this search.", "yellow"
        )
    planned = sum(case.plan for case in found.added)
    refused = sum(bool(case.status) for case in found.added)
    labels = [result.searched.soc, result.searched.compiler, *(["sample tree"] if sample else [])]
    console.table(
        f"Coverage of the suite on host ({', '.join(labels)})",
        [">Given", ">Added to verify", ">To be refused", ">To plan only"]
        + [f">{label}" for label in METRICS.values()],
        [[given, len(found.added) - planned - refused, refused, planned, *result.total.each()]],
    )
    for finding in result.findings:
        style = "red" if finding.kind in ("crash", "hang") else "yellow"
        console.say(f"{finding.name.partition(':')[0]} ({finding.kind}): {finding.note}", style)
        console.say(f"  {finding.arguments}")
    if result.findings:
        console.say(f"These are not added to the suite. See {found.folder / results.FINDINGS_FILE}")
