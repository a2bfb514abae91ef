"""Resolving settings into a job."""

import pytest

from opcov.projects.discovery import chosen_profiles
from opcov.projects.ops_math import lists
from opcov.records.settings import load_settings
from opcov.stages import keys
from opcov.stages.job import resolve
from opcov.stages.suites import suite_of
from opcov.stages.workspace import describe_workspace, open_workspace
from opcov.support.errors import OpcovError


def job_in(folder, **flags):
    settings = load_settings(folder, flags)
    (profile,) = chosen_profiles(settings)
    return resolve(settings, profile)


def test_a_job_asks_cmake_each_question_once(tmp_path, monkeypatch):
    scripts, run = [], lists._run_script
    monkeypatch.setattr(lists, "_run_script", lambda *given: scripts.append(given) or run(*given))
    with open_workspace(job_in(tmp_path, op="min_max", suite="unit")) as ws:
        assert suite_of(ws).subject().origin.is_relative_to(ws.root)
        asked = len(scripts)
        assert suite_of(ws).commands()
        assert keys.configuration(ws)
    assert len(scripts) == asked


@pytest.mark.parametrize(
    ("lists_text", "warned"), [("set(PKG_NAME cv)", False), ("set(PKG_NAME fft)", True), ("", True)]
)
def test_an_unknown_repository_is_not_taken_for_ops_math_in_silence(tmp_path, lists_text, warned):
    (tmp_path / "signal/shift/op_api").mkdir(parents=True)
    (tmp_path / "signal/shift/CMakeLists.txt").write_text("add_all_modules_sources()")
    (tmp_path / "CMakeLists.txt").write_text(lists_text)
    remarks = job_in(tmp_path, repo=tmp_path, op="shift").profile.remarks
    assert any("is none of ops-math" in remark for remark in remarks) == warned


def test_a_folder_of_no_known_kind_is_called_so(tmp_path):
    with pytest.raises(OpcovError, match="no kind of project that opcov knows"):
        describe_workspace(job_in(tmp_path, repo=tmp_path))


def test_a_profile_with_an_unknown_layout_is_told_the_known_ones(tmp_path):
    (tmp_path / "operators/x").mkdir(parents=True)
    (tmp_path / "operators/x/profile.yaml").write_text(
        "{name: x, title: X, directory: ., layout: y}"
    )
    with pytest.raises(OpcovError, match="Choose from: msopgen, ops-math, standalone"):
        job_in(tmp_path, op="x")
