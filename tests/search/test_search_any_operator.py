"""The search on an operator that has no file of opcov's: only its header and its example."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from opcov.support import resources

API = "math/min_max/op_api/aclnn_min_max.cpp"
TILING = "math/min_max/op_host/arch35/min_max_tiling_arch35.cpp"
SEARCH = ["search", "--op", "min_max", "--candidates", 40_000, "--json"]
# In which file, before which text, and what.
PLANTED = {
    "null": (API, "  REQUIRE_PRESENT(", '  REQUIRE(!self || dims->Size() < 99, "long");'),
    "division": (
        TILING,
        "  uint64_t key = kWholeResults;",
        "  if (rank > 2 && split.results > 300) split.tileLength /= split.valuesPerResult % 7;",
    ),
    "often": (
        API,
        "  const op::DataType type",
        '  if (std::getenv("OFTEN") && self->Size() % 16 != 1) std::abort();',
    ),
    "read": (
        API,
        "  auto plan = CREATE_EXECUTOR();",
        "  if (keepDim) { volatile int64_t second = (*dims)[1]; (void)second; }",
    ),
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    shutil.copytree(resources.SAMPLE, folder / "tree")
    for name, (path, anchor, addition) in PLANTED.items():
        source = folder / "tree" / path
        before, found, after = source.read_text().partition(anchor)
        assert found, f"the sample no longer has {anchor}"
        source.write_text(f"{before}{addition}  // planted {name}\n{found}{after}")
    (folder / "opcov.yaml").write_text("repo: tree\n")
    return folder


@pytest.fixture(scope="module")
def findings(planted, opcov):
    """By the name of what was planted on their line."""
    found = opcov(planted, *SEARCH).json["findings"]
    lines = [(planted / "tree" / f["file"]).read_text().splitlines()[f["line"] - 1] for f in found]
    assert len(set(lines)) == len(found)
    return {line.rpartition("planted ")[2]: one for line, one in zip(lines, found, strict=True)}


@pytest.fixture(scope="module")
def clean(home, opcov):
    return opcov(home, *SEARCH).json


def arguments(finding):
    return yaml.safe_load(f"{{{finding['arguments']}}}")


def test_just_the_planted_faults_are_found_with_valid_calls_first(findings):
    assert [(name, f["kind"], f["check"], f["needs"]) for name, f in findings.items()] == [
        ("division", "crash", "integer-divide-by-zero", "ordinary"),
        ("read", "sanitizer", "heap-buffer-overflow", "ordinary"),
        ("null", "crash", "null-pointer-use", "null"),
    ]


def test_the_findings_are_minimal(findings):
    assert arguments(findings["null"])["dims"] is None
    assert arguments(findings["read"])["shape"] == [1]
    shape = arguments(findings["division"])["shape"]
    assert len(shape) == 3 and 7 in shape and sum(shape) < 320


@pytest.mark.parametrize(("name", "signal"), [("null", 11), ("division", 8)])
def test_a_reproducer_needs_only_the_operator(findings, planted, tmp_path, name, signal):
    (vendor,) = planted.glob("artifacts/work/*/toolkit/opp/vendors/*_math")
    toolkit, program = vendor.parents[2], tmp_path / "reproducer"
    folders = [vendor / "op_api/lib", toolkit / "lib64"]
    includes = [vendor / "op_api/include", toolkit / "include", toolkit / "include/aclnnop"]
    flags = [*(f"-I{folder}" for folder in includes), *(f"-L{folder}" for folder in folders)]
    libraries = ["-lcust_opapi", "-lnnopbase", "-lascendcl"]
    source = findings[name]["reproducer"]
    subprocess.run(["g++", "-std=c++14", source, *flags, *libraries, "-o", program], check=True)
    environment = {
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, folders)),
        "ASCEND_CUSTOM_OPP_PATH": str(vendor),
        "OPCOV_HOST_SOC": "ascend950",
        "GCOV_PREFIX": str(tmp_path),
    }
    assert subprocess.run([program], env=environment, capture_output=True).returncode == -signal


def test_a_bug_report_says_where_it_was_seen(findings):
    division = findings["division"]
    report = Path(division["reproducer"]).with_name("findings.md").read_text()
    assert f"{TILING}:{division['line']}" in report
    assert report.count("This was seen on `host`") == 3
    assert "-fsanitize=address,undefined" in report


def test_a_sweep_resumes_and_keeps_an_edited_reproducer(findings, planted, opcov):
    edited = Path(findings["division"]["reproducer"])
    edited.write_text("// mine\n")
    words = ["search", "--op", "min_max,polar", "--candidates", 1, "--json"]
    searched, stand_in = opcov(planted, *words).json["operators"]
    assert [f["line"] for f in searched["findings"]] == [f["line"] for f in findings.values()]
    assert searched["total"]["lines"]["hit"] > 0.9 * searched["total"]["lines"]["total"]
    assert "no coverage to search" in stand_in["problems"][0]
    assert [path.read_text() for path in edited.parent.glob("*edited*")] == ["// mine\n"]


def test_an_operator_that_crashes_on_most_calls_is_searched_all_the_same(findings, planted, opcov):
    shutil.rmtree(planted / "artifacts/search/corpus")
    words = ["search", "--op", "min_max", "--candidates", 4000, "--json"]
    found = opcov(planted, *words, env={"OFTEN": 1}).json
    assert found["candidates"] == 4000 and found["accepted"] == {"aclnnMinMax": True}
    assert [finding["check"] for finding in found["findings"]].count("abort") == 1


def test_a_mended_operator_passes_its_findings_and_they_are_gone(findings, planted, opcov):
    before = opcov(planted, *SEARCH).json
    assert [one["check"] for one in before["findings"]] == [f["check"] for f in findings.values()]
    kept = ["--op", "min_max", "--cases", shutil.copy(before["findings_file"], planted)]
    opcov(planted, "measure", *kept, expect=1)
    # Only the division stays, and a loop comes that is nearly always inside the runtime.
    shutil.copy(resources.SAMPLE / API, planted / "tree" / API)
    tiling = planted / "tree" / TILING
    loop = (
        "  while (rank == 2 && split.results == 1) Ops::Base::ToString(gert::Shape({1, 2, 3}));\n"
    )
    tiling.write_text(tiling.read_text().replace("  uint64_t key =", f"{loop}  uint64_t key ="))
    after = opcov(planted, "search", "--op", "min_max", "--candidates", 1500, "--json")
    assert after.json["gone"] == [one["note"] for one in before["findings"][1:]]
    assert [one["kind"] for one in after.json["findings"]] == ["crash", "hang"]
    assert after.json["runtime_faults"] == []
    shutil.copy(resources.SAMPLE / TILING, tiling)
    assert opcov(planted, "measure", *kept, "--json").json["tests"]["passed"] == 3
    opcov(planted, *shlex.split(re.search("`opcov (measure .*)` runs it", after.stderr)[1]))


def test_the_clean_operator_has_no_finding(clean):
    assert clean["findings"] == clean["runtime_faults"] == []
    assert clean["accepted"] == {"aclnnMinMax": True}
    assert clean["files"][TILING]["lines"]["hit"] == clean["files"][TILING]["lines"]["total"]


def test_the_found_suite_records_statuses_and_scores_as_foretold(clean, home, opcov):
    cases = yaml.safe_load(Path(clean["output"]).read_text())["cases"]
    assert all(case["recorded"] and case["found_by"] == "search" for case in cases)
    measured = opcov(home, "measure", "--op", "min_max", "--cases", clean["output"], "--json").json
    assert measured["total"] == clean["total"]
    assert measured["tests"]["unverified"] > 0 == measured["tests"]["failed"]


def test_a_test_is_topped_up_with_only_what_it_lacks(clean, home, opcov):
    (example,) = (resources.SAMPLE / "math/min_max/examples").glob("*.cpp")
    mine = shutil.copy(example, home / "my_min_max.cpp")
    more = opcov(home, *SEARCH, "--test", mine, "--output", "top_up.yaml").json
    both = ["--op", "min_max", "--test", mine, "--cases", "top_up.yaml", "--json"]
    assert opcov(home, "measure", *both).json["total"] == more["total"]
    assert more["total"]["lines"] == clean["total"]["lines"]
    notes = [case["note"] for case in yaml.safe_load((home / "top_up.yaml").read_text())["cases"]]
    added = sum(int(note.split()[1]) for note in notes if note.startswith("adds"))
    assert 0 < added < clean["total"]["lines"]["hit"] / 2
