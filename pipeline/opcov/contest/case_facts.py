"""What the report says about the design of a test's cases, and about who made them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from opcov.api.description import Description
from opcov.cases.model import ANY_REFUSAL, ANY_STATUS, Case
from opcov.contest.case_rows import CaseRow, OwnRow, Tested, max_error, severity
from opcov.contest.wording import ranges
from opcov.precision.study.labels import describe_values

_LENGTHS = [(0, "空"), (99, "短于 100"), (1000, "100 到 1000"), (float("inf"), "长于 1000")]
_PATTERNS = {
    "constant": "常数",
    "ramp": "等差",
    "random": "均匀随机",
    "normal": "正态随机",
    "alternating": "正负交替",
    "mixed": "大小数混合",
    "special": "特殊值",
    "literal": "逐个给出",
    "repeat": "循环序列",
}
_MAKERS = {
    "": "参赛队提供",
    "builtin": "opcov 自带的用例集",
    "search": "opcov 的覆盖率引导搜索找到",
}
_MOST_GROUPS = 20
_MOST_MEASUREMENTS = 24


@dataclass(frozen=True)
class Group:
    label: str
    rows: list[CaseRow]

    @property
    def purpose(self) -> str:
        return "；".join(list(dict.fromkeys(filter(None, map(purpose_of, self.rows))))[:6])

    @property
    def computed(self) -> list[CaseRow]:
        return [row for row in self.rows if row.case.launches]

    @property
    def refused(self) -> list[CaseRow]:
        return [row for row in self.rows if row.case.status]

    @property
    def planned(self) -> int:
        return len(self.rows) - len(self.computed) - len(self.refused)


def purpose_of(row: CaseRow) -> str:
    """A search's notes say, in English, which lines its case adds."""
    searched = row.found_by == "search" or row.case.name.startswith("search:")
    return "按到达的行与分支挑选" if searched else row.case.note


def group_of(row: CaseRow) -> str:
    return row.case.group or "未分组"


def grouped(rows: Iterable[CaseRow], label: Callable[[CaseRow], str]) -> list[Group]:
    groups: dict[str, list[CaseRow]] = defaultdict(list)
    for row in rows:
        name = label(row)
        groups[name if name in groups or len(groups) < _MOST_GROUPS else "其他"].append(row)
    return [Group(name, members) for name, members in groups.items()]


def makers(rows: Sequence[CaseRow]) -> list[tuple[str, int, str]]:
    """Who made the generated cases, how many, and their numbers."""
    return [
        (_MAKERS[group.label], len(group.rows), ranges(row.number for row in group.rows))
        for group in grouped(rows, lambda row: row.found_by)
    ]


def distribution(
    rows: Sequence[CaseRow], description: Description
) -> dict[str, list[tuple[str, int]]]:
    """A type that an API refuses must not read as one that it supports, so the two stand apart."""
    cases = [row.case for row in rows]
    launched = [case for case in cases if case.launches]
    inputs = [[t for t in case.all_tensors.values() if t.values] for case in launched]
    dimensions: dict[str, Iterable[str]] = {
        "接口": (case.api for case in cases),
        "参与计算的输入类型": (
            name for one in inputs for name in dict.fromkeys(t.dtype for t in one)
        ),
        "维数": sorted(f"{max(len(t.shape) for t in one)} 维" for one in inputs if one),
        "长度": (_length(description, case) for case in launched),
        "数值特征": (
            _PATTERNS[kind]
            for tensors in inputs
            for kind in dict.fromkeys(t.values.kind for t in tensors if t.values)
        ),
        "内存布局": (
            "带步长或偏移" if any(t.strides or t.offset for t in case.tensors.values()) else "连续"
            for case in launched
        ),
        "预期的错误码": (
            "任意非零值"
            if case.status == ANY_REFUSAL
            else f"{case.status}{'，文档未规定' if case.recorded else ''}"
            for case in cases
            if case.status not in (0, ANY_STATUS)
        ),
        "数值的判据": (row.tolerance for row in rows if row.tolerance),
    }
    tallies = {title: list(Counter(labels).items()) for title, labels in dimensions.items()}
    return {title: tally for title, tally in tallies.items() if tally}


def _length(description: Description, case: Case) -> str:
    """Along the operator's axis if it has one, else of the largest tensor."""
    length = max((tensor.count for tensor in case.all_tensors.values()), default=0)
    if length > 1 and (rule := description.apis[case.api].rules.axis):
        axis = case.args[rule[0]]
        length = case.tensors[rule[1]].shape[axis] if isinstance(axis, int) else length
    return next(label for longest, label in _LENGTHS if length <= longest)


@dataclass(frozen=True)
class Measurements:
    """The errors that the run itself printed, as against a study's."""

    by_type: list[tuple[str, int, int, CaseRow, float]]
    """The type, its passed cases, the exact ones, and the worst with its error."""
    chosen: list[tuple[CaseRow, str, float]]
    """Cases with values written out for a purpose, those values, and the error."""
    own: list[OwnRow]
    """Those of the hand-written test that printed an error, the largest first."""

    def __bool__(self) -> bool:
        return bool(self.by_type or self.own)


def measurements(test: Tested) -> Measurements:
    passed = (row for row in test.rows if row.verdict == "PASS")
    errors = {row.number: error for row in passed if (error := max_error(row.detail)) is not None}
    rows = [row for row in test.rows if row.number in errors]
    by_type = []
    for group in grouped(rows, lambda row: row.dtype):
        worst = max(group.rows, key=lambda row: errors[row.number])
        exact = sum(not errors[row.number] for row in group.rows)
        by_type.append((group.label, len(group.rows), exact, worst, errors[worst.number]))
    telling = sorted(
        rows, key=lambda r: (bool(r.found_by), not _is_written_out(r.case), not errors[r.number])
    )
    chosen = sorted(telling[:_MOST_MEASUREMENTS], key=lambda row: row.number)
    own = [row for row in test.own if row.error is not None and row.verdict != "UNVERIFIED"]
    return Measurements(
        by_type,
        [(row, _inputs(row.case), errors[row.number]) for row in chosen],
        sorted(own, key=lambda row: -severity(row.error or 0)),
    )


def _is_written_out(case: Case) -> bool:
    kinds = {tensor.values.kind for tensor in case.all_tensors.values() if tensor.values}
    return bool(case.note) and kinds <= {"constant", "literal", "repeat"}


def _inputs(case: Case) -> str:
    return "，".join(describe_values(t, t.count) for t in case.all_tensors.values() if t.values)
