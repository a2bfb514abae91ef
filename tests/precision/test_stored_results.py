"""format_1/ was written by release 0.1.0."""

import json
import shutil
from pathlib import Path

from opcov.perf import results
from opcov.precision.study import chapter, records

STORED = Path(__file__).parent / "format_1"


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items() if key != "format")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_released_study_opens_whole_and_renders():
    (study,) = records.load_studies(STORED)
    written = json.loads((STORED / "studies/old/study.json").read_text(encoding="utf-8"))
    assert holds(study.model_dump(mode="json"), written)
    page = chapter.render([study], whole=True)
    assert "十分之一" in page.text and "Sklansky 扫描（fp32）" in page.text and page.pictures


def test_a_released_perf_result_opens_whole_and_outlives_the_next(tmp_path):
    shutil.copytree(STORED / "perf", tmp_path / "perf")
    (old,) = results.load_results(tmp_path)
    assert holds(old.model_dump(mode="json"), json.loads((STORED / "perf/last.json").read_text()))
    results.save(old.model_copy(update={"operators": ("other",)}), tmp_path)
    assert old in results.load_results(tmp_path)
