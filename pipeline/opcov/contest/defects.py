"""The defects that a run, its search and its precision study found: call, place and cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from opcov.cases import symptoms
from opcov.contest.case_rows import CaseRow
from opcov.contest.findings import worded
from opcov.contest.wording import call_text, code, ranges
from opcov.coverage.lines import source_lines
from opcov.precision.study.formula import formulas
from opcov.precision.study.records import Sample, Study
from opcov.precision.study.wording import SOURCES, figure, in_chinese
from opcov.records.profiles import Profile
from opcov.records.runs import Run
from opcov.search.results import Call, SearchResult
from opcov.support import storage
from opcov.support.templating import md
from opcov.targets.kinds import TRAITS

ANALYSES_FILE = "defects.yaml"
_FAULTS = ("crash", "hang", "sanitizer")
_ZEROS = (
    "接口返回成功，而精确结果不为零，任何舍入都得不到这样的输出。"
    "若构建时改过 SoC 到 tiling 目录的映射，"
    "可能是 tiling 与实际加载的核函数不匹配，这一点未经证实。"
)


class Analysis(storage.Model):
    """What reading the source adds to a defect. It is shown only when a run reproduces it."""

    title: str
    line: str
    """Text of the faulty line, by which it is found in any version of the source."""
    scenario: str | None = None
    """The study's scenario that shows it. None for a defect that the search finds at that line."""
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


def defects(
    run: Run,
    profile: Profile,
    rows: Sequence[CaseRow],
    search: SearchResult | None,
    studies: Sequence[Study],
) -> list[Defect]:
    path = profile.companion(ANALYSES_FILE)
    document = storage.read_yaml(path, as_text=True) if path else {}
    analyses = storage.validate(Analyses, document, str(path)).defects
    found = [f for f in search.findings if f.kind in _FAULTS] if search else []
    return [
        *_of_findings(run, [one for one in found if one.needs == "ordinary"], analyses),
        *_of_failures(run, rows),
        *(defect for study in studies for defect in _of_study(run, study, analyses)),
        *_of_findings(run, [one for one in found if one.needs != "ordinary"], analyses),
    ]


def _lines(run: Run) -> Iterator[tuple[str, int, str]]:
    for file in () if run.pruned else run.files:
        for number, line in enumerate(source_lines(run, file.path), 1):
            yield file.path, number, line.strip()


def _line_at(run: Run, path: str, number: int) -> str:
    """Empty for a line in an operator that this one calls, of which the run has no copy."""
    if run.pruned or path not in (file.path for file in run.files):
        return ""
    return "".join(source_lines(run, path)[number - 1 : number]).strip()


def _place(path: str, number: int, text: str) -> str:
    return f"{md(path.rpartition('/')[2])}:{number}" + (f"，{code(text, 120)}" if text else "")


def _explained(defect: Defect, analysis: Analysis) -> Defect:
    return replace(defect, title=analysis.title, cause=analysis.cause, remedy=analysis.remedy)


def _of_findings(run: Run, found: Sequence[Call], analyses: Sequence[Analysis]) -> Iterator[Defect]:
    """What differs only in the API that was called is one defect."""
    groups: dict[tuple[str, str, str], list[Call]] = defaultdict(list)
    for finding in found:
        title, observed, cause = worded(finding)
        groups[title, observed, cause if finding.needs == "null" else finding.place or ""].append(
            finding
        )
    for first, *others in groups.values():
        title, observed, cause = worded(first)
        apis = "、".join(dict.fromkeys(one.api for one in others if one.api != first.api))
        observed = f"CPU 模型上的搜索，{observed}" + (apis and f"{apis} 也是如此。")
        defect = Defect(
            title, first.arguments.removeprefix("api: "), observed, cause, md(first.place or "")
        )
        if first.file and first.line:
            text = _line_at(run, first.file, first.line)
            place = f"{code(first.function)}，{_place(first.file, first.line, text)}"
            defect = replace(defect, place=place)
            for analysis in (one for one in analyses if not one.scenario and one.line in text):
                defect = _explained(defect, analysis)
        yield defect


def _of_failures(run: Run, rows: Sequence[CaseRow]) -> Iterator[Defect]:
    """One for each way in which the operator failed generated cases."""
    groups: dict[tuple[str, str], list[CaseRow]] = defaultdict(list)
    for row in rows:
        if symptom := _symptom(run, row):
            reasons = (k.reason for k in row.case.known if symptoms.kind(k.symptom) == symptom)
            groups[symptom, next(reasons, "") if row.verdict != "FAIL" else ""].append(row)
    for (symptom, reason), alike in groups.items():
        smallest = min(alike, key=lambda row: sum(t.count for t in row.case.all_tensors.values()))
        types = "、".join(dict.fromkeys(row.dtype for row in alike))
        state = "已声明，不使运行失败" if reason else "未声明，记为失败"
        unlaunched = (
            "；为免中断运行，本次没有再执行"
            if reason and symptom.startswith(symptoms.STOPS)
            else ""
        )
        patched = symptom == "all zeros" and not TRAITS[run.target].modelled
        numbers = ranges(row.number for row in alike)
        yield Defect(
            title=md(in_chinese(symptom)),
            call=call_text(smallest.case),
            observed=f"{SOURCES[run.target]}，{len(alike)} 个用例（{numbers}），"
            f"类型为 {types}；{state}{unlaunched}。",
            place="第一段接口" if "planning" in symptom else "第二段接口（核函数的执行）",
            cause=f"{md(reason)}（参赛队的声明）"
            if reason
            else _ZEROS
            if patched
            else "尚未查明。",
        )


def _symptom(run: Run, row: CaseRow) -> str | None:
    stop = run.outcome.stop if run.outcome else None
    if row.verdict is None:
        return symptoms.stop_symptom(stop) if stop and stop.last_case_number == row.number else None
    declared = (known.symptom for known in row.case.known if symptoms.forbids_launch(known))
    observed = symptoms.observed_symptom(row.detail) if row.failed else None
    symptom = observed or next(declared, None)
    return symptom and symptoms.kind(symptom)


def _of_study(run: Run, study: Study, analyses: Sequence[Analysis]) -> Iterator[Defect]:
    whose = "工具包自带的算子，" if study.stock else ""
    source = f"{whose}{SOURCES[study.target]}，精度实验的用例"
    for route in dict.fromkeys(sample.route for sample in study.having("zeros")):
        zeros = [sample for sample in study.having("zeros") if sample.route == route]
        observed = f"{source} {ranges(sample.number for sample in zeros)}。"
        title, place = f"{md(route)} 路径输出全零", f"{md(route)} 路径的核函数"
        yield Defect(title, _call(zeros[0]), observed, _ZEROS, place)
    for name, scenario in study.scenarios.items():
        sample = next((s for s in study.having("deviates") if s.scenario == name), None)
        if sample is None or sample.errors is None:
            continue
        worst, own = sample.errors.worst, formulas()[study.kind].causes
        signs = "".join(f"{own[c.kind].name}。" for c in sample.errors.causes if c.kind in own)
        observed = (
            f"{source} {sample.number}：位置 {worst.index} 输出 {worst.output}，误差 "
            f"{figure(worst.error, 3)}，理论界 {figure(worst.bound, 3)}。{signs}"
        )
        title = f"“{md(scenario.title)}”场景的结果未通过校验"
        defect = Defect(title, _call(sample), observed, "舍入解释不了这个结果，原因尚未查明。")
        for analysis in (one for one in analyses if one.scenario == name and not study.fault):
            if line := next((line for line in _lines(run) if analysis.line in line[2]), None):
                defect = replace(_explained(defect, analysis), place=_place(*line))
        yield defect


def _call(sample: Sample) -> str:
    return f"{sample.api} {sample.dtype} {list(sample.shape)}: {sample.input}"
