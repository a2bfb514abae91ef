"""Verdicts as JUnit XML: one test suite for each operator and suite."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from opcov.history.results import Result
from opcov.records.runs import CaseResult, Run
from opcov.support.text import visible

_SKIPPED = {
    "UNVERIFIED": "Unverified: host could not judge its values",
    "XFAIL": "Failed as declared",
    "PLAN": "Only planned",
    "SKIP": "Skipped",
}
_Verdict = Error | Failure | Skipped | None
Entry = tuple[str, float | None, _Verdict]
"""A case's name, seconds and verdict."""


def junit_xml(results: Sequence[Result], notes: Mapping[str, Sequence[str]]) -> bytes:
    """`notes` are by the result's title."""
    suites = []
    for result in results:
        facts = [("note", note) for note in notes.get(result.title, ())]
        if run := result.run:
            own = {"target": run.target, "soc": run.soc, "compiler": run.compiler, "run": run.id}
            facts[:0] = ((name, str(value)) for name, value in own.items())
        suites.append(suite(result.title, result.words, _verdicts(result), facts))
    return document(suites)


def document(suites: Iterable[TestSuite]) -> bytes:
    whole = JUnitXml("opcov")
    for one in suites:
        whole.append(one)  # type: ignore[no-untyped-call]
    whole.update_statistics()  # type: ignore[no-untyped-call]
    written = BytesIO()
    whole.write(written)
    return written.getvalue()


def suite(
    title: str,
    words: Sequence[str],
    entries: Iterable[Entry],
    facts: Iterable[tuple[str, str]] = (),
) -> TestSuite:
    made, group, cases = TestSuite(visible(title)), visible(".".join(words)), []
    for name, value in facts:
        made.add_property(name, visible(value))
    seen: Counter[str] = Counter()
    for name, seconds, verdict in entries:
        seen[name] += 1
        # CI systems keep only one of the cases that share a name.
        case = TestCase(visible(name if seen[name] == 1 else f"{name} ({seen[name]})"), group)
        case.time = seconds or 0
        case.result = [verdict] if verdict is not None else []
        cases.append(case)
    made.add_testcases(cases)
    return made


def _verdicts(result: Result) -> Iterator[Entry]:
    if run := result.run:
        cases = run.case_results()
        yield from ((case.name, case.seconds, _of_case(case, run)) for case in cases)
        yield from _of_program(run, cases)
        for path in run.outcome.unselected if run.outcome else ():
            yield path, None, with_text(Skipped, f"CMake does not select it for {run.soc}.")
    if result.problem or not run:
        yield "measure", None, with_text(Skipped if result.idle else Error, result.problem)


def _of_case(case: CaseResult, run: Run) -> _Verdict:
    if case.stopped or case.verdict == "FAIL":
        text = "\n".join([case.detail, *case.clues(run.repo), *map(str, case.findings)])
        return with_text(Error if case.stopped else Failure, text)
    if case.verdict == "PASS":
        return None
    return with_text(Skipped, ". ".join(filter(None, [_SKIPPED[case.verdict], case.detail])))


def _of_program(run: Run, cases: Sequence[CaseResult]) -> Iterator[Entry]:
    """The test program as one more case, where its own cases do not tell how it went."""
    outcome = run.outcome
    if outcome is None:
        yield run.test_name, 0, with_text(Skipped, "It was run by hand; no verdict is recorded.")
        return
    verdict: _Verdict = None
    if outcome.stop and not any(case.stopped for case in cases):
        frames = (frame.shown(run.repo) for frame in outcome.stop.frames)
        verdict = with_text(Error, "\n".join([outcome.stop.description, *frames]))
    elif not outcome.ok and not any(case.verdict == "FAIL" or case.stopped for case in cases):
        verdict = with_text(Failure, f"{outcome.failed} failed; exit status {outcome.exit_status}.")
    elif outcome.unverified and not cases:
        verdict = with_text(Skipped, _SKIPPED["UNVERIFIED"])
    if verdict is not None or not cases:
        yield run.test_name, outcome.seconds, verdict


def with_text(kind: type[Error | Failure | Skipped], text: str) -> _Verdict:
    verdict = kind(visible(text.strip().partition("\n")[0]))
    verdict.text = visible(text)
    return verdict
