"""From `opcov measure` to the kernel and back, on the sample's Blend and on tests' own Tally."""

import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from tiny_project import commit, git, sample_checkout

from opcov.records.runs import load_run
from opcov.targets.host.compiling import BuildError
from opcov.targets.host.kernels import library
from opcov.targets.host.kernels.launcher import Operator
from opcov.targets.host.kernels.package import Bound

BLEND, TALLY = "math/blend/op_kernel/blend.cpp", "math/tally/op_kernel/entry.cpp"
COPY_OUT = "DataCopyPad(to, tile, Exactly(count));"
OVERRUN = "DataCopyPad(to, tile, Exactly(count % 8 ? count + 1 : count));"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return sample_checkout(tmp_path_factory.mktemp("kernels"), "tally")


@pytest.fixture(scope="module")
def measure(root, opcov):
    def measure(op, *words, expect):
        done = opcov(root, "measure", "--op", op, "--json", *words, expect=expect)
        run = load_run(root / "artifacts", done.json["run"])
        return SimpleNamespace(
            run=run,
            data=done.json,
            text=done.stderr,
            cases={case.name: case for case in run.case_results()},
            findings={one["case"]: one for one in reversed(done.json["findings"])},
            launches={(one.type, one.ran): one for one in run.outcome.launches},
        )

    return measure


@pytest.fixture(scope="module")
def tally(root, measure):
    """Tally's example, while the Blend that it also calls has a fault."""
    (root / BLEND).write_text((root / BLEND).read_text().replace(COPY_OUT, OVERRUN))
    try:
        return measure("tally", "--reports", root / "out", expect=1)
    finally:
        git(root, "checkout", "--", "math")


def line_of(root, finding):
    return (root / finding["file"]).read_text().splitlines()[finding["line"] - 1].strip()


def test_lists_optional_inputs_workspaces_and_sized_outputs_reach_the_kernel(tally):
    assert [tally.cases[name].verdict for name in ("plain", "bias", "int16")] == ["PASS"] * 3
    assert not tally.findings.keys() & {"plain", "bias", "int16"}


def test_a_machine_that_does_not_build_ends_the_launcher(tally, root, monkeypatch):
    def fail(*_):
        raise BuildError("lanes.cpp:1: error: too new a compiler")

    monkeypatch.setattr(library, "built_library", fail)
    path = next(root.glob("artifacts/work/tally-*/build/kernels/Tally.json"))
    operator = Operator(Bound.model_validate_json(path.read_bytes()), path.parents[1])
    with pytest.raises(SystemExit, match=r"did not build: lanes\.cpp"):
        _ = operator._aicore


def test_plain_keys_share_one_compile_for_each_dtype(tally):
    kept = json.loads((tally.run.folder / "kernels/objects.json").read_text())
    assert [name.partition("-")[0] for name in kept["objects"]] == ["Tally/int16", "Tally/int32"]
    assert all((tally.run.folder / f"kernels/{name}.gcda").exists() for name in kept["objects"])
    assert {TALLY, "math/blend/op_kernel/blend_tiling_data.h"} <= set(kept["sources"].values())
    assert (tally.run.folder / "sources" / TALLY).exists()
    assert "Compiling the kernel of Tally for int16" in tally.text


@pytest.mark.parametrize(
    ("case", "kind", "message", "code"),
    [
        ("short tiling", "launch", "more than the 16 bytes that tiling wrote", "GET_TILING_DATA"),
        ("no blocks", "launch", "asks for 0 blocks", None),
        ("unknown key", "launch", "the key 9, which has no kernel for int32", None),
        ("small workspace", "bounds", "bytes 4 to 7 of the workspace after", "sums[i] = 0"),
        ("crash", "bounds", "null pointer", "if (TILING_KEY_IS(1)"),
    ],
)
def test_a_finding_fails_its_own_case(tally, root, case, kind, message, code):
    finding = tally.findings[case]
    assert (finding["kind"], tally.cases[case].verdict) == (kind, "FAIL")
    assert message in finding["message"]
    assert line_of(root, finding).startswith(code) if code else finding["file"] is None
    assert message in tally.text
    assert message in (root / "out/summary.md").read_text()
    junit = ElementTree.parse(root / "out/junit.xml")
    assert message in junit.find(f".//testcase[@name='{case}']/failure").text


@pytest.mark.parametrize(("more", "status"), [(8, 0), (9, 1)])
def test_a_generated_api_gives_tiling_the_room_that_the_kernel_declares(
    measure, edit, more, status
):
    line = "auto* tiling = context->GetTilingData<BlendTiling>();"
    grown = f"context->GetRawTilingData()->SetDataSize(sizeof(BlendTiling) + {more});"
    edit("math/blend/op_host/blend_tiling.cpp", line, line + grown)
    messages = {one["message"] for one in measure("blend", expect=status).findings.values()}
    refused = "tiling wrote 41 bytes, but the structs that the kernel declares give it room for 40"
    assert messages == ({refused} if status else set())


def test_a_tiling_that_asks_how_much_room_there_is_gets_no_more(measure, edit):
    line = "tiling->elements = elements;"
    filled = "auto* raw = context->GetRawTilingData(); raw->SetDataSize(raw->GetCapacity());"
    edit("math/blend/op_host/blend_tiling.cpp", line, line + filled)
    assert measure("blend", expect=0).run.outcome.passed == 4


def test_a_called_operators_kernel_gives_values_and_fails_nothing(tally):
    finding = tally.findings["called"]
    assert (finding["kernel"], finding["file"], finding["fails"]) == ("Blend", BLEND, False)
    assert tally.cases["called"].verdict == "PASS"
    assert "It fails nothing: it is in a called operator." in tally.text


def test_the_tally_adds_up_and_host_code_is_counted(tally):
    outcome = tally.run.outcome
    assert (outcome.passed, outcome.failed, outcome.passed + outcome.unverified) in [
        (4, 5, 5),
        (4, 6, 4),  # aarch64 divides by zero, and so gets a wrong count.
    ]
    assert tally.data["total"]["lines"]["hit"] == tally.data["total"]["lines"]["total"]


def test_the_sample_is_clean_and_its_host_figures_do_not_depend_on_kernels(measure):
    real = measure("blend", expect=0)
    assert (real.run.outcome.passed, real.run.outcome.verified, real.findings) == (4, 4, {})
    assert real.launches["Blend", "kernel"].count == 4
    without = measure("blend", "--no-kernels", expect=0)
    assert (without.run.outcome.unverified, list(without.launches)) == (4, [("Blend", "nothing")])
    assert (without.data["total"], without.run.options) == (real.data["total"], {"kernels": "off"})


def test_the_tests_own_verdicts_stand(measure, edit):
    edit(BLEND, "Add(out, out, first, count);", "Add(out, out, second, count);")
    wrong = measure("blend", expect=1)
    assert wrong.run.outcome.failed == 4
    assert {case.without_findings[0] for case in wrong.cases.values()} == {"FAIL"}
    assert {finding["kind"] for finding in wrong.findings.values()} == {"values"}


def test_what_the_test_put_in_an_output_does_not_hide_a_dropped_tail(measure, edit):
    edit(BLEND, "at < end;", "at + tiling_.tileElements <= end;")
    found = measure("blend", expect=1).findings
    assert "one whole tile" not in found
    assert (found["float16"]["kind"], found["float16"]["file"]) == ("unwritten", BLEND)
    assert found["float16"]["message"].startswith("905 of the 5001 elements of out")


def test_an_output_that_shape_inference_leaves_to_the_caller_may_have_spare_room(measure, edit):
    edit(BLEND, "at < end;", "at + tiling_.tileElements <= end;")
    edit("math/blend/op_host/blend_infershape.cpp", "*context->GetOutputShape(0) =", "(void)")

    def kinds():
        return {finding["kind"] for finding in measure("blend", expect=1).data["findings"]}

    assert "unwritten" in kinds(), "an output shaped like an input has no spare room"
    edit("math/blend/op_host/blend_tiling.cpp", "GetOutputShape(0)", "GetInputShape(0)")
    edit("math/blend/examples/test_aclnn_blend.cpp", "actual(count)", "actual(count + 8)")
    assert "unwritten" not in kinds()


def test_a_declared_finding_fails_nothing_wherever_its_line_moves(root, measure, edit, opcov):
    edit(BLEND, COPY_OUT, OVERRUN)
    finding = measure("blend", expect=1).findings["a short last tile"]
    assert (line_of(root, finding), finding["call"], finding["core"]) == (OVERRUN, "DataCopyPad", 2)
    opcov(root, "declare", "--op", "blend", "--reason", "padded")
    edit(BLEND, "using namespace", "\n\nusing namespace")
    try:
        outcome = measure("blend", expect=0).run.outcome
    finally:
        (root / "known-failures.yaml").unlink()
    assert (outcome.passed, outcome.failed, outcome.xfailed) == (2, 0, 2)


def test_only_new_findings_fail_a_pull_request(root, measure, edit):
    edit(BLEND, COPY_OUT, OVERRUN)
    git(root, "add", "math")
    commit(root, "Overrun")
    try:
        edit(BLEND, "using namespace", "\nusing namespace")
        old = measure("blend", "--since", "HEAD", expect=0)
        assert old.findings["float16"]["excuse"] == "the merge base has it too"
        assert old.run.outcome.passed == 4
        edit("math/blend/op_host/blend_tiling.cpp", "kTileElements = 2048", "kTileElements = 2047")
        new = measure("blend", "--since", "HEAD", expect=1)
        assert any(one["fails"] for one in new.findings.values())
    finally:
        git(root, "reset", "-q", "--hard", "HEAD~")


def test_a_kernel_that_is_not_ascend_c_fails_the_build(root, edit, opcov):
    edit(BLEND, "outQueue_.EnQue(out);", "AscendC::Interpolation(out);")
    assert "blend.cpp:" in opcov(root, "build", "--op", "blend", expect=2).stderr


def test_a_kernel_finds_the_checkouts_common_headers(root, measure, edit):
    (root / "common/include/kernel").mkdir(parents=True)
    (root / "common/include/kernel/shared.h").write_text('#include "kernel_event.h"\n')
    edit(BLEND, '#include "kernel_operator.h"', '#include "shared.h"')
    assert measure("blend", expect=0).run.outcome.passed == 4


def test_a_kernel_that_includes_atvoss_asks_for_opbase(measure, edit):
    edit(BLEND, '#include "kernel_operator.h"', '#include "atvoss/util/vec.h"')
    assert "which --opbase DIR supplies" in measure("blend", expect=0).cases["float16"].detail


def test_a_call_that_host_lacks_is_named_and_the_host_figures_stay(measure, edit):
    edit(BLEND, '#include "kernel_operator.h"', '#include "adv_api/hccl/hccl.h"')
    lacking = measure("blend", expect=0)
    assert (lacking.run.outcome.unverified, lacking.data["total"]["lines"]["hit"]) == (4, 15)
    assert "host lacks the header adv_api/hccl/hccl.h" in lacking.cases["float16"].detail
