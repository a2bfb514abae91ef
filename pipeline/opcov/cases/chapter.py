"""What the reports say about the cases of a generated test."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from opcov.cases import fields, observed, symptoms
from opcov.cases.api import Description, load_description
from opcov.cases.model import ANY_REFUSAL, Case, Scalar, Tensor
from opcov.cases.program import limits
from opcov.cases.tolerances import Tolerance
from opcov.records.profiles import Profile
from opcov.records.runs import Run, Verdict
from opcov.support import storage, templating

_LENGTHS = [(0, "空张量"), (99, "短（< 100）"), (1000, "中（100–1000）"), (2**63, "长（> 1000）")]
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
_SYMPTOMS = {
    "all zeros": "输出全为零",
    "never written": "输出未被写入",
    "wrong values": "数值超出容差",
    "wrote outside the output": "写到了输出视图之外",
    "status": "返回状态",
    "hang": "挂起",
    "crash": "崩溃",
    " while planning": "（第一段接口）",
    " while running": "（执行阶段）",
}


@dataclass(frozen=True)
class CaseRow:
    number: int
    name: str
    group: str
    note: str
    api: str
    shapes: dict[str, tuple[int, ...]]
    """By parameter, for the tensors that are not null."""
    dtypes: dict[str, str]
    output: str
    """The parameter that holds the result."""
    attributes: dict[str, str]
    """Scalars, attributes and null pointers."""
    status: int
    """0, the status of an expected refusal, or -1 for any refusal."""
    tolerance: str
    """In Chinese. Empty if no values are compared."""
    verdict: Verdict | None
    """None if the run ended before the case did."""
    detail: str


def case_rows(run: Run, profile: Profile) -> list[CaseRow]:
    """Empty for a hand-written test."""
    if not run.cases_file.is_file():
        return []
    description = load_description(profile)
    cases = observed.run_cases(run, description)
    results = observed.results_by_number(run, [case.name for case in cases])
    return [
        CaseRow(
            number=number,
            name=case.name,
            group=case.group,
            note=case.note,
            api=case.api,
            shapes={name: tensor.shape for name, tensor in case.tensors.items()},
            dtypes={name: tensor.dtype for name, tensor in case.tensors.items()},
            output=description.apis[case.api].output,
            attributes=_attributes(case),
            status=case.status,
            tolerance=_rule(limits(description, case)) if case.launches else "",
            verdict=results[number].verdict if number in results else None,
            detail=results[number].detail if number in results else "",
        )
        for number, case in enumerate(cases, 1)
    ]


def distribution(run: Run, profile: Profile) -> str:
    if not run.cases_file.is_file():
        return ""
    description = load_description(profile)
    cases = observed.run_cases(run, description)
    launched = [case for case in cases if case.launches]
    inputs = [_inputs(description, case) for case in launched]
    rules = [limits(description, case) for case in launched]
    dimensions = {
        "分组": _tally(case.group for case in cases if case.group),
        "接口": _tally(case.api for case in cases),
        "输入类型": _tally(name for tensors in inputs for name in _each(t.dtype for t in tensors)),
        "维数": _tally(str(max(len(t.shape) for t in tensors)) for tensors in inputs),
        "长度": _tally(_length(description, case) for case in launched),
        "数值特征": _tally(
            _PATTERNS[kind]
            for tensors in inputs
            for kind in _each(t.values.kind for t in tensors if t.values)
        ),
        "内存布局": _tally(
            "带步长或偏移" if any(t.strides or t.offset for t in case.tensors.values()) else "连续"
            for case in launched
        ),
        "预期拒绝": _tally(
            "任意错误码" if case.status == ANY_REFUSAL else str(case.status)
            for case in cases
            if case.status
        ),
    }
    return templating.render(
        "report/cases.md.j2",
        total=len(cases),
        launched=len(launched),
        refused=sum(bool(case.status) for case in cases),
        dimensions={title: tally for title, tally in dimensions.items() if tally},
        rules=_tally(map(_rule, rules)),
        uses_bound=None in rules,
        uses_fixed=any(rule in description.fixed_tolerances.values() for rule in rules),
        prose=description.report,
    )


def findings(run: Run) -> str:
    """Declared failures, and those that are not declared."""
    if not run.cases_file.is_file():
        return ""
    entries = storage.read_yaml(run.cases_file, as_text=True)["cases"]
    names = [entry["name"] for entry in entries]
    results = observed.results_by_number(run, names)
    groups: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for number, entry in enumerate(entries, 1):
        result = results.get(number)
        detail = result.detail if result else ""
        for known in symptoms.read_known(entry.get("known", [])):
            if symptoms.forbids_launch(known):
                state = "未调用" if result and result.verdict == "XFAIL" else "未执行第二段接口"
            elif result and result.verdict == "XFAIL" and detail.startswith(known.symptom):
                state = "复现"
            else:
                state = "未复现" if result else "未运行"
            groups[_symptom(known.symptom), known.reason, state].append(entry["name"])
        if result and result.verdict == "FAIL":
            symptom = _symptom(symptoms.observed_symptom(detail) or detail)
            groups[symptom, "未声明", "失败"].append(entry["name"])
    if (stopped := observed.stopped_case(run, names)) and run.outcome and run.outcome.stop:
        symptom = _symptom(symptoms.stop_symptom(run.outcome.stop))
        groups[symptom, "未声明", "失败"].append(names[stopped - 1])
    if not groups:
        return ""
    return templating.render("report/cases_findings.md.j2", groups=groups, target=run.target)


def _symptom(symptom: str) -> str:
    translated = symptoms.kind(symptom)
    for english, chinese in _SYMPTOMS.items():
        translated = translated.replace(english, chinese)
    return translated


def _each(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _tally(labels: Iterable[str]) -> list[tuple[str, int]]:
    return Counter(labels).most_common()


def _inputs(description: Description, case: Case) -> list[Tensor]:
    return [case.tensors[name] for name in description.apis[case.api].inputs]


def _length(description: Description, case: Case) -> str:
    """Along the operator's axis if it has one, else of the whole output."""
    api = description.apis[case.api]
    length = case.tensors[api.output].count
    if length > 1 and api.rules.axis and isinstance(axis := case.args[api.rules.axis[0]], int):
        length = case.tensors[api.rules.axis[1]].shape[axis]
    return next(label for longest, label in _LENGTHS if length <= longest)


def _attributes(case: Case) -> dict[str, str]:
    return {
        name: str(fields.plain(arg.value) if isinstance(arg, Scalar) else arg)
        .lower()
        .replace("none", "null")
        for name, arg in case.args.items()
        if not isinstance(arg, Tensor)
    }


def _rule(tolerance: Tolerance | None) -> str:
    if tolerance is None:
        return "误差界（整数须完全一致）"
    if tolerance.rule == "ascendoptest":
        rule = f"AscendOpTest 阈值 {tolerance.atol:g}"
    else:
        rule = f"atol {tolerance.atol:g}，rtol {tolerance.rtol:g}"
    rounding = "，另允许输出的一次舍入" if tolerance.rule == "rounded" else ""
    return rule + rounding + (f"，错误率 ≤ {tolerance.fraction:g}" if tolerance.fraction else "")
