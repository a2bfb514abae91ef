"""The defects that a run, its search and its precision study found: call, place and cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opcov.cases import symptoms
from opcov.contest.case_rows import CaseRow
from opcov.contest.wording import call_text, code, found_text, ranges
from opcov.coverage.lines import source_lines
from opcov.precision.study.formula import formulas
from opcov.precision.study.records import Sample, Study
from opcov.precision.study.wording import SOURCES, figure, in_chinese, subject
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.search.results import HOST_KINDS, Call, SearchResult
from opcov.support import resources, storage
from opcov.support.iterables import by_key
from opcov.support.templating import md
from opcov.targets.kinds import is_rehearsal

ANALYSES_FILE = "defects.yaml"
_ZEROS = "all zeros"
_DIVISION = "integer-divide-by-zero"
# By check, or else by signal: a title, and what it means for the line.
_FAULTS = {
    _DIVISION: ("整数除零", "该行的除数为 0。"),
    "null-pointer-use": ("使用空指针", "该行使用的指针为空。"),
    "signed-integer-overflow": ("有符号整数溢出", "该行的运算结果超出了其整数类型的范围。"),
    "buffer-overflow": ("越界访存", "该行的下标或指针超出了缓冲区。"),
    "hang": ("调用不返回", "可能是循环不终止，也可能只是次数太多，尚未查明。"),
    "SIGFPE": ("整数除零", "该行的除数为 0。"),
    "SIGSEGV": ("非法访存", "该行访问了无效的地址。"),
    "SIGABRT": ("进程中止", "可能是断言失败或未捕获的异常，尚未查明。"),
}
_NEEDS = {"ordinary": "", "null": "（传入空指针时）", "extreme": "（参数达到 2³¹ 时）"}
_ONLY_X86 = (
    "这是 x86_64 的行为；在比赛所用的 aarch64 上整数除零不触发信号，"
    "程序带着无意义的结果继续运行，后果未测量。"
)
_MISMATCHED_TILING = (
    "尚未查明。若构建时改过 SoC 到 tiling 目录的映射，"
    "可能是 tiling 与实际加载的核函数不匹配，这一点未经证实。"
)


class Analysis(storage.Model):
    """What reading the source adds to a defect, and all that must hold for it to be the cause."""

    title: str
    line: str
    """Text of the faulty line, by which it is found in any version of the source."""
    evidence: tuple[str, ...] = ()
    """Other code that the cause rests on. It is looked for in that file, ignoring white space."""
    scenario: str | None = None
    """The study's scenario that shows it. None for a defect that the search finds at that line."""
    outputs: tuple[float, ...] = ()
    """For a scenario, the wrong values that this cause gives."""
    check: str | None = None
    caller: str | None = None
    """For a finding, its kind of fault and a function through which the call must have come."""
    not_on: tuple[str, ...] = ()
    """SoCs that do not run the line."""
    cause: str
    remedy: str


class Analyses(storage.Record):
    defects: tuple[Analysis, ...] = ()


@dataclass(frozen=True)
class Defect:
    """All Markdown, but for the call."""

    title: str
    call: str
    observed: str
    cause: str
    place: str = ""
    remedy: str = ""


class _Sighting(NamedTuple):
    """A symptom in some cases of the run or of a study."""

    symptom: str
    call: str
    observed: str
    reason: str = ""
    stock: bool = False


def defects(
    run: Run,
    profile: Profile,
    rows: Sequence[CaseRow],
    search: SearchResult | None,
    studies: Sequence[Study],
) -> list[Defect]:
    analyses = _analyses(run, profile)
    # The report is about calls of the API.
    found = [f for f in search.findings if f.kind in HOST_KINDS and not f.row] if search else []
    # A finding that was run as a case is still that finding.
    names = {finding.name for finding in found}
    sightings = list(_in_cases(run, [row for row in rows if row.case.name not in names]))
    explained: list[Defect] = []
    for study in studies:
        known = dict(_explained_scenarios(study, analyses))
        explained += known.values()
        sightings += _in_study(study, [s for s in study.samples if s.number not in known])
    return [
        *_of_findings(run, [one for one in found if one.needs == "ordinary"], analyses),
        *_of_symptoms(run, sightings),
        *explained,
        *_of_findings(run, [one for one in found if one.needs != "ordinary"], analyses),
    ]


def mismatches(search: SearchResult) -> list[tuple[Call, list[str]]]:
    """For each pair of statuses the shortest call, and the APIs that show it.

    They are not counted as defects: the rules, which were read off the documentation, may be wrong.
    """
    found = [one for one in search.findings if one.kind == "mismatch" and one.api]
    found.sort(key=lambda one: len(one.arguments))
    groups = by_key(((one.status, one.documented_status), one) for one in found)
    return [(alike[0], sorted({one.api for one in alike})) for alike in groups.values()]


def _analyses(run: Run, profile: Profile) -> dict[Analysis, tuple[str, int, str]]:
    """Those whose evidence is in the measured sources, each with its line there."""
    path = profile.companion(ANALYSES_FILE)
    if path is None or run.pruned:
        return {}
    stored = storage.validate(Analyses, storage.read_yaml(path, as_text=True), str(path)).defects
    whose = "（opcov 自带的源码分析）" if path.is_relative_to(resources.PACKAGE) else ""
    found: dict[Analysis, tuple[str, int, str]] = {}
    for file in run.files:
        lines = source_lines(run, file.path)
        dense = _dense("".join(lines))
        for one in stored:
            if run.soc not in one.not_on and all(_dense(text) in dense for text in one.evidence):
                marked = one.replace(cause=one.cause.strip() + whose)
                for number, line in enumerate(lines, 1):
                    if one.line in line:
                        found.setdefault(marked, (file.path, number, line.strip()))
    return found


def _dense(text: str) -> str:
    return "".join(text.split())


def _line_at(run: Run, path: str, number: int) -> str:
    """Empty for a line in an operator that this one calls, of which the run has no copy."""
    if run.pruned or path not in (file.path for file in run.files):
        return ""
    return "".join(source_lines(run, path)[number - 1 : number]).strip()


def _place(path: str, number: int, text: str) -> str:
    return f"{md(path.rpartition('/')[2])}:{number}" + (f"，{code(text, 120)}" if text else "")


def _of_findings(run: Run, found: Sequence[Call], analyses: Iterable[Analysis]) -> Iterator[Defect]:
    """What differs only in the API that was called is one defect."""
    groups = by_key(
        ((_worded(one)[0], "" if one.needs == "null" else one.place or ""), one) for one in found
    )
    for first, *others in groups.values():
        title, cause = _worded(first)
        place, remedy = md(first.place or ""), ""
        if first.file and first.line:
            text = _line_at(run, first.file, first.line)
            place = f"{code(first.function)}，{_place(first.file, first.line, text)}"
            for one in analyses:
                if _explains_finding(one, first, text):
                    title, cause, remedy = one.title, one.cause, one.remedy
        observed = f"CPU 模型上的搜索，{_observed(first)}"
        if apis := dict.fromkeys(one.api for one in others if one.api != first.api):
            observed += f"{'、'.join(apis)} 也是如此。"
        if first.signal == "SIGFPE":
            title, observed = f"{title}（仅在 x86_64 上崩溃）", observed + _ONLY_X86
        yield Defect(title, found_text(first), observed, cause, place, remedy)


def _explains_finding(analysis: Analysis, finding: Call, line: str) -> bool:
    return (
        not analysis.scenario
        and finding.needs == "ordinary"
        and analysis.line in line
        and analysis.check in (None, finding.check)
        and analysis.caller in (None, *finding.callers)
    )


def _worded(finding: Call) -> tuple[str, str]:
    """Its title and its cause."""
    signs = (finding.check or "", finding.signal or "", finding.kind)
    known = (words for sign in signs for key, words in _FAULTS.items() if sign.endswith(key))
    other = "未定义行为" if finding.kind == "sanitizer" else "进程终止"
    title, cause = next(known, (other, "尚未查明。"))
    return title + _NEEDS[finding.needs], cause


def _observed(finding: Call) -> str:
    if finding.kind == "hang":
        return "第一段接口超时未返回。"
    if finding.kind == "sanitizer":
        return f"不崩溃，但 sanitizer 报告 `{finding.check}`。"
    trapped = "，由 `-ftrapv` 触发" if finding.check == "signed-integer-overflow" else ""
    return f"第一段接口使进程终止（{finding.signal or '主动退出'}{trapped}）。"


def _of_symptoms(run: Run, sightings: Sequence[_Sighting]) -> Iterator[Defect]:
    """One for each symptom of one implementation, in however many cases and routes it shows."""
    groups = by_key(((one.symptom, one.stock), one) for one in sightings)
    for (symptom, stock), alike in groups.items():
        reasons = "；".join(dict.fromkeys(md(one.reason) for one in alike if one.reason))
        cause = f"{reasons}（参赛队的声明）" if reasons else "尚未查明。"
        if run.fault and not reasons:
            cause = f"本次运行注入了故障 {md(run.fault)}。"
        elif symptom == _ZEROS and not (reasons or stock or is_rehearsal(run.target)):
            cause = _MISMATCHED_TILING
        whose = f"（{subject(run.target, stock=True)}）" if stock else ""
        yield Defect(
            title=md(in_chinese(symptom)) + whose,
            call=alike[0].call,
            observed="".join(one.observed for one in alike),
            cause=cause,
        )


def _in_cases(run: Run, rows: Sequence[CaseRow]) -> Iterator[_Sighting]:
    groups: dict[tuple[str, str], list[CaseRow]] = defaultdict(list)
    for row in rows:
        if symptom := _symptom(run, row):
            reasons = (k.reason for k in row.case.known if symptoms.kind(k.symptom) == symptom)
            groups[symptom, next(reasons, "") if row.verdict != "FAIL" else ""].append(row)
    for (symptom, reason), alike in groups.items():
        smallest = min(alike, key=lambda row: sum(t.count for t in row.case.all_tensors.values()))
        types = "、".join(dict.fromkeys(row.dtype for row in alike))
        state = "已声明，不使运行失败" if reason else "未声明，记为失败"
        if reason and symptom.startswith(symptoms.STOPS):
            state += "；为免中断运行，本次没有再执行"
        numbers = ranges(row.number for row in alike)
        observed = (
            f"{SOURCES[run.target]}，{len(alike)} 个生成的用例（{numbers}），"
            f"类型为 {types}；{state}。"
        )
        yield _Sighting(symptom, call_text(smallest.case), observed, reason)


def _symptom(run: Run, row: CaseRow) -> str | None:
    stop = run.outcome.stop if run.outcome else None
    if row.verdict is None:
        return symptoms.stop_symptom(stop) if stop and stop.last_case_number == row.number else None
    declared = (known.symptom for known in row.case.known if symptoms.forbids_launch(known))
    observed = symptoms.observed_symptom(row.detail) if row.failed else None
    symptom = observed or next(declared, None)
    return symptom and symptoms.kind(symptom)


def _in_study(study: Study, samples: Sequence[Sample]) -> Iterator[_Sighting]:
    groups: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        printed = symptoms.observed_symptom(sample.detail)
        if sample.state == "zeros":
            groups[_ZEROS].append(sample)
        elif sample.state == "deviates" or (sample.state == "missing" and printed):
            groups[symptoms.kind(printed or "wrong values")].append(sample)
    for symptom, alike in groups.items():
        routes = "、".join(dict.fromkeys(md(sample.route) for sample in alike))
        observed = (
            f"{SOURCES[study.target]}，精度实验的用例 {ranges(s.number for s in alike)}"
            f"（{routes} 路径）。{_deviation(study, alike[0])}"
        )
        yield _Sighting(symptom, _call(alike[0]), observed, stock=study.stock)


def _explained_scenarios(
    study: Study, analyses: dict[Analysis, tuple[str, int, str]]
) -> Iterator[tuple[int, Defect]]:
    """By the sample's number. Another implementation, or a seeded fault, is not this source's."""
    for sample in () if study.stock or study.fault else study.having("deviates"):
        for one, line in analyses.items():
            if one.scenario != sample.scenario or sample.errors is None:
                continue
            if not one.outputs or float(sample.errors.worst.output) in one.outputs:
                observed = f"{SOURCES[study.target]}，精度实验。{_deviation(study, sample)}"
                place = _place(*line)
                yield (
                    sample.number,
                    Defect(one.title, _call(sample), observed, one.cause, place, one.remedy),
                )


def _deviation(study: Study, sample: Sample) -> str:
    if sample.errors is None or sample.errors.worst.error <= sample.errors.worst.bound:
        return ""
    worst, own = sample.errors.worst, formulas()[study.kind].causes
    signs = "".join(f"{own[c.kind].name}。" for c in sample.errors.causes if c.kind in own)
    return (
        f"用例 {sample.number} 在位置 {worst.index} 输出 {worst.output}，误差 "
        f"{figure(worst.error, 3)}，理论界 {figure(worst.bound, 3)}。{signs}"
    )


def _call(sample: Sample) -> str:
    return f"{sample.api} {sample.dtype} {list(sample.shape)}: {sample.input}"
