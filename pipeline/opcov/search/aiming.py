"""With --since: calls for changed lines of an API that a gtest can reach, but the suite does not.

A gtest may choose its chip and launches nothing, but it cannot leave out the executor.
"""

from collections.abc import Sequence

from opcov.cases.model import Case
from opcov.search import calls, labels
from opcov.search.cover import greedy_cover, price_of, union
from opcov.search.engine import ApiEngine, Budget, Observed
from opcov.search.harness import Harness

SHARE = 0.25
"""Of the time for an API."""


def changed_api_lines(harness: Harness) -> int:
    goals, layers = harness.goals, harness.profile.scored_files()
    in_api = sum(goals.where(path=path) for path, layer in layers.items() if layer == "api")
    return goals.favoured & goals.masks["lines"] & in_api


def further_cases(
    harness: Harness, engine: ApiEngine, found: calls.Found, budget: Budget
) -> tuple[list[Case], float]:
    """And the seconds that they took. Their statuses are left open, since each chip has its own."""
    suite = _for_gtests([one.observed for one in found.suite])
    wanted = changed_api_lines(harness) & ~union(suite)
    chosen = greedy_cover(_for_gtests(found.pool), wanted, price_of)
    seeds = [*harness.plain_seeds, *(one.candidate for one in (*suite, *chosen))]
    chips = [{"OPCOV_HOST_SOC": soc} for soc in harness.other_chips]
    chips += ({"OPCOV_HOST_POSE": soc} for soc in engine.poses())
    candidates, seconds = len(seeds) + budget.candidates // len(chips), 0.0
    for switches in chips:
        if not (wanted := wanted & ~union(chosen)):
            break
        short = Budget(budget.seed, candidates, budget.seconds / len(chips))
        explored = engine.explore(short, seeds, keep=True, switches=switches)
        seconds += explored.progress.seconds
        if explored.progress.reached & wanted:
            pool = _for_gtests(engine.replay(explored.kept, switches=switches))
            chosen += greedy_cover(pool, wanted, price_of)
    return [labels.open_case(engine, one, n) for n, one in enumerate(chosen, 1)], seconds


def _for_gtests(pool: Sequence[Observed]) -> list[Observed]:
    return [x for x in pool if not (x.candidate.null_executor or x.candidate.null_workspace_size)]
