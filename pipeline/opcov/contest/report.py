"""Rendering a run's contest report."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opcov.contest import (
    case_facts,
    defects,
    gap_facts,
    pictures,
    report_format,
    wording,
)
from opcov.contest.evidence import Evidence
from opcov.contest.report_format import SECTIONS
from opcov.history.commits import settled
from opcov.precision.study import chapter, records
from opcov.precision.study.plan import STUDY_FILE, read_plan
from opcov.precision.study.wording import SOURCES, figure, subject
from opcov.projects.kinds import project_of
from opcov.records.profiles import Profile, soc_family
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.support import resources, storage, templating
from opcov.support.text import visible
from opcov.targets.kinds import TARGETS, is_rehearsal

MAX_BYTES = 40_000
_LIST_LENGTHS = (30, 20, 10, 3)
_MOST_OWN_CASES = 500
_BYTES_OF_AN_OWN_CASE = 100
_NOTES_FILE = "report.md"
_VENDOR = "custom"
_QUESTIONS = {
    "understanding": "用自己的话说明对算子的理解。",
    "strategy": "用例是怎样设计的？参考实现与容差是什么，为什么这样选？",
    "coverage": "对未覆盖的代码，还有哪些分析？",
    "precision": "自己的用例里，误差来自哪里？",
    "reflection": "有哪些经验，对 CANN 有什么建议？",
}
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Report:
    text: str
    pictures: dict[str, bytes]
    """By the link that the text has for them."""
    own_pictures: tuple[str, ...] = ()
    """Those that are the user's."""
    dead_links: tuple[str, ...] = ()

    def files(self, path: Path) -> dict[Path, bytes]:
        beside = {path.parent / link: content for link, content in self.pictures.items()}
        return {**beside, path: self.text.encode()}

    def without_pictures(self) -> str:
        """Our own plots repeat the tables above them, so they leave no trace."""

        def in_place(link: str) -> str:
            return f"（图见作品目录的 `report/{link}`）" if link in self.own_pictures else "\0"

        return re.sub("\0\n*", "", pictures.without(self.text, list(self.pictures), in_place))

    def warnings(self) -> list[str]:
        return [
            f"The report links to {link}, which is no picture that opcov can find and take along."
            for link in self.dead_links
        ]


def prose_files(settings: Settings, profile: Profile) -> dict[str, Path]:
    folder = settings.prose / profile.name
    return {key: folder / f"{number}-{key}.md" for number, key in enumerate(SECTIONS, 1)}


def start_prose_files(settings: Settings, profile: Profile) -> list[Path]:
    """Create the files for the user's own words. One that exists is never touched."""
    missing = {k: path for k, path in prose_files(settings, profile).items() if not path.exists()}
    for key, path in missing.items():
        storage.write_atomically(
            path, f"<!-- 写在这里的文字会加到“{SECTIONS[key]}”一节的末尾。{_QUESTIONS[key]} -->\n"
        )
    return list(missing.values())


def own_words(settings: Settings, profile: Profile) -> dict[str, str]:
    return {
        key: _COMMENT.sub("", storage.read_text(path)).strip() if path.exists() else ""
        for key, path in prose_files(settings, profile).items()
    }


def make_report(run: Run, profile: Profile, settings: Settings, known: Evidence) -> Report:
    # Operators share one assets/ in the pull request, and may all have a fig1.png.
    assets, drawn = f"assets/{run.title}", {}
    if settings.report_file:
        text, folders = storage.read_text(settings.report_file), [settings.report_file.parent]
    else:
        precision = None
        if known.studies:
            stored = records.folder_of(settings.artifacts, known.studies[0].id)
            precision = chapter.render(known.studies, assets, stored=stored)
        values = _values(run, profile, settings, known, precision.text if precision else "")
        folders, drawn = [settings.prose / profile.name], precision.pictures if precision else {}
        text = _within_size(values, settings.report_template)
        folders += [settings.report_template.parent] if settings.report_template else []
    if is_rehearsal(run.target):
        text = report_format.with_rehearsal_notice(text)
    whole = pictures.take_along(visible(text), drawn, folders, assets)
    linked = {link: data for link, data in whole.pictures.items() if link in whole.text}
    return Report(whole.text, linked, tuple(linked.keys() - drawn), tuple(whole.dead_links))


def _within_size(values: dict[str, Any], template: Path | None) -> str:
    """Lists get shorter until what opcov writes is no longer than real reports are."""
    allowed = MAX_BYTES + sum(len(words.encode()) for words in values["prose"].values())
    # The team's cases are the entry, so they take no room from the rest and are not cut for it.
    test = values["known"].test
    own_cases = len(test.own) + sum(not row.found_by for row in test.rows)
    allowed += min(own_cases, _MOST_OWN_CASES) * _BYTES_OF_AN_OWN_CASE
    for most in _LIST_LENGTHS:
        if template:
            text = templating.render_file(template, **values, most=most)
        else:
            text = templating.render("contest/report.md.j2", **values, most=most)
        if len(report_format.with_rehearsal_notice(text).encode()) <= allowed:
            break
    return text


def _values(
    run: Run, profile: Profile, settings: Settings, known: Evidence, precision: str
) -> dict[str, Any]:
    members = [f"{member.name}-{member.school}" for member in settings.members]
    search = known.gaps.search if known.gaps else None
    scrub = wording.scrubber(run, settings)
    return {
        "metadata": report_format.metadata_block(
            settings.team or "", members, run.title, run.created.date()
        ),
        "run": settled(run),
        "target": TARGETS[run.target],
        "rehearsal": is_rehearsal(run.target),
        "source": SOURCES[run.target],
        "sections": SECTIONS,
        "prose": own_words(settings, profile),
        "notes": _operator_notes(profile),
        "bundled": {name: _is_bundled(profile, name) for name in (_NOTES_FILE, STUDY_FILE)},
        "known": known,
        "most_own": _MOST_OWN_CASES,
        "subject": subject,
        "precision": precision,
        "plan": read_plan(profile) if not precision and profile.companion(STUDY_FILE) else None,
        "commands": contest_commands(run, profile),
        "case_facts": case_facts,
        "mismatches": defects.mismatches(search) if search else [],
        "gap_facts": gap_facts,
        "wording": wording,
        "figure": figure,
        "printed": lambda text, longest=200: templating.md(wording.cut(scrub(text), longest)),
    }


def contest_commands(run: Run, profile: Profile) -> str:
    """How an organiser repeats the run in a checkout."""
    project, soc = project_of(run.repo, profile), soc_family(run.soc)
    example = project.example_flags(profile, soc, _VENDOR, TARGETS[run.target].example_flags)
    package = project.package_pattern(_VENDOR).replace("[-_]linux[-.]", "_linux-")
    return "\n".join(
        [
            shlex.join(["bash", "build.sh", *project.package_flags(profile, soc, _VENDOR, None)]),
            " ".join([f"./{package}", *project.installer_flags([file.path for file in run.files])]),
            shlex.join(["bash", "build.sh", *(example or project.script_flags(soc, "system"))]),
        ]
    )


def _is_bundled(profile: Profile, name: str) -> bool:
    path = profile.companion(name)
    return bool(path and path.is_relative_to(resources.PACKAGE))


def _operator_notes(profile: Profile) -> dict[str, str]:
    """The operator's report.md holds text for the report, each part under a line `# KEY`."""
    path = profile.companion(_NOTES_FILE)
    _, *parts = re.split(r"(?m)^# (\w+)$", storage.read_text(path) if path else "")
    return {key: text.strip() for key, text in zip(parts[::2], parts[1::2], strict=True)}
