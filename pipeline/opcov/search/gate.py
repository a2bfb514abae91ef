"""With --since: a finding is new unless its call fails at the merge base too."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opcov.checkout import git
from opcov.checkout.changes import Changes
from opcov.history.clones import cloned
from opcov.projects.discovery import profiles_at
from opcov.records.settings import Settings
from opcov.search.candidates import Codec
from opcov.search.harness import Harness, open_harness
from opcov.search.labels import Labelled
from opcov.search.launches.findings import recurring
from opcov.search.reporting import Ranked
from opcov.search.results import HOST_KINDS
from opcov.search.triage import fails_again
from opcov.stages.job import experiment
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.support.text import counted


@dataclass(frozen=True)
class Gate:
    settings: Settings
    changes: Changes

    def judged(self, harness: Harness, findings: Sequence[Ranked]) -> list[Ranked]:
        """Each with `new`. What cannot be shown to be old is new."""
        old = [not self.changes.paths] * len(findings)
        if findings and self.changes.paths:
            calls, base = counted(len(findings), "finding"), self.changes.base[:9]
            harness.events.note(f"Replaying {calls} at the merge base {base}.")
            try:
                with self._at_base(harness) as earlier:
                    old = list(_recur(findings, harness, earlier))
            except NothingToRunError:
                pass
            except OpcovError as error:
                cause = error.cause.partition("\n")[0]
                harness.events.warn(
                    f"{harness.profile.name} could not be run at the merge base, so its findings "
                    f"count as new. {cause}"
                )
        pairs = zip(findings, old, strict=True)
        return [one._replace(call=one.call.replace(new=not was)) for one, was in pairs]

    @contextlib.contextmanager
    def _at_base(self, harness: Harness) -> Iterator[Harness]:
        root, directory, base = harness.root, harness.profile.directory, self.changes.base
        repository = git.repository_of(root)
        if not (repository and git.has_file(repository, base, root / directory)):
            raise NothingToRunError(f"The merge base has no {directory}.", "")
        with cloned(repository, base) as clone:
            settings = self.settings.replace(soc=harness.soc, test=None, cases=())
            settings = clone.settings(settings, harness.ws)
            (profile,) = profiles_at(settings, [directory])
            clone.owns(experiment(settings, profile), harness.ws)
            with open_harness(settings, profile, harness.events) as earlier:
                yield earlier


def _recur(findings: Sequence[Ranked], now: Harness, base: Harness) -> Iterator[bool]:
    of_launches = iter(recurring(base, [one.call for one in findings if not one.of_api]))
    for one in findings:
        if one.of_api and now.engine:
            yield _call_recurs(one.of_api, now.engine.codec, base)
        else:
            yield next(of_launches)


def _call_recurs(finding: Labelled, codec: Codec, base: Harness) -> bool:
    """Parameters may have been renamed since, but a call cannot be made of another signature."""
    engine, call = base.engine, finding.call
    if engine is None or engine.codec.signatures.get(call.api) != codec.signatures[call.api]:
        return False
    candidate = finding.observed.candidate.replace(api=engine.codec.names.index(call.api))
    if call.kind not in HOST_KINDS:
        return engine.replay([candidate], "alone")[0].status == call.status
    if fails_again(candidate, call.check or "", engine):
        return True
    sanitized = base.sanitized_engine
    return bool(sanitized and fails_again(candidate, call.check or "", sanitized))
