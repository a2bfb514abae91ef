"""Running kernel rows. After a crash the program starts again, at the next row."""

import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.records.findings import Launches
from opcov.records.runs import TALLIES, CaseResult, TestOutcome
from opcov.stages import calls
from opcov.stages.workspace import Workspace
from opcov.supervision.execute import RUN_LOG, TestCall
from opcov.support import storage
from opcov.support.text import counted

_TOO_LARGE = "only tiled, as it has"  # From goldens/server.py.


@dataclass(frozen=True)
class Trial:
    """For a search, which wants each row's kernel counters, and does not need every row to run."""

    counter_log: Path
    """See kit/rows/src/counter_log.h."""
    seconds: float
    """Of CPU time, for each start of the program."""
    starts: int


def run_rows(
    ws: Workspace,
    rows: Sequence[Mapping[str, str]],
    folder: Path,
    env: Mapping[str, str],
    trial: Trial | None = None,
) -> list[TestOutcome]:
    scratch = ws.work / "rows"
    program = ws.target.rows_call(ws.job, rows, scratch).with_env(calls.test_environment(ws))
    outcomes: list[TestOutcome] = []
    first = 1
    limits = (str(trial.counter_log), str(trial.seconds)) if trial else ()
    while first <= len(rows) and not (trial and len(outcomes) == trial.starts):
        storage.remove_tree(scratch / "logs")
        call = TestCall(program.with_flags(str(first), *limits), ws.job.timeout, ws.vendor, False)
        outcome = calls.supervise(ws, call, scratch / "logs", env)
        add_logs(scratch / "logs", folder)
        cases = {case.number: case for case in outcome.cases if case.number}
        last = max(cases, default=first - 1)
        if outcome.stop or outcome.exit_status:
            last = (outcome.stop and outcome.stop.last_case_number) or last + 1
            if last > len(rows):
                raise ws.target.failure("The rows' program failed at its end.", folder / RUN_LOG)
            cases[last] = _ended(outcome, last, cases.get(last))
        elif trial:
            last = len(rows)
        elif last < len(rows):
            raise ws.target.failure(f"Row {last + 1} got no verdict.", folder / RUN_LOG)
        named = [case.replace(name=rows[n - 1]["testcase_name"]) for n, case in cases.items()]
        outcomes.append(with_cases(outcome, named))
        first = last + 1
    if large := sum(case.detail.startswith(_TOO_LARGE) for one in outcomes for case in one.cases):
        said = (
            f"Too large to launch in reasonable time, and so only tiled: {counted(large, 'row')}."
        )
        outcomes.append(TestOutcome(explanations=(said,)))
    return outcomes


def _ended(outcome: TestOutcome, number: int, earlier: CaseResult | None) -> CaseResult:
    detail = f"The test ended with status {outcome.exit_status}."
    if outcome.stop:
        detail = outcome.stop.description.partition(" The last case")[0]
    findings = earlier.findings if earlier else ()
    return CaseResult(
        number=number, name="", verdict="FAIL", detail=detail, stopped=True, findings=findings
    )


def add_logs(logs: Path, run: Path) -> None:
    """Those of one among a run's several programs."""
    for log in filter(Path.exists, (logs / name for name in (RUN_LOG, "golden.log"))):
        with log.open("rb") as part, (run / log.name).open("ab") as whole:
            shutil.copyfileobj(part, whole)


def with_cases(outcome: TestOutcome, cases: Sequence[CaseResult]) -> TestOutcome:
    """They take the place of its own, and account for its exit status and its stop."""
    tally = Counter(case.verdict for case in cases)
    counts = {field: tally[verdict] for verdict, field in TALLIES.items()}
    return TestOutcome(**dict(outcome) | counts | {"cases": cases, "stop": None, "exit_status": 0})


def joined(outcomes: Sequence[TestOutcome]) -> TestOutcome:
    """Only the first can have an exit status, examples or a stop."""
    launches: Counter[Launches] = Counter()
    for one in (launch for outcome in outcomes for launch in outcome.launches):
        launches[one.replace(count=0)] += one.count
    summed = (*TALLIES.values(), "verified", "finding_count", "seconds")
    fields = {name: sum(getattr(one, name) for one in outcomes) for name in summed}
    fields |= {
        "cases": [case for one in outcomes for case in one.cases],
        "explanations": list(dict.fromkeys(text for one in outcomes for text in one.explanations)),
        "lacking": sorted({name for one in outcomes for name in one.lacking}),
        "launches": [one.replace(count=count) for one, count in launches.items()],
    }
    return TestOutcome(**dict(outcomes[0]) | fields)
