"""Jobs whose test may be generated from cases."""

from opcov.cases.symptoms import FINDING, OWN_CHECK
from opcov.records.findings import AcceptedFinding
from opcov.records.jobs import DeclaredFailure, Job, Subject
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.stages.job import resolve
from opcov.support.errors import NothingToRunError
from opcov.support.events import Events
from opcov.targets.kinds import TARGETS


def job_for(settings: Settings, profile: Profile, events: Events) -> Job:
    job = resolve(settings, profile)
    subject = generated_subject(settings, profile, job, events)
    if subject is None and job.only and not _has_named_tests(job):
        raise NothingToRunError(
            "--only chooses among examples, cases or gtests, and this test is one program.",
            "Drop --only, or add --cases FILE.",
        )
    entries = []
    if settings.known_failures.exists():
        from opcov.cases.declarations import read_declarations  # It brings the model of cases.

        ours, every = (profile.name.lower(), job.target), read_declarations(settings.known_failures)
        entries = [entry for entry in every if (entry.operator, entry.target) == ours]
    # Those of the hand-written test. Generated cases carry their own.
    declared = tuple(
        DeclaredFailure(
            digest=entry.call,
            exit_status=int(entry.symptom.removeprefix(OWN_CHECK)),
            reason=entry.reason,
        )
        for entry in entries
        if entry.symptom.startswith(OWN_CHECK) and job.test and job.suite != "unit"
    )
    if declared and job.test and job.test.is_file():
        subject = subject or Subject.of_file(job.test)
    made_from = (settings.known_failures, *(subject.made_from if subject else ()))
    return job.replace(
        generated=subject and subject.replace(declared=declared, made_from=made_from),
        accepted=tuple(
            AcceptedFinding(case=entry.case, signature=entry.call, reason=entry.reason)
            for entry in entries
            if entry.symptom.startswith(FINDING)
        ),
    )


def _has_named_tests(job: Job) -> bool:
    return not job.script and (job.suite == "unit" or not job.test or job.test.is_dir())


def generated_subject(
    settings: Settings, profile: Profile, job: Job, events: Events
) -> Subject | None:
    # With no sources there are no examples, so the bundled cases are the default test.
    by_default = not (settings.test or TARGETS[job.target].runs_sources(profile))
    if settings.suite == "unit" or not (settings.cases or by_default or job.suite == "st"):
        return None
    from opcov.codegen.rows import subject_of_cases  # It brings every reader of cases.

    return subject_of_cases(settings, profile, job, events)
