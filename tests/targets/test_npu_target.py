"""The stages on the `npu` target, against a build.sh that follows upstream's contract."""

import os
import platform
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from tiny_project import API, PASSING, TILING

from opcov.projects.kinds import project_at
from opcov.records.runs import load_run
from opcov.stages.suites import unit_preloads
from opcov.supervision.rescue import with_rescue
from opcov.support.process import Command
from opcov.targets.cann.target import NpuTarget

PATCHED = ["M math/tiny/CMakeLists.txt"]


def gcov_summary(file):
    output = subprocess.run(
        ["gcov", "-b", "-c", "-n", file["gcda"]], capture_output=True, text=True, check=True
    ).stdout
    return re.findall(r":([\d.]+)% of (\d+)", output.partition(f"{file['path']}'")[2])[:3]


def test_the_contests_commands_give_gcovs_own_counts(project):
    project.write_test('Classify(5); Classify(1); Tile(8, 2); puts("[PASS] a");')
    result = project.measure()
    assert project.calls() == [
        "--pkg --soc=ascend910_93 --ops=tiny --vendor_name=custom --cov",
        "--run_example tiny eager cust --vendor_name=custom --soc=ascend910_93 --cov",
    ]
    data = result.json
    assert (data["target"], data["tests_passed"]) == ("npu", True)
    assert [file["path"] for file in data["files"]] == [API, TILING]
    metrics = ("lines", "branches_executed", "branches_taken")
    for file in data["files"]:
        ours = [
            (f"{100 * file[m]['hit'] / file[m]['total']:.2f}", str(file[m]["total"]))
            for m in metrics
        ]
        assert ours == gcov_summary(file)
    for metric in metrics:
        assert data["total"][metric]["hit"] == sum(f[metric]["hit"] for f in data["files"])
    run = load_run(project.artifacts, data["run"])
    calls = run.files[0].calls
    shown = subprocess.getoutput(f"gcov -b -c -n '{data['files'][0]['gcda']}'")
    assert f"Calls executed:{calls.percent_text} of {calls.total}" in shown
    lines = data["total"]["lines"]
    cobertura = Path(data["reports"]["cobertura"]).read_text()
    assert f'lines-covered="{lines["hit"]}" lines-valid="{lines["total"]}"' in cobertura
    assert sorted(data["reports"]) == ["cobertura", "html", "json"]
    assert data["tests"]["examples"] == ["../math/tiny/examples/test_aclnn_tiny.cpp"]
    assert project.changes() == PATCHED


def test_editing_the_test_reruns_only_the_test_from_zeroed_counters(project):
    project.write_test(PASSING + "Classify(2);")
    more = project.measure().json["total"]["lines"]["hit"]
    project.write_test(PASSING)
    result = project.measure()
    assert result.json["total"]["lines"]["hit"] == more - 2
    assert re.search(r"Change since.* -2 ", result.stderr)
    assert [call.split()[0] for call in project.calls()] == ["--pkg", *["--run_example"] * 2]
    assert "Installed" not in result.stderr


def test_other_examples_run_only_on_request(project):
    assert len(project("measure", "--json").json["tests"]["examples"]) == 2
    assert project.measure("--keep-examples").json["tests"]["passed"] == 2
    copy = project.repo / "backup/tiny/examples/test_aclnn_old.cpp"
    copy.parent.mkdir(parents=True)
    copy.write_text("does not compile")
    own = project.repo / "math/tiny/examples/test_aclnn_tiny_v2.cpp"
    alone = project("measure", "--test", own, "--json").json
    assert alone["tests"]["examples"] == ["../math/tiny/examples/test_aclnn_tiny_v2.cpp"]
    assert copy.read_text() == "does not compile"
    tiling = alone["files"][1]
    assert (tiling["gcda"], tiling["lines"]) == (None, {"hit": 0, "total": 4})


def test_the_environment_is_the_contests(project, tmp_path):
    foreign = tmp_path / "foreign"
    foreign.mkdir()
    (foreign / "libcust_opapi.so").write_text("not ours")
    hostile = {
        "LD_LIBRARY_PATH": f"{foreign}:/kept",
        "ASCEND_CUSTOM_OPP_PATH": foreign,
        "ASCEND_GLOBAL_LOG_LEVEL": 3,
        "GCOV_PREFIX": foreign,
    }
    project.measure("--target", "simulator", "--vendor", "me", env=hostile)
    assert project.calls()[-1].endswith(
        "cust --vendor_name=me --simulator --soc=ascend910_93 --cov"
    )
    seen = (project.toolkit / "env.log").read_text()
    assert f"LD_LIBRARY_PATH={project.vendors}/me_math/op_api/lib:/kept:" in seen
    assert f"ASCEND_CUSTOM_OPP_PATH={project.vendors}/me_math\n" in seen
    assert not re.search("GCOV_PREFIX|ASCEND_GLOBAL_LOG_LEVEL", seen)


def test_on_a_device_every_checkout_logs_at_hosts_level(project):
    project.measure(env={"ASCEND_GLOBAL_LOG_LEVEL": 3, "ASCEND_MODULE_LOG_LEVEL": "OP=3"})
    seen = (project.toolkit / "env.log").read_text()
    assert re.findall(r"\w+_LOG_LEVEL=.*", seen) == ["ASCEND_GLOBAL_LOG_LEVEL=1"]


def test_only_ops_nns_api_tests_get_ops_maths_library_preloaded(project, monkeypatch):
    library = project.toolkit / f"{platform.machine()}-linux/lib64/libopapi_math.so"
    library.parent.mkdir(parents=True)
    library.touch()
    monkeypatch.setenv("ASCEND_HOME_PATH", str(project.toolkit))
    monkeypatch.delenv("LD_PRELOAD", raising=False)
    target = NpuTarget(project.repo, project.folder)

    def preloaded(program):
        changes = unit_preloads(project_at(project.repo), target.opp.parent, program)
        command = with_rescue(Command([], env=changes), target.compiler, Path(), "*", None)
        return command.env["LD_PRELOAD"].split()[1:]

    assert preloaded("op_api") == []
    (project.repo / "CMakeLists.txt").write_text("set(PKG_NAME nn)")
    assert (preloaded("op_api"), preloaded("op_host")) == ([str(library)], [])


def test_what_could_not_be_scored_is_refused_before_anything_is_built(project, tmp_path):
    old = tmp_path / "g++-8"
    old.write_text("#!/bin/sh\nprintf '#define __GNUC__ 8\\n#define __GNUC_MINOR__ 5\\n'\n")
    old.chmod(0o755)
    for command, status in (("measure", 2), ("doctor", 1)):
        assert "GCC 9 or newer" in project(command, expect=status, env={"CXX": old}).text
    assert "GCOV" in project.measure(expect=2, env={"GCOV": old}).stderr
    (project.repo / "CMakeLists.txt").write_text("set(PKG_NAME transformer)")
    assert "deletes build/" in project.measure(expect=2).stderr
    assert not (project.toolkit / "calls.log").exists()


def test_build_sh_gets_neither_our_cmake_nor_our_python(project, tmp_path):
    venv, system = tmp_path / "venv", tmp_path / "system"
    for tool in ("venv/bin/nox", "venv/bin/python3", "venv/bin/cmake", "system/python3"):
        (tmp_path / tool).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / tool).touch(mode=0o755)
    shutil.copy(system / "python3", system / "cmake")
    (venv / "pyvenv.cfg").touch()
    folders = [venv / "bin", sysconfig.get_path("scripts"), system, os.defpath]
    project("build", env={"PATH": os.pathsep.join(map(str, folders)), "VIRTUAL_ENV": venv})
    python = Path((project.toolkit / "python.log").read_text().strip())
    assert not (python.parents[1] / "pyvenv.cfg").exists()
    assert Path((project.toolkit / "cmake.log").read_text().strip()).resolve() == system / "cmake"
    assert "VIRTUAL_ENV=" not in (project.toolkit / "env.log").read_text()


def test_patch_shows_its_diff_and_reverts_byte_for_byte(project):
    lists = project.repo / "math/tiny/CMakeLists.txt"
    original = "# 注释\n".encode("gbk") + lists.read_bytes().replace(b"\n", b"\r\n").rstrip()
    lists.write_bytes(original)
    assert '+set(DIRS "arch35" "arch35")' in project("patch").stdout
    assert project("patch", "--json").json["changed"] is False
    project("patch", "--soc", "ascend910b")
    patched = lists.read_bytes()
    lists.write_bytes(patched + b"\n# mine")
    assert "would lose that edit" in project("patch", "--revert", expect=2).stderr
    lists.write_bytes(patched)
    project("patch", "--revert")
    assert lists.read_bytes() == original


def test_without_the_patch_there_is_no_score(project):
    scored = "{api: [op_api/aclnn_tiny.cpp], host: [op_host/arch35/tiny_tiling.cpp]}"
    project.profile.write_text(project.profile.read_text().replace("}", f", scored: {scored}}}"))
    result = project("measure", "--no-patch", expect=2)
    assert TILING in result.stderr
    assert "maps ascend910_93 to arch32" in result.stderr
    assert "Total" not in result.text
    project("patch")
    assert not (project.repo / "build").exists()
    assert project.changes() == PATCHED


def test_after_a_failed_build_nothing_earlier_is_reused(project):
    run = project.measure().json["run"]
    source = project.repo / API
    source.write_text(source.read_text() + "syntax error")
    assert "changed since the build" in project("coverage", expect=2).stderr
    assert "opcov build" in project("run", expect=2).stderr
    assert "aclnn_tiny.cpp" in project("build", expect=2).stderr
    for stage in ("install", "run", "coverage", "package"):
        assert "Total" not in project(stage, expect=2).text
    shutil.rmtree(project.repo)
    shutil.rmtree(project.artifacts / "work")
    (project.folder / "opcov.yaml").write_text("op: tiny")
    assert project("coverage", "--run", run, "--json").json["total"]["lines"]["hit"] > 0


def test_stages_refuse_a_missing_predecessor(project):
    assert "opcov build" in project("install", expect=2).stderr
    project("build")
    assert "opcov install" in project("run", expect=2).stderr
    project("install")
    assert "opcov run" in project("coverage", expect=2).stderr
    project("run", "--test", "mine.cpp")
    project.write_test(PASSING + "/* edited */")
    assert "changed since the last run" in project("coverage", expect=2).stderr


def test_a_failed_case_fails_the_run_and_keeps_its_coverage(project):
    project.write_test(PASSING + 'puts("[FAIL] b ret=507018"); return 256;')
    result = project.measure(expect=1)
    assert (result.json["tests_passed"], result.json["tests"]["exit_status"]) == (False, 0)
    assert result.json["total"]["lines"]["hit"] > 0
    assert "AI CPU" in result.stderr


def test_a_run_that_could_not_happen_is_an_error(project):
    project.measure()
    assert "ran no example" in project.measure(expect=2, env={"TINY_DOES_NOTHING": 1}).stderr
    project.write_test("undeclared();")
    assert "undeclared" in project.measure(expect=2).stderr
    project("coverage", expect=2)
    project.write_test(PASSING + "_exit(0);")
    assert "no counters" in project.measure(expect=2).stderr
    assert project.changes() == PATCHED


def test_what_opcov_did_not_make_is_moved_aside(project):
    (project.repo / "build").mkdir()
    (project.repo / "build/by-hand.txt").write_text("mine")
    theirs, other = project.vendors / "custom_math/lib.so", project.vendors / "other_math/lib.so"
    for library in (theirs, other):
        library.parent.mkdir()
        library.write_text("theirs")
        library.chmod(0o644)
    project("build")
    project("install", expect=2, env={"TINY_INSTALL_FAILS": 1})
    assert theirs.read_text() == "theirs"
    project.measure()
    assert [p.read_text() for p in project.repo.glob("build.before-*/by-hand.txt")] == ["mine"]
    assert theirs.read_text() == "theirs"
    assert [p.stat().st_mode & 0o777 for p in (other, theirs)] == [0o644, 0o644]

    by_hand = {"LD_LIBRARY_PATH": project.vendors / "custom_opcov1_math/op_api/lib"}
    subprocess.run([project.repo / "build/test_aclnn_tiny"], check=True, env=by_hand)
    assert "Counters from outside" in project.measure().stderr
    assert list(project.artifacts.glob("work/*/counters.before-*/**/aclnn_tiny.cpp.gcda"))


def test_a_replaced_or_foreign_library_is_not_measured(project, tmp_path):
    project.measure()
    installed = project.vendors / "custom_math/op_api/lib/libcust_opapi.so"
    foreign = shutil.copy(installed, tmp_path)
    assert foreign in project.measure(expect=2, env={"LD_PRELOAD": foreign}).stderr
    installed.write_bytes(installed.read_bytes() + b"\0")
    assert "no longer the ones" in project("run", expect=2).stderr
    assert "Someone changed our package" in project.measure().stderr


def test_a_dry_run_changes_nothing(project):
    result = project("measure", "--dry-run")
    assert "bash build.sh --pkg --soc=ascend910_93 --ops=tiny" in result.stdout
    assert project.changes() == []
    assert not project.artifacts.exists()


def test_a_missing_half_of_the_machine_is_named(project, opcov):
    if list(Path("/dev").glob("davinci[0-9]*")):
        pytest.skip("this machine has an NPU")
    assert "set_env.sh" in opcov(project.folder, "build", expect=2).stderr
    (project.folder / "opcov.yaml").unlink()
    assert "--repo" in project("build", expect=2).stderr
    assert "no NPU" in project("build", "--repo", project.repo, "--op", "tiny", expect=2).stderr
    doctor = project("doctor", "--json", expect=1).json
    assert doctor["targets"]["host"]["ready"]
    assert "davinci" in doctor["targets"]["npu"]["checks"][0]["detail"]


def test_init_writes_a_discovered_profile_that_decides_what_is_scored(project):
    settings = (project.folder / "opcov.yaml").read_text()
    shutil.rmtree(project.folder / "operators")
    project("patch")
    project("init", "--profile")
    assert (project.folder / "opcov.yaml").read_text() == settings
    profile = project.profile
    assert list(profile.parent.iterdir()) == [profile]
    profile.write_text(profile.read_text().replace("  api:\n  - op_api/aclnn_tiny.cpp\n", ""))
    assert [file["path"] for file in project.measure().json["files"]] == [TILING]


def test_several_operators_give_one_summary(project):
    shutil.copytree(project.repo / "math/tiny", project.repo / "math/twin")
    project("patch", "--op", "twin")
    result = project("measure", "--op", "tiny,twin", "--json")
    assert [data["operator"] for data in result.json["operators"]] == ["tiny", "twin"]
    assert "Total of 2 of 2 operators" in result.stderr
    assert not list(project.vendors.glob("*.before-*"))
    assert "Use `measure`" in project("build", "--op", "tiny,twin", expect=2).stderr


def test_a_standalone_project_uses_its_own_flags(project):
    (project.repo / "CMakeLists.txt").touch()
    (project.repo / "build.sh").write_text(
        """echo "$*" >>"$ASCEND_HOME_PATH/calls.log"
        [ "$1" = --pkg ] || { echo "[FAIL] system"; exit 3; }
        cat >build/custom_opp_ubuntu_aarch64.run <<'END'
        mkdir -p "$ASCEND_OPP_PATH/vendors/celu_v3_custom" && cd "$_" && touch lib.so
END"""
    )
    data = project("measure", "--op", "CeluV3", "--suite", "all", "--json", expect=1).json
    assert project.calls() == ["--pkg --soc=ascend910b", "--soc=ascend910b -a"]
    assert (data["total"], data["tests"]["failed"]) == (None, 1)


def test_a_package_without_tiling_is_installed(project):
    shutil.rmtree(project.repo / "math/tiny/op_host")
    project.profile.with_name("patch.yaml").unlink()
    project.write_test('Classify(1); puts("[PASS] a");')
    assert [file["path"] for file in project.measure().json["files"]] == [API]


def test_a_source_that_is_never_compiled_is_not_scored(project):
    stray = project.repo / "math/tiny/op_host/op_api/old.cpp"
    stray.parent.mkdir()
    stray.write_text("int Old() { return 1; }\n")
    assert [file["path"] for file in project.measure().json["files"]] == [API, TILING]


def test_a_checkout_that_git_refuses_is_measured_with_a_warning(project):
    refusing = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": 1, "GIT_CONFIG_NOSYSTEM": 1}
    result = project.measure(env=refusing | {"GIT_CONFIG_GLOBAL": os.devnull})
    assert "safe.directory" in result.stderr
