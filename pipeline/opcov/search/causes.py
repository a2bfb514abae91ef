"""Why code stays uncovered, found by experiment. None of these calls adds to any score."""

from collections.abc import Iterator, Sequence

from opcov.search.engine import Budget, Engine
from opcov.search.results import Cause, CauseKind, Experiment
from opcov.search.wire import Candidate

_LOG_LEVELS = {"DEBUG": "0", "ERROR": "3"}
_SECONDS_EACH = 2
# A posed chip runs only the API layer, which has fewer ways to go than tiling.
_SHARE_OF_A_CHIP, _SHARE_OF_A_POSE = 16, 64
_MOST_CANDIDATES = 500_000


def experiments(
    engine: Engine, seeds: Sequence[Candidate], reached: int, chips: Sequence[str], budget: Budget
) -> list[Experiment]:
    """Each goal beyond `reached` is credited to the first experiment that reaches it."""
    found = []
    for kind, detail, goals in _trials(engine, seeds, chips, budget):
        if news := goals & ~reached & engine.goals.scored:
            found.append(Experiment(cause=Cause(kind=kind, detail=detail), goals=f"{news:x}"))
        reached |= goals
    if copies := engine.goals.in_uncalled_copies(reached) & ~reached:
        found.append(Experiment(cause=Cause(kind="inlined_copy"), goals=f"{copies:x}"))
    return found


def _trials(
    engine: Engine, seeds: Sequence[Candidate], chips: Sequence[str], budget: Budget
) -> Iterator[tuple[CauseKind, str, int]]:
    def reached_with(share: int | None, **switches: str) -> int:
        further = min(budget.candidates, _MOST_CANDIDATES) // share if share else 0
        short = Budget(budget.seed, len(seeds) + further, _SECONDS_EACH)
        return engine.explore(short, seeds, switches=switches).progress.reached

    for name, level in _LOG_LEVELS.items():
        yield "log_level", name, reached_with(None, ASCEND_GLOBAL_LOG_LEVEL=level)
    for chip in chips:
        yield "chip", chip, reached_with(_SHARE_OF_A_CHIP, OPCOV_HOST_SOC=chip)
    for chip in engine.poses():
        yield "chip", chip, reached_with(_SHARE_OF_A_POSE, OPCOV_HOST_POSE=chip)
    for function, goals in engine.with_failing_calls(seeds):
        yield "failure", function, goals
