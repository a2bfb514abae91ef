import pytest
from contest_report import report_text

from opcov.audit.results import result_for
from opcov.audit.trials import Baseline
from opcov.records import runs
from opcov.records.runs import Stop, TestOutcome
from opcov.supervision.output import OutputReader

# Makes one real call on AI Core, and judges it with `VERDICT`.
HAND_WRITTEN = r"""
#include <cstdio>
#include "acl/acl.h"
#include "aclnnop/aclnn_cumsum.h"
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  float values[4] = {1, 2, 3, 4};
  int64_t shape = 4, stride = 1;
  void *memory[2], *workspace;
  aclTensor* tensors[2];
  for (int i = 0; i < 2; ++i) {
    aclrtMalloc(&memory[i], 16, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(memory[i], 16, values, 16, ACL_MEMCPY_HOST_TO_DEVICE);
    tensors[i] = aclCreateTensor(&shape, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND,
                                 &shape, 1, memory[i]);
  }
  uint64_t size = 0;
  aclOpExecutor* executor;
  aclnnCumsumGetWorkspaceSize(tensors[0], 0, ACL_FLOAT, tensors[1], &size, &executor);
  aclrtMalloc(&workspace, size + 1, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnCumsum(workspace, size, executor, stream);
  aclrtSynchronizeStream(stream);
  aclrtMemcpy(values, 16, memory[1], 16, ACL_MEMCPY_DEVICE_TO_HOST);
  VERDICT
}
"""


def audit_of(folder, opcov, verdict):
    (folder / "mine.cpp").write_text(HAND_WRITTEN.replace("VERDICT", verdict))
    result = opcov(folder, "audit", "--test", "mine.cpp", "--json", expect=1)
    return {fault["name"] for fault in result.json["faults"] if fault["caught"]}, result


@pytest.mark.parametrize(
    ("operator", "count"), [("cumsum", 21), ("add", 10), ("polar", 7), ("celu_v3", 6)]
)
def test_each_bundled_suite_passes_and_catches_every_fault(home, opcov, operator, count):
    result = opcov(home, "audit", "--op", operator, "--cases", "builtin", "--json").json
    assert (result["failed_without_fault"], result["status_without_fault"]) == (0, 0)
    assert [fault["caught"] for fault in result["faults"]] == [True] * count


def test_a_test_that_only_prints_pass_catches_nothing(home, opcov):
    caught, _ = audit_of(home, opcov, 'std::puts("[PASS] all is well");')
    assert not caught


def test_a_test_that_always_fails_catches_nothing(home, opcov):
    caught, result = audit_of(home, opcov, 'std::printf("[FAIL] got %g\\n", values[3]); return 1;')
    assert not caught
    assert "count for nothing" in result.text


def test_a_partial_check_catches_just_what_it_looks_at_and_the_report_says_so(home, opcov):
    caught, result = audit_of(home, opcov, 'std::puts(values[1] == 3 ? "[PASS]" : "[FAIL]");')
    assert caught == {"zeros@aicore", "unwritten@aicore"}
    assert "still exits with 0" in result.text

    artifacts = home / "artifacts"
    run = runs.load_run(
        artifacts, opcov(home, "measure", "--test", "mine.cpp", "--json").json["run"]
    )
    opcov(home, "audit", "--run", run.id, "--fault", "zeros@aicore")
    summary = report_text(run, home)
    assert "21 个故障中检出 2 个" in summary
    assert "| 输出全为零 | 检出 | **漏检**（无用例走此路径） |" in summary
    for change in ({"test_sha256": "0"}, {"build": "0"}, {"soc": "x"}):
        assert "故障中检出" not in report_text(run.model_copy(update=change), home)
    released = result_for(run, artifacts).model_copy(update={"format": 1, "build_key": ""})
    assert released.fits(run)
    for change in ({"sources": "0"}, {"toolkit": "older"}):
        assert not released.fits(run.model_copy(update=change))


def test_the_program_of_the_last_run_is_reused_only_while_all_that_it_read_is_unchanged(
    tmp_path, opcov
):
    (tmp_path / "mine.cpp").write_text(HAND_WRITTEN.replace("VERDICT", '#include "check.h"'))
    (tmp_path / "other.cpp").write_text(HAND_WRITTEN.replace("VERDICT", 'std::puts("[PASS]");'))
    check, strict = tmp_path / "check.h", 'std::puts(values[1] == 3 ? "[PASS]" : "[FAIL]");\n'

    def audited(expect):
        words = ("audit", "--test", "mine.cpp", "--fault", "zeros@aicore", "--json")
        (depfile,) = tmp_path.glob("artifacts/work/*/build/examples/0.read")
        before = depfile.stat().st_mtime_ns
        caught = opcov(tmp_path, *words, expect=expect).json["caught"]
        return caught, depfile.stat().st_mtime_ns != before

    check.write_text(strict)
    opcov(tmp_path, "measure", "--test", "mine.cpp")
    assert audited(expect=0) == (1, False)
    check.write_text('std::puts("[PASS]");\n')
    assert audited(expect=1) == (0, True)
    check.write_text(strict)
    assert audited(expect=0) == (1, True)
    opcov(tmp_path, "measure", "--test", "other.cpp")
    assert audited(expect=0) == (1, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--fault", "zero"], "zeros@aicore"),
        (["--op", "min_max"], "nothing to judge.\nTests can be audited for: cumsum"),
    ],
)
def test_refusals(tmp_path, opcov, words, message):
    assert message in opcov(tmp_path, "audit", *words, expect=2).text


def outcome(text, status=0, stop=None):
    reader = OutputReader()
    reader.feed(text.replace(";", "\n").encode() + b"\n")
    tally = {"passed": reader.tally["PASS"], "failed": reader.tally["FAIL"]}
    return TestOutcome(cases=tuple(reader.results), exit_status=status, stop=stop, **tally)


CRASH = Stop(reason="signal", description="It crashed.")


@pytest.mark.parametrize(
    ("without", "faulty", "caught"),
    [
        ([outcome("[PASS] a")], outcome("[FAIL] a"), True),
        ([outcome("")], outcome("", 1), True),
        ([outcome("", 2)], outcome("", 3), True),
        ([outcome("", 2)], outcome("", 2), False),
        ([outcome("[PASS] a")], outcome("", 139, CRASH), True),
        ([outcome("", 139, CRASH)], outcome("", 139, CRASH), False),
        ([outcome("[FAIL] a, error 0.5", 1)], outcome("[FAIL] a, error -1e+08", 1), False),
        ([outcome("[FAIL] at 1", 1)], outcome("[FAIL] at 1;[FAIL] at 2", 1), False),
        (
            [outcome("[FAIL] case 1;[PASS] case 2", 1)],
            outcome("[PASS] case 1;[FAIL] case 2", 1),
            True,
        ),
        ([outcome("[FAIL];[PASS]", 1)], outcome("[FAIL];[FAIL]", 1), True),
        ([outcome("[PASS] a"), outcome("[FAIL] a", 1)], outcome("[FAIL] a", 1), False),
        ([outcome("Test case 1: a;[XFAIL] zeros")], outcome("Test case 1: a;[FAIL] nan", 1), True),
        ([outcome("[PASS] a")], outcome("[SKIP] a"), False),
    ],
)
def test_only_a_new_way_of_failing_is_a_catch(without, faulty, caught):
    assert (Baseline(without).evidence(faulty) is not None) == caught


def test_a_generated_test_is_audited_with_the_declarations_of_the_users_target(tmp_path, opcov):
    (tmp_path / "cases.yaml").write_text("format: 1\ncases:\n  - shape: [8]\n")
    cases = ("--op", "polar", "--cases", "cases.yaml")
    opcov(tmp_path, "measure", *cases, "--fault", "zeros", expect=1)
    opcov(tmp_path, "declare", *cases, "--reason", "seen on the device")
    known = tmp_path / "known-failures.yaml"
    known.write_text(known.read_text().replace("target: host", "target: npu"))
    audit = ("audit", *cases, "--fault", "zeros@aicore", "--json")
    assert opcov(tmp_path, *audit).json["caught"] == 1
    assert opcov(tmp_path, *audit, "--target", "npu", expect=1).json["caught"] == 0
