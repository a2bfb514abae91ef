"""From a run to a verified archive and a pull-request folder."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from opcov.contest import archive
from opcov.contest.choosing import Chosen
from opcov.contest.evidence import Evidence, evidence_of, gather
from opcov.contest.report import Report, make_report, own_words, prose_files, start_prose_files
from opcov.contest.verification import Verification, verify
from opcov.coverage.scoring import score
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import BUILTIN, Settings
from opcov.support import storage
from opcov.support.events import Events
from opcov.support.owned import Ledger
from opcov.targets.kinds import is_rehearsal

_ASKED = {
    "understanding": "your understanding of the operator",
    "strategy": "your design, reference and tolerances",
    "precision": "what your cases' errors show",
    "reflection": "your lessons and suggestions",
}


@dataclass(frozen=True)
class Item:
    dimension: str
    state: str
    to_do: str = ""


def checklist(
    run: Run, profile: Profile, settings: Settings, report: Report, known: Evidence
) -> list[Item]:
    gaps, total = known.gaps, run.total

    def top_up(kind: str, noun: str) -> str:
        reachable = sum(g.size for g in gaps.gaps if g.call and g.kind == kind) if gaps else 0
        return f"{reachable} more {noun} can be reached: see `opcov gaps`." if reachable else ""

    return [
        _runs(run, known),
        Item("Line coverage", " ".join(str(total.lines).split()), top_up("line", "lines")),
        Item(
            "Branch coverage",
            f"{' '.join(str(total.branches_executed).split())} executed",
            top_up("decision", "untaken branches"),
        ),
        _precision(run, known, bool(settings.report_file)),
        _report(profile, settings, report, known),
    ]


def _runs(run: Run, known: Evidence) -> Item:
    name, outcome = "Compiles and runs", run.outcome
    if outcome is None:
        return Item(name, "not recorded", "Run `opcov measure`.")
    counts = {"declared": outcome.xfailed, "unverified": outcome.unverified}
    state = f"on {run.target}: {outcome.passed} passed, {outcome.failed} failed"
    state += "".join(f", {count} {word}" for word, count in counts.items() if count)
    if not outcome.ok:
        return Item(name, state, "Mend the failures, or declare the operator's: `opcov declare`.")
    if not outcome.passed:
        return Item(
            name, state, "Check results and print [PASS] or [FAIL]; printing alone loses marks."
        )
    if known.audit and (missed := len(known.audit.faults) - known.audit.caught):
        return Item(name, state, f"The test misses {missed} seeded faults: see `opcov audit`.")
    if is_rehearsal(run.target):
        return Item(name, state, "Measure and package again on the contest's machine.")
    return Item(name, state)


def _precision(run: Run, known: Evidence, own_report: bool) -> Item:
    name, command = "Precision analysis", f"`opcov precision --op {run.operator}`"
    if own_report:
        return Item(name, "as your report has it")
    if known.studies:
        study = known.studies[0]
        state = f"{len(study.scenarios)} scenarios, {len(study.samples)} cases on {study.target}"
        if study.stock:
            state += ", of the stock operator"
        if study.having("zeros") and not any(one.stock for one in known.studies):
            return Item(name, state, "Try `opcov precision --stock`.")
        return Item(name, state)
    if known.errors:
        return Item(name, "only the errors that the test printed", f"Run {command}.")
    return Item(name, "no measurements", f"Run {command}, or print `Max error: N` in each case.")


def _report(profile: Profile, settings: Settings, report: Report, known: Evidence) -> Item:
    state = f"{len(report.text.encode()) / 1000:.0f} KB"
    to_do = [f"Mend {len(report.dead_links)} dead link(s)."] if report.dead_links else []
    if not settings.report_file:
        words = own_words(settings, profile)
        written = sum(map(bool, words.values()))
        state += f", {len(known.defects)} defect(s), your own words in {written} of 5 sections"
        paths = prose_files(settings, profile)
        if asked := [
            f"{what} ({paths[key].name})" for key, what in _ASKED.items() if not words[key]
        ]:
            to_do.append(f"In {settings.prose.name}/{profile.name}/, write {'; '.join(asked)}.")
    return Item("Report", state, " ".join(to_do))


@dataclass(frozen=True)
class Package:
    run: Run
    verification: Verification
    remarks: list[str]
    archive: Path | None = None
    """None if it did not verify; an earlier good archive then stays as it was."""
    pull_request: Path | None = None
    checklist: list[Item] = field(default_factory=list)
    machine_paths: list[str] = field(default_factory=list)
    """Those that the compiler wrote into the counter files."""


def package(chosen: Chosen, profile: Profile, settings: Settings, events: Events) -> Package:
    archive.check_packable(chosen.run, settings)
    run, remarks = score(chosen.run), list(chosen.remarks)
    if not settings.report_file:
        start_prose_files(settings, profile)
        remarks += gather(run, profile, settings, events) if chosen.sources_are_current else []
    known = evidence_of(run, profile, settings.artifacts)
    report = make_report(run, profile, settings, known)
    content = archive.archive_bytes(run, report, settings)
    path = settings.artifacts / "submissions" / archive.archive_name(run, settings)
    verification = _verified(path.name, content, run, settings)
    if verification.problems:
        return Package(run, verification, remarks)
    ledger, folder = Ledger(settings.artifacts), archive.pull_request_folder(run, settings)
    if kept := ledger.write_keeping_edits(path, content):
        remarks.append(f"The archive that was there is not as opcov wrote it, and is now {kept}.")
    files = archive.pull_request_files(run, profile, settings, report, known)
    for unused in {*folder.glob(f"report/assets/{run.title}/*")} - files.keys():
        ledger.remove(unused)
    remarks += _write_unless_edited(files, ledger)
    remarks += [*_on_the_run(run, known), *_on_the_text(run, report, settings, ledger)]
    items = checklist(run, profile, settings, report, known)
    paths = archive.machine_paths(run, settings)
    return Package(run, verification, remarks, path, folder, items, paths)


def _verified(name: str, content: bytes, run: Run, settings: Settings) -> Verification:
    with tempfile.TemporaryDirectory() as scratch:
        storage.write_atomically(Path(scratch, name), content)
        verification = verify(Path(scratch, name), settings)
    if not verification.problems and verification.total != run.total:
        verification.problems.append("The archive's score is not the run's; check the profile.")
    return verification


def _write_unless_edited(files: dict[Path, bytes], ledger: Ledger) -> list[str]:
    remarks = []
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content and not ledger.is_ours(path):
            remarks.append(
                f"Kept {path}, which was edited; the archive lacks those edits. Delete it to get "
                "a new one. To submit an edited report, name it as `report_file` in opcov.yaml."
            )
        else:
            ledger.write(path, content)
    return remarks


def _on_the_run(run: Run, known: Evidence) -> list[str]:
    remarks, rows = [], known.test.rows
    if run.test_name == BUILTIN or (rows and not known.test.own and all(r.found_by for r in rows)):
        shared = any(row.found_by == BUILTIN for row in rows)
        same = "This is opcov's builtin test, and every team that uses it submits the same file. "
        remarks.append(
            f"{same if shared else ''}You wrote none of its cases. "
            "The contest demands original work, and the report says who made each case. "
            "Write your own test, and top it up with `--test FILE --cases FILE`."
        )
    if run.outcome is None:
        remarks.append("The build was run by hand, so opcov cannot tell whether the test passed.")
    elif not run.outcome.ok:
        remarks.append(
            f"The run had {run.outcome.failed} failed cases and exit status "
            f"{run.outcome.exit_status}. A failed run limits the contest score."
        )
    elif run.outcome.exit_status:
        remarks.append(
            f"Run by itself, the test ends with status {run.outcome.exit_status}, which the "
            "organisers will see. For failures that you declared, print [XFAIL] and return 0."
        )
    if run.outcome and len(run.outcome.examples) > 1:
        remarks.append(
            f"The counters add up {len(run.outcome.examples)} examples, and the archive holds one. "
            "Measure with --test for that file's own score."
        )
    return remarks


def _on_the_text(run: Run, report: Report, settings: Settings, ledger: Ledger) -> list[str]:
    remarks, written = report.warnings(), run.folder / settings.report_name
    if report.own_pictures:
        remarks.append(
            f"The archive's layout has no place for your {len(report.own_pictures)} picture(s). "
            "They are in the pull-request folder, and the archive's report points there."
        )
    if written.exists() and not ledger.is_ours(written) and written != settings.report_file:
        remarks.append(f"{written} was edited. To submit it, name it as `report_file`.")
    lacking = {
        "pull_request_name (ASCII, as nju_op-pioneers)": not archive.pull_request_name(settings),
        "contact (an e-mail address)": not archive.contact(settings)[1],
    }
    if keys := [key for key, lacks in lacking.items() if lacks]:
        remarks.append(f"For the pull request, set {' and '.join(keys)} in opcov.yaml.")
    return remarks
