"""Jobs on a real two-node Ray cluster, whose NPUs are declared and stood in for."""

import json
import shutil

import pytest
from ray_cluster import ADDRESS, cluster, what_is_missing
from tiny_project import PASSING, ROOT, Project, git, wait_until

from opcov.coverage.scoring import score
from opcov.records.runs import load_run
from opcov.scheduling import transfer
from opcov.stages.keys import Setup
from opcov.support import resources

needs_ray = pytest.mark.skipif(bool(what_is_missing()), reason=what_is_missing() or "")


def finish(child, expect=0):
    stdout, stderr = child.communicate(timeout=240)
    assert "Traceback" not in stderr, stderr
    assert child.returncode == expect, stderr
    return json.loads(stdout)


@needs_ray
def test_a_cluster_gives_what_this_machine_gives(fleet, alone, opcov, tmp_path):
    """One test, since a cluster takes seconds to start."""
    gate, project = tmp_path / "gate", Project(tmp_path, opcov)
    gate.mkdir()
    worker_env = {"OPCOV_TEST_GATE": gate}
    with cluster(worker_env) as ray:

        def measure(folder, *words, address=ADDRESS, env=None):
            words = ["measure", "--cluster", address, "--json", *words]
            return ray.start(folder, "opcov", *words, env=env)

        assert "no NPU" in finish(measure(project.folder), 2)["problems"][0]
        for address in ("127.0.0.1:1", "local"):
            refused = finish(measure(project.folder, address=address), 2)
            assert "Cannot join" in refused["problems"][0]
        node = [f"--address={ADDRESS}", '--resources={"NPU": 2}', "--num-cpus=2"]
        ray.add_node(*node, env=worker_env | project.env)

        check_a_killed_worker_is_retried(ray, measure, fleet, alone, tmp_path, gate)
        check_history_cannot_tell(opcov, fleet, tmp_path)
        check_a_kernel_comes_back_with_its_findings(measure, tmp_path)
        check_two_npu_jobs(measure, project, gate)

        other = shutil.copytree(ROOT / "pipeline", tmp_path / "other/pipeline")
        for data in ("patches", "templates"):
            shutil.copytree(ROOT / data, other.with_name(data))
        (other / "opcov/__init__.py").write_text('__version__ = "99"\n')
        child = measure(tmp_path, "--repo", fleet, "--op", "op0", env={"PYTHONPATH": other})
        assert "not 99" in finish(child, 2)["problems"][0]


def check_a_killed_worker_is_retried(ray, measure, fleet, alone, folder, gate):
    (gate / "op1.hold").touch()
    child = measure(folder, "--repo", fleet, "--op", "all")
    wait_until(lambda: (gate / "op1.started").exists() or child.poll() is not None)
    (test,) = [p for p in ray.processes() if p.is_running() and p.name() == "test_aclnn_op1"]
    next(p for p in test.parents() if p.cmdline()[0].startswith("ray::")).kill()
    (gate / "op1.hold").unlink()
    assert {row["operator"]: row["total"] for row in finish(child)["operators"]} == alone
    assert [len((gate / f"{name}.started").read_text().split()) for name in alone] == [1, 2, 1]


def check_history_cannot_tell(opcov, fleet, folder):
    words = ["--repo", fleet, "--op", "op2", "--json"]
    ids = [opcov(folder, command, *words).json["run"] for command in ("coverage", "measure")]
    there, here = (load_run(folder / "artifacts", run) for run in ids)
    assert Setup.of(there) == Setup.of(here)
    for field in ("repo", "test_origin", "revision", "operator_revision", "sources", "total"):
        assert getattr(there, field) == getattr(here, field)


def check_a_kernel_comes_back_with_its_findings(measure, folder):
    root = shutil.copytree(resources.SAMPLE, folder / "kernels")
    kernel = root / "math/blend/op_kernel/blend.cpp"
    kernel.write_text(
        kernel.read_text().replace(
            "to, tile, Exactly(count)", "to, tile, Exactly(count + (count % 8 > 0))"
        )
    )
    git(root, "init", "-q")
    data = finish(measure(root, "--op", "blend,min_max", "--reports", "out"), 1)
    totals, lines = data["totals"]["system"], data["operators"][0]["kernel_total"]["lines"]
    assert totals["kernel_total"]["lines"] == lines
    assert lines["hit"] == lines["total"] > 0
    assert totals["kernel_findings"] > 0
    assert totals["verified"] == data["operators"][0]["tests"]["passed"] > 0
    for page in ("index.html", "summary.md"):
        text = (root / "out" / page).read_text()
        assert f"{lines['hit']}/{lines['total']}" in text
        assert "bounds at math/blend/op" in text
    run = load_run(root / "artifacts", data["operators"][0]["run"])
    assert score(run).kernel_files == run.kernel_files


def check_two_npu_jobs(measure, project, gate):
    """Each test waits for the other, so they hold their devices at the same time."""
    twin = shutil.copytree(project.repo / "math/tiny", project.repo / "math/twin")
    shutil.copy(twin / "examples/test_aclnn_tiny.cpp", twin / "examples/test_aclnn_twin.cpp")
    project("patch", "--op", "twin")
    meet = f'chdir("{gate}"); fclose(fopen(getenv("ASCEND_RT_VISIBLE_DEVICES"), "w"));'
    meet += 'while (access("0", F_OK) || access("1", F_OK)) usleep(20000);'
    project.write_test(meet + PASSING + 'puts(getenv("SECRET") ? "[FAIL] leak" : "[FAIL] b");')
    words = ["--op", "tiny,twin", "--test", "mine.cpp", "--timeout", "100"]
    # As from a laptop, which is no node of the cluster.
    child = measure(project.folder, *words, address="ray://127.0.0.1:10001", env={"SECRET": 1})
    rows = finish(child, 1)["operators"]
    for row in rows:
        run = load_run(project.artifacts, row["run"])
        assert (run.partial, run.toolkit) == (False, "CANN 9.0.0")
        assert [case.name for case in run.case_results()] == ["one", "b"]
    assert len(project.calls()) == 4  # A failed test is not tried again.
    assert not (project.repo / "build").exists()


def test_uncommitted_edits_travel_and_ignored_files_do_not(fleet, tmp_path):
    root = shutil.copytree(fleet, tmp_path / "ops")
    for name, text in {".gitignore": "key\n", "key": "secret", "new.h": "new"}.items():
        (root / name).write_text(text)
    (root / "link").symlink_to("key")
    copy = tmp_path / "copy"
    transfer.synchronise(transfer.pack(transfer.tree_files(root, root / "artifacts"), root), copy)
    assert (copy / "new.h").read_text() == "new"
    assert not any((copy / name).exists() for name in ("key", "link", ".git"))
    kept = copy / "math/op1/CMakeLists.txt"
    written = kept.stat().st_mtime_ns
    git(root, "rm", "-rq", "math/op0")
    transfer.synchronise(transfer.pack(transfer.tree_files(root, root / "artifacts"), root), copy)
    assert not (copy / "math/op0/CMakeLists.txt").exists()
    assert kept.stat().st_mtime_ns == written
