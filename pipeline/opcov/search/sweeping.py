"""Searches of several operators or chips, and what came of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from opcov.checkout.changes import Changes
from opcov.ci.affected import Chips, Scope
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.scheduling.tasks import Task, run_tasks, worker_count
from opcov.search.campaign import search
from opcov.search.engine import Budget
from opcov.search.gate import Gate
from opcov.search.harness import open_harness
from opcov.search.results import Call, SearchResult
from opcov.stages.job import experiment
from opcov.support.events import Events


@dataclass(frozen=True)
class Searched:
    profile: Profile
    other_soc: str | None = None
    """A chip that a change needs, besides the operator's default one."""
    result: SearchResult | None = None
    problem: str = ""
    idle: bool = False
    """The problem is only that it has nothing to search."""

    @property
    def title(self) -> str:
        return " on ".join(filter(None, [self.profile.directory, self.other_soc]))

    @property
    def words(self) -> list[str]:
        return [*PurePosixPath(self.profile.directory).parts, *filter(None, [self.other_soc])]


def planned(settings: Settings, scope: Scope, changes: Changes | None) -> list[Searched]:
    """Each operator, and again for each chip that compiles a change which its own does not."""
    plan = []
    for profile in scope.profiles:
        plan.append(Searched(profile))
        if changes and not settings.soc and scope.owns_a_change(profile.directory):
            chips = Chips.of(changes, profile.directory, experiment(settings, profile).soc)
            plan += (Searched(profile, soc) for soc in chips.that_compile("system", None))
    return plan


def sweep(
    settings: Settings,
    plan: Sequence[Searched],
    budget: Budget,
    changes: Changes | None,
    events: Events,
) -> list[Searched]:
    each, tasks = settings.replace(test=None, cases=(), jobs=1), []
    for one in plan:
        own = each.replace(soc=one.other_soc or each.soc)
        tasks.append(Task(one.title, _search, (own, one.profile, budget, changes)))
    done = sorted(run_tasks(tasks, worker_count(settings.jobs), events), key=lambda one: one.index)
    return [
        Searched(one.profile, one.other_soc, its.value, its.problem, its.idle)
        for one, its in zip(plan, done, strict=True)
    ]


def _search(
    settings: Settings, profile: Profile, budget: Budget, changes: Changes | None, events: Events
) -> SearchResult:
    """Without the causes of what stays uncovered, and without the bulk of the result."""
    with open_harness(settings, profile, events) as harness:
        gate = Gate(settings, changes) if changes else None
        result = search(harness, budget, gate=gate, explain=False).result
    return result.replace(files={}, inputs={}, calls=tuple(result.findings))


def reproduction(one: Searched, finding: Call, file: Path | None = None) -> dict[str, object]:
    """The flags with which `measure` shows a finding. `file` is a copy of its reproducer."""
    assert one.result
    file = file or one.result.folder / str(finding.reproducer)
    return {
        "op": one.profile.directory,
        "soc": one.result.searched.soc,
        **({"suite": "st", "cases": file} if finding.row else {"test": file}),
        "sanitize": finding.kind == "sanitizer",
    }
