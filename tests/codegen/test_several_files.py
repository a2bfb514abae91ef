"""Repeated options, and --only."""

import pytest
import yaml

from opcov.records.runs import load_run

FILES = ("--cases", "L0.csv", "--cases", "L1.csv")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    (folder / "opcov.yaml").write_text("op: celu_v3\n")
    (folder / "L0.csv").write_text("name,shape,status,group\nmust fail,[4],161002,L0\n")
    (folder / "L1.csv").write_text("name,shape,group\nfine [8],[8],L1\nnot fine,[9],L1\n")
    return folder


def verdicts(folder, done):
    run = load_run(folder / "artifacts", done.json["run"])
    return {case.name: case.verdict for case in run.case_results()}


def test_every_file_runs_and_an_edit_of_any_outdates_the_run(opcov, folder):
    done = opcov(folder, "measure", *FILES, "--cases", "./L0.csv", "--json", expect=1)
    assert verdicts(folder, done) == {"must fail": "FAIL", "fine [8]": "PASS", "not fine": "PASS"}
    assert load_run(folder / "artifacts", done.json["run"]).test_name == "L0.csv + L1.csv"
    (folder / "L2.csv").write_text("shape\n[3]\n")
    assert "L2.csv" in opcov(folder, "coverage", *FILES, "--cases", "L2.csv", expect=2).text
    with (folder / "L1.csv").open("a") as file:
        file.write("\n")
    assert "L1.csv changed" in opcov(folder, "coverage", expect=2).text


def test_a_run_of_some_cases_says_so(opcov, folder):
    done = opcov(folder, "measure", *FILES, "--only", "L1", "--json")
    assert verdicts(folder, done) == {"fine [8]": "PASS", "not fine": "PASS"}
    assert load_run(folder / "artifacts", done.json["run"]).options["only"] == "L1"


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("fine", ["fine [8]", "not fine"]),
        ("fine*", ["fine [8]"]),
        ("[8]", ["fine [8]"]),
        ("?0", ["must fail"]),
    ],
)
def test_only_matches_names_and_groups(opcov, folder, pattern, names):
    opcov(folder, "generate", *FILES, "--only", pattern, "--output", "chosen.yaml")
    written = yaml.safe_load((folder / "chosen.yaml").read_text())
    assert [case["name"] for case in written["cases"]] == names


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((*FILES, "--only", "L2"), "No name or group of the 3 cases"),
        (("--op", "cumsum", "--only", "zz"), "Choose from test_aclnn_cumsum.cpp"),
        (("--test", "a.cpp", "--test", "b.cpp"), "--test takes one value"),
    ],
)
def test_nothing_is_dropped_in_silence(opcov, folder, words, message):
    assert message in opcov(folder, "measure", *words, expect=2).text


def test_init_keeps_all_the_files(opcov, tmp_path):
    opcov(tmp_path, "init", *FILES)
    assert yaml.safe_load((tmp_path / "opcov.yaml").read_text())["cases"] == ["L0.csv", "L1.csv"]
