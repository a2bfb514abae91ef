"""Picking few, small cases that reach all that the search reached."""

import functools
import operator
from collections.abc import Iterable, Sequence

from opcov.cases.model import Case
from opcov.search.engine import Engine, Manner, Observed
from opcov.search.shrinking import Holds, bulk, elements, shrink

_ELEMENTS_WORTH_A_CASE = 200_000
_ENOUGH_ELEMENTS = 24
"""A case with fewer would verify little."""


def union(observations: Iterable[Observed]) -> int:
    return functools.reduce(operator.or_, (observed.goals for observed in observations), 0)


def greedy_cover(pool: Sequence[Observed], wanted: int) -> list[Observed]:
    """Cases that reach all of `wanted` that the pool reaches, none of them needless."""
    priced = [(observed, _price(observed.case)) for observed in pool]
    chosen: list[Observed] = []
    missing = wanted
    while priced := [entry for entry in priced if entry[0].goals & missing]:
        best, _ = max(priced, key=lambda entry: (entry[0].goals & missing).bit_count() / entry[1])
        chosen.append(best)
        missing &= ~best.goals
    for observed in sorted(chosen, key=lambda observed: -_price(observed.case)):
        others = [other for other in chosen if other is not observed]
        if not observed.goals & wanted & ~union(others):
            chosen = others
    return chosen


def covering_cases(engine: Engine, pool: Sequence[Observed], given: Sequence[Case]) -> list[Case]:
    """The cases to add to `given`. One only plans where no case that runs can do the same."""
    wanted = ~union(engine.replay(given, Manner.IN_SEQUENCE))
    chosen = _two_tiers(pool, wanted)
    shrunk = shrink(engine, _duties(chosen, wanted), floor=_ENOUGH_ELEMENTS)
    chosen = sorted(_two_tiers(shrunk, wanted), key=_order)
    cases = [observed.case for observed in chosen]

    # A test program differs from the search: plans are cached, and some code runs only once.
    missing = union(pool) & ~union(engine.replay([*given, *cases], Manner.IN_SEQUENCE))
    stand_ins = _two_tiers([observed for observed in pool if observed.case not in cases], missing)
    repeats = sorted((case for case in [*given, *cases] if case.launches), key=_price)
    tried = [*cases, *repeats, *(observed.case for observed in stand_ins)]
    observations = engine.replay([*given, *tried], Manner.IN_SEQUENCE)
    gains = added_goals(observations, 0)[len(given) :]
    return [case for case, gain in zip(tried, gains, strict=True) if gain]


def added_goals(observations: Sequence[Observed], reached: int) -> list[int]:
    """For each case, the goals that no earlier one reached."""
    gains = []
    for observed in observations:
        gains.append(observed.goals & ~reached)
        reached |= observed.goals
    return gains


def _two_tiers(pool: Sequence[Observed], wanted: int) -> list[Observed]:
    running = greedy_cover([observed for observed in pool if not observed.case.plan], wanted)
    return running + greedy_cover(pool, wanted & ~union(running))


def _price(case: Case) -> float:
    count = elements(case)
    if not case.launches:
        return 1.5 + bulk(case)[0] + count.bit_length() / 64
    return 1 + bulk(case)[0] + count / _ELEMENTS_WORTH_A_CASE + (count < _ENOUGH_ELEMENTS) / 2


def _order(observed: Observed) -> tuple[object, ...]:
    case = observed.case
    return bool(case.status), case.plan, elements(case), case.api


def _duties(chosen: Sequence[Observed], wanted: int) -> list[tuple[Observed, Holds]]:
    """Each goal is the duty of the smallest case that reaches it, which frees the large ones."""

    def keeps(original: Observed, duty: int) -> Holds:
        return lambda variant: (
            variant.as_documented
            and variant.status == original.status
            and variant.goals & duty == duty
        )

    ordered = sorted(chosen, key=lambda observed: (observed.case.plan, elements(observed.case)))
    duties = added_goals(ordered, ~wanted)
    return [(one, keeps(one, duty)) for one, duty in zip(ordered, duties, strict=True)]
