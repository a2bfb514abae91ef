"""One search, from the installed operator to a suite, its findings and their record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.cases import writer
from opcov.cases.api import load_description
from opcov.cases.model import Case
from opcov.cases.symptoms import forbids_call
from opcov.coverage.counter_files import check_pair
from opcov.search import findings, labels, results
from opcov.search.cover import added_goals, covering_cases, union
from opcov.search.engine import Budget, Engine, Installed, Manner, Observed, Progress
from opcov.search.findings import Finding
from opcov.search.goals import Goal, Goals
from opcov.search.results import Call, LineWitnesses, Searched, SearchResult, Witness
from opcov.search.space import first_cases, load_space
from opcov.search.wire import Wire
from opcov.stages import calls
from opcov.stages.build import build
from opcov.stages.install import install, require_install
from opcov.stages.workspace import Workspace
from opcov.support import console, storage
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Search:
    result: SearchResult
    folder: Path
    cases_yaml: str
    added: tuple[Case, ...]
    history: tuple[Progress, ...]


def prepare(ws: Workspace) -> Engine:
    if ws.stand_in:
        raise OpcovError(
            f"`host` runs none of the code of {ws.profile.name}, so it has no coverage to search.",
            "Use its bundled cases (--cases builtin), or write a matrix.",
        )
    description = load_description(ws.profile)
    wire = Wire(description, load_space(ws.profile, description))
    build(ws)
    install(ws)
    scored = tuple(ws.profile.scored_files())
    operator = Installed(ws.target, ws.vendor, scored, calls.program_call(ws))
    return Engine(operator, ws.work / "search", Goals(ws.build, require_install(ws).objects), wire)


def search(
    ws: Workspace,
    engine: Engine,
    budget: Budget,
    given: Sequence[Case] = (),
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Search:
    """`given` are the user's cases. They are kept as they are, and the search adds to them."""
    description, history = engine.wire.description, []

    def note_progress(progress: Progress) -> None:
        history.append(progress)
        on_progress(progress)

    called = [case for case in given if not any(map(forbids_call, case.known))]
    tried = engine.replay(called, Manner.IN_SEQUENCE)
    sound = [observed.case for observed in tried if not observed.stop]
    if stopped := [observed.case.name for observed in tried if observed.stop]:
        console.warn(
            f"{len(stopped)} of the given cases crash or hang the operator, and the figures hold "
            f"only without them. The first is: {stopped[0]}"
        )
    seeds = [*first_cases(description, engine.wire.space), *sound]
    pool = engine.replay(engine.explore(budget, seeds, note_progress))
    chosen = covering_cases(
        engine, [observed for observed in pool if observed.as_documented], sound
    )

    loaded = engine.reached_by_loading()
    suite = engine.replay([*sound, *chosen], Manner.IN_SEQUENCE)
    gains = added_goals(suite, loaded)
    added = labels.labelled(engine.goals, suite, gains, len(sound), len(given))
    reached = loaded | union(suite)
    found = [
        *(findings.stop_finding(engine, observed) for observed in tried if observed.stop),
        *findings.stops(engine, pool),
        *findings.disagreements(engine, pool, ~reached),
    ]
    cases = [*sound, *added]
    aside = [labels.of_finding(finding, number) for number, finding in enumerate(found, 1)]
    result = SearchResult(
        searched=_searched(ws),
        toolkit=ws.target.toolkit(),
        seed=budget.seed,
        candidates=history[-1].candidates,
        seconds=history[-1].seconds,
        total=engine.goals.counts(reached),
        calls=(
            *(_call(engine, case) for case in cases),
            *(_call(engine, case, finding) for case, finding in zip(aside, found, strict=True)),
        ),
        files=_witnesses(engine, suite, found),
    )
    name = ws.profile.name
    text = writer.to_yaml(description, [*given, *added], name)
    folder = result.searched.folder(ws.settings.artifacts)
    storage.remove_tree(folder)
    storage.write_atomically(folder / results.CASES_FILE, text)
    if aside:
        reproductions = writer.to_yaml(description, aside, name)
        storage.write_atomically(folder / results.FINDINGS_FILE, reproductions)
    storage.save_record(folder / results.RESULT_FILE, result)
    return Search(result, folder, text, tuple(added), tuple(history))


def _searched(ws: Workspace) -> Searched:
    stem = next(iter(require_install(ws).objects.values()))
    compiler = str(check_pair(ws.build / f"{stem}.gcno", None))
    return Searched(
        operator=ws.profile.name, soc=ws.selection.soc, sources=ws.sources, compiler=compiler
    )


def _call(engine: Engine, case: Case, finding: Finding | None = None) -> Call:
    arguments = labels.arguments(engine.wire.description, case)
    call = Call(name=case.name, arguments=arguments, note=case.note)
    if finding is None:
        return call
    return call.model_copy(
        update={"kind": finding.kind, "signal": finding.signal, "place": finding.place}
    )


def _witnesses(
    engine: Engine, suite: Sequence[Observed], found: Sequence[Finding]
) -> dict[str, dict[int, LineWitnesses]]:
    """For each goal the first case that reaches it, preferring one that does so by itself."""
    alone = engine.replay([observed.case for observed in suite], Manner.ALONE)
    ranked = [
        *((Witness(call=place), one) for place, one in enumerate(alone)),
        *((Witness(call=place, alone=False), one) for place, one in enumerate(suite)),
        *((Witness(call=place), f.observed) for place, f in enumerate(found, len(suite))),
    ]
    gains = added_goals([observed for _, observed in ranked], 0)
    by_goal: dict[Goal, Witness] = {
        goal: witness
        for (witness, _), gain in zip(ranked, gains, strict=True)
        for goal in engine.goals.among(gain)
    }
    files: dict[str, dict[int, LineWitnesses]] = {}
    for goal in engine.goals.each:
        lines = files.setdefault(goal.path, {})
        if goal.metric == "lines":
            lines[goal.line] = LineWitnesses(line=by_goal.get(goal))
        elif goal.metric == "branches_taken":
            branches = (*lines[goal.line].branches, by_goal.get(goal))
            lines[goal.line] = LineWitnesses(line=lines[goal.line].line, branches=branches)
    return files
