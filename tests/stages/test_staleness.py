"""A build or a run is current exactly while what it read is unchanged."""

import os
import shutil
import time

import pytest
from tiny_project import API, PASSING, Project

from opcov.records.runs import load_run
from opcov.stages.keys import build_key

HEADER = "common/inc/limit.h"
LINKED_HEADER = "math/tiny/op_api/inner.h"


@pytest.fixture(scope="module")
def measured(tmp_path_factory, opcov):
    """The API is behind a link, and includes a header from outside the operator."""
    project = Project(tmp_path_factory.mktemp("stale"), opcov)
    (project.repo / HEADER).parent.mkdir(parents=True)
    (project.repo / HEADER).write_text("#define LIMIT 1\n")
    source = project.repo / API
    (project.repo / LINKED_HEADER).write_text(f'#include "{project.repo / HEADER}"\n')
    source.write_text(f'#include "inner.h"\n{source.read_text()}')
    source.parent.symlink_to(source.parent.rename(project.folder.parent / "elsewhere"))
    project.configure("test: mine.cpp\nteam: t\nmembers: [{name: a, school: b}]\n")
    project.measure()
    return project


@pytest.mark.parametrize("path", [API, LINKED_HEADER, HEADER, "math/tiny/op_api/new.cpp"])
def test_an_edit_outdates_the_build_and_the_run(measured, path):
    file = measured.repo / path
    before = file.read_bytes() if file.exists() else None
    file.write_bytes((before or b"") + b"\n#error edited\n")
    try:
        for command in ("coverage", "report", "package", "run"):
            assert file.name in measured(command, expect=2).stderr
        assert "#error edited" in measured.measure(expect=2).stderr
    finally:
        file.unlink() if before is None else file.write_bytes(before)
    measured.measure()


def test_a_header_that_hides_another_outdates_the_build(measured):
    header = measured.repo / LINKED_HEADER
    before = header.read_text()
    header.write_text(f'{before}#include "{measured.repo}/common/inc/outer.h"\n')
    (measured.repo / "common/inc/outer.h").write_text('#include "stddef.h"\n')
    measured.measure()
    hiding = measured.repo / "common/inc/stddef.h"
    hiding.write_text("#error found first\n")
    try:
        assert str(hiding) in measured("run", expect=2).stderr
        assert "found first" in measured.measure(expect=2).stderr
    finally:
        hiding.unlink()
        header.write_text(before)
    measured.measure()


def test_dates_alone_change_nothing(measured):
    calls = len(measured.calls())
    for path in (API, HEADER):
        os.utime(measured.repo / path, (time.time() + 86400,) * 2)
    assert measured("coverage", "--json").json["total"]["lines"]["hit"] > 0
    assert measured("build", "--json").json["changed"] is False
    assert len(measured.calls()) == calls


def test_other_flags_are_another_build_and_no_baseline(measured):
    result = measured.measure(env={"CXXFLAGS": "-fno-exceptions"})
    assert "Building" in result.stderr
    assert "Change since" not in result.stderr
    assert "Change since" in measured.measure().stderr


def test_what_was_studied_with_one_toolkit_does_not_fit_another(project):
    def build_of_a_run():
        return build_key(load_run(project.artifacts, project.measure().json["run"]))

    first = build_of_a_run()
    (project.toolkit / "opp/version.info").write_text("Version=9.1.0\n")
    assert build_of_a_run() != first


def test_a_header_beside_the_test_is_part_of_it(tmp_path, opcov):
    (tmp_path / "helper.h").write_text("#include <cstdio>\n")
    (tmp_path / "t.cpp").write_text(
        '#include "helper.h"\n#include "aclnn_cumsum.h"\nint main() {\n'
        'aclnnCumsumGetWorkspaceSize(0, 0, ACL_FLOAT, 0, 0, 0); puts("[PASS] a"); }'
    )
    opcov(tmp_path, "measure", "--test", "t.cpp")
    (tmp_path / "helper.h").write_text("#error edited\n")
    assert "helper.h changed" in opcov(tmp_path, "coverage", expect=2).stderr


def test_an_edit_during_the_build_is_not_recorded_as_built(project):
    script = project.repo / "build.sh"
    script.write_text(f"{script.read_text()}\nsleep 0.02; echo // >>{API}\n")
    assert "changed during the build" in project("build", expect=2).stderr
    assert "opcov build" in project("install", expect=2).stderr


def test_the_counters_of_an_operator_with_dependencies_are_found(project):
    lists = project.repo / "math/tiny/CMakeLists.txt"
    lists.write_text(lists.read_text().replace("OPTYPE tiny", "DEPENDENCIES other OPTYPE tiny"))
    shutil.copytree(project.repo / "math/tiny/op_api", project.repo / "math/other/op_api")
    project.write_test(PASSING)
    tiling = project.measure().json["files"][1]
    assert "/dependent-ops/" in tiling["gcda"]
    assert tiling["lines"]["hit"] == 3
