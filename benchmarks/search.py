"""Coverage-guided search beside unguided random search, on the sample. See docs/search.md."""

import resource
import statistics
import sys
import tempfile
from pathlib import Path

from opcov.checkout.discovery import chosen_profiles
from opcov.records.settings import load_settings
from opcov.search.campaign import prepare
from opcov.search.engine import Budget, Engine, Progress
from opcov.search.space import first_cases
from opcov.stages.workspace import open_workspace

CANDIDATES = 100_000
CHECKPOINTS = (100, 1_000, 10_000, CANDIDATES)
SEEDS = range(3)
WANTED_PER_SECOND = 50_000
MAX_COST_OF_GUIDANCE = 2


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def explore(engine: Engine, budget: Budget) -> tuple[int, float]:
    """The branches taken, and the CPU seconds."""
    history: list[Progress] = []
    seeds = first_cases(engine.wire.description, engine.wire.space)
    before = cpu_seconds()
    engine.explore(budget, seeds, history.append)
    return engine.goals.counts(history[-1].reached).branches_taken.hit, cpu_seconds() - before


def measure(engine: Engine, *, guided: bool) -> tuple[float, float]:
    """Prints a row. Returns the branches taken in the end, and candidates per CPU second."""
    cells = []
    for candidates in CHECKPOINTS:
        runs = [explore(engine, Budget(seed, candidates, 600, guided)) for seed in SEEDS]
        taken, seconds = statistics.median(run[0] for run in runs), min(run[1] for run in runs)
        cells.append(f"{taken:>7.0f} {seconds:5.2f} s")
    rate = CANDIDATES / seconds
    print(f"{'guided' if guided else 'random':<10}{''.join(cells)}   {rate:,.0f} a second")
    return taken, rate


def main() -> int:
    with tempfile.TemporaryDirectory() as artifacts:
        settings = load_settings(Path.cwd(), {"repo": "sample", "artifacts": artifacts})
        with open_workspace(settings, chosen_profiles(settings)[0]) as ws:
            engine = prepare(ws)
            print(f"Median branches taken and least CPU time, of {len(SEEDS)} seeds")
            print(f"{'candidates':<10}{''.join(f'{count:>15,}' for count in CHECKPOINTS)}")
            guided, rate = measure(engine, guided=True)
            unguided, unguided_rate = measure(engine, guided=False)
    cost = unguided_rate / rate
    print(f"Guided takes {guided / unguided:.2f} x the branches, at {cost:.2f} x the time a call")
    print(f"Its rate is {rate / WANTED_PER_SECOND:.2f} x the {WANTED_PER_SECOND:,} a second wanted")
    return 0 if guided >= unguided and cost <= MAX_COST_OF_GUIDANCE else 1


if __name__ == "__main__":
    sys.exit(main())
