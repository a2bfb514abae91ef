"""Other people's operators, devices and files are as they were."""

import shutil
import signal

from tiny_project import API, PASSING, TILING, wait_until

from opcov.support.events import Collected
from opcov.targets.cann.toolkit import claimed_device
from opcov.targets.machine import VISIBLE


def test_config_ini_is_left_alone_and_a_listed_vendor_is_not_used(project):
    config = project.vendors / "config.ini"
    config.write_text("load_priority=custom_math,other_math\n")
    project.measure()
    assert config.read_text() == "load_priority=custom_math,other_math\n"
    assert sorted(p.name for p in project.vendors.iterdir()) == ["config.ini", "custom_opcov1_math"]
    assert "Installed" not in project.measure().stderr


def test_installing_puts_nothing_first_for_other_users(project):
    project.measure()
    assert not (project.vendors / "config.ini").exists()


def test_an_undeclared_patch_is_not_applied(project):
    project.profile.with_name("patch.yaml").unlink()
    project.write_test('Classify(1); puts("[PASS] a");')
    result = project.measure()
    assert project.changes() == []
    assert [file["path"] for file in result.json["files"]] == [API]
    assert "arch35" in " ".join(result.json["remarks"])
    project("patch")
    assert [file["path"] for file in project.measure().json["files"]] == [API, TILING]


def test_a_bare_revert_undoes_every_patch(project):
    twin = shutil.copytree(project.repo / "math/tiny", project.repo / "math/twin")
    original = (twin / "CMakeLists.txt").read_bytes()
    project("patch", "--op", "tiny,twin")
    project("patch", "--revert")
    assert project.changes() == ["?? math/twin/"]
    assert (twin / "CMakeLists.txt").read_bytes() == original


def test_a_sibling_repository_has_its_own_names(project):
    (project.repo / "CMakeLists.txt").write_text("set(PKG_NAME nn)\n")
    project.measure()
    assert (project.vendors / "custom_nn/op_api/lib/libcust_opapi.so").exists()


def test_a_dropped_session_restores_the_examples(project, tmp_path):
    note = tmp_path / "started"
    project.write_test(f'fclose(fopen("{note}", "w")); pause();')
    child = project.start("measure", "--test", "mine.cpp")
    wait_until(note.exists)
    child.send_signal(signal.SIGHUP)
    said = child.communicate()[1]
    assert project.changes() == ["M math/tiny/CMakeLists.txt"]
    assert "Interrupted" in said


def test_an_unusable_compiler_is_refused_before_the_build(project, tmp_path):
    old = tmp_path / "g++"
    old.write_text("#!/bin/sh\necho '#define __GNUC__ 4'; echo '#define __GNUC_MINOR__ 8'\n")
    old.chmod(0o755)
    env = {"PATH": f"{tmp_path}:/usr/bin:/bin", "CXX": shutil.which("g++")}
    assert "GCC 9 or newer" in project("build", expect=2, env=env).stderr
    assert not (project.toolkit / "calls.log").exists()


def test_device_picks_the_npu_for_a_hand_written_test(project):
    project.write_test(PASSING + f'printf("[PASS] on %s\\n", getenv("{VISIBLE}"));')
    run = project.measure("--device", "73").json["run"]
    assert "on 73" in (project.artifacts / "runs" / run / "run.log").read_text()
    refused = project.measure("--device", "73", expect=2, env={VISIBLE: "70,71"})
    assert "70, 71" in refused.stderr


def test_two_jobs_get_different_devices(monkeypatch):
    monkeypatch.setenv(VISIBLE, "80,81")
    with claimed_device(None, Collected()) as first, claimed_device(None, Collected()) as second:
        assert (first, second) == ({}, {VISIBLE: "81"})
