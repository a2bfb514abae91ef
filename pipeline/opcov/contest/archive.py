"""What a team hands in: the zip, and the folder for the organisers' repository."""

import io
import os
import re
import stat
import zipfile
from pathlib import Path

from opcov.contest import wording
from opcov.contest.evidence import Evidence
from opcov.contest.report import Report, contest_commands
from opcov.contest.report_format import REHEARSAL
from opcov.coverage.scoring import check_counters
from opcov.precision.study import records
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.support import storage, templating
from opcov.support.errors import OpcovError
from opcov.targets.kinds import TARGETS, is_rehearsal

_UNNAMED_TEAM = "team"
_UNSAFE_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[.\s]|[.\s]$|^.{61}')
_ASCII_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_FIXED_TIME = (1980, 1, 1, 0, 0, 0)
_STRING = re.compile(rb"(?<=\0)/[^\0]+")
_HEADER_PART = re.compile(r"/(include|pkg_inc)/.*|/[^/]*\.h$")
_SYSTEM = ("/usr/include/", "/usr/lib/", "/usr/local/include/")
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w", re.ASCII)


def check_packable(run: Run, settings: Settings) -> None:
    if run.outcome and run.outcome.stop:
        raise OpcovError(
            f"Run {run.id} is partial, and cannot be a submission. {run.outcome.stop.description}",
            "Mend or drop that case, and measure again.",
        )
    if run.fault:
        raise OpcovError(f"Run {run.id} had the seeded fault {run.fault}.", "Measure without it.")
    if "sanitize" in run.options:
        raise OpcovError(f"Run {run.id} has the totals of --sanitize.", "Measure without it.")
    if not run.files:
        raise OpcovError(f"Run {run.id} has no coverage to submit.", "Use `opcov report`.")
    check_counters(run)
    if idle := [file.path for file in run.files if not file.counters_sha256]:
        raise OpcovError(
            f"The archive needs a .gcda for every scored file, and {', '.join(idle)} never ran.",
            "Add a case that reaches that code.",
        )
    if storage.file_digest(run.test_source) != run.test_sha256:
        raise OpcovError(f"{run.test_source} is no longer the test that ran.", "Measure again.")
    if not is_rehearsal(run.target) and not (settings.team and settings.members):
        raise OpcovError(
            "A submission needs the team's name and members.",
            "In opcov.yaml, set `team: 队名` and `members: [{name: 姓名, school: 学校}]`.",
        )
    if settings.team and _UNSAFE_NAME.search(settings.team):
        raise OpcovError(
            f"The team name {settings.team!r} cannot be a folder's name.",
            'Use up to 60 characters, none of / \\ : * ? " < > |, and no outer dot or space.',
        )
    if settings.pull_request_name and not _ASCII_NAME.fullmatch(settings.pull_request_name):
        raise OpcovError(
            f"pull_request_name is {settings.pull_request_name!r}.",
            "Use ASCII letters, digits, - and _, as in nju_op-pioneers.",
        )


def archive_name(run: Run, settings: Settings) -> str:
    return f"{settings.team or _UNNAMED_TEAM}_{run.title}{_suffix(run)}.zip"


def archive_bytes(run: Run, report: Report, settings: Settings) -> bytes:
    """The same run and report always give the same bytes."""
    contents = {
        run.test_source.name: run.test_source.read_bytes(),
        # The contest's layout has no place for pictures.
        settings.report_name: report.without_pictures().encode(),
    }
    for path in (path for file in run.files for path in (run.gcda(file), run.gcno(file))):
        contents[str(path.relative_to(run.folder))] = path.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(f"{settings.team or _UNNAMED_TEAM}/{name}", _FIXED_TIME)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def machine_paths(run: Run, settings: Settings) -> list[str]:
    """The outermost folders that the .gcno files name, apart from the system's headers."""
    strings = (s for file in run.files for s in _STRING.findall(run.gcno(file).read_bytes()))
    folders = set()
    for text in {os.path.normpath(string.decode(errors="replace")) for string in strings}:
        path = Path(_HEADER_PART.sub("", text))
        if text.isprintable() and len(path.parts) > 2 and not text.startswith(_SYSTEM):
            known = (root for root in (run.repo, settings.artifacts) if path.is_relative_to(root))
            folders.add(next(known, path))
    return sorted(str(one) for one in folders if not folders.intersection(one.parents))


def _suffix(run: Run) -> str:
    return REHEARSAL if is_rehearsal(run.target) else ""


def pull_request_name(settings: Settings) -> str | None:
    """None if it would need pinyin, which only the team can choose."""
    if settings.pull_request_name:
        return settings.pull_request_name
    school = settings.members[0].school if settings.members else ""
    name = f"{school}_{settings.team}".replace(" ", "-")
    return name if settings.team and _ASCII_NAME.fullmatch(name) else None


def pull_request_folder(run: Run, settings: Settings) -> Path:
    name = pull_request_name(settings) or "school_team"
    return settings.artifacts / "submissions" / f"{name}{_suffix(run)}"


def contact(settings: Settings) -> tuple[str, str]:
    """The person and the address. Where `contact` names nobody, it is the first member."""
    written = settings.contact or ""
    address = found[0] if (found := _ADDRESS.search(written)) else ""
    person = written.replace(address, "").strip(" <>()（）,，:：")
    return person or (settings.members[0].name if settings.members else ""), address


def pull_request_files(
    run: Run, profile: Profile, settings: Settings, report: Report, known: Evidence
) -> dict[Path, bytes]:
    """This operator's files, and a README that also lists those packaged before."""
    folder = pull_request_folder(run, settings)
    code = folder / "code" / run.title
    files = {code / run.test_source.name: run.test_source.read_bytes()}
    for study in known.studies[:1]:
        program = records.folder_of(settings.artifacts, study.id) / records.PROGRAM_FILE
        if program.is_file():
            # Not test_aclnn_*.cpp, which build.sh would run and count.
            files[code / f"precision_{run.operator}.cpp"] = program.read_bytes()
    scrub = wording.scrubber(run, settings)
    readme = templating.render(
        "contest/readme.md.j2",
        run=run,
        target=TARGETS[run.target],
        rehearsal=is_rehearsal(run.target),
        settings=settings,
        contact=contact(settings),
        programs=[
            path.relative_to(folder) for path in sorted({*folder.glob("code/*/*.cpp"), *files})
        ],
        commands=contest_commands(run, profile),
        printed=lambda text: templating.md(scrub(text)),
    )
    files |= report.files(folder / "report" / f"{run.title}.md")
    return files | {folder / "README.md": readme.encode()}
