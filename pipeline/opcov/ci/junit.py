"""Verdicts as JUnit XML: one test suite for each operator and suite."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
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


def junit_xml(results: Sequence[Result], notes: Mapping[str, Sequence[str]]) -> bytes:
    """`notes` are by the result's title."""
    document = JUnitXml("opcov")
    for result in results:
        suite = TestSuite(visible(result.title))
        if run := result.run:
            for name in ("target", "soc", "compiler", "id"):
                suite.add_property("run" if name == "id" else name, getattr(run, name))
        for note in notes.get(result.title, ()):
            suite.add_property("note", visible(note))
        suite.add_testcases(list(_cases(result)))
        document.append(suite)  # type: ignore[no-untyped-call]
    document.update_statistics()  # type: ignore[no-untyped-call]
    written = BytesIO()
    document.write(written)
    return written.getvalue()


def _cases(result: Result) -> Iterator[TestCase]:
    group = visible(".".join(result.words))
    seen: Counter[str] = Counter()
    for name, seconds, verdict in _verdicts(result):
        seen[name] += 1
        # CI systems keep only one of the cases that share a name.
        case = TestCase(visible(name if seen[name] == 1 else f"{name} ({seen[name]})"), group)
        case.time = seconds or 0
        case.result = [verdict] if verdict is not None else []
        yield case


def _verdicts(result: Result) -> Iterator[tuple[str, float | None, _Verdict]]:
    if run := result.run:
        cases = run.case_results()
        yield from ((case.name, case.seconds, _of_case(case, run)) for case in cases)
        yield from _of_program(run, cases)
        for path in run.outcome.unselected if run.outcome else ():
            yield path, None, _with_text(Skipped, f"CMake does not select it for {run.soc}.")
    if result.problem or not run:
        yield "measure", None, _with_text(Skipped if result.idle else Error, result.problem)


def _of_case(case: CaseResult, run: Run) -> _Verdict:
    if case.stopped or case.verdict == "FAIL":
        text = "\n".join([case.detail, *case.clues(run.repo), *map(str, case.findings)])
        return _with_text(Error if case.stopped else Failure, text)
    if case.verdict == "PASS":
        return None
    return _with_text(Skipped, ". ".join(filter(None, [_SKIPPED[case.verdict], case.detail])))


def _of_program(run: Run, cases: Sequence[CaseResult]) -> Iterator[tuple[str, float, _Verdict]]:
    """The test program as one more case, where its own cases do not tell how it went."""
    outcome = run.outcome
    if outcome is None:
        yield run.test_name, 0, _with_text(Skipped, "It was run by hand; no verdict is recorded.")
        return
    verdict: _Verdict = None
    if outcome.stop and not any(case.stopped for case in cases):
        frames = (frame.shown(run.repo) for frame in outcome.stop.frames)
        verdict = _with_text(Error, "\n".join([outcome.stop.description, *frames]))
    elif not outcome.ok and not any(case.verdict == "FAIL" or case.stopped for case in cases):
        verdict = _with_text(
            Failure, f"{outcome.failed} failed; exit status {outcome.exit_status}."
        )
    elif outcome.unverified and not cases:
        verdict = _with_text(Skipped, _SKIPPED["UNVERIFIED"])
    if verdict is not None or not cases:
        yield run.test_name, outcome.seconds, verdict


def _with_text(kind: type[Error | Failure | Skipped], text: str) -> _Verdict:
    verdict = kind(visible(text.strip().partition("\n")[0]))
    verdict.text = visible(text)
    return verdict
