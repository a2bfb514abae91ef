"""`opcov declare`: turn the failures that a run observed into known failures."""

import argparse
from collections import Counter

from opcov.cases import observed, symptoms
from opcov.cases.api import load_description
from opcov.cases.declarations import add_declarations
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.latest import chosen_run
from opcov.support import console
from opcov.support.errors import OpcovError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reason", metavar="TEXT", help="why these cases fail; the report shows it"
    )
    parser.add_argument(
        "--symptom", metavar="TEXT", help="declare only symptoms that hold this, such as 507018"
    )


def main(call: Invocation) -> Outcome:
    settings, profile = call.settings, call.profile()
    if not (call.args.reason or "").strip():
        raise OpcovError("A known failure needs a reason.", 'Add --reason "why these cases fail".')
    run = chosen_run(settings, profile)
    if not run.cases_file.is_file():
        raise OpcovError(
            f"The test of run {run.id} was not generated from cases.",
            "Only a generated test reads declarations. Run with --cases FILE or --cases builtin.",
        )
    cases = observed.run_cases(run, load_description(profile))
    failures, others = observed.observed_failures(run, cases, call.args.reason)
    wanted = [entry for entry in failures if (call.args.symptom or "").lower() in entry.symptom]
    if failures and not wanted:
        seen = ", ".join(Counter(symptoms.kind(entry.symptom) for entry in failures))
        raise OpcovError(f"No symptom holds `{call.args.symptom}`.", f"The run showed: {seen}.")
    added = add_declarations(settings.known_failures, wanted)
    if added:
        tally = Counter(symptoms.kind(entry.symptom) for entry in added)
        console.table(f"Declared for {run.target}", ["Symptom", ">Cases"], tally.most_common())
        console.say(f"Added to {settings.known_failures}. Run the test again to apply them.")
    else:
        console.say(f"Run {run.id} has no new failure to declare.")
    if run.partial and added:
        console.say("The run stopped early, so the next one may show more failures.")
    for failure in others:
        console.warn(f"Cannot be declared. {failure}")
    declared = [entry.model_dump() for entry in added]
    return Outcome(
        {"file": settings.known_failures, "declared": declared, "undeclarable": others},
        ok=not others,
    )
