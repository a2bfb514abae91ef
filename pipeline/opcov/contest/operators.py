"""Doing a contest command's work for each of several operators."""

from collections.abc import Callable

from opcov.records.profiles import Profile
from opcov.stages.invocation import Invocation, Outcome
from opcov.support.errors import OpcovError
from opcov.support.events import Events


def for_each(call: Invocation, work: Callable[[Profile], Outcome], events: Events) -> Outcome:
    """One operator's failure does not stop the others."""
    profiles = call.profiles()
    if len(profiles) == 1:
        return work(profiles[0])
    outcomes = []
    for profile in profiles:
        try:
            outcomes.append(work(profile))
        except OpcovError as error:
            events.warn(f"No result for {profile.name}. {error}")
            data = {"operator": profile.name, "problems": [error.cause]}
            outcomes.append(Outcome(data, ok=False, complete=False))
    return Outcome(
        {"operators": [outcome.data for outcome in outcomes]},
        ok=all(outcome.ok for outcome in outcomes),
        complete=all(outcome.complete for outcome in outcomes),
    )
