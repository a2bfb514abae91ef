"""Hangs, crashes, kills and damaged counters, each provoked for real."""

import platform
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from tiny_project import PASSING, TEAM, Project, is_alive, wait_until

from opcov.coverage import counting
from opcov.coverage.counter_files import check_pair
from opcov.coverage.lines import load_line_data
from opcov.records.runs import load_run
from opcov.support.errors import OpcovError

STARTED = PASSING + 'puts("Test case 2: the bad one");'
PATCHED = ["M math/tiny/CMakeLists.txt"]


def write_pid(path):
    return f'FILE* f = fopen("{path}", "w"); fprintf(f, "%d", getpid()); fclose(f);'


@pytest.fixture(scope="module")
def built(tmp_path_factory, opcov):
    project = Project(tmp_path_factory.mktemp("faults"), opcov)
    project.configure(TEAM)
    project.whole = project.measure().json
    return project


@pytest.mark.parametrize(
    ("body", "signal_name"),
    [
        ("abort();", "SIGABRT"),
        ("*(volatile int*)0 = 1;", "SIGSEGV"),
        ("throw 1;", "SIGABRT"),
        ("Deeper(0);", "SIGSEGV"),
        ("atexit([] { for (;;) pause(); }); raise(SIGTERM);", "SIGTERM"),
    ],
)
def test_a_crash_keeps_its_counters(built, body, signal_name):
    built.write_test(STARTED + body, "int Deeper(int n) { return Deeper(n + 1) + n; }")
    data = built.measure(expect=1).json
    stop = data["tests"]["stop"]
    assert (data["partial"], stop["signal"], stop["last_case"]) == (
        True,
        signal_name,
        "the bad one",
    )
    assert data["total"] == built.whole["total"]
    assert "partial" in built("package", expect=2).stderr
    assert data["run"] not in [run["run"] for run in built("history", "--json").json["runs"]]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86_64 traps")
def test_a_division_by_zero_is_placed_in_the_tiling(built):
    built.write_test(STARTED + "Tile(8, 0);")
    text = built.measure(expect=1).stderr
    assert "a division by zero, in the operator's tiling (Split" in text
    assert "aarch64 does not trap" in text


def test_a_heap_too_corrupt_to_save_with_is_named_by_its_own_signal(built):
    broken = 'extern "C" void* __libc_malloc(size_t); bool corrupt;\n'
    broken += "void* malloc(size_t n) { if (corrupt) abort(); return __libc_malloc(n); }"
    built.write_test(PASSING + "corrupt = true; abort();", broken)
    (problem,) = built.measure(expect=2).json["problems"]
    assert "no counters" in problem
    assert "died of SIGABRT" in problem


def test_a_status_that_looks_like_a_signal_is_no_crash(built):
    built.write_test(PASSING + "return 139;")
    assert built.measure(expect=1).json["partial"] is False


def test_a_hang_is_stopped_with_its_children(built, tmp_path):
    note = tmp_path / "pid"
    child = write_pid(note) + "close(1); close(2);"
    built.write_test(
        f"{STARTED} signal(SIGTERM, SIG_IGN); if (!fork()) {{ {child} }} for (;;) pause();"
    )
    data = built.measure("--timeout", "1", expect=1).json
    assert (data["tests"]["stop"]["reason"], data["tests"]["stop"]["last_case"]) == (
        "timeout",
        "the bad one",
    )
    assert data["total"] == built.whole["total"]
    wait_until(lambda: not is_alive(note.read_text()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_loses_nothing(built, tmp_path, number):
    note = tmp_path / "pid"
    built.write_test(write_pid(note) + "pause();")
    first = built.start("measure", "--test", "mine.cpp")
    wait_until(lambda: note.exists() and note.read_text())
    second = built.start("build")
    assert "Waiting for another opcov" in second.stderr.readline()
    assert built.changes() != PATCHED
    first.send_signal(number)
    assert "Traceback" not in first.communicate()[1]
    assert ("Restored the examples" in second.communicate()[1]) == (number == signal.SIGKILL)
    assert built.changes() == PATCHED
    wait_until(lambda: not is_alive(note.read_text()))
    built("coverage", expect=2)
    again = built("coverage", "--run", built.whole["run"], "--json").json
    assert again["total"] == built.whole["total"]


def test_an_edit_made_while_the_test_stood_in_is_kept(project):
    example = project.repo / "math/tiny/examples/test_aclnn_tiny.cpp"
    original = example.read_bytes()
    project.write_test(PASSING + f'fputs("// edit", fopen("{example}", "a"));')
    project.measure()
    assert example.read_bytes() == original
    (kept,) = example.parent.glob("*.edited-*")
    assert kept.read_text().endswith("// edit")


def test_a_full_disk_is_an_error_that_loses_nothing(built):
    built.write_test(
        PASSING + 'for (int i = 0; i < 99999; ++i) puts("filling the disk with output");'
    )
    # Writes past this size fail as they do on a full disk.
    limited = ["bash", "-c", 'ulimit -f 1000; exec "$@"', "-"]
    child = built.start("measure", "--test", "mine.cpp", through=limited)
    assert "free space" in child.communicate()[1]
    assert child.returncode == 2
    assert built.changes() == PATCHED
    built("coverage", "--run", built.whole["run"])


def test_a_gigabyte_of_output_takes_little_memory(built):
    flood = "static char b[1 << 20]; memset(b, 0xff, sizeof b); for (int i = 0; i < 1024; ++i) {"
    flood += "b[9] = i % 8 ? 0xff : 10; fwrite(b, 1, sizeof b, stdout); }"
    built.write_test(flood + PASSING)
    # A direct child's peak would start at pytest's own size.
    peak = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    peak += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    child = built.start("run", "--test", "mine.cpp", through=[sys.executable, "-c", peak])
    output = child.communicate()[0]
    log = max(built.artifacts.glob("runs/*/run.log"))
    assert log.stat().st_size < 17 << 20
    assert b"[PASS] one" in log.read_bytes()[-1000:]
    assert (child.returncode, "1 passed" in output) == (0, True)
    assert int(output.split()[-1]) < 200 << 10


def test_racing_threads_and_huge_counts_are_scored(built):
    racing = "[](void*) -> void* { for (int i = 0; i < 3000000; ++i) Classify(i % 3); return 0; }"
    body = f"pthread_t t[4]; for (auto& x : t) pthread_create(&x, 0, {racing}, 0);"
    built.write_test(
        body + "for (auto x : t) pthread_join(x, 0);" + PASSING, "#include <pthread.h>"
    )
    assert "html" in built.measure().json["reports"]

    # Scaling with gcov-tool gives counts past 2^32 without a minute of looping.
    built.write_test(PASSING)
    built.measure()
    for folder in {path.parent for path in built.repo.glob("build/**/*.gcda")}:
        for _ in range(3):
            subprocess.run(
                ["gcov-tool", "rewrite", "-s", "10000", "-o", folder, folder], check=True
            )
    data = built("coverage", "--existing-build", "--test", "mine.cpp", "--json").json
    assert re.search(
        r"taken \d{12}", subprocess.getoutput(f"gcov -b -c -t '{data['files'][0]['gcda']}'")
    )
    assert (data["total"], "html" in data["reports"]) == (built.whole["total"], True)


def test_every_truncation_of_a_counter_file_is_caught(built, tmp_path):
    original = Path(built.whole["files"][0]["gcda"])
    gcno, gcda = original.with_suffix(".gcno"), tmp_path / original.name
    check_pair(gcno, original)
    for length in range(original.stat().st_size):
        gcda.write_bytes(original.read_bytes()[:length])
        with pytest.raises(OpcovError, match=r"empty|truncated"):
            check_pair(gcno, gcda)


def test_counters_that_are_not_the_runs_own_are_refused(built, project):
    built.write_test(PASSING + "Classify(2);")
    gcda = Path(built.measure().json["files"][0]["gcda"])
    replacements = {
        "stale": Path(built.whole["files"][0]["gcda"]).read_bytes(),
        "another build": Path(project.measure().json["files"][0]["gcda"]).read_bytes(),
        "truncated": gcda.read_bytes()[:-12],
        "empty": b"",
    }
    for cause, content in replacements.items():
        gcda.write_bytes(content)
        assert cause in built("coverage", expect=2).stderr
    gcda.unlink()
    assert "missing" in built("coverage", expect=2).stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('echo "gcov (GCC) 7.5.0"', "need the gcov of GCC"),
        ('gcov "$@" | sed "s/Lines executed/已执行的行数/"', "translated"),
        ('gcov "$@" | sed "s/^File /文件/"', "translated"),
    ],
)
def test_an_unfit_gcov_is_refused(built, tmp_path, script, message):
    tool = tmp_path / "gcov"
    tool.write_text(f"#!/bin/sh\n{script}\n")
    tool.chmod(0o755)
    words = ("coverage", "--run", built.whole["run"])
    assert message in built(*words, expect=2, env={"GCOV": tool}).stderr


def test_a_chinese_locale_changes_nothing(built):
    chinese = {"LANG": "C.UTF-8", "LC_ALL": "C.UTF-8", "LANGUAGE": "zh_CN"}
    data = built("coverage", "--run", built.whole["run"], "--json", env=chinese).json
    assert data["total"] == built.whole["total"]


@pytest.mark.parametrize("level", [0, 2])
def test_line_data_adds_up_to_gcovs_summary(project, level):
    project.write_test(PASSING + "Classify(9); Classify(-9);")
    run = load_run(project.artifacts, project.measure(env={"TINY_OPTIMISE": level}).json["run"])
    for file in run.files:
        lines = load_line_data(run).files[file.path]
        branches = [branch.taken for line in lines for branch in line.branches]
        counts = counting.read_counts(Path(shutil.which("gcov")), run.gcno(file), file.path)
        assert (sum(line.hit for line in lines), len(lines)) == (
            counts.lines.hit,
            counts.lines.total,
        )
        taken = counts.branches_taken
        assert (sum(branches), len(branches)) == (taken.hit, taken.total)
