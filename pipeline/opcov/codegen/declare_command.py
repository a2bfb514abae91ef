"""`opcov declare`: turn the failures that a run observed into known failures."""

from collections import Counter

from opcov.cases import symptoms
from opcov.cases.declarations import add_declarations
from opcov.codegen import observed
from opcov.records.settings import WHICH_RUN
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.latest import chosen_run
from opcov.support import console, options
from opcov.support.errors import OpcovError

SHARED = WHICH_RUN


class Options(options.Options):
    reason: str = options.option("", "TEXT", "why these cases fail; the report shows it")
    symptom: str = options.option(
        "", "TEXT", "declare only symptoms that hold this, such as 507018"
    )


def main(call: Invocation[Options]) -> Outcome:
    settings, profile = call.settings, call.profile()
    if not call.options.reason.strip():
        raise OpcovError("A known failure needs a reason.", 'Add --reason "why these cases fail".')
    run = chosen_run(settings, profile)
    if not run.cases_file.is_file():
        raise OpcovError(
            f"The test of run {run.id} was not generated from cases.",
            "Only a generated test reads declarations. Run with --cases FILE or --cases builtin.",
        )
    cases = observed.run_cases(run, observed.run_description(run, profile))
    failures, others = observed.observed_failures(run, cases, call.options.reason)
    wanted = [entry for entry in failures if call.options.symptom.lower() in entry.symptom]
    if failures and not wanted:
        seen = ", ".join(Counter(symptoms.kind(entry.symptom) for entry in failures))
        raise OpcovError(f"No symptom holds `{call.options.symptom}`.", f"The run showed: {seen}.")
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
