import json
import shutil
from pathlib import Path

import pytest
import yaml
from contest_report import report_text

from opcov.coverage.arcs import line_arcs
from opcov.coverage.graphs import read_graphs
from opcov.coverage.lines import load_line_data
from opcov.records import runs
from opcov.records.runs import INPUTS, Inputs
from opcov.search.gaps.analysis import analyse
from opcov.search.results import result_for
from opcov.support import storage
from opcov.support.resources import OPERATORS

API = "math/cumsum/op_api/aclnn_cumsum.cpp"
SHORT = ["--candidates", 30_000]
ONE_CASE = "format: 1\noperator: cumsum\ncases:\n  - {name: '我的 | *case*', shape: [5]}\n"


def cases_in(path):
    return yaml.safe_load(Path(path).read_text())["cases"]


@pytest.fixture(scope="module")
def story(flawed, opcov):
    """A run of one case, its gaps before and after a search, and a run of what was found."""
    (flawed / "mine.yaml").write_text(ONE_CASE)
    told = {"thin": opcov(flawed, "measure", "--cases", "mine.yaml", "--json").json}
    told["unsearched"] = opcov(flawed, "gaps", "--json")
    told["search"] = opcov(flawed, "search", *SHORT, "--output", "found.yaml", "--json").json
    told["gaps"] = opcov(flawed, "gaps", "--json")
    told["narrowed"] = opcov(flawed, "gaps", "--function", "optiling::SplitIntegers", "--json")
    told["in_file"] = opcov(flawed, "gaps", "--file", "aclnn_cumsum.cpp", "--json")
    told["changed"] = opcov(flawed, "gaps", "--since", "HEAD", "--json").json
    told["full"] = opcov(flawed, "measure", "--cases", "found.yaml", "--json").json
    told["left"] = opcov(flawed, "gaps", "--json").json
    return told


def finding(story, kind):
    (found,) = [entry for entry in story["search"]["findings"] if entry["kind"] == kind]
    return found, yaml.safe_load(f"{{{found['arguments']}}}")


def test_the_found_suite_passes_and_gcov_counts_what_the_search_said(story):
    assert story["full"]["tests_passed"]
    assert story["full"]["total"] == story["search"]["total"]
    assert story["full"]["total"]["lines"]["hit"] > 1.3 * story["thin"]["total"]["lines"]["hit"]


def test_the_graphs_give_the_lines_and_branches_that_gcov_lists(story, flawed):
    run = runs.load_run(flawed / "artifacts", story["full"]["run"])
    for file in run.files:
        ours = line_arcs(read_graphs(run.gcno(file)), file.path)
        theirs = load_line_data(run).files[file.path]
        assert {number: len(line.branches) for number, line in ours.items()} == {
            line.number: len(line.branches) for line in theirs
        }
        for line in theirs:
            for branch, arcs in zip(line.branches, ours[line.number].branches, strict=True):
                assert arcs.exceptional or not branch.exception
                assert not (arcs.exceptional and branch.taken)


def test_each_case_says_what_it_adds_and_its_tiling_key(story):
    cases = cases_in(story["search"]["output"])
    assert len(cases) < 60
    assert all(case["note"].startswith("adds ") for case in cases)
    assert not any(case["note"].startswith("adds 0 lines, 0 branches") for case in cases)
    keys = {case["note"].rpartition("tiling key ")[2] for case in cases}
    assert {"1001", "11001"} <= keys


def test_a_crash_is_minimised_and_placed(story, flawed):
    crash, arguments = finding(story, "crash")
    *outer, length = arguments["shape"]
    assert (crash["signal"], length, outer[0]) == ("SIGSEGV", 700, 40)
    source = next(flawed.glob("tree/**/cumsum_tiling_ascendc_arch35.cpp"))
    line = next(n for n, text in enumerate(source.read_text().splitlines(), 1) if "FLAW" in text)
    assert crash["place"].endswith(f"{source.name}:{line}")


def test_a_hang_is_minimised(story):
    _, arguments = finding(story, "hang")
    assert (arguments["dtype"], arguments["shape"]) == ("int32", [3, 300])


def test_the_expected_status_is_the_documented_one(story):
    mismatch, arguments = finding(story, "mismatch")
    assert "returns 161002 where the documentation says 0" in mismatch["note"]
    assert (arguments["api"], arguments["dtype"]) == ("aclnnCumsumV2", "int16")
    assert "status" not in arguments
    kept_apart = [case["name"] for case in cases_in(story["search"]["findings_file"])]
    assert kept_apart == [entry["name"] for entry in story["search"]["findings"]]


def test_gaps_claims_nothing_before_a_search(story):
    assert {gap["reach"] for gap in story["unsearched"].json["gaps"]} == {"not_searched"}
    assert "No search was run" in story["unsearched"].text


def test_gaps_add_up_to_what_gcov_misses(story):
    gaps, total = story["gaps"].json, story["thin"]["total"]
    missed = {metric: count["total"] - count["hit"] for metric, count in total.items()}
    assert gaps["total"]["line"] == missed["lines"]
    assert gaps["total"]["decision"] + gaps["total"]["exception"] == missed["branches_taken"]
    assert gaps["total"]["exception"] > 0 == gaps["reachable"]["exception"]


def places(gaps):
    return {(g["path"], g["line"], branch) for g in gaps for branch in g["branches"] or [None]}


def test_the_suite_closes_exactly_the_gaps_that_its_cases_are_said_to_reach(story):
    before = story["gaps"].json["gaps"]
    by_suite = [gap for gap in before if gap["call"] and gap["call"]["kind"] == "case"]
    assert by_suite
    assert places(story["left"]["gaps"]) == places(before) - places(by_suite)
    assert "not reached by search" in story["gaps"].text


def test_a_named_case_reaches_its_gap_by_itself(story, flawed, opcov):
    gap = next(g for g in story["gaps"].json["gaps"] if "kKeyWithinRow;" in g["source"])
    assert (gap["function"], gap["alone"]) == ("SplitIntegers", True)
    (flawed / "one.yaml").write_text(f"format: 1\ncases:\n  - {{{gap['call']['arguments']}}}\n")
    opcov(flawed, "measure", "--cases", "one.yaml")
    assert not places([gap]) & places(opcov(flawed, "gaps", "--json").json["gaps"])


def test_the_report_uses_only_a_search_of_the_same_build(story, flawed):
    run = runs.load_run(flawed / "artifacts", story["thin"]["run"])
    text = report_text(run, flawed)
    for words in ("缺少用例（", "SIGSEGV", "行，`SplitIntegers`：`aclnnCumsum"):
        assert words in text
    assert "`seen = 4; // NEVER`" in text
    for change in ({"build": "0"}, {"compiler": "GCC 9.1"}, {"soc": "x"}):
        stale = report_text(run.model_copy(update=change), flawed)
        assert "缺少用例（" not in stale and "尚未" in stale


def test_a_run_on_a_device_uses_the_search_of_the_same_sources(story, flawed, tmp_path):
    artifacts = flawed / "artifacts"
    run = runs.load_run(artifacts, story["thin"]["run"])
    on_npu = run.model_copy(update={"target": "npu", "build": "0", "toolkit": "CANN"})
    assert result_for(on_npu, artifacts)
    storage.save_record(tmp_path / INPUTS, Inputs(sources={run.files[0].path: "edited"}))
    assert not result_for(on_npu.model_copy(update={"folder": tmp_path}), artifacts)


def test_a_result_of_format_1_still_fits_its_run(story, flawed, tmp_path):
    run = runs.load_run(flawed / "artifacts", story["thin"]["run"])
    kept = {"searched", "toolkit", "seed", "candidates", "seconds", "total"}
    old = result_for(run, flawed / "artifacts").model_dump(include=kept)
    old |= {"format": 1, "calls": [{"name": "a", "arguments": "b"}], "files": {API: {19: {}}}}
    storage.write_atomically(tmp_path / "search/cumsum-0/result.json", json.dumps(old))
    assert analyse(run, tmp_path).search.calls[0].name == "a"
    for change in ({"sources": "0"}, {"toolkit": "older"}):
        assert not result_for(run.model_copy(update=change), tmp_path)


def test_uncovered_lines_get_their_causes_by_experiment(story):
    left = [gap for gap in story["left"]["gaps"] if gap["kind"] == "line"]
    causes = {gap["source"].rpartition("// ")[2]: gap["cause"] for gap in left}
    assert causes["OLD CHIP"] == {"kind": "chip", "detail": "ascend310p"}
    assert causes["NO MEMORY"] == {"kind": "failure", "detail": "AllocScalar"}
    assert causes["DEBUG"] == {"kind": "log_level", "detail": "DEBUG"}
    assert causes["NEVER"] == {"kind": "unknown", "detail": ""}
    assert causes["INLINED"] == {"kind": "inlined_copy", "detail": ""}


def test_gaps_starts_with_a_summary_and_narrows(story):
    whole, narrowed = story["gaps"].stderr, story["narrowed"]
    assert "kKeyWithinRow" not in whole and "SplitIntegers" in whole
    assert {gap["function"] for gap in narrowed.json["gaps"]} == {"SplitIntegers"}
    assert "split.key = kKeyWithinRow;" in narrowed.stderr
    assert {gap["path"] for gap in story["in_file"].json["gaps"]} == {API}
    assert [gap["source"][-5:] for gap in story["changed"]["gaps"]] == ["NEVER"]


def test_the_next_best_cases_compile_and_close_what_they_promise(story, flawed, opcov):
    offer = story["gaps"].json
    start = "aclInit(nullptr); aclrtSetDevice(0); aclrtStream stream; aclrtCreateStream(&stream);"
    main = f"int main() {{ {start} return found_by_opcov::RunAll(stream); }}"
    (flawed / "pasted.cpp").write_text(f"{offer['next_cases_cpp']}\n{main}\n")
    opcov(flawed, "measure", "--test", "pasted.cpp")
    after = opcov(flawed, "gaps", "--json").json["gaps"]
    lines = [places(g for g in gaps if g["kind"] == "line") for gaps in (offer["gaps"], after)]
    assert len(lines[0] - lines[1]) >= sum(case["line"] for case in offer["next_cases"]) > 0


def test_gaps_takes_the_changed_operators_and_leaves_macros_out(story, flawed, opcov):
    opcov(flawed, "measure", "--cases", "mine.yaml")
    changed = opcov(flawed, "gaps", "--op", "changed", "--since", "HEAD", "--json").json
    assert [gap["source"][-5:] for gap in changed["gaps"]] == ["NEVER"]
    listed = story["in_file"].stderr
    assert listed.index("Lines not run in") < listed.index("Conditions not covered in")
    assert "this check never failed" in listed and "branches inside" not in listed


def test_a_seed_repeats_its_search_and_an_unedited_result_is_replaced(home, opcov):
    def found(seed):
        shutil.rmtree(home / "artifacts/search/corpus", ignore_errors=True)
        opcov(home, "search", "--candidates", 5000, "--seed", seed)
        return (home / "search_cumsum.yaml").read_text()

    assert found(1) == found(1) != found(2)


def test_extending_keeps_the_users_cases_and_protects_the_result(home, opcov):
    (home / "mine.yaml").write_text(ONE_CASE)
    words = ["search", "--candidates", 5000, "--output", "more.yaml", "--json"]
    result = opcov(home, *words, "--cases", "mine.yaml").json
    cases = cases_in(home / "more.yaml")
    assert cases[0]["name"] == "我的 | *case*"
    assert len(cases) == result["cases"] == result["added"] + 1
    assert "may hold work of yours" in opcov(home, *words, expect=2).text
    again = opcov(home, *words, "--cases", "more.yaml", "--force").json
    assert again["total"] == result["total"] or again["added"]
    assert cases_in(home / "more.yaml")[: len(cases)] == cases


def test_an_edited_result_is_not_replaced(story, tmp_path, opcov):
    edited = Path(shutil.copy(story["search"]["output"], tmp_path))
    edited.write_text(text := edited.read_text().replace("search 1", "mine"))
    assert "--force" in opcov(tmp_path, "search", "--output", edited, expect=2).text
    assert edited.read_text() == text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["search", "--output", "test.cpp"], "does not end in .yaml"),
        (["search", "--candidates", "0"], "greater than 0"),
        (["search", "--seconds", "nan"], "seconds"),
        (["search", "--op", "polar"], "no coverage to search"),
        (["search", "--op", "all", "--output", "a.yaml"], "belongs to one operator"),
        (["gaps"], "opcov measure"),
    ],
)
def test_refusals(tmp_path, opcov, words, message):
    assert message in opcov(tmp_path, *words, expect=2).text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size: [4]", "Did you mean `sizes`"),
        ("values: {dims: [1]}", "Choose from: dim"),
        ("values: {dim: [0.5]}", "needs a whole number"),
        ("max_rank: 99", "max_rank"),
        ("format: 2", "newer opcov"),
    ],
)
def test_a_bad_space_is_refused_with_its_file(tmp_path, opcov, text, message):
    folder = tmp_path / "operators/cumsum"
    folder.mkdir(parents=True)
    shutil.copy(OPERATORS / "cumsum/profile.yaml", folder)
    (folder / "search.yaml").write_text(text)
    said = opcov(tmp_path, "search", expect=2).text
    assert message in said and "search.yaml" in said


def test_add_is_searched_by_the_same_engine(home, opcov):
    found = opcov(home, "search", "--op", "add", *SHORT, "--json").json
    measured = opcov(home, "measure", "--op", "add", "--cases", found["output"], "--json").json
    assert measured["total"] == found["total"]
    assert measured["total"]["lines"]["hit"] == measured["total"]["lines"]["total"]
    assert len({case["api"] for case in cases_in(found["output"])}) == 6
