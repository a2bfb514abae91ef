import os
import shlex
import signal
import subprocess
import sys

import pytest
from tiny_project import is_alive, wait_until

from opcov.support import logs
from opcov.support.process import Command, stream


def detached(note, work="sleep 600"):
    """Leaves the process group, as ninja's compilers and daemons do."""
    script = shlex.quote(f"echo $$ > {note}.new; mv {note}.new {note}; exec {work}")
    return f"setsid sh -c {script} & until [ -e {note} ]; do sleep 0.01; done"


def test_a_log_keeps_its_start_and_end_and_every_line_is_seen(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "KEPT_BYTES", 1000)
    seen = []
    stream(Command(["seq", "100000"]), tmp_path / "log", on_lines=seen.append)
    whole, kept = b"".join(seen), (tmp_path / "log").read_bytes()
    assert whole.split() == [b"%d" % number for number in range(1, 100001)]
    gap = f"\n[opcov] {len(whole) - 2000:,} bytes left out\n".encode()
    assert kept == whole[:1000] + gap + whole[-1000:]


def test_an_endless_line_is_not_cut_inside_a_verdict():
    seen = []
    lines = logs.Lines(seen.append)
    lines.feed(b"x" * (1 << 20) + b"[FA")
    lines.feed(b"IL] late\n")
    assert seen[1:] == [b"[FAIL] late\n"]


@pytest.mark.parametrize("rest", ["", "; sleep 600"])
def test_a_detached_child_that_keeps_writing_is_killed(tmp_path, rest):
    note = tmp_path / "pid"
    command = Command(["sh", "-c", detached(note, "yes") + rest])
    stream(command, tmp_path / "log", should_stop=lambda: bool(rest) and note.exists())
    assert not is_alive(int(note.read_text()))


@pytest.mark.parametrize(
    ("call", "number"),
    [
        ("stream(command, Path('log'))", signal.SIGINT),
        ("stream(command, Path('log'))", signal.SIGKILL),
        ("capture(command)", signal.SIGINT),
    ],
)
def test_no_compiler_outlives_an_interrupt(tmp_path, call, number):
    note = tmp_path / "pid"
    code = (
        "import signal, sys; from pathlib import Path; from opcov.support.process import *;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"command = Command(['sh', '-c', sys.argv[1]]); {call}"
    )
    argv = [sys.executable, "-c", code, detached(note) + "; touch ready; wait"]
    with subprocess.Popen(argv, cwd=tmp_path, stderr=subprocess.DEVNULL) as caller:
        wait_until((tmp_path / "ready").exists)
        os.kill(caller.pid, number)
    wait_until(lambda: not is_alive(int(note.read_text())))
