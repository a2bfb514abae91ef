"""Rendering a run's report."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from opcov.audit.chapter import audit_summary
from opcov.cases.chapter import CaseRow, case_rows, distribution, findings
from opcov.checkout.patching import family
from opcov.contest import report_format
from opcov.contest.report_format import SECTIONS
from opcov.numerics.study.chapter import chapter
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.records.settings import Settings
from opcov.search.gaps.chapter import gap_analysis
from opcov.support import storage, templating

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_PICTURE = re.compile(r"(?m)^!\[[^\n]*\]\(assets/[^\n]*\)\n+")
_LISTED_FAILURES = 30


@dataclass(frozen=True)
class Report:
    text: str
    pictures: dict[str, Path]
    """By the name under assets/ that the text links to."""

    def without_pictures(self) -> str:
        return _PICTURE.sub("", self.text)

    def write(self, path: Path) -> None:
        for name, picture in self.pictures.items():
            storage.write_atomically(path.parent / "assets" / name, picture.read_bytes())
        storage.write_atomically(path, self.text)


def prose_files(settings: Settings, profile: Profile) -> dict[str, Path]:
    folder = settings.prose / profile.name
    return {key: folder / f"{number}-{key}.md" for number, key in enumerate(SECTIONS, 1)}


def start_prose_files(settings: Settings, profile: Profile) -> list[Path]:
    """Create the files for the user's own words. One that exists is never touched."""
    missing = {k: path for k, path in prose_files(settings, profile).items() if not path.exists()}
    for key, path in missing.items():
        storage.write_atomically(
            path, f"<!-- 写在这里的文字会加到“{SECTIONS[key]}”一节的末尾。 -->\n"
        )
    return list(missing.values())


def make_report(run: Run, profile: Profile, settings: Settings) -> Report:
    if settings.report_file:
        text = storage.read_text(settings.report_file)
        report = Report(text, _linked_pictures(text, settings.report_file.parent))
    else:
        report = _render(run, profile, settings)
    if run.target != "host":
        return report
    return Report(report_format.with_rehearsal_notice(report.text), report.pictures)


def _render(run: Run, profile: Profile, settings: Settings) -> Report:
    prose = {
        key: _COMMENT.sub("", storage.read_text(path)).strip() if path.exists() else ""
        for key, path in prose_files(settings, profile).items()
    }
    precision, plots = chapter(run, settings.artifacts)
    cases = case_rows(run, profile)
    members = [f"{member.name}-{member.school}" for member in settings.members]
    failures = [case for case in run.case_results() if case.verdict == "FAIL"]
    values = {
        "metadata": report_format.metadata_block(
            settings.team or "", members, run.title, run.created.date()
        ),
        "run": run,
        "sections": SECTIONS,
        "prose": prose,
        "notes": _operator_notes(profile),
        "failures": failures[:_LISTED_FAILURES],
        "cases": cases,
        "breakdowns": {
            "分组": _grouped(cases, lambda case: case.group),
            "接口": _grouped(cases, lambda case: case.api),
            "输出类型": _grouped(cases, lambda case: case.dtypes.get(case.output, "")),
        },
        "commands": contest_commands(run),
        "distribution": distribution(run, profile),
        "findings": findings(run),
        "gaps": gap_analysis(run, profile, settings.artifacts),
        "audit": audit_summary(run, settings.artifacts),
        "precision": precision,
    }
    if settings.report_template:
        text = templating.render_file(settings.report_template, **values)
    else:
        text = templating.render("contest/report.md.j2", **values)
    own_pictures = _linked_pictures("\n".join(prose.values()), settings.prose / profile.name)
    return Report(text, plots | own_pictures)


def _grouped(cases: list[CaseRow], label: Callable[[CaseRow], str]) -> dict[str, list[CaseRow]]:
    groups = defaultdict(list)
    for case in filter(label, cases):
        groups[label(case)].append(case)
    return groups


def contest_commands(run: Run) -> str:
    """How an organiser repeats the run in an ops-math checkout."""
    soc = f"--soc={family(run.soc)}"
    simulator = " --simulator" if run.target == "simulator" else ""
    return (
        f"bash build.sh --pkg {soc} --ops={run.operator} --vendor_name=custom --cov\n"
        "./build_out/cann-ops-math-custom_linux-*.run\n"
        f"bash build.sh --run_example {run.operator} eager cust --vendor_name=custom"
        f"{simulator} {soc} --cov"
    )


def _operator_notes(profile: Profile) -> dict[str, str]:
    """The operator's report.md holds text for the report, each part under a line `# KEY`."""
    path = profile.companion("report.md")
    _, *parts = re.split(r"(?m)^# (\w+)$", storage.read_text(path) if path else "")
    return {key: text.strip() for key, text in zip(parts[::2], parts[1::2], strict=True)}


def _linked_pictures(text: str, folder: Path) -> dict[str, Path]:
    names = re.findall(r"\]\(assets/([^/)]+)\)", text)
    return {name: path for name in names if (path := folder / "assets" / name).is_file()}
