"""Kernel coverage through the commands, on the sample's Blend."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from opcov.checkout.changes import changes_since
from opcov.ci.affected import Chips
from opcov.ci.beyond_host import lines_beyond_host
from opcov.coverage.lines import load_line_data
from opcov.records.findings import Launches
from opcov.records.kernels import not_included
from opcov.records.runs import load_run

KERNEL, TILING = "math/blend/op_kernel/blend.cpp", "math/blend/op_host/blend_tiling.cpp"
EXAMPLE = "math/blend/examples/test_aclnn_blend.cpp"
DEFINITION = "math/blend/op_host/blend_def.cpp"
BLEND = ("measure", "--op", "blend", "--json")
PULL_REQUEST = (
    *("measure", "--op", "changed", "--since", "HEAD", "--json"),
    *("--fail-under", "changed_lines=100"),
)
LOOP = "    for (int64_t at = begin;"


def edit(root, path, old, new):
    text = (root / path).read_text()
    assert text.count(old) == 1
    (root / path).write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def whole(committed, opcov):
    return opcov(committed, *BLEND, "--fail-under", "kernel_lines=100").json


def test_the_kernel_is_counted_beside_the_host_code(whole, checkout, opcov):
    assert [file["path"] for file in whole["kernel_files"]] == [KERNEL]
    assert whole["kernel_total"]["lines"]["hit"] == whole["kernel_total"]["lines"]["total"] > 40
    without = opcov(checkout, *BLEND, "--no-kernels").json
    assert (without["kernel_total"], without["kernel_files"]) == (None, [])
    assert without["total"]["lines"]["total"] == whole["total"]["lines"]["total"]
    refused = opcov(checkout, *BLEND, "--no-kernels", "--fail-under", "kernel_lines=1", expect=2)
    assert "--no-kernels" in refused.stderr


def test_a_dtype_that_no_test_uses_counts_as_not_run_everywhere(whole, checkout, opcov, tmp_path):
    edit(checkout, EXAMPLE, '  passed &= Report("float16"', '  // Report("float16"')
    gate = ("--fail-under", "kernel_lines=100", "--reports", tmp_path)
    done = opcov(checkout, *BLEND, *gate, expect=1)
    lines, total = done.json["kernel_total"]["lines"], whole["kernel_total"]["lines"]["total"]
    assert lines == {"hit": total - 7, "total": total}
    assert done.json["missed_gates"][0].startswith(f"Kernel lines: {total - 7}/{total}")
    figure = f"{total - 7}/{total}"
    assert figure in done.stderr.partition("Kernel total")[2].splitlines()[0]

    cobertura = ElementTree.parse(tmp_path / "cobertura.xml")
    missed = cobertura.findall(f".//class[@filename='{KERNEL}']/lines/line[@hits='0']")
    records = (tmp_path / "lcov.info").read_text().split("SF:")
    by_file = {record.split("\n")[0]: record.splitlines() for record in records[1:]}
    assert {f"DA:{line.get('number')},0" for line in missed} <= set(by_file[KERNEL])
    assert {f"LF:{total}", f"LH:{total - len(missed)}"} <= set(by_file[KERNEL])
    assert TILING in by_file
    for page in ("index.html", "summary.md", "operators/math-blend-system.html"):
        assert figure in (tmp_path / page).read_text()

    run = load_run(checkout / "artifacts", done.json["run"])
    assert not lines_beyond_host(run, load_line_data(run))
    lacking = Launches(type="Blend", ran="nothing", reason="host lacks Cast", count=1)
    run = run.replace(outcome=run.outcome.replace(launches=(*run.outcome.launches, lacking)))
    excused = lines_beyond_host(run, load_line_data(run))[KERNEL]
    assert sorted(excused) == [int(line.get("number")) for line in missed]

    gaps = opcov(checkout, "gaps", "--op", "blend", "--file", "blend.cpp", "--json")
    assert (gaps.json["kernel_total"], gaps.json["gaps"]) == ({"line": 7, "decision": 0}, [])
    assert [str(gap["line"]) for gap in gaps.json["kernel_gaps"]] == [
        n.get("number") for n in missed
    ]
    assert "7 of these lines need a dtype or a tiling key" in gaps.stderr

    changes = opcov(checkout, "diff", whole["run"], done.json["run"], "--json").json
    assert [one["line"] for one in changes["kernel_changes"]] == [-1] * 7
    assert {one["function"] for one in changes["kernel_changes"]} == {"Blend", "Compute"}
    history = opcov(checkout, "history", "--op", "blend", "--json")
    assert {one["kernel_total"]["lines"]["hit"] for one in history.json["runs"]} == {
        total,
        total - 7,
    }
    assert figure in history.stderr
    assert figure in (checkout / "artifacts/history.html").read_text()


def test_a_run_needs_no_checkout_and_keeps_its_figures_when_pruned(
    whole, checkout, opcov, tmp_path
):
    runs = tmp_path / "artifacts/runs"
    for name in ("20260101-000000-000000", "20260102-000000-000000"):
        folder = shutil.copytree(checkout / "artifacts/runs" / whole["run"], runs / name)
        manifest = json.loads((folder / "manifest.json").read_text())
        manifest |= {"id": name, "repo": str(tmp_path / "gone")}
        del manifest["kernel_files"], manifest["kernels_left_out"]
        (folder / "manifest.json").write_text(json.dumps(manifest))
        again = opcov(tmp_path, "coverage", "--op", "blend", "--run", name, "--json").json
        assert again["kernel_files"] == whole["kernel_files"]
    opcov(tmp_path, "prune", "--keep", "1")
    assert not list(runs.glob("20260101*/[ks]*"))
    listed = opcov(tmp_path, "history", "--all", "--json").json["runs"]
    assert [one["kernel_total"] for one in listed] == [whole["kernel_total"]] * 2


def test_changed_kernel_lines_meet_the_gate_only_if_they_ran(checkout, opcov):
    added = """    if (end < 0) {
      Compute(0);
    }
#if __CCE_AICORE__ == 200
    Compute(1);
#endif
"""
    edit(checkout, KERNEL, LOOP, added + LOOP)
    (checkout / KERNEL).with_name("blend_310p.h").write_text("void Old() { Old(); }\n")
    done = opcov(checkout, *PULL_REQUEST, expect=1)
    assert done.json["changed_lines"] == {"hit": 1, "total": 2}
    assert [one["text"] for one in done.json["uncovered_lines"]] == ["Compute(0);"]
    (other,) = done.json["lines_beyond_host"]
    assert (
        f"{KERNEL}:{other['line']}: cannot be measured: it is compiled for another" in done.stderr
    )
    assert "does not include it" in done.json["unmeasurable"]["math/blend/op_kernel/blend_310p.h"]
    assert len(done.json["missed_gates"]) == 1


def test_a_kernel_with_no_test_counts_as_zero(whole, checkout, opcov, tmp_path):
    (checkout / EXAMPLE).unlink()
    edit(checkout, KERNEL, "Compute(count);", "Compute(count + 0);")
    gate = ("--fail-under", "kernel_lines=1", "--reports", tmp_path)
    data = opcov(checkout, *PULL_REQUEST, *gate, expect=1).json
    figure = f"0/{whole['kernel_total']['lines']['total']}"
    assert [gate.partition(" 0.00%")[0] for gate in data["missed_gates"]] == [
        f"No test ran. Kernel lines: {figure}",
        "Changed lines: 0/1",
    ]
    assert figure in (tmp_path / "index.html").read_text()


def test_a_changed_kernel_of_another_chip_asks_for_that_chip(whole, checkout):
    other = "math/blend/op_kernel/blend_apt.cpp"
    run = load_run(checkout / "artifacts", whole["run"])
    run = run.replace(kernels_left_out={other: not_included(run.soc)})

    def needed():
        chips = Chips.of(changes_since(checkout, "HEAD"), "math/blend", run.soc)
        return chips.that_compile("system", run)

    (checkout / other).write_text("void blend() {}\n")
    assert needed() == []
    edit(
        checkout,
        DEFINITION,
        'AddConfig("ascend910b")',
        'AddConfig("ascend910b").AddConfig("ascend950")',
    )
    assert needed() == ["ascend950"]
    (checkout / other).unlink()
    edit(checkout, KERNEL, "Compute(count);", "Compute(count + 0);")
    assert needed() == []


def test_a_cube_kernel_is_listed_and_fails_nothing(checkout, opcov):
    edit(checkout, KERNEL, "  TPipe pipe;", "  TPipe pipe;\n  AscendC::MmadParams cube;")
    opcov(checkout, *BLEND)
    data = opcov(checkout, "coverage", *PULL_REQUEST[1:], "--fail-under", "kernel_lines=100").json
    assert "Cube" in data["unmeasurable"][KERNEL]
    assert data["operators"][0]["kernel_total"] is None


def test_a_dropped_tail_or_a_kernel_that_is_no_cpp_fails_the_pull_request(checkout, opcov):
    edit(checkout, TILING, "->elements = elements;", "->elements = elements / 2048 * 2048;")
    (row,) = opcov(checkout, *PULL_REQUEST, expect=1).json["operators"]
    assert {finding["kind"] for finding in row["findings"]} == {"unwritten", "values"}
    edit(checkout, KERNEL, "  TPipe pipe;", "  this is not C++\n  TPipe pipe;")
    assert (
        "blend.cpp:" in opcov(checkout, *PULL_REQUEST, expect=2).json["operators"][0]["problems"][0]
    )
