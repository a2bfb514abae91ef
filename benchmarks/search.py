"""Coverage-guided search beside random search, on the sample. See docs/search.md."""

import statistics
import sys
import tempfile
from pathlib import Path

from opcov.projects.discovery import chosen_profiles
from opcov.records.settings import load_settings
from opcov.search.engine import Budget
from opcov.search.harness import Harness, open_harness
from opcov.support.events import Collected

OPERATORS = "cumsum,add,min_max"
CHECKPOINTS = (100, 1_000, 10_000, 100_000)
SEEDS = range(3)
WANTED_PER_SECOND = 50_000
MAX_COST_OF_GUIDANCE = 2


def measure(harness: Harness, *, guided: bool) -> tuple[float, float]:
    """Prints a row. Returns the branches taken in the end, and candidates per CPU second."""
    engine, seeds, cells = harness.engine, harness.seeds(), []
    for candidates in CHECKPOINTS:
        runs = [engine.explore(Budget(n, candidates, 600, guided), seeds).progress for n in SEEDS]
        counts = [engine.goals.counts(run.reached).branches_taken.hit for run in runs]
        cells.append(statistics.median(counts))
    rate = max(run.candidates / run.seconds for run in runs)
    title = f"{harness.profile.name}, {'guided' if guided else 'random'}"
    print(f"{title:<18}{''.join(f'{cell:>10.0f}' for cell in cells)}   {rate:,.0f} a second")
    return cells[-1], rate


def main() -> int:
    print(f"Median branches taken, of {len(SEEDS)} seeds")
    print(f"{'candidates':<18}{''.join(f'{count:>10,}' for count in CHECKPOINTS)}")
    met = True
    with tempfile.TemporaryDirectory() as artifacts:
        flags = {"repo": "sample", "op": OPERATORS, "artifacts": artifacts}
        settings = load_settings(Path.cwd(), flags)
        for profile in chosen_profiles(settings):
            with open_harness(settings, profile, Collected()) as harness:
                guided, rate = measure(harness, guided=True)
                unguided, unguided_rate = measure(harness, guided=False)
            cost = unguided_rate / rate
            print(
                f"Guided takes {guided / unguided:.2f} x the branches, at {cost:.2f} x the time a "
                f"call and {rate / WANTED_PER_SECOND:.2f} x the rate of {WANTED_PER_SECOND:,}"
            )
            met &= guided >= unguided and cost <= MAX_COST_OF_GUIDANCE
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
