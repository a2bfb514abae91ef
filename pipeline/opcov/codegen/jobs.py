"""Jobs whose test may be generated from cases."""

from pathlib import Path

from opcov.cases.declarations import Declaration, read_declarations
from opcov.cases.symptoms import FINDING, OWN_CHECK
from opcov.codegen.generator import GeneratedTest, generate_test
from opcov.projects.project import is_stood_in_for
from opcov.records.findings import AcceptedFinding
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.stages.job import Job
from opcov.stages.selection import chosen_target
from opcov.stages.subject import DeclaredFailure, Subject
from opcov.stages.suite import suite_of
from opcov.stages.workspace import Workspace
from opcov.support import storage
from opcov.support.errors import NothingToRunError
from opcov.support.events import Events
from opcov.targets.kinds import TRAITS


def job_for(settings: Settings, profile: Profile, events: Events) -> Job:
    accepted = tuple(
        AcceptedFinding(case=entry.case, signature=entry.call, reason=entry.reason)
        for entry in _declarations(settings, profile, FINDING)
    )
    return Job.of(settings, profile, generated_subject(settings, profile, events), accepted)


def generated_subject(settings: Settings, profile: Profile, events: Events) -> Subject | None:
    """None if the test is neither generated nor has declared failures."""
    test, declared = _generated(settings, profile, events), _declared(settings, profile)
    if test is None:
        if settings.only and (settings.suite != "unit" or profile.layout == "standalone"):
            raise NothingToRunError(
                "--only chooses among cases or gtests, and this test has neither.",
                "Add --cases FILE or --suite unit, or name one example with --test.",
            )
        if not (declared and settings.test):
            return None
        return Subject(**{**dict(Subject.of_file(settings.test)), "declared": declared})
    origin = settings.test or test.origin
    return Subject(
        source=test.program.encode(errors="surrogateescape"),
        origin=origin,
        origin_sha256=storage.digest(origin.read_bytes()),
        cases_yaml=test.cases_yaml(),
        declared=declared,
    )


def _declared(settings: Settings, profile: Profile) -> tuple[DeclaredFailure, ...]:
    """Those of the hand-written test. Generated cases carry their own."""
    if not settings.test or settings.suite == "unit":
        return ()
    return tuple(
        DeclaredFailure(
            digest=entry.call,
            exit_status=int(entry.symptom.removeprefix(OWN_CHECK)),
            reason=entry.reason,
        )
        for entry in _declarations(settings, profile, OWN_CHECK)
    )


def _declarations(settings: Settings, profile: Profile, symptom: str) -> list[Declaration]:
    where = profile.name.lower(), chosen_target(settings, profile)
    return [
        entry
        for entry in read_declarations(settings.known_failures)
        if entry.symptom.startswith(symptom) and (entry.operator, entry.target) == where
    ]


def chosen_test(ws: Workspace) -> tuple[Path, bytes]:
    """The origin and the source of the test that the workspace's settings name."""
    if test := _generated(ws.settings, ws.profile, ws.events):
        return ws.settings.test or test.origin, test.program.encode(errors="surrogateescape")
    subject = suite_of(ws).subject()
    return subject.origin, subject.source


def _generated(settings: Settings, profile: Profile, events: Events) -> GeneratedTest | None:
    target = chosen_target(settings, profile)
    # A stand-in has no examples, so its bundled cases are its default test.
    by_default = not settings.test and is_stood_in_for(profile, modelled=TRAITS[target].modelled)
    if settings.suite == "unit" or not (settings.cases or by_default):
        return None
    return generate_test(settings, profile, target, events)
