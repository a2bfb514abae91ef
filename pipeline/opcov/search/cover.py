"""Picking few, small cases that reach all that the search reached."""

import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from opcov.search.candidates import Candidate
from opcov.search.engine import Engine, Observed, ShrinkTask
from opcov.search.goals import bits

_ELEMENTS_WORTH_A_CASE = 200_000
_ENOUGH_ELEMENTS = 24
"""A case with fewer would verify little."""


class _Reaching(Protocol):
    @property
    def goals(self) -> int: ...


_R = TypeVar("_R", bound=_Reaching)


def union(observations: Iterable[_Reaching]) -> int:
    return functools.reduce(operator.or_, (observed.goals for observed in observations), 0)


def greedy_cover(pool: Sequence[_R], wanted: int, price: Callable[[_R], float]) -> list[_R]:
    """Cases that reach all of `wanted` that the pool reaches, none of them needless."""
    priced = [(observed, price(observed)) for observed in pool]
    chosen: list[_R] = []
    missing = wanted
    while priced := [entry for entry in priced if entry[0].goals & missing]:
        best, _ = max(priced, key=lambda entry: (entry[0].goals & missing).bit_count() / entry[1])
        chosen.append(best)
        missing &= ~best.goals
    for observed in sorted(chosen, key=price, reverse=True):
        others = [other for other in chosen if other is not observed]
        if not observed.goals & wanted & ~union(others):
            chosen = others
    return chosen


def covering_cases(
    engine: Engine,
    pool: Sequence[Observed],
    usable: Callable[[Observed], bool],
    given: Sequence[Candidate] = (),
    covered: int = 0,
) -> list[Candidate]:
    """The cases to add to `given`, and to a test that has `covered` some goals already."""
    wanted = engine.goals.scored & ~covered & ~union(engine.replay(given, "in_sequence"))
    chosen = _in_tiers(_shrunk(engine, _in_tiers(pool, wanted), wanted, usable), wanted)
    chosen.sort(key=lambda one: (bool(one.status), one.plans, one.elements, one.candidate.api))
    cases = [observed.candidate for observed in chosen]

    # A test program differs from the search: plans are cached, and some code runs only once.
    suite = engine.replay([*given, *cases], "in_sequence")
    missing = union(pool) & wanted & ~union(suite)
    taken = set(cases)
    others = _in_tiers([one for one in pool if one.candidate not in taken], missing)
    repeats = sorted((one for one in suite if one.status == 0 and not one.plans), key=price_of)
    # If no added case runs, the simplest call that does is made twice, to hit the cache.
    running = sorted((one for one in pool if one.status == 0 and not one.plans), key=price_of)
    spares = {one.candidate.api: one for one in reversed(running)}.values()
    tried = [*cases, *(one.candidate for one in (*repeats, *others, *spares, *spares))]
    gains = added_goals(engine.replay([*given, *tried], "in_sequence"), ~wanted)[len(given) :]
    useful = {case for case, gain in zip(tried, gains, strict=True) if gain}
    return [
        case
        for place, case in enumerate(tried)
        if gains[place] or (case in useful and case not in (*given, *tried[:place]))
    ]


def added_goals(observations: Sequence[Observed], reached: int) -> list[int]:
    """For each case, the goals that no earlier one reached."""
    gains = []
    for observed in observations:
        gains.append(observed.goals & ~reached)
        reached |= observed.goals
    return gains


def _in_tiers(pool: Sequence[Observed], wanted: int) -> list[Observed]:
    """Calls that run come first, then those that only plan, and refused ones last."""
    accepted = [observed for observed in pool if observed.status == 0]
    chosen: list[Observed] = []
    for tier in ([observed for observed in accepted if not observed.plans], accepted, pool):
        chosen += greedy_cover(tier, wanted & ~union(chosen), price_of)
    return chosen


def price_of(observed: Observed) -> float:
    count, oddness = observed.elements, observed.quirks + 4 * (observed.oddity > 1)
    if observed.status or observed.plans:
        return 1.5 + oddness + count.bit_length() / 64
    return 1 + oddness + count / _ELEMENTS_WORTH_A_CASE + (count < _ENOUGH_ELEMENTS) / 2


def _shrunk(
    engine: Engine, chosen: Sequence[Observed], wanted: int, usable: Callable[[Observed], bool]
) -> list[Observed]:
    """Each goal is left to the smallest case that reaches it, which frees the large ones."""
    ordered = sorted(chosen, key=lambda observed: (observed.plans, observed.elements))
    gains = added_goals(ordered, ~wanted)
    tasks = [
        ShrinkTask(one.candidate, 0, one.status or 0, list(bits(gain)), _ENOUGH_ELEMENTS)
        for one, gain in zip(ordered, gains, strict=True)
    ]
    return [
        new if usable(new) and new.goals & gain == gain else old
        for old, gain, new in zip(ordered, gains, engine.replay(engine.shrink(tasks)), strict=True)
    ]
