"""Many jobs on one machine give what each gives alone."""

import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tiny_project import commit, git, is_alive, wait_until

from opcov.projects.discovery import chosen_profiles
from opcov.records.jobs import Job, Subject
from opcov.records.runs import load_run
from opcov.records.settings import load_settings
from opcov.scheduling.tasks import Task, run_tasks
from opcov.stages.job import resolve
from opcov.stages.measuring import measure
from opcov.support.events import Collected


def totals(data):
    return {row["operator"]: row.get("total") for row in data["operators"]}


def test_two_jobs_at_once_on_one_checkout_get_their_own_figures(
    fleet, alone, tmp_path, monkeypatch, capfd
):
    settings = load_settings(tmp_path, {"repo": fleet, "op": "op1,op2"})
    jobs = [resolve(settings, profile) for profile in chosen_profiles(settings)]
    jobs = [Job.model_validate_json(job.model_dump_json()) for job in jobs]
    monkeypatch.setenv("OPCOV_TEST_GATE", str(tmp_path))
    holds = [tmp_path / "op1.hold", tmp_path / "op2.hold"]
    for hold in holds:
        hold.touch()
    with ThreadPoolExecutor() as pool:
        folders = [pool.submit(measure, job, Collected()) for job in jobs]
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.started"))) == 2)
        finally:
            for hold in holds:
                hold.unlink()
    runs = [load_run(settings.artifacts, folder.result().name) for folder in folders]
    assert [run.total.model_dump() for run in runs] == [alone["op1"], alone["op2"]]
    assert alone["op1"] != alone["op2"]
    assert capfd.readouterr() == ("", "")


def test_a_sweep_inside_a_checkout_leaves_it_clean_and_compiles_once(fleet, alone, opcov, tmp_path):
    root = shutil.copytree(fleet, tmp_path / "ops")
    assert totals(opcov(root, "measure", "--op", "all", "--json").json) == alone
    assert git(root, "status", "--porcelain") == ""
    objects = {path: path.stat().st_mtime_ns for path in root.glob("artifacts/work/**/*.gcno")}
    assert totals(opcov(root, "measure", "--op", "all", "--json").json) == alone
    assert len(objects) >= 3
    assert objects == {path: path.stat().st_mtime_ns for path in objects}


def test_a_generated_test_travels_byte_for_byte():
    subject = Subject(source=b"int main() {}  // \xb2\xe2", origin="a.cpp", origin_sha256="")
    assert Subject.model_validate_json(subject.model_dump_json()) == subject


def test_stages_take_several_operators_on_host(fleet, alone, opcov, tmp_path):
    for stage in ("build", "install", "run", "coverage"):
        result = opcov(tmp_path, stage, "--repo", fleet, "--op", "op0,op1", "--json")
    assert totals(result.json) == {name: alone[name] for name in ("op0", "op1")}


def test_each_stage_passes_over_what_has_no_test(fleet, alone, opcov, tmp_path):
    root = shutil.copytree(fleet, tmp_path / "ops")
    shutil.rmtree(root / "math/op0/examples")
    shutil.rmtree(root / "math/op1")
    words = ["--op", "all", "--suite", "all", "--json"]
    assert "opcov build" in opcov(root, "install", *words, expect=2).stderr
    for stage in ("build", "install", "run", "coverage"):
        rows = opcov(root, stage, *words).json["operators"]
    assert [row.get("total") for row in rows] == [None, None, alone["op2"], None]
    assert "no example" in rows[0]["problems"][0]
    assert rows[0]["untested"]["lines"] == {"hit": 0, "total": alone["op0"]["lines"]["total"]}
    assert "no unit tests" in rows[3]["problems"][0]


def test_a_broken_or_hanging_operator_costs_its_own_row(fleet, alone, opcov, tmp_path):
    root = shutil.copytree(fleet, tmp_path / "ops")
    (root / "math/op0/op_api/aclnn_op0.cpp").write_text("#error broken\n")
    (tmp_path / "op1.hold").touch()
    words = ["--op", "all", "--timeout", "2", "--json"]
    result = opcov(root, "measure", *words, expect=2, env={"OPCOV_TEST_GATE": tmp_path})
    broken, hung, whole = result.json["operators"]
    assert "#error broken" in broken["problems"][0]
    assert "total" not in broken
    assert "2 s" in str(hung)
    assert whole["total"] == alone["op2"]


def test_an_interrupted_sweep_resumes(fleet, alone, opcov, tmp_path):
    words = ["measure", "--repo", str(fleet), "--op", "all", "--jobs", "2", "--json"]
    env = {"OPCOV_TEST_GATE": str(tmp_path)}
    (tmp_path / "op1.hold").touch()
    command = [sys.executable, "-m", "opcov", *words]
    child = subprocess.Popen(command, cwd=tmp_path, env=os.environ | env, stderr=subprocess.PIPE)
    held = tmp_path / "op1.started"
    wait_until(lambda: len(list(tmp_path.glob("artifacts/work/schedule/finished-*"))) == 2)
    wait_until(lambda: held.exists() and held.read_text())
    child.send_signal(signal.SIGTERM)
    assert b"Traceback" not in child.communicate()[1]
    assert child.returncode == 130
    wait_until(lambda: not is_alive(held.read_text().strip()))
    (tmp_path / "op1.hold").unlink()
    assert totals(opcov(tmp_path, *words, env=env).json) == alone
    starts = [len((tmp_path / f"{name}.started").read_text().split()) for name in alone]
    assert starts == [1, 2, 1]


def test_a_killed_process_costs_one_task():
    def work(number, events):
        if number == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return 12 // (2 - number)

    tasks = [Task(str(number), work, (number,)) for number in range(4)]
    done = sorted(run_tasks(tasks, 2, Collected()), key=lambda done: done.index)
    assert [one.value for one in done] == [6, None, None, -12]
    assert "status -9" in done[1].problem
    assert "ZeroDivisionError" in done[2].problem


def test_the_owners_of_a_change_run_first(fleet, opcov, tmp_path):
    root = shutil.copytree(fleet, tmp_path / "ops")
    with (root / "math/op0/op_api/aclnn_op0.cpp").open("a") as longest:
        longest.write("// Padding.\n" * 1000)
    commit(root, "Make op0 the longest job")
    (root / "math/op2/notes.txt").touch()
    (root / "math/CMakeLists.txt").write_text("# Builds them all.\n")
    done = opcov(root, "measure", "--op", "changed", "--since", "HEAD", "--jobs", "1")
    assert re.findall(r"\[\d/3\] (\w+)", done.stderr) == ["op2", "op0", "op1"]
    assert "math/op0, math/op1: math/CMakeLists.txt builds it" in done.stdout
