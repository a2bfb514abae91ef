"""`opcov declare`: turn the failures that a run observed into known failures."""

from collections import Counter

from opcov.cases import symptoms
from opcov.cases.declarations import add_declarations
from opcov.codegen import observed
from opcov.coverage.scoring import score
from opcov.records.settings import WHICH_RUN
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.latest import current_run
from opcov.support import console, options
from opcov.support.errors import OpcovError

SHARED = WHICH_RUN
_SHOWN = 10


class Options(options.Options):
    reason: str = options.option("", "TEXT", "why these cases fail; the report shows it")
    symptom: str = options.option(
        "", "TEXT", "declare only failures that hold this, such as 507018"
    )


def main(call: Invocation[Options]) -> Outcome:
    settings, profile = call.settings, call.profile()
    if not call.options.reason.strip():
        raise OpcovError("A known failure needs a reason.", 'Add --reason "why these cases fail".')
    run = current_run(settings, profile)
    run = run if run.scored else score(run)
    generated = run.cases_file.is_file()
    cases = observed.run_cases(run, observed.run_description(run, profile)) if generated else []
    failures, others = observed.observed_failures(run, cases, call.options.reason)
    wanted = [entry for entry, shown in failures if call.options.symptom.lower() in shown.lower()]
    if failures and not wanted:
        seen = ", ".join([*Counter(symptoms.kind(shown) for _, shown in failures)][:_SHOWN])
        raise OpcovError(f"No symptom holds `{call.options.symptom}`.", f"The run showed: {seen}.")
    added = add_declarations(settings.known_failures, wanted)
    if added:
        tally = Counter(symptoms.kind(entry.symptom) for entry in added)
        console.table(f"Declared for {run.target}", ["Symptom", ">Cases"], tally.most_common())
        console.say(f"Added to {settings.known_failures}. Run the test again to apply them.")
        if any(entry.symptom.startswith(symptoms.OWN_CHECK) for entry in added):
            console.say(
                "opcov will count your test's failures as declared while they print the same, and "
                "the report will give your reason. Run by itself, as the organisers run it, your "
                "test still prints [FAIL] and keeps its exit status. To change that, have it "
                "print [XFAIL] for these cases and return 0."
            )
    elif not others:
        console.say(f"Run {run.id} has no new failure to declare.")
    if run.partial and added:
        console.say("The run stopped early, so the next one may show more failures.")
    for failure in others[:_SHOWN]:
        console.warn(f"Cannot be declared. {failure}")
    if more := len(others[_SHOWN:]):
        console.warn(f"Nor can {more} more, which --json lists.")
    declared = [entry.model_dump() for entry in added]
    return Outcome(
        {"file": settings.known_failures, "declared": declared, "undeclarable": others},
        ok=not others,
    )
