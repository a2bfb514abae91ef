"""Kernel rows and goldens, from `opcov measure` down, on the sample's Blend."""

import shutil
import sys
from types import SimpleNamespace

import pytest
from tiny_project import commit, git, sample_checkout

from opcov.records.runs import load_run

KERNEL, TILING = "math/blend/op_kernel/blend.cpp", "math/blend/op_host/blend_tiling.cpp"
GOLDEN, ROWS = "math/blend/tests/assets/golden.py", "math/blend/tests/st/ttk_kernel_blend_st.csv"
HEADER = "testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes\n"


def row(name, first, second=None, out=None, attributes=""):
    shapes = f'"(({first},), ({second or first},))",float32,"(({out or first},),)",float32'
    return f"{name},blend,{shapes},{attributes}\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return sample_checkout(tmp_path_factory.mktemp("rows"))


@pytest.fixture(scope="module")
def measure(root, opcov):
    def measure(*words, expect=0):
        done = opcov(root, "measure", "--op", "blend", "--json", *words, expect=expect)
        last = done.json.get("operators", [done.json])[-1]
        run = load_run(root / "artifacts", last["run"])
        cases = {case.name: case for case in run.case_results()}
        return SimpleNamespace(run=run, data=last, text=done.stderr, cases=cases)

    return measure


def test_the_samples_rows_match_its_golden_and_the_largest_only_tiles(measure, root):
    done = measure("--suite", "st", "--golden-python", sys.executable)
    outcome = done.run.outcome
    assert (outcome.passed, outcome.verified, outcome.planned, outcome.unverified) == (5, 5, 1, 0)
    assert done.cases["float16"].verified
    assert done.cases["four_billion_elements"].detail.startswith("only tiled, as it has more than")
    assert "only tiled: 1 row." in done.text
    assert all(file.counts.lines.hit for file in done.run.files)
    assert not list((root / "math").rglob("__pycache__"))


def test_a_wrong_value_names_its_element_and_the_line_that_wrote_it(measure, edit):
    edit(KERNEL, "Muls(out, out, tiling_.weight, count);", "Muls(out, out, 0.5f, count);")
    done = measure("--suite", "st", "--only", "*_tile*", expect=1)
    assert list(done.cases) == ["short_last_tile", "several_tiles_a_core"]
    finding = done.data["findings"][0]
    assert (finding["kind"], finding["core"]) == ("values", 0)
    assert finding["code"] == "DataCopyPad(to, tile, Exactly(count));"
    assert finding["message"].startswith("out[0, 0] is ")
    assert "|error| <= 1e-06 + 0.0001 * |expected|" in finding["message"]
    assert (done.run.outcome.failed, done.run.outcome.verified) == (2, 0)


def test_a_row_that_crashes_or_is_refused_costs_only_itself(measure, edit):
    edit(TILING, "  auto* tiling =", "  if (elements == 13) __builtin_trap();\n  auto* tiling =")
    rows = [
        *(row("before", 8), row("crash [PASS]", 13), row("refused", 8, second=9)),
        *(row("other size", 8, out=9), row("text", 8, attributes="{'Weight': 'heavy'}")),
        *(row("after", 9), row("unreadable", "x")),
    ]
    edit(ROWS, None, HEADER + "".join(rows))
    done = measure("--suite", "st", expect=1)
    details = {name: case.detail for name, case in done.cases.items()}
    assert "in the operator's tiling" in details.pop("crash [PASS]")
    assert details == {
        "before": "matches the golden",
        "refused": "tiling refuses it",
        "other size": "matches the golden, though shape inference gives [8], and the row says [9]",
        "text": "the row does not fit the OpDef: the attribute weight is not of type float",
        "after": "matches the golden",
    }
    assert (done.run.outcome.passed, done.run.outcome.failed, done.run.partial) == (3, 3, False)
    assert any("left out: 1." in remark and "unreadable" in remark for remark in done.run.remarks)


def test_shape_inference_that_the_golden_refutes_fails_and_the_kernel_is_not_blamed(measure, edit):
    edit(ROWS, None, HEADER + row("right size", 800))
    edit("math/blend/op_host/blend_infershape.cpp", "*context->GetInputShape(0);", "{8};")
    (case,) = measure("--suite", "st", expect=1).cases.values()
    assert case.detail == "shape inference gives [8], but the row and the golden have [800]"
    assert not case.findings


def test_without_a_golden_a_row_of_another_size_than_inferred_fails(measure, edit):
    edit(ROWS, None, HEADER + row("other size", 8, out=9))
    edit(GOLDEN, None, "")
    (case,) = measure("--suite", "st", expect=1).cases.values()
    assert case.detail == "shape inference gives [8], and the row says [9]"


def test_the_golden_makes_inputs_and_without_them_no_kernel_runs(measure, edit):
    spec = (
        "class BlendTestSpec:\n"
        "    def customize_inputs(first, second, *, testcase_name, **kwargs):\n"
        "        if testcase_name == 'float16':\n"
        "            import absent_framework\n"
        "        return first * 0 + 7, second * 0 + 7\n"
        "    def golden(first, second):\n"
        "        return first * 0 + 7\n"
    )
    edit(GOLDEN, None, spec)
    cases = measure("--suite", "st", "--only", "float16").cases
    assert cases["float16_far_apart"].verified
    assert cases["float16"].verdict == "UNVERIFIED"
    assert cases["float16"].detail.startswith("the kernel did not run: the golden needs absent_")


def test_all_runs_the_changed_rows_and_a_sample_of_the_others(measure, edit, root):
    edit(ROWS, None, HEADER + "".join(row(f"row {size}", size) for size in range(1, 37)))
    git(root, "add", "math")
    commit(root, "More rows")
    try:
        edit(ROWS, row("row 2", 2), row("row 2", 200))
        done = measure("--suite", "all", "--no-kernels")
    finally:
        git(root, "reset", "-q", "--hard", "HEAD~")
    assert list(done.cases) == [f"row {size}" for size in (1, 2, *range(4, 37, 3))]
    assert done.cases["row 2"].detail == "the kernel did not run: kernels are switched off"
    assert "This is 13 of the 36 rows" in done.text
    assert not list(root.glob("artifacts/work/*-st"))
    assert done.run.test_name == "a sample of tests/st"


def test_the_sample_of_a_table_with_no_small_row_is_its_smallest(measure, edit, root):
    edit(ROWS, None, HEADER + row("larger", 600_000) + row("large", 500_000))
    git(root, "add", "math")
    commit(root, "Large rows")
    try:
        assert list(measure("--suite", "all", "--no-kernels").cases) == ["large"]
    finally:
        git(root, "reset", "-q", "--hard", "HEAD~")


def test_aclnn_rows_go_to_the_api_and_the_largest_only_plans(measure, root):
    table = root / "math/blend/tests/st/calls.csv"
    table.write_text(
        "testcase_name,api_name,tensor_view_shapes,tensor_dtypes,attributes\n"
        "call small,aclnnBlend,\"((8,),(8,),(8,))\",float32,{'weight': 2}\n"
        "call large,aclnnBlend,\"((20000000,),(20000000,),(20000000,))\",float32,{'weight': 2}\n"
    )
    try:
        done = measure("--suite", "st", "--only", "call")
    finally:
        table.unlink()
    assert [(one.verdict, one.verified) for one in done.cases.values()] == [
        ("PASS", True),
        ("PLAN", False),
    ]
    assert "only planned: 1 API call." in done.text


def test_rows_in_a_chips_folder_run_only_on_that_chip(root, opcov):
    table = root / "math/blend/tests/st/arch35/rows.csv"
    table.parent.mkdir()
    table.write_text(HEADER + row("for the 950", 8))
    words = ["measure", "--op", "blend", "--suite", "st"]
    try:
        assert "--soc=ascend950" in opcov(root, *words, "--dry-run").stdout
        done = opcov(root, *words, "--soc", "ascend910b", "--only", "950", expect=2)
    finally:
        shutil.rmtree(table.parent)
    assert "rows.csv is for another chip than ascend910b" in done.stderr


def test_the_golden_judges_generated_cases_and_rows_that_fit_no_api(measure, root):
    fitting = row("called", 8, attributes="{'weight': 0.25}")
    (root / "mixed.csv").write_text(HEADER + fitting + row("direct", 8, attributes="{'spare': 1}"))
    done = measure("--cases", "mixed.csv")
    assert [(name, case.verified) for name, case in done.cases.items()] == [
        ("called", True),
        ("direct", True),
    ]
    assert "called" in done.run.cases_file.read_text()
    assert "direct" not in done.run.cases_file.read_text()
    assert "Left out" not in done.text
    (root / GOLDEN).unlink()
    try:
        details = {case.detail for case in measure("--cases", "mixed.csv").cases.values()}
    finally:
        git(root, "checkout", "--", "math")
    assert details == {"the kernel ran, with no reference: the operator has no golden.py"}


def test_a_wrong_value_can_be_declared_and_is_no_news_at_the_merge_base(measure, edit, root, opcov):
    edit(GOLDEN, "(end - start)", "(end + start)")
    git(root, "add", "math")
    commit(root, "Spoil the golden")
    words = ["--suite", "st", "--only", "one_element"]
    try:
        edit(KERNEL, "using namespace", "\nusing namespace")
        old = measure(*words, "--since", "HEAD")
        assert old.data["findings"][0]["excuse"] == "the merge base has it too"
        measure(*words, expect=1)
        opcov(root, "declare", "--op", "blend", "--suite", "st", "--reason", "known")
        assert measure(*words).cases["one_element"].verdict == "XFAIL"
    finally:
        (root / "known-failures.yaml").unlink(missing_ok=True)
        git(root, "reset", "-q", "--hard", "HEAD~")
