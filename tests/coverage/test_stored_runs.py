import os
import shutil
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest
from tiny_project import API, TILING, Project

from opcov.coverage import cobertura
from opcov.coverage.lines import load_line_data
from opcov.coverage.run_files import report_paths
from opcov.coverage.scoring import score
from opcov.records.runs import load_run

GENERATED = """
// 中文 <b>
#line 900 "missing.y"
int Generated(int n) { return n ? 1 : 2; }
"""


@pytest.fixture(scope="module")
def measured(tmp_path_factory, opcov):
    project = Project(tmp_path_factory.mktemp("stored"), opcov)
    with (project.repo / API).open("ab") as source:
        source.write(GENERATED.encode("gbk"))
    return project, load_run(project.artifacts, project.measure().json["run"])


def in_the_future(repo):
    os.utime(repo / API, (time.time() + 86400,) * 2)


def shortened(repo):
    (repo / TILING).write_text("")


@pytest.mark.parametrize("fate", [in_the_future, shortened, shutil.rmtree])
def test_a_run_scores_from_its_own_folder_alone(measured, tmp_path, fate):
    project, original = measured
    fate(project.repo)
    artifacts = tmp_path / "a;b 移动 [x]"
    skip = shutil.ignore_patterns("coverage", "lines.json")
    shutil.copytree(original.folder, artifacts / "runs" / original.id, ignore=skip)
    run = score(load_run(artifacts, original.id))
    assert run.files == original.files
    reports = report_paths(run)
    page = reports["html"].read_text()
    assert page == report_paths(original)["html"].read_text()
    assert "// 中文 &lt;b&gt;" in page
    document = ElementTree.parse(reports["cobertura"]).getroot()
    assert {entry.get("filename") for entry in document.iter("class")} == {API, TILING}
    total = run.total
    assert [int(document.get(key)) for key in ("lines-covered", "branches-valid")] == [
        total.lines.hit,
        total.branches_taken.total,
    ]


def test_the_page_leads_with_the_three_figures(measured):
    _, run = measured
    lead = report_paths(run)["html"].read_text().partition("<table")[0]
    for label, count in zip(
        ("Lines", "Branches executed", "Branches taken"), run.total.each(), strict=True
    ):
        assert f"{label} <b>{count.percent_text}</b> <small>{count.hit}/{count.total}" in lead


def test_gcovr_reads_the_json(measured, tmp_path):
    _, run = measured
    words = ["-a", report_paths(run)["json"], "-r", run.folder / "sources", "--print-summary"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "gcovr", *words], text=True, cwd=tmp_path
    )
    assert f"({run.total.lines.hit} out of {run.total.lines.total})" in printed


def test_cobertura_in_batches_is_the_same(measured, monkeypatch):
    _, run = measured
    documents = []
    for size in (10**6, 1):
        monkeypatch.setattr(cobertura, "_BATCH_SIZE", size)
        written = cobertura.cobertura(load_line_data(run).files, run.folder)
        documents.append(
            [
                (node.tag, node.attrib | {"timestamp": ""})
                for node in ElementTree.fromstring(written).iter()
            ]
        )
    assert documents[0] == documents[1]


def test_cobertura_is_split_at_gitlabs_limit_with_changed_files_first(measured, monkeypatch):
    _, run = measured
    monkeypatch.setattr(cobertura, "_BATCH_SIZE", 1)
    monkeypatch.setattr(cobertura, "_GITLAB_LIMIT", 1)
    documents = cobertura.cobertura_files(load_line_data(run).files, run.folder, [TILING])
    names = [
        [c.get("filename") for c in ElementTree.fromstring(d).iter("class")] for d in documents
    ]
    assert names == [[TILING], [API]]
