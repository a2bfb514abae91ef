"""What the organisers expect of a report: the metadata block and the five sections."""

import json
import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from opcov.support import storage
from opcov.support.errors import OpcovError

FENCE = "------"
MARKER = "# ===== 元信息（请如实填写，此区块将由组委会脚本自动解析，请保持字段名不变）====="
LIBRARY = "cann-ops-math"
REPORT_NAMES = ("report.md", "测试报告.md")
SECTIONS = {
    "understanding": "一、算子理解",
    "strategy": "二、测试策略与用例设计",
    "coverage": "三、覆盖率分析",
    "precision": "四、精度分析",
    "reflection": "五、反思与改进",
}
REHEARSAL = ".rehearsal"
REHEARSAL_MARK = "演练报告（rehearsal）"
_REHEARSAL_NOTICE = (
    f"> **{REHEARSAL_MARK}**：本报告来自 opcov 的 `host` 目标（CPU 运行时），未在 NPU 上运行。"
    "覆盖率是真实的 gcov 数据，但对 NPU 而言只是预测；数值结果同样来自 CPU。不能作为正式提交。"
)
NO_MEASUREMENTS = "精度场景未测量"
_BLOCK = re.compile(r"\A\s*(-{3,})[ \t]*\n(.*?)\n(-{3,})[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELDS = ("team_name", "team_members", "operator_name", "operator_library", "report_date")


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def metadata_block(team: str, members: list[str], operator: str, day: date) -> str:
    listed = "".join(f"\n  - {_quoted(f'成员{n}：{m}')}" for n, m in enumerate(members, 1))
    return (
        f"{FENCE}\n{MARKER}\n\nteam_name: {_quoted(team)}\nteam_members:{listed or ' []'}\n"
        f'operator_name: {_quoted(operator)}\noperator_library: "{LIBRARY}"\n'
        f'report_date: "{day}"\n\n{FENCE}\n'
    )


def _quoted(text: str) -> str:
    """A YAML string in which Markdown viewers find no tag or link."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(r"[<\[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", quoted)


def with_rehearsal_notice(report: str) -> str:
    """The notice goes first, after only the block that the organisers' script reads."""
    end = block.end() if (block := _BLOCK.match(report)) else 0
    if REHEARSAL_MARK in report[end : end + 100]:
        return report
    return f"{report[:end]}\n{_REHEARSAL_NOTICE}\n{report[end:]}"


def check_report(report: str, operator: str, team: str, rehearsal: bool, found: Findings) -> None:
    try:
        _check_fields(_metadata(report, found), operator, team, rehearsal, found)
    except OpcovError as error:
        found.problems.append(error.cause)
    sections = _sections(report)
    for key, title in SECTIONS.items():
        if key not in sections:
            found.problems.append(f"The report has no section {title}.")
        elif not re.search(r"\w", sections[key]):
            found.problems.append(f"The report's section {title} is empty.")
    if NO_MEASUREMENTS in sections.get("precision", ""):
        found.warnings.append(
            "The precision chapter holds no measurements, and it is one dimension of five."
        )


def _sections(report: str) -> dict[str, str]:
    """The text under each of the five headings, up to the next of them."""
    sections: dict[str, str] = {}
    titles = "|".join(SECTIONS.values())
    plain = re.sub(r"(?m)^#+.*", lambda heading: re.sub(r"[\s*]", "", heading[0]), report)
    _, *parts = re.split(rf"(?m)^#+({titles}).*", plain)
    for title, text in zip(parts[::2], parts[1::2], strict=True):
        key = next(key for key in SECTIONS if SECTIONS[key] == title)
        sections[key] = sections.get(key, "") + text
    return sections


def _metadata(report: str, found: Findings) -> dict[str, Any]:
    block = _BLOCK.match(report)
    if not block:
        raise OpcovError(f"The report does not start with a metadata block between {FENCE} lines.")
    if {block[1], block[3]} != {FENCE}:
        found.warnings.append(f"The organisers' template fences the metadata block with {FENCE}.")
    if block[2].strip().partition("\n")[0].strip() != MARKER:
        raise OpcovError(f"The metadata block's first line is not the marker: {MARKER}")
    fields = storage.parse_yaml(block[2], "The metadata block", as_text=True)
    if missing := [name for name in _FIELDS if not isinstance(fields, dict) or name not in fields]:
        raise OpcovError(f"The metadata block lacks {', '.join(missing)}.")
    return dict(fields)


def _check_fields(
    fields: dict[str, Any], operator: str, team: str, rehearsal: bool, found: Findings
) -> None:
    def wrong(name: str, expected: str) -> str:
        return f"In the metadata block, {name} is {fields[name]!r}; it should be {expected}."

    name, members = fields["team_name"], fields["team_members"] or []
    if not isinstance(name, str):
        found.problems.append(wrong("team_name", "text"))
    elif name.strip() and name.strip() != team:
        found.warnings.append(wrong("team_name", f"the folder's name, {team!r}"))
    if not isinstance(members, list) or not all(isinstance(m, str) and m for m in members):
        found.problems.append(wrong("team_members", 'a list of "成员1：姓名-学校"'))
    elif not all(re.fullmatch(r"成员\d+[：:].+-.+", member) for member in members):
        found.warnings.append(wrong("team_members", 'a list of "成员1：姓名-学校"'))
    for key, value in (("team_name", str(name).strip()), ("team_members", members)):
        if not value:
            (found.warnings if rehearsal else found.problems).append(
                f"The metadata block's {key} is empty; a submission needs it."
            )
    if str(fields["operator_name"]).lower() != operator.lower():
        found.problems.append(wrong("operator_name", operator))
    if fields["operator_library"] != LIBRARY:
        found.problems.append(wrong("operator_library", LIBRARY))
    if not _is_date(str(fields["report_date"])):
        found.problems.append(wrong("report_date", "a date as YYYY-MM-DD"))


def _is_date(text: str) -> bool:
    try:
        return str(date.fromisoformat(text)) == text
    except ValueError:
        return False
