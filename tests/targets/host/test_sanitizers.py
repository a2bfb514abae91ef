"""`--sanitize`, on the sample's Blend, whose example and rows launch a real kernel."""

import shutil
import sys

from opcov.records.runs import load_run
from opcov.support import resources

ANCHOR = "  tiling->elements = elements;"
FAULTS = """  static const std::vector<int> limits(2, 100);
  if (elements == 1 && limits.data()[elements + 1] == -12345) return ge::GRAPH_FAILED;
  if (elements == 64 && (1 << elements) == 7) return ge::GRAPH_FAILED;
"""


def test_a_report_fails_its_row_and_the_others_still_match_the_golden(tmp_path, opcov):
    root = shutil.copytree(resources.SAMPLE, tmp_path / "ops")
    tiling = root / "math/blend/op_host/blend_tiling.cpp"
    tiling.write_text("#include <vector>\n" + tiling.read_text().replace(ANCHOR, FAULTS + ANCHOR))
    words = ("--op", "blend", "--suite", "all", "--golden-python", sys.executable, "--json")
    # A user's own options must not let a report pass.
    lenient = {"UBSAN_OPTIONS": "halt_on_error=0"}
    done = opcov(root, "measure", *words, "--sanitize", env=lenient, expect=1)
    example, rows = (load_run(root / "artifacts", done.json["operators"][n]["run"]) for n in (0, 2))
    assert example.outcome.ok and example.outcome.verified == 4
    assert rows.options == {"sanitize": "on"}
    failed = {one.name: one.detail for one in rows.case_results() if one.verdict == "FAIL"}
    assert list(failed) == ["one_element", "float16_far_apart"]
    assert "sanitizer: heap-buffer-overflow at blend_tiling.cpp:28" in failed["one_element"]
    assert "invalid-shift-exponent at blend_tiling.cpp:29" in failed["float16_far_apart"]
    assert "tiling (TileBlend)" in failed["one_element"]
    assert rows.outcome.verified == 3
