import os

from opcov.history.prune_command import prune
from opcov.records.runs import Stop, TestOutcome
from opcov.support.events import Collected


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_notes_and_edits_in_a_run_survive(copy_run, tmp_path):
    run = copy_run()
    mine = ["notes.md", "coverage/notes.txt", "build/why.txt", "run.log", "mine.log"]
    mine.append(f"sources/{run.files[0].path}")
    for name in mine:
        with (run.folder / name).open("a") as file:
            file.write("my remark\n")
    for pruned in ([run.id], []):
        assert prune(tmp_path / "artifacts", 0, (), Collected()) == pruned
        left = set(files_in(run.folder)) - {"digests.json", "manifest.json", run.test_source.name}
        assert left == set(mine)


def test_only_opcovs_own_abandoned_folders_go(copy_run, tmp_path):
    runs = copy_run().folder.parent
    copy_run().folder.rename(runs / "my-copy")
    for name in ("2026-05-01-npu-logs", "20260501-000000-000000", "20260502-000000-000000"):
        (runs / name).mkdir()
        (runs / name / "run.log").write_text("output")
    (runs / "20260502-000000-000000/notes.md").write_text("mine")
    for folder in runs.iterdir():
        os.utime(folder, (0, 0))
    prune(tmp_path / "artifacts", 0, (), Collected())
    assert files_in(runs / "2026-05-01-npu-logs") == ["run.log"]
    assert files_in(runs / "20260502-000000-000000") == ["notes.md"]
    assert "lines.json" in files_in(runs / "my-copy")
    assert not (runs / "20260501-000000-000000").exists()


def test_crashed_and_failed_runs_do_not_push_out_the_good_one(copy_run, tmp_path):
    crash = TestOutcome(exit_status=139, stop=Stop(reason="signal", description="It crashed."))
    copy_run()
    bad = [copy_run(outcome=outcome).id for outcome in [crash, TestOutcome(failed=1)] * 3]
    assert sorted(prune(tmp_path / "artifacts", 2, (), Collected())) == bad[:2]
