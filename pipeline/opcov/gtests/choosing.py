"""From drafts to tests: probe each, keep the few that add coverage, and run those as written."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from opcov.checkout.changes import Changes
from opcov.codegen import cpp
from opcov.gtests import naming
from opcov.gtests.drafts import INDENT, Answer, Draft
from opcov.gtests.files import Files, Gtest
from opcov.gtests.framework import Kind
from opcov.gtests.recording import Recorder
from opcov.records.counts import Count
from opcov.search.changes import changed_goals
from opcov.search.cover import greedy_cover, union
from opcov.search.goals import Goals
from opcov.support.iterables import by_key

_PRICE_OF_ANOTHER_CHIP = 2
_PRICE_OF_A_TEST = 4


@dataclass(frozen=True)
class Chosen:
    tests: dict[Kind, list[Gtest]]
    before: Count
    """The lines that the operator's own tests cover: all, or the changed ones."""
    after: Count
    left_out: list[tuple[str, str]]
    """Each case or row that could be no test, and why."""


@dataclass(frozen=True)
class _Probed:
    draft: Draft
    chip: str
    is_own_chip: bool
    answer: Answer
    checks: list[str]
    goals: int

    def price(self) -> float:
        chip = 0 if self.is_own_chip else _PRICE_OF_ANOTHER_CHIP
        return _PRICE_OF_A_TEST + self.draft.oddity + chip


class Chooser:
    def __init__(self, recorder: Recorder, files: Files, chips: Sequence[str]) -> None:
        """An API's drafts are tried on each of `chips`, of which the first is their own."""
        self._recorder, self._files, self._chips = recorder, files, chips
        self._left_out: list[tuple[str, str]] = []

    def choose(self, drafts: Sequence[Draft], changes: Changes | None) -> Chosen:
        recorder, events = self._recorder, self._files.ws.events
        with events.progress(f"Trying {len(drafts)} calls in the checkout's test framework"):
            probes = by_key((one.kind, self._probe(n, one)) for n, one in enumerate(drafts))
            self._run(probes, probing=True)
            goals = recorder.goals(changes.lines if changes else ())
            pool = [one for pair in enumerate(drafts) for one in self._probed(*pair, goals)]
        among = changed_goals(goals, changes) if changes else goals.scored
        before = recorder.reached(goals)
        kept = _needed(pool, goals, among & ~before)
        tests = by_key(self._named(kept, goals, among & ~before))
        after = before
        with events.progress(f"Running the {len(kept)} that are kept, as they are written"):
            # A test can depend on those before it, such as through a static variable.
            while any(tests.values()):
                if not self._drop_failing(tests):
                    after = recorder.reached(goals)
                    break
        was, now = (goals.counts(reached, among).lines for reached in (before, after))
        return Chosen({kind: own for kind, own in tests.items() if own}, was, now, self._left_out)

    def _run(self, tests: Mapping[Kind, Sequence[Gtest]], *, probing: bool) -> dict[str, str]:
        """Returns each test's verdict."""
        files = self._files
        texts = {
            files.path(kind).name: files.text(kind, own, probing=probing)
            for kind, own in tests.items()
            if own
        }
        return {case.name: case.verdict for case in self._recorder.run(texts)}

    def _drop_failing(self, tests: dict[Kind, list[Gtest]]) -> bool:
        verdicts, known = self._run(tests, probing=False), len(self._left_out)
        for kind, own in tests.items():
            for test in list(own):
                if verdicts.get(f"{self._files.fixture(kind)}.{test.name}") != "PASS":
                    own.remove(test)
                    self._left_out.append((test.name, "it does not give the same answer twice"))
        return len(self._left_out) > known

    def _chips_of(self, draft: Draft) -> Sequence[str]:
        return self._chips if draft.kind == "api" and self._chips else [""]

    def _probe(self, number: int, draft: Draft) -> Gtest:
        """One copy of its code serves all chips, since compiling it costs more than running it."""
        folder = cpp.string(f"{self._recorder.folder}/{number}-")
        chips = self._chips_of(draft)
        listed = cpp.braces(f"op::SocVersion::{chip}" for chip in chips)
        choosing = (
            [self._files.framework.choosing(f"std::vector{listed}[chip]")] if chips[0] else []
        )
        body = [
            f"for (int chip = 0; chip < {len(chips)}; ++chip)",
            f"if (const opcov::Probe probe{{{folder} + std::to_string(chip)}}) {{",
            *(INDENT + line for line in (*choosing, *draft.setup, draft.probe)),
            "}",
        ]
        return Gtest(f"probe{number}", body)

    def _probed(self, number: int, draft: Draft, goals: Goals) -> Iterator[_Probed]:
        for place, chip in enumerate(self._chips_of(draft)):
            folder = self._recorder.folder / f"{number}-{place}"
            try:
                answer = self._recorder.answer_in(folder)
                checks = draft.checks(answer, on_own_chip=not place)
            except ValueError as error:
                if not place and draft.origin:
                    self._left_out.append((draft.origin, str(error)))
            else:
                yield _Probed(draft, chip, not place, answer, checks, goals.counted_in(folder))

    def _named(
        self, kept: Sequence[_Probed], goals: Goals, wanted: int
    ) -> Iterator[tuple[Kind, Gtest]]:
        names: Counter[tuple[Kind, str]] = Counter()
        for one in kept:
            draft, files = one.draft, self._files
            only = one.goals & wanted & ~union(other for other in kept if other is not one)
            own = goals.among(only & goals.masks["lines"] or only)
            place = naming.place_of(files.ws.root, list(own))
            name = naming.name_of(draft, one.answer, place, "" if one.is_own_chip else one.chip)
            names[draft.kind, name] += 1
            while (count := names[draft.kind, name]) > 1:
                name = f"{name}_{count}"
                names[draft.kind, name] += 1
            choosing = [files.framework.choosing(f"op::SocVersion::{one.chip}")] if one.chip else []
            comment = cpp.comment(naming.comment_of(draft, one.answer, place))
            yield draft.kind, Gtest(name, [*choosing, *draft.setup, *one.checks], comment)


def _needed(pool: Sequence[_Probed], goals: Goals, wanted: int) -> list[_Probed]:
    """The user's own cases, those that add lines, and then those that add branches."""
    kept = [one for one in pool if one.draft.required and one.is_own_chip]
    # With a toolkit, an API's test plans with the stock operator's host code, and not with this.
    direct = [one for one in pool if one.draft.kind != "api"]
    masks = goals.masks["lines"], goals.masks["branches_taken"]
    for mask, among in itertools.product(masks, (direct, pool)):
        kept += greedy_cover(among, wanted & mask & ~union(kept), _Probed.price)
    return sorted(kept, key=lambda one: (one.draft.subject, bool(one.answer.status)))
