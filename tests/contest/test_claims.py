"""Each kind of stored result is changed in turn, and the report's claims follow."""

import json
import math
import shutil
from types import SimpleNamespace

import pytest
import yaml
from contest_report import report_text

from opcov.contest.case_rows import printed_cases
from opcov.records.runs import load_run
from opcov.search import campaign
from opcov.search.results import Call
from opcov.support import resources

API = "math/cumsum/op_api/aclnn_cumsum.cpp"
MANIFEST, RESULTS = "runs/*/manifest.json", "runs/*/results.json"
CASES, LOG = "runs/*/cases.yaml", "runs/*/run.log"
SEARCH, STUDY, AUDIT = "search/*/result.json", "studies/*/study.json", "audit/*/result.json"
MINE = """#include <cstdio>
int main() {
  for (int n = 0; n < 72; ++n) std::printf("  Max error: %g\\n[PASS] mine %d\\n", n * 0.125, n);
}"""


@pytest.fixture(scope="module")
def packaged(opcov, tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    (folder / "t.cpp").write_text(MINE)
    (folder / "more.yaml").write_text(
        "cases: [{shape: [8], found_by: search}, {shape: [9], dtype: int32, found_by: search}]"
    )
    (folder / "opcov.yaml").write_text("{repo: sample, test: t.cpp, cases: more.yaml}")
    opcov(folder, "measure")
    opcov(folder, "search", "--candidates", campaign.BUDGET.candidates // 250)
    opcov(folder, "package")
    return folder


@pytest.fixture
def stored(packaged, tmp_path):
    """A copy of the results, to edit."""
    skip = shutil.ignore_patterns("work", "dump", "submissions")
    shutil.copytree(packaged, tmp_path, ignore=skip, dirs_exist_ok=True)
    artifacts = tmp_path / "artifacts"

    def path(pattern):
        (found,) = artifacts.glob(pattern)
        return found

    def edit(pattern, change):
        data = json.loads(path(pattern).read_text())
        change(data)
        path(pattern).write_text(json.dumps(data))

    def replace(pattern, old, new):
        assert old in path(pattern).read_text()
        path(pattern).write_text(path(pattern).read_text().replace(old, new))

    def report():
        return report_text(load_run(artifacts, path(MANIFEST).parent.name), tmp_path)

    return SimpleNamespace(folder=tmp_path, path=path, edit=edit, replace=replace, report=report)


def row(report, title):
    return "".join(line for line in report.splitlines() if line.startswith(f"| {title} |"))


def test_the_teams_cases_have_the_tables(stored):
    strategy, _, precision = stored.report().partition("## 四、")
    assert all(f"| {n + 1} | mine {n} | 通过 | {n / 8:.3g} |" in strategy for n in range(72))
    assert precision.index("| 72 | mine 71 | 8.88 | 通过 |") < precision.index("### 精度实验")
    assert "72 个打印了误差（CPU 模型），其中 1 个打印为 0" in precision
    stored.replace(LOG, "Max error: 8.875", "Max error: 99")
    assert "| 72 | mine 71 | 99 | 通过 |" in stored.report()
    stored.replace(LOG, "  Max error", "  Took")
    assert "打印的误差" not in stored.report()


@pytest.mark.parametrize(
    ("log", "errors"),
    [
        ("[PASS] a\nTest: b\n  Max error: 0.5 at 2\n  Sample 1\n  [PASS] b", [None, 0.5]),
        ("[PASS] a\n  max_diff=1e-3\n[PASS] b\n[PASS] c\n  max_diff=2", [0.001, None, 2]),
        ("[PASS] a\nprobe max integer error: 3\nTest case: b\n  [PASS]", [None, 3]),
        ("最大绝对误差：1\n最大误差：nan\n[FAIL] a", [math.nan]),
        ("Expected error, got 161002\n[ERROR] OP(1): max error: 7\n[PASS] a", [None]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_printed_error_goes_to_its_verdict(log, errors, encoding):
    whole = f"[PASS] the driver's\n[opcov] started test\n{log}\n".replace("\n", "\r\n")
    found = [one.error for one in printed_cases(whole.encode(encoding))]
    assert found == pytest.approx(errors, nan_ok=True)


def test_the_design_is_that_of_the_cases_that_ran(stored):
    searched, designed = "没有人工设计", "黑盒层按文档划分等价类"
    assert searched in stored.report() and designed not in stored.report()
    stored.replace(CASES, "found_by: search", "found_by: builtin")
    assert designed in stored.report() and searched not in stored.report()
    stored.replace(CASES, "found_by: builtin", "plan: true")
    report = stored.report()
    assert "没有用例把输出与参考结果比较" in report and "参赛队提供：2 个" in report
    assert designed not in report and "**参考实现**" not in report


def test_opcovs_words_are_marked_and_the_teams_are_left_to_it(stored):
    report = stored.report()
    assert report.index("以下背景由 opcov 提供") < report.index("### 定义")
    assert "### 经验" not in report and "参赛队的说明" not in report
    (stored.folder / "report/cumsum/5-reflection.md").write_text("我们的体会")
    (stored.folder / "operators/cumsum").mkdir(parents=True)
    shutil.copy(resources.OPERATORS / "cumsum/profile.yaml", stored.folder / "operators/cumsum")
    (stored.folder / "operators/cumsum/report.md").write_text("# understanding\n我们的理解")
    report = stored.report()
    assert "### 参赛队的说明\n\n我们的体会" in report
    assert "我们的理解" in report and "以下背景由 opcov 提供" not in report


def test_the_verdict_follows_the_outcome_and_the_results(stored):
    assert "**通过**：74 个用例通过" in stored.report() and "| 未发现 |" in stored.report()
    failed = {"verdict": "FAIL", "detail": "got 0"}
    stored.edit(RESULTS, lambda data: data["cases"][2].update(failed))
    stored.edit(MANIFEST, lambda data: data["outcome"].update(failed=1, exit_status=1))
    report = stored.report()
    assert "**未通过**" in row(report, "测试结论") and "| mine 2 | **失败**：got 0 |" in report
    assert "未发现" not in row(report, "缺陷") and "手写测试的 1 个失败" in row(report, "缺陷")
    declared = {"verdict": "XFAIL", "detail": "got 0; declared: 设备返回全零"}
    stored.edit(RESULTS, lambda data: data["cases"][2].update(declared))
    stored.edit(MANIFEST, lambda d: d["outcome"].update(failed=0, xfailed=1, status_excused=True))
    report = stored.report()
    assert "除已声明的失败外" in row(report, "测试结论")
    assert "判定 3 的失败，原因是：设备返回全零。测试程序本身仍把它们打印为 `[FAIL]`" in report


def test_the_summary_says_whether_kernels_or_models_gave_the_values(stored):
    kernel = {"type": "Cumsum", "ran": "kernel", "count": 7}
    model = {"type": "Cumsum", "ran": "model", "count": 2}
    stored.edit(MANIFEST, lambda data: data["outcome"].update(launches=[model]))
    assert "核函数" not in row(stored.report(), "数值来源")
    stored.edit(MANIFEST, lambda data: data["outcome"].update(launches=[kernel, model]))
    stored.edit(STUDY, lambda data: data.update(launches=[kernel]))
    report = stored.report()
    assert "7 次启动（Cumsum）运行的是算子自己的核函数" in row(report, "数值来源")
    assert "另有 2 次启动（Cumsum）由 CPU 模型代替 |" in row(report, "数值来源")
    assert "CPU 模型" not in row(report, "精度")


def test_the_precision_row_says_what_was_studied_and_what_stayed_in_bounds(stored):
    samples = json.loads(stored.path(STUDY).read_text())["samples"]
    count = len(samples)
    assert f"本次构建的算子包（CPU 模型）：{count - 1}/{count} 个" in row(stored.report(), "精度")
    assert "1 个的次正规结果被清零" in row(stored.report(), "精度")
    stored.edit(STUDY, lambda data: data["samples"][0].update(state="deviates"))
    assert f"{count - 2}/{count}" in row(stored.report(), "精度")
    toolkit = json.loads(stored.path(MANIFEST).read_text())["toolkit"]
    stored.edit(STUDY, lambda data: data.update(stock=True, build=toolkit))
    report = stored.report()
    assert "不是本次构建的算子包" in row(report, "精度") and "自带的实现" in row(report, "缺陷")
    stored.edit(STUDY, lambda data: data.update(build="another toolkit"))
    assert not row(stored.report(), "精度")


def test_one_symptom_is_one_defect(stored):
    def zeros_on_every_route(data):
        for sample in data["samples"]:
            sample.update(state="zeros", errors=None)

    stored.edit(STUDY, zeros_on_every_route)
    stored.edit(RESULTS, lambda d: d["cases"][-1].update(verdict="FAIL", detail="all zeros: x"))
    report = stored.report()
    assert "**1 个**：输出全为零" in row(report, "缺陷")
    assert "1 个生成的用例（2）" in report and "AI Core、Cube、AI CPU 路径" in report
    assert "tiling 与实际加载的核函数不匹配" not in report


def own_analysis(stored, **fields):
    folder = stored.folder / "operators/cumsum"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(resources.OPERATORS / "cumsum/profile.yaml", folder)
    analysis = {"title": "T", "line": "L2_DFX_PHASE_1", "cause": "CAUSE", "remedy": "R", **fields}
    (folder / "defects.yaml").write_text(yaml.safe_dump({"defects": [analysis]}))
    return stored.report()


def test_a_crash_has_a_stored_cause_only_with_its_evidence(stored):
    lines = stored.path(f"runs/*/sources/{API}").read_text().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if "L2_DFX_PHASE_1" in line)
    crash = {"name": "f", "arguments": "api: aclnnCumsum, shape: [3], status: 0", "kind": "crash"}
    crash |= {"signal": "SIGFPE", "check": "integer-divide-by-zero", "callers": ["F", "G"]}
    crash |= {"file": API, "line": number, "function": "F"}
    stored.edit(SEARCH, lambda data: data["calls"].append(crash))
    report = own_analysis(stored, caller="G", evidence=["L2_DFX_PHASE_1 ( aclnnCumsum"])
    assert "T（仅在 x86_64 上崩溃）" in row(report, "缺陷") and "**原因**：CAUSE" in report
    assert "`aclnnCumsum(shape: [3])`" in report and f"aclnn_cumsum.cpp:{number}" in report
    unmet = {"caller": "H", "evidence": ["mended"], "check": "abort", "not_on": ["ascend910_93"]}
    for key, value in unmet.items():
        assert "CAUSE" not in own_analysis(stored, **{key: value})
    stored.edit(SEARCH, lambda data: data["calls"][-1].update(signal="SIGSEGV", check=None))
    assert "x86_64" not in row(stored.report(), "缺陷")


def test_a_deviation_has_a_stored_cause_only_if_the_output_is_that_causes(stored):
    stored.edit(STUDY, lambda data: data["samples"][0].update(state="deviates"))
    sample = json.loads(stored.path(STUDY).read_text())["samples"][0]
    scenario, output = sample["scenario"], float(sample["errors"]["worst"]["output"])
    assert "**1 个**：T |" in own_analysis(stored, scenario=scenario, outputs=[output])
    assert "CAUSE" not in own_analysis(stored, scenario=scenario, outputs=[output + 1])


def test_causes_of_gaps_follow_the_searchs_experiments(stored):
    assert "让各个运行时调用失败" in stored.report() and "**缺少用例（" in stored.report()
    everything = {"cause": {"kind": "chip", "detail": "ascend950"}, "goals": "f" * 2000}
    stored.edit(SEARCH, lambda data: data.update(experiments=[everything]))
    assert "没有证明本芯片上不可到达" in stored.report()
    stored.edit(SEARCH, lambda data: data.update(experiments=None))
    assert "让各个运行时调用失败" not in stored.report() and "换芯片" not in stored.report()
    stored.path(SEARCH).unlink()
    assert "未做搜索" in stored.report() and "缺少用例" not in stored.report()


def test_the_faults_caught_follow_the_audit(stored):
    def catch_all(data):
        for trial in data["faults"]:
            trial["caught"] = True

    assert "个注入的故障未被检出" in stored.report()
    stored.edit(AUDIT, catch_all)
    assert "未被检出" not in stored.report() and "漏检" not in stored.report()
    stored.edit(AUDIT, lambda data: data["audited"].update(test_sha256="another"))
    assert "尚未逐一注入故障" in stored.report() and not row(stored.report(), "检错能力")


def test_failures_under_a_seeded_fault_are_put_down_to_it(stored):
    stored.edit(MANIFEST, lambda data: data["outcome"].update(failed=2))
    assert "2 个用例失败，需要查明原因" in stored.report()
    stored.edit(MANIFEST, lambda data: data.update(fault="zeros@aicore"))
    assert "2 个用例失败，但本次运行注入了故障" in stored.report()


def test_the_score_follows_the_counts(stored):
    def cover_all(data):
        for file in data["files"]:
            file["counts"]["lines"]["hit"] = file["counts"]["lines"]["total"]

    assert "100.00%" not in row(stored.report(), "行覆盖率")
    stored.edit(MANIFEST, cover_all)
    assert "**100.00%**" in row(stored.report(), "行覆盖率")


def test_calls_that_earlier_formats_stored_as_text_open():
    whole = Call(name="a", arguments="api: aclnnAdd, shape: [2], alpha: .nan, status: 161002")
    assert (whole.api, whole.parameters) == ("aclnnAdd", {"shape": [2], "alpha": "nan"})
    assert Call.model_validate_json(whole.model_dump_json()) == whole
    cut = Call(name="a", arguments="api: aclnnAdd, shape: [2, 3…")
    assert cut.parameters is None and cut.arguments.endswith("…")
