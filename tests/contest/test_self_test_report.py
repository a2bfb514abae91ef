import pytest

from opcov.contest.self_test import render_self_test
from opcov.records import runs
from opcov.records.profiles import find_profile
from opcov.records.settings import load_settings

CASES = """
cases:
  - {name: "a | <b>", input.shape: [4, 1], angle.shape: [1, 3], note: 广播}
  - {name: no input, shape: [4], input: null, status: 161001}
"""


@pytest.fixture(scope="module")
def polar(opcov, tmp_path_factory):
    folder = tmp_path_factory.mktemp("polar")
    (folder / "cases.yaml").write_text(CASES, encoding="utf-8")
    opcov(folder, "measure", "--op", "polar", "--target", "host", "--cases", "cases.yaml")
    return runs.load_run(folder / "artifacts", next(folder.glob("artifacts/runs/*")).name)


def render(run, folder):
    settings = load_settings(folder, {})
    return render_self_test(run, find_profile(settings, run.operator), settings)


def profile_times(opcov, folder, api):
    for name, time in (("ours.csv", 937.98), ("base.csv", 1665)):
        (folder / name).write_text(f"Op Name,Task Duration(us)\n{api}_Core_Kernel,{time}\n")
    opcov(folder, "perf", "ours.csv", "--baseline", "base.csv", "--op", "polar")


def test_host_results_claim_nothing_and_other_operators_times_stay_out(opcov, polar, tmp_path):
    profile_times(opcov, tmp_path, "aclnnAdd")
    text = render(polar, tmp_path)
    assert "来自 CPU 替身，不是 NPU 实测" in text
    assert r"a \| \<b\>" in text
    assert "| 1/1 通过（CPU 替身） | 未在 NPU 上验证 |" in text
    assert "| 未测 | 未测 |" in text
    assert "1.78" not in text and "| 是" not in text


def test_a_device_run_with_times_is_accepted(opcov, polar, tmp_path):
    profile_times(opcov, tmp_path, "aclnnPolar")
    text = render(polar.model_copy(update={"target": "npu"}), tmp_path)
    assert "| 1.78× | 达标 |" in text
    assert text.endswith("精度、性能、功能与接口均达标。\n")


def test_a_wrong_kernel_fails_the_report(opcov, tmp_path):
    (tmp_path / "cases.yaml").write_text("cases: [{shape: [8]}]")
    words = "--op", "celu_v3", "--target", "host", "--cases", "cases.yaml"
    opcov(tmp_path, "measure", *words, "--fault", "zeros", expect=1)
    opcov(tmp_path, "report", *words, "--output", "report.md")
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "| 0/1 通过（CPU 替身） | **否**" in text
    assert "**自测未通过**" in text
