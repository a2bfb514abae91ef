"""With --since, no excuse covers a case that passes at the merge base, and a finding that the
merge base has too fails nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from opcov.checkout.changes import Changes
from opcov.history.merge_base import Measured, runs_at_base
from opcov.records.findings import Finding
from opcov.records.runs import RESULTS, CaseResult, Results, Run, TestOutcome
from opcov.stages.job import MakeJob
from opcov.supervision.gtest_output import DISABLED
from opcov.supervision.launches import with_findings
from opcov.support import storage
from opcov.support.events import Events
from opcov.targets.kinds import TARGETS

_OLD = "the merge base has it too"
_Key = tuple[str, str, int]


def fail_regressions(
    measured: Sequence[Measured], changes: Changes, make_job: MakeJob, events: Events
) -> dict[str, Run]:
    """The runs whose verdicts this changed, by id. They are stored as they are returned."""
    doubtful = [
        one
        for one in measured
        if changes.paths
        and one.run.soc in TARGETS[one.run.target].spare_socs()
        and (any(map(_is_excused, one.run.case_results())) or _has_failing_findings(one.run))
    ]
    bases = runs_at_base(doubtful, changes, make_job, events)
    judged = {}
    for run, base in ((one.run, bases[one.run.id]) for one in doubtful if one.run.id in bases):
        excused = _without_old_findings(run, base)
        if changed := _judged(excused or run, base) or excused:
            judged[run.id] = changed
    return judged


def _has_failing_findings(run: Run) -> bool:
    return any(finding.fails for _, finding in run.findings())


def _without_old_findings(run: Run, base: Run) -> Run | None:
    """A fault is old in a case that had it, and in a new case if any other had it."""
    if run.outcome is None or not _has_failing_findings(run):
        return None
    old = {(case.name, finding.signature) for case, finding in base.findings()}
    anywhere = {signature for _, signature in old}
    known_cases = {case.name for case in base.case_results()}

    def excuse(case: CaseResult, finding: Finding) -> str:
        is_new_case = case.name not in known_cases and finding.signature in anywhere
        return _OLD if is_new_case or (case.name, finding.signature) in old else ""

    return _stored(run, with_findings(run.outcome.replace(cases=run.case_results()), excuse))


def regressed(
    cases: Sequence[CaseResult], before: Sequence[CaseResult], *, same_tests: bool
) -> list[int]:
    """The places in `cases` of the excused ones that passed `before`."""
    # A test may word a failure otherwise than a pass, so an unchanged one is paired in order.
    in_order = same_tests and [c.example for c in cases] == [c.example for c in before]
    earlier = dict(zip(_keys(cases if in_order else before), before, strict=True))
    return [
        index
        for index, (key, case) in enumerate(zip(_keys(cases), cases, strict=True))
        if _is_excused(case) and key in earlier and _passed(earlier[key])
    ]


def _is_excused(case: CaseResult) -> bool:
    return case.verdict in ("UNVERIFIED", "SKIP") and not _passed(case) and case.detail != DISABLED


def _passed(case: CaseResult) -> bool:
    """By the test's own word, even if nothing could verify the values."""
    return (case.printed or case.verdict) == "PASS"


def _keys(cases: Sequence[CaseResult]) -> Iterator[_Key]:
    seen: Counter[tuple[str, str]] = Counter()
    for case in cases:
        seen[case.example, case.name] += 1
        yield case.example, case.name, seen[case.example, case.name]


def _judged(run: Run, base: Run) -> Run | None:
    cases, outcome = list(run.case_results()), run.outcome
    same_tests = run.inputs().tests == base.inputs().tests
    before = [*base.case_results(), *_silent_passes(base, cases)]
    places = regressed(cases, before, same_tests=same_tests)
    if outcome is None or not places:
        return None
    failing = {id(cases[index]) for index in places}

    def judge(case: CaseResult) -> CaseResult:
        detail = f"It passes at the merge base, and no longer does. Now: {case.detail}"
        return case.replace(verdict="FAIL", detail=detail) if id(case) in failing else case

    status = outcome.exit_status or int(run.suite == "unit")
    outcome = outcome.replace(cases=tuple(cases), exit_status=status, status_excused=False)
    return _stored(run, outcome.judged(judge))


def _stored(run: Run, outcome: TestOutcome) -> Run:
    storage.save_record(run.folder / RESULTS, Results(cases=outcome.cases))
    return run.save(outcome=outcome)


def _silent_passes(base: Run, cases: Sequence[CaseResult]) -> Iterator[CaseResult]:
    """An example that printed no verdict at the merge base passed there by exiting with 0."""
    if base.outcome and base.outcome.ok:
        ran = {example.rpartition("/")[2] for example in base.outcome.examples}
        silent = ran - {case.example for case in base.case_results()}
        for case in cases:
            if case.example in silent and case.name == base.test_source.stem:
                yield CaseResult(
                    number=None, name=case.name, verdict="PASS", detail="", example=case.example
                )
