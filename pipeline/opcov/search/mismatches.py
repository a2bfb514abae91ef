"""Calls whose status is not the one that an API's documented rules give."""

from collections.abc import Hashable, Sequence

from opcov.api.description import Api
from opcov.cases import rules
from opcov.cases.model import INVALID_PARAMETER, NULL_POINTER, SUCCESS, Argument, Scalar
from opcov.search.candidates import Candidate, Codec
from opcov.search.cover import greedy_cover, price_of, union
from opcov.search.engine import Engine, Observed, ShrinkTask
from opcov.search.goals import bits


class Judge:
    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._rulings: dict[Candidate, rules.Ruling] = {}

    def ruling(self, observed: Observed) -> rules.Ruling:
        candidate, codec = observed.candidate, self._codec
        if (ruling := self._rulings.get(candidate)) is None:
            ruling = rules.ruling(codec.apis[candidate.api], codec.arguments(candidate))
            self._rulings[candidate] = ruling
        return ruling

    def usable(self, observed: Observed) -> bool:
        """Whether it can be a case of the suite. Without rules, its status is only recorded."""
        api = self._codec.apis[observed.candidate.api]
        if not api.documented or (observed.status and not _has_rules(api)):
            return observed.answered
        return observed.answered and self.ruling(observed).status == observed.status

    def disagrees(self, observed: Observed) -> bool:
        api = self._codec.apis[observed.candidate.api]
        if not observed.answered or self.usable(observed) or not _has_rules(api):
            return False
        if (self.ruling(observed).status, observed.status) != (NULL_POINTER, INVALID_PARAMETER):
            return True
        # With a null and a second fault, the documentation does not say which is reported.
        return self._only_null(observed.candidate)

    def _only_null(self, candidate: Candidate) -> bool:
        api, case = self._codec.apis[candidate.api], self._codec.decode(candidate)
        if (tensor := next(iter(case.tensors.values()), None)) is None:
            return True
        mended: dict[str, Argument] = {}
        for name, parameter in api.parameters.items():
            plain = tensor if parameter.is_tensor else Scalar(1, tensor.dtype)
            mended[name] = plain if case.args[name] is None else case.args[name]
        return rules.ruling(api, mended).status == SUCCESS


def _has_rules(api: Api) -> bool:
    """An `api.yaml` that gives only the signature promises no status."""
    return bool(api.rules.model_fields_set) or any(one.dtypes for one in api.parameters.values())


def mismatches(
    engine: Engine, judge: Judge, pool: Sequence[Observed], wanted: int
) -> list[Observed]:
    """One for each API and pair of statuses, and any more that are needed to reach `wanted`."""

    def rule(observed: Observed) -> Hashable:
        return observed.candidate.api, judge.ruling(observed).status, observed.status

    odd = [observed for observed in pool if judge.disagrees(observed)]
    simplest: dict[Hashable, Observed] = {}
    for observed in sorted(odd, key=lambda one: (one.oddity, one.quirks, one.elements)):
        if judge.ruling(observed).status is not None:
            simplest.setdefault(rule(observed), observed)
    tasks = [
        ShrinkTask(one.candidate, 0, one.status or 0, list(bits(one.goals)))
        for one in simplest.values()
    ]
    kept = [
        new if judge.disagrees(new) and rule(new) == rule(old) else old
        for old, new in zip(simplest.values(), engine.replay(engine.shrink(tasks)), strict=True)
    ]
    return kept + greedy_cover(odd, wanted & ~union(kept), price_of)
