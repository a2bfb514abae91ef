"""The folder that a team adds to the organisers' repository."""

import re
from pathlib import Path

from opcov.contest import wording
from opcov.contest.archive import ASCII_NAME, suffix
from opcov.contest.evidence import Evidence
from opcov.contest.report import Report, contest_commands
from opcov.precision.study import records
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.support import templating
from opcov.targets.kinds import TARGETS, is_rehearsal

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w", re.ASCII)


def chosen_name(settings: Settings) -> str | None:
    """None if it would need pinyin, which only the team can choose."""
    if settings.pull_request_name:
        return settings.pull_request_name
    school = settings.members[0].school if settings.members else ""
    name = f"{school}_{settings.team}".replace(" ", "-")
    return name if settings.team and ASCII_NAME.fullmatch(name) else None


def folder_of(run: Run, settings: Settings) -> Path:
    name = chosen_name(settings) or "school_team"
    return settings.artifacts / "submissions" / f"{name}{suffix(run)}"


def contact(settings: Settings) -> tuple[str, str]:
    """The person and the address. Where `contact` names nobody, it is the first member."""
    written = settings.contact or ""
    address = found[0] if (found := _ADDRESS.search(written)) else ""
    person = written.replace(address, "").strip(" <>()（）,，:：")
    return person or (settings.members[0].name if settings.members else ""), address


def contents(
    run: Run, profile: Profile, settings: Settings, report: Report, known: Evidence
) -> dict[Path, bytes]:
    """This operator's files, and a README that also lists those packaged before."""
    folder = folder_of(run, settings)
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
