"""The self-test report: environment, precision, performance and verdicts."""

from collections import Counter

from opcov.api.description import api_key
from opcov.codegen import answers
from opcov.contest import wording
from opcov.contest.case_rows import tested
from opcov.perf.results import Result, load_results
from opcov.perf.timings import Timing
from opcov.records.counts import Count
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.support import templating
from opcov.support.iterables import by_key
from opcov.targets.kinds import TARGETS, is_rehearsal

_UNJUDGED = ("PLAN", "UNVERIFIED", "SKIP")


def render_self_test(run: Run, profile: Profile, settings: Settings) -> str:
    test = tested(run, profile)
    rows, scrub = test.rows, wording.scrubber(run, settings)
    computed = [row for row in rows if not row.case.status and row.verdict not in _UNJUDGED]
    refused = [row for row in rows if row.case.status]
    verdicts = [row.verdict for row in computed]
    verdicts += [one.verdict for one in test.own if one.verdict not in _UNJUDGED]
    if run.partial and not rows:
        verdicts.append(None)
    return templating.render(
        "contest/selftest.md.j2",
        run=run,
        team=settings.team,
        stock=not TARGETS[run.target].runs_sources(profile),
        target=TARGETS[run.target],
        rehearsal=is_rehearsal(run.target),
        printed=lambda text: templating.md(scrub(text)),
        apis=list(dict.fromkeys(row.case.api for row in rows)),
        prose=test.description.report if test.description else {},
        groups=by_key((row.case.group, row) for row in rows),
        own_results=[one.result for one in test.own],
        rules=Counter((row.dtype, row.tolerance) for row in rows if row.tolerance),
        computed=Count.of([verdict == "PASS" for verdict in verdicts]),
        refused=Count.of([row.verdict == "PASS" for row in refused]),
        highest_rank=max(
            (len(t.shape) for row in computed for t in row.case.tensors.values()), default=0
        ),
        broadcasts=sum(len({t.shape for t in row.case.tensors.values()}) > 1 for row in computed),
        reference=_check_reference(profile) if rows else None,
        perf=_performance(profile, settings),
    )


def _check_reference(profile: Profile) -> Count | None:
    if not profile.companion(answers.ANSWERS_FILE):
        return None
    output = answers.run_self_test(answers.self_test_program(profile)).stdout
    return Count(hit=output.count("[PASS]"), total=output.count("Test case "))


def _performance(profile: Profile, settings: Settings) -> Result | None:
    """What `perf` last found about this operator."""
    found = (_own_part(result, profile) for result in load_results(settings.artifacts))
    return next(filter(None, found), None)


def _own_part(result: Result, profile: Profile) -> Result | None:
    ours = {api_key(profile.name), api_key(profile.title)}
    named = bool(ours & set(map(api_key, result.operators)))

    def is_ours(timing: Timing) -> bool:
        # Only the user can say whose a plain kernel is; an aclnn launch says so itself.
        return api_key(timing.name) in ours or (named and not timing.name.startswith("aclnn"))

    cases = tuple(case for case in result.cases if is_ours(case.measured) or is_ours(case.baseline))
    unpaired = tuple(filter(is_ours, result.without_baseline))
    passed = all(case.passed for case in cases)
    if not (cases or unpaired):
        return None
    return result.replace(
        cases=cases,
        without_baseline=unpaired,
        only_in_baseline=tuple(filter(is_ours, result.only_in_baseline)),
        passed=passed if cases and not result.doubts and not (passed and unpaired) else None,
    )
