"""The `package` stage."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from opcov.contest import archive
from opcov.contest.report import make_report
from opcov.contest.verification import Verification, verify
from opcov.coverage.scoring import score
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.stages.coverage import another_test, recorded_run, test_changed
from opcov.support import storage
from opcov.support.errors import OpcovError


@dataclass(frozen=True)
class Package:
    run: Run
    verification: Verification
    remarks: list[str]
    archive: Path | None = None
    """None if it did not verify; an earlier good archive then stays as it was."""
    pull_request: Path | None = None


def package(settings: Settings, profile: Profile) -> Package:
    run = recorded_run(settings, profile)
    if not settings.run and (named := another_test(run, settings, profile)):
        raise OpcovError(
            f"The last run was of {run.test_origin}, not of {named}.", "Run `opcov measure`."
        )
    archive.check_packable(run, settings)
    run = score(run)
    report = make_report(run, profile, settings)
    content, folder = (
        archive.archive_bytes(run, report, settings),
        settings.artifacts / "submissions",
    )
    path = folder / archive.archive_name(run, settings)
    with tempfile.TemporaryDirectory() as scratch:
        storage.write_atomically(Path(scratch, path.name), content)
        verification = verify(Path(scratch, path.name), settings)
    if not verification.problems and verification.total != run.total:
        verification.problems.append("The archive's score is not the run's; check the profile.")
    if verification.problems:
        return Package(run, verification, [])
    storage.write_atomically(path, content)
    pull_request = archive.write_pull_request(run, report, settings, folder)
    return Package(run, verification, _remarks(run, settings), path, pull_request)


def _remarks(run: Run, settings: Settings) -> list[str]:
    remarks = []
    if test_changed(run):
        remarks.append(
            f"{run.test_origin} has changed since this run. The archive holds the test that ran; "
            "measure again to submit the new one."
        )
    if run.outcome is None:
        remarks.append("The build was run by hand, so opcov cannot tell whether the test passed.")
    elif not run.outcome.ok:
        remarks.append(
            f"The run had {run.outcome.failed} failed cases and exit status "
            f"{run.outcome.exit_status}. A failed run limits the contest score."
        )
    if run.outcome and len(run.outcome.examples) > 1:
        remarks.append(
            f"The counters add up {len(run.outcome.examples)} examples, and the archive holds one. "
            "Measure with --test for that file's own score."
        )
    if not archive.pull_request_name(settings):
        remarks.append("Set pull_request_name (ASCII, as nju_op-pioneers) to name the PR folder.")
    return remarks
